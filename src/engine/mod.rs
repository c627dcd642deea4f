//! The ways to advance cells. All give the same result.

mod auto;
mod cycle;
pub(crate) mod dense;
mod hashlife;
mod inland;
mod job;
mod reference;
pub(crate) mod sparse;
pub(crate) mod workers;

pub(crate) use job::{Job, Slice};

use self::auto::Auto;
use self::cycle::SkipCycles;
use self::dense::Dense;
use self::hashlife::HashLife;
use self::inland::Inland;
use self::reference::Reference;
use self::sparse::Sparse;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::cells::Cells;

/// Which engine runs a simulation. The result never depends on the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Chooses by the job and by how the run is going.
    #[default]
    Auto,
    /// Computes every cell of a finite board in every generation.
    Dense,
    /// Computes only the tiles in which something changes.
    Sparse,
    /// Remembers what each square becomes, and so leaps ahead in regular patterns.
    HashLife,
    /// Asks the rule about one cell at a time. Slow, and plainly right.
    Reference,
}

/// Holds the cells of one generation, and replaces them with a later one's.
pub(crate) trait Engine: Send {
    /// Advances by at most `limit` generations, which is not 0, and returns how many it took. It
    /// returns when the slice is over, and may then have taken none.
    ///
    /// After an error of the kind `Limit`, the cells are as they were before the call.
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count>;

    fn cells(&self) -> &dyn Cells;

    /// The engine and kernel at work, for people to read.
    fn describe(&self) -> String;
}

/// Refuses, without any work, a job that an engine cannot run.
pub(crate) fn check(kind: EngineKind, job: &Job, pattern: &Pattern) -> Result<()> {
    if job.is_endless() {
        job.rule.backgrounds()?;
    } else if job.rule.fills_empty_space() {
        return match kind {
            EngineKind::Sparse => Err(Error::usage(
                "the sparse engine cannot run birth on zero neighbours on a finite board; use --engine dense",
            )),
            EngineKind::HashLife => hashlife::check(job),
            _ => dense::check(job),
        };
    }
    match kind {
        EngineKind::Dense => dense::check(job),
        EngineKind::HashLife => hashlife::check(job),
        EngineKind::Auto if !job.is_endless() && auto::starts_dense(job, pattern) => dense::check(job),
        EngineKind::Auto | EngineKind::Sparse | EngineKind::Reference => sparse::check(job, pattern),
    }
}

/// Whether a job would start on the dense engine, given the memory.
#[cfg(feature = "mpi")]
pub(crate) fn is_dense(kind: EngineKind, job: &Job, pattern: &Pattern) -> bool {
    let suits_dense =
        || job.rule.fills_empty_space() || auto::starts_dense(&Job { memory: u64::MAX, ..job.clone() }, pattern);
    kind == EngineKind::Dense || kind == EngineKind::Auto && !job.is_endless() && suits_dense()
}

/// Starts an engine on a pattern that lies on the job's board.
pub(crate) fn start(kind: EngineKind, job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
    check(kind, job, pattern)?;
    let (cells, odd) = (pattern.cells(), pattern.generation.is_odd());
    Ok(match kind {
        EngineKind::Auto => match inland::roomy_side(job, pattern) {
            // A spaceship takes a multiple of the side to come round.
            Some(side) => SkipCycles::if_finite(Inland::new(job, pattern)?, job, side.saturating_mul(120)),
            None => SkipCycles::if_finite(Auto::new(job, pattern)?, job, cycle::STRIDE),
        },
        EngineKind::Dense => Box::new(Dense::new(job, cells)?),
        EngineKind::Sparse => Box::new(Sparse::new(job, cells, odd)?),
        EngineKind::HashLife => Box::new(HashLife::start(job, pattern)?),
        EngineKind::Reference => Box::new(Reference::new(job, cells, odd)?),
    })
}

#[cfg(test)]
mod tests;
