//! Recognising guns and puffers. This is a judgement: what they emit might yet come back.

use super::ash::deal;
use super::orbit::{Orbits, SHORT_PERIOD};
use super::partition::Partition;
use super::recurrence::{Recurrence, watch};
use super::shape::Shape;
use super::space::{Probe, Step};
use crate::geometry::{Point, Rect};
use crate::pattern::cells::Run;

/// How much of a puffer's front is compared when its trail never comes loose.
const FRONT_DEPTH: i64 = 64;

const DIRECTIONS: [Point; 4] = [Point::new(1, 0), Point::new(0, 1), Point::new(-1, 0), Point::new(0, -1)];

/// Finds the period and displacement of the source from which a pattern steadily grows.
///
/// The source is whatever is left without the clusters that repeat on their own. Where that holds
/// the trail too, as with a wick, its front end must do.
pub(super) fn source(probe: &Probe, orbits: &mut Orbits, longest: u64) -> Step<Option<Recurrence>> {
    if let Some((source, _)) = repeating(probe, orbits, longest, |restless| restless)? {
        return Ok(Some(source));
    }
    for direction in DIRECTIONS {
        let Some((source, gains)) = repeating(probe, orbits, longest, |all| front(&all, direction))? else { continue };
        // A spaceship may lead an explosion, so here the growth must be even.
        let is_even = gains[0].abs_diff(gains[1]) <= gains[0] / 16;
        if is_even && source.displacement.x * direction.x + source.displacement.y * direction.y > 0 {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

/// Finds the period of a choice of the restless cells, and checks that it holds through two long
/// stretches in which the population rises. Returns the rises too.
fn repeating(
    start: &Probe,
    orbits: &mut Orbits,
    longest: u64,
    choose: impl Fn(Shape) -> Shape,
) -> Step<Option<(Recurrence, [u64; 2])>> {
    let (mut probe, beat) = (start.fork(), orbits.space.beat);
    let mut look = |probe: &Probe| {
        let mut chosen = choose(restless(probe, orbits)?);
        Ok((!chosen.is_empty()).then(|| (orbits.space.lift(&mut chosen), chosen)))
    };
    let Some(source) = watch(&mut probe, longest, beat, &mut look)? else { return Ok(None) };
    let periods = longest.div_ceil(source.period).max(2);
    let travel = Point::new(source.displacement.x * periods as i64, source.displacement.y * periods as i64);
    let (mut gains, mut seen) = ([0; 2], look(&probe)?);
    for gain in &mut gains {
        let population = probe.population();
        probe.advance_to(probe.time() + periods * source.period)?;
        *gain = probe.population().saturating_sub(population);
        seen = seen.map(|(place, cells)| (place + travel, cells));
        if *gain == 0 || look(&probe)? != seen {
            return Ok(None);
        }
    }
    Ok(Some((source, gains)))
}

/// The clusters that do not repeat on their own within a few generations.
fn restless(probe: &Probe, orbits: &mut Orbits) -> Step<Shape> {
    let cells = orbits.space.list(probe)?;
    let (mut clusters, mut labels, mut shapes) = (Partition::default(), Vec::new(), Vec::new());
    orbits.space.cluster(&cells, orbits.space.reach, &mut clusters);
    let count = clusters.label(&mut labels);
    deal(&cells, &labels, count, &mut shapes);
    orbits.forget_if_full(1 << 22);
    let mut is_restless = Vec::with_capacity(count);
    for shape in &mut shapes {
        orbits.space.lift(shape);
        is_restless.push(orbits.find(shape, SHORT_PERIOD)?.is_none());
    }
    Ok(cells.runs().iter().zip(labels).filter(|(_, label)| is_restless[*label]).map(|(run, _)| *run).collect())
}

/// The cells that lie farthest in a direction.
fn front(cells: &Shape, direction: Point) -> Shape {
    let all = cells.rect();
    let kept = match (direction.x, direction.y) {
        (1, _) => Rect { left: all.right - FRONT_DEPTH, ..all },
        (-1, _) => Rect { right: all.left + FRONT_DEPTH, ..all },
        (_, 1) => Rect { top: all.bottom - FRONT_DEPTH, ..all },
        _ => Rect { bottom: all.top + FRONT_DEPTH, ..all },
    };
    let clip = |run: &Run| {
        let inside = Rect::new(Point::new(run.x, run.y), run.length, 1).intersection(&kept)?;
        Some(Run { x: inside.left, length: inside.width(), ..*run })
    };
    cells.runs().iter().filter_map(clip).collect()
}
