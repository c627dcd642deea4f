//! Rules in which a cell sees only which of the adjacent cells are alive: Life-like, isotropic,
//! MAP and Wolfram rules, and the Generations forms of the first three.

mod birth_survival;
mod conditions;
mod hensel;
mod map;

pub(crate) use birth_survival::between;

use super::shape::Shape;
use super::{Rule, State, decay};
use crate::error::Result;
use crate::geometry::Point;

/// Which neighbours are alive: a bit each, with the first neighbour in the highest place used.
type Arrangement = u8;

#[derive(Clone, Debug)]
pub(super) struct AdjacentRule {
    name: String,
    shape: Shape,
    states: usize,
    /// Whether a dead cell and a live one are alive next, for each arrangement.
    lives: [[bool; 256]; 2],
}

impl AdjacentRule {
    /// Reads `text`, or returns `None` if it is in none of this family's notations.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        map::parse_map(text).or_else(|| map::parse_wolfram(text)).or_else(|| birth_survival::parse(text))
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    fn new(name: String, shape: Shape, states: usize, lives: impl Fn(bool, Arrangement) -> bool) -> Self {
        let exists = |index: usize| index < 1 << shape.offsets().len();
        let lives = [false, true].map(|alive| std::array::from_fn(|index| exists(index) && lives(alive, index as u8)));
        Self { name, shape, states, lives }
    }
}

impl Rule for AdjacentRule {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        let arrangement: Arrangement = neighbors.iter().fold(0, |bits, &state| bits << 1 | u8::from(state == 1));
        decay::next(cell, self.states, |alive| self.lives[usize::from(alive)][usize::from(arrangement)])
    }

    fn states(&self) -> usize {
        self.states
    }

    fn neighborhood(&self) -> &[Point] {
        self.shape.offsets()
    }

    fn decays(&self) -> bool {
        self.states > 2
    }
}
