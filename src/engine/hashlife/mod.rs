//! The engine that remembers what each square becomes.

mod future;
mod index;
mod load;
mod store;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use self::future::{Step, Workshop};
use self::store::{Halt, Store};
use super::{Engine, Job, Slice};
use crate::count::{Count, describe_bytes};
use crate::error::{Error, Result};
use crate::geometry::{Point, Position};
use crate::kernel::{Kernel, Packing};
use crate::pattern::cells::Cells;
use crate::pattern::quadtree::Quadtree;
use crate::pattern::tree::{EMPTY, NodeId, Tree};
use crate::pattern::{Body, Pattern};
use crate::rule::State;

/// The first step is short, and each one after it twice as long. An interrupted run so keeps half of
/// its generations at least, and the short steps' work is not lost: the long ones are made of it.
const FIRST_EXPONENT: u32 = 6;

/// The part of the memory that is for squares. The rest is for counting, drawing and writing them.
const STORE_SHARE: f64 = 0.75;

/// Refuses a job that is not a range-1 rule in unbounded space.
pub(super) fn check(job: &Job) -> Result<()> {
    if !job.board.is_unbounded() {
        Err(Error::usage("the hashlife engine needs an unbounded board; use --engine auto"))
    } else if job.rule.range() > 1 {
        Err(Error::usage("the hashlife engine runs only rules of range 1; use --engine sparse"))
    } else {
        Ok(())
    }
}

pub(super) struct HashLife {
    kernel: Arc<Kernel>,
    packing: Packing,
    store: Store,
    /// The root is always a branch, and centred on `center`.
    root: NodeId,
    level: u32,
    center: Position,
    corner: Position,
    odd: bool,
    /// No step is longer than 2^`exponent`.
    exponent: u32,
    /// The memory needed when the step in hand began.
    bytes_before: usize,
    /// How often the step in hand has run out of memory.
    failures: u32,
    workshop: Workshop,
}

impl HashLife {
    /// An engine with no cells.
    pub fn new(job: &Job) -> Result<Self> {
        let kernel = job.kernel()?;
        let packing = kernel.leaf_packing();
        Ok(Self {
            store: Store::new(packing.words(), (job.memory as f64 * STORE_SHARE) as usize)?,
            root: EMPTY,
            level: packing.side.ilog2() + 1,
            center: Position::default(),
            corner: Position::default(),
            odd: false,
            exponent: FIRST_EXPONENT,
            bytes_before: 0,
            failures: 0,
            workshop: Workshop::default(),
            kernel,
            packing,
        })
    }

    pub fn start(job: &Job, pattern: &Pattern) -> Result<Self> {
        let (mut engine, odd) = (Self::new(job)?, pattern.generation.is_odd());
        match &*pattern.body {
            Body::Tree(tree) if tree.level >= engine.level => engine.load_tree(tree, odd)?,
            _ => engine.load(pattern.cells(), odd)?,
        }
        Ok(engine)
    }

    fn load_tree(&mut self, tree: &Quadtree, odd: bool) -> Result<()> {
        let half = BigInt::from(1) << (tree.level - 1);
        self.center = Position { x: &tree.corner.x + &half, y: &tree.corner.y + &half };
        let loaded = load::from_tree(&mut self.store, self.packing, tree);
        self.adopt(loaded.map(|root| (root, tree.level)), odd)
    }

