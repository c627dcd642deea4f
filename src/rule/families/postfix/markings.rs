//! History and Super, whose further states only mark cells. In both, the odd states are the live ones.
//!
//! History has five further states, for the cells that have ever lived, for markers and for boundaries. Super has
//! those and nineteen more, for coloured trails and labels. The numbers are Golly's.

use std::sync::Arc;

use crate::base::geometry::Point;
use crate::rule::{Lattice, Rule, RuleFile, State, Totals};

const EMPTY: State = 0;
const ALIVE: State = 1;
const ONCE_ALIVE: State = 2;
const MARKED_ALIVE: State = 3;
const MARKED_DEAD: State = 4;
const FIRST_ALIVE: State = 5;
/// A boundary cell never changes, and kills the live cells beside it.
pub(crate) const BOUNDARY: State = 6;

pub(super) const HISTORY_STATES: usize = 7;

/// The colours in which Life users know states 1 to 6.
pub(super) fn history_color(state: State) -> Option<u32> {
    [0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060].get(usize::from(state).checked_sub(1)?).copied()
}

/// The next state under History. `lives` says whether the base rule makes the cell live.
pub(super) fn next_in_history(cell: State, neighbors: &[State], lives: bool) -> State {
    let killed = cell & 1 == 1 && neighbors.contains(&BOUNDARY);
    match (cell, lives && !killed) {
        (EMPTY | ONCE_ALIVE, true) => ALIVE,
        (MARKED_DEAD, true) => MARKED_ALIVE,
        (ALIVE, false) => ONCE_ALIVE,
        (MARKED_ALIVE | FIRST_ALIVE, false) => MARKED_DEAD,
        _ => cell,
    }
}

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

pub(super) const SUPER_STATES: usize = 26;

/// Golly's colours. They include the background, on which the pale ones must show.
pub(super) const SUPER_COLORS: [u32; SUPER_STATES] = [
    0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80,
    0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];

/// The next state under Super. `lives` says whether the base rule makes the cell live.
pub(super) fn next_in_super(cell: State, neighbors: &[State], lives: bool) -> State {
    let is_alive = cell & 1 == 1;
    let at_boundary = neighbors.contains(&BOUNDARY);
    match cell {
        TRAIL_END_ALIVE | TRAIL_END_DEAD | NO_TRAIL.. if at_boundary => EMPTY,
        1 | 3..=BOUNDARY => next_in_history(cell, neighbors, lives),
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

/// A new cell takes its parents' state if they all have the same one. A marked parent does not count against that: one
/// in [`MARKED_ALIVE`] beside the states without a trail, or one in [`TRAIL_END_ALIVE`] beside the two colours.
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

/// A History or Super rule that drops its markings in every step, so that analysis sees a pattern repeat as soon as its
/// live cells do. It keeps the boundary cells, because they kill their neighbours.
pub(crate) struct LiveCells(pub Arc<dyn Rule>);

impl LiveCells {
    /// A state without its marking.
    pub fn state(marked: State) -> State {
        if marked == BOUNDARY { BOUNDARY } else { marked & 1 }
    }
}

#[deny(clippy::missing_trait_methods, reason = "a wrapper must decide about every method")]
impl Rule for LiveCells {
    fn name(&self) -> String {
        self.0.name()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        Self::state(self.0.next(cell, neighbors))
    }

    fn states(&self) -> usize {
        usize::from(BOUNDARY) + 1
    }

    fn neighborhood(&self) -> &[Point] {
        self.0.neighborhood()
    }

    fn decays(&self) -> bool {
        false
    }

    /// The kernel that this promise would choose writes the markings again.
    fn keeps_history(&self) -> bool {
        false
    }

    fn unmarked(&self) -> Option<Arc<dyn Rule>> {
        self.0.unmarked()
    }

    fn restricted_to(&self, _highest: State) -> Option<Arc<dyn Rule>> {
        None
    }

    fn totals(&self) -> Option<&Totals> {
        None
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        self.0.color(state)
    }

    fn lattice(&self) -> Lattice {
        self.0.lattice()
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("live cells of {}", self.0.fingerprint()?))
    }

    fn is_multistate(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<RuleFile> {
        self.0.files()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::parse_rule;

    #[test]
    fn live_cells_follow_the_base_rule_and_keep_boundaries() {
        let rule = LiveCells(parse_rule("HighLifeHistory").unwrap());
        assert_eq!(rule.unmarked().unwrap().name(), "B36/S23");
        assert!(!rule.keeps_history());
        assert_eq!(rule.next(ALIVE, &[0; 8]), EMPTY);
        assert_eq!(rule.next(ALIVE, &[1, 1, 0, 0, 0, 0, 0, 0]), ALIVE);
        assert_eq!(rule.next(ALIVE, &[1, 1, 0, 0, 0, 0, 0, BOUNDARY]), EMPTY);
        assert_eq!(rule.next(BOUNDARY, &[0; 8]), BOUNDARY);
    }
}
