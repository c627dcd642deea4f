//! A tree of squares in which equal squares are stored once.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};
use num_bigint::BigInt;

use super::cells::Cells;
use super::descent::Descent;
use super::strips::TreeBuilder;
use super::tree::{EMPTY, NodeId, Tree};
use crate::geometry::Position;
use crate::rule::State;

/// A leaf is 2^3 cells on a side, as in macrocell files.
pub(crate) const LEAF_LEVEL: u32 = 3;

/// The cells of a leaf, row by row.
pub(crate) type Leaf = [State; 64];

/// Cells that may be far too many to list. Leaves and branches are numbered separately, a branch
/// after its children, and [`EMPTY`] is the empty square of every size.
#[derive(Clone, Debug)]
pub(crate) struct Quadtree {
    /// The root's top left cell.
    pub corner: Position,
    pub root: NodeId,
    /// The root is 2^`level` cells on a side.
    pub level: u32,
    leaves: Vec<Leaf>,
    branches: Vec<[NodeId; 4]>,
    /// Finds a leaf by its cells, without a second copy of them.
    leaf_ids: HashTable<NodeId>,
    hasher: RandomState,
    branch_ids: HashMap<(u32, [NodeId; 4]), NodeId>,
}

impl Default for Quadtree {
    fn default() -> Self {
        Self {
            corner: Position::default(),
            root: EMPTY,
            level: LEAF_LEVEL,
            leaves: vec![[0; 64]],
            branches: vec![[EMPTY; 4]],
            leaf_ids: HashTable::new(),
            hasher: RandomState::default(),
            branch_ids: HashMap::new(),
        }
    }
}

impl Quadtree {
    pub fn add_leaf(&mut self, cells: Leaf) -> NodeId {
        if cells == [0; 64] {
            return EMPTY;
        }
        let Self { leaves, leaf_ids, hasher, .. } = self;
        let leaf = |id: &NodeId| &leaves[*id as usize];
        let entry = leaf_ids.entry(hasher.hash_one(cells), |id| *leaf(id) == cells, |id| hasher.hash_one(leaf(id)));
        *entry
            .or_insert_with(|| {
                leaves.push(cells);
                (leaves.len() - 1) as NodeId
            })
            .get()
    }

    /// The square 2^`level` on a side whose quarters, in reading order, are `children`.
    pub fn add_branch(&mut self, level: u32, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        *self.branch_ids.entry((level, children)).or_insert_with(|| {
            self.branches.push(children);
            (self.branches.len() - 1) as NodeId
        })
    }

    pub fn leaf(&self, id: NodeId) -> &Leaf {
        &self.leaves[id as usize]
    }

    /// The highest state in any leaf that was added.
    pub fn highest_state(&self) -> State {
        self.leaves.as_flattened().iter().copied().max().unwrap_or(0)
    }

    /// A tree of cells that can be listed, with its corner at theirs.
    pub fn from_runs(cells: &(impl Cells + ?Sized)) -> Self {
        let Some(window) = cells.bounds().and_then(|bounds| bounds.to_window()) else { return Self::default() };
        let mut builder = TreeBuilder::default();
        cells.runs(&window, &mut |run| builder.add(run.x as u64, run.y as u64, run.length as u64, run.state));
        Self { corner: window.corner, ..builder.finish() }
    }

    /// The same cells under the smallest branch that is centred on `center` and holds them all.
    pub fn centered(&self, center: &Position) -> Self {
        let mut level = LEAF_LEVEL + 1;
        if let Some(bounds) = self.bounds() {
            let end = bounds.end();
            let reaches =
                [&center.x - &bounds.corner.x, &center.y - &bounds.corner.y, end.x - &center.x, end.y - &center.y];
            let farthest = reaches.into_iter().max().unwrap_or_default() - 1_u8;
            level = level.max(farthest.bits() as u32 + 1);
        }
        let half = BigInt::from(1) << (level - 1);
        let corner = Position { x: &center.x - &half, y: &center.y - &half };
        let mut recut = Recut {
            source: self,
            target: Self::default(),
            shift: Position { x: &corner.x - &self.corner.x, y: &corner.y - &self.corner.y },
            done: HashMap::new(),
        };
        let root = recut.root(level);
        Self { corner, root, level, ..recut.target }
    }
}

