//! The cycle in which all of a pattern comes back.

use super::probe::answer;
use super::search::{Repetition, Search};
use crate::base::geometry::Point;
use crate::base::{Count, Result};
use crate::simulation::Simulation;

/// A stretch of generations that repeats for ever; see [`find_cycle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    start: Count,
    period: Count,
    displacement: Point,
}

impl Cycle {
    /// How many generations pass before it first begins, from the simulation's present.
    pub fn start(&self) -> &Count {
        &self.start
    }

    /// Its length in generations.
    pub fn period(&self) -> &Count {
        &self.period
    }

    /// How far the cells move in each period. It is 0 along a finite side.
    pub fn displacement(&self) -> Point {
        self.displacement
    }
}

/// Finds the cycle in which all the cells come back, in the same place or another. Ash with a
/// glider leaving it has none, although it has [`settle`](super::settle())d.
///
/// An answer is proved. `None` means that no cycle starts within `limit` generations, or that the
/// search ended as [`settle`](super::settle())'s may. The simulation itself stays as it is.
///
/// ```
/// use life::{Life, Pattern, Point, Simulation, Topology, find_cycle};
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// let simulation = Simulation::new(Topology::unbounded(), Life, glider)?;
/// let cycle = find_cycle(&simulation, &100.into())?.expect("it comes back");
/// assert_eq!(*cycle.period(), 4);
/// assert_eq!(cycle.displacement(), Point::new(1, 1));
/// # Ok::<(), life::Error>(())
/// ```
///
/// # Errors
///
/// As [`Simulation::advance`].
pub fn find_cycle(simulation: &Simulation, limit: &Count) -> Result<Option<Cycle>> {
    find_cycle_in(&mut Search::new(simulation, limit)?)
}

pub(crate) fn find_cycle_in(search: &mut Search) -> Result<Option<Cycle>> {
    answer(search.finish(None).and_then(|repetition| {
        let Some(Repetition::Cycle(cycle)) = repetition else { return Ok(None) };
        let period = cycle.period.into();
        let first = search.start_of_cycle(&cycle)?;
        Ok(first.map(|first| Cycle { start: first.time().into(), period, displacement: cycle.displacement }))
    }))
}
