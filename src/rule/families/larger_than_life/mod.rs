//! Rules that count live cells at any range: Larger than Life and HROT.
//!
//! `notation` reads and writes a rule's text, and `weights` turns the part after its `N` into a neighbourhood. This
//! file makes the rule from the two.

mod notation;
mod weights;

use std::ops::RangeInclusive;
use std::sync::Arc;

use self::notation::Notation;
use self::weights::{Center, Weights};
use crate::base::geometry::Point;
use crate::base::{Error, Result};
use crate::rule::{Lattice, Rule, State, Totals, parts};

/// Reads `text`, or returns `None` if it is in none of this family's notations.
pub(in crate::rule) fn parse(text: &str) -> Option<Result<Arc<dyn Rule>>> {
    Some(Notation::parse(text)?.and_then(build))
}

fn build(notation: Notation) -> Result<Arc<dyn Rule>> {
    let Weights { offsets, weights, center, state_weights, lattice } =
        weights::parse(&notation.neighborhood, notation.range, notation.states)?;
    let middle = i32::from(notation.counts_itself == Some(true));
    // The cell's weight as the neighbourhood lists it, and what the cell really adds to a total.
    let (listed, own_weight) = match center {
        Center::Fixed(weight) => (weight, weight),
        Center::PlusMiddle(weight) => (weight, weight + middle),
    };
    // A count that no total can reach is a mistake. Golly allows one more under M1, even where M1 adds nothing.
    let heaviest = state_weights.as_ref().and_then(|weights| weights.iter().copied().max()).unwrap_or(1);
    let most = weights.iter().chain([&listed]).filter(|weight| **weight > 0).sum::<i32>() * heaviest + middle;
    if let Some(counts) = notation.birth.iter().chain(&notation.survival).find(|counts| *counts.end() > most) {
        let count = counts.end();
        return Err(Error::input(format!("it counts {count}, but its neighbourhood adds up to at most {most}")));
    }
    let name = notation.to_string();
    let Notation { states, birth, survival, .. } = notation;
    if let Some(state_weights) = state_weights {
        let totals = Totals::new(weights, birth, survival);
        return Ok(Arc::new(StateWeighted { name, offsets, lattice, totals, own_weight, state_weights }));
    }
    // `Totals` never counts the cell itself, so a live cell's own weight comes off the survival counts.
    let without_itself = |counts: &RangeInclusive<i32>| counts.start() - own_weight..=counts.end() - own_weight;
    let totals = Totals::new(weights, birth, survival.iter().map(without_itself).collect());
    Ok(Arc::new(LargerThanLife { name, states, offsets, totals, lattice }))
}

struct LargerThanLife {
    name: String,
    states: usize,
    offsets: Vec<Point>,
    totals: Totals,
    lattice: Lattice,
}

impl Rule for LargerThanLife {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        parts::next_with_decay(cell, self.states, |alive| {
            let weighted = neighbors.iter().zip(&self.totals.weights);
            self.totals.lives(alive, weighted.map(|(&state, &weight)| i32::from(state == 1) * weight).sum())
        })
    }

    fn states(&self) -> usize {
        self.states
    }

    fn neighborhood(&self) -> &[Point] {
        &self.offsets
    }

    fn decays(&self) -> bool {
        self.states > 2
    }

    fn totals(&self) -> Option<&Totals> {
        Some(&self.totals)
    }

    fn lattice(&self) -> Lattice {
        self.lattice
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}

/// A weighted rule in which each state has a weight too. A cell adds its place's weight times its state's. Dead and
/// dying cells may count, so the rule can promise neither [`Rule::decays`] nor [`Rule::totals`].
struct StateWeighted {
    name: String,
    offsets: Vec<Point>,
    lattice: Lattice,
    /// The weights of the neighbours' places, and totals that include the cell itself.
    totals: Totals,
    own_weight: i32,
    state_weights: Vec<i32>,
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
