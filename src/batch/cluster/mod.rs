//! Work shared among the ranks of an MPI job.
//!
//! The first rank does what a single process would, and writes every output. The others wait for its tasks. `ranks` has
//! both sides of that, `messages` has what they say to each other, and `world` makes every call to the MPI library.
//!
//! A `census` gives each rank a stretch of the soups. In a `sweep`, the ranks take runs on `loans` from the first
//! rank's queue, and send it their `files`. A single run is `split` so that each rank steps one `band` of the board's
//! rows.
//!
//! The `pulse` tells which ranks are silent. That ends a split run. A sweep or a census goes on without them, since the
//! first rank talks to its `followers` without ever waiting for one.

mod band;
mod census;
mod files;
mod followers;
mod loans;
mod messages;
mod pulse;
mod ranks;
mod split;
mod sweep;
mod world;

pub use ranks::Cluster;
pub use world::NearbyRanks;
