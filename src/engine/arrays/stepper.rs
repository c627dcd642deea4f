//! Choosing a store, and passing the arrays through it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::lanes::{HaloCopy, LaneLayout, Lanes, halo_copies};
use super::store::{AutoBoard, BoardStore, DenseBoard};
use crate::base::{Cause, Count, Error, Resources, Result};
use crate::engine::Job;
use crate::engine::parallel::parallel_for;
use crate::kernel::{Kernel, LANES};
use crate::rule::{Rule, State};

/// Another thread is worth starting for this much [work](ArrayStepper::work).
const WORK_PER_THREAD: f64 = (1 << 20) as f64;
/// The largest panel in which boards share lanes. Two of this many words fit any second-level cache.
const MAX_PANEL_WORDS: usize = 3 << 10;
/// This many words are stepped in the time that the dense engine takes to start.
const DENSE_START: u64 = 1 << 12;
/// From this many generations on, looking for a cycle in each board costs less than stepping it.
const LONG_RUN: u64 = 1 << 17;
/// From this many generations on, all states are checked before any board is stepped, since that pass then adds little.
const WORTH_CHECKING: u64 = 64;
/// The cells that are converted at a time, which stay in the first-level cache.
const BAND_CELLS: usize = 1 << 14;
/// The most cells that a thread takes at a time. With far fewer, two threads would often wait for the same huge page of
/// the output to be mapped.
const SHARE_CELLS: usize = 1 << 22;

/// Advances boards of one size that lie in an array, row after row and board after board.
///
/// Small boards share the lanes of a vector, and the boards are shared among the threads.
///
/// ```
/// let stepper = life::Run::builder().rule("HighLife").size(3, 3).array_stepper()?;
/// let (blinkers, mut next) = ([0_u8, 1, 0].repeat(6), [0; 18]);
/// stepper.step(&blinkers, &mut next, 1)?;
/// assert_eq!(next[9..], [0, 0, 0, 1, 1, 1, 0, 0, 0]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
pub struct ArrayStepper {
    job: Job,
    kernel: Arc<Kernel>,
    width: usize,
    /// The cells of one board.
    cells: usize,
    /// Asking the board about its edges takes longer than a step, so clones share the answers.
    halo_copies: Arc<OnceLock<Arc<[HaloCopy]>>>,
}

impl ArrayStepper {
    pub(crate) fn new(job: Job) -> Result<Self> {
        let no_array = || Error::usage("only a finite board fits an array").because(Cause::NeedsFiniteBoard);
        let area = job.board.finite_area().ok_or_else(no_array)?;
        let (width, height) = (area.width() as usize, area.height() as usize);
        Ok(Self { kernel: job.kernel()?, job, width, cells: width.saturating_mul(height), halo_copies: Arc::default() })
    }

    /// The same stepper with other resources. A step fails soon after their interrupt is raised.
    pub fn with_resources(mut self, resources: Resources) -> Self {
        self.job.resources = resources;
        self
    }

    /// The rule.
    pub fn rule(&self) -> &dyn Rule {
        &*self.job.rule
    }

    /// Whether a step of this many cells is over in about a millisecond at most, on the caller's thread alone.
    pub fn is_brief(&self, cells: usize, generations: &Count) -> bool {
        self.work(cells, generations) <= WORK_PER_THREAD
    }

    /// Fills `next` with the boards of `now`, this many generations on. The cells may be unsigned integers of any
    /// width.
    ///
    /// # Errors
    ///
    /// If the arrays do not hold the same number of whole boards, a cell has a state that the rule lacks
    /// ([`Cause::ForeignState`]), a board does not fit the memory budget, or the work is interrupted. Some boards
    /// of `next` may then be filled.
    pub fn step<T>(&self, now: &[T], next: &mut [T], generations: impl Into<Count>) -> Result<()>
    where
        T: Copy + Ord + From<State> + Into<u64> + Send + Sync,
    {
        if now.len() != next.len() || !now.len().is_multiple_of(self.cells) {
            let cells = self.cells;
            let now = now.len();
            let next = next.len();
            return Err(Error::usage(format!("{now} and {next} cells are not the same number of boards of {cells}")));
        }
        let generations = &generations.into();
        if generations.at_most(u64::MAX) >= WORTH_CHECKING {
            self.check_states(now)?;
        }
        let mut stores = self.stores(now.len() / self.cells, generations)?;
        let Some(batch) = stores.first().map(|store| store.capacity() * self.cells) else { return Ok(()) };
        let share = (now.len() / stores.len() / 8).clamp(1, SHARE_CELLS).next_multiple_of(batch);
        let failure = OnceLock::new();
        parallel_for(&mut stores, now.chunks(share).zip(next.chunks_mut(share)), |store, (now, next)| {
            let mut band = vec![0; BAND_CELLS.next_multiple_of(self.width).min(now.len())];
            for (now, next) in now.chunks(batch).zip(next.chunks_mut(batch)) {
                if failure.get().is_some() {
                    break;
                }
                if let Err(error) = self.step_batch(&mut **store, &mut band, now, next, generations) {
                    _ = failure.set(error);
                }
            }
        });
        match failure.into_inner() {
            // The error must name the first wrong cell. A thread knows neither where its cells lie in the array, nor
            // whether an earlier one is wrong too, so the array is searched again.
            Some(error) if matches!(error.cause(), Some(Cause::ForeignState { .. })) => {
                self.check_states(now).and(Err(error))
            }
            failure => failure.map_or(Ok(()), Err),
        }
    }

