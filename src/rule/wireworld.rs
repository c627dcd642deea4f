//! Brian Silverman's rule of wires and electrons.

use super::{Rule, State};

const HEAD: State = 1;
const TAIL: State = 2;
const WIRE: State = 3;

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
        match state {
            HEAD => Some([0, 128, 255]),
            TAIL => Some([255, 255, 255]),
            WIRE => Some([255, 128, 0]),
            _ => None,
        }
    }
}
