//! Whether a few escaping spaceships would shrink a picture to dust, so that its core is the better view.
//!
//! Nothing is searched for unless the whole pattern is too large to be seen well. The last frame is then looked at
//! first, which rules out most patterns at little cost. Only after that are the earlier frames run again, to find the
//! core of them all.

use std::collections::HashSet;

use crate::analysis::{Probe, core_at};
use crate::base::Result;
use crate::base::geometry::{Bounds, Point, Rect};
use crate::engine::EngineKind;
use crate::pattern::store::for_each_run;
use crate::pattern::{Configuration, Pattern};
use crate::simulation::{Simulation, Snapshot};

/// A pattern with more cells than this is shown whole, since finding its core would take longer than drawing it.
const LARGEST_POPULATION: u64 = 100_000;

/// More spaceships than this are no longer a few.
const MAX_FUGITIVES: usize = 256;

/// Cells that are at most this far apart are taken for one spaceship.
const SHIP_GAP: i64 = 3;

/// A ship's middle strays from its course by up to this many cells, as it goes through its phases.
const WOBBLE: i64 = 2;

/// Keeps the first frame of a picture, to find the core from there if that turns out to be wanted.
pub(super) struct CoreFinder {
    first: Pattern,
}

impl CoreFinder {
    /// `None` if the pattern is too large already.
    pub fn new(first: &Snapshot<'_>) -> Option<Self> {
        is_small(first).then(|| first.copy().ok()).flatten().map(|first| Self { first })
    }

    /// The core of all frames up to the `last`, if it `is_worth_it` and leaves out only a few stray spaceships. A search
    /// that fails, for want of memory perhaps, finds no core, and the picture then shows everything.
    pub fn find(self, last: &Snapshot<'_>, is_worth_it: impl Fn(&Bounds) -> bool) -> Option<Bounds> {
        let at_last = core_from(is_small(last).then(|| last.copy().ok())??, last).ok()??;
        if !is_worth_it(&at_last) || is_stream(&ships_outside(&at_last, last)?) {
            return None;
        }
        if self.first.generation() == last.generation() {
            return Some(at_last);
        }
        core_from(self.first, last).ok()?.filter(is_worth_it)
    }
}

fn is_small(frame: &Snapshot<'_>) -> bool {
    frame.population() <= LARGEST_POPULATION.into()
}

/// The core of the generations from `start` to the `last` frame.
fn core_from(start: Pattern, last: &Snapshot<'_>) -> Result<Option<Bounds>> {
    let length = last.generation().saturating_sub(start.generation());
    let Some(generations) = length.to_u64() else { return Ok(None) };
    let start = Configuration::in_universe(last.scene.universe.clone(), start)?;
    let mut probe = Probe::searching(&Simulation::of(&start, EngineKind::Auto, last.resources)?, &length)?;
    Ok(core_at(&mut probe, core_samples(0, generations))?.map(|core| core.of_all_frames))
}

/// The times from `first` to `last` at which a core is looked for: up to 256, evenly spread, and the last.
pub(crate) fn core_samples(first: u64, last: u64) -> impl Iterator<Item = u64> {
    const SAMPLES: u64 = 256;
    (first..last).step_by((last - first).div_ceil(SAMPLES).max(1) as usize).chain([last])
}

/// The middle of each spaceship outside the core, or `None` if they are too many or too far apart to list.
fn ships_outside(core: &Bounds, frame: &Snapshot<'_>) -> Option<Vec<Point>> {
    let whole = frame.bounds()?.to_window()?;
    let core = core.to_window()?.seen_from(&whole.corner)?;
    let mut ships: Vec<Rect> = Vec::new();
    for_each_run(frame.cells, &whole, |run| {
        let mut ship = Rect { left: run.x, top: run.y, right: run.x + run.length, bottom: run.y + 1 };
        if core.encloses(&ship) || ships.len() > MAX_FUGITIVES {
            return;
        }
        let near = ship.grown(SHIP_GAP);
        for part in ships.extract_if(.., |part| part.intersection(&near).is_some()) {
            ship = ship.union(&part);
        }
        ships.push(ship);
    });
    let middle = |ship: &Rect| Point::new(ship.left.midpoint(ship.right), ship.top.midpoint(ship.bottom));
    (ships.len() <= MAX_FUGITIVES).then(|| ships.iter().map(middle).collect())
}

/// Whether some of the ships follow each other at even distances, as those of a gun or a rake do. Among many ships,
/// three may do that by chance, so it then takes four.
fn is_stream(ships: &[Point]) -> bool {
    let length = if ships.len() <= 8 { 3 } else { 4 };
    let places: HashSet<_> = ships.iter().map(|ship| (i128::from(ship.x), i128::from(ship.y))).collect();
    // The error in a distance is that of both its ends.
    let tolerance = i128::from(2 * WOBBLE);
    let errors = || (-tolerance..=tolerance).flat_map(|x| (-tolerance..=tolerance).map(move |y| (x, y)));
    let follower = |&[(ahead_x, ahead_y), (x, y)]: &[(i128, i128); 2]| {
        let mut near = errors().map(|(right, down)| (2 * x - ahead_x + right, 2 * y - ahead_y + down));
        near.find(|place| *place != (x, y) && places.contains(place)).map(|place| [(x, y), place])
    };
    let mut pairs = places.iter().flat_map(|a| places.iter().filter(move |b| a < *b).map(move |b| [*a, *b]));
    pairs.any(|pair| std::iter::successors(Some(pair), follower).nth(length - 2).is_some())
}
