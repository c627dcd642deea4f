//! Noticing that something comes back, while looking at few generations.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Window};
use crate::pattern::store::Raster;

/// No stride is longer, which bounds the fingerprints that are kept.
const LONGEST_STRIDE: u64 = 1 << 20;

/// Strides are multiples of this: every background period divides it, and sleeping tiles stay asleep.
const EVEN_STRIDE: u64 = 8;

/// Something that has come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recurrence {
    /// A time at which it is as it will be one period later.
    pub time: u64,
    pub period: u64,
    pub displacement: Point,
}

/// Advances a probe by about `length` generations, or until what `look` sees has come back. `look`
/// gives a place and what lies there, or `None` to end the search.
///
/// If the probe is on a cycle of at most `length` generations, this finds it. It takes about
/// √length short steps and as many long ones, and every period is a number of long steps less a
/// number of short ones. Fingerprints only suggest a multiple of the period: the cells decide.
pub(crate) fn find_recurrence<T: Hash + Eq>(
    probe: &mut Probe,
    length: u64,
    background_period: u64,
    mut look: impl FnMut(&Probe) -> SearchResult<Option<(Point, T)>>,
) -> SearchResult<Option<Recurrence>> {
    let start = probe.time();
    let stride = length.isqrt().clamp(1, LONGEST_STRIDE).next_multiple_of(EVEN_STRIDE);
    let short_steps = (0..stride).step_by(background_period as usize);
    let long_steps = (stride..length + stride).step_by(stride as usize);
    let (mut seen, mut memory) = (HashMap::new(), probe.budget().reservation());
    for time in short_steps.chain(long_steps).map(|step| start + step) {
        if time < probe.time() {
            continue;
        }
        probe.advance_to(time)?;
        let Some((place, cells)) = look(probe)? else { break };
        let fingerprint = FixedState::default().hash_one(&cells);
        for period in
            seen.get(&fingerprint).map_or(Vec::new(), |earlier| divisors((time - earlier) / background_period))
        {
            let period = period * background_period;
            probe.advance_to(time + period)?;
            if let Some((moved, _)) = look(probe)?.filter(|(_, later)| *later == cells) {
                return Ok(Some(Recurrence { time, period, displacement: moved - place }));
            }
        }
        if (seen.len() as u64) < 2 * LONGEST_STRIDE {
            memory.grow_to(3.0 * seen.allocation_size() as f64)?;
            seen.insert(fingerprint, time);
        }
    }
    Ok(None)
}

/// In ascending order.
pub(in crate::analysis) fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|divisor| number.is_multiple_of(*divisor));
    let mut all: Vec<_> = small.flat_map(|divisor| [divisor, number / divisor]).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// A finite board of up to this many cells is always compared whole.
const SMALL_BOARD: u64 = 1 << 18;

/// All the cells of one generation.
#[derive(Hash, PartialEq, Eq)]
pub(crate) enum Whole {
    Board(Raster),
    Listed(Shape),
}

/// Copies whole generations in the way that costs least.
pub(crate) struct Copier<'a> {
    space: &'a Space,
    /// The board, unless it is infinite or nearly empty.
    board: Option<Window>,
}

impl<'a> Copier<'a> {
    pub fn new(space: &'a Space, start: &Probe) -> Self {
        let is_filled = |cells: u64| cells <= SMALL_BOARD || cells / 256 <= start.population();
        let board = space.board().filter(|area| is_filled((area.width() as u64).saturating_mul(area.height() as u64)));
        Self { space, board: board.map(Window::from) }
    }

    /// The cells, and their place along the infinite sides.
    pub fn copy(&self, probe: &Probe) -> SearchResult<(Point, Whole)> {
        let Some(board) = &self.board else {
            let mut shape = self.space.list(probe)?;
            return Ok((self.space.normalize(&mut shape), Whole::Listed(shape)));
        };
        Ok((
            Point::default(),
            Whole::Board(Raster::copy(probe.cells(), board, self.space.rule().states(), probe.budget())?),
        ))
    }
}
