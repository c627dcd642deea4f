//! The colours of states.

use std::sync::Arc;

use super::{Lattice, Rule, State, Totals};
use crate::base::geometry::Point;

/// The red, green and blue of a colour written `0xrrggbb`.
pub(super) fn rgb(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

/// A rule with other colours for some of its states.
pub(super) struct Recolored {
    pub rule: Arc<dyn Rule>,
    pub colors: Vec<Option<[u8; 3]>>,
}

impl Rule for Recolored {
    fn name(&self) -> String {
        self.rule.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        self.rule.next(cell, neighbors)
    }

    fn states(&self) -> usize {
        self.rule.states()
    }

    fn neighborhood(&self) -> &[Point] {
        self.rule.neighborhood()
    }

    fn decays(&self) -> bool {
        self.rule.decays()
    }

    fn keeps_history(&self) -> bool {
        self.rule.keeps_history()
    }

    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        self.rule.unmarked()
    }

    fn totals(&self) -> Option<&Totals> {
        self.rule.totals()
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        self.colors.get(usize::from(state)).copied().flatten().or_else(|| self.rule.color(state))
    }

    fn lattice(&self) -> Lattice {
        self.rule.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        self.rule.fingerprint()
    }

    fn is_multistate(&self) -> bool {
        self.rule.is_multistate()
    }
}
