//! Which cells of an oscillator change, and with what periods.

use super::recurrence::divisors;
use super::shape::{Shape, reading_rank};
use crate::base::{Budget, Buffer, Result};
use crate::rule::State;

/// An oscillator with more changes in a period is not measured.
const MAX_CHANGES: usize = 1 << 22;

/// Counts of an oscillator's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rotor {
    pub changing: u64,
    /// Those of them whose own period is the oscillator's.
    pub at_full_period: u64,
    /// The cells that always live.
    pub stator: u64,
}

/// Each change of a cell: its place, its time and its new state.
pub(super) struct RotorChanges(Buffer<(i128, u64, State)>);

impl RotorChanges {
    pub fn new(budget: &Budget) -> Self {
        Self(Buffer::new(budget))
    }

    /// Notes the step from the phase at `time` to the next.
    pub fn add(&mut self, time: u64, phase: &Shape, next: &Shape) -> Result<()> {
        if self.0.len() > MAX_CHANGES {
            return Ok(());
        }
        let [mut before, mut after] =
            [phase, next].map(|shape| shape.cells().map(|(cell, state)| (reading_rank(cell), state)).peekable());
        while let Some(place) = before.peek().into_iter().chain(after.peek()).map(|(place, _)| *place).min() {
            let [old, new] =
                [&mut before, &mut after].map(|cells| cells.next_if(|cell| cell.0 == place).map_or(0, |cell| cell.1));
            if old != new {
                self.0.push((place, time, new))?;
            }
        }
        Ok(())
    }

    /// After a whole period, which began with `first`.
    pub fn finish(mut self, first: &Shape, period: u64) -> Option<Rotor> {
        if self.0.len() > MAX_CHANGES {
            return None;
        }
        self.0.sort_unstable();
        let (changes, mut shorter) = (&self.0[..], divisors(period));
        shorter.pop();
        let repeats = |own: &[(i128, u64, State)], shorter: u64| {
            let times = (period / shorter) as usize;
            own.len().is_multiple_of(times)
                && own.iter().zip(&own[own.len() / times..]).all(|(a, b)| (a.1 + shorter, a.2) == (b.1, b.2))
        };
        let cells = || changes.chunk_by(|a, b| a.0 == b.0);
        let is_still = |cell| changes.binary_search_by_key(&reading_rank(cell), |change| change.0).is_err();
        Some(Rotor {
            changing: cells().count() as u64,
            at_full_period: cells().filter(|own| !shorter.iter().any(|&shorter| repeats(own, shorter))).count() as u64,
            stator: first.points().filter(|&cell| is_still(cell)).count() as u64,
        })
    }
}
