//! From the totals of large neighbourhoods to the next states.

use std::num::Wrapping;
use std::ops::{Add, AddAssign, Mul, RangeInclusive, Sub};

use bytemuck::Pod;

use crate::rule::{Rule, State, Totals};

/// The cells that are worked on together, so that every loop is of whole vectors.
pub(super) const BATCH: usize = 64;

/// Sums may wrap around, because the differences that are read from them do not.
pub(super) trait Sum: Pod + Ord + Add<Output = Self> + AddAssign + Sub<Output = Self> + Mul<Output = Self> {
    fn wrap(value: i32) -> Self;
}

macro_rules! sums {
    ($($integer:ty)*) => {$(
        impl Sum for Wrapping<$integer> {
            #[inline(always)]
            fn wrap(value: i32) -> Self {
                Self(value as $integer)
            }
        }
    )*};
}
sums!(u8 u16 u32);

pub(super) struct Verdicts {
    last_state: State,
    /// Ranges of totals, each as its least and how much more its greatest is, for a dead and a live cell.
    /// The shorter list repeats its last.
    ranges: Vec<[(i32, i32); 2]>,
    /// 0 if there is no birth, or no survival.
    possible: [u8; 2],
}

impl Verdicts {
    /// For totals in which a live cell counts itself with `own_weight`.
    pub fn new(rule: &dyn Rule, totals: &Totals, own_weight: i32) -> Self {
        let (least, most) = totals.extremes();
        let reachable = |ranges: &[RangeInclusive<i32>], shift: i32| -> Vec<_> {
            let clipped = ranges.iter().map(|range| (least.max(*range.start()), most.min(*range.end())));
            clipped.filter(|(start, end)| start <= end).map(|(start, end)| (start + shift, end - start)).collect()
        };
        let lists = [reachable(&totals.birth, 0), reachable(&totals.survival, own_weight)];
        let pair = |n: usize| lists.each_ref().map(|list| list.get(n).or(list.last()).copied().unwrap_or_default());
        Self {
            last_state: (rule.states() - 1) as State,
            ranges: (0..lists[0].len().max(lists[1].len())).map(pair).collect(),
            possible: lists.each_ref().map(|list| u8::from(!list.is_empty())),
        }
    }

    /// Writes a row, given the way to the totals of a batch of cells from a column on.
    #[inline(always)]
    pub fn write_row<S: Sum>(&self, cells: &[State], next: &mut [State], totals: impl Fn(usize) -> [S; BATCH]) {
        let (width, mut padded) = (cells.len(), [0; BATCH]);
        if width < BATCH {
            padded[..width].copy_from_slice(cells);
            return next.copy_from_slice(&self.next(&padded, &totals(0))[..width]);
        }
        // The last batch may overlap the one before it.
        for batch in 0..width.div_ceil(BATCH) {
            let x = (batch * BATCH).min(width - BATCH);
            padded.copy_from_slice(&cells[x..][..BATCH]);
            next[x..][..BATCH].copy_from_slice(&self.next(&padded, &totals(x)));
        }
    }

    #[inline(always)]
    fn next<S: Sum>(&self, cells: &[State; BATCH], totals: &[S; BATCH]) -> [State; BATCH] {
        let (mut born, mut survives, mut next) = ([0; BATCH], [0; BATCH], [0; BATCH]);
        for &[birth, survival] in &self.ranges {
            for n in 0..BATCH {
                born[n] |= if totals[n] - S::wrap(birth.0) <= S::wrap(birth.1) { u8::MAX } else { 0 };
                survives[n] |= if totals[n] - S::wrap(survival.0) <= S::wrap(survival.1) { u8::MAX } else { 0 };
            }
        }
        let Self { last_state, possible, .. } = *self;
        for n in 0..BATCH {
            let cell = cells[n];
            let aged = if cell == last_state { 0 } else { cell.wrapping_add(1) };
            let if_not_dead = if survives[n] & possible[1] == cell { 1 } else { aged };
            next[n] = if cell == 0 { born[n] & possible[0] } else { if_not_dead };
        }
        next
    }
}
