//! The markings of History rules, on three planes after the live cells.
//!
//! Planes 0 to 2 have the binary digits of the states up to 5. Plane 3 has the boundary cells, state 6.

use std::ops::Range;

use super::circuit::Circuit;
use super::vector::{Isa, Vector};
use crate::rule::{Rule, square_bit};

pub(super) const PLANES: usize = 4;
pub(super) const BOUNDARY_PLANE: usize = 3;

pub(super) struct History {
    /// Finds the cells that have a neighbour in a plane.
    pub any_neighbor: Circuit,
}

impl History {
    pub fn new(rule: &dyn Rule, isa: Isa) -> Self {
        let neighbors = rule.neighborhood().iter().fold(0, |all, at| all | square_bit(at));
        Self { any_neighbor: Circuit::new(&std::array::from_fn(|square| square & neighbors != 0), isa) }
    }

    /// Completes a step of the vectors in `range`. In `next`, plane 0 must have the base rule's verdicts,
    /// and the boundary's plane the cells beside a boundary. Planes lie `plane` vectors apart.
    #[inline(always)]
    pub fn apply<V: Vector>(now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        assert!(BOUNDARY_PLANE * plane + range.end <= now.len().min(next.len()));
        for at in range {
            let places = [at, plane + at, 2 * plane + at, BOUNDARY_PLANE * plane + at];
            // SAFETY: `at < range.end`, so the assertion covers every place.
            unsafe {
                let (alive, twos) = (*now.get_unchecked(places[0]), *now.get_unchecked(places[1]));
                let (fours, boundary) = (*now.get_unchecked(places[2]), *now.get_unchecked(places[3]));
                let killed = alive.and(*next.get_unchecked(places[3]));
                let lives = next.get_unchecked(places[0]).without(killed.or(boundary));
                // At a birth 2 becomes 1 and 4 becomes 3. At a death 1 becomes 2, and 3 and 5 become 4.
                let (born, died, marked) = (lives.without(alive), alive.without(lives), twos.or(fours));
                let changed = born.or(died);
                *next.get_unchecked_mut(places[0]) = lives;
                *next.get_unchecked_mut(places[1]) = twos.without(changed).or(born.and(fours)).or(died.without(marked));
                *next.get_unchecked_mut(places[2]) = fours.without(changed).or(died.and(marked));
                *next.get_unchecked_mut(places[3]) = boundary;
            }
        }
    }
}
