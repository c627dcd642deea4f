//! From what a user asked for to a rule, a board and a start. Every command decides these the same way.

mod board;
mod course;
mod rule;
mod start;

pub(crate) use board::{BoardOptions, Shape};
pub(crate) use course::{Course, Goal, Route, as_views};
pub(crate) use rule::{RuleChoice, RuleFinder};
pub(crate) use start::{SoupOptions, place};
