//! Many runs: sweeps, censuses of many soups, journals, shards, and sharing work among MPI ranks.

#[cfg(feature = "mpi")]
mod cluster;
#[cfg(any(feature = "fuzzing", test))]
pub(crate) mod fuzz;
pub(crate) mod journal;
mod merge;
mod soup_census;
pub(crate) mod sweep;

#[cfg(feature = "mpi")]
pub use cluster::Cluster;
pub use journal::shard::Shard;
pub use merge::Shards;
pub use soup_census::SoupCensus;
pub use sweep::Sweep;
pub use sweep::axes::{DensityRange, SweepRange};
pub use sweep::builder::SweepBuilder;
pub use sweep::row::{SweepRow, SweepSummary};
