//! Copying a tree onto a grid that may be shifted, and may have leaves of another size.
//!
//! Every new square overlaps at most four old ones of its size. All new squares of one level lie at the same offset in
//! their four, since the offset is just the low bits of the shift. So the four old squares determine the new one, and
//! each distinct group of four is cut only once.

use num_bigint::BigInt;

use super::top::{four_squares, join_upwards};
use super::walk::{Descent, leaf_runs};
use super::{EMPTY, LEAF_LEVEL, NodeId, NodeStore, Tree};
use crate::base::budget::Memo;
use crate::base::geometry::{Point, Position, Rect};
use crate::base::{Budget, Error, Result};
use crate::pattern::store::CellRun;

/// The copy's root, which has this level and holds all cells. Its corner lies `shift` from the source's.
/// Neither root may be smaller than either tree's leaves.
pub(super) fn from_tree(
    source: &dyn Tree,
    shift: Position,
    level: u32,
    target: &mut impl NodeStore,
    budget: &Budget,
) -> Result<NodeId> {
    let lowest_level = source.leaf_level().max(target.leaf_level());
    let aligned_levels = [&shift.x, &shift.y].map(|shift| shift.trailing_zeros().unwrap_or(u64::MAX));
    let done = CutSquares { by_level: Vec::new(), lowest_level, spacing: 1, budget: budget.clone() };
    TreeCopy { source, target, shift, lowest_level, aligned_levels, done, runs: Vec::new() }.root(level)
}

/// A level, and the four old squares under a new one.
type Overlap = (u32, [NodeId; 4]);

/// At least one level in this many is remembered.
const WIDEST_SPACING: u32 = 4;

/// The new squares that have been made.
///
/// When memory runs short, every other level is forgotten, beginning with the lowest, which has the most squares.
/// A square is then made again a few times at most. Forgetting squares by their age would give no such bound, and a
/// deep tree could take for ever.
struct CutSquares {
    by_level: Vec<Memo<[NodeId; 4], NodeId>>,
    lowest_level: u32,
    /// One level in this many is remembered.
    spacing: u32,
    budget: Budget,
}

impl CutSquares {
    fn get(&self, (level, old): Overlap) -> Option<NodeId> {
        self.by_level.get(level as usize)?.get(old)
    }

    fn remembers(&self, level: u32) -> bool {
        // Cutting the smallest squares again costs less than remembering them all.
        level > LEAF_LEVEL && (level + 1 - self.lowest_level.max(LEAF_LEVEL + 1)).is_multiple_of(self.spacing)
    }

    fn insert(&mut self, (level, old): Overlap, id: NodeId) -> Result<NodeId> {
        while self.by_level.len() <= level as usize {
            self.by_level.push(Memo::new(&self.budget));
        }
        while self.remembers(level) {
            match self.by_level[level as usize].insert(old, id) {
                Err(_) if self.spacing < WIDEST_SPACING => self.forget_half(),
                outcome => return outcome,
            }
        }
        Ok(id)
    }

    fn forget_half(&mut self) {
        self.spacing *= 2;
        for level in self.lowest_level..self.by_level.len() as u32 {
            if !self.remembers(level) {
                self.by_level[level as usize] = Memo::new(&self.budget);
            }
        }
    }
}

struct TreeCopy<'a, S> {
    source: &'a dyn Tree,
    target: &'a mut S,
    shift: Position,
    /// The level of the larger leaves, at which cells are copied.
    lowest_level: u32,
    /// Up to these levels, the two grids have the same columns and the same rows.
    aligned_levels: [u64; 2],
    done: CutSquares,
    runs: Vec<CellRun>,
}

