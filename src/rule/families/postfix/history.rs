//! History: five further states for envelopes, markers and boundaries. The odd states are alive.

use crate::rule::State;

pub(super) const EMPTY: State = 0;
pub(super) const ALIVE: State = 1;
const ONCE_ALIVE: State = 2;
pub(super) const MARKED_ALIVE: State = 3;
const MARKED_DEAD: State = 4;
const FIRST_ALIVE: State = 5;
/// Never changes, and kills the live cells beside it.
pub(crate) const BOUNDARY: State = 6;

pub(super) const STATES: usize = 7;

/// The colours in which Life users know states 1 to 6.
pub(super) fn color(state: State) -> Option<u32> {
    [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060].get(usize::from(state).checked_sub(1)?).copied()
}

/// `lives` is the base rule's answer.
pub(super) fn next(cell: State, neighbors: &[State], lives: bool) -> State {
    let killed = cell & 1 == 1 && neighbors.contains(&BOUNDARY);
    match (cell, lives && !killed) {
        (EMPTY | ONCE_ALIVE, true) => ALIVE,
        (MARKED_DEAD, true) => MARKED_ALIVE,
        (ALIVE, false) => ONCE_ALIVE,
        (MARKED_ALIVE | FIRST_ALIVE, false) => MARKED_DEAD,
        _ => cell,
    }
}
