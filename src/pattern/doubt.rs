//! A reading of a file that holds under some rules only.
//!
//! A file is read before its rule is known. Under Life the rows `1,2` and `3,1` can only be coordinates, and a picture
//! in three colours has only live and dead cells. Under a rule of four states, both could mean something else.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::store::Body;
use crate::base::Error;
use crate::base::geometry::Bounds;
use crate::rule::Rule;

#[derive(Clone, Debug)]
pub(crate) struct Doubt {
    rules: DoubtedRules,
    pub error: Error,
    /// What the file means under those rules, if that is certain. If not, it is refused with the error.
    pub settlement: Option<Settlement>,
}

#[derive(Clone, Debug)]
enum DoubtedRules {
    WithStates(RangeInclusive<usize>),
    /// The rules of many states in which state 1 is not simply a live cell, as it is not in WireWorld.
    WithoutLiveState,
}

/// Another reading's cells, and the board that they fill.
#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    pub body: Arc<Body>,
    pub rectangle: Option<Bounds>,
}

impl Doubt {
    /// A doubt under the rules with so many states.
    pub fn under(states: RangeInclusive<usize>, error: Error) -> Self {
        Self { rules: DoubtedRules::WithStates(states), error, settlement: None }
    }

    pub fn without_live_state(error: Error) -> Self {
        Self { rules: DoubtedRules::WithoutLiveState, error, settlement: None }
    }

    pub fn settled_as(self, settlement: Settlement) -> Self {
        Self { settlement: Some(settlement), ..self }
    }

    pub fn map_error(self, change: impl FnOnce(Error) -> Error) -> Self {
        Self { error: change(self.error), ..self }
    }

    pub fn arises_under(&self, rule: &dyn Rule) -> bool {
        match &self.rules {
            DoubtedRules::WithStates(states) => states.contains(&rule.states()),
            DoubtedRules::WithoutLiveState => rule.states() > 2 && !rule.is_generations() && rule.unmarked().is_none(),
        }
    }
}
