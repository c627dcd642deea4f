//! Sweeps: a run for each combination of some settings, and a row for each run.
//!
//! `builder` collects the settings, and `execute` has the job that is made from them. `axes` has the values that each
//! setting goes through, and `combinations` finds the run with a given index and makes it. That fills in a `row`, and
//! may `render` files of its own. The `workers` take indices from a `queue`, which puts the rows that they bring back
//! in order.

mod axes;
mod builder;
mod combinations;
mod execute;
pub(super) mod queue;
mod render;
mod row;
pub(super) mod workers;

pub use axes::{DensityRange, SweepRange};
pub use builder::SweepBuilder;
#[cfg(feature = "mpi")]
pub(super) use combinations::Combinations;
pub use execute::Sweep;
pub use row::{SweepRow, SweepSummary};