    /// What a step costs, in updates of a cell on bit planes.
    fn work(&self, cells: usize, generations: &Count) -> f64 {
        let per_cell = match &*self.kernel {
            Kernel::Bits(kernel) => kernel.planes(),
            Kernel::Bytes(_) => 8 * self.job.rule.neighborhood().len().max(8),
        };
        // A board is never cheaper than a word for each row.
        let cells = cells as f64 * (self.width.max(64) as f64 / self.width as f64);
        cells * per_cell as f64 * generations.to_f64().max(1.0)
    }

    /// A store for each thread that takes boards of its own.
    fn stores(&self, boards: usize, generations: &Count) -> Result<Vec<Box<dyn BoardStore>>> {
        let threads =
            self.job.threads().min((self.work(boards * self.cells, generations) / WORK_PER_THREAD) as usize).max(1);
        let generations = generations.at_most(LONG_RUN);
        if let Kernel::Bits(kernel) = &*self.kernel {
            let layout = LaneLayout::new(self.job.board.area(), kernel.planes());
            // With only a few boards, most lanes would be empty. The dense engine spreads one board over all lanes,
            // which is better if the run is long enough to repay its start.
            let is_worth_lanes =
                boards >= LANES / 2 || generations.saturating_mul(layout.words() as u64) <= DENSE_START;
            if is_worth_lanes && layout.words() <= MAX_PANEL_WORDS && generations < LONG_RUN {
                let copies = self.halo_copies.get_or_init(|| halo_copies(&layout, &*self.job.board));
                let lanes = |_| -> Result<Box<dyn BoardStore>> {
                    Ok(Box::new(Lanes::new(&self.job, self.kernel.clone(), layout, copies.clone())?))
                };
                return (0..threads.min(boards.div_ceil(LANES))).map(lanes).collect();
            }
        }
        let job = self.job.with_threads((threads / boards.max(1)).max(1));
        let single = |_| -> Result<Box<dyn BoardStore>> {
            Ok(if generations < LONG_RUN { Box::new(DenseBoard::new(&job)?) } else { Box::new(AutoBoard::new(&job)?) })
        };
        (0..threads.min(boards)).map(single).collect()
    }

    /// Steps as many boards as the store holds, or fewer.
    fn step_batch<T: Copy + Ord + From<State> + Into<u64>>(
        &self,
        store: &mut dyn BoardStore,
        band: &mut [State],
        now: &[T],
        next: &mut [T],
        generations: &Count,
    ) -> Result<()> {
        let (isa, rows) = (self.job.isa, band.len() / self.width);
        for (n, cells) in now.chunks(band.len()).enumerate() {
            let states = &mut band[..cells.len()];
            let highest = isa.vectorized(
                #[inline(always)]
                || narrow(cells, states),
            );
            if highest.into() >= self.job.rule.states() as u64 {
                return Err(self.foreign_state(highest.into(), 0));
            }
            self.job.check_interrupt()?;
            store.write_rows(n * rows, states);
        }
        store.advance(generations)?;
        for (n, cells) in next.chunks_mut(band.len()).enumerate() {
            self.job.check_interrupt()?;
            let states = &mut band[..cells.len()];
            store.read_rows(n * rows, states);
            isa.vectorized(
                #[inline(always)]
                || widen(states, cells),
            );
        }
        Ok(())
    }

    /// Refuses the first cell whose state the rule lacks.
    fn check_states<T: Copy + Ord + From<State> + Into<u64>>(&self, cells: &[T]) -> Result<()> {
        let last = T::from((self.job.rule.states() - 1) as State);
        for (n, band) in cells.chunks(BAND_CELLS).enumerate() {
            self.job.check_interrupt()?;
            // Unlike a search, which may stop at any cell, the fold is vectorised.
            let is_wrong = band.iter().fold(false, |is_wrong, cell| is_wrong | (*cell > last));
            if is_wrong && let Some(at) = band.iter().position(|cell| *cell > last) {
                return Err(self.foreign_state(band[at].into(), n * BAND_CELLS + at));
            }
        }
        Ok(())
    }

    fn foreign_state(&self, state: u64, index: usize) -> Error {
        let name = self.job.rule.name();
        let last = self.job.rule.states() - 1;
        Error::input(format!("a cell has state {state}, but {name} has only states 0 to {last}"))
            .because(Cause::ForeignState { index })
    }
}

/// Copies each cell's lowest byte, and returns the highest cell.
#[inline(always)]
fn narrow<T: Copy + Ord + From<State> + Into<u64>>(cells: &[T], states: &mut [State]) -> T {
    let mut highest = T::from(0);
    for (state, &cell) in states.iter_mut().zip(cells) {
        *state = cell.into() as State;
        highest = highest.max(cell);
    }
    highest
}

#[inline(always)]
fn widen<T: From<State>>(states: &[State], cells: &mut [T]) {
    for (cell, &state) in cells.iter_mut().zip(states) {
        *cell = state.into();
    }
}

impl fmt::Debug for ArrayStepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rule, board) = (self.job.rule.name(), self.job.board.suffix());
        f.debug_struct("ArrayStepper").field("rule", &rule).field("board", &board).finish_non_exhaustive()
    }
}
