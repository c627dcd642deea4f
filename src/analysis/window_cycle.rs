//! When the cells in a window repeat. This is judged, not proved.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::probe::{Probe, SearchResult, answer};
use crate::base::geometry::Bounds;
use crate::base::{Error, Result};
use crate::pattern::raster::Raster;
use crate::simulation::Simulation;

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
