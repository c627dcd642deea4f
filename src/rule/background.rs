//! What a rule does to empty space.

use super::{Rule, State};
use crate::base::{Cause, Error, Result};

impl dyn Rule + '_ {
    /// Whether cells are born with no live neighbour.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.after_uniform(0) != 0
    }

    /// The state of infinite empty space in even and in odd generations. By Golly's convention, a rule
    /// that fills it starts from a dead background, unless a live one would last.
    pub(crate) fn backgrounds(&self) -> Result<[State; 2]> {
        if !self.fills_empty_space() {
            Ok([0, 0])
        } else if self.states() > 2 {
            let name = self.name();
            let message = format!("{name} brings empty space to life, so it needs a finite board");
            Err(Error::usage(message).because(Cause::NeedsFiniteBoard))
        } else {
            Ok([self.after_uniform(1).min(1), 1])
        }
    }

    /// Whether infinite empty space is dead and alive by turns.
    pub(crate) fn flashes(&self) -> bool {
        self.backgrounds().is_ok_and(|[even, odd]| even != odd)
    }

    fn after_uniform(&self, state: State) -> State {
        self.next(state, &vec![state; self.neighborhood().len()])
    }
}