    /// Replaces the cells with some that can be listed. What is known about squares stays, and is of
    /// use if the cells are a later generation of the same pattern.
    pub fn load(&mut self, cells: &dyn Cells, odd: bool) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return self.adopt(Ok((EMPTY, self.level)), odd) };
        let window = bounds.to_window().ok_or(Error::limit("the pattern is spread too widely to list"))?;
        let corner = window.corner.offset_from(&self.center).unwrap_or_else(|| {
            self.center = window.corner.clone();
            Point::default()
        });
        let mut loaded = load::from_runs(&mut self.store, self.packing, cells, &window, corner);
        if matches!(loaded, Err(Halt::Full)) && self.root != EMPTY {
            self.root = self.store.collect(EMPTY, false)?;
            loaded = load::from_runs(&mut self.store, self.packing, cells, &window, corner);
        }
        self.adopt(loaded, odd)
    }

    fn adopt(&mut self, loaded: Result<(NodeId, u32), Halt>, odd: bool) -> Result<()> {
        let (root, level) = loaded.map_err(|_| self.too_large())?;
        self.set_root(root, level);
        self.odd = odd;
        Ok(())
    }

    fn set_root(&mut self, root: NodeId, level: u32) {
        let half = BigInt::from(1) << (level - 1);
        self.corner = Position { x: &self.center.x - &half, y: &self.center.y - &half };
        (self.root, self.level) = (root, level);
        (self.failures, self.bytes_before) = (0, self.store.bytes_needed());
    }

    /// The memory in use.
    pub fn bytes(&self) -> f64 {
        self.store.bytes() as f64
    }

    /// The exponent of the next step towards a goal. The goal's low bits go first, so that the
    /// longest steps come last and end on it.
    pub fn next_exponent(&self, left: &Count) -> u32 {
        self.exponent.min(left.0.trailing_zeros().unwrap_or(0) as u32)
    }

    fn step(&mut self, exponent: u32, slice: Slice) -> Result<(), Halt> {
        // The pattern must lie in the middle quarter, and the step be an eighth of the side at most,
        // for all that it can become to lie in the middle half.
        let (mut root, mut level) = (self.root, self.level);
        while level > self.leaf_level() + 1 && self.is_in_middle(root) {
            root = self.store.join(self.store.inner_grandchildren(self.store.branch(root).children))?;
            level -= 1;
        }
        for _ in 0..(exponent + 3).saturating_sub(level).max(2) {
            let mut quarters = self.store.branch(root).children;
            for (n, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.store.join(std::array::from_fn(|m| if m == 3 - n { *quarter } else { EMPTY }))?;
            }
            root = self.store.join(quarters)?;
            level += 1;
        }
        let mut step = Step {
            leaf_level: self.leaf_level(),
            store: &mut self.store,
            kernel: &self.kernel,
            workshop: &mut self.workshop,
            exponent,
            odd: self.odd && self.kernel.alternates(),
            slice,
            work: 0,
        };
        step.futures(std::slice::from_mut(&mut root), level)?;
        if exponent == self.exponent && self.store.bytes_needed() - self.bytes_before < self.store.budget / 8 {
            self.exponent += 1;
        }
        self.set_root(root, level - 1);
        self.odd ^= exponent == 0;
        Ok(())
    }

    fn is_in_middle(&self, branch: NodeId) -> bool {
        let children = self.store.branch(branch).children;
        (0..4).all(|n| (0..4).all(|m| m == 3 - n || self.store.branch(children[n]).children[m] == EMPTY))
    }

    /// Makes room after a step did not fit, and shortens the steps if it was the step's own fault.
    /// Fails when a single generation does not fit beside the bare pattern.
    fn make_room(&mut self, exponent: u32) -> Result<()> {
        let was_greedy = self.store.bytes_needed() - self.bytes_before > self.store.budget / 3;
        self.failures += 1;
        self.root = self.store.collect(self.root, true)?;
        if self.failures > 1 || self.store.bytes_needed() > self.store.budget / 3 {
            self.root = self.store.collect(self.root, false)?;
        }
        self.bytes_before = self.store.bytes_needed();
        if self.failures > 1 || was_greedy {
            self.exponent = exponent.saturating_sub(1);
        }
        if self.failures > 2 && exponent == 0 { Err(self.too_large()) } else { Ok(()) }
    }

    fn too_large(&self) -> Error {
        // A step makes several squares for each one that it starts with.
        let allowed = self.store.budget as f64 / STORE_SHARE;
        let needed = describe_bytes((8.0 * self.store.bytes_needed() as f64 / STORE_SHARE).max(2.0 * allowed));
        Error::limit(format!(
            "the pattern needs about {needed} of memory, but {} is allowed; raise --memory",
            describe_bytes(allowed)
        ))
    }
}

impl Engine for HashLife {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        let mut left = limit.clone();
        while !left.is_zero() {
            if self.root == EMPTY {
                self.odd ^= left.is_odd();
                return Ok(limit.clone());
            }
            let exponent = self.next_exponent(&left);
            match self.step(exponent, slice) {
                Ok(()) => left.0 -= BigUint::from(1_u8) << exponent,
                Err(Halt::OutOfTime) => break,
                // What the system gives is then the budget.
                Err(Halt::Refused) => self.store.budget = self.store.bytes(),
                // The generations taken so far must be counted before making room can fail.
                Err(Halt::Full) if left != *limit => break,
                Err(Halt::Full) => self.make_room(exponent)?,
            }
            if slice.is_over() {
                break;
            }
        }
        Ok(limit.saturating_sub(&left))
    }

    fn cells(&self) -> &dyn Cells {
        self
    }

    fn describe(&self) -> String {
        format!("hashlife ({})", self.kernel.describe())
    }
}

impl Tree for HashLife {
    fn root(&self) -> (NodeId, u32) {
        (self.root, self.level)
    }

    fn corner(&self) -> &Position {
        &self.corner
    }

    fn leaf_level(&self) -> u32 {
        self.packing.side.ilog2()
    }

    fn children(&self, branch: NodeId) -> [NodeId; 4] {
        self.store.branch(branch).children
    }

    fn leaf_row(&self, leaf: NodeId, y: usize) -> u64 {
        self.packing.row(self.store.leaf(leaf), y)
    }

    fn leaf_state(&self, leaf: NodeId, x: usize, y: usize) -> State {
        self.packing.state(self.store.leaf(leaf), x, y)
    }
}
