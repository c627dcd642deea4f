//! Wide neighbourhoods by running sums.
//!
//! With a table of the live cells above and to the left of each cell, any weighted neighbourhood is
//! a sum of one term for each corner of its outline: four for a square of any size. A table that
//! sums every second row and column does the same for checkerboards.

use std::num::Wrapping;
use std::ops::{AddAssign, Mul, RangeInclusive, Sub};

use bytemuck::{Pod, cast_slice_mut};

use super::vector::{Isa, Word};
use crate::rule::{Rule, State, Totals};

pub(super) struct Sums {
    range: usize,
    last_state: State,
    /// How far apart the summed rows and columns are.
    pitch: usize,
    terms: Vec<Term>,
    /// Whether 16 bits tell all totals apart.
    narrow: bool,
    birth: Vec<RangeInclusive<i32>>,
    /// Shifted by the weight that the terms give the cell itself.
    survival: Vec<RangeInclusive<i32>>,
}

/// An entry of the table, measured from a window's corner, and its factor.
struct Term {
    x: usize,
    y: usize,
    factor: i32,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The rows of the table that one row of cells needs, in a ring.
    table: Vec<Word>,
    /// Two rows of partial sums, each after [`LEAD`] zeros.
    partial: [Vec<u8>; 2],
    /// Where each term's row of the table is.
    starts: Vec<usize>,
}

/// Sums may wrap around, because the differences that are read from them do not.
trait Sum: Pod + Ord + AddAssign + Sub<Output = Self> + Mul<Output = Self> {
    fn wrap(value: i32) -> Self;
}

impl Sum for Wrapping<u16> {
    #[inline(always)]
    fn wrap(value: i32) -> Self {
        Self(value as u16)
    }
}

impl Sum for Wrapping<u32> {
    #[inline(always)]
    fn wrap(value: i32) -> Self {
        Self(value as u32)
    }
}

/// Cells are judged this many at a time, so that their totals stay in registers.
const BATCH: usize = 64;
/// As far as a partial sum reaches to the left.
const LEAD: usize = 2 * BATCH;

impl Sums {
    pub fn new(rule: &dyn Rule, totals: &Totals) -> Self {
        let range = rule.range() as usize;
        let side = 2 * range + 1;
        let mut weights = vec![0; side * side];
        for (at, weight) in rule.neighborhood().iter().zip(&totals.weights) {
            weights[(at.y + range as i64) as usize * side + (at.x + range as i64) as usize] += weight;
        }
        // Counting the cell itself, and allowing for that afterwards, closes a hole in the outline.
        let center = side * side / 2;
        let counted = weights[center];
        let choices = [(1, 0), (1, 1), (2, 0), (2, 1)].map(|(pitch, own_weight)| {
            weights[center] = counted + own_weight;
            (pitch, own_weight, corners(&weights, side, pitch))
        });
        let (pitch, own_weight, terms) =
            choices.into_iter().min_by_key(|(_, _, terms)| terms.len()).unwrap_or((1, 0, Vec::new()));
        let (least, most) = totals.extremes();
        let reachable = |ranges: &[RangeInclusive<i32>], shift: i32| {
            let clipped = ranges.iter().map(|range| least.max(*range.start()) + shift..=most.min(*range.end()) + shift);
            clipped.filter(|range| !range.is_empty()).collect()
        };
        Self {
            range,
            last_state: (rule.states() - 1) as State,
            pitch,
            terms,
            narrow: most.abs_diff(least) <= u16::MAX.into(),
            birth: reachable(&totals.birth, 0),
            survival: reachable(&totals.survival, own_weight),
        }
    }

    pub fn step(&self, isa: Isa, window: &[State], next: &mut [State], width: usize, scratch: &mut Scratch) {
        isa.vectorized(
            #[inline(always)]
            || {
                if self.narrow {
                    self.step_with::<Wrapping<u16>>(window, next, width, scratch);
                } else {
                    self.step_with::<Wrapping<u32>>(window, next, width, scratch);
                }
            },
        );
    }

