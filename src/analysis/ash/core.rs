//! Where the core of a pattern is: all but its escaping spaceships. This is judged, not proved.

use std::collections::HashMap;

use crate::analysis::growth::decomposition::clusters;
use crate::analysis::period::orbit::{Orbits, SHORT_PERIOD};
use crate::analysis::probe::{Probe, SearchResult, answer};
use crate::analysis::space::Space;
use crate::base::Result;
use crate::base::geometry::{Bounds, Rect};
use crate::simulation::Simulation;

/// A larger cluster is taken to be no spaceship.
const LARGEST_SHIP: usize = 128;

/// Two sightings within about this many cells of one course are taken for one spaceship.
const COURSE_WIDTH: i128 = 16;

/// A spaceship's velocity, and roughly where it was at time 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Course((i64, i64, i64), i128, i128);

impl Course {
    fn new(velocity @ (right, down, period): (i64, i64, i64), rect: Rect, time: u64) -> Self {
        let start = |now: i64, step: i64| i128::from(now) - i128::from(step) * i128::from(time) / i128::from(period);
        let [x, y] = [start(rect.left, right), start(rect.top, down)].map(|start| start.div_euclid(COURSE_WIDTH));
        Self(velocity, x, y)
    }

    /// Itself and those beside it, since a ship's corner wobbles from phase to phase.
    fn nearby(self) -> impl Iterator<Item = Self> {
        [0, -1, 1].into_iter().flat_map(move |x| [0, -1, 1].map(|y| Self(self.0, self.1 + x, self.2 + y)))
    }
}

/// The rectangles around all but the spaceships that are still flying at the end: at all of the rising `times`, and
/// at the last.
pub(crate) fn core(simulation: &Simulation, times: impl Iterator<Item = u64>) -> Result<Option<[Bounds; 2]>> {
    let (mut probe, mut orbits) = (Probe::new(simulation)?, Orbits::new(Space::new(simulation)));
    let search = || -> SearchResult<_> {
        let (mut all, mut last) = (None::<Rect>, None);
        // All that the ships on each course have touched.
        let (mut paths, mut memory) = (HashMap::<Course, Rect>::new(), probe.budget().reservation());
        for time in times {
            probe.advance_to(time)?;
            orbits.forget_if_full();
            let clusters = clusters(&orbits.space.list(&probe)?, orbits.space.reach, &orbits.space);
            let earlier = std::mem::take(&mut paths);
            memory.grow_to((4 * size_of::<(Course, Rect)>() * clusters.len()) as f64)?;
            last = None;
            for mut cluster in clusters {
                let rect = cluster.rect();
                orbits.space.normalize(&mut cluster);
                let is_small = cluster.runs().len() <= LARGEST_SHIP;
                let orbit = if is_small { orbits.find(&cluster, SHORT_PERIOD)? } else { None };
                if let Some(ship) = orbit.map(|id| &orbits[id]).filter(|orbit| orbit.moves()) {
                    paths.insert(Course::new(ship.velocity, rect, time), rect);
                } else {
                    last = Some(last.map_or(rect, |last: Rect| last.union(&rect)));
                }
            }
            for (course, path) in earlier {
                match course.nearby().find(|course| paths.contains_key(course)) {
                    Some(course) => _ = paths.entry(course).and_modify(|later| *later = later.union(&path)),
                    // It has hit something.
                    None => all = Some(all.map_or(path, |all| all.union(&path))),
                }
            }
            all = all.into_iter().chain(last).reduce(|a, b| a.union(&b));
        }
        Ok(all.map(|all| [all, last.unwrap_or(all)].map(|rect| orbits.space.locate(rect))))
    };
    answer(search())
}
