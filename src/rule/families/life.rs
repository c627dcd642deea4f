//! Conway's own rule.

use crate::rule::{Rule, State};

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
