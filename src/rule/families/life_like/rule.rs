//! The rules themselves: any table of births and survivals by the arrangement of live neighbours, and Conway's own.

use crate::base::geometry::Point;
use crate::rule::parts::{self, Neighborhood};
use crate::rule::{Lattice, Rule, State};

/// Which neighbours are alive, as a bit for each. The last neighbour in reading order has the lowest bit.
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
    /// The same rule, which pattern files will call `name`.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Fills the table from `lives`, which is told whether the cell is alive and how its neighbours lie. Only a
    /// Generations rule gives `states`.
    pub(super) fn new(
        name: String,
        neighborhood: Neighborhood,
        states: Option<usize>,
        lives: impl Fn(bool, Arrangement) -> bool,
    ) -> Self {
        let exists = |index: usize| index < 1 << neighborhood.offsets().len();
        let lives = [false, true].map(|alive| std::array::from_fn(|index| exists(index) && lives(alive, index as u8)));
        let is_generations = states.is_some();
        let states = states.unwrap_or(2);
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

/// Conway's Game of Life, `B3/S23`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Life;

impl Rule for Life {
    fn name(&self) -> String {
        "B3/S23".to_owned()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let alive: u8 = neighbors.iter().sum();
        State::from(alive == 3 || (alive == 2 && cell == 1))
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}
