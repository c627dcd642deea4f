//! Reading a tree of shared squares without listing its cells.

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::cells::{Cells, Run, Zoom};
use super::descent::Descent;
use super::quadtree::{LEAF_LEVEL, Quadtree};
use super::shade::Shader;
use crate::count::Count;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::rule::State;

/// Names a leaf or a branch; which of the two follows from its level.
pub(crate) type NodeId = u32;

/// The empty square of any size. Its children are empty too.
pub(crate) const EMPTY: NodeId = 0;

/// A square of side 2^level, cut into quarters down to leaves of 8 to 64 cells on a side. Any such
/// tree is [`Cells`], at a cost that follows the number of distinct squares.
pub(crate) trait Tree {
    /// The root and its level.
    fn root(&self) -> (NodeId, u32);
    /// The root's top left cell.
    fn corner(&self) -> &Position;
    fn leaf_level(&self) -> u32;
    /// The quarters in reading order.
    fn children(&self, branch: NodeId) -> [NodeId; 4];
    /// A bit for each cell of the row that is not 0.
    fn leaf_row(&self, leaf: NodeId, y: usize) -> u64;
    fn leaf_state(&self, leaf: NodeId, x: usize, y: usize) -> State;
}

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
        let corner = Position { x: x + extreme(self, Axis::X, 0), y: y + extreme(self, Axis::Y, 0) };
        let end = Position { x: x + extreme(self, Axis::X, 1) + 1, y: y + extreme(self, Axis::Y, 1) + 1 };
        Some(Bounds::between(corner, &end))
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        let level = (window.width.max(window.height).max(1).ilog2() + 1).clamp(self.leaf_level(), self.root().1);
        let area = Rect::new(Point::default(), window.width, window.height);
        let squares = squares_over(self, &window.clone().into(), level);
        let near = |(node, at): &(NodeId, Position)| Some((*node, at.offset_from(&window.corner)?));
        let mut squares: Vec<_> = squares.iter().filter_map(near).collect();
        squares.sort_unstable_by_key(|(_, at)| (at.y, at.x));
        for row in squares.chunk_by(|a, b| a.1.y == b.1.y) {
            let band: Vec<_> = row.iter().map(|(node, at)| (*node, at.x)).collect();
            band_runs(self, &band, row[0].1.y, level, &area, visit);
        }
    }

    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        Shader::shade(self, zoom, shares);
    }

    fn tree(&self, center: &Position) -> Quadtree {
        let mut copier = Copier { tree: self, copy: Quadtree::default(), done: HashMap::new() };
        let root = copier.value(self.root());
        let mut copy = copier.copy;
        (copy.root, copy.level, copy.corner) = (root, self.root().1, self.corner().clone());
        copy.centered(center)
    }
}

pub(super) fn leaf_population(tree: &impl Tree, leaf: NodeId) -> u64 {
    (0..1 << tree.leaf_level()).map(|y| u64::from(tree.leaf_row(leaf, y).count_ones())).sum()
}

/// The distinct squares of each level, from the root down to the leaves.
pub(crate) fn distinct_squares(tree: &impl Tree) -> Vec<Vec<NodeId>> {
    let (root, level) = tree.root();
    let mut levels = vec![vec![root]];
    for _ in tree.leaf_level()..level {
        let mut below: Vec<_> = levels[levels.len() - 1].iter().flat_map(|&node| tree.children(node)).collect();
        below.sort_unstable();
        below.dedup();
        levels.push(below);
    }
    levels
}

/// Works out a value for the root from the leaves up, once for each distinct square.
fn fold<V: Default>(tree: &impl Tree, of_leaf: impl Fn(NodeId) -> V, of_branch: impl Fn([&V; 4]) -> V) -> V {
    let mut levels = distinct_squares(tree);
    let leaves = levels.pop().unwrap_or_default();
    let mut values: HashMap<NodeId, V> = leaves.into_iter().map(|leaf| (leaf, of_leaf(leaf))).collect();
    while let Some(branches) = levels.pop() {
        let value = |branch| (branch, of_branch(tree.children(branch).map(|child| &values[&child])));
        values = branches.into_iter().map(value).collect();
    }
    values.into_values().next().unwrap_or_default()
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
}

