//! Jobs that are too large for one run: sweeps, censuses of many soups, and boards that several machines share.
//!
//! `sweep` and `soup_census` are the two jobs of many runs. Both store their work in the files of `journal`, so that
//! they can be stopped and resumed, or be cut into shards, which `merge` joins again. `cluster` shares either job, or
//! one large run, among the ranks of an MPI job.

#[cfg(feature = "mpi")]
mod cluster;
#[cfg(any(feature = "fuzzing", test))]
pub(crate) mod fuzz;
mod journal;
mod merge;
mod soup_census;
mod sweep;

#[cfg(feature = "mpi")]
pub use cluster::{Cluster, NearbyRanks};
pub use journal::Shard;
pub use merge::Shards;
pub use soup_census::SoupCensus;
pub use sweep::{DensityRange, Gallery, Measure, Sweep, SweepBuilder, SweepRange, SweepRow, SweepSummary};
