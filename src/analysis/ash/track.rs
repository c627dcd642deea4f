//! Whether two moving objects ever collide, and when.
//!
//! An object is replaced by its [`Track`]: a rectangle that holds all of its cells at all times, and glides at a steady
//! speed. Two tracks are *within reach* if a cell of one could be at most `reach` cells from a cell of the other, both
//! across and down. So the question is asked for each axis alone, and there it is a matter of dividing a distance by a
//! speed. The tracks collide at the times that are among the answers for both axes.
//!
//! Take a reach of 2, a 3x3 track A that goes one cell right and down in 4 generations, and a 2x2 track B that stays:
//!
//! ```text
//!       0  2       10
//!     0 AAA
//!       AAA
//!     2 AAA
//!          \
//!           v
//!     6            BB
//!                  BB
//! ```
//!
//! - Across, A's last column is 2 and B's first is 10, so A comes within reach when it has moved 6 cells. A's first
//!   column is 0 and B's last is 11, so it stays within reach until it has moved 13. At a quarter of a cell in each
//!   generation, those are the times from 24 to 52.
//! - Down, it must have moved between 2 and 9 cells, which it has at the times from 8 to 36.
//!
//! Both hold from time 24 to time 36, and that is the encounter. With B four rows higher, the times for down would end
//! at 20, and A would pass below it.
//!
//! If both tracks move, the first is looked at from the second, which leaves the difference of their velocities.
//! Speeds are kept as fractions, so every answer is exact, however far off the collision is. Nothing overflows as long
//! as coordinates and the reach are within 2^61, and a velocity's numbers times the other's are below 2^62.

use std::ops::{Range, RangeInclusive};

use num_integer::Integer;

use crate::analysis::period::orbit::Velocity;
use crate::base::geometry::{Point, Rect};

/// Some whole generations in a row, counted from time 0. Those below 0 are in the past.
type Times = RangeInclusive<i128>;

const ALWAYS: Times = i128::MIN..=i128::MAX;

/// A rectangle that glides at a steady speed. Between whole periods it lies a fraction of a cell off the grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// Where the rectangle is at time 0.
    pub bounding_box: Rect,
    pub velocity: Velocity,
}

impl Track {
    pub fn still(bounding_box: Rect) -> Self {
        Self { bounding_box, velocity: Velocity::STILL }
    }

    pub fn moves(&self) -> bool {
        self.velocity.moves()
    }

    /// Whether the two tracks are within `reach` at time 0 or later.
    pub fn meets(&self, other: &Self, reach: Point) -> bool {
        // Most pairs are apart and getting no closer, which can be seen without the divisions of an encounter.
        if self.approaches(other, reach).iter().any(Approach::stays_apart) {
            return false;
        }
        self.encounter(other, reach).is_some_and(|times| *times.end() >= 0)
    }

    /// All the times, past and future, at which the two tracks are within `reach`; `None` if they never are.
    pub fn encounter(&self, other: &Self, reach: Point) -> Option<Times> {
        let [across, down] = self.approaches(other, reach);
        let across = across.times()?;
        let down = down.times()?;
        let first = *across.start().max(down.start());
        let last = *across.end().min(down.end());
        (first <= last).then_some(first..=last)
    }

    /// How this track approaches the other: across, and down.
    fn approaches(&self, other: &Self, reach: Point) -> [Approach; 2] {
        [Approach::new(self.across(), other.across(), reach.x), Approach::new(self.down(), other.down(), reach.y)]
    }

    fn across(&self) -> Motion {
        let Rect { left, right, .. } = self.bounding_box;
        Motion { covers: left..right, cells: self.velocity.right, generations: self.velocity.generations }
    }

    fn down(&self) -> Motion {
        let Rect { top, bottom, .. } = self.bounding_box;
        Motion { covers: top..bottom, cells: self.velocity.down, generations: self.velocity.generations }
    }
}

/// A track along one axis.
struct Motion {
    /// The columns, or the rows, that it covers at time 0.
    covers: Range<i64>,
    /// It goes this many `cells` in this many `generations`.
    cells: i64,
    generations: i64,
}

/// One track's motion along one axis, as seen from another track.
struct Approach {
    /// The two are within reach while the distance that the first has moved, since time 0, is in this range.
    near: RangeInclusive<i64>,
    /// The first gains this many `cells` on the second in this many `generations`.
    cells: i64,
    generations: i64,
}

impl Approach {
    fn new(own: Motion, other: Motion, reach: i64) -> Self {
        let own_last = own.covers.end - 1;
        let other_last = other.covers.end - 1;
        Self {
            near: other.covers.start - own_last - reach..=other_last - own.covers.start + reach,
            // a/b - c/d = (ad - cb)/bd
            cells: own.cells * other.generations - other.cells * own.generations,
            generations: own.generations * other.generations,
        }
    }

