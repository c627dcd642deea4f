//! The ways to advance cells. All give the same result.
//!
//! An [`Engine`] is given a [`Job`] and some cells, and advances them on request; `interface` has both types. `choice`
//! decides which engine runs a job, and [`start`] builds it.
//!
//! | engine | computes |
//! | --- | --- |
//! | `reference` | one cell at a time, by asking the rule |
//! | `dense` | every cell of a finite board |
//! | `sparse` | only the tiles in which something changes |
//! | `hashlife` | each distinct square once |
//! | `auto` | with whichever of the last three is the fastest |
//!
//! `arrays` is for boards that lie in a caller's memory, and `parallel` shares a step among threads. `dice` tells
//! a grid which random numbers are its own, under chance, which only the first two engines can run.

mod arrays;
mod auto;
mod choice;
pub(crate) mod dense;
pub(crate) mod dice;
mod hashlife;
mod interface;
pub(crate) mod parallel;
mod reference;
pub(crate) mod sparse;
#[cfg(test)]
mod tests;

pub use arrays::{ArrayCell, ArrayStepper};
pub(crate) use choice::Choice;
pub use choice::EngineKind;
pub(crate) use interface::{Deadline, Engine, Job};

use self::dense::Dense;
use self::hashlife::HashLife;
use self::reference::Reference;
use self::sparse::Sparse;
use crate::base::Result;
use crate::pattern::Pattern;

/// Starts the chosen engine on a pattern that lies on the job's board.
pub(crate) fn start(choice: Choice, job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
    let odd = pattern.generation.is_odd();
    let restricted = if choice == Choice::Reference { None } else { job.restricted_to(pattern) };
    let job = restricted.as_ref().unwrap_or(job);
    Ok(match choice {
        Choice::Reference => Box::new(Reference::new(job, pattern, &pattern.generation)?),
        Choice::Dense => Box::new(Dense::new(job, pattern)?.at_generation(&pattern.generation)),
        Choice::Sparse => Box::new(Sparse::new(job, pattern, odd)?),
        Choice::HashLife => Box::new(HashLife::start(job, pattern, odd)?),
        Choice::Auto(pair) => auto::start(job, pattern, pair)?,
        Choice::FarFromEdges { side } => auto::start_far_from_edges(job, pattern, side)?,
    })
}
