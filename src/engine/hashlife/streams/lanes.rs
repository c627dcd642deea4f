//! The proof that two layers do not meet.
//!
//! A *lane* is a line in the direction of travel. A square's lanes are those on which it has a live cell
//! in any generation of its longest step, as far as that cell can still affect the middle. For four
//! leaves they are found by running them. A larger square has the lanes of the nine and four squares
//! that its result is made from, since those cover it in every generation.
//!
//! If no cell's neighbourhood touches the lanes of both layers, every cell sees just what it would see
//! with one layer alone, so the result of both together is the union of their results. That holds under any rule.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::block::{Block, GENERATIONS, LEAF_LEVEL, PERIOD};
use crate::base::geometry::Point;
use crate::base::{Budget, Reservation};
use crate::engine::hashlife::step::{Advance, Step, StepError};
use crate::pattern::store::set_bit_indices;
use crate::pattern::store::tree::{EMPTY, NodeId};

/// The level of the largest square whose lanes can be found. Those of a larger one would not fit an `i64`.
pub(super) const HIGHEST_LEVEL: u32 = 60;

/// Forward or backward at one of the pattern's velocities.
#[derive(Clone, Copy)]
struct Heading {
    velocity: Point,
    /// Its place in the cache: twice the velocity's number, and one more for backward.
    number: usize,
}

/// The lane of a place, for travel at a velocity in either direction.
fn lane(place: Point, velocity: Point) -> i64 {
    if velocity.x == 0 { place.x } else { place.y - velocity.y / velocity.x * place.x }
}

/// Whether two sets of lanes are so far apart that no 3x3 square touches both.
fn are_apart(first: &[LaneRange], second: &[LaneRange], velocity: Point) -> bool {
    let reach = 2 * (velocity.x.signum().abs() + velocity.y.signum().abs());
    first.iter().all(|&(low, high)| {
        let nearest = second.partition_point(|other| other.1 + reach < low);
        second.get(nearest).is_none_or(|other| high + reach < other.0)
    })
}

/// For each pair, whether its layers are streams that pass each other without meeting.
pub(super) fn are_passing(
    step: &mut Step<'_>,
    pairs: &[NodeId],
    level: u32,
    velocities: &[Point],
    cache: &Mutex<LaneCache>,
) -> Result<Vec<bool>, StepError> {
    let mut verdicts = vec![false; pairs.len()];
    // The smallest squares are left out, as advancing four leaves takes less time than finding their lanes. So are
    // squares whose longest step is longer than this one, since lanes are found from the results of that step.
    if !(LEAF_LEVEL + 2..=HIGHEST_LEVEL.min(step.exponent + 2)).contains(&level) {
        return Ok(verdicts);
    }
    let cache = &mut *cache.lock().unwrap_or_else(PoisonError::into_inner);
    if !cache.fits_budget() {
        return Err(StepError::Full);
    }
    let mut finder = LaneFinder { step, cache };
    for (&pair, is_passing) in pairs.iter().zip(&mut verdicts) {
        let [first, second, ..] = finder.step.nodes.children(pair);
        if first == EMPTY || second == EMPTY {
            continue;
        }
        for (n, &velocity) in velocities.iter().enumerate() {
            let forward = Heading { velocity, number: 2 * n };
            let backward = Heading { velocity: Point::default() - velocity, number: 2 * n + 1 };
            if let Some(first) = finder.lanes(first, level, forward)?
                && let Some(second) = finder.lanes(second, level, backward)?
            {
                *is_passing |= are_apart(finder.cache.ranges(first), finder.cache.ranges(second), velocity);
            }
        }
    }
    Ok(verdicts)
}

/// Finds the lanes of squares, with the help of a step that works out their results.
struct LaneFinder<'a, 'step> {
    step: &'a mut Step<'step>,
    cache: &'a mut LaneCache,
}

impl LaneFinder<'_, '_> {
    /// The lanes of a square, if all that it does is move at this heading. Anything else might give off spaceships
    /// that belong in the other layer, and would be costly to run without that layer.
    fn lanes(&mut self, square: NodeId, level: u32, heading: Heading) -> Result<Option<Entry>, StepError> {
        if self.cache.get(square, heading.number) == UNKNOWN {
            let is_no_stream = |&quarter: &NodeId| self.cache.get(quarter, heading.number) == NO_STREAM;
            let ranges = if level == LEAF_LEVEL + 1 {
                self.block_lanes(square, heading.velocity)
            } else if self.step.nodes.children(square).iter().any(is_no_stream) {
                None
            } else {
                self.lanes_of_parts(square, level, heading)?
            };
            let entry = ranges.map_or(NO_STREAM, |ranges| self.cache.set_of(ranges));
            self.cache.insert(square, heading.number, entry);
        }
        Ok(Some(self.cache.get(square, heading.number)).filter(|&entry| entry != NO_STREAM))
    }

