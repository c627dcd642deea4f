//! Gosper's recursion: the result of a square's middle from the results of smaller squares.
//!
//! Nearly all of its time goes on waiting for memory. So it works on a batch of squares at once, and
//! each stage asks for what the whole batch needs before it reads any of it.
//!
//! Several threads run the same recursion from the same root. A thread *claims* each batch before it
//! works on it, and passes over what others have claimed. When only those squares are left it works on
//! them too, and one level down the claims divide that work in turn. So no thread ever waits, and at
//! worst two work out the same result.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::store::{Answer, Nodes};
use super::table::Full;
use crate::engine::Deadline;
use crate::kernel::{Kernel, Scratch};
use crate::pattern::store::tree::{EMPTY, NodeId};

/// Few enough squares that what is fetched for them stays in the first-level cache.
const BATCH: usize = 64;

/// From this many levels above the leaves, a single square is enough work for a thread.
const SHARED_LEVELS: u32 = 5;

/// The nodes that are worked out between two checks of the deadline.
const WORK_PER_CHECK: usize = 512;

/// The recursion goes deeper on the stack for each level, and a tree may have 4,128 levels. From this level up, the
/// stack is grown unless it has `STACK_NEEDED` bytes left, which is enough for the levels below.
const DEEP_LEVEL: u32 = 64;
const STACK_NEEDED: usize = 256 << 10;

/// Why a step was broken off, the more pressing reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StepError {
    Full,
    OutOfTime,
}

impl From<Full> for StepError {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// What is worked out for a branch, and remembered with it.
pub(super) trait Operation: Copy {
    /// Tells this operation's answers from those of the others. It must be below 4.
    const NUMBER: u32;

    /// Replaces each branch with its result.
    fn apply(self, step: &mut Step<'_>, branches: &mut Vec<NodeId>, level: u32) -> Result<(), StepError>;
}

/// A square's middle half, after the step or after as much of it as the square's size allows.
#[derive(Clone, Copy)]
pub(super) struct Advance;

impl Operation for Advance {
    const NUMBER: u32 = 0;

    fn apply(self, step: &mut Step<'_>, squares: &mut Vec<NodeId>, level: u32) -> Result<(), StepError> {
        step.split(squares);
        if level == step.leaf_level + 1 {
            return step.middles_of_leaves(squares, 1 << step.exponent.min(level - 2));
        }
        step.advance_quarters(squares, level, |step, smaller| step.results(self, smaller, level - 1))
    }
}

/// A thread's working space, which is kept from step to step.
#[derive(Default)]
pub(super) struct StepScratch {
    scratch: Scratch,
    /// The cells of the leaves that a kernel is given, and of those that it writes.
    pub quarters: Vec<u64>,
    pub middles: Vec<u64>,
    spare_lists: Vec<Vec<NodeId>>,
}

/// The threads that take part in a step.
pub(super) struct Team {
    pub threads: usize,
    /// How many of them have squares of their own.
    pub busy: AtomicUsize,
}

/// One thread's part in a step of 2^`exponent` generations. It can be broken off anywhere, because
/// all that it has found out stays in the store for the next try.
pub(super) struct Step<'a> {
    pub nodes: Nodes<'a>,
    pub kernel: &'a Kernel,
    pub scratch: &'a mut StepScratch,
    pub leaf_level: u32,
    pub exponent: u32,
    /// Whether the step starts at an odd generation of a rule to which that matters.
    pub odd: bool,
    pub team: &'a Team,
    /// Whether this thread is working on squares that it has claimed, and not on another thread's.
    pub is_busy: bool,
    pub deadline: Deadline<'a>,
    /// The nodes that have been worked out since the deadline was last checked.
    pub work: usize,
}

impl Step<'_> {
    /// The middle half of the root, after the step.
    pub fn run(&mut self, root: NodeId, level: u32) -> Result<NodeId, StepError> {
        let mut roots = [root];
        self.results(Advance, &mut roots, level)?;
        Ok(roots[0])
    }

