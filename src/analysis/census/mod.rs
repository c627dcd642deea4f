//! Counting the objects that patterns and soups leave.
//!
//! A `search` shares a series of soups among threads, each of which has a `counter`. The objects that a counter finds
//! go into the `counts`.
//!
//! The general analysis would do for every soup, but most are small and short-lived, and there are millions. So a
//! counter first gives each to its `runner`, and leaves only the few that last to the general analysis. The runner's
//! `stabiliser` advances the soup until it is proved to be ash, and tries a proof when the `population_history`
//! suggests one. The soup lies in a `grid`: the `window_grid`, on a `bitmap`, while it is small, and else the
//! `tile_grid`.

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
