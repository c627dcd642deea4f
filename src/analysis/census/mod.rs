//! Counting the objects that patterns and soups leave.
//!
//! A `search` gives each thread a `counter`. Its `runner` runs one soup after another on a `grid` until it is
//! proved to be ash, and leaves the few that last to the general analysis. The objects go into the `counts`.

mod bitmap;
mod counter;
mod counts;
mod grid;
mod lifespans;
mod partial;
mod population_history;
mod runner;
mod search;
mod stabiliser;
mod tile_counts;
mod tile_grid;
mod window_grid;

pub(crate) use counts::Counts;
pub use counts::{Census, CensusRow};
pub(crate) use lifespans::Lifespans;
pub(crate) use partial::PartialCensus;
pub use search::SoupSearch;
