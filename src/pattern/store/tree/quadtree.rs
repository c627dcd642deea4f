//! The tree in which a pattern keeps cells that may be far too many to list.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::{EMPTY, NodeId, NodeStore, Tree};
use crate::base::budget::HashBuffer;
use crate::base::geometry::Position;
use crate::base::{Budget, Buffer, Error, Result};
use crate::pattern::store::{CellRun, set_bit_indices};
use crate::rule::State;

/// A leaf is 2^3 cells on a side, as in macrocell files.
pub(crate) const LEAF_LEVEL: u32 = 3;

/// The cells of a leaf, row by row.
pub(crate) type Leaf = [State; 64];

/// Each binary digit of a leaf's states, with a bit for each cell.
type LeafPlanes = [u64; State::BITS as usize];

/// Leaves and branches are numbered separately, and [`EMPTY`] is the empty square of every size.
#[derive(Debug)]
pub(crate) struct Quadtree {
    corner: Position,
    root: NodeId,
    level: u32,
    /// The leaves, as a plane for each binary digit of the states. Planes above the highest state are left out, so a
    /// leaf of two states takes one word.
    planes: Vec<Buffer<u64>>,
    branches: Buffer<[NodeId; 4]>,
    budget: Budget,
}

impl Quadtree {
    /// A tree that has only the empty leaf and the empty branch.
    pub fn new(budget: &Budget) -> Result<Self> {
        let planes = vec![Buffer::filled(budget, 1.0, 0)?];
        let branches = Buffer::filled(budget, 1.0, [EMPTY; 4])?;
        Ok(Self {
            corner: Position::default(),
            root: EMPTY,
            level: LEAF_LEVEL,
            planes,
            branches,
            budget: budget.clone(),
        })
    }

    /// Adds a leaf of two states, with a byte for each row. Unlike a [`QuadtreeBuilder`], the methods that push do not
    /// look for an equal square, and so need no index.
    pub fn push_bits(&mut self, leaf: u64) -> Result<NodeId> {
        self.push_planes(std::array::from_fn(|digit| if digit == 0 { leaf } else { 0 }))
    }

    pub fn push_states(&mut self, leaf: &Leaf) -> Result<NodeId> {
        self.push_planes(planes_of_states(leaf))
    }

    fn push_planes(&mut self, planes: LeafPlanes) -> Result<NodeId> {
        let Some(highest) = planes.iter().rposition(|plane| *plane != 0) else { return Ok(EMPTY) };
        let count = self.planes[0].len();
        while self.planes.len() <= highest {
            self.planes.push(Buffer::filled(&self.budget, count as f64, 0)?);
        }
        self.planes.iter_mut().zip(planes).try_for_each(|(plane, bits)| plane.push(bits))?;
        node_id(count)
    }

    pub fn push_branch(&mut self, children: [NodeId; 4]) -> Result<NodeId> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        self.branches.push(children)?;
        node_id(self.branches.len() - 1)
    }

    /// The finished tree, whose root is one of the squares that were added.
    pub fn with_root(mut self, root: NodeId, level: u32, corner: Position) -> Self {
        self.planes.iter_mut().for_each(Buffer::shrink_to_fit);
        self.branches.shrink_to_fit();
        Self { corner, root, level, ..self }
    }

    pub fn leaf(&self, id: NodeId) -> Leaf {
        std::array::from_fn(|n| self.leaf_state(id, n % 8, n / 8))
    }

    /// The memory that the squares take.
    pub fn bytes(&self) -> usize {
        self.planes.iter().map(|plane| size_of_val(&plane[..])).sum::<usize>() + size_of_val(&self.branches[..])
    }

    /// The highest state in any leaf that was added.
    pub fn highest_state(&self) -> State {
        let leaves = 0..self.planes[0].len() as NodeId;
        if self.has_two_states() {
            (leaves.len() > 1).into()
        } else {
            leaves.flat_map(|id| self.leaf(id)).max().unwrap_or(0)
        }
    }

    fn planes_of(&self, leaf: NodeId) -> LeafPlanes {
        std::array::from_fn(|digit| self.planes.get(digit).map_or(0, |plane| plane[leaf as usize]))
    }
}

