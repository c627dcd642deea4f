//! What steady growth makes: the spaceships of each period, Catagolue's codes, and the ash beside it.

use md5::{Digest, Md5};

use super::decomposition::Decomposition;
use super::steady::Growth;
use crate::analysis::ash::component::Component;
use crate::analysis::objects::catalog::{ObjectId, Objects};
use crate::analysis::period::orbit::Orbits;
use crate::analysis::period::recurrence::divisors;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;

impl Growth {
    /// The spaceships that are added in a period of the first source, unless they cannot all be made out.
    pub(in crate::analysis) fn emitted(
        &self,
        orbits: &mut Orbits,
        objects: &mut Objects,
    ) -> SearchResult<Option<Vec<ObjectId>>> {
        let (source, mut probe) = (self.sources[0], self.traced_from.as_ref().unwrap_or(&self.probe).fork()?);
        probe.advance_to(probe.time() + source.period)?;
        let later = Decomposition::of(&mut probe, self.traced_from.is_some(), orbits)?;
        if later.active.population() != self.found.active.population() && !source.has_wick {
            return Ok(None);
        }
        let mut ships = |found: &Decomposition| {
            let mut ships =
                objects.in_components(found.components.iter().filter(|component| component.track.moves()), orbits)?;
            ships.sort_unstable();
            SearchResult::Ok(ships)
        };
        let (mut earlier, mut ships) = (ships(&self.found)?.into_iter().peekable(), ships(&later)?);
        ships.retain(|ship| earlier.next_if_eq(ship).is_none());
        Ok(earlier.peek().is_none().then_some(ships))
    }

    /// A `yl` code for each source, and the objects that none of them has made in its steady course.
    pub(in crate::analysis) fn census(
        &self,
        orbits: &Orbits,
        objects: &mut Objects,
    ) -> SearchResult<Option<Vec<ObjectId>>> {
        let (mut counted, mut ash) = (Vec::new(), self.lasting.clone());
        for source in &self.sources {
            let mut probe = self.probe.fork()?;
            probe.advance_to(probe.time() + source.period)?;
            let later = orbits.space.list(&probe)?;
            let recurs = |component: &Component| {
                component.cells_at(orbits, 0).all(|run| later.holds(run.moved(source.displacement)))
            };
            let in_step =
                |component: &mut Component| recurs(component) && component.track.velocity == source.track().velocity;
            let bystanders = self.undisturbed(ash.extract_if(.., in_step).collect(), source.period, orbits)?;
            ash.retain(|component| !recurs(component));
            ash.extend(bystanders);

            let own = self.found.active.within(&if source.has_wick { self.found.active.rect() } else { source.area });
            let runs = self
                .found
                .components
                .iter()
                .copied()
                .filter(recurs)
                .flat_map(|component| component.cells_at(orbits, 0));
            let alone = Shape::from_unsorted(runs.chain(own.runs().iter().copied()).collect());
            let Some(code) = growth_code(&populations(orbits.space.isolate(&alone)?, 3 * self.period)?) else {
                return Ok(None);
            };
            counted.push(objects.with_code(code));
        }
        counted.extend(objects.in_components(&ash, orbits)?);
        Ok(Some(counted))
    }

    /// Those of the components that nothing else comes near within a period. The others are catalysts and eaters.
    fn undisturbed(
        &self,
        mut components: Vec<Component>,
        period: u64,
        orbits: &Orbits,
    ) -> SearchResult<Vec<Component>> {
        let cells = |components: &[Component], time: u64| {
            Shape::from_unsorted(
                components.iter().flat_map(|component| component.cells_at(orbits, time as i64)).collect(),
            )
        };
        let (space, mut probe) = (&orbits.space, self.probe.fork()?);
        let mut alone = space.isolate(&cells(&components, 0))?;
        for time in 0..period {
            if components.is_empty() {
                break;
            }
            probe.advance_to(self.probe.time() + time)?;
            alone.advance_to(time)?;
            for component in std::mem::take(&mut components) {
                let near = cells(&[component], time).rect().grown(space.reach);
                if space.list_within(&probe, near)? == space.list_within(&alone, near)? {
                    components.push(component);
                }
            }
        }
        Ok(components)
    }
}

fn populations(mut probe: Probe, generations: u64) -> SearchResult<Vec<i128>> {
    (0..generations).map(|time| probe.advance_to(time).map(|()| probe.population().into())).collect()
}

/// Catagolue's code for linear growth, from the populations of three periods of it.
fn growth_code(populations: &[i128]) -> Option<String> {
    let gains = |step: usize| populations.iter().zip(&populations[step..]).map(|(before, after)| after - before);
    let repeats = |step: usize, period: usize| gains(step).zip(gains(step).skip(period)).all(|(a, b)| a == b);
    let divisors = |number: usize| divisors(number as u64).into_iter().map(|divisor| divisor as usize);
    let period = divisors(populations.len() / 3).find(|&period| repeats(period, period))?;
    let debris_period = divisors(period).find(|&shorter| repeats(period, shorter))?;
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| gains(debris_period).take(period).map(|gain| gain.pow(power)).sum::<i128>());
    let digest = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    (sum > 0).then(|| format!("yl{period}_{debris_period}_{sum}_{digest:032x}"))
}
