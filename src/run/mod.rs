//! From a user's settings to a run. Every command and every batch of runs goes through [`RunBuilder`].

mod board;
mod builder;
mod configuration;
mod execute;
mod frames;
mod isolation;
mod naming;
mod outputs;
mod part;
mod resolve;
mod rule;
mod soup;
mod start;
mod stop;

pub(crate) use board::BoardOptions;
pub use builder::RunBuilder;
pub use configuration::Configuration;
pub use execute::Run;
pub use frames::Frames;
pub use part::Part;
pub(crate) use resolve::{SEARCHED, Setup};
pub(crate) use rule::{AskedRule, RuleChoice};
pub(crate) use soup::SoupOptions;
pub use stop::StopCondition;
