//! What steady growth makes: the spaceships of each period, Catagolue's codes, and the ash beside it.

use md5::{Digest, Md5};

use super::decomposition::Decomposition;
use super::steady::Growth;
use crate::analysis::ash::component::Component;
use crate::analysis::objects::catalog::{Catalog, ObjectId};
use crate::analysis::period::orbit::Orbits;
use crate::analysis::period::recurrence::divisors;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;

/// A source's code is worked out from its populations in this many periods.
const CODED_PERIODS: u64 = 3;

/// The spaceships that are added in a period of the first source, unless they cannot all be made out.
///
/// They are those that the generation one period later has, less those that there were already.
pub(crate) fn emitted(
    growth: &Growth,
    orbits: &mut Orbits,
    catalog: &mut Catalog,
) -> SearchResult<Option<Vec<ObjectId>>> {
    let source = growth.sources[0];
    // The later generation must be decomposed in the same way, and tracing advances the probe.
    let mut probe = growth.traced_from.as_ref().unwrap_or(&growth.probe).fork()?;
    probe.advance_to(probe.time() + source.period)?;
    let later = Decomposition::of(&mut probe, growth.traced_from.is_some(), orbits)?;
    // More active cells, other than a wick, mean that something was emitted that is no component.
    if later.active.population() != growth.found.active.population() && !source.has_wick {
        return Ok(None);
    }
    let mut sorted_ships = |found: &Decomposition| -> SearchResult<Vec<ObjectId>> {
        let moving = found.components.iter().filter(|component| component.track.moves());
        let mut ships = catalog.objects_in(moving, orbits)?;
        ships.sort_unstable();
        Ok(ships)
    };
    let mut earlier = sorted_ships(&growth.found)?.into_iter().peekable();
    let mut added = sorted_ships(&later)?;
    added.retain(|ship| earlier.next_if_eq(ship).is_none());
    let all_remain = earlier.peek().is_none();
    Ok(all_remain.then_some(added))
}

/// What a census counts: a `yl` code for each source, and the objects that none of them has made in its steady course.
pub(super) fn sources_and_ash(
    growth: &Growth,
    orbits: &Orbits,
    catalog: &mut Catalog,
) -> SearchResult<Option<Vec<ObjectId>>> {
    let Decomposition { components, active } = &growth.found;
    let mut counted = Vec::new();
    let mut ash = growth.lasting.clone();
    for source in &growth.sources {
        let mut probe = growth.probe.fork()?;
        probe.advance_to(probe.time() + source.period)?;
        let later = orbits.space.list(&probe)?;
        // A component recurs if, a period later, its like lies in the same place as seen from the source. The source's
        // own parts do, and so does all that it makes, since the next one takes its place.
        let recurs = |component: &Component| {
            component.cells_at(orbits, 0).all(|run| later.holds(run.moved(source.displacement)))
        };
        // But so does mere ash that keeps pace with the source, such as a block far from a gun.
        let keeps_pace =
            |component: &mut Component| recurs(component) && component.track.velocity == source.track().velocity;
        let bystanders = undisturbed(ash.extract_if(.., keeps_pace).collect(), &growth.probe, source.period, orbits)?;
        ash.retain(|component| !recurs(component));
        ash.extend(bystanders);

        // The code is that of this source alone, with what it has made.
        let own = active.within(&if source.has_wick { active.rect() } else { source.area });
        let made = components.iter().copied().filter(recurs).flat_map(|component| component.cells_at(orbits, 0));
        let alone = Shape::from_unsorted(made.chain(own.runs().iter().copied()).collect());
        let populations = populations(orbits.space.isolate(&alone)?, CODED_PERIODS * growth.period)?;
        let Some(code) = growth_code(&populations) else { return Ok(None) };
        counted.push(catalog.id_of(code));
    }
    counted.extend(catalog.objects_in(&ash, orbits)?);
    Ok(Some(counted))
}

/// Those of the components of a probe that nothing else comes near within a period. The others are catalysts and
/// eaters.
fn undisturbed(
    mut components: Vec<Component>,
    start: &Probe,
    period: u64,
    orbits: &Orbits,
) -> SearchResult<Vec<Component>> {
    let cells = |components: &[Component], time: u64| {
        Shape::from_unsorted(components.iter().flat_map(|component| component.cells_at(orbits, time as i64)).collect())
    };
    let space = &orbits.space;
    let mut in_company = start.fork()?;
    let mut alone = space.isolate(&cells(&components, 0))?;
    for time in 0..period {
        if components.is_empty() {
            break;
        }
        in_company.advance_to(start.time() + time)?;
        alone.advance_to(time)?;
        for component in std::mem::take(&mut components) {
            let near = cells(&[component], time).rect().grown(space.reach);
            if space.list_within(&in_company, near)? == space.list_within(&alone, near)? {
                components.push(component);
            }
        }
    }
    Ok(components)
}

fn populations(mut probe: Probe, generations: u64) -> SearchResult<Vec<i128>> {
    let mut populations = Vec::new();
    for time in 0..generations {
        probe.advance_to(time)?;
        populations.push(probe.population().into());
    }
    Ok(populations)
}

/// Catagolue's code for linear growth, from the populations of [`CODED_PERIODS`] periods of it. `None` if they do not
/// rise steadily. docs/analysis.md defines the parts of the code.
fn growth_code(populations: &[i128]) -> Option<String> {
    // What the population gains in `step` generations, from each generation on.
    let gains = |step: usize| populations.iter().zip(&populations[step..]).map(|(before, after)| after - before);
    let gains_repeat = |step: usize, period: usize| gains(step).zip(gains(step).skip(period)).all(|(a, b)| a == b);
    let divisors = |number: usize| divisors(number as u64).into_iter().map(|divisor| divisor as usize);
    let period = divisors(populations.len() / CODED_PERIODS as usize).find(|&period| gains_repeat(period, period))?;
    let debris_period = divisors(period).find(|&shorter| gains_repeat(period, shorter))?;
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| gains(debris_period).take(period).map(|gain| gain.pow(power)).sum::<i128>());
    let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    (sum > 0).then(|| format!("yl{period}_{debris_period}_{sum}_{digest:032x}"))
}
