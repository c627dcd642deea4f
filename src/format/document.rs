//! What the writers are given.

use crate::base::{Budget, Count};
use crate::pattern::cells::Cells;
use crate::pattern::source::Notes;
use crate::rule::Rule;

/// All that a pattern file can hold, and the budget for writing it.
pub(crate) struct Document<'a> {
    pub cells: &'a dyn Cells,
    pub generation: &'a Count,
    /// With the board's suffix.
    pub rule: &'a str,
    pub traits: RuleTraits,
    pub notes: &'a Notes,
    pub budget: &'a Budget,
}

/// What a file's form depends on in its rule.
#[derive(Clone, Copy)]
pub(crate) struct RuleTraits {
    pub states: usize,
    /// As [`Rule::is_multistate`].
    pub is_multistate: bool,
    /// Whether empty space is dead and alive by turns.
    pub flashes: bool,
}

impl RuleTraits {
    pub fn of(rule: &dyn Rule) -> Self {
        Self {
            states: rule.states(),
            is_multistate: rule.states() > 2 || rule.is_multistate(),
            flashes: rule.flashes(),
        }
    }
}