/// The first (`side` 0) or last (`side` 1) column or row with life, from the root's corner.
fn extreme(tree: &impl Tree, axis: Axis, side: usize) -> BigInt {
    let (root, level) = tree.root();
    let (mut front, mut offset) = (vec![root], BigUint::ZERO);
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
        offset.set_bit(bit.into(), outer.is_empty() == (side == 0));
        front = if outer.is_empty() { half(1 - side) } else { outer };
        front.sort_unstable();
        front.dedup();
    }
    let rows = front.iter().flat_map(|&leaf| (0..1 << tree.leaf_level()).map(move |y| (y, tree.leaf_row(leaf, y))));
    let lines = rows.fold(0, |lines, (y, row)| match axis {
        Axis::X => lines | row,
        Axis::Y => lines | u64::from(row != 0) << y,
    });
    (offset + if side == 0 { lines.trailing_zeros() } else { lines.ilog2() }).into()
}

/// The squares of one level that hold life and overlap `area`, with their corners.
pub(super) fn squares_over(tree: &impl Tree, area: &Bounds, level: u32) -> Vec<(NodeId, Position)> {
    let (root, root_level) = tree.root();
    let (start, end) = (&area.corner, area.end());
    let mut squares = vec![(root, tree.corner().clone())];
    for current in (level..=root_level).rev() {
        let side = BigInt::from(1) << current;
        squares.retain(|(node, at)| {
            *node != EMPTY && at.x < end.x && at.y < end.y && &at.x + &side > start.x && &at.y + &side > start.y
        });
        if current > level {
            let half: BigInt = side >> 1;
            let quarter = |at: &Position, n: usize| Position { x: &at.x + &half * (n % 2), y: &at.y + &half * (n / 2) };
            let quarters =
                |(node, at): &(NodeId, Position)| [0, 1, 2, 3].map(|n| (tree.children(*node)[n], quarter(at, n)));
            squares = squares.iter().flat_map(quarters).collect();
        }
    }
    squares
}

/// Visits the runs in a row of squares, each given with its left edge.
fn band_runs(tree: &impl Tree, band: &[(NodeId, i64)], top: i64, level: u32, area: &Rect, visit: &mut dyn FnMut(Run)) {
    let side = 1_i64 << level;
    if band.is_empty() || top >= area.bottom || top + side <= area.top {
        return;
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
            band_runs(tree, &halves, top + lower as i64 * half, level - 1, area, visit);
        }
        return;
    }
    for y in top.max(area.top)..(top + side).min(area.bottom) {
        let row = (y - top) as usize;
        for &(leaf, left) in band {
            for column in set_bit_indices(tree.leaf_row(leaf, row)) {
                let point = Point::new(left + column as i64, y);
                if area.contains(point) {
                    visit(Run::cell(point, tree.leaf_state(leaf, column, row)));
                }
            }
        }
    }
}

pub(super) fn set_bit_indices(word: u64) -> impl Iterator<Item = usize> {
    let nonzero = |word: u64| (word != 0).then_some(word);
    std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
        .map(|word| word.trailing_zeros() as usize)
}

/// Copies any tree into a [`Quadtree`].
struct Copier<'a, T> {
    tree: &'a T,
    copy: Quadtree,
    done: HashMap<(NodeId, u32), NodeId>,
}

impl<T: Tree> Descent for Copier<'_, T> {
    type Square = (NodeId, u32);
    type Value = NodeId;

    fn known(&mut self, (node, level): (NodeId, u32)) -> Option<NodeId> {
        if node == EMPTY {
            Some(EMPTY)
        } else if level == self.tree.leaf_level() {
            let copy_leaf = || copy_leaf_part(self.tree, node, level, (0, 0), &mut self.copy);
            Some(*self.done.entry((node, level)).or_insert_with(copy_leaf))
        } else {
            self.done.get(&(node, level)).copied()
        }
    }

    fn quarters(&self, (node, level): (NodeId, u32)) -> [(NodeId, u32); 4] {
        self.tree.children(node).map(|child| (child, level - 1))
    }

    fn join(&mut self, square: (NodeId, u32), quarters: [NodeId; 4]) -> NodeId {
        let id = self.copy.add_branch(square.1, quarters);
        self.done.insert(square, id);
        id
    }
}

fn copy_leaf_part(tree: &impl Tree, leaf: NodeId, level: u32, (x, y): (usize, usize), copy: &mut Quadtree) -> NodeId {
    if level == LEAF_LEVEL {
        if (y..y + 8).all(|row| tree.leaf_row(leaf, row) >> x & 0xff == 0) {
            return EMPTY;
        }
        return copy.add_leaf(std::array::from_fn(|n| tree.leaf_state(leaf, x + n % 8, y + n / 8)));
    }
    let half = 1 << (level - 1);
    let children =
        std::array::from_fn(|n| copy_leaf_part(tree, leaf, level - 1, (x + n % 2 * half, y + n / 2 * half), copy));
    copy.add_branch(level, children)
}
