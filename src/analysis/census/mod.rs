//! Counting the objects that patterns and soups leave.
//!
//! A `search` gives each thread a `counter`. Its `runner` runs one soup after another on a `grid` until it is
//! proved to be ash, and leaves the few that last to the general analysis. The objects go into the `counts`.

mod bitmap;
mod counter;
mod counts;
mod grid;
mod population_history;
mod runner;
mod search;
mod stabiliser;
mod tile_grid;
mod window_grid;

pub use counts::{Census, CensusRow};
pub(crate) use counts::{Counts, PartialCensus};
pub(crate) use runner::Lifespans;
pub use search::SoupSearch;
