//! A fast simulator for Conway's Game of Life and its relatives.
//!
//! A [`Simulation`] composes a [`Board`], a [`Rule`] and any number of [`View`]s. Each of the three
//! can be your own; [`Topology`], [`parse_rule`] and [`Output`] give the built-in ones.
//!
//! ```
//! use life::{Life, Output, OutputOptions, Pattern, Schedule, Simulation, Topology};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("gun.gif");
//! let gun = Pattern::builtin("gosper-glider-gun").expect("it is built in");
//! let mut simulation = Simulation::new(Topology::unbounded(), Life, gun)?;
//!
//! // Draw the first 60 generations.
//! let mut gif = Output::new(path, &OutputOptions::default())?;
//! simulation.run(&Schedule::new(60), &mut [&mut gif])?;
//!
//! // The gun adds a glider of five cells every 30 generations, however far it runs.
//! simulation.advance(30_000_000_000_000)?;
//! assert_eq!(simulation.snapshot().population(), 46 + 5_000_000_000_000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | read a file, or make a random start | [`Pattern`], [`Soup`] |
//! | name a rule, or load a `.rule` file | [`parse_rule`], [`Rules`] |
//! | look at the cells | [`Snapshot`] |
//! | write pictures, data and pattern files | [`Output`], [`OutputOptions`] |
//! | ask what a pattern is, or when it settles | [`identify`], [`settle`], [`find_cycle`] |
//! | count what patterns leave | [`Census`], [`SoupSearch`] |

#[cfg(not(target_pointer_width = "64"))]
compile_error!("life needs a 64-bit processor");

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
