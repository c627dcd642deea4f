//! The proof that two layers do not meet.
//!
//! A *lane* is a line in the direction of travel. A square's lanes are those on which it has a live cell
//! in any generation of its longest step, as far as that cell can still affect the middle. For four
//! leaves they are found by running them. A larger square has the lanes of the nine and four squares
//! that its result is made from, since those cover it in every generation.
//!
//! If no cell's neighbourhood touches the lanes of both layers, every cell sees just what it would see
//! with one layer alone, so the result of both together is the union of their results. That holds under any rule.

use std::sync::{Arc, PoisonError};

use foldhash::{HashMap, HashSet};

use super::block::{Block, GENERATIONS, LEAF_LEVEL, PERIOD};
use crate::budget::{Budget, Reservation};
use crate::engine::hashlife::step::{Operation, Step, StepError};
use crate::geometry::Point;
use crate::pattern::run::set_bit_indices;
use crate::pattern::tree::{EMPTY, NodeId};

/// The lanes of a larger square would not fit an `i64`.
pub(super) const HIGHEST_LEVEL: u32 = 60;
/// Beyond so many ranges, the narrowest gaps between them are filled.
const MOST_RANGES: usize = 64;
/// The memory for an entry of the cache, while its table doubles.
const ENTRY_BYTES: usize = 96;

/// The first and last of each range of lanes, in order, measured from a square's top left cell.
type Lanes = Arc<[(i64, i64)]>;

/// Forward or backward at one of the pattern's velocities.
#[derive(Clone, Copy)]
struct Heading {
    velocity: Point,
    /// A different bit for each.
    bit: u8,
}

pub(super) struct LaneCache {
    /// By square and heading, for the squares that are streams.
    known: HashMap<(NodeId, u8), Lanes>,
    /// For each square, the headings in which it is known not to be one. That is true of most.
    ruled_out: Vec<u8>,
    /// Many squares have the same lanes.
    distinct: HashSet<Lanes>,
    range_count: usize,
    memory: Reservation,
}

impl LaneCache {
    pub fn new(budget: &Budget) -> Self {
        let (known, distinct) = Default::default();
        Self { known, ruled_out: Vec::new(), distinct, range_count: 0, memory: budget.reservation() }
    }

    fn is_ruled_out(&self, square: NodeId, heading: Heading) -> bool {
        self.ruled_out.get(square as usize).is_some_and(|bits| bits & heading.bit != 0)
    }

    fn rule_out(&mut self, square: NodeId, heading: Heading) {
        self.ruled_out.resize(self.ruled_out.len().max(square as usize + 1), 0);
        self.ruled_out[square as usize] |= heading.bit;
    }

    /// Sorts and joins ranges.
    fn intern(&mut self, mut ranges: Vec<(i64, i64)>) -> Lanes {
        ranges.sort_unstable();
        for gap in (0..).map(|power| 1 << power) {
            ranges.dedup_by(|next, last| {
                let is_joined = next.0 - last.1 <= gap;
                last.1 = if is_joined { last.1.max(next.1) } else { last.1 };
                is_joined
            });
            if ranges.len() <= MOST_RANGES {
                break;
            }
        }
        self.distinct.get(&ranges[..]).cloned().unwrap_or_else(|| {
            let lanes = Lanes::from(ranges);
            self.range_count += lanes.len();
            self.distinct.insert(lanes.clone());
            lanes
        })
    }

    /// Empties the cache if the memory has no room for it.
    fn keep_within_budget(&mut self) {
        let entries = self.known.len() + self.distinct.len();
        let bytes = entries * ENTRY_BYTES + self.ruled_out.capacity() + self.range_count * size_of::<[i64; 2]>();
        if bytes as f64 > self.memory.bytes() && self.memory.resize(1.25 * bytes as f64).is_err() {
            *self = Self::new(&self.memory.budget().clone());
        }
    }
}

/// The lane of a place, for travel at a velocity in either direction.
fn lane(place: Point, velocity: Point) -> i64 {
    if velocity.x == 0 { place.x } else { place.y - velocity.y / velocity.x * place.x }
}

/// Whether no neighbourhood has cells on lanes of both.
fn are_apart(first: &[(i64, i64)], second: &[(i64, i64)], velocity: Point) -> bool {
    let reach = 2 * (velocity.x.signum().abs() + velocity.y.signum().abs());
    first.iter().all(|&(low, high)| {
        let nearest = second.partition_point(|other| other.1 + reach < low);
        second.get(nearest).is_none_or(|other| high + reach < other.0)
    })
}

