//! Rules in which a cell sees only which of the adjacent cells are alive: Life-like, isotropic,
//! MAP and Wolfram rules, and the Generations forms of the first three.

mod birth_survival;
mod conditions;
mod hensel;
mod map;

pub(crate) use birth_survival::between;

use super::{MOORE, Rule, State, decay};
use crate::error::{Error, Result};
use crate::geometry::Point;

/// Which of the adjacent cells are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Moore,
    /// A hexagonal grid, sheared to fit the square one: no north-east or south-west.
    Hexagonal,
    VonNeumann,
    /// The three cells above, from which a one-dimensional rule draws its next row.
    RowAbove,
}

impl Shape {
    /// The neighbours, in reading order.
    fn offsets(self) -> &'static [Point] {
        match self {
            Self::Moore => &MOORE,
            Self::Hexagonal => const { &[MOORE[0], MOORE[1], MOORE[3], MOORE[4], MOORE[6], MOORE[7]] },
            Self::VonNeumann => const { &[MOORE[1], MOORE[3], MOORE[4], MOORE[6]] },
            Self::RowAbove => const { &[MOORE[0], MOORE[1], MOORE[2]] },
        }
    }
}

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

/// The number of states of a Generations rule.
fn parse_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::input(format!("the number of states must be from 2 to 256, not {text:?}")))
}
