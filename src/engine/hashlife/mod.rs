//! Gosper's HashLife: the engine that caches what each square becomes.
//!
//! Space is a quadtree in which equal squares are one node. A cell feels only what lies within one
//! cell for each generation. So a node with side 2^k decides its own middle half for 2^(k-2)
//! generations. That middle half is the node's *result*, which is worked out once and stored with it.
//!
//! ```text
//!    a node of 4x4          nine overlapping          four overlapping         the result
//!    grandchildren          2x2 nodes give            2x2 nodes of those
//!                           their results             give theirs
//!   +--+--+--+--+
//!   |  |  |  |  |            +--+--+--+
//!   +--+--+--+--+            |  |  |  |                  +--+--+                +-----+
//!   |  |  |  |  |    ->      +--+--+--+        ->        |  |  |       ->       |     |
//!   +--+--+--+--+            |  |  |  |                  +--+--+                |     |
//!   |  |  |  |  |            +--+--+--+                  |  |  |                +-----+
//!   +--+--+--+--+            |  |  |  |                  +--+--+
//!   |  |  |  |  |            +--+--+--+
//!   +--+--+--+--+          2^(k-3) generations       2^(k-3) more
//! ```
//!
//! The recursion, in `step`, ends at four leaves, which a kernel advances. In a regular pattern the same nodes come up
//! again and again, so each step can be twice as long as the last at little more cost. `store` keeps the nodes distinct
//! in the hash sets of `table`, and drops those not in use when the memory is full. `streams` deals with the one common
//! kind of pattern that defeats the cache. This file chooses the length of each step, and decides when to make room.
//! `garbage` warns when that happens too often.

mod garbage;
mod step;
mod store;
mod streams;
mod table;

use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use self::garbage::GarbageWatch;
use self::step::{Step, StepError, StepScratch, Team};
use self::store::{Keep, Nodes, Store};
use self::streams::Streams;
use self::table::Full;
use super::interface::GROWING_SHARE;
use super::parallel::parallel_for;
use super::{Deadline, Engine, Job};
use crate::base::geometry::Position;
use crate::base::{Count, Result};
use crate::kernel::{Encoding, Kernel, Packing, PlaneCode};
use crate::pattern::store::tree::{EMPTY, NodeId, NodeStore, Tree, build_tree};
use crate::pattern::store::{CellRun, Cells, choose_center};
use crate::rule::{Lattice, State};

/// The first step is 2^6 generations, and each one after it is twice as long. So an interrupted run loses only its last
/// step, which is at most half of its generations. The short steps' work is not wasted, since the long ones are made of
/// it.
const FIRST_EXPONENT: u32 = 6;

/// A step that is done this soon is not worth waking other threads for.
const TIME_ALONE: Duration = Duration::from_micros(300);

/// Streams are looked for once the store has grown by this many bytes, and then at each doubling, so
/// that looking costs little beside the steps.
const FIRST_DETECTION: usize = 1 << 20;

pub(super) struct HashLife {
    kernel: Arc<Kernel>,
    packing: Packing,
    store: Store,
    job: Job,
    garbage: GarbageWatch,
    /// The root is always a branch, and centred on `center`.
    root: NodeId,
    level: u32,
    center: Position,
    /// The root's top left cell.
    corner: Position,
    odd: bool,
    /// No step is longer than 2^`exponent`.
    exponent: u32,
    /// The memory that the store needed when the present step began.
    bytes_before: usize,
    /// How often the present step has run out of memory.
    failures: u32,
    /// The time that the present step has taken, over all its tries.
    time_in_step: Duration,
    streams: Streams,
    /// The bytes that steps have added to the store in all, and how many there are at the next look for streams.
    bytes_added: usize,
    next_detection: usize,
    /// One for each thread.
    scratches: Vec<StepScratch>,
}

impl HashLife {
    pub fn start(job: &Job, cells: &dyn Cells, odd: bool) -> Result<Self> {
        let kernel = job.kernel()?;
        let packing = kernel.leaf_packing();
        let center = choose_center(cells);
        let mut engine = Self {
            store: Store::new(packing, &job.budget().share(GROWING_SHARE))?,
            job: job.clone(),
            garbage: GarbageWatch::new(),
            root: EMPTY,
            level: packing.side.ilog2() + 1,
            center: if job.rule.lattice() == Lattice::Triangular { center.even() } else { center },
            corner: Position::default(),
            odd: false,
            exponent: FIRST_EXPONENT,
            bytes_before: 0,
            failures: 0,
            time_in_step: Duration::ZERO,
            streams: Streams::none(job.budget()),
            bytes_added: 0,
            next_detection: FIRST_DETECTION,
            scratches: std::iter::repeat_with(StepScratch::default).take(job.threads()).collect(),
            kernel,
            packing,
        };
        engine.load(cells, odd)?;
        Ok(engine)
    }

