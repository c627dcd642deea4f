//! Brian Silverman's rule of wires and electrons.

use crate::rule::{Rule, State};

const HEAD: State = 1;
const TAIL: State = 2;
const WIRE: State = 3;

/// Golly's colours. They include the background, on which the white tails must show.
const COLORS: [[u8; 3]; 4] = [[48, 48, 48], [0, 128, 255], [255, 255, 255], [255, 128, 0]];

/// An electron's head becomes its tail, and the tail becomes wire again. Wire beside one or two heads becomes a head.
pub(super) struct WireWorld;

impl Rule for WireWorld {
    fn name(&self) -> String {
        "WireWorld".to_owned()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        match cell {
            HEAD => TAIL,
            TAIL => WIRE,
            WIRE if matches!(neighbors.iter().filter(|&&state| state == HEAD).count(), 1 | 2) => HEAD,
            _ => cell,
        }
    }

    fn states(&self) -> usize {
        4
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        COLORS.get(usize::from(state)).copied()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}
