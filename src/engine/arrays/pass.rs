//! One pass over a caller's arrays: sorting the boards into groups, choosing a store for each, and sharing them among
//! threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cells::Codec;
use super::lanes::{HaloCopy, LaneLayout, Lanes, halo_copies};
use super::rules::BoardRules;
use super::slices::{SLICES, Slices};
use super::spans::{Span, Spans};
use super::stops::Stops;
use super::store::{AutoBoard, BoardStore, DenseBoard};
use crate::base::{Cause, Count, Error, Result};
use crate::engine::Job;
use crate::engine::parallel::parallel_for;
use crate::kernel::{Kernel, LANES};
use crate::pattern::Universe;
use crate::rule::{Life, Rule, State};

/// Another thread is worth starting for this much [work](Setup::work).
pub(super) const WORK_PER_THREAD: f64 = (1 << 20) as f64;
/// About how many times as long a cell of a bit plane takes under chance.
const COST_OF_CHANCE: usize = 8;
/// The largest panel in which boards share lanes. Two of this many words fit any second-level cache.
const MAX_PANEL_WORDS: usize = 3 << 10;
/// This many words are stepped in the time that the dense engine takes to start.
const DENSE_START: u64 = 1 << 12;
/// From this many generations between frames on, looking for a cycle in each board costs less than stepping it.
const LONG_RUN: u64 = 1 << 17;
/// From this many generations on, all states are checked before any board is stepped, since that pass then adds little.
const WORTH_CHECKING: u64 = 64;
/// The cells that are converted at a time, which stay in the first-level cache.
const BAND_CELLS: usize = 1 << 14;
/// The most cells of the result that a thread takes at a time. With far fewer, two threads would often wait for the same
/// huge page to be mapped.
const SHARE_CELLS: usize = 1 << 22;

/// What stays the same from one pass to the next.
#[derive(Clone)]
pub(super) struct Setup {
    pub job: Job,
    pub kernel: Arc<Kernel>,
    /// The rules that take the place of the job's, if each board has its own.
    pub rules: Option<Arc<BoardRules>>,
    /// The number that the boards' generation has among the random numbers.
    pub generation: u64,
    pub width: usize,
    /// The cells of one board.
    pub cells: usize,
    /// Asking the board about its edges takes longer than a step, so clones share the answers.
    pub halo_copies: Arc<OnceLock<Arc<[HaloCopy]>>>,
}

impl Setup {
    pub fn rule_of(&self, board: usize) -> &dyn Rule {
        self.rules.as_ref().map_or(&*self.job.rule, |rules| &*rules.of_board(board).universe.rule)
    }

    /// What a step costs, in updates of a cell on bit planes. Rules that have not been compiled are taken to be slow.
    pub fn work(&self, cells: usize, generations: &Count) -> f64 {
        let per_cell = match &*self.kernel {
            Kernel::Bits(kernel) if self.rules.is_none() => kernel.planes() * self.cost_of_chance(),
            _ => 8 * self.job.rule.neighborhood().len().max(8),
        };
        // A board is never cheaper than a word for each row.
        let cells = cells as f64 * (self.width.max(64) as f64 / self.width as f64);
        cells * per_cell as f64 * generations.to_f64().max(1.0)
    }

    fn cost_of_chance(&self) -> usize {
        if self.job.chance.is_some() { COST_OF_CHANCE } else { 1 }
    }
}

/// Boards that can lie in one store together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// All boards, under the job's rule.
    All,
    /// The small boards whose own rules only count neighbours.
    Mixed,
    /// The boards under the rule that has this index among the distinct ones.
    Under(usize),
}

/// The boards that a thread takes at a time.
struct Share<'a> {
    group: Group,
    /// How many boards the group's store should be chosen for.
    expected_boards: usize,
    spans: Spans<'a>,
}

/// What a thread keeps from one share to the next.
#[derive(Default)]
struct Worker {
    store: Option<(Group, Box<dyn BoardStore>)>,
    /// The states on their way in or out.
    band: Vec<State>,
}

pub(super) struct Pass<'a> {
    pub setup: &'a Setup,
    pub codec: Codec,
    pub stops: Stops,
}