    #[inline(always)]
    fn step_with<S: Sum>(&self, window: &[State], next: &mut [State], width: usize, scratch: &mut Scratch) {
        let (span, window_width) = (2 * self.range, width + 2 * self.range);
        // A row of the table is a batch of zeros, and then the sums.
        let (stride, ring) = (BATCH + window_width.next_multiple_of(BATCH), span + 1 + self.pitch);
        let Scratch { table, partial, starts } = scratch;
        table.resize((ring * stride + 2 * BATCH) * size_of::<S>() / size_of::<Word>(), Word::default());
        let table: &mut [S] = cast_slice_mut(table);
        table[..self.pitch * stride].fill(S::wrap(0));
        partial.iter_mut().for_each(|row| row.resize(LEAD + stride - BATCH, 0));
        starts.clear();
        starts.extend(self.terms.iter().map(|term| term.y * stride + term.x + BATCH - self.pitch));
        let move_down = |start: &mut usize| {
            *start = if *start < (ring - 1) * stride { *start + stride } else { *start - (ring - 1) * stride }
        };
        let (mut above, mut latest) = (0, self.pitch * stride);
        for (row, cells) in window.chunks_exact(window_width).enumerate() {
            let Ok([earlier, sums]) = table.get_disjoint_mut([above..above + stride, latest..latest + stride]) else {
                unreachable!("a ring of more rows than the pitch")
            };
            sum_row(cells, earlier, sums, self.pitch, partial);
            [&mut above, &mut latest].into_iter().for_each(move_down);
            let Some(y) = row.checked_sub(span) else { continue };
            let cells = &window[(y + self.range) * window_width + self.range..][..width];
            for (batch, (next, cells)) in
                next[y * width..][..width].chunks_mut(BATCH).zip(cells.chunks(BATCH)).enumerate()
            {
                let mut totals = [S::wrap(0); BATCH];
                for (start, term) in starts.iter().zip(&self.terms) {
                    for (total, sum) in totals.iter_mut().zip(&table[start + batch * BATCH..][..BATCH]) {
                        *total += *sum * S::wrap(term.factor);
                    }
                }
                self.judge(&totals, cells, next);
            }
            starts.iter_mut().for_each(move_down);
        }
    }

    #[inline(always)]
    fn judge<S: Sum>(&self, totals: &[S; BATCH], cells: &[State], next: &mut [State]) {
        let (born, survives) = (within(totals, &self.birth), within(totals, &self.survival));
        let mut verdicts = [0; BATCH];
        let mut states = [0; BATCH];
        match <&[State; BATCH]>::try_from(cells) {
            Ok(cells) => states = *cells,
            Err(_) => states[..cells.len()].copy_from_slice(cells),
        }
        for n in 0..BATCH {
            let cell = states[n];
            let aged = if cell == self.last_state { 0 } else { cell.wrapping_add(1) };
            let if_not_dead = if cell == 1 && survives[n] != 0 { 1 } else { aged };
            verdicts[n] = if cell == 0 { born[n] } else { if_not_dead };
        }
        match <&mut [State; BATCH]>::try_from(&mut *next) {
            Ok(next) => *next = verdicts,
            Err(_) => next.copy_from_slice(&verdicts[..cells.len()]),
        }
    }
}

/// 1 for each total that lies in one of the ranges.
#[inline(always)]
fn within<S: Sum>(totals: &[S; BATCH], ranges: &[RangeInclusive<i32>]) -> [u8; BATCH] {
    let mut found = [0; BATCH];
    for range in ranges {
        let (least, spread) = (S::wrap(*range.start()), S::wrap(*range.end()) - S::wrap(*range.start()));
        for n in 0..BATCH {
            found[n] |= u8::from(totals[n] - least <= spread);
        }
    }
    found
}

/// Writes a row of the table from the one `pitch` rows above.
///
/// Adding each cell to the sum before it would go one cell at a time. Here three passes add up 4, 16
/// and then 64 cells, and each sum is added to the one a whole batch or two before it.
#[inline(always)]
fn sum_row<S: Sum>(cells: &[State], above: &[S], sums: &mut [S], pitch: usize, [few, more]: &mut [Vec<u8>; 2]) {
    let (mut few, mut more) = (&mut few[..], &mut more[..]);
    for (alive, &cell) in few[LEAD..].iter_mut().zip(cells) {
        *alive = u8::from(cell == 1);
    }
    for gap in [pitch, 4 * pitch, 16 * pitch] {
        for (batch, wider) in more[LEAD..].as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
            let mut sum = [0_u8; BATCH];
            for back in 0..4 {
                let narrower = &few[LEAD + batch * BATCH - back * gap..][..BATCH];
                for n in 0..BATCH {
                    sum[n] = sum[n].wrapping_add(narrower[n]);
                }
            }
            *wider = sum;
        }
        (few, more) = (more, few);
    }
    let (sums, above) = (sums.as_chunks_mut::<BATCH>().0, above.as_chunks::<BATCH>().0);
    sums[0] = [S::wrap(0); BATCH];
    for first in 0..pitch {
        let mut running = [S::wrap(0); BATCH];
        for (batch, partial) in few[LEAD..].as_chunks::<BATCH>().0.iter().enumerate().skip(first).step_by(pitch) {
            let mut row = above[batch + 1];
            for n in 0..BATCH {
                running[n] += S::wrap(partial[n].into());
                row[n] += running[n];
            }
            sums[batch + 1] = row;
        }
    }
}

/// The terms that read a square of `weights` from a table of the given pitch.
fn corners(weights: &[i32], side: usize, pitch: usize) -> Vec<Term> {
    let weight = |x: usize, y: usize| if x < side && y < side { weights[y * side + x] } else { 0 };
    let places = (0..side + pitch).flat_map(|y| (0..side + pitch).map(move |x| (x, y)));
    let terms = places.map(|(x, y)| {
        let (left, up) = (x.wrapping_sub(pitch), y.wrapping_sub(pitch));
        Term { x, y, factor: weight(left, up) - weight(x, up) - weight(left, y) + weight(x, y) }
    });
    terms.filter(|term| term.factor != 0).collect()
}
