//! Where the core of a pattern is: all but its escaping spaceships. This is judged, not proved.
//!
//! A camera that fits the whole pattern would follow the first glider out, and shrink the rest to a dot. But a glider
//! that goes on to hit something is part of the show. So spaceships are followed from one sampled generation to the
//! next by their course, and the path of one that is not seen again is added to the core.

use std::collections::HashMap;

use crate::analysis::period::orbit::{Orbits, SHORT_PERIOD, Velocity};
use crate::analysis::probe::{Probe, SearchResult, answer};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::Result;
use crate::base::geometry::Rect;
use crate::simulation::Core;

/// A cluster with more runs of cells than this is taken to be no spaceship.
const LARGEST_SHIP: usize = 128;

/// Two sightings within about this many cells of one course are taken for one spaceship.
const COURSE_WIDTH: i128 = 16;

/// What tells one spaceship from another at any time: its velocity, and roughly where it would have been at time 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Course {
    velocity: Velocity,
    /// The place at time 0, in units of [`COURSE_WIDTH`].
    x: i128,
    y: i128,
}

impl Course {
    /// The course of a spaceship that lies in `rect` at `time`.
    fn new(velocity: Velocity, rect: Rect, time: u64) -> Self {
        let start = |now: i64, cells: i64| {
            let travelled = i128::from(cells) * i128::from(time) / i128::from(velocity.generations);
            (i128::from(now) - travelled).div_euclid(COURSE_WIDTH)
        };
        Self { velocity, x: start(rect.left, velocity.right), y: start(rect.top, velocity.down) }
    }

    /// This course first, and then those beside it, since a ship's corner wobbles from phase to phase.
    fn nearby(self) -> impl Iterator<Item = Self> {
        [0, -1, 1].into_iter().flat_map(move |x| [0, -1, 1].map(|y| Self { x: self.x + x, y: self.y + y, ..self }))
    }
}

/// The rectangles around all but the spaceships that are still flying at the end: at all of the rising `times`, and
/// at the last. `None` if there is nothing else.
pub(crate) fn core_at(probe: &mut Probe, times: impl Iterator<Item = u64>) -> Result<Option<Core>> {
    let orbits = Orbits::new(Space::new(probe.simulation()));
    answer(follow(probe, orbits, times))
}

fn follow(probe: &mut Probe, mut orbits: Orbits, times: impl Iterator<Item = u64>) -> SearchResult<Option<Core>> {
    let mut at_all_times = None;
    let mut at_last_time = None;
    // For each spaceship that is flying, the rectangle around everywhere that it has been seen.
    let mut paths = HashMap::<Course, Rect>::new();
    let mut memory = probe.budget().reservation();
    for time in times {
        probe.advance_to(time)?;
        orbits.forget_if_full();
        let clusters = orbits.space.clusters(&orbits.space.list(probe)?, orbits.space.reach)?;
        let earlier_paths = std::mem::take(&mut paths);
        memory.grow_to((4 * size_of::<(Course, Rect)>() * clusters.len()) as f64)?;
        at_last_time = None;
        for cluster in clusters {
            let rect = cluster.rect();
            match velocity_of_ship(cluster, &mut orbits)? {
                Some(velocity) => _ = paths.insert(Course::new(velocity, rect, time), rect),
                None => include(&mut at_last_time, rect),
            }
        }
        for (course, path) in earlier_paths {
            match course.nearby().find(|course| paths.contains_key(course)) {
                Some(course) => _ = paths.entry(course).and_modify(|later| *later = later.union(&path)),
                // The ship is gone, so it has hit something.
                None => include(&mut at_all_times, path),
            }
        }
        if let Some(rect) = at_last_time {
            include(&mut at_all_times, rect);
        }
    }
    Ok(at_all_times.map(|all| Core {
        of_all_frames: orbits.space.locate(all),
        of_last_frame: orbits.space.locate(at_last_time.unwrap_or(all)),
    }))
}

/// The velocity of a cluster, if it is a small spaceship with a short period.
fn velocity_of_ship(mut cluster: Shape, orbits: &mut Orbits) -> SearchResult<Option<Velocity>> {
    if cluster.runs().len() > LARGEST_SHIP {
        return Ok(None);
    }
    orbits.space.normalize(&mut cluster);
    let orbit = orbits.find(&cluster, SHORT_PERIOD)?;
    Ok(orbit.map(|id| orbits[id].velocity).filter(Velocity::moves))
}

fn include(area: &mut Option<Rect>, rect: Rect) {
    *area = Some(area.map_or(rect, |area| area.union(&rect)));
}
