//! Running one soup after another until it is ash.

use super::ash::Prover;
use super::shape::Shape;
use super::space::{Space, Step};
use crate::count::Count;
use crate::error::Result;
use crate::pattern::Soup;
use crate::pattern::cells::Cells;

/// A soup that has this many cells more than its area is taken to have exploded.
const MOST_GROWTH: u64 = 30_000;

pub(super) struct Kettle {
    pub prover: Prover,
    limit: u64,
}

impl Kettle {
    pub fn new(space: &Space, limit: &Count) -> Result<Self> {
        Ok(Self { prover: Prover::new(space.clone()), limit: limit.at_most(1 << 60) })
    }

    /// Says whether the soup settles, and if so leaves its parts with the prover.
    pub fn boil(&mut self, soup: &Soup) -> Step<bool> {
        let (space, area, mut cells) = (self.prover.orbits.space.clone(), soup.area(), Shape::default());
        soup.runs(&area.into(), &mut |run| cells.push(run));
        let mut probe = space.isolate(&cells)?;
        while probe.time() < self.limit && probe.population() < MOST_GROWTH + (area.width() * area.height()) as u64 {
            let time = (probe.time() * 3 / 2 + 256).min(self.limit).next_multiple_of(2);
            probe.advance_to(time)?;
            if self.prover.prove(&space.list(&probe)?, time, time / 8 + 32)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
