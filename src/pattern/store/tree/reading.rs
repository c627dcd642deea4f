//! Any tree as [`Cells`], at a cost that follows the number of its distinct squares.

use num_bigint::{BigInt, BigUint};

use super::shade::Shader;
use super::walk::{leaf_population, leaf_runs, squares_over};
use super::{EMPTY, NodeId, Tree};
use crate::base::geometry::{Bounds, Point, Position, Rect, Window};
use crate::base::{Count, Result};
use crate::pattern::store::{Cells, Visit, Zoom};

impl<T: Tree> Cells for T {
    fn population(&self) -> Count {
        // Machine words are much faster, and nearly always enough.
        let small = fold(
            self,
            |leaf| Some(leaf_population(self, leaf)),
            |parts| parts.into_iter().try_fold(0_u64, |sum, part| sum.checked_add((*part)?)),
        );
        small.map(Count::from).unwrap_or_else(|| {
            Count(fold(self, |leaf| BigUint::from(leaf_population(self, leaf)), |parts| parts.into_iter().sum()))
        })
    }

    fn bounds(&self) -> Option<Bounds> {
        if self.root().0 == EMPTY {
            return None;
        }
        let Position { x, y } = self.corner();
        let corner = Position { x: x + extreme(self, Axis::X, FIRST), y: y + extreme(self, Axis::Y, FIRST) };
        let end = Position { x: x + extreme(self, Axis::X, LAST) + 1, y: y + extreme(self, Axis::Y, LAST) + 1 };
        Some(Bounds::between(corner, &end))
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        // Start from the few squares of about the window's size that lie under it. Below those, 64 bits are enough.
        let level = (window.width.max(window.height).max(1).ilog2() + 1).clamp(self.leaf_level(), self.root().1);
        let area = Rect::new(Point::default(), window.width, window.height);
        let squares = squares_over(self, &window.clone().into(), level);
        let near = |(node, at): &(NodeId, Position)| Some((*node, at.offset_from(&window.corner)?));
        let mut squares: Vec<_> = squares.iter().filter_map(near).collect();
        squares.sort_unstable_by_key(|(_, at)| (at.y, at.x));
        for row in squares.chunk_by(|a, b| a.1.y == b.1.y) {
            let band: Vec<_> = row.iter().map(|(node, at)| (*node, at.x)).collect();
            band_runs(self, &band, row[0].1.y, level, &area, visit)?;
        }
        Ok(())
    }

    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        Shader::shade(self, zoom, shares);
    }

    fn as_tree(&self) -> Option<(&dyn Tree, Position)> {
        Some((self, self.corner().clone()))
    }
}

/// The distinct branches of each level, from the root down.
fn distinct_branches(tree: &impl Tree) -> Vec<Vec<NodeId>> {
    let (root, level) = tree.root();
    let mut levels = vec![vec![root]];
    for _ in tree.leaf_level() + 1..level {
        let mut below: Vec<_> = levels[levels.len() - 1].iter().flat_map(|&node| tree.children(node)).collect();
        below.sort_unstable();
        below.dedup();
        below.shrink_to_fit();
        levels.push(below);
    }
    levels
}

/// Works out a value for the root from the leaves up, once for each distinct branch.
fn fold<V: Default>(tree: &impl Tree, of_leaf: impl Fn(NodeId) -> V, of_branch: impl Fn([&V; 4]) -> V) -> V {
    if tree.root().1 == tree.leaf_level() {
        return of_leaf(tree.root().0);
    }
    let mut levels = distinct_branches(tree);
    let mut below = levels.pop().unwrap_or_default();
    let mut values: Vec<V> =
        below.iter().map(|&branch| of_branch(tree.children(branch).map(&of_leaf).each_ref())).collect();
    while let Some(branches) = levels.pop() {
        let value = |child| &values[below.partition_point(|id| *id < child)];
        values = branches.iter().map(|&branch| of_branch(tree.children(branch).map(value))).collect();
        below = branches;
    }
    values.pop().unwrap_or_default()
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

/// The two halves of a square along an axis.
const FIRST: usize = 0;
const LAST: usize = 1;

/// The [`FIRST`] or [`LAST`] column or row with life, measured from the root's corner.
///
/// The `front` is the set of distinct squares in the outermost column or row of squares that has life. At each level it
/// moves to their outer halves, or to the inner ones if all those are empty, and that choice is one bit of the answer.
fn extreme(tree: &impl Tree, axis: Axis, side: usize) -> BigInt {
    let (root, level) = tree.root();
    let mut front = vec![root];
    let mut offset = BigUint::ZERO;
    for bit in (tree.leaf_level()..level).rev() {
        let half = |half: usize| -> Vec<NodeId> {
            let quarters = match axis {
                Axis::X => [half, half + 2],
                Axis::Y => [2 * half, 2 * half + 1],
            };
            let children = front.iter().flat_map(|&node| quarters.map(|quarter| tree.children(node)[quarter]));
            children.filter(|&child| child != EMPTY).collect()
        };
        let outer = half(side);
        offset.set_bit(bit.into(), outer.is_empty() == (side == FIRST));
        front = if outer.is_empty() { half(1 - side) } else { outer };
        front.sort_unstable();
        front.dedup();
    }
    let rows = front.iter().flat_map(|&leaf| (0..1 << tree.leaf_level()).map(move |y| (y, tree.leaf_row(leaf, y))));
    let lines = rows.fold(0, |lines, (y, row)| match axis {
        Axis::X => lines | row,
        Axis::Y => lines | u64::from(row != 0) << y,
    });
    (offset + if side == FIRST { lines.trailing_zeros() } else { lines.ilog2() }).into()
}

/// Visits the runs in a row of squares, each given with its left edge. For reading order, the upper halves of all the
/// squares come before the lower ones. The level is below 64, so this may recurse.
fn band_runs(
    tree: &impl Tree,
    band: &[(NodeId, i64)],
    top: i64,
    level: u32,
    area: &Rect,
    visit: Visit<'_>,
) -> Result<()> {
    let side = 1_i64 << level;
    if band.is_empty() || top >= area.bottom || top + side <= area.top {
        return Ok(());
    }
    if level > tree.leaf_level() {
        let half = side / 2;
        for lower in 0..2 {
            let halves = band.iter().flat_map(|&(node, left)| {
                let children = tree.children(node);
                [(children[2 * lower], left), (children[2 * lower + 1], left + half)]
            });
            let seen = |&(node, left): &(NodeId, i64)| node != EMPTY && left < area.right && left + half > area.left;
            let halves: Vec<_> = halves.filter(seen).collect();
            band_runs(tree, &halves, top + lower as i64 * half, level - 1, area, visit)?;
        }
        return Ok(());
    }
    for y in top.max(area.top)..(top + side).min(area.bottom) {
        let runs = band.iter().flat_map(|&(leaf, left)| leaf_runs(tree, leaf, (y - top) as usize, Point::new(left, y)));
        runs.filter_map(|run| run.within(*area)).try_for_each(&mut *visit)?;
    }
    Ok(())
}
