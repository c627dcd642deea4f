//! Weighted rules in which each state has a weight too.

use crate::base::geometry::Point;
use crate::rule::{Lattice, Rule, State, Totals, parts};

/// A cell adds its place's weight times its state's. Dead and dying cells may count, so the rule can promise
/// neither [`Rule::decays`] nor [`Rule::totals`].
pub(super) struct StateWeighted {
    pub name: String,
    pub offsets: Vec<Point>,
    pub lattice: Lattice,
    /// The weights of the neighbours' places, and totals that include the cell itself.
    pub totals: Totals,
    pub own_weight: i32,
    pub state_weights: Vec<i32>,
}

impl Rule for StateWeighted {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let weight = |state: State| self.state_weights.get(usize::from(state)).copied().unwrap_or(0);
        parts::next_with_decay(cell, self.states(), |alive| {
            let around: i32 = neighbors.iter().zip(&self.totals.weights).map(|(&state, by)| weight(state) * by).sum();
            self.totals.lives(alive, around + weight(cell) * self.own_weight)
        })
    }

    fn states(&self) -> usize {
        self.state_weights.len()
    }

    fn neighborhood(&self) -> &[Point] {
        &self.offsets
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}
