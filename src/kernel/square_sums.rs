//! Square neighbourhoods whose totals fit a byte, which most Larger than Life rules have.
//!
//! Each column's total is kept from row to row, and a cell adds up those of the columns around it.

use std::num::Wrapping;

use super::verdicts::{BATCH, Verdicts};
use super::{Isa, Rows};
use crate::rule::{Rule, State, Totals};

const LONGEST_RANGE: usize = 7;

pub(super) struct SquareSums {
    range: usize,
    verdicts: Verdicts,
}

impl SquareSums {
    /// `None` for any other neighbourhood.
    pub fn new(rule: &dyn Rule, totals: &Totals) -> Option<Self> {
        let (range, mut neighbors) = (rule.range() as usize, rule.neighborhood().to_vec());
        neighbors.retain(|at| (at.x, at.y) != (0, 0));
        neighbors.sort_unstable_by_key(|at| (at.y, at.x));
        neighbors.dedup();
        let is_square = [neighbors.len(), totals.weights.len()] == [(2 * range + 1).pow(2) - 1; 2];
        (range <= LONGEST_RANGE && is_square && totals.weights.iter().all(|&weight| weight == 1))
            .then(|| Self { range, verdicts: Verdicts::new(rule, totals, 1) })
    }

    /// `columns` is working space.
    pub fn step(&self, isa: Isa, window: &[State], next: Rows<'_>, columns: &mut Vec<u8>) {
        let (span, Rows { states, width, stride, .. }) = (2 * self.range, next);
        let row = |y: usize| &window[y * (width + span)..][..width + span];
        columns.clear();
        columns.resize(width.max(BATCH) + span, 0);
        isa.vectorized(
            #[inline(always)]
            || {
                for y in 0..=span {
                    columns.iter_mut().zip(row(y)).for_each(|(total, &cell)| *total += u8::from(cell == 1));
                }
                for (y, next) in states.chunks_mut(stride).enumerate() {
                    if y > 0 {
                        for (total, (&old, &new)) in columns.iter_mut().zip(row(y - 1).iter().zip(row(y + span))) {
                            *total = *total + u8::from(new == 1) - u8::from(old == 1);
                        }
                    }
                    self.verdicts.write_row(
                        &row(y + self.range)[self.range..][..width],
                        &mut next[..width],
                        #[inline(always)]
                        |x| add_columns(&columns[x..][..BATCH + span]),
                    );
                }
            },
        );
    }
}

/// The sums of each batch of columns in turn. Their number is odd.
#[inline(always)]
fn add_columns(columns: &[u8]) -> [Wrapping<u8>; BATCH] {
    let mut totals = [Wrapping(0); BATCH];
    for n in 0..BATCH {
        totals[n].0 = columns[n];
    }
    for pair in columns[1..].windows(BATCH + 1).step_by(2) {
        for n in 0..BATCH {
            totals[n] += pair[n].wrapping_add(pair[n + 1]);
        }
    }
    totals
}