impl<S: NodeStore> TreeCopy<'_, S> {
    /// The new root, which may be far larger than the old one. The cells lie in at most four new squares of the old
    /// root's size.
    fn root(&mut self, level: u32) -> Result<NodeId> {
        let base = level.min(self.source.root().1);
        let (column, row) = (&self.shift.x >> base, &self.shift.y >> base);
        let first = |shift: &BigInt| (-shift >> base).max(BigInt::ZERO);
        let first = Position { x: first(&self.shift.x), y: first(&self.shift.y) };
        let mut squares = Vec::new();
        for place in four_squares(&first).map(|offset| first.plus(offset)) {
            let old =
                std::array::from_fn(|n| self.old_square(base, &column + &place.x + n % 2, &row + &place.y + n / 2));
            squares.push((place, self.value(self.overlap(base, old))?));
        }
        join_upwards(squares, base, level, self.target)
    }

    /// The old square of this level in a column and a row, counted from the old root's corner. Beyond it, all are
    /// empty.
    fn old_square(&self, level: u32, column: BigInt, row: BigInt) -> NodeId {
        let (root, root_level) = self.source.root();
        let depth = u64::from(root_level - level);
        if [&column, &row].into_iter().any(|index| *index < BigInt::ZERO || index.bits() > depth) {
            return EMPTY;
        }
        let quarter = |bit| 2 * usize::from(row.bit(bit)) + usize::from(column.bit(bit));
        (0..depth).rev().fold(root, |node, bit| self.source.children(node)[quarter(bit)])
    }

    /// The key for a new square over these old ones. Where the two grids line up, the old squares to the right or below
    /// add nothing to it. They are left out, so that they do not make equal squares look different to the memo.
    fn overlap(&self, level: u32, old: [NodeId; 4]) -> Overlap {
        let [same_columns, same_rows] = self.aligned_levels.map(|aligned| u64::from(level) <= aligned);
        (level, std::array::from_fn(|n| if same_columns && n % 2 == 1 || same_rows && n >= 2 { EMPTY } else { old[n] }))
    }

    /// The new square at `corner`, which is measured from the first of four old squares of the lowest level.
    fn cut(&mut self, old: [NodeId; 4], level: u32, corner: Point) -> Result<NodeId> {
        if level > self.target.leaf_level() {
            let mut children = [EMPTY; 4];
            for (n, child) in children.iter_mut().enumerate() {
                *child = self.cut(old, level - 1, quarter_corner(corner, level - 1, n))?;
            }
            return self.target.add_branch(level, children);
        }
        self.runs.clear();
        for (n, node) in old.into_iter().enumerate() {
            let at = quarter_corner(Point::default(), self.lowest_level, n);
            self.list(node, self.lowest_level, at, Rect::new(corner, 1 << level, 1 << level));
        }
        if self.runs.is_empty() { Ok(EMPTY) } else { self.target.add_leaf(&self.runs) }
    }

    /// Adds the runs that an old square has in `area`.
    fn list(&mut self, node: NodeId, level: u32, at: Point, area: Rect) {
        let Some(part) = Rect::new(at, 1 << level, 1 << level).intersection(&area).filter(|_| node != EMPTY) else {
            return;
        };
        if level > self.source.leaf_level() {
            for (n, child) in self.source.children(node).into_iter().enumerate() {
                self.list(child, level - 1, quarter_corner(at, level - 1, n), area);
            }
            return;
        }
        for y in part.top..part.bottom {
            let runs = leaf_runs(self.source, node, (y - at.y) as usize, Point::new(at.x, y));
            self.runs.extend(runs.filter_map(|run| run.within(area)));
        }
    }
}

/// The corner of quarter `n`, which has this level.
fn quarter_corner(corner: Point, level: u32, n: usize) -> Point {
    corner + Point::new((n as i64 % 2) << level, (n as i64 / 2) << level)
}

impl<S: NodeStore> Descent for TreeCopy<'_, S> {
    type Square = Overlap;
    type Value = NodeId;
    type Error = Error;

    fn known(&mut self, (level, old): Overlap) -> Result<Option<NodeId>> {
        let known = if old == [EMPTY; 4] { Some(EMPTY) } else { self.done.get((level, old)) };
        if known.is_some() || level > self.lowest_level {
            return Ok(known);
        }
        let low_bits = |shift: &BigInt| (0..level).map(|bit| i64::from(shift.bit(bit.into())) << bit).sum();
        let id = self.cut(old, level, Point::new(low_bits(&self.shift.x), low_bits(&self.shift.y)))?;
        self.done.insert((level, old), id).map(Some)
    }

    fn quarters(&self, (level, old): Overlap) -> [Overlap; 4] {
        // The four old squares have 4x4 quarters. The new square's own quarters lie over 3x3 of those, and one bit of
        // the shift says which.
        let bit = u64::from(level - 1);
        let (left, top) = (usize::from(self.shift.x.bit(bit)), usize::from(self.shift.y.bit(bit)));
        let children = old.map(|node| self.source.children(node));
        let grandchild = |x: usize, y: usize| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        std::array::from_fn(|n| {
            self.overlap(level - 1, std::array::from_fn(|m| grandchild(left + n % 2 + m % 2, top + n / 2 + m / 2)))
        })
    }

    fn join(&mut self, square: Overlap, quarters: [NodeId; 4]) -> Result<NodeId> {
        self.done.insert(square, self.target.add_branch(square.0, quarters)?)
    }
}
