//! Wide neighbourhoods by running sums.
//!
//! With a table of the live cells above and to the left of each cell, any weighted neighbourhood is
//! a sum of one term for each corner of its outline: four for a square of any size. A table that
//! sums every second row and column does the same for checkerboards.

use std::num::Wrapping;
use std::ops::{AddAssign, Mul, RangeInclusive, Sub};

use bytemuck::{Pod, cast_slice_mut};

use super::vector::Isa;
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
pub(super) struct Scratch(Vec<u32>);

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
        let stride = width + 2 * self.range + self.pitch;
        // Only the rows that one row of cells needs are kept, in a ring.
        scratch.0.resize((2 * self.range + 1 + self.pitch) * stride + BATCH, 0);
        let table = &mut scratch.0[..];
        isa.vectorized(
            #[inline(always)]
            || {
                if self.narrow {
                    self.step_with::<Wrapping<u16>>(window, next, width, cast_slice_mut(table));
                } else {
                    self.step_with::<Wrapping<u32>>(window, next, width, cast_slice_mut(table));
                }
            },
        );
    }

    #[inline(always)]
    fn step_with<S: Sum>(&self, window: &[State], next: &mut [State], width: usize, table: &mut [S]) {
        let (span, window_width) = (2 * self.range, width + 2 * self.range);
        let (stride, ring) = (window_width + self.pitch, span + 1 + self.pitch);
        table[..self.pitch * stride].fill(S::wrap(0));
        let mut starts = vec![0; self.terms.len()];
        for (row, cells) in window.chunks_exact(window_width).enumerate() {
            let (above, at) = (row % ring * stride, (row + self.pitch) % ring * stride);
            let Ok([above, sums]) = table.get_disjoint_mut([above..above + stride, at..at + stride]) else {
                unreachable!("a ring of more rows than the pitch")
            };
            sum_row(cells, above, sums, self.pitch);
            let Some(y) = row.checked_sub(span) else { continue };
            for (start, term) in starts.iter_mut().zip(&self.terms) {
                *start = (y + term.y) % ring * stride + term.x;
            }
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

/// Writes a row of the table, which starts with `pitch` zeros, from the one `pitch` rows above.
#[inline(always)]
fn sum_row<S: Sum>(cells: &[State], above: &[S], sums: &mut [S], pitch: usize) {
    const EVERY_BYTE: u64 = 0x0101_0101_0101_0101;
    sums[..pitch].fill(S::wrap(0));
    let (above, sums) = (&above[pitch..], &mut sums[pitch..]);
    // A multiplication adds each byte to all later ones, or to every second one, within a word.
    let (spread, last) = if pitch == 1 { (EVERY_BYTE, 56) } else { (0x0001_0001_0001_0001, 48) };
    let mut carried = [S::wrap(0); 2];
    for (start, cells) in (0..).step_by(BATCH).zip(cells.chunks(BATCH)) {
        let mut alive = [0_u8; BATCH];
        for (alive, &cell) in alive.iter_mut().zip(cells) {
            *alive = u8::from(cell == 1);
        }
        let mut before = 0;
        for eight in alive.as_chunks_mut::<8>().0 {
            let running = u64::from_le_bytes(*eight).wrapping_mul(spread);
            *eight = (running + before * spread).to_le_bytes();
            before += running >> last;
        }
        let mut row = [S::wrap(0); BATCH];
        for n in 0..BATCH {
            row[n] = S::wrap(alive[n].into());
            row[n] += carried[n % 2];
        }
        carried = [row[BATCH - pitch], row[BATCH - 1]];
        for ((sum, above), row) in sums[start..].iter_mut().zip(&above[start..]).zip(&row) {
            *sum = *above;
            *sum += *row;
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
