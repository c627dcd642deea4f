//! Investigator: nineteen further states that never move, and act on the cells of the base rule beside them.
//!
//! The numbers are Golly's. A state may do several of these things:
//!
//! | a state that | does this to its neighbours |
//! | --- | --- |
//! | counts | It is alive in the eyes of the base rule. Some states count only for births, or only for survival. |
//! | is a killer | Live cells die. |
//! | is an egg | Dead cells are born. |
//! | is a catalyst | A dead cell is born only if it also has a neighbour in state 1. |

use crate::rule::State;

pub(super) const STATES: usize = 21;

/// Golly's colours. They include the background, on which the pale ones must show.
pub(super) const COLORS: [u32; STATES] = [
    0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000, 0x82c800,
    0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8, 0x00987f, 0x00493b,
];

/// Whether the base rule, deciding about `cell`, sees `neighbor` as alive.
pub(super) fn counts(cell: State, neighbor: State) -> bool {
    match neighbor {
        1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16 => true,
        17 | 19 => cell == 0,
        18 | 20 => cell == 1,
        _ => false,
    }
}

/// The next state. `lives` says whether the base rule makes the cell live.
pub(super) fn next(cell: State, neighbors: &[State], lives: bool) -> State {
    let is_killer = |state: &State| matches!(state, 2 | 3 | 6 | 7 | 14 | 16);
    let is_egg = |state: &State| matches!(state, 8 | 9 | 12 | 13 | 14);
    let is_catalyst = |state: &State| matches!(state, 15 | 16);
    match cell {
        0 if neighbors.iter().any(is_egg) => 1,
        0 if neighbors.iter().any(is_catalyst) && !neighbors.contains(&1) => 0,
        1 if neighbors.iter().any(is_killer) => 0,
        0 | 1 => lives.into(),
        // Four pairs of states alternate.
        6 | 10 | 12 | 19 => cell + 1,
        7 | 11 | 13 | 20 => cell - 1,
        _ => cell,
    }
}