    /// Whether the two are out of reach at time 0, and get no closer afterwards.
    fn stays_apart(&self) -> bool {
        let other_is_ahead = *self.near.start() > 0;
        let other_is_behind = *self.near.end() < 0;
        (other_is_ahead && self.cells <= 0) || (other_is_behind && self.cells >= 0)
    }

    /// The times at which the two are within reach along this axis. The range is empty if they pass each other between
    /// one generation and the next.
    fn times(&self) -> Option<Times> {
        // The distance at which they come within reach, and that at which they leave it.
        let (enters, leaves) = match self.cells {
            0 => return self.near.contains(&0).then_some(ALWAYS),
            1.. => (*self.near.start(), *self.near.end()),
            _ => (*self.near.end(), *self.near.start()),
        };
        // Time is distance * generations / cells, and only whole generations count, so both ends are rounded inwards.
        let cells = i128::from(self.cells);
        let generations = i128::from(self.generations);
        let first = Integer::div_ceil(&(i128::from(enters) * generations), &cells);
        let last = Integer::div_floor(&(i128::from(leaves) * generations), &cells);
        Some(first..=last)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::base::geometry::MAX_SIDE;

    const REACH: Point = Point::new(2, 2);

    /// A square with its corner at `(x, y)`, which goes `(right, down)` in each `period`.
    fn square(side: i64, (x, y): (i64, i64), (right, down): (i64, i64), period: u64) -> Track {
        let bounding_box = Rect::new(Point::new(x, y), side, side);
        Track { bounding_box, velocity: Velocity::new(Point::new(right, down), period) }
    }

    fn block(x: i64, y: i64) -> Track {
        Track::still(Rect::new(Point::new(x, y), 2, 2))
    }

    fn glider(x: i64, y: i64) -> Track {
        square(3, (x, y), (1, 1), 4)
    }

    /// Checks both questions, from both sides.
    #[track_caller]
    fn assert_encounter(a: Track, b: Track, times: Option<Times>, meets: bool) {
        for (own, other) in [(a, b), (b, a)] {
            assert_eq!(own.encounter(&other, REACH), times);
            assert_eq!(own.meets(&other, REACH), meets);
        }
    }

    #[test]
    fn the_example_of_the_module_holds() {
        assert_encounter(glider(0, 0), block(10, 6), Some(24..=36), true);
        assert_encounter(glider(0, 0), block(10, 2), None, false);
    }

    #[test]
    fn head_on_the_speeds_add_up() {
        // From column 2 to column 100 is 98 cells, of which 96 must go, at one in each generation. They part when the
        // first has its column 0 two cells beyond the other's 102.
        let eastbound = square(3, (0, 0), (2, 0), 4);
        assert_encounter(eastbound, square(3, (100, 0), (-2, 0), 4), Some(96..=104), true);
        // Gliders close in at half that speed, on both axes.
        assert_encounter(glider(0, 0), square(3, (100, 100), (-1, -1), 4), Some(192..=208), true);
    }

    #[test]
    fn on_parallel_lanes_the_distance_between_the_lanes_decides() {
        // The fast one gains 1/2 - 1/7 = 5/14 of a cell in a generation. 96 cells take 268.8, and 104 take 291.2.
        let fast = square(3, (0, 0), (2, 0), 4);
        let slow = |x, y| square(3, (x, y), (1, 0), 7);
        assert_encounter(fast, slow(100, 4), Some(269..=291), true);
        assert_encounter(fast, slow(100, -4), Some(269..=291), true);
        assert_encounter(fast, slow(100, 5), None, false);
        assert_encounter(fast, slow(100, -5), None, false);
    }

    #[test]
    fn with_the_same_velocity_it_is_always_or_never() {
        assert_encounter(glider(0, 0), glider(4, 4), Some(ALWAYS), true);
        assert_encounter(glider(0, 0), glider(5, 4), None, false);
        assert_encounter(glider(0, 0), square(3, (4, 5), (24, 24), 96), None, false);
        assert_encounter(block(0, 0), block(3, 0), Some(ALWAYS), true);
        assert_encounter(block(0, 0), block(4, 0), None, false);
    }

    #[test]
    fn one_cell_parts_a_graze_from_a_miss() {
        // Across, the glider must have moved 96 to 103 cells. Down, it is 103 to 110, or else 89 to 96.
        assert_encounter(glider(0, 0), block(100, 107), Some(412..=412), true);
        assert_encounter(glider(0, 0), block(100, 108), None, false);
        assert_encounter(glider(0, 0), block(100, 93), Some(384..=384), true);
        assert_encounter(glider(0, 0), block(100, 92), None, false);
    }

    #[test]
    fn paths_that_cross_at_different_times_do_not_meet() {
        // The first is at the crossing from time 96 to 104.
        let eastbound = square(3, (0, 0), (1, 0), 1);
        let southbound = |y| square(3, (100, y), (0, 1), 1);
        assert_encounter(eastbound, southbound(-108), Some(104..=104), true);
        assert_encounter(eastbound, southbound(-109), None, false);
    }

    #[test]
    fn an_encounter_in_the_past_is_no_meeting() {
        assert_encounter(glider(0, 0), block(-100, -100), Some(-416..=-388), false);
        // The last generation within reach is the present one, and then the one before it.
        let leaving = |x| square(3, (x, 0), (1, 0), 1);
        assert_encounter(leaving(3), block(0, 0), Some(-7..=0), true);
        assert_encounter(leaving(4), block(0, 0), Some(-8..=-1), false);
    }

    #[test]
    fn tracks_may_pass_between_two_generations() {
        // The cell is within reach after 13 to 18 cells, but is only ever seen at multiples of 10.
        assert_encounter(square(1, (0, 0), (10, 0), 1), block(15, 0), None, false);
    }

    #[test]
    fn huge_distances_and_periods_are_exact() {
        let far = MAX_SIDE;
        let cells = |distance: i64| i128::from(distance);
        assert_encounter(glider(0, 0), block(far, far + 7), Some(4 * cells(far + 3)..=4 * cells(far + 3)), true);
        assert_encounter(glider(0, 0), block(far, far + 8), None, false);

        // With periods p and p + 1, the first gains one cell in p(p + 1) generations.
        let period = 1 << 30;
        let chaser = square(3, (-far, 0), (1, 0), period);
        let chased = square(3, (far, 0), (1, 0), period + 1);
        let each = i128::from(period) * i128::from(period + 1);
        assert_encounter(chaser, chased, Some(cells(2 * far - 4) * each..=cells(2 * far + 4) * each), true);
    }

    #[test]
    fn across_a_finite_side_everything_is_within_reach() {
        let reach = Point::new(2, 2 * MAX_SIDE);
        assert_eq!(glider(0, 0).encounter(&block(100, MAX_SIDE / 2), reach), Some(384..=412));
    }

    /// No two of [`any_track`] that differ in velocity are within reach this far from time 0: they are at most 32 cells
    /// from parting, and one gains at least a cell in 42 generations.
    const HORIZON: i64 = 1400;

    fn any_track() -> impl Strategy<Value = Track> {
        let corner = (-10..=10_i64, -10..=10_i64);
        let size = (1..=6_i64, 1..=6_i64);
        let displacement = (-3..=3_i64, -3..=3_i64);
        (corner, size, displacement, 1..=7_u64).prop_map(|((x, y), (width, height), (right, down), period)| Track {
            bounding_box: Rect::new(Point::new(x, y), width, height),
            velocity: Velocity::new(Point::new(right, down), period),
        })
    }

    /// The times within the horizon at which the tracks are within reach, found by moving both, step by step.
    fn times_by_brute_force(a: Track, b: Track, reach: Point) -> Vec<i128> {
        // In units of this fraction of a cell, each step is a whole number.
        let unit = a.velocity.generations * b.velocity.generations;
        let step = |track: Track| {
            Point::new(track.velocity.right, track.velocity.down).times(unit / track.velocity.generations)
        };
        // The places of a track's first cell and its last one, as far back as the horizon.
        let start = |track: Track| {
            let Rect { left, top, right, bottom } = track.bounding_box;
            let corners = [Point::new(left, top), Point::new(right - 1, bottom - 1)];
            corners.map(|corner| corner.times(unit) - step(track).times(HORIZON))
        };
        let mut a_corners = start(a);
        let mut b_corners = start(b);
        let mut times = Vec::new();
        for time in -HORIZON..=HORIZON {
            let gaps = [b_corners[0] - a_corners[1], a_corners[0] - b_corners[1]];
            if gaps.iter().all(|gap| gap.x <= reach.x * unit && gap.y <= reach.y * unit) {
                times.push(time.into());
            }
            a_corners = a_corners.map(|corner| corner + step(a));
            b_corners = b_corners.map(|corner| corner + step(b));
        }
        times
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn encounters_are_those_of_brute_force(a in any_track(), b in any_track(), x in 1..=6_i64, y in 1..=6_i64) {
            let reach = Point::new(x, y);
            let wanted = times_by_brute_force(a, b, reach);
            let horizon = i128::from(HORIZON);
            let found: Vec<_> = match a.encounter(&b, reach) {
                Some(times) if times == ALWAYS => (-horizon..=horizon).collect(),
                Some(times) => times.collect(),
                None => Vec::new(),
            };
            prop_assert_eq!(&found, &wanted);
            prop_assert_eq!(a.meets(&b, reach), wanted.iter().any(|&time| time >= 0));
        }
    }
}
