//! Building a tree from cells that are painted a block at a time.
//!
//! This takes no memory but one block's, and is much faster than listing runs where cells are crowded. But its cost
//! follows the area, and it gains nothing from squares that repeat.

use super::top::{four_squares, join_upwards};
use super::{EMPTY, LEAF_LEVEL, LeafStore, NodeId};
use crate::base::geometry::{Point, Position, Rect, Window};
use crate::base::{Error, Result};
use crate::pattern::store::Cells;
use crate::rule::State;

/// A block is a square of this level: 128 KiB as bits, and 1 MiB as states.
pub(super) const BLOCK_LEVEL: u32 = 10;

const LEAF_SIDE: i64 = 1 << LEAF_LEVEL;

/// The root of this level, with its top left cell at `corner`, over the cells that lie in `live`.
///
/// If they are `scattered`, each large square is first asked whether it has any, so that empty space costs nothing.
pub(super) fn from_blocks(
    cells: &dyn Cells,
    live: &Window,
    is_scattered: bool,
    corner: &Position,
    level: u32,
    store: &mut impl LeafStore,
) -> Result<NodeId> {
    let base = (live.width.max(live.height) as u64).next_power_of_two().ilog2().clamp(LEAF_LEVEL, level);
    let offset = &live.corner - corner;
    let first = Position { x: offset.x >> base, y: offset.y >> base };
    let origin = corner + &Position { x: &first.x << base, y: &first.y << base };
    let Rect { left, top, right, bottom } = live.seen_from(&origin).unwrap_or_default();
    let down_to_leaf = |edge: i64| edge / LEAF_SIDE * LEAF_SIDE;
    let up_to_leaf = |edge: i64| down_to_leaf(edge + LEAF_SIDE - 1);
    let area =
        Rect { left: down_to_leaf(left), top: down_to_leaf(top), right: up_to_leaf(right), bottom: up_to_leaf(bottom) };
    let block = Block { rect: Rect::default(), words: Vec::new(), states: Vec::new() };
    let mut builder = BlockBuilder { cells, origin, area, is_scattered, block, store };
    let mut squares = Vec::new();
    for offset in four_squares(&first) {
        squares.push((first.plus(offset), builder.square(offset.times(1 << base), base)?));
    }
    join_upwards(squares, base, level, store)
}

struct BlockBuilder<'a, S> {
    cells: &'a dyn Cells,
    /// What all places here are measured from.
    origin: Position,
    /// The smallest rectangle of whole leaves around the cells.
    area: Rect,
    is_scattered: bool,
    block: Block,
    store: &'a mut S,
}

impl<S: LeafStore> BlockBuilder<'_, S> {
    /// Builds a square of any size. Its level is at most 60, which bounds the recursion.
    fn square(&mut self, corner: Point, level: u32) -> Result<NodeId> {
        let Some(part) = Rect::new(corner, 1 << level, 1 << level).intersection(&self.area) else { return Ok(EMPTY) };
        let window = Window::at(&self.origin, part);
        if self.is_scattered && !has_life(self.cells, &window) {
            return Ok(EMPTY);
        }
        if level > BLOCK_LEVEL {
            return self.branch(corner, level, Self::square);
        }
        self.block.rect = part;
        if self.store.takes_bits() {
            self.block.words.resize(self.block.words_in_row() * window.height as usize, 0);
            self.cells.paint_bits(&window, &mut self.block.words);
        } else {
            self.block.states.resize((window.width * window.height) as usize, 0);
            self.cells.paint(&window, &mut self.block.states);
        }
        self.painted_square(corner, level)
    }

    /// Builds a square that lies within the block that was painted last.
    fn painted_square(&mut self, corner: Point, level: u32) -> Result<NodeId> {
        if Rect::new(corner, 1 << level, 1 << level).intersection(&self.block.rect).is_none() {
            Ok(EMPTY)
        } else if level > LEAF_LEVEL {
            self.branch(corner, level, Self::painted_square)
        } else if self.store.takes_bits() {
            self.store.add_bits(self.block.leaf_bits(corner))
        } else {
            self.store.add_states(&self.block.leaf_states(corner))
        }
    }

    fn branch(
        &mut self,
        corner: Point,
        level: u32,
        build_quarter: impl Fn(&mut Self, Point, u32) -> Result<NodeId>,
    ) -> Result<NodeId> {
        let mut children = [EMPTY; 4];
        for (n, child) in (0..).zip(&mut children) {
            *child = build_quarter(self, corner + Point::new(n % 2, n / 2).times(1 << (level - 1)), level - 1)?;
        }
        self.store.add_branch(level, children)
    }
}

fn has_life(cells: &dyn Cells, window: &Window) -> bool {
    // An error is the only way to stop at the first run.
    cells.runs(window, &mut |_| Err(Error::interrupted())).is_err()
}

/// A rectangle of whole leaves, painted either as bits or as states.
struct Block {
    rect: Rect,
    words: Vec<u64>,
    states: Vec<State>,
}

impl Block {
    fn words_in_row(&self) -> usize {
        (self.rect.width() as usize).div_ceil(64)
    }

    fn leaf_bits(&self, corner: Point) -> u64 {
        let Point { x, y } = corner - self.rect.corner();
        let stride = self.words_in_row();
        let words = &self.words[y as usize * stride + x as usize / 64..];
        u64::from_le_bytes(std::array::from_fn(|row| (words[row * stride] >> (x % 64)) as u8))
    }

    fn leaf_states(&self, corner: Point) -> [State; 64] {
        let Point { x, y } = corner - self.rect.corner();
        let width = self.rect.width();
        let mut leaf = [0; 64];
        for (row, y) in leaf.chunks_mut(8).zip(y..) {
            row.copy_from_slice(&self.states[(y * width + x) as usize..][..8]);
        }
        leaf
    }
}
