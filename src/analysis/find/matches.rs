//! Matching shapes in a quadtree, with each distinct square searched once.
//!
//! A match belongs to the square that holds its *anchor*, which is its first cell in reading order. If squares are larger
//! than the shape, the match then lies within that square and the eight around it. So the matches of a square depend only
//! on this *block* of nine, and are remembered by it. They form a tree of their own, in which a square that repeats with
//! the same surroundings is one node however many matches it stands for.
//!
//! Within a square, only a cell with nothing above it or to its left can be an anchor. The 8x8 cells around such a cell
//! are one word, which rules out nearly every variant with one comparison.

use std::ops::Range;

use num_bigint::BigInt;

use super::variants::Variant;
use crate::analysis::shape::Shape;
use crate::base::budget::Memo;
use crate::base::geometry::{Point, Position, Rect};
use crate::base::{Budget, Buffer, Error, Interrupt, Result};
use crate::pattern::store::set_bit_indices;
use crate::pattern::store::tree::{Descent, EMPTY, LEAF_LEVEL, NodeId, Quadtree, Tree, node_id};
use crate::rule::State;

/// Squares of a lower level are searched again each time, since remembering them would take more memory than the tree.
const LOWEST_REMEMBERED: u32 = 5;

/// The cells around an anchor that are compared as one word.
const KEY: Rect = Rect { left: -3, top: -1, right: 5, bottom: 7 };

/// A variant, and where its top left corner lies in a square.
#[derive(Clone, Copy)]
struct Match {
    corner: Point,
    variant: usize,
}

/// All the matches in a tree. Its node [`EMPTY`] is that of any square without one.
pub(super) struct Matches {
    root: NodeId,
    root_level: u32,
    corner: Position,
    /// The nodes of this level are numbers of `lists`, and those above it are numbers of `branches`.
    list_level: u32,
    branches: Buffer<[NodeId; 4]>,
    /// Ranges of `matches`.
    lists: Buffer<Range<usize>>,
    matches: Buffer<Match>,
}

impl Matches {
    pub fn search(tree: &Quadtree, variants: &[Variant], budget: &Budget, interrupt: &Interrupt) -> Result<Self> {
        let (root, root_level) = tree.root();
        let side = |variant: &Variant| variant.cells.rect().width().max(variant.cells.rect().height());
        let longest = variants.iter().map(side).max().unwrap_or(1);
        let found = Self {
            root: EMPTY,
            root_level,
            corner: tree.corner().clone(),
            list_level: (longest.ilog2() + 1).max(LOWEST_REMEMBERED).min(root_level),
            branches: Buffer::filled(budget, 1.0, [EMPTY; 4])?,
            lists: Buffer::filled(budget, 1.0, 0..0)?,
            matches: Buffer::new(budget),
        };
        let keys = variants.iter().map(Key::new).collect();
        let mut search = Search { tree, variants, keys, interrupt, done: Memo::new(budget), found };
        let squares = std::array::from_fn(|index| if index == Block::CENTER { root } else { EMPTY });
        let root = search.value(Block { level: root_level, squares })?;
        Ok(Self { root, ..search.found })
    }

    /// Visits each match with its top left corner and the index of its variant, square by square.
    pub fn for_each(&self, visit: &mut dyn FnMut(Position, usize) -> Result<()>) -> Result<()> {
        let mut pending = vec![(self.root, self.root_level, self.corner.clone())];
        while let Some((node, level, corner)) = pending.pop() {
            if level == self.list_level {
                let matches = &self.matches[self.lists[node as usize].clone()];
                matches.iter().try_for_each(|found| visit(corner.plus(found.corner), found.variant))?;
                continue;
            }
            let half = BigInt::from(1) << (level - 1);
            for (n, quarter) in self.branches[node as usize].into_iter().enumerate().rev() {
                if quarter != EMPTY {
                    let corner = Position { x: &corner.x + &half * (n % 2), y: &corner.y + &half * (n / 2) };
                    pending.push((quarter, level - 1, corner));
                }
            }
        }
        Ok(())
    }
}

/// A square and the eight around it, in reading order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Block {
    level: u32,
    squares: [NodeId; 9],
}

impl Block {
    const CENTER: usize = 4;

    /// The block around one quarter of the central square.
    fn quarter(&self, quarter: usize, tree: &Quadtree) -> Self {
        let squares = std::array::from_fn(|index| {
            // These count among the 6x6 quarters of all nine squares.
            let column = 1 + quarter % 2 + index % 3;
            let row = 1 + quarter / 2 + index / 3;
            tree.children(self.squares[row / 2 * 3 + column / 2])[row % 2 * 2 + column % 2]
        });
        Self { level: self.level - 1, squares }
    }

