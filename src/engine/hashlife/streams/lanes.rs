//! The proof that two layers do not meet.
//!
//! A *lane* is a line in the direction of travel. A square's lanes are those on which it has a live cell
//! in any generation of its longest step, as far as that cell can still affect the middle. For four
//! leaves they are found by running them. A larger square has the lanes of the nine and four squares
//! that its result is made from, since those cover it in every generation.
//!
//! If no cell's neighbourhood touches the lanes of both layers, every cell sees just what it would see
//! with one layer alone, so the result of both together is the union of their results. That holds under any rule.

use std::sync::{Mutex, PoisonError};

use super::block::{Block, GENERATIONS, LEAF_LEVEL, PERIOD};
use super::lane_cache::{Entry, LaneCache, LaneRange, NO_STREAM, UNKNOWN};
use crate::base::geometry::Point;
use crate::engine::hashlife::step::{Advance, Step, StepError};
use crate::pattern::store::set_bit_indices;
use crate::pattern::store::tree::{EMPTY, NodeId};

/// The lanes of a larger square would not fit an `i64`.
pub(super) const HIGHEST_LEVEL: u32 = 60;

/// Forward or backward at one of the pattern's velocities.
#[derive(Clone, Copy)]
struct Heading {
    velocity: Point,
    number: usize,
}

/// The lane of a place, for travel at a velocity in either direction.
fn lane(place: Point, velocity: Point) -> i64 {
    if velocity.x == 0 { place.x } else { place.y - velocity.y / velocity.x * place.x }
}

/// Whether no neighbourhood has cells on lanes of both.
fn are_apart(first: &[LaneRange], second: &[LaneRange], velocity: Point) -> bool {
    let reach = 2 * (velocity.x.signum().abs() + velocity.y.signum().abs());
    first.iter().all(|&(low, high)| {
        let nearest = second.partition_point(|other| other.1 + reach < low);
        second.get(nearest).is_none_or(|other| high + reach < other.0)
    })
}

impl Step<'_> {
    /// For each pair, whether its layers are streams that pass each other without meeting.
    pub(super) fn are_passing(
        &mut self,
        pairs: &[NodeId],
        level: u32,
        velocities: &[Point],
        cache: &Mutex<LaneCache>,
    ) -> Result<Vec<bool>, StepError> {
        let mut verdicts = vec![false; pairs.len()];
        // Four leaves are advanced sooner than their lanes are found.
        if !(LEAF_LEVEL + 2..=HIGHEST_LEVEL.min(self.exponent + 2)).contains(&level) {
            return Ok(verdicts);
        }
        let cache = &mut cache.lock().unwrap_or_else(PoisonError::into_inner);
        if !cache.fits_budget() {
            return Err(StepError::Full);
        }
        for (&pair, is_passing) in pairs.iter().zip(&mut verdicts) {
            let [first, second, ..] = self.nodes.children(pair);
            for (n, &velocity) in velocities.iter().enumerate().filter(|_| first != EMPTY && second != EMPTY) {
                let forward = Heading { velocity, number: 2 * n };
                let backward = Heading { velocity: Point::default() - velocity, number: 2 * n + 1 };
                if let Some(first) = self.lanes(cache, first, level, forward)?
                    && let Some(second) = self.lanes(cache, second, level, backward)?
                {
                    *is_passing |= are_apart(cache.ranges(first), cache.ranges(second), velocity);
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
    ) -> Result<Option<Entry>, StepError> {
        if cache.get(square, heading.number) == UNKNOWN {
            let is_no_stream = |&quarter: &NodeId| cache.get(quarter, heading.number) == NO_STREAM;
            let ranges = if level == LEAF_LEVEL + 1 {
                self.block_lanes(square, heading.velocity)
            } else if self.nodes.children(square).iter().any(is_no_stream) {
                None
            } else {
                self.lanes_of_parts(cache, square, level, heading)?
            };
            let entry = ranges.map_or(NO_STREAM, |ranges| cache.set_of(ranges));
            cache.insert(square, heading.number, entry);
        }
        Ok(Some(cache.get(square, heading.number)).filter(|&entry| entry != NO_STREAM))
    }

    fn block_lanes(&mut self, square: NodeId, velocity: Point) -> Option<Vec<LaneRange>> {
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
    ) -> Result<Option<Vec<LaneRange>>, StepError> {
        let (mut nine, mut four, mut ranges) = (self.list(), self.list(), Vec::with_capacity(32));
        // Adds the lanes of a grid of squares that lie `inset` eighths of the side inside the square.
        let mut add = |step: &mut Self, parts: &[NodeId], columns: i64, inset: i64| {
            for (n, &part) in (0..).zip(parts).filter(|(_, part)| **part != EMPTY) {
                let Some(lanes) = step.lanes(cache, part, level - 1, heading)? else { return Ok(false) };
                let eighths = Point::new(inset + n % columns * 2, inset + n / columns * 2);
                let offset = lane(eighths, heading.velocity) << (level - 3);
                ranges.extend(cache.ranges(lanes).iter().map(|(low, high)| (low + offset, high + offset)));
            }
            Ok::<_, StepError>(true)
        };
        self.overlapping_squares(&self.nodes.children(square), &mut nine)?;
        let mut is_stream = add(self, &nine, 3, 0)?;
        if is_stream {
            self.results(Advance, &mut nine, level - 1)?;
            self.join_nines(&nine, &mut four)?;
            is_stream = add(self, &four, 2, 1)?;
        }
        self.recycle([nine, four]);
        Ok(is_stream.then_some(ranges))
    }
}
