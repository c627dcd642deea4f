//! The ways to advance cells. All give the same result.
//!
//! `choice` decides which engine runs a job, and [`start`] builds it.

mod arrays;
mod auto;
mod choice;
mod cycle;
pub(crate) mod dense;
mod far_from_edges;
mod hashlife;
mod interface;
mod job;
mod kind;
pub(crate) mod parallel;
mod reference;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;

pub use arrays::ArrayStepper;
pub(crate) use choice::Choice;
pub(crate) use interface::{Deadline, Engine};
pub(crate) use job::Job;
pub use kind::EngineKind;

use self::auto::Auto;
use self::cycle::SkipCycles;
use self::dense::Dense;
use self::far_from_edges::FarFromEdges;
use self::hashlife::HashLife;
use self::reference::Reference;
use self::sparse::Sparse;
use crate::base::Result;
use crate::pattern::Pattern;

/// Starts the chosen engine on a pattern that lies on the job's board.
pub(crate) fn start(choice: Choice, job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
    let odd = pattern.generation.is_odd();
    Ok(match choice {
        Choice::Reference => Box::new(Reference::new(job, pattern, odd)?),
        Choice::Dense => Box::new(Dense::new(job, pattern)?),
        Choice::Sparse => Box::new(Sparse::new(job, pattern, odd)?),
        Choice::HashLife => Box::new(HashLife::start(job, pattern, odd)?),
        Choice::Auto(pair) => {
            SkipCycles::if_bounded(Box::new(Auto::new(job, pattern, pair)?), Auto::boxed, job, cycle::STRIDE)
        }
        // A spaceship takes a multiple of the side to come round.
        Choice::FarFromEdges { side } => {
            let engine = FarFromEdges::boxed(job, pattern)?;
            SkipCycles::if_bounded(engine, FarFromEdges::boxed, job, side.saturating_mul(120))
        }
    })
}
