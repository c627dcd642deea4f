//! Noticing that something comes back, while looking at few generations.
//!
//! Looking at a generation costs far more than stepping through one, and HashLife can skip generations that nobody
//! looks at. So [`find_recurrence`] takes baby steps and giant steps. To find a period of up to 10,000, it looks at
//! about 100 generations in a row, and after that only at every 100th. Any period is some giant steps less some baby
//! steps: with period 347, generation 400 equals generation 53.
//!
//! Only a fingerprint of each look is kept. Two equal fingerprints suggest a multiple of the period, whose divisors are
//! then tried in turn by comparing the cells themselves. So a period is proved, and is the least one.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Window};
use crate::pattern::store::Raster;

/// No giant step is longer than this, which bounds the number of fingerprints that are kept.
const LONGEST_STRIDE: u64 = 1 << 20;

/// Giant steps are multiples of this. Every background period divides it, and the sparse engine's sleeping tiles stay
/// asleep through such steps.
const EVEN_STRIDE: u64 = 8;

/// A finite board of up to this many cells is always copied whole.
const SMALL_BOARD: u64 = 1 << 18;

/// A larger board is copied whole if at least one in this many of its cells lives. Otherwise a list is cheaper.
const CELLS_PER_LIVE_CELL: u64 = 256;

/// Something that has come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recurrence {
    /// A time at which it is as it will be one period later. It need not be the first.
    pub time: u64,
    pub period: u64,
    pub displacement: Point,
}

/// What one look at a probe shows. Something has come back if the cells are equal, wherever they lie.
pub(crate) struct Sighting<T> {
    pub cells: T,
    pub place: Point,
}

impl Sighting<Shape> {
    /// Parts a shape into its place and its [normalized](Space::normalize) cells.
    pub fn of(mut cells: Shape, space: &Space) -> Self {
        let place = space.normalize(&mut cells);
        Self { cells, place }
    }
}

/// Advances a probe by about `length` generations, or until what `look` sees has come back. `look` may end the search
/// by giving `None`.
///
/// If the probe is on a cycle of at most `length` generations, this finds it. Only multiples of `background_period`
/// count as periods.
pub(crate) fn find_recurrence<T: Hash + Eq>(
    probe: &mut Probe,
    length: u64,
    background_period: u64,
    mut look: impl FnMut(&Probe) -> SearchResult<Option<Sighting<T>>>,
) -> SearchResult<Option<Recurrence>> {
    let start = probe.time();
    let stride = length.isqrt().clamp(1, LONGEST_STRIDE).next_multiple_of(EVEN_STRIDE);
    let baby_steps = (0..stride).step_by(background_period as usize);
    let giant_steps = (stride..length + stride).step_by(stride as usize);
    // The latest time at which each fingerprint was seen.
    let mut seen = HashMap::new();
    let mut memory = probe.budget().reservation();
    for time in baby_steps.chain(giant_steps).map(|step| start + step) {
        // Trying the periods of a false match may have taken the probe past this time.
        if time < probe.time() {
            continue;
        }
        probe.advance_to(time)?;
        let Some(now) = look(probe)? else { break };
        let fingerprint = FixedState::default().hash_one(&now.cells);
        if let Some(earlier) = seen.get(&fingerprint) {
            for divisor in divisors((time - earlier) / background_period) {
                let period = divisor * background_period;
                probe.advance_to(time + period)?;
                if let Some(later) = look(probe)?
                    && later.cells == now.cells
                {
                    return Ok(Some(Recurrence { time, period, displacement: later.place - now.place }));
                }
            }
        }
        if (seen.len() as u64) < 2 * LONGEST_STRIDE {
            // While the table grows, it is there both as it was and at twice the size.
            memory.grow_to(3.0 * seen.allocation_size() as f64)?;
            seen.insert(fingerprint, time);
        }
    }
    Ok(None)
}

/// As [`find_recurrence`] for all the cells of a generation, which are copied in the way that costs least.
pub(crate) fn find_recurrence_of_all(
    probe: &mut Probe,
    length: u64,
    space: &Space,
) -> SearchResult<Option<Recurrence>> {
    let filled_board = space.board().filter(|board| {
        let cells = (board.width() as u64).saturating_mul(board.height() as u64);
        cells <= SMALL_BOARD || cells / CELLS_PER_LIVE_CELL <= probe.population()
    });
    match filled_board.map(Window::from) {
        Some(board) => find_recurrence(probe, length, space.background_period, |probe| {
            let cells = Raster::copy(probe.cells(), &board, space.rule().states(), probe.budget())?;
            Ok(Some(Sighting { cells, place: Point::default() }))
        }),
        None => find_recurrence(probe, length, space.background_period, |probe| {
            Ok(Some(Sighting::of(space.list(probe)?, space)))
        }),
    }
}

/// The divisors of a number, from 1 up to the number itself.
pub(crate) fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|divisor| number.is_multiple_of(*divisor));
    let mut all: Vec<_> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}
