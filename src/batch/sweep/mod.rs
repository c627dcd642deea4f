//! Sweeps: a run for each combination of some settings, and a row for each run.
//!
//! `builder` collects the settings, and `execute` has the job that is made from them. `axes` has the values that each
//! setting goes through, and `combinations` finds the run with a given index and makes it. That fills in a `row` with
//! each `measure` that was asked for, such as the `entropy`, and may `render` files of its own. The `workers` take
//! indices from a `queue`, which puts the rows that they bring back in order, and writes them in the table's `layout`.
//! Small boards are run many at a time, as a `seed_group`.

mod axes;
mod builder;
mod combinations;
mod entropy;
mod execute;
mod gallery;
mod layout;
mod measure;
pub(super) mod queue;
mod render;
mod row;
mod seed_group;
pub(super) mod workers;

pub use axes::{DensityRange, SweepRange};
pub use builder::SweepBuilder;
#[cfg(feature = "mpi")]
pub(super) use combinations::Combinations;
pub use execute::Sweep;
pub use gallery::Gallery;
pub(super) use layout::Layout;
pub use layout::Measure;
pub use row::{SweepRow, SweepSummary};
