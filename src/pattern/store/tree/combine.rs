//! New trees from old ones, cell by cell.
//!
//! Both operands are first copied into one store, about one centre and up to one level, so that their squares line up.
//! Then the two roots are descended together. Each distinct pair of squares is worked out once, so the work follows the
//! size of the trees and not the number of cells. A turn is made on the way, by permuting quarters and a leaf's cells.

use super::walk::Descent;
use super::{EMPTY, LEAF_LEVEL, NodeId, NodeStore, Quadtree, QuadtreeBuilder, Tree, build_tree};
use crate::base::budget::Memo;
use crate::base::geometry::{Bounds, Point, Position, Rect, Transform};
use crate::base::{Budget, Error, Result};
use crate::pattern::store::{Cells, choose_center};
use crate::rule::State;

/// The second of two things that are combined.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Nothing,
    Cells(&'a dyn Cells),
    /// A rectangle that is filled with cells in state 1.
    Rectangle(&'a Bounds),
}

/// The tree in which each cell is `state` of the two cells at its place, after which it is turned about
/// its own centre. `state` must give 0 for two dead cells.
pub(crate) fn combine(
    first: &dyn Cells,
    second: Operand<'_>,
    state: &dyn Fn(State, State) -> State,
    turn: Transform,
    budget: &Budget,
) -> Result<Quadtree> {
    let center = choose_center(first);
    let mut sources = QuadtreeBuilder::new(budget)?;
    let first = build_tree(first, &center, &mut sources, budget)?;
    let second = match second {
        Operand::Nothing => (EMPTY, first.1),
        Operand::Cells(cells) => build_tree(cells, &center, &mut sources, budget)?,
        Operand::Rectangle(area) => rectangle(area, &center, &mut sources)?,
    };
    let level = first.1.max(second.1);
    let roots = [padded(first, level, &mut sources)?, padded(second, level, &mut sources)?];
    let places = |side| {
        let area = Rect::new(Point::default(), side, side);
        area.points().map(|cell| turn.within(&area, cell)).map(|cell| (cell.y * side + cell.x) as usize).collect()
    };
    let mut combination = Combination {
        sources: sources.squares(),
        target: QuadtreeBuilder::new(budget)?,
        done: Memo::new(budget),
        state,
        quarter_places: places(2),
        cell_places: places(1 << LEAF_LEVEL),
    };
    let root = combination.value((level, roots))?;
    Ok(combination.target.finish(root, level, center.back_by(level - 1)))
}

/// A branch with empty space around it, up to a level.
fn padded((mut root, own_level): (NodeId, u32), level: u32, store: &mut QuadtreeBuilder) -> Result<NodeId> {
    for level in own_level..level {
        // Each quarter moves into the corner of a new square that touches the centre, which is the one opposite its
        // own.
        let mut quarters = store.squares().children(root);
        for (n, quarter) in quarters.iter_mut().enumerate() {
            *quarter =
                store.add_branch(level, std::array::from_fn(|place| if place == 3 - n { *quarter } else { EMPTY }))?;
        }
        root = store.add_branch(level + 1, quarters)?;
    }
    Ok(root)
}

/// The tree of a filled rectangle, and its level.
///
/// Two squares of one level that overlap the rectangle are equal if the same of its four edges pass through them. So a
/// level has only 16 kinds of square, numbered by the edges that they hold: a bit each for left, right, top and bottom.
/// They are built level by level from the leaves up, and the root is the kind that holds all four.
fn rectangle(area: &Bounds, center: &Position, store: &mut QuadtreeBuilder) -> Result<(NodeId, u32)> {
    let level = super::build::level_around(area, center).max(LEAF_LEVEL + 1);
    if area.width.is_zero() || area.height.is_zero() {
        return Ok((EMPTY, level));
    }
    let corner = center.back_by(level - 1);
    let first = &area.corner - &corner;
    let last = (&area.end() - &corner).plus(Point::new(-1, -1));
    let edges = [[&first.x, &last.x], [&first.y, &last.y]];
    // Along one axis, a square that holds the edges `held` is cut into parts, which these `bits` of a coordinate count.
    // This gives the edges that the part at `place` holds, or `None` if that part lies outside the rectangle.
    let part = |axis: usize, held: usize, bits: std::ops::Range<u32>, place: usize| {
        let [low, high] =
            edges[axis].map(|edge| bits.clone().rfold(0, |all, bit| all << 1 | usize::from(edge.bit(bit.into()))));
        let has_low = held >> (2 * axis) & 1 == 1;
        let has_high = held >> (2 * axis) & 2 == 2;
        let is_outside = has_low && place < low || has_high && place > high;
        (!is_outside).then_some(
            (usize::from(has_low && place == low) | usize::from(has_high && place == high) << 1) << (2 * axis),
        )
    };
    let mut squares = [EMPTY; 16];
    for (held, square) in squares.iter_mut().enumerate() {
        *square = store.add_states(&std::array::from_fn(|n| {
            part(0, held, 0..LEAF_LEVEL, n % 8).and(part(1, held, 0..LEAF_LEVEL, n / 8)).is_some().into()
        }))?;
    }
    for bit in LEAF_LEVEL..level {
        let below = squares;
        for (held, square) in squares.iter_mut().enumerate() {
            let quarter =
                |n: usize| Some(below[part(0, held, bit..bit + 1, n % 2)? | part(1, held, bit..bit + 1, n / 2)?]);
            *square = store.add_branch(bit + 1, std::array::from_fn(|n| quarter(n).unwrap_or(EMPTY)))?;
        }
    }
    Ok((squares[15], level))
}

/// A level, and a square of each source.
type Pair = (u32, [NodeId; 2]);

struct Combination<'a> {
    sources: &'a Quadtree,
    target: QuadtreeBuilder,
    done: Memo<Pair, NodeId>,
    state: &'a dyn Fn(State, State) -> State,
    /// Where the turn takes each quarter of a branch, and each cell of a leaf.
    quarter_places: Vec<usize>,
    cell_places: Vec<usize>,
}

impl Descent for Combination<'_> {
    type Square = Pair;
    type Value = NodeId;
    type Error = Error;

    fn known(&mut self, (level, pair): Pair) -> Result<Option<NodeId>> {
        let known = if pair == [EMPTY; 2] { Some(EMPTY) } else { self.done.get((level, pair)) };
        if known.is_some() || level > LEAF_LEVEL {
            return Ok(known);
        }
        let [first, second] = pair.map(|id| self.sources.leaf(id));
        let mut leaf = [0; 64];
        for n in 0..64 {
            leaf[self.cell_places[n]] = (self.state)(first[n], second[n]);
        }
        self.done.insert((level, pair), self.target.add_states(&leaf)?).map(Some)
    }

    fn quarters(&self, (level, pair): Pair) -> [Pair; 4] {
        std::array::from_fn(|n| (level - 1, pair.map(|id| self.sources.children(id)[n])))
    }

    fn join(&mut self, pair: Pair, quarters: [NodeId; 4]) -> Result<NodeId> {
        let mut turned = [EMPTY; 4];
        for (&place, quarter) in self.quarter_places.iter().zip(quarters) {
            turned[place] = quarter;
        }
        self.done.insert(pair, self.target.add_branch(pair.0, turned)?)
    }
}
