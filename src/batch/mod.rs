//! Many runs: sweeps, censuses of many soups, journals, shards, and sharing work among MPI ranks.

mod axes;
mod builder;
#[cfg(feature = "mpi")]
mod cluster;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod journal;
mod merge;
mod order;
mod patterns;
mod plan;
mod range;
mod records;
mod render;
mod row;
mod settings;
mod shard;
mod soup_census;
mod state;
mod summary;
mod sweep;
mod workers;

pub use builder::SweepBuilder;
#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use merge::Shards;
pub use range::{DensityRange, SweepRange};
pub use row::SweepRow;
pub use shard::Shard;
pub use soup_census::SoupCensus;
pub use summary::SweepSummary;
pub use sweep::Sweep;