    /// The state of a cell, measured from the corner of the central square. Beyond the block it is 0.
    fn state(&self, cell: Point, tree: &Quadtree) -> State {
        let column = (cell.x >> self.level) + 1;
        let row = (cell.y >> self.level) + 1;
        if !(0..3).contains(&column) || !(0..3).contains(&row) {
            return 0;
        }
        let mut node = self.squares[(3 * row + column) as usize];
        for level in (LEAF_LEVEL..self.level).rev() {
            node = tree.children(node)[(2 * (cell.y >> level & 1) + (cell.x >> level & 1)) as usize];
        }
        tree.leaf_state(node, (cell.x & 7) as usize, (cell.y & 7) as usize)
    }
}

/// What a variant asks of the [`KEY`] around its anchor.
struct Key {
    /// The anchor, measured from the variant's corner.
    anchor: Point,
    /// A bit for each cell that must live, and for each that matters at all.
    live: u64,
    mask: u64,
}

impl Key {
    fn new(variant: &Variant) -> Self {
        let anchor = variant.cells.points().next().unwrap_or_default();
        let area = KEY.moved(anchor);
        let bits = |shape: &Shape| {
            let bit = |cell: Point| 1 << (8 * (cell.y - area.top) + cell.x - area.left);
            shape.within(&area).points().map(bit).sum::<u64>()
        };
        let live = bits(&variant.cells);
        Self { anchor, live, mask: live | bits(&variant.halo) }
    }
}

struct Search<'a> {
    tree: &'a Quadtree,
    variants: &'a [Variant],
    keys: Vec<Key>,
    interrupt: &'a Interrupt,
    done: Memo<Block, NodeId>,
    found: Matches,
}

impl Search<'_> {
    /// Adds the matches whose anchors lie in the centre of `block`. That is a part of the centre of `whole`, at `corner`.
    fn scan(&mut self, whole: &Block, block: &Block, corner: Point) -> Result<()> {
        if block.squares[Block::CENTER] == EMPTY {
            return Ok(());
        }
        if self.interrupt.is_raised() {
            return Err(Error::interrupted());
        }
        if block.level > LEAF_LEVEL {
            let half = 1 << (block.level - 1);
            let corner_of = |quarter: usize| corner + Point::new(quarter as i64 % 2, quarter as i64 / 2).times(half);
            return (0..4).try_for_each(|n| self.scan(whole, &block.quarter(n, self.tree), corner_of(n)));
        }

        // The 24x24 cells of nine leaves. The central leaf has rows and bits 8 to 15.
        let rows: [u64; 24] = std::array::from_fn(|y| {
            (0..3).map(|column| self.tree.leaf_row(block.squares[y / 8 * 3 + column], y % 8) << (8 * column)).sum()
        });
        for y in 8..16 {
            // A cell to the upper right does not rule an anchor out, since on a hexagonal lattice it does not touch.
            let anchors = rows[y] & !(rows[y] << 1 | rows[y - 1] << 1 | rows[y - 1]) & 0xff00;
            for x in set_bit_indices(anchors) {
                let row = |n: usize| rows[(y as i64 + KEY.top) as usize + n] >> (x as i64 + KEY.left) & 0xff;
                let around: u64 = (0..8).map(|n| row(n) << (8 * n)).sum();
                let anchor = corner + Point::new(x as i64 - 8, y as i64 - 8);
                for (variant, key) in self.keys.iter().enumerate() {
                    if around & key.mask == key.live && self.lies_at(whole, variant, anchor - key.anchor) {
                        self.found.matches.push(Match { corner: anchor - key.anchor, variant })?;
                    }
                }
            }
        }
        Ok(())
    }

    fn lies_at(&self, block: &Block, variant: usize, corner: Point) -> bool {
        let Variant { cells, halo, .. } = &self.variants[variant];
        let state_at = |cell: Point| block.state(corner + cell, self.tree);
        cells.cells().all(|(cell, state)| state_at(cell) == state) && halo.points().all(|cell| state_at(cell) == 0)
    }
}

impl Descent for Search<'_> {
    type Square = Block;
    type Value = NodeId;
    type Error = Error;

    fn known(&mut self, block: Block) -> Result<Option<NodeId>> {
        let known = if block.squares[Block::CENTER] == EMPTY { Some(EMPTY) } else { self.done.get(block) };
        if known.is_some() || block.level > self.found.list_level {
            return Ok(known);
        }
        let first = self.found.matches.len();
        self.scan(&block, &block, Point::default())?;
        let list = first..self.found.matches.len();
        if list.is_empty() {
            return self.done.insert(block, EMPTY).map(Some);
        }
        self.found.matches[first..].sort_by_key(|found| (found.corner.y, found.corner.x));
        self.found.lists.push(list)?;
        self.done.insert(block, node_id(self.found.lists.len() - 1)?).map(Some)
    }

    fn quarters(&self, block: Block) -> [Block; 4] {
        std::array::from_fn(|quarter| block.quarter(quarter, self.tree))
    }

    fn join(&mut self, block: Block, quarters: [NodeId; 4]) -> Result<NodeId> {
        if quarters == [EMPTY; 4] {
            return self.done.insert(block, EMPTY);
        }
        self.found.branches.push(quarters)?;
        self.done.insert(block, node_id(self.found.branches.len() - 1)?)
    }
}
