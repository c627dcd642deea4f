//! An orbit at a place, and whether two of them ever meet.

use std::ops::RangeInclusive;

use num_integer::Integer;

use crate::analysis::period::orbit::{Orbit, OrbitId, Orbits};
use crate::base::geometry::{Point, Rect};
use crate::pattern::store::CellRun;

/// Cells that repeat when left alone. Time 0 is when they were found, in their orbit's first phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    pub orbit: OrbitId,
    pub place: Point,
    pub track: Track,
}

impl Component {
    pub fn new(id: OrbitId, orbit: &Orbit, place: Point) -> Self {
        Self {
            orbit: id,
            place,
            track: Track { bounding_box: orbit.bounding_box.moved(place), velocity: orbit.velocity },
        }
    }

    /// Makes time 0 this many generations later, which must be whole periods.
    pub fn travel(&mut self, generations: i64) {
        let Track { bounding_box, velocity: (right, down, time) } = self.track;
        let way = Point::new(right * generations / time, down * generations / time);
        self.place = self.place + way;
        self.track.bounding_box = bounding_box.moved(way);
    }

    /// The cells at any time, earlier ones included, if nothing disturbs them.
    pub fn cells_at<'a>(&self, orbits: &'a Orbits, time: i64) -> impl Iterator<Item = CellRun> + use<'a> {
        let orbit = &orbits[self.orbit];
        let (periods, phase) = time.div_mod_floor(&(orbit.period() as i64));
        orbit.phases[phase as usize].shifted(self.place + orbit.displacement.times(periods))
    }
}

/// A rectangle that glides at a steady speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// Where it is at time 0.
    pub bounding_box: Rect,
    /// As an [`Orbit`]'s.
    pub velocity: (i64, i64, i64),
}

impl Track {
    pub fn still(bounding_box: Rect) -> Self {
        Self { bounding_box, velocity: (0, 0, 1) }
    }

    pub fn moves(&self) -> bool {
        (self.velocity.0, self.velocity.1) != (0, 0)
    }

    /// Whether the two come within `reach` at time 0 or later.
    pub fn meets(&self, other: &Self, reach: Point) -> bool {
        !self.approach(other, reach).iter().any(Approach::is_parting)
            && self.encounter(other, reach).is_some_and(|times| *times.end() >= 0)
    }

    /// A span of time outside which the two are never within `reach`; `None` if they never are.
    pub fn encounter(&self, other: &Self, reach: Point) -> Option<RangeInclusive<i128>> {
        let [across, down] = self.approach(other, reach);
        let (across, down) = (across.times()?, down.times()?);
        Some(*across.start().max(down.start())..=*across.end().min(down.end())).filter(|times| !times.is_empty())
    }

    fn approach(&self, other: &Self, reach: Point) -> [Approach; 2] {
        let ((a, (ax, ay, a_time)), (b, (bx, by, b_time))) =
            ((self.bounding_box, self.velocity), (other.bounding_box, other.velocity));
        let along = |ahead: i64, behind: i64, a_step: i64, b_step: i64, reach: i64| Approach {
            near: ahead + 1 - reach..=behind - 1 + reach,
            cells: a_step * b_time - b_step * a_time,
            generations: a_time * b_time,
        };
        [
            along(b.left - a.right, b.right - a.left, ax, bx, reach.x),
            along(b.top - a.bottom, b.bottom - a.top, ay, by, reach.y),
        ]
    }
}

/// One track's motion along one axis, as seen from another.
struct Approach {
    /// How far it must have moved for the two to be within reach.
    near: RangeInclusive<i64>,
    cells: i64,
    generations: i64,
}

impl Approach {
    fn is_parting(&self) -> bool {
        (*self.near.start() > 0 && self.cells <= 0) || (*self.near.end() < 0 && self.cells >= 0)
    }

    fn times(&self) -> Option<RangeInclusive<i128>> {
        let scaled = |distance: &i64| i128::from(*distance) * i128::from(self.generations);
        let (first, last, cells) = (scaled(self.near.start()), scaled(self.near.end()), i128::from(self.cells));
        let (first, last) = match self.cells {
            0 => return self.near.contains(&0).then_some(i128::MIN..=i128::MAX),
            1.. => (first, last),
            _ => (last, first),
        };
        Some(Integer::div_ceil(&first, &cells)..=Integer::div_floor(&last, &cells))
    }
}
