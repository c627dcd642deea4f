//! Rules in which a cell sees only which of the adjacent cells are alive: Life-like, isotropic,
//! MAP, Wolfram and elementary rules, and the Generations forms of the first three.

mod birth_survival;
mod conditions;
mod elementary;
mod hensel;
mod hexagonal;
mod map;
mod range;
mod rule;

pub(in crate::rule) use elementary::{elementary_digits, elementary_notation};
pub(super) use map::MapOrder;
pub(crate) use range::{RuleRange, between, least_and_most};

use self::rule::LifeLike;
use crate::base::Result;

/// Reads `text`, or returns `None` if it is in none of this family's notations.
pub(in crate::rule) fn parse(text: &str, order: MapOrder) -> Option<Result<LifeLike>> {
    map::parse_map(text, order).or_else(|| map::parse_wolfram(text)).or_else(|| birth_survival::parse(text))
}
