//! Running a pattern backwards, which is possible if each of its parts repeats.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::ash::component::Component;
use super::ash::gather::{gather, remainder, repeating_clusters};
use super::period::orbit::{Orbits, SHORT_PERIOD};
use super::probe::{Probe, SearchResult, required};
use super::search::DEFAULT_LIMIT;
use super::shape::Shape;
use super::space::Space;
use crate::base::geometry::{MAX_SIDE, Point};
use crate::base::{Cause, Count, Error, Result};
use crate::pattern::Pattern;
use crate::simulation::Simulation;

/// The cells of a simulation some generations earlier, where they then lay. Their generation stops at 0. Under History
/// and Super rules they are the live cells alone.
///
/// Each part goes back along its own cycle. The parts may have been in each other's way, so the result is run forwards,
/// and refused unless that gives the simulation's cells.
pub(crate) fn rewind(simulation: &Simulation, generations: &Count) -> Result<Pattern> {
    let present = Probe::owning(simulation.unmarked()?.unobserved());
    let space = Space::new(present.simulation());
    let refusal = |why: String| {
        Error::input(format!("the pattern cannot be run backwards, since {why}")).because(Cause::NotReversible)
    };
    if space.has_no_empty_space() {
        return Err(refusal(format!("{} gives birth from nothing on this board", space.rule().name())));
    }
    let mut orbits = Orbits::new(space.without_edges());
    let cells = required(space.list(&present), space.interrupt())?;
    let (parts, rest) = required(parts_of(&cells, &space, &mut orbits), space.interrupt())?;
    if let Some(cell) = rest.points().next() {
        let place = space.origin().plus(cell);
        return Err(refusal(format!("the cells at {},{} do not repeat", place.x, place.y)));
    }

    let mut runs = Vec::new();
    for part in parts {
        let orbit = &orbits[part.orbit];
        let (periods, phase) = (-BigInt::from(generations.0.clone())).div_mod_floor(&orbit.period().into());
        let distance = |cells: i64| (&periods * cells).to_i64().filter(|cells| cells.abs() < MAX_SIDE / 4);
        let (Some(x), Some(y)) = (distance(orbit.displacement.x), distance(orbit.displacement.y)) else {
            return Err(Error::limit("a spaceship can be run backwards by no more than 2^58 cells"));
        };
        let phase = required(part.shape_at(&orbits, phase.to_i64().unwrap_or_default()), space.interrupt())?;
        runs.extend(phase.shifted(Point::new(x, y)));
    }
    let met = || refusal(format!("its objects would have met each other or an edge within {generations} generations"));
    let earlier = Some(Shape::from_unsorted(runs)).filter(|earlier| !earlier.has_overlap());
    let earlier = earlier.and_then(|earlier| space.edges().fold(earlier)).ok_or_else(met)?;
    let mut earlier = earlier.to_pattern(space.origin(), space.job().budget())?;
    earlier.generation = simulation.generation().saturating_sub(generations);
    if space.background_period > 1 && (&earlier.generation + generations).is_odd() != simulation.generation().is_odd() {
        return Err(refusal("empty space flashes, and generation 0 would be an odd one".to_owned()));
    }

    let mut forwards = Simulation::for_job(space.job().clone(), earlier.clone());
    // Objects that have met may explode, so the population is checked long before a far generation is reached.
    let most_cells = Count::from(cells.population().saturating_mul(64).max(1 << 16));
    let mut done = Count::ZERO;
    while done < *generations {
        let step = (&done + &1024.into()).min(generations.saturating_sub(&done));
        forwards.advance(&step)?;
        done += &step;
        if forwards.is_interrupted() {
            return Err(Error::interrupted());
        }
        if forwards.snapshot().population() > most_cells {
            return Err(met());
        }
    }
    let wanted = cells.to_pattern(space.origin(), space.job().budget())?;
    if !wanted.has_same_cells(forwards.snapshot().cells, Point::default()) {
        return Err(met());
    }
    earlier.notes = simulation.snapshot().scene.notes.clone();
    Ok(earlier)
}

/// The parts that repeat alone, whether or not they are about to collide, and the cells that are left.
fn parts_of(cells: &Shape, space: &Space, orbits: &mut Orbits) -> SearchResult<(Vec<Component>, Shape)> {
    let edges = space.edges();
    // Most patterns that can be run backwards are gliders and still lifes, for which there is no need to gather pieces.
    let mut parts = repeating_clusters(cells, space.reach, space, orbits, SHORT_PERIOD)?;
    if !remainder(cells, &parts, orbits, &edges).is_empty() {
        parts = gather(cells, space, orbits, DEFAULT_LIMIT)?;
    }
    for gap in [space.reach, space.range()] {
        let rest = remainder(cells, &parts, orbits, &edges);
        parts.extend(repeating_clusters(&rest, gap, space, orbits, SHORT_PERIOD * SHORT_PERIOD)?);
    }
    let rest = remainder(cells, &parts, orbits, &edges);
    Ok((parts, rest))
}