/// Copies a tree onto a shifted grid. Every new square overlaps four old ones of its size, always
/// at the same offset, so each group of four is cut only once.
struct Recut<'a> {
    source: &'a Quadtree,
    target: Quadtree,
    shift: Position,
    done: HashMap<(u32, [NodeId; 4]), NodeId>,
}

impl Recut<'_> {
    /// The new root, which holds all the cells. They lie in at most four new squares of the old
    /// root's size, which are cut and then joined upwards.
    fn root(&mut self, level: u32) -> NodeId {
        let base = level.min(self.source.level);
        let (column, row) = (&self.shift.x >> base, &self.shift.y >> base);
        let first = |shift: &BigInt| (-shift >> base).max(BigInt::ZERO);
        let (left, top) = (first(&self.shift.x), first(&self.shift.y));
        let mut squares: HashMap<(BigInt, BigInt), NodeId> = HashMap::new();
        for (x, y) in [0, 1, 2, 3].map(|n| (&left + n % 2, &top + n / 2)) {
            let old = std::array::from_fn(|n| self.old_square(base, &column + &x + n % 2, &row + &y + n / 2));
            squares.insert((x, y), self.value((base, old)));
        }
        for level in base + 1..=level {
            let mut parents: HashMap<_, [NodeId; 4]> = HashMap::new();
            for ((x, y), id) in squares.drain() {
                parents.entry((&x >> 1, &y >> 1)).or_default()[2 * usize::from(y.bit(0)) + usize::from(x.bit(0))] = id;
            }
            squares.extend(parents.into_iter().map(|(at, children)| (at, self.target.add_branch(level, children))));
        }
        squares.get(&(BigInt::ZERO, BigInt::ZERO)).copied().unwrap_or(EMPTY)
    }

    fn old_square(&self, level: u32, column: BigInt, row: BigInt) -> NodeId {
        let depth = u64::from(self.source.level - level);
        if [&column, &row].into_iter().any(|index| *index < BigInt::ZERO || index.bits() > depth) {
            return EMPTY;
        }
        (0..depth).rev().fold(self.source.root, |node, bit| {
            self.source.children(node)[2 * usize::from(row.bit(bit)) + usize::from(column.bit(bit))]
        })
    }
}

impl Descent for Recut<'_> {
    /// A level, and the four old squares under a new one.
    type Square = (u32, [NodeId; 4]);
    type Value = NodeId;

    fn known(&mut self, (level, old): Self::Square) -> Option<NodeId> {
        if old == [EMPTY; 4] {
            return Some(EMPTY);
        }
        if level > LEAF_LEVEL {
            return self.done.get(&(level, old)).copied();
        }
        let low_bits = |shift: &BigInt| (0..3).map(|bit| usize::from(shift.bit(bit)) << bit).sum::<usize>();
        let (left, top) = (low_bits(&self.shift.x), low_bits(&self.shift.y));
        let old = old.map(|id| self.source.leaf(id));
        Some(self.target.add_leaf(std::array::from_fn(|n| {
            let (x, y) = (left + n % 8, top + n / 8);
            old[y / 8 * 2 + x / 8][y % 8 * 8 + x % 8]
        })))
    }

    fn quarters(&self, (level, old): Self::Square) -> [Self::Square; 4] {
        let bit = u64::from(level - 1);
        let (left, top) = (usize::from(self.shift.x.bit(bit)), usize::from(self.shift.y.bit(bit)));
        let grandchild = |x: usize, y: usize| self.source.children(old[y / 2 * 2 + x / 2])[y % 2 * 2 + x % 2];
        std::array::from_fn(|n| {
            (level - 1, std::array::from_fn(|m| grandchild(left + n % 2 + m % 2, top + n / 2 + m / 2)))
        })
    }

    fn join(&mut self, square: Self::Square, quarters: [NodeId; 4]) -> NodeId {
        let id = self.target.add_branch(square.0, quarters);
        self.done.insert(square, id);
        id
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
        self.leaf(leaf)[y * 8..][..8].iter().rev().fold(0, |bits, &state| bits << 1 | u64::from(state != 0))
    }

    fn leaf_state(&self, leaf: NodeId, x: usize, y: usize) -> State {
        self.leaf(leaf)[y * 8 + x]
    }
}
