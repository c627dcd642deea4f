//! The copies of a simulation that an analysis runs, and the ways in which running them can end early.

use crate::base::geometry::Point;
use crate::base::{Budget, Count, Error, Interrupt, Result};
use crate::pattern::store::Cells;
use crate::simulation::Simulation;

/// Why a search ended before its answer.
#[derive(Debug)]
pub(crate) enum SearchError {
    /// An error that the caller must hear of, such as a lack of memory.
    Failed(Error),
    /// It was interrupted, or the pattern is too large to look at.
    GaveUp,
}

impl From<Error> for SearchError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of a step in a search.
pub(crate) type SearchResult<T> = std::result::Result<T, SearchError>;

/// Gives up if the interrupt is raised. A probe does so whenever it advances; this is for the long loops that run none.
pub(crate) fn check_interrupt(interrupt: &Interrupt) -> SearchResult<()> {
    if interrupt.is_raised() { Err(SearchError::GaveUp) } else { Ok(()) }
}

/// Turns a search's outcome into an answer for callers, to whom a search that gave up is one that found nothing.
pub(crate) fn answer<T>(outcome: SearchResult<Option<T>>) -> Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(found),
        Err(SearchError::GaveUp) => Ok(None),
        Err(SearchError::Failed(error)) => Err(error),
    }
}

/// Turns an outcome into an answer for callers who cannot do without one.
pub(crate) fn required<T>(outcome: SearchResult<T>, interrupt: &Interrupt) -> Result<T> {
    outcome.map_err(|error| match error {
        SearchError::Failed(error) => error,
        SearchError::GaveUp if interrupt.is_raised() => Error::interrupted(),
        SearchError::GaveUp => {
            Error::limit("the pattern has more than 2^24 cells, or is spread too widely, to be taken apart")
        }
    })
}

/// A simulation, and how many generations lie between the start of the analysis and it.
pub(crate) struct Probe {
    simulation: Simulation,
    time: u64,
}

impl Probe {
    /// A copy of the simulation that reports its progress as the original would.
    pub fn new(simulation: &Simulation) -> Result<Self> {
        Ok(Self::owning(simulation.fork()?))
    }

    /// A copy of the simulation that reports its progress as that of a search of this many generations.
    pub fn searching(simulation: &Simulation, limit: &Count) -> Result<Self> {
        let mut copy = simulation.fork()?;
        copy.measure_progress(limit, "generations searched");
        Ok(Self::owning(copy))
    }

    /// A probe that runs this very simulation, whose present generation becomes time 0.
    pub fn owning(simulation: Simulation) -> Self {
        Self { simulation, time: 0 }
    }

    /// A copy that reports no progress.
    pub fn fork(&self) -> Result<Self> {
        Ok(Self { simulation: self.simulation.fork()?.unobserved(), time: self.time })
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    /// Frees the engine's memory and keeps only the cells, until the probe advances again.
    pub fn release_engine(&mut self) {
        self.simulation.release_engine();
    }

    pub fn budget(&self) -> &Budget {
        self.simulation.job().budget()
    }

    /// Whether `later` has the cells of this probe, moved by `displacement`. This probe must not have advanced since it
    /// was forked.
    pub fn recurs_in(&self, later: &Self, displacement: Point) -> bool {
        self.simulation.start().is_some_and(|cells| cells.has_same_cells(later.cells(), displacement))
    }

    pub fn time(&self) -> u64 {
        self.time
    }

    /// Advances to a time that is not in the past. After an interrupt, the search gives up.
    pub fn advance_to(&mut self, time: u64) -> SearchResult<()> {
        self.simulation.advance(time - self.time)?;
        self.time = time;
        check_interrupt(self.simulation.resources().interrupt())
    }

    pub fn cells(&self) -> &dyn Cells {
        self.simulation.snapshot().cells
    }

    /// The width plus the height of the rectangle around the cells. Finding it may take a pass over them all.
    pub fn span(&self) -> Count {
        self.cells().bounds().map_or(Count::ZERO, |bounds| &bounds.width + &bounds.height)
    }

    pub fn population(&self) -> u64 {
        self.cells().population().at_most(u64::MAX)
    }
}
