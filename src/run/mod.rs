//! From a user's options to a finished run.
//!
//! A [`RunBuilder`] collects what was typed, and `jobs` has all that it can make of that. Each job starts with
//! `resolve`, which turns the options into a [`Configuration`](crate::Configuration), once. For a run, `plan` then looks
//! ahead for whatever the outputs must know beforehand, and `perform` plays the plan. `execute` has the [`Run`] that
//! holds it all, and `safekeeping` sees to it that no work is lost on the way.

mod board;
mod builder;
mod chance;
mod execute;
mod frames;
mod goal;
mod jobs;
mod part;
mod part_search;
mod perform;
mod plan;
mod resolve;
mod safekeeping;
mod settings;
mod soup;
mod together;

pub(crate) use board::BoardOptions;
pub(crate) use builder::Request;
pub use builder::RunBuilder;
pub use execute::Run;
pub use frames::Frames;
pub(crate) use goal::Goal;
pub use goal::StopCondition;
pub use part::Part;
pub use part_search::PartSearch;
#[cfg(feature = "mpi")]
pub(crate) use resolve::AskedRule;
pub(crate) use resolve::{OpenStart, StartOptions, Variation, rule_inputs};
pub(crate) use settings::{CHANGES, Mismatch, PICTURES, Settings};
pub(crate) use soup::SoupOptions;
pub(crate) use together::{plan_together, play_together};
