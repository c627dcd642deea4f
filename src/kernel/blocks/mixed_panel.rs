//! One generation of a panel in which the cells follow many different rules.
//!
//! A circuit has its rule built into its gates, so all cells of a vector must share it. Here the rule is data instead: for
//! each state and each total of the 3x3 square, a word says which of its cells are alive next. That takes about twice
//! the gates, but boards under different B/S rules can then share a vector, and there is nothing to compile.

use bytemuck::{cast_slice, cast_slice_mut};

use super::panel::PanelShape;
use crate::kernel::vector::{Isa, LANES, Task, Vector, Word};
use crate::rule::{Lattice, Rule};

/// The totals that a 3x3 square can have, which are 0 to 9.
const TOTALS: usize = 10;

/// A rule of two states in which only the number of live cells among the eight neighbours matters.
///
/// It has a number for a dead cell and one for a live cell, with a bit for each total of the 3x3 square at which that
/// cell is alive next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CountingRule([u16; 2]);

impl CountingRule {
    /// The rule in this form, if its answers allow that.
    pub fn of(rule: &dyn Rule) -> Option<Self> {
        if rule.states() != 2 || rule.range() != 1 || rule.lattice() == Lattice::Triangular {
            return None;
        }
        let mut living = [0; 2];
        let mut dying = [0; 2];
        for (square, lives) in rule.truth_table().into_iter().enumerate() {
            let totals = if lives { &mut living } else { &mut dying };
            totals[square >> 4 & 1] |= 1 << square.count_ones();
        }
        (living[0] & dying[0] == 0 && living[1] & dying[1] == 0).then_some(Self(living))
    }
}

/// A [`CountingRule`] for each bit of a [`Word`]. All words of a panel share it.
#[derive(Default)]
pub(crate) struct MixedRules([[Word; 2]; TOTALS]);

impl MixedRules {
    /// Gives some bits of a lane a rule.
    pub fn set(&mut self, lane: usize, bits: u64, CountingRule(living): CountingRule) {
        for (total, answers) in self.0.iter_mut().enumerate() {
            for (Word(answer), totals) in answers.iter_mut().zip(living) {
                answer[lane] = answer[lane] & !bits | (u64::from(totals >> total & 1) * bits);
            }
        }
    }

    /// Writes all rows of `next` but the first and the last. The panel has one plane, and its rows are packed.
    pub fn step(&self, isa: Isa, now: &[Word], next: &mut [Word], shape: PanelShape) {
        isa.run(MixedStep { rules: self, now, next, shape });
    }
}

struct MixedStep<'a> {
    rules: &'a MixedRules,
    now: &'a [Word],
    next: &'a mut [Word],
    shape: PanelShape,
}

impl Task for MixedStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let PanelShape { columns, height, .. } = self.shape;
        let parts = LANES / V::LANES;
        let length = height * parts;
        let now: &[V] = cast_slice(self.now);
        let all_answers: &[V] = cast_slice(&self.rules.0);
        for (x, next) in cast_slice_mut::<_, V>(self.next).chunks_exact_mut(length).enumerate() {
            let west = &now[x.saturating_sub(1) * length..][..length];
            let cells = &now[x * length..][..length];
            let east = &now[(x + 1).min(columns - 1) * length..][..length];
            // A word may be several vectors. The column is walked once for each.
            for part in 0..parts {
                let mut answers = [[V::splat(0); 2]; TOTALS];
                for (n, answer) in answers.as_flattened_mut().iter_mut().enumerate() {
                    *answer = all_answers[n * parts + part];
                }
                let mut upper = row_total([west, cells, east], part);
                let mut middle = row_total([west, cells, east], parts + part);
                for at in (parts + part..length - parts).step_by(parts) {
                    let lower = row_total([west, cells, east], at + parts);
                    next[at] = choose_answer(&answers, cells[at], V::total(upper, middle, lower));
                    upper = middle;
                    middle = lower;
                }
            }
        }
    }
}

/// The ones and the twos of the total of each cell and its two neighbours in the row.
#[inline(always)]
fn row_total<V: Vector>([west, cells, east]: [&[V]; 3], at: usize) -> [V; 2] {
    V::add3(cells[at].west(west[at]), cells[at].east(east[at]), cells[at]).into()
}

/// Each cell's answer for its own state and total. Every binary digit of the total halves the answers that are left.
#[inline(always)]
fn choose_answer<V: Vector>(answers: &[[V; 2]; TOTALS], cell: V, [ones, twos, fours, eights]: [V; 4]) -> V {
    let mut pairs = [V::splat(0); TOTALS / 2];
    for (pair, [even, odd]) in pairs.iter_mut().zip(answers.as_chunks().0) {
        *pair = ones.select(cell.select(odd[1], odd[0]), cell.select(even[1], even[0]));
    }
    eights.select(pairs[4], fours.select(twos.select(pairs[3], pairs[2]), twos.select(pairs[1], pairs[0])))
}
