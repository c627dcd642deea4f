//! Where boards are kept while they advance, and the two stores that hold one board at a time.

use crate::base::{Buffer, Count, Interrupt, Result};
use crate::engine::dense::{Grid, empty_grid};
use crate::engine::parallel::in_pool;
use crate::engine::{Choice, Deadline, EngineKind, Job, start};
use crate::pattern::Pattern;
use crate::rule::State;

/// Holds one board or a few, and is used for one batch after another. Rows are numbered through all its boards, so that
/// the second board's first row follows the first board's last.
pub(super) trait BoardStore: Send {
    /// How many boards it holds.
    fn capacity(&self) -> usize {
        1
    }

    /// Tells the store which boards it is about to be filled with: their `places` in the whole array, and the number that
    /// their generation has among the random numbers.
    fn seat(&mut self, places: &mut dyn Iterator<Item = usize>, generation: u64);

    /// Replaces whole rows from `top` on.
    fn write_rows(&mut self, top: usize, states: &[State]);

    /// Advances every board, or stops short if the job is interrupted.
    fn advance(&mut self, generations: &Count) -> Result<()>;

    /// Fills `states` with whole rows from `top` on.
    fn read_rows(&mut self, top: usize, states: &mut [State]);
}

/// A board in the dense engine's grid.
pub(super) struct DenseBoard {
    grid: Box<dyn Grid>,
    interrupt: Interrupt,
}

impl DenseBoard {
    pub fn new(job: &Job) -> Result<Self> {
        let mut grid = empty_grid(job)?;
        grid.watch(job.resources.interrupt());
        Ok(Self { grid, interrupt: job.resources.interrupt().clone() })
    }
}

impl BoardStore for DenseBoard {
    fn seat(&mut self, places: &mut dyn Iterator<Item = usize>, generation: u64) {
        if let Some((dice, place)) = self.grid.dice().zip(places.next()) {
            dice.board = place as u64;
            dice.generation = generation;
        }
    }

    fn write_rows(&mut self, top: usize, states: &[State]) {
        self.grid.write_rows(top, states);
    }

    fn advance(&mut self, generations: &Count) -> Result<()> {
        let Self { grid, interrupt } = self;
        let mut left = generations.at_most(u64::MAX);
        in_pool(grid.threads(), || {
            while left > 0 && !interrupt.is_raised() {
                left -= grid.advance(grid.batch().min(left));
            }
        });
        Ok(())
    }

    fn read_rows(&mut self, top: usize, states: &mut [State]) {
        self.grid.read_rows(top, states);
    }
}

/// A board that goes to the automatic engine, which skips cycles and empty space, but is slower to start. Its job
/// must have no chance.
pub(super) struct AutoBoard {
    job: Job,
    width: usize,
    states: Buffer<State>,
}

impl AutoBoard {
    pub fn new(job: &Job) -> Result<Self> {
        let area = job.board.area();
        Ok(Self {
            job: job.clone(),
            width: area.width() as usize,
            states: Buffer::filled(job.budget(), area.cells(), 0)?,
        })
    }
}

impl BoardStore for AutoBoard {
    fn seat(&mut self, _places: &mut dyn Iterator<Item = usize>, _generation: u64) {}

    fn write_rows(&mut self, top: usize, states: &[State]) {
        self.states[top * self.width..][..states.len()].copy_from_slice(states);
    }

    fn advance(&mut self, generations: &Count) -> Result<()> {
        let job = &self.job;
        let mut left = generations.clone();
        let pattern = Pattern::from_states(self.width, &self.states)?.placed_on(&*job.board)?;
        let mut engine = start(Choice::new(EngineKind::Auto, job, &pattern)?, job, &pattern)?;
        while !left.is_zero() && !job.resources.interrupt().is_raised() {
            left = left.saturating_sub(&engine.advance(&left, Deadline::new(job.resources.interrupt()))?);
        }
        engine.cells().paint(&job.board.area().into(), &mut self.states);
        Ok(())
    }

    fn read_rows(&mut self, top: usize, states: &mut [State]) {
        states.copy_from_slice(&self.states[top * self.width..][..states.len()]);
    }
}
