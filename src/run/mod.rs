//! From a user's options to a finished run.
//!
//! A [`RunBuilder`] only collects what was typed. `resolve` turns that into a [`Configuration`](crate::Configuration),
//! once. `plan` looks ahead for whatever the outputs must know beforehand, and `execute` plays the plan.

mod board;
mod builder;
mod execute;
mod files;
mod frames;
mod goal;
mod part;
mod plan;
mod resolve;
mod soup;

pub(crate) use board::BoardOptions;
pub(crate) use builder::Request;
pub use builder::RunBuilder;
pub use execute::Run;
pub use frames::Frames;
pub(crate) use goal::Goal;
pub use goal::StopCondition;
pub use part::Part;
pub(crate) use resolve::{OpenStart, StartOptions, Variation, rule_inputs};
pub(crate) use soup::SoupOptions;