    /// Replaces the cells. The cache stays, and is of use if they are a later generation of the same pattern.
    pub fn load(&mut self, cells: &dyn Cells, odd: bool) -> Result<()> {
        let mut built = self.build(cells);
        if built.is_err() && self.root != EMPTY {
            self.job.check_interrupt()?;
            self.collect(EMPTY, Keep::Squares)?;
            built = self.build(cells);
        }
        let (root, level) = built?;
        self.set_root(root, level);
        self.odd = odd;
        Ok(())
    }

    fn build(&mut self, cells: &dyn Cells) -> Result<(NodeId, u32)> {
        build_tree(cells, &self.center, &mut Loading { store: &mut self.store, job: &self.job }, self.job.budget())
    }

    fn set_root(&mut self, root: NodeId, level: u32) {
        self.corner = self.center.back_by(level - 1);
        (self.root, self.level) = (root, level);
        self.failures = 0;
        self.time_in_step = Duration::ZERO;
        self.bytes_before = self.store.bytes_needed();
    }

    /// The exponent of the next step towards a goal. The goal's low bits go first, so that the
    /// longest steps come last and end on it.
    pub fn next_exponent(&self, left: &Count) -> u32 {
        self.exponent.min(left.0.trailing_zeros().unwrap_or(0) as u32)
    }

    /// Advances by 2^`exponent` generations. If that is broken off, the root stays as it was, and the next try finds
    /// the work so far in the store.
    fn step(&mut self, exponent: u32, deadline: Deadline) -> Result<(), StepError> {
        if self.bytes_added >= self.next_detection {
            self.streams.detect(&self.store, &self.kernel, self.root, self.level, self.job.budget());
            self.next_detection = self.bytes_added.saturating_mul(2);
        }
        let bytes = self.store.bytes_needed();
        let leaf_level = self.leaf_level();
        let (root, level) =
            self.store.with_room(|nodes| pad_for_step(nodes, self.root, self.level, leaf_level, exponent))?;
        let result = loop {
            let threads = if self.time_in_step < TIME_ALONE { 1 } else { self.scratches.len() };
            let until = if threads < self.scratches.len() { deadline.at_most(TIME_ALONE) } else { deadline };
            let began = Instant::now();
            let result = self.try_step(root, level, exponent, threads, until);
            self.time_in_step += began.elapsed();
            match result {
                Err(StepError::Full) if self.store.grow(threads).is_ok() => {}
                Err(StepError::OutOfTime) if !deadline.is_over() => {}
                result => break result,
            }
        };
        self.bytes_added = self.bytes_added.saturating_add(self.store.bytes_needed() - bytes);
        let root = result?;
        // Steps grow for as long as they take only a small part of the memory.
        if exponent == self.exponent && self.store.bytes_needed() - self.bytes_before < self.store.room() / 8 {
            self.exponent += 1;
        }
        self.set_root(root, level - 1);
        self.odd ^= exponent == 0;
        Ok(())
    }

    /// The result of `root`, if any of the threads gets as far.
    fn try_step(
        &mut self,
        root: NodeId,
        level: u32,
        exponent: u32,
        threads: usize,
        deadline: Deadline,
    ) -> Result<NodeId, StepError> {
        let leaf_level = self.leaf_level();
        let odd = self.odd && self.kernel.alternates();
        let kernel = &*self.kernel;
        let streams = &self.streams;
        let team = &Team { threads, busy: 0.into() };
        let steps = self.store.share(threads).zip(&mut self.scratches).map(|(nodes, scratch)| Step {
            nodes,
            kernel,
            scratch,
            leaf_level,
            exponent,
            odd,
            team,
            is_busy: false,
            deadline,
            work: 0,
        });
        let mut results = vec![Err(StepError::OutOfTime); threads];
        parallel_for(&mut vec![(); threads], steps.zip(&mut results), |(), (mut step, result)| {
            *result =
                if streams.suits_step(exponent) { streams.run(&mut step, root, level) } else { step.run(root, level) };
        });
        results.into_iter().min().unwrap_or(Err(StepError::OutOfTime))
    }

    /// Drops all the nodes that `root` does not need, and makes it the root.
    fn collect(&mut self, root: NodeId, keep: Keep) -> Result<()> {
        self.streams.forget_nodes(self.job.budget());
        self.root = self.store.collect(root, keep)?;
        Ok(())
    }

