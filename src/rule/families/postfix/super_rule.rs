//! Super: History's states, and nineteen more for coloured trails and labels. The odd states are alive.

use super::history::{self, ALIVE, BOUNDARY, EMPTY, MARKED_ALIVE};
use crate::rule::State;

/// A marked place, alive and dead. What crosses it leaves no trail afterwards.
const TRAIL_END_ALIVE: State = 7;
const TRAIL_END_DEAD: State = 8;
/// Two more live states that leave a trail, each in the state after it.
const SECOND_COLOR: State = 9;
const THIRD_COLOR: State = 11;
/// The first of the live states that leave no trail. The dead states above it are labels.
const NO_TRAIL: State = 13;
const VANISHING: State = 14;
const REMOVABLE: State = 16;
/// Three labels, of which each spreads over the next.
const CYCLE_A: State = 18;
const CYCLE_B: State = 20;
const CYCLE_C: State = 22;
const HIDDEN: State = 24;

pub(super) const STATES: usize = 26;

/// Golly's colours. They include the background, on which the pale ones must show.
pub(super) const COLORS: [u32; STATES] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80,
    0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

/// `lives` is the base rule's answer.
pub(super) fn next(cell: State, neighbors: &[State], lives: bool) -> State {
    let (is_alive, at_boundary) = (cell & 1 == 1, neighbors.contains(&BOUNDARY));
    match cell {
        TRAIL_END_ALIVE | TRAIL_END_DEAD | NO_TRAIL.. if at_boundary => EMPTY,
        1 | 3..=BOUNDARY => history::next(cell, neighbors, lives),
        TRAIL_END_ALIVE | TRAIL_END_DEAD => TRAIL_END_DEAD - State::from(lives),
        SECOND_COLOR | THIRD_COLOR => cell + State::from(at_boundary || !lives),
        _ => match (is_alive, lives) {
            (true, true) => cell,
            (true, false) => EMPTY,
            (false, true) => newborn(neighbors),
            (false, false) => still_dead(cell, neighbors),
        },
    }
}

/// A new cell takes its parents' state if they agree. A marked parent goes along with some states.
fn newborn(neighbors: &[State]) -> State {
    let parents = || neighbors.iter().copied().filter(|state| state & 1 == 1);
    let Some(highest) = parents().max() else { return ALIVE };
    let marked = if highest >= NO_TRAIL { MARKED_ALIVE } else { TRAIL_END_ALIVE };
    if highest >= SECOND_COLOR && parents().all(|parent| parent == highest || parent == marked) {
        highest
    } else if parents().all(|parent| parent == TRAIL_END_ALIVE || parent >= NO_TRAIL) {
        NO_TRAIL
    } else {
        ALIVE
    }
}

/// Of the cells that stay dead, only labels change.
fn still_dead(cell: State, neighbors: &[State]) -> State {
    let is_touched = || neighbors.iter().any(|&state| state & 1 == 1 || state == VANISHING);
    match cell {
        VANISHING => EMPTY,
        REMOVABLE if is_touched() => VANISHING,
        HIDDEN if is_touched() => CYCLE_A,
        HIDDEN | CYCLE_B if neighbors.contains(&CYCLE_A) => CYCLE_A,
        CYCLE_C if neighbors.contains(&CYCLE_B) => CYCLE_B,
        CYCLE_A if neighbors.contains(&CYCLE_C) => CYCLE_C,
        _ => cell,
    }
}
