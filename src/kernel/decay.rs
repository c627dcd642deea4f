//! The dying states of Generations rules, as a counter spread over bit planes.
//!
//! Plane 0 has the cells in state 1. The planes after it have the binary digits of `state - 1` for
//! the dying cells, and 0 for the others.

use std::ops::Range;

use super::vector::Vector;

#[derive(Clone, Copy)]
pub(super) struct Decay {
    /// The counter's value in the last state.
    last: usize,
}

impl Decay {
    pub fn new(states: usize) -> Option<Self> {
        (states > 2).then(|| Self { last: states - 2 })
    }

    pub fn planes(self) -> usize {
        self.last.ilog2() as usize + 1
    }

    /// Completes a step of the vectors in `range`, after a circuit has written plane 0 of `next` as
    /// if no cell were dying. Planes lie `plane` vectors apart.
    #[inline(always)]
    pub fn apply<V: Vector>(self, now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        // Short counters get a copy of the code with their loops unrolled.
        match self.planes() {
            1 => self.count(1, now, next, plane, range),
            2 => self.count(2, now, next, plane, range),
            3 => self.count(3, now, next, plane, range),
            digits => self.count(digits, now, next, plane, range),
        }
    }

    #[inline(always)]
    fn count<V: Vector>(self, digits: usize, now: &[V], next: &mut [V], plane: usize, range: Range<usize>) {
        assert!(digits * plane + range.end <= now.len().min(next.len()));
        for at in range {
            // SAFETY: `digit <= digits` and `at < range.end`, so the assertion covers every index.
            unsafe {
                let (mut dying, mut not_last) = (V::splat(0), V::splat(0));
                for digit in 1..digits + 1 {
                    let bits = *now.get_unchecked(digit * plane + at);
                    dying = dying.or(bits);
                    not_last = not_last.or(bits.xor(V::splat((self.last >> (digit - 1) & 1) as u64 * u64::MAX)));
                }
                let alive = next.get_unchecked(at).without(dying);
                *next.get_unchecked_mut(at) = alive;
                let mut carry = dying.or(now.get_unchecked(at).without(alive));
                for digit in 1..digits + 1 {
                    let bits = *now.get_unchecked(digit * plane + at);
                    *next.get_unchecked_mut(digit * plane + at) = bits.xor(carry).and(not_last);
                    carry = carry.and(bits);
                }
            }
        }
    }
}