    /// Makes room after a step did not fit, and shortens the steps if the step itself took much of it.
    /// Fails when a single generation does not fit beside the bare pattern.
    fn make_room(&mut self, exponent: u32) -> Result<()> {
        let was_too_long = self.store.bytes_needed() - self.bytes_before > self.store.room() / 3;
        self.failures += 1;
        if let Some(warning) = self.garbage.add_collection() {
            self.job.resources.notify_once(warning);
        }
        self.collect(self.root, Keep::SquaresAndResults)?;
        if self.failures > 1 || self.store.bytes_needed() > self.store.room() / 3 {
            self.collect(self.root, Keep::Squares)?;
        }
        self.bytes_before = self.store.bytes_needed();
        if self.failures > 1 || was_too_long {
            self.exponent = exponent.saturating_sub(1);
        }
        if self.failures > 2 && exponent == 0 { Err(self.store.full()) } else { Ok(()) }
    }
}

/// The store while cells are put into it, which an interrupt breaks off.
struct Loading<'a> {
    store: &'a mut Store,
    job: &'a Job,
}

impl NodeStore for Loading<'_> {
    fn leaf_level(&self) -> u32 {
        self.store.leaf_level()
    }

    fn add_leaf(&mut self, runs: &[CellRun]) -> Result<NodeId> {
        self.job.check_interrupt()?;
        self.store.add_leaf(runs)
    }

    fn add_branch(&mut self, level: u32, children: [NodeId; 4]) -> Result<NodeId> {
        self.store.add_branch(level, children)
    }
}

/// Puts as much empty space around a pattern as a step needs, and returns the new root and its level.
///
/// A step gives only the root's middle half, so all that the pattern becomes must fit in that. It does if the pattern
/// lies in the middle quarter, and the step is at most an eighth of the side. The root is first cut down as far as it
/// can be, so that it does not grow with every step.
fn pad_for_step(
    nodes: &mut Nodes<'_>,
    mut root: NodeId,
    mut level: u32,
    leaf_level: u32,
    exponent: u32,
) -> Result<(NodeId, u32), Full> {
    // Child `3 - n` of quarter `n` is the one that touches the centre.
    let is_in_middle = |nodes: &Nodes<'_>, quarters: [NodeId; 4]| {
        (0..4).all(|n| (0..4).all(|m| m == 3 - n || nodes.children(quarters[n])[m] == EMPTY))
    };
    while level > leaf_level + 1 && is_in_middle(nodes, nodes.children(root)) {
        root = nodes.join(nodes.inner_grandchildren(nodes.children(root)))?;
        level -= 1;
    }
    for _ in 0..(exponent + 3).saturating_sub(level).max(2) {
        let mut quarters = nodes.children(root);
        for (n, quarter) in quarters.iter_mut().enumerate() {
            *quarter = nodes.join(std::array::from_fn(|m| if m == 3 - n { *quarter } else { EMPTY }))?;
        }
        root = nodes.join(quarters)?;
        level += 1;
    }
    Ok((root, level))
}

impl Engine for HashLife {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        let began = Instant::now();
        let mut left = limit.clone();
        while !left.is_zero() {
            if self.root == EMPTY {
                self.odd ^= left.is_odd();
                return Ok(limit.clone());
            }
            let exponent = self.next_exponent(&left);
            match self.step(exponent, deadline) {
                Ok(()) => left.0 -= BigUint::from(1_u8) << exponent,
                Err(StepError::OutOfTime) => break,
                // The generations taken so far must be counted before making room can fail.
                Err(StepError::Full) if left != *limit => break,
                Err(StepError::Full) => self.make_room(exponent)?,
            }
            if deadline.is_over() {
                break;
            }
        }
        self.garbage.add_work(began.elapsed());
        Ok(limit.saturating_sub(&left))
    }

    fn cells(&self) -> &dyn Cells {
        self
    }

    fn describe(&self) -> String {
        let streams = if self.streams.are_present() { ", passing streams" } else { "" };
        format!("hashlife ({}{streams})", self.kernel.describe())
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
        self.store.children(branch)
    }

    fn leaf_row(&self, leaf: NodeId, y: usize) -> u64 {
        self.packing.row(self.store.leaf(leaf), y)
    }

    fn leaf_state(&self, leaf: NodeId, x: usize, y: usize) -> State {
        self.packing.state(self.store.leaf(leaf), x, y)
    }

    fn has_two_states(&self) -> bool {
        self.packing.encoding == Encoding::Planes(PlaneCode::TWO_STATES)
    }
}
