//! John von Neumann's automaton of 29 states, and its two variants of 32.
//!
//! Wires of arrows carry pulses, and confluent cells join and split them. Pulses that run off the end of a
//! wire spell a code, which builds a new cell there.
//!
//! `cell` says what the states mean and which signals reach a cell. `original` has von Neumann's transitions and
//! Nobili's, and `hutton` has Hutton's.

mod cell;
mod hutton;
mod original;

use self::cell::{Cell, Neighbors};
use crate::base::geometry::Point;
use crate::rule::parts::{Neighborhood, rgb};
use crate::rule::{Rule, State};

/// Golly's colours. They include the background, on which the pale ones must show.
const COLORS: [u32; 32] = [
    0x303030, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff, 0x6a6aff,
    0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959, 0xb938ff,
    0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];

#[derive(Clone, Copy)]
pub(super) struct Jvn {
    name: &'static str,
    states: usize,
    next: fn(Cell, &Neighbors) -> Cell,
}

impl Jvn {
    pub const ORIGINAL: Self = Self { name: "JvN29", states: 29, next: original::next };
    pub const NOBILI: Self = Self { name: "Nobili32", states: 32, next: original::next_with_crossings };
    pub const HUTTON: Self = Self { name: "Hutton32", states: 32, next: hutton::next };
}

impl Rule for Jvn {
    fn name(&self) -> String {
        self.name.to_owned()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        (self.next)(Cell::from_state(cell), &Neighbors::new(neighbors)).state()
    }

    fn states(&self) -> usize {
        self.states
    }

    fn neighborhood(&self) -> &[Point] {
        Neighborhood::VonNeumann.offsets()
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        COLORS[..self.states].get(usize::from(state)).copied().map(rgb)
    }

    fn fingerprint(&self) -> Option<String> {
        Some(self.name())
    }
}
