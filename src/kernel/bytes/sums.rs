//! Large neighbourhoods by running sums.
//!
//! Take a table that has, for each cell, the number of live cells above and to the left of it. The total of a rectangle
//! is then read from its four corners, whatever its size: `bottom_right - bottom_left - top_right + top_left`. In the
//! same way, any weighted neighbourhood is a sum of one *term* for each corner of its outline.
//!
//! A checkerboard has a corner at every cell. For such neighbourhoods the table sums only every second row and column,
//! and the corners are few again.

use std::num::Wrapping;

use bytemuck::cast_slice_mut;

use super::rows::Rows;
use super::verdicts::{Sum, Verdicts};
use crate::base::Interrupt;
use crate::kernel::vector::{Isa, Word};
use crate::rule::{Rule, State, Totals};

pub(super) struct Sums {
    range: usize,
    /// How far apart the summed rows and columns are: 1, or 2 for a checkerboard.
    pitch: usize,
    /// The terms are added four at a time, so they are padded to a multiple of four with terms of factor 0.
    terms: Vec<Term>,
    /// Whether the terms' factors are 1 and -1 by turns, as they are without weights.
    is_plain: bool,
    /// The greatest total less the least, which says how wide a sum must be to tell all apart.
    spread: u32,
    verdicts: Verdicts,
}

/// An entry of the table, measured from a window's corner, and its factor.
#[derive(Clone, Default)]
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
    /// The totals of one row of cells.
    totals: Vec<Word>,
    pub interrupt: Option<Interrupt>,
    pub is_aborted: bool,
}

/// Rows are padded to a multiple of this many cells, so that every loop is of whole vectors.
const BATCH: usize = 64;
/// The zeros before a row of partial sums. They are as many as such a sum reaches to the left.
const LEAD: usize = 2 * BATCH;
/// The rows between two checks of the interrupt.
const ROWS_PER_CHECK: usize = 16;

impl Sums {
    pub fn new(rule: &dyn Rule, totals: &Totals) -> Self {
        let range = rule.range() as usize;
        let side = 2 * range + 1;
        let mut weights = vec![0; side * side];
        for (at, weight) in rule.neighborhood().iter().zip(&totals.weights) {
            weights[(at.y + range as i64) as usize * side + (at.x + range as i64) as usize] += weight;
        }
        // Of the four ways to read the table, the one with the fewest terms wins. Counting the cell itself, and
        // allowing for that in the verdicts, closes a hole in the outline.
        let center = side * side / 2;
        let counted = weights[center];
        let choices = [(1, 0), (1, 1), (2, 0), (2, 1)].map(|(pitch, own_weight)| {
            weights[center] = counted + own_weight;
            (pitch, own_weight, corners(&weights, side, pitch))
        });
        let Some((pitch, own_weight, mut terms)) = choices.into_iter().min_by_key(|(_, _, terms)| terms.len()) else {
            unreachable!("there are four choices")
        };
        let is_plain = terms.iter().all(|term| term.factor.abs() == 1);
        if is_plain {
            let (added, subtracted): (Vec<_>, Vec<_>) = terms.into_iter().partition(|term| term.factor == 1);
            terms = added.into_iter().zip(subtracted).flat_map(<[Term; 2]>::from).collect();
        }
        terms.resize(terms.len().next_multiple_of(4), Term::default());
        let (least, most) = totals.extremes();
        let verdicts = Verdicts::new(rule, totals, own_weight);
        Self { range, pitch, terms, is_plain, spread: most.abs_diff(least), verdicts }
    }

    pub fn step(&self, isa: Isa, window: &[State], next: Rows<'_>, scratch: &mut Scratch) {
        isa.vectorized(
            #[inline(always)]
            || match self.spread {
                ..=0xff => self.step_with::<Wrapping<u8>>(window, next, scratch),
                0x100..=0xffff => self.step_with::<Wrapping<u16>>(window, next, scratch),
                _ => self.step_with::<Wrapping<u32>>(window, next, scratch),
            },
        );
    }

