//! A tree of squares in which equal squares are stored once.

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::cells::Cells;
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
    leaf_ids: HashMap<Leaf, NodeId>,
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
            leaf_ids: HashMap::from([([0; 64], EMPTY)]),
            branch_ids: HashMap::new(),
        }
    }
}

impl Quadtree {
    pub fn add_leaf(&mut self, cells: Leaf) -> NodeId {
        *self.leaf_ids.entry(cells).or_insert_with(|| {
            self.leaves.push(cells);
            (self.leaves.len() - 1) as NodeId
        })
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
        let mut tree = Self::default();
        let Some(window) = cells.bounds().and_then(|bounds| bounds.to_window()) else { return tree };
        let mut squares = HashMap::new();
        let mut band: HashMap<(i64, i64), Leaf> = HashMap::new();
        let mut band_y = 0;
        cells.runs(&window, &mut |run| {
            if run.y / 8 != band_y {
                squares.extend(band.drain().map(|(place, leaf)| (place, tree.add_leaf(leaf))));
                band_y = run.y / 8;
            }
            for column in run.x / 8..=(run.end() - 1) / 8 {
                let row = &mut band.entry((column, band_y)).or_insert([0; 64])[(run.y % 8 * 8) as usize..];
                row[(run.x - column * 8).max(0) as usize..(run.end() - column * 8).min(8) as usize].fill(run.state);
            }
        });
        squares.extend(band.drain().map(|(place, leaf)| (place, tree.add_leaf(leaf))));
        while squares.keys().any(|&place| place != (0, 0)) {
            let mut parents: HashMap<(i64, i64), [NodeId; 4]> = HashMap::new();
            for ((x, y), id) in squares.drain() {
                parents.entry((x / 2, y / 2)).or_default()[(y % 2 * 2 + x % 2) as usize] = id;
            }
            tree.level += 1;
            squares.extend(parents.into_iter().map(|(place, children)| (place, tree.add_branch(tree.level, children))));
        }
        tree.root = squares.get(&(0, 0)).copied().unwrap_or(EMPTY);
        tree.corner = window.corner;
        tree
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
        let root = recut.anywhere(level, &recut.shift.clone());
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
    /// The new square whose corner is `at`, measured from the old root's corner.
    fn anywhere(&mut self, level: u32, at: &Position) -> NodeId {
        let (side, old_side) = (BigInt::from(1) << level, BigInt::from(1) << self.source.level);
        if [&at.x, &at.y].into_iter().any(|start| *start >= old_side || start + &side <= BigInt::ZERO) {
            return EMPTY;
        }
        if level > self.source.level {
            let half: BigInt = side >> 1;
            let quarter = |n: usize| Position { x: &at.x + &half * (n % 2), y: &at.y + &half * (n / 2) };
            let children = std::array::from_fn(|n| self.anywhere(level - 1, &quarter(n)));
            return self.target.add_branch(level, children);
        }
        let old = std::array::from_fn(|n| self.old_square(level, (&at.x >> level) + n % 2, (&at.y >> level) + n / 2));
        self.cut(level, old)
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

    fn cut(&mut self, level: u32, old: [NodeId; 4]) -> NodeId {
        if old == [EMPTY; 4] {
            return EMPTY;
        }
        if let Some(&id) = self.done.get(&(level, old)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            let low_bits = |shift: &BigInt| (0..3).map(|bit| usize::from(shift.bit(bit)) << bit).sum::<usize>();
            let (left, top) = (low_bits(&self.shift.x), low_bits(&self.shift.y));
            self.target.add_leaf(std::array::from_fn(|n| {
                let (x, y) = (left + n % 8, top + n / 8);
                self.source.leaf(old[y / 8 * 2 + x / 8])[y % 8 * 8 + x % 8]
            }))
        } else {
            let bit = u64::from(level - 1);
            let (left, top) = (usize::from(self.shift.x.bit(bit)), usize::from(self.shift.y.bit(bit)));
            let source = self.source;
            let grandchild = |x: usize, y: usize| source.children(old[y / 2 * 2 + x / 2])[y % 2 * 2 + x % 2];
            let children = std::array::from_fn(|n| {
                self.cut(level - 1, std::array::from_fn(|m| grandchild(left + n % 2 + m % 2, top + n / 2 + m / 2)))
            });
            self.target.add_branch(level, children)
        };
        self.done.insert((level, old), id);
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
