//! A fast simulator for Conway's Game of Life and its relatives.

mod analysis;
mod board;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "mpi")]
mod cluster;
mod count;
mod engine;
mod error;
mod format;
mod geometry;
mod interrupt;
mod kernel;
mod memory;
mod output_file;
mod pattern;
mod rule;
mod schedule;
mod setup;
mod simulation;
mod snapshot;
mod sweep;
mod text;
mod threads;
mod view;

pub use analysis::{Census, CensusRow, Cycle, Identity, Kind, Settled, SoupSearch, find_cycle, identify, settle};

pub use board::{Board, Topology};

pub use count::Count;
pub use engine::EngineKind;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Bounds, Coordinate, Point};
pub use interrupt::Interrupt;

pub use pattern::{Pattern, Soup, Symmetry};

pub use rule::{Life, MOORE, Rule, Rules, State, Totals, parse_rule};

pub use schedule::Schedule;
pub use simulation::Simulation;
pub use snapshot::Snapshot;

pub use view::{Color, Coloring, Framing, Output, OutputOptions, Scale, Theme, View};

#[cfg(fuzzing)]
pub use sweep::fuzz::read_records;
