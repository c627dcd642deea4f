//! The cycle in which all of a pattern comes back.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::probe::{Probe, SearchResult, answer};
use super::search::{Repetition, Search};
use crate::base::geometry::{Bounds, Point};
use crate::base::{Count, Error, Result};
use crate::pattern::store::Raster;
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

/// A window must have repeated this many times, and for the second half of what was seen.
const MIN_REPEATS: usize = 4;

const FIRST_LOOK: usize = 1024;

const LONGEST_LOOK: u64 = 1 << 22;

/// The first generation from which a window's cells repeat, and their period.
pub(crate) fn window_cycle(simulation: &Simulation, window: &Bounds, limit: u64) -> Result<Option<(u64, u64)>> {
    let window = window.to_window().ok_or_else(|| Error::limit("the window is too large to compare"))?;
    let (mut probe, limit) = (Probe::new(simulation)?, limit.min(LONGEST_LOOK) as usize);
    let mut cells = Raster::new(window, simulation.job().rule.states(), probe.budget())?;
    let mut search = || -> SearchResult<_> {
        let (mut seen, mut memory, mut length) = (Vec::new(), probe.budget().reservation(), FIRST_LOOK.min(limit + 1));
        loop {
            memory.grow_to(16.0 * length as f64)?;
            while seen.len() < length {
                probe.advance_to(seen.len() as u64)?;
                cells.paint_from(probe.cells());
                seen.push(FixedState::default().hash_one(&cells));
            }
            let period = shortest_period(&seen[length / 2..]);
            if period * MIN_REPEATS <= length / 2 {
                let start =
                    (0..length - period).rfind(|&time| seen[time] != seen[time + period]).map_or(0, |time| time + 1);
                return Ok(Some((start as u64, period as u64)));
            }
            if length > limit {
                return Ok(None);
            }
            length = (2 * length).min(limit + 1);
        }
    };
    answer(search())
}

/// By Knuth, Morris and Pratt's borders.
fn shortest_period(items: &[u64]) -> usize {
    let mut borders = vec![0; items.len()];
    for at in 1..items.len() {
        let mut border = borders[at - 1];
        while border > 0 && items[at] != items[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(items[at] == items[border]);
    }
    items.len() - borders.last().unwrap_or(&0)
}
