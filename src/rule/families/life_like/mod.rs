//! Rules in which a cell sees only which of the adjacent cells are alive: Life-like, isotropic,
//! MAP, Wolfram and elementary rules, and the Generations forms of the first three.
//!
//! Every notation ends as one table, the `LifeLike` of `rule`. `birth_survival` reads lists of counts, with the help of
//! `conditions` and `letters`. `map` reads the notations that give a whole table at once. `range` lists the rules that
//! lie between two others.

mod birth_survival;
mod conditions;
mod letters;
mod map;
mod range;
mod rule;

pub(super) use map::MapOrder;
pub(in crate::rule) use map::{elementary_digits, elementary_name, elementary_notation};
pub(crate) use range::{RuleRange, between, least_and_most};
pub use rule::Life;

use self::rule::LifeLike;
use crate::base::Result;

/// Reads `text`, or returns `None` if it is in none of this family's notations.
pub(in crate::rule) fn parse(text: &str, order: MapOrder) -> Option<Result<LifeLike>> {
    map::parse_map(text, order).or_else(|| map::parse_wolfram(text)).or_else(|| birth_survival::parse(text))
}
