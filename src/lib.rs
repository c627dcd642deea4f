//! A fast simulator for Conway's Game of Life and its relatives.
//!
//! [`Run::builder`] goes from what you want to a run, as the `life` command does:
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("gun.gif");
//! life::Run::builder().pattern_named("gosper-glider-gun").generations(60).output(path).build()?.execute()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Beneath it, a [`Simulation`] composes a [`Board`], a [`Rule`] and any number of [`View`]s. Each of the
//! three can be your own; [`Topology`], [`parse_rule`] and [`Output`] give the built-in ones.
//!
//! ```
//! use life::{Life, Pattern, Simulation, Topology};
//!
//! let gun = Pattern::builtin("gosper-glider-gun").expect("it is built in");
//! let mut simulation = Simulation::new(Topology::unbounded(), Life, gun)?;
//!
//! // The gun adds a glider of five cells every 30 generations, however far it runs.
//! simulation.advance(30_000_000_000_000)?;
//! assert_eq!(simulation.snapshot().population(), 36 + 5_000_000_000_000);
//! # Ok::<(), life::Error>(())
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | read, build or write a pattern, or make a random start | [`Pattern`], [`Soup`] |
//! | turn, cut, join or compare patterns | [`Editor`], [`Part`], [`Comparison`] |
//! | name a rule, load a `.rule` file, or write one as a function | [`parse_rule`], [`Rules`], [`RuleBuilder`] |
//! | look at the cells | [`Snapshot`] |
//! | keep a pattern with its rule and board, or iterate over a run | [`Configuration`], [`Frames`] |
//! | advance many boards that lie in an array | [`ArrayStepper`] |
//! | write pictures, data and pattern files, to a path or any writer | [`Output`], [`OutputOptions`] |
//! | ask what a pattern is, or when it settles | [`identify`], [`settle`], [`find_cycle`] |
//! | list the objects of a generation, or find and replace a part | [`objects`], [`Finds`] |
//! | count what patterns leave | [`Census`], [`SoupSearch`] |
//! | make many runs | [`Sweep`], [`SoupCensus`], [`Shards`] |
//! | list what is built in | [`BuiltinPattern`], [`NamedRule`], [`Theme`], [`Format`] |
//! | limit threads and memory, stop work, or hear of its progress | [`Resources`], [`Budget`] |
//! | tell users what to change after an error | [`Cause`] |
//!
//! The default feature `cli` builds the command. A library needs `default-features = false`.

#[cfg(not(target_pointer_width = "64"))]
compile_error!("life needs a 64-bit processor");

/// The manual's page on the library, so that its examples are tested.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualPage;

mod analysis;
mod base;
mod batch;
mod board;
mod engine;
mod format;
mod kernel;
mod output;
mod pattern;
mod rule;
mod run;
mod simulation;

pub use analysis::{
    Census, CensusRow, Cycle, Find, Finds, Identity, IdentityRow, Kind, Object, ObjectCount, Settled, SoupSearch,
    find_cycle, identify, objects, settle,
};
pub use base::files::abandon_outputs;
pub use base::front_end;
pub use base::geometry::{Bounds, Coordinate, Point};
pub use base::machine::default_threads;
pub use base::{
    Budget, ByteBuffer, Cause, Count, Error, ErrorKind, Interrupt, Keyword, Notice, Progress, Resources, Result,
};
#[cfg(feature = "fuzzing")]
pub use batch::fuzz::read_records;
#[cfg(feature = "mpi")]
pub use batch::{Cluster, NearbyRanks};
pub use batch::{
    DensityRange, Gallery, Measure, Shard, Shards, SoupCensus, Sweep, SweepBuilder, SweepRange, SweepRow, SweepSummary,
};
pub use board::{Board, Topology, TopologyKind};
pub use engine::{ArrayCell, ArrayStepper, EngineKind};
pub use format::{Marks, PatternFormat, ReadAs, ReadOptions, check_stdin_once, expand_folders};
pub use kernel::fit_allocator_to_budget;
pub use output::{
    Camera, CameraPath, CellShape, Color, Coloring, Font, Format, Keyframe, Note, Output, OutputOptions, Scale, Screen,
    Table, TableFormat, TableOutput, Theme,
};
pub use pattern::{
    BuiltinPattern, Comparison, Configuration, Difference, Editor, Flip, Paste, Pattern, Rotation, Soup, Symmetry,
};
pub use rule::{
    Lattice, Life, MOORE, NamedRule, NeighborhoodKind, Rule, RuleBuilder, RuleFile, Rules, State, Totals, parse_rule,
};
pub use run::{Frames, Part, PartSearch, Run, RunBuilder, StopCondition};
pub use simulation::{Changes, End, Outline, Pace, Schedule, Simulation, Snapshot, View};
