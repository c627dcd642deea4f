//! Square neighbourhoods whose totals fit a byte, which most Larger than Life rules have.
//!
//! For each column, the total of the cells in a square's height is kept from row to row: one cell enters and one
//! leaves. A cell's total is the sum of the columns around it. To save additions, every three columns are summed first,
//! so that a side of 11 takes five terms: 3 + 3 + 3 + 1 + 1.

use std::num::Wrapping;

use bytemuck::cast_slice_mut;

use super::rows::Rows;
use super::verdicts::Verdicts;
use crate::kernel::vector::{Isa, Word};
use crate::rule::{Rule, State, Totals};

/// A square of range 7 has 225 cells, and the next larger one would overflow a byte.
const LONGEST_RANGE: usize = 7;
/// The terms in a cell's total. Every odd side up to 15 is a sum of at most this many threes and ones.
const TERMS: usize = 5;

pub(super) struct SquareSums {
    range: usize,
    verdicts: Verdicts,
}

impl SquareSums {
    /// `None` for any other neighbourhood.
    pub fn new(rule: &dyn Rule, totals: &Totals) -> Option<Self> {
        let range = rule.range() as usize;
        if range > LONGEST_RANGE {
            return None;
        }
        let mut neighbors = rule.neighborhood().to_vec();
        neighbors.retain(|at| (at.x, at.y) != (0, 0));
        neighbors.sort_unstable_by_key(|at| (at.y, at.x));
        neighbors.dedup();
        let is_square = [neighbors.len(), totals.weights.len()] == [(2 * range + 1).pow(2) - 1; 2];
        (is_square && totals.weights.iter().all(|&weight| weight == 1))
            .then(|| Self { range, verdicts: Verdicts::new(rule, totals, 1) })
    }

    pub fn step(&self, isa: Isa, window: &[State], next: Rows<'_>, scratch: &mut Vec<Word>) {
        let Rows { states, width, stride, .. } = next;
        let side = 2 * self.range + 1;
        let window_width = width + side - 1;
        // The loops run past the end of a row into the next, so that they work on whole vectors.
        let length = window_width.next_multiple_of(size_of::<Word>());
        let row = |y: usize| &window[y * window_width..];
        // The scratch has three stretches of that length: the totals of single columns, zeros for the terms that a
        // small square does not need, and the totals of three columns.
        scratch.clear();
        scratch.resize(3 * length / size_of::<Word>(), Word::default());
        let scratch: &mut [u8] = cast_slice_mut(scratch);
        let (threes, ones) = ((0..side / 3).map(|n| 2 * length + 3 * n), side / 3 * 3..side);
        let mut starts = threes.chain(ones);
        // Where each term lies in the scratch, for the first cell of a row.
        let starts: [usize; TERMS] = std::array::from_fn(|_| starts.next().unwrap_or(length));
        isa.vectorized(
            #[inline(always)]
            || {
                for y in 0..side {
                    scratch[..length].iter_mut().zip(row(y)).for_each(|(total, &cell)| *total += u8::from(cell == 1));
                }
                for (y, next) in states.chunks_mut(stride).enumerate() {
                    if y > 0 {
                        let changes = row(y - 1).iter().zip(row(y + side - 1));
                        for (total, (&old, &new)) in scratch[..length].iter_mut().zip(changes) {
                            *total = *total + u8::from(new == 1) - u8::from(old == 1);
                        }
                    }
                    let (ones, threes) = scratch.split_at_mut(2 * length);
                    for (three, ((a, b), c)) in threes.iter_mut().zip(ones.iter().zip(&ones[1..]).zip(&ones[2..])) {
                        *three = a + b + c;
                    }
                    let [a, b, c, d, e] = starts.map(|start| scratch[start..][..width].iter());
                    let totals = a.zip(b).zip(c).zip(d).zip(e).map(|((((a, b), c), d), e)| Wrapping(a + b + c + d + e));
                    self.verdicts.write_row(&row(y + self.range)[self.range..], totals, &mut next[..width]);
                }
            },
        );
    }
}