    /// The lanes of four leaves, found by running them. `None` if they do not simply move at the velocity.
    fn block_lanes(&mut self, square: NodeId, velocity: Point) -> Option<Vec<LaneRange>> {
        let Step { nodes, kernel, scratch, .. } = self.step;
        let kernel = kernel.bits();
        nodes.read_leaves(&nodes.children(square), &mut scratch.quarters);
        let mut block = Block::of_quarters(&scratch.quarters);
        let periods = i64::from(GENERATIONS / PERIOD);
        let offset = Point::new(periods * velocity.x, periods * velocity.y);
        if block.after(GENERATIONS, kernel).middle() != block.middle_after_move(offset) {
            return None;
        }
        // After `n` generations, the outer `n` cells are invalid, and can no longer affect the middle.
        let mut visited = [0; 64];
        for invalid in 0..GENERATIONS as usize {
            let valid_columns = u64::MAX << invalid & u64::MAX >> invalid;
            (invalid..64 - invalid).for_each(|y| visited[y] |= block.0[y] & valid_columns);
            block = block.after(1, kernel);
        }
        let cells = (0..).zip(visited).flat_map(|(y, row)| set_bit_indices(row).map(move |x| Point::new(x as i64, y)));
        Some(cells.map(|cell| (lane(cell, velocity), lane(cell, velocity))).collect())
    }

    /// The lanes of the nine and the four squares that a square's result is made from. `None` if any is no stream.
    fn lanes_of_parts(
        &mut self,
        square: NodeId,
        level: u32,
        heading: Heading,
    ) -> Result<Option<Vec<LaneRange>>, StepError> {
        let mut nine = self.step.list();
        let mut four = self.step.list();
        let mut ranges = Vec::with_capacity(32);
        // Adds the lanes of a grid of squares that starts `inset` eighths of the side inside the square, and says
        // whether all of them are streams.
        let mut add = |finder: &mut Self, parts: &[NodeId], columns: i64, inset: i64| {
            for (n, &part) in (0..).zip(parts).filter(|(_, part)| **part != EMPTY) {
                let Some(lanes) = finder.lanes(part, level - 1, heading)? else { return Ok(false) };
                let eighths = Point::new(inset + n % columns * 2, inset + n / columns * 2);
                let offset = lane(eighths, heading.velocity) << (level - 3);
                ranges.extend(finder.cache.ranges(lanes).iter().map(|(low, high)| (low + offset, high + offset)));
            }
            Ok::<_, StepError>(true)
        };
        self.step.overlapping_squares(&self.step.nodes.children(square), &mut nine)?;
        let mut is_stream = add(self, &nine, 3, 0)?;
        if is_stream {
            self.step.results(Advance, &mut nine, level - 1)?;
            self.step.join_nines(&nine, &mut four)?;
            is_stream = add(self, &four, 2, 1)?;
        }
        self.step.recycle([nine, four]);
        Ok(is_stream.then_some(ranges))
    }
}

/// Beyond this many ranges, the narrowest gaps between them are filled.
const MAX_RANGES: usize = 64;
/// The memory for a set of lanes, apart from its ranges.
const SET_BYTES: usize = 128;

/// The first and the last of some neighbouring lanes, measured from a square's top left cell.
type LaneRange = (i64, i64);

/// What the cache knows of a square: the number of its set of lanes, or one of the two constants below.
type Entry = u32;
const UNKNOWN: Entry = 0;
const NO_STREAM: Entry = 1;

/// What is known about the lanes of squares.
pub(super) struct LaneCache {
    /// For each heading, an entry for each square. A hash table would miss the processor's cache far more often.
    entries: [Vec<Entry>; 8],
    /// Many squares have the same lanes, so each set is kept once.
    sets: Vec<Arc<[LaneRange]>>,
    numbers: HashMap<Arc<[LaneRange]>, Entry>,
    set_bytes: usize,
    memory: Reservation,
}

impl LaneCache {
    pub fn new(budget: &Budget) -> Self {
        let (entries, numbers) = Default::default();
        Self { entries, sets: vec![Arc::default(); 2], numbers, set_bytes: 0, memory: budget.reservation() }
    }

    fn get(&self, square: NodeId, heading: usize) -> Entry {
        self.entries[heading].get(square as usize).copied().unwrap_or(UNKNOWN)
    }

    fn insert(&mut self, square: NodeId, heading: usize, entry: Entry) {
        let entries = &mut self.entries[heading];
        entries.resize(entries.len().max(square as usize + 1), UNKNOWN);
        entries[square as usize] = entry;
    }

    /// The ranges of a set. They are in order, with gaps between them.
    fn ranges(&self, entry: Entry) -> &[LaneRange] {
        &self.sets[entry as usize]
    }

    /// The set that has at least the lanes of these ranges. It may have more, to keep the ranges few, which is safe: it
    /// can only make two layers seem to meet when they do not.
    fn set_of(&mut self, mut ranges: Vec<LaneRange>) -> Entry {
        ranges.sort_unstable();
        for gap in (0..).map(|power| 1 << power) {
            ranges.dedup_by(|next, last| {
                let is_joined = next.0 - last.1 <= gap;
                last.1 = if is_joined { last.1.max(next.1) } else { last.1 };
                is_joined
            });
            if ranges.len() <= MAX_RANGES {
                break;
            }
        }
        self.numbers.get(&ranges[..]).copied().unwrap_or_else(|| {
            let set = Arc::<[LaneRange]>::from(ranges);
            let number = self.sets.len() as Entry;
            self.set_bytes += SET_BYTES + size_of_val(&*set);
            self.sets.push(set.clone());
            self.numbers.insert(set, number);
            number
        })
    }

    /// Whether the budget has room for what the cache has grown to.
    fn fits_budget(&mut self) -> bool {
        let entries: usize = self.entries.iter().map(Vec::capacity).sum();
        self.memory.grow_to((entries * size_of::<Entry>() + self.set_bytes) as f64).is_ok()
    }
}