impl Tree for Quadtree {
    fn root(&self) -> (NodeId, u32) {
        (self.root, self.level)
    }

    fn corner(&self) -> &Position {
        &self.corner
    }

    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn children(&self, branch: NodeId) -> [NodeId; 4] {
        self.branches[branch as usize]
    }

    fn leaf_row(&self, leaf: NodeId, y: usize) -> u64 {
        self.planes.iter().fold(0, |all, plane| all | plane[leaf as usize]) >> (8 * y) & 0xff
    }

    fn leaf_state(&self, leaf: NodeId, x: usize, y: usize) -> State {
        self.planes.iter().rfold(0, |state, plane| state << 1 | (plane[leaf as usize] >> (8 * y + x) & 1) as State)
    }

    fn has_two_states(&self) -> bool {
        self.planes.len() == 1
    }
}

/// A [`Quadtree`] with the indexes that keep its squares distinct.
pub(crate) struct QuadtreeBuilder {
    tree: Quadtree,
    /// Each branch's level. The same children make another square at another level.
    levels: Buffer<u32>,
    leaf_ids: HashBuffer<NodeId>,
    branch_ids: HashBuffer<NodeId>,
    hasher: RandomState,
}

impl QuadtreeBuilder {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self {
            tree: Quadtree::new(budget)?,
            levels: Buffer::filled(budget, 1.0, 0)?,
            leaf_ids: HashBuffer::new(budget),
            branch_ids: HashBuffer::new(budget),
            hasher: RandomState::default(),
        })
    }

    pub fn add_states(&mut self, leaf: &Leaf) -> Result<NodeId> {
        self.add_planes(planes_of_states(leaf))
    }

    fn add_planes(&mut self, planes: LeafPlanes) -> Result<NodeId> {
        if planes == LeafPlanes::default() {
            return Ok(EMPTY);
        }
        let Self { tree, leaf_ids, hasher, .. } = self;
        let hash = hasher.hash_one(planes);
        if let Some(id) = leaf_ids.find(hash, |id| tree.planes_of(*id) == planes) {
            return Ok(id);
        }
        let id = tree.push_planes(planes)?;
        leaf_ids.insert(hash, id, |id| hasher.hash_one(tree.planes_of(*id)))?;
        Ok(id)
    }

    /// The squares so far, without a root.
    pub fn squares(&self) -> &Quadtree {
        &self.tree
    }

    pub fn finish(self, root: NodeId, level: u32, corner: Position) -> Quadtree {
        self.tree.with_root(root, level, corner)
    }
}

impl NodeStore for QuadtreeBuilder {
    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn add_leaf(&mut self, runs: &[CellRun]) -> Result<NodeId> {
        let mut planes = LeafPlanes::default();
        for run in runs {
            let cells = u64::MAX >> (64 - run.length) << (8 * run.y + run.x);
            set_bit_indices(run.state.into()).for_each(|digit| planes[digit] |= cells);
        }
        self.add_planes(planes)
    }

    fn add_branch(&mut self, level: u32, children: [NodeId; 4]) -> Result<NodeId> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        let Self { tree, levels, branch_ids, hasher, .. } = self;
        let hash = hasher.hash_one((level, children));
        if let Some(id) = branch_ids.find(hash, |&id| (levels[id as usize], tree.children(id)) == (level, children)) {
            return Ok(id);
        }
        levels.push(level)?;
        let id = tree.push_branch(children)?;
        branch_ids.insert(hash, id, |&id| hasher.hash_one((levels[id as usize], tree.children(id))))?;
        Ok(id)
    }
}

fn planes_of_states(leaf: &Leaf) -> LeafPlanes {
    let used = leaf.iter().fold(0, |all, state| all | state);
    let plane = |digit: usize| leaf.iter().rfold(0, |bits, state| bits << 1 | u64::from(state >> digit & 1));
    std::array::from_fn(|digit| if used >> digit == 0 { 0 } else { plane(digit) })
}

pub(crate) fn node_id(index: usize) -> Result<NodeId> {
    index.try_into().map_err(|_| Error::limit("the tree has more than the limit of 2^32 squares"))
}
