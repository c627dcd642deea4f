//! From the totals of large neighbourhoods to the next states.

use std::num::Wrapping;
use std::ops::{Add, AddAssign, Mul, RangeInclusive, Sub};

use bytemuck::Pod;

use crate::rule::{Rule, State, Totals};

/// An integer that holds totals. The running sums may wrap around, because the differences that are read from them fit.
pub(super) trait Sum:
    Pod + Ord + Add<Output = Self> + AddAssign + Sub<Output = Self> + Mul<Output = Self>
{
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

/// The totals from `least` to `least + spread`. In this form, one wrapping subtraction and one comparison test both
/// ends.
#[derive(Clone, Copy, Default)]
struct TotalRange {
    least: i32,
    spread: i32,
}

pub(super) struct Verdicts {
    last_state: State,
    /// Pairs of a range for birth and a range for survival, which one pass over a row tests together. If the rule has
    /// fewer of one kind, the last of those is repeated.
    ranges: Vec<[TotalRange; 2]>,
    /// Whether there is any birth, and any survival.
    possible: [bool; 2],
}

impl Verdicts {
    /// For totals in which a live cell counts itself with `own_weight`.
    pub fn new(rule: &dyn Rule, totals: &Totals, own_weight: i32) -> Self {
        let (least, most) = totals.extremes();
        let reachable = |ranges: &[RangeInclusive<i32>], shift: i32| -> Vec<_> {
            let clipped = ranges.iter().map(|range| (least.max(*range.start()), most.min(*range.end())));
            let possible = clipped.filter(|(start, end)| start <= end);
            possible.map(|(start, end)| TotalRange { least: start + shift, spread: end - start }).collect()
        };
        let lists = [reachable(&totals.birth, 0), reachable(&totals.survival, own_weight)];
        let pair = |n: usize| lists.each_ref().map(|list| list.get(n).or(list.last()).copied().unwrap_or_default());
        Self {
            last_state: (rule.states() - 1) as State,
            ranges: (0..lists[0].len().max(lists[1].len()).max(1)).map(pair).collect(),
            possible: lists.each_ref().map(|list| !list.is_empty()),
        }
    }

    /// Writes a row of cells' next states.
    #[inline(always)]
    pub fn write_row<S: Sum>(&self, cells: &[State], totals: impl Iterator<Item = S> + Clone, next: &mut [State]) {
        let Some((&last, earlier)) = self.ranges.split_last() else { unreachable!("there is always a pair") };
        let last_state = self.last_state;
        let possible = self.possible;
        let lives = |[birth, survival]: [TotalRange; 2], cell: State, total: S| {
            let is_within = |TotalRange { least, spread }| total - S::wrap(least) <= S::wrap(spread);
            (cell == 0) & possible[0] & is_within(birth) | (cell == 1) & possible[1] & is_within(survival)
        };
        // A cell that is not born and does not survive stays dead, or moves on to the next dying state.
        let otherwise = |cell: State| if (cell == 0) | (cell == last_state) { 0 } else { cell.wrapping_add(1) };
        let first_pass = next.iter_mut().zip(cells).zip(totals.clone());
        // A rule of two states gets a loop of its own, without the work for dying cells.
        if last_state == 1 {
            for ((next, &cell), total) in first_pass {
                *next = lives(last, cell, total).into();
            }
        } else {
            for ((next, &cell), total) in first_pass {
                *next = if lives(last, cell, total) { 1 } else { otherwise(cell) };
            }
        }
        for &pair in earlier {
            for ((next, &cell), total) in next.iter_mut().zip(cells).zip(totals.clone()) {
                *next = if lives(pair, cell, total) { 1 } else { *next };
            }
        }
    }
}