    /// Replaces each branch with its result.
    pub fn results<O: Operation>(
        &mut self,
        operation: O,
        branches: &mut [NodeId],
        level: u32,
    ) -> Result<(), StepError> {
        // A branch remembers one answer, with a number for the question: the operation, the generations, and whether
        // they start at an odd one. No question has the number 0. Every step that is long enough asks a small square
        // the same, so its answer serves them all.
        let question = (1 + 2 * self.exponent.min(level - 2) + u32::from(self.odd)) << 2 | O::NUMBER;
        let mut unknown = self.list();
        let mut batch = self.list();
        self.nodes.list_unanswered(branches, question, &mut unknown);
        unknown.sort_unstable();
        unknown.dedup();
        if self.team.threads > 1 {
            self.work_out_unclaimed(operation, question, &unknown, &mut batch, level)?;
        }
        let was_busy = self.is_busy;
        // What is still unanswered has been claimed by other threads, if there are any. This thread joins in rather
        // than wait.
        for chunk in unknown.chunks(BATCH) {
            batch.clear();
            batch.extend(chunk.iter().filter(|&&id| self.nodes.answer(id).question != question));
            if !batch.is_empty() {
                self.set_busy(false);
                self.work_out(operation, question, &batch, level)?;
            }
        }
        self.set_busy(was_busy);
        self.recycle([unknown, batch]);
        branches.iter_mut().for_each(|id| *id = self.nodes.answer(*id).result);
        Ok(())
    }

    /// Claims and works out those of the `unknown` branches that no other thread has claimed.
    fn work_out_unclaimed(
        &mut self,
        operation: impl Operation,
        question: u32,
        mut unknown: &[NodeId],
        batch: &mut Vec<NodeId>,
        level: u32,
    ) -> Result<(), StepError> {
        let was_busy = self.is_busy;
        while !unknown.is_empty() {
            // Small batches are slow. So the squares are divided only among the threads that have none of their own,
            // and only where one square is enough work.
            let others_busy = self.team.busy.load(Relaxed) - usize::from(self.is_busy);
            let takers = if level >= self.leaf_level + SHARED_LEVELS { self.team.threads - others_busy } else { 1 };
            let chunk;
            (chunk, unknown) = unknown.split_at(unknown.len().div_ceil(takers).min(BATCH));
            batch.clear();
            batch.extend(chunk.iter().filter(|&&id| self.nodes.claim(id, question)));
            if !batch.is_empty() {
                self.set_busy(true);
                self.work_out(operation, question, batch, level)?;
            }
        }
        self.set_busy(was_busy);
        Ok(())
    }

    fn set_busy(&mut self, is_busy: bool) {
        match (std::mem::replace(&mut self.is_busy, is_busy), is_busy) {
            (false, true) => _ = self.team.busy.fetch_add(1, Relaxed),
            (true, false) => _ = self.team.busy.fetch_sub(1, Relaxed),
            _ => {}
        }
    }

    /// Works out the results of a batch of branches, and stores each with its branch.
    fn work_out(
        &mut self,
        operation: impl Operation,
        question: u32,
        batch: &[NodeId],
        level: u32,
    ) -> Result<(), StepError> {
        let mut squares = self.list();
        squares.extend_from_slice(batch);
        let mut operate = || operation.apply(self, &mut squares, level);
        if level < DEEP_LEVEL {
            operate()?
        } else {
            stacker::maybe_grow(STACK_NEEDED, 4 * STACK_NEEDED, operate)?
        }
        batch.iter().zip(&squares).for_each(|(&id, &result)| self.nodes.remember(id, Answer { question, result }));
        self.recycle([squares]);
        // The deadline is checked only after some squares are finished and stored, so even the shortest try gets
        // somewhere.
        self.work += batch.len();
        if self.work >= WORK_PER_CHECK {
            self.work = 0;
            if self.deadline.is_over() {
                return Err(StepError::OutOfTime);
            }
        }
        Ok(())
    }

    /// An empty list, in memory that has been [recycled](Self::recycle) if there is some.
    pub fn list(&mut self) -> Vec<NodeId> {
        let mut list = self.scratch.spare_lists.pop().unwrap_or_default();
        list.clear();
        list
    }

    pub fn recycle<const N: usize>(&mut self, lists: [Vec<NodeId>; N]) {
        self.scratch.spare_lists.extend(lists);
    }

    /// Replaces each branch with its four children.
    pub fn split(&self, squares: &mut Vec<NodeId>) {
        let count = squares.len();
        squares.resize(4 * count, EMPTY);
        for n in (0..count).rev() {
            squares.as_chunks_mut().0[n] = self.nodes.children(squares[n]);
        }
    }

