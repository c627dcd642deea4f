//! Small boards that differ only in their seeds, which are run together.
//!
//! Setting up a run takes far longer than a hundred generations of a small board do. So the runs of a group share one
//! set-up, and go through an [`ArrayStepper`], in which they share the lanes of each vector too.

use super::row::SweepRow;
use crate::base::geometry::Window;
use crate::base::{Count, Resources, Result};
use crate::engine::{ArrayStepper, Job};
use crate::pattern::store::Cells;
use crate::pattern::{Configuration, Soup};

/// On a board of more cells, the set-up no longer matters.
const LARGEST_BOARD: u64 = 1 << 16;
/// A run that updates more cells than this is better off alone, where its cycles are skipped.
const LONGEST_RUN: u64 = 1 << 24;
/// The most runs, cells and updates of cells in one batch. Such a batch stays in the cache, and is over in milliseconds.
const RUNS_PER_BATCH: u64 = 512;
const CELLS_PER_BATCH: u64 = 1 << 20;
const UPDATES_PER_BATCH: u64 = 1 << 28;

/// All that the runs of a group have in common.
pub(super) struct SeedGroup {
    row: SweepRow,
    soup: Soup,
    board: Window,
    stepper: ArrayStepper,
    generations: Count,
    /// How many runs should be made at once.
    pub batch_size: usize,
}

impl SeedGroup {
    /// The group of the run that has this row and this start, if it is a random start that is worth running in company.
    pub fn new(row: SweepRow, start: &Configuration, generations: &Count, resources: &Resources) -> Option<Self> {
        let soup = start.pattern().soup().filter(|soup| soup.seed().is_some())?;
        let area = start.universe().board.finite_area().filter(|area| area.cells() <= LARGEST_BOARD as f64)?;
        let cells = area.cells() as u64;
        let updates = cells * generations.at_most(LONGEST_RUN + 1).max(1);
        // Under chance, the boards of a batch would not get the random numbers that their own seeds give them.
        if updates > LONGEST_RUN || start.universe().chance.is_some() {
            return None;
        }
        let job = Job::new(start.universe(), resources).ok()?;
        Some(Self {
            row,
            soup: soup.clone(),
            board: area.into(),
            stepper: ArrayStepper::new(job.restricted_to(start.pattern()).unwrap_or(job)).ok()?,
            generations: generations.clone(),
            batch_size: RUNS_PER_BATCH.min(CELLS_PER_BATCH / cells).min(UPDATES_PER_BATCH / updates) as usize,
        })
    }

    /// The rows of the runs with these indices and seeds.
    pub fn run(&self, runs: &[(u64, u64)]) -> Result<Vec<SweepRow>> {
        let cells = (self.board.width * self.board.height) as usize;
        let mut starts = vec![0; runs.len() * cells];
        let mut ends = vec![0; starts.len()];
        for (start, &(_, seed)) in starts.chunks_exact_mut(cells).zip(runs) {
            self.soup.reseeded(seed).paint(&self.board, start);
        }
        self.stepper.step(&starts, &mut ends, &self.generations)?;
        let row = |(&(index, seed), end): (&(u64, u64), &[u8])| SweepRow {
            index,
            seed: Some(seed),
            generation: Some(self.generations.clone()),
            population: Some(population(end).into()),
            ..self.row.clone()
        };
        Ok(runs.iter().zip(ends.chunks_exact(cells)).map(row).collect())
    }
}

/// The cells are counted in stretches whose sums fit a byte, since a vector holds the most of those.
fn population(states: &[u8]) -> u64 {
    let count = |stretch: &[u8]| stretch.iter().fold(0_u8, |count, state| count.wrapping_add(u8::from(*state != 0)));
    states.chunks(128).map(|stretch| u64::from(count(stretch))).sum()
}