    #[inline(always)]
    fn step_with<S: Sum>(&self, window: &[State], next: Rows<'_>, scratch: &mut Scratch) {
        let width = next.width;
        let span = 2 * self.range;
        let window_width = width + 2 * self.range;
        // A row of the table is a batch of zeros, and then the sums. Only the last `ring` rows are kept.
        let stride = BATCH + window_width.next_multiple_of(BATCH);
        let ring = span + 1 + self.pitch;
        let Scratch { table, partial, starts, totals, interrupt, is_aborted } = scratch;
        totals.resize(width.div_ceil(BATCH) * size_of::<[S; BATCH]>() / size_of::<Word>(), Word::default());
        let totals: &mut [[S; BATCH]] = cast_slice_mut(totals);
        table.resize((ring * stride + 2 * BATCH) * size_of::<S>() / size_of::<Word>(), Word::default());
        let table: &mut [S] = cast_slice_mut(table);
        table[..self.pitch * stride].fill(S::wrap(0));
        for row in partial.iter_mut() {
            row.resize(LEAD + stride - BATCH, 0);
        }
        starts.clear();
        starts.extend(self.terms.iter().map(|term| term.y * stride + term.x + BATCH - self.pitch));
        // Moves an index into the table to the next row of the ring.
        let move_down = |start: &mut usize| {
            *start = if *start < (ring - 1) * stride { *start + stride } else { *start - (ring - 1) * stride }
        };
        let (mut above, mut latest) = (0, self.pitch * stride);
        for (row, cells) in window.chunks_exact(window_width).enumerate() {
            if row % ROWS_PER_CHECK == 0 && interrupt.as_ref().is_some_and(Interrupt::is_raised) {
                *is_aborted = true;
                return;
            }
            let Ok([earlier, sums]) = table.get_disjoint_mut([above..above + stride, latest..latest + stride]) else {
                unreachable!("a ring of more rows than the pitch")
            };
            sum_row(cells, earlier, sums, self.pitch, partial);
            move_down(&mut above);
            move_down(&mut latest);
            // A row of cells can be done once the table covers all of its neighbourhoods.
            let Some(y) = row.checked_sub(span) else { continue };
            let cells = &window[(y + self.range) * window_width + self.range..][..width];
            self.add_terms(table, starts, totals);
            let next = &mut next.states[y * next.stride..][..width];
            self.verdicts.write_row(cells, totals.as_flattened().iter().copied(), next);
            starts.iter_mut().for_each(move_down);
        }
    }

    #[inline(always)]
    fn add_terms<S: Sum>(&self, table: &[S], starts: &[usize], totals: &mut [[S; BATCH]]) {
        totals.fill([S::wrap(0); BATCH]);
        for (starts, terms) in starts.as_chunks::<4>().0.iter().zip(self.terms.as_chunks::<4>().0) {
            let factors = terms.each_ref().map(|term| S::wrap(term.factor));
            let [a, b, c, d] = starts.map(|start| table[start..].as_chunks::<BATCH>().0);
            for ((total, a), (b, (c, d))) in totals.iter_mut().zip(a).zip(b.iter().zip(c.iter().zip(d))) {
                let mut sum = *total;
                if self.is_plain {
                    for n in 0..BATCH {
                        sum[n] += a[n] - b[n] + c[n] - d[n];
                    }
                } else {
                    for n in 0..BATCH {
                        sum[n] += a[n] * factors[0] + b[n] * factors[1] + c[n] * factors[2] + d[n] * factors[3];
                    }
                }
                *total = sum;
            }
        }
    }
}

/// Writes a row of the table from the one `pitch` rows above.
///
/// Adding each cell to the sum before it would go one cell at a time. Instead, three vectorised passes give each cell
/// the total of the 4, the 16 and then the 64 cells that end at it. Its running sum is that total, plus the running sum
/// 64 cells before: one batch back, or two at a pitch of 2.
#[inline(always)]
fn sum_row<S: Sum>(cells: &[State], above: &[S], sums: &mut [S], pitch: usize, [few, more]: &mut [Vec<u8>; 2]) {
    let (mut few, mut more) = (&mut few[..], &mut more[..]);
    for (alive, &cell) in few[LEAD..].iter_mut().zip(cells) {
        *alive = u8::from(cell == 1);
    }
    for gap in [pitch, 4 * pitch, 16 * pitch] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|back| few[LEAD - back * gap..].as_chunks::<BATCH>().0);
        for ((wider, a), (b, (c, d))) in
            more[LEAD..].as_chunks_mut().0.iter_mut().zip(a).zip(b.iter().zip(c.iter().zip(d)))
        {
            let mut sum = *a;
            for n in 0..BATCH {
                sum[n] = sum[n].wrapping_add(b[n]).wrapping_add(c[n]).wrapping_add(d[n]);
            }
            *wider = sum;
        }
        (few, more) = (more, few);
    }
    let sums = sums.as_chunks_mut::<BATCH>().0;
    let above = above.as_chunks::<BATCH>().0;
    sums[0] = [S::wrap(0); BATCH];
    let (mut running, mut waiting) = ([S::wrap(0); BATCH], [S::wrap(0); BATCH]);
    for ((sums, above), partial) in sums[1..].iter_mut().zip(&above[1..]).zip(few[LEAD..].as_chunks::<BATCH>().0) {
        let above = *above;
        for n in 0..BATCH {
            running[n] += S::wrap(partial[n].into());
        }
        for n in 0..BATCH {
            sums[n] = above[n] + running[n];
        }
        if pitch == 2 {
            (running, waiting) = (waiting, running);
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