impl Step<'_> {
    /// For each pair, whether its layers are streams that pass each other without meeting.
    pub(super) fn are_passing(&mut self, pairs: &[NodeId], level: u32) -> Result<Vec<bool>, StepError> {
        let (streams, mut verdicts) = (self.streams, vec![false; pairs.len()]);
        // Four leaves are advanced sooner than their lanes are found.
        if !(LEAF_LEVEL + 2..=HIGHEST_LEVEL.min(self.exponent + 2)).contains(&level) {
            return Ok(verdicts);
        }
        let cache = &mut streams.lanes.lock().unwrap_or_else(PoisonError::into_inner);
        cache.keep_within_budget();
        for (&pair, is_passing) in pairs.iter().zip(&mut verdicts) {
            let [first, second, ..] = self.nodes.children(pair);
            for (n, &velocity) in streams.velocities.iter().enumerate().filter(|_| first != EMPTY && second != EMPTY) {
                let forward = Heading { velocity, bit: 1 << (2 * n) };
                let backward = Heading { velocity: Point::default() - velocity, bit: 2 << (2 * n) };
                if let Some(first) = self.lanes(cache, first, level, forward)?
                    && let Some(second) = self.lanes(cache, second, level, backward)?
                {
                    *is_passing |= are_apart(&first, &second, velocity);
                }
            }
        }
        Ok(verdicts)
    }

    /// The lanes of a square, if it only moves in this way. Anything else might give off spaceships
    /// that belong in the other layer, and would be costly to run without that layer.
    fn lanes(
        &mut self,
        cache: &mut LaneCache,
        square: NodeId,
        level: u32,
        heading: Heading,
    ) -> Result<Option<Lanes>, StepError> {
        let is_block = level == LEAF_LEVEL + 1;
        let is_ruled_out = |square: &NodeId| cache.is_ruled_out(*square, heading);
        let ranges = if is_ruled_out(&square) || !is_block && self.nodes.children(square).iter().any(is_ruled_out) {
            None
        } else if let Some(lanes) = cache.known.get(&(square, heading.bit)) {
            return Ok(Some(lanes.clone()));
        } else if is_block {
            self.block_lanes(square, heading.velocity)
        } else {
            self.lanes_of_parts(cache, square, level, heading)?
        };
        let lanes = ranges.map(|ranges| cache.intern(ranges));
        match &lanes {
            Some(lanes) => _ = cache.known.insert((square, heading.bit), lanes.clone()),
            None => cache.rule_out(square, heading),
        }
        Ok(lanes)
    }

    fn block_lanes(&mut self, square: NodeId, velocity: Point) -> Option<Vec<(i64, i64)>> {
        let kernel = self.kernel.bits();
        self.nodes.read_leaves(&self.nodes.children(square), &mut self.scratch.quarters);
        let mut block = Block::of_quarters(&self.scratch.quarters);
        let periods = i64::from(GENERATIONS / PERIOD);
        let offset = Point::new(periods * velocity.x, periods * velocity.y);
        if block.after(GENERATIONS, kernel).middle() != block.middle_after_move(offset) {
            return None;
        }
        let mut visited = [0; 64];
        for spoilt in 0..GENERATIONS as usize {
            (spoilt..64 - spoilt).for_each(|y| visited[y] |= block.0[y] & u64::MAX << spoilt & u64::MAX >> spoilt);
            block = block.after(1, kernel);
        }
        let cells = (0..).zip(visited).flat_map(|(y, row)| set_bit_indices(row).map(move |x| Point::new(x as i64, y)));
        Some(cells.map(|cell| (lane(cell, velocity), lane(cell, velocity))).collect())
    }

    fn lanes_of_parts(
        &mut self,
        cache: &mut LaneCache,
        square: NodeId,
        level: u32,
        heading: Heading,
    ) -> Result<Option<Vec<(i64, i64)>>, StepError> {
        let (mut nine, mut four, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        // Adds the lanes of a grid of squares that lie `inset` eighths of the side inside the square.
        let mut add = |step: &mut Self, parts: &[NodeId], columns: i64, inset: i64| {
            for (n, &part) in (0..).zip(parts).filter(|(_, part)| **part != EMPTY) {
                let Some(lanes) = step.lanes(cache, part, level - 1, heading)? else { return Ok(false) };
                let eighths = Point::new(inset + n % columns * 2, inset + n / columns * 2);
                let offset = lane(eighths, heading.velocity) << (level - 3);
                ranges.extend(lanes.iter().map(|(low, high)| (low + offset, high + offset)));
            }
            Ok::<_, StepError>(true)
        };
        self.overlapping_squares(&self.nodes.children(square), &mut nine)?;
        if !add(self, &nine, 3, 0)? {
            return Ok(None);
        }
        self.results(Operation::Advance, &mut nine, level - 1)?;
        self.join_nines(&nine, &mut four)?;
        Ok(add(self, &four, 2, 1)?.then_some(ranges))
    }
}
