//! Work shared among the ranks of an MPI job.
//!
//! The first rank does what a single process would, and writes every output. The others wait for its tasks. `ranks` has
//! both sides of that, `messages` has what they say to each other, and `world` makes every call to the MPI library.
//!
//! A census gives each rank a fixed share of the soups. In a `sweep`, the ranks take runs from the first rank's queue.
//! A single run is `split` so that each rank steps one `band` of the board's rows.

mod band;
mod messages;
mod ranks;
mod split;
mod sweep;
mod world;

pub use ranks::Cluster;
pub use world::NearbyRanks;