impl Pass<'_> {
    /// Fills `frames` from `now`. Both are the bytes of arrays that hold the same number of whole boards.
    pub fn run(&self, now: &[u8], frames: &mut [u8]) -> Result<()> {
        let Setup { job, cells, .. } = self.setup;
        let boards = now.len() / self.codec.size / cells;
        if boards == 0 {
            return Ok(());
        }
        if self.stops.generations.at_most(u64::MAX) >= WORTH_CHECKING {
            self.check_states(now)?;
        }
        let work = self.setup.work(boards * cells, &self.stops.generations);
        let threads = job.threads().min((work / WORK_PER_THREAD) as usize).max(1);
        let shares = self.shares(Span { boards: 0..boards, now, frames }, threads);
        let mut workers: Vec<_> = std::iter::repeat_with(Worker::default).take(threads.min(shares.len())).collect();
        let failure = OnceLock::new();
        parallel_for(&mut workers, shares.into_iter(), |worker, share| {
            if failure.get().is_none()
                && let Err(error) = self.advance_share(worker, share, (threads / boards).max(1))
            {
                _ = failure.set(error);
            }
        });
        match failure.into_inner() {
            // The error must name the first wrong cell. A thread cannot know whether an earlier one is wrong too, so
            // the array is searched again.
            Some(error) if matches!(error.cause(), Some(Cause::ForeignState { .. })) => {
                self.check_states(now).and(Err(error))
            }
            failure => failure.map_or(Ok(()), Err),
        }
    }

    /// Cuts the boards into shares, group after group, so that a thread seldom needs a new store.
    fn shares<'s>(&self, all: Span<'s>, threads: usize) -> Vec<Share<'s>> {
        let most = (SHARE_CELLS / self.setup.cells / self.stops.frames).max(1);
        let size = (all.boards.len() / threads / 8).clamp(1, most);
        let mut shares = Vec::new();
        for (group, mut spans) in self.groups(all) {
            let boards = spans.boards();
            // A board's own rule is compiled by the thread that runs it, so it is not yet known whether it suits lanes.
            let (expected_boards, layout) = match group {
                Group::All => (boards, self.lane_layout(&self.setup.kernel, boards)),
                Group::Mixed => (boards, self.fitting_layout(1)),
                Group::Under(_) => (boards.min(size), None),
            };
            let is_sliced = group == Group::All && self.suits_slices(&self.setup.kernel, boards);
            let capacity = if is_sliced { SLICES } else { layout.map_or(1, |layout| layout.capacity()) };
            let size = size.next_multiple_of(capacity);
            let pieces = std::iter::from_fn(|| spans.split_off(size));
            shares.extend(pieces.map(|spans| Share { group, expected_boards, spans }));
        }
        shares
    }

    fn groups<'s>(&self, mut all: Span<'s>) -> BTreeMap<Group, Spans<'s>> {
        let mut groups = BTreeMap::<_, Spans<'_>>::new();
        let Some(rules) = &self.setup.rules else {
            groups.entry(Group::All).or_default().push(all);
            return groups;
        };
        let can_mix = all.boards.len() >= LANES / 2 && self.fitting_layout(1).is_some();
        let group_of = |index: usize| match rules.distinct[index].counting {
            Some(_) if can_mix => Group::Mixed,
            _ => Group::Under(index),
        };
        for run in rules.indexes.chunk_by(|&a, &b| group_of(a) == group_of(b)) {
            groups.entry(group_of(run[0])).or_default().push(all.split_off(run.len()));
        }
        groups
    }

    /// Whether the boards go to the automatic engine, which skips their cycles. Under chance there are none.
    fn skips_cycles(&self) -> bool {
        self.setup.job.chance.is_none() && self.stops.longest_stride.at_most(u64::MAX) >= LONG_RUN
    }

    /// The layout in which boards of this many bit planes share lanes, if they can.
    fn fitting_layout(&self, planes: usize) -> Option<LaneLayout> {
        let layout = LaneLayout::new(self.setup.job.board.area(), planes);
        (layout.words() <= MAX_PANEL_WORDS && !self.skips_cycles()).then_some(layout)
    }

    /// The layout in which this many boards share lanes, if that is the fastest way to run them.
    fn lane_layout(&self, kernel: &Kernel, boards: usize) -> Option<LaneLayout> {
        let Kernel::Bits(kernel) = kernel else { return None };
        let layout = self.fitting_layout(kernel.planes())?;
        // With only a few boards, most lanes would be empty. The dense engine spreads one board over all lanes, which is
        // better if the frames lie far enough apart to repay its slower way in and out.
        let words = (layout.words() * self.setup.cost_of_chance()) as u64;
        (boards >= LANES / 2 || self.stops.longest_stride.at_most(LONG_RUN) * words <= DENSE_START).then_some(layout)
    }

    /// Whether this many boards are small enough to be sliced, and enough to fill the slices of every thread.
    fn suits_slices(&self, kernel: &Kernel, boards: usize) -> bool {
        let job = &self.setup.job;
        let Kernel::Bits(kernel) = kernel else { return false };
        let is_small = Slices::words(job.board.area(), kernel.planes()) <= MAX_PANEL_WORDS as f64;
        is_small && boards >= SLICES * job.threads() && job.chance.is_none() && !self.skips_cycles()
    }

    /// A store for a share's boards. If it holds one board at a time, it has this many threads.
    fn new_store(&self, share: &Share<'_>, threads: usize) -> Result<Box<dyn BoardStore>> {
        let Setup { job, rules, .. } = self.setup;
        let job_in = |universe| Ok::<_, Error>(Job { isa: job.isa, ..Job::new(universe, &job.resources)? });
        match (share.group, rules) {
            (Group::Under(index), Some(rules)) => {
                let job = job_in(&rules.distinct[index].universe)?;
                self.store_for_one_rule(&job, job.kernel()?, share.expected_boards, threads)
            }
            (Group::Mixed, Some(rules)) => {
                // The kernel only moves cells in and out here, so that of any rule with two states will do.
                let job = job_in(&Universe::known(job.board.clone(), Arc::new(Life)).with_chance(job.chance))?;
                let lanes = self.lanes(&job, job.kernel()?, LaneLayout::new(job.board.area(), 1))?;
                Ok(Box::new(lanes.under_mixed_rules(rules.clone())))
            }
            _ => self.store_for_one_rule(job, self.setup.kernel.clone(), share.expected_boards, threads),
        }
    }

    fn store_for_one_rule(
        &self,
        job: &Job,
        kernel: Arc<Kernel>,
        boards: usize,
        threads: usize,
    ) -> Result<Box<dyn BoardStore>> {
        Ok(match self.lane_layout(&kernel, boards) {
            _ if self.suits_slices(&kernel, boards) => Box::new(Slices::new(job, kernel)?),
            Some(layout) => Box::new(self.lanes(job, kernel, layout)?),
            None if self.skips_cycles() => Box::new(AutoBoard::new(&job.with_threads(threads))?),
            None => Box::new(DenseBoard::new(&job.with_threads(threads))?),
        })
    }

    fn lanes(&self, job: &Job, kernel: Arc<Kernel>, layout: LaneLayout) -> Result<Lanes> {
        let copies = self.setup.halo_copies.get_or_init(|| halo_copies(&layout, &*job.board));
        Lanes::new(job, kernel, layout, copies.clone())
    }

    fn advance_share(&self, worker: &mut Worker, mut share: Share<'_>, threads: usize) -> Result<()> {
        let Setup { width, cells, generation, .. } = *self.setup;
        // The store of another group gives its memory back before the new one asks for any.
        let mut store = match worker.store.take().filter(|(group, _)| *group == share.group) {
            Some((_, store)) => store,
            None => self.new_store(&share, threads)?,
        };
        worker.band.resize(BAND_CELLS.next_multiple_of(width).min(share.spans.boards() * cells), 0);
        let height = cells / width;
        while let Some(mut batch) = share.spans.split_off(store.capacity()) {
            store.seat(&mut batch.places(), generation);
            for (before, span) in batch.iter_mut() {
                self.load(span, &mut *store, before * height, &mut worker.band)?;
            }
            for frame in 0..self.stops.frames {
                self.stops.stride_before(frame).map_or(Ok(()), |stride| store.advance(stride))?;
                for (before, span) in batch.iter_mut() {
                    self.unload(span, frame, &mut *store, before * height, &mut worker.band)?;
                }
            }
        }
        worker.store = Some((share.group, store));
        Ok(())
    }

    /// Copies a span's boards to the store's rows from `top` on.
    fn load(&self, span: &Span<'_>, store: &mut dyn BoardStore, top: usize, band: &mut [State]) -> Result<()> {
        let Setup { job, width, cells, .. } = self.setup;
        // The boards of a span are of one group, so their rules have the same states.
        let last = (self.setup.rule_of(span.boards.start).states() - 1) as State;
        for (bytes, first) in span.now.chunks(band.len() * self.codec.size).zip((0..).step_by(band.len())) {
            job.check_interrupt()?;
            let states = &mut band[..bytes.len() / self.codec.size];
            if !(self.codec.narrow)(job.isa, bytes, states, last) {
                return Err(self.foreign_state(bytes, span.boards.start * cells + first));
            }
            store.write_rows(top + first / width, states);
        }
        Ok(())
    }

    /// Copies the store's rows from `top` on to one frame of each of a span's boards.
    fn unload(
        &self,
        span: &mut Span<'_>,
        frame: usize,
        store: &mut dyn BoardStore,
        top: usize,
        band: &mut [State],
    ) -> Result<()> {
        let Setup { job, width, cells, .. } = self.setup;
        let Codec { size, widen, .. } = self.codec;
        let all_cells = span.boards.len() * cells;
        // A stretch is what lies together in the result: one board's frame, or all boards if each has only one.
        let stretch = if self.stops.frames == 1 { all_cells } else { *cells };
        for first in (0..all_cells).step_by(band.len()) {
            job.check_interrupt()?;
            let end = all_cells.min(first + band.len());
            store.read_rows(top + first / width, &mut band[..end - first]);
            for number in first / stretch..end.div_ceil(stretch) {
                let part = first.max(number * stretch)..end.min((number + 1) * stretch);
                let target = (number * self.stops.frames + frame) * stretch + part.start - number * stretch;
                let states = &band[part.start - first..part.end - first];
                widen(job.isa, states, &mut span.frames[target * size..][..states.len() * size]);
            }
        }
        Ok(())
    }

    /// Refuses the first cell whose state its board's rule lacks.
    fn check_states(&self, now: &[u8]) -> Result<()> {
        let all_cells = now.len() / self.codec.size;
        let under_one_rule = if self.setup.rules.is_some() { self.setup.cells } else { all_cells };
        let mut band = vec![0; BAND_CELLS.min(under_one_rule)];
        for start in (0..all_cells).step_by(under_one_rule) {
            for first in (start..start + under_one_rule).step_by(BAND_CELLS) {
                self.setup.job.check_interrupt()?;
                let cells = first..(start + under_one_rule).min(first + BAND_CELLS);
                if !self.are_states(now, cells.clone(), &mut band)
                    && let Some(index) = cells.into_iter().find(|&at| !self.are_states(now, at..at + 1, &mut band))
                {
                    return Err(self.foreign_state(&now[index * self.codec.size..], index));
                }
            }
        }
        Ok(())
    }

    /// Whether some cells, which are all under one rule, are states of that rule. `band` is working space.
    fn are_states(&self, now: &[u8], cells: Range<usize>, band: &mut [State]) -> bool {
        let Codec { size, narrow, .. } = self.codec;
        let last = self.setup.rule_of(cells.start / self.setup.cells).states() - 1;
        narrow(self.setup.job.isa, &now[cells.start * size..cells.end * size], band, last as State)
    }

    /// The error for the cell with this index, at which `bytes` start.
    fn foreign_state(&self, bytes: &[u8], index: usize) -> Error {
        let state = (self.codec.describe)(bytes);
        let rule = self.setup.rule_of(index / self.setup.cells);
        let last = rule.states() - 1;
        Error::input(format!("a cell has state {state}, but {} has only states 0 to {last}", rule.name()))
            .because(Cause::ForeignState { index })
    }
}
