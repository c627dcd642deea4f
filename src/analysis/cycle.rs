//! The cycle in which all of a pattern comes back, or failing that, all that a window shows of it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::probe::{Probe, SearchResult, answer};
use super::search::{Repetition, Search};
use crate::base::geometry::{Bounds, Point};
use crate::base::{Count, Error, Result};
use crate::pattern::store::Raster;
use crate::simulation::Simulation;

/// A window's cycle must fill the second half of the generations that were seen, and fit into it this many times.
const MIN_REPEATS: usize = 4;

/// A window is first watched for this many generations, and then for twice as many each time...
const FIRST_WATCH: usize = 1024;
/// ...but never beyond this generation.
const LONGEST_WATCH: u64 = 1 << 22;

/// The memory for each generation that is watched: its fingerprint, and its entry in the table of borders.
const WATCH_BYTES: f64 = 16.0;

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

/// As [`find_cycle`], for a caller that wants to see afterwards how far the search came.
pub(crate) fn find_cycle_in(search: &mut Search) -> Result<Option<Cycle>> {
    answer(first_cycle(search))
}

fn first_cycle(search: &mut Search) -> SearchResult<Option<Cycle>> {
    let Some(Repetition::Cycle(cycle)) = search.finish(None)? else { return Ok(None) };
    let Some(first) = search.start_of_cycle(&cycle)? else { return Ok(None) };
    Ok(Some(Cycle { start: first.time().into(), period: cycle.period.into(), displacement: cycle.displacement }))
}

/// The cycle of the cells in a window, as a gun has one although its stream grows for ever.
///
/// This is judged, not proved: only fingerprints are compared, and something may yet fly into the window.
pub(crate) fn find_cycle_within(simulation: &Simulation, window: &Bounds, limit: &Count) -> Result<Option<Cycle>> {
    let window = window.to_window().ok_or_else(|| Error::limit("the window is too large to compare"))?;
    let probe = Probe::searching(simulation, limit)?;
    let cells = Raster::new(window, simulation.job().rule.states(), probe.budget())?;
    answer(watch(probe, cells, limit.at_most(LONGEST_WATCH) as usize))
}

/// Paints one generation after another into `cells`, up to generation `limit`, until their fingerprints repeat.
fn watch(mut probe: Probe, mut cells: Raster, limit: usize) -> SearchResult<Option<Cycle>> {
    let mut seen = Vec::new();
    let mut memory = probe.budget().reservation();
    let mut length = FIRST_WATCH.min(limit + 1);
    loop {
        memory.grow_to(WATCH_BYTES * length as f64)?;
        while seen.len() < length {
            probe.advance_to(seen.len() as u64)?;
            cells.paint_from(probe.cells());
            seen.push(FixedState::default().hash_one(&cells));
        }
        let period = shortest_period(&seen[length / 2..]);
        if period * MIN_REPEATS <= length / 2 {
            let last_misfit = (0..length - period).rfind(|&time| seen[time] != seen[time + period]);
            let start = last_misfit.map_or(0, |time| time as u64 + 1);
            let period = (period as u64).into();
            return Ok(Some(Cycle { start: start.into(), period, displacement: Point::default() }));
        }
        if length > limit {
            return Ok(None);
        }
        length = (2 * length).min(limit + 1);
    }
}

/// The least shift under which the items match themselves.
///
/// A *border* of a sequence is a shorter start of it that is also its end, as `abca` is of `abcabca`. The length less
/// the longest border is the period, here 3. The borders are found as in the string search of Knuth, Morris and Pratt.
fn shortest_period(items: &[u64]) -> usize {
    // The length of the longest border of the items up to each one.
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