    /// Replaces each four quarters with the result of the square that they make. This is the picture at the top of
    /// `hashlife`. `results` must replace squares of a quarter's size with their results.
    #[inline(always)]
    pub fn advance_quarters(
        &mut self,
        squares: &mut Vec<NodeId>,
        level: u32,
        results: impl Fn(&mut Self, &mut Vec<NodeId>) -> Result<(), StepError>,
    ) -> Result<(), StepError> {
        let mut nines = self.list();
        squares.iter().for_each(|&id| self.nodes.prefetch_branch(id));
        if self.exponent >= level - 2 {
            self.overlapping_squares(squares, &mut nines)?;
            results(self, &mut nines)?;
        } else {
            self.overlapping_middles(squares, &mut nines, level - 1)?;
        }
        self.join_nines(&nines, squares)?;
        self.recycle([nines]);
        results(self, squares)?;
        Ok(self.nodes.join_all(squares)?)
    }

    /// For each 3x3 squares, lists the four overlapping squares that they make.
    pub fn join_nines(&mut self, nines: &[NodeId], fours: &mut Vec<NodeId>) -> Result<(), Full> {
        fours.clear();
        for &[a, b, c, d, e, f, g, h, i] in nines.as_chunks().0 {
            fours.extend_from_slice(&[a, b, d, e, b, c, e, f, d, e, g, h, e, f, h, i]);
        }
        self.nodes.join_all(fours)
    }

    /// The quarters of the five squares that straddle these four: north, west, centre, east and south.
    #[inline(always)]
    fn overlapping_nodes(&self, &[nw, ne, sw, se]: &[NodeId; 4]) -> [[NodeId; 4]; 5] {
        let children = |id| self.nodes.children(id);
        // The sixteen grandchildren are lettered from `a` to `p` in reading order.
        let [_, b, e, f] = children(nw);
        let [c, _, g, h] = children(ne);
        let [i, j, _, n] = children(sw);
        let [k, l, o, _] = children(se);
        [[b, c, f, g], [e, f, i, j], [f, g, j, k], [g, h, k, l], [j, k, n, o]]
    }

    /// For each four quarters, lists the nine squares of their size that overlap by half.
    pub fn overlapping_squares(&mut self, quarters: &[NodeId], nines: &mut Vec<NodeId>) -> Result<(), Full> {
        let mut fives = self.list();
        let fours = quarters.as_chunks().0;
        fours.iter().for_each(|four| fives.extend_from_slice(self.overlapping_nodes(four).as_flattened()));
        self.nodes.join_all(&mut fives)?;
        for (&[nw, ne, sw, se], &[north, west, center, east, south]) in fours.iter().zip(fives.as_chunks().0) {
            nines.extend_from_slice(&[nw, north, ne, west, center, east, sw, south, se]);
        }
        self.recycle([fives]);
        Ok(())
    }

    /// For each four quarters, lists the middles of those nine squares as they are now. That takes the place of their
    /// results when the step is so short that the second half of the recursion takes all its generations.
    fn overlapping_middles(
        &mut self,
        quarters: &[NodeId],
        nines: &mut Vec<NodeId>,
        level: u32,
    ) -> Result<(), StepError> {
        for four in quarters.as_chunks().0 {
            let [north, west, center, east, south] = self.overlapping_nodes(four);
            let [nw, ne, sw, se] = four.map(|id| self.nodes.children(id));
            nines.extend_from_slice([nw, north, ne, west, center, east, sw, south, se].as_flattened());
        }
        if level == self.leaf_level + 1 {
            return self.middles_of_leaves(nines, 0);
        }
        nines.as_chunks_mut().0.iter_mut().for_each(|square| *square = self.nodes.inner_grandchildren(*square));
        Ok(self.nodes.join_all(nines)?)
    }

    /// Replaces each four leaves with their middle, some generations later.
    #[inline(never)]
    fn middles_of_leaves(&mut self, leaves: &mut Vec<NodeId>, generations: u32) -> Result<(), StepError> {
        let StepScratch { scratch, quarters, middles, .. } = self.scratch;
        self.nodes.read_leaves(leaves, quarters);
        middles.resize(quarters.len() / 4, 0);
        self.kernel.step_leaves(quarters, middles, generations, self.odd, scratch);
        Ok(self.nodes.add_leaves(middles, leaves)?)
    }
}
