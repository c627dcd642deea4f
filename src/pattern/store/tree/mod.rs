//! Quadtrees: squares cut into quarters, in which equal squares are stored once.
//!
//! A square of *level* n is 2^n cells on a side. Work that is done once for each distinct square costs what the tree
//! costs, however many cells it stands for, and everything here is arranged that way.
//!
//! Two traits let this code serve both a pattern's own [`Quadtree`] and HashLife's table. Any [`Tree`] can be read as
//! cells, by `reading` and `shade`. Any cells can be put into any [`NodeStore`] by `build`, which goes through
//! `from_runs`, `from_blocks` or `from_tree`; `top` has what the last two share. `combine` makes a new tree from two,
//! which is how patterns are edited and compared.
//!
//! A tree may be thousands of levels deep, which would overflow the stack. So no code here recurses through all levels;
//! `walk` has a descent that keeps its own stack.

mod build;
mod combine;
mod from_blocks;
mod from_runs;
mod from_tree;
mod quadtree;
mod reading;
mod shade;
mod top;
mod walk;

pub(crate) use build::{build_in_order, build_tree, root_level, to_quadtree, tree_of_points};
pub(crate) use combine::{Operand, combine};
pub(crate) use quadtree::{LEAF_LEVEL, Leaf, Quadtree, QuadtreeBuilder, node_id};
pub(crate) use walk::Descent;

use super::CellRun;
use crate::base::Result;
use crate::base::geometry::Position;
use crate::rule::State;

/// Names a leaf or a branch; which of the two follows from its level.
pub(crate) type NodeId = u32;

/// The empty square of any size. Its children are empty too.
pub(crate) const EMPTY: NodeId = 0;

/// A square of side 2^level, cut into quarters down to leaves of 8 to 64 cells on a side.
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

    /// Whether all cells are known to be in state 0 or 1, so that [`Tree::leaf_row`] tells everything.
    fn has_two_states(&self) -> bool;
}

/// Where a tree is built. It gives an empty square the number [`EMPTY`], and different squares different numbers.
pub(crate) trait NodeStore {
    fn leaf_level(&self) -> u32;

    /// The leaf with these runs, which are measured from its corner.
    fn add_leaf(&mut self, runs: &[CellRun]) -> Result<NodeId>;

    /// The square of this level whose quarters, in reading order, are `children`.
    fn add_branch(&mut self, level: u32, children: [NodeId; 4]) -> Result<NodeId>;
}

/// A store with leaves of 8x8 cells, which can be given whole.
pub(crate) trait LeafStore: NodeStore {
    /// Whether the leaves are given as bits, and not as states.
    fn takes_bits(&self) -> bool;

    /// The leaf with a byte for each row, in which the lowest bit is the leftmost cell.
    fn add_bits(&mut self, leaf: u64) -> Result<NodeId>;

    fn add_states(&mut self, leaf: &Leaf) -> Result<NodeId>;
}
