//! Birth and survival by the arrangement of live neighbours, as a table.

use crate::base::geometry::Point;
use crate::rule::parts::{self, Neighborhood};
use crate::rule::{Lattice, Rule, State};

/// Which neighbours are alive: a bit each, with the first neighbour in the highest place used.
pub(super) type Arrangement = u8;

#[derive(Clone, Debug)]
pub(in crate::rule) struct LifeLike {
    name: String,
    /// The canonical notation, which is also the name unless the rule was [named](LifeLike::named).
    notation: String,
    /// Whether the notation gives the number of states, even if that is 2.
    is_generations: bool,
    neighborhood: Neighborhood,
    states: usize,
    /// Whether a dead cell and a live one are alive next, for each arrangement.
    lives: [[bool; 256]; 2],
}

impl LifeLike {
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Only a Generations rule has `states`.
    pub(super) fn new(
        name: String,
        neighborhood: Neighborhood,
        states: Option<usize>,
        lives: impl Fn(bool, Arrangement) -> bool,
    ) -> Self {
        let exists = |index: usize| index < 1 << neighborhood.offsets().len();
        let lives = [false, true].map(|alive| std::array::from_fn(|index| exists(index) && lives(alive, index as u8)));
        let (is_generations, states) = (states.is_some(), states.unwrap_or(2));
        Self { notation: name.clone(), name, is_generations, neighborhood, states, lives }
    }
}

impl Rule for LifeLike {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let arrangement: Arrangement = neighbors.iter().fold(0, |bits, &state| bits << 1 | u8::from(state == 1));
        parts::next_with_decay(cell, self.states, |alive| self.lives[usize::from(alive)][usize::from(arrangement)])
    }

    fn states(&self) -> usize {
        self.states
    }

    fn neighborhood(&self) -> &[Point] {
        self.neighborhood.offsets()
    }

    fn decays(&self) -> bool {
        self.states > 2
    }

    fn lattice(&self) -> Lattice {
        self.neighborhood.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.notation.clone())
    }

    fn is_multistate(&self) -> bool {
        self.is_generations
    }
}
