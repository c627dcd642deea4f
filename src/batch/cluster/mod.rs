//! Work shared among the ranks of an MPI job.
//!
//! The first rank does what a single process would, and writes every output. The others wait for its tasks.

mod band;
pub(crate) mod messages;
mod ranks;
mod split;
mod sweep;
mod world;

pub use ranks::Cluster;
