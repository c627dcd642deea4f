//! What a pattern is: finding its fate, and describing that as an [`Identity`].

use super::ash::prover::Prover;
use super::growth::fate::Fate;
use super::growth::products::emitted;
use super::growth::steady::Growth;
use super::identity::{Identity, Kind};
use super::objects::catalog::Catalog;
use super::objects::phases::Phases;
use super::probe::{SearchResult, answer};
use super::search::{Repetition, Search};
use super::settle::settled;
use crate::base::geometry::Point;
use crate::base::{Count, Result};
use crate::simulation::Simulation;

/// Says what a simulation's present pattern is, looking about `limit` generations ahead.
///
/// Guns and puffers are judgements, and every other kind is proved. An explosion or an interrupt gives
/// [`Kind::Unknown`]. Under History and Super rules only the live cells count. The simulation itself stays as it is.
///
/// ```
/// use life::{Kind, Life, Pattern, Simulation, Topology, identify};
///
/// let pattern: Pattern = "bo$2bo$3o!".parse()?;
/// let identity = identify(&Simulation::new(Topology::unbounded(), Life, pattern)?, &1000.into())?;
/// assert_eq!(identity.kind(), Kind::Spaceship);
/// assert_eq!(identity.speed().as_deref(), Some("c/4 diagonal"));
/// assert_eq!((identity.apgcode(), identity.name()), (Some("xq4_153"), Some("glider")));
/// # Ok::<(), life::Error>(())
/// ```
///
/// # Errors
///
/// As [`Simulation::advance`].
pub fn identify(simulation: &Simulation, limit: &Count) -> Result<Identity> {
    identify_unmarked(&simulation.unmarked()?, limit)
}

/// As [`identify`], for a simulation that has no markings.
pub(super) fn identify_unmarked(simulation: &Simulation, limit: &Count) -> Result<Identity> {
    let start = Identity::unknown(simulation.snapshot());
    let found = answer(classify(Search::new(simulation, limit)?, start.clone()))?;
    Ok(found.unwrap_or(start))
}

/// Fills in `start`, which has what is known without running the pattern.
fn classify(mut search: Search, start: Identity) -> SearchResult<Option<Identity>> {
    let mut prover = Prover::new(search.space.clone());
    let Some(fate) = Fate::find(&mut search, &mut prover, u64::MAX)? else { return Ok(None) };
    let repetition = match &fate {
        Fate::Grows(growth) => return describe_growth(growth, &mut prover, start),
        Fate::Repeats(repetition) => repetition,
    };
    let Some(settled) = settled(&search, &prover, repetition)? else { return Ok(None) };
    // The period matters, because a finite board under birth on zero may be empty in one phase only.
    let is_dead = settled.population().is_zero() && *settled.period() == 1;
    let cycle = match repetition {
        Repetition::Cycle(cycle) => Some((cycle.period.into(), cycle.displacement)),
        Repetition::Ash(_) => prover.common_motion(),
    };
    if let Some((period, displacement)) = cycle
        && settled.generations().is_zero()
        && !is_dead
    {
        return describe_cycle(&search, period, displacement, start).map(Some);
    }
    let ash = match Catalog::new(&search.space) {
        Ok(mut catalog) => fate.objects(&search, &mut prover, &mut catalog)?.map(|ash| catalog.count(ash)),
        // Not every rule and board has apgcodes, and the rest of the identity stands without them.
        Err(_) => None,
    };
    Ok(Some(Identity {
        kind: if is_dead { Kind::Dies } else { Kind::Settles },
        period: (!is_dead).then(|| settled.period().clone()),
        lifespan: Some(settled.generations().clone()),
        final_population: Some(settled.population().clone()),
        objects: ash,
        ..start
    }))
}

/// Describes a gun or a puffer. A pattern with several sources, which go different ways, is neither.
fn describe_growth(growth: &Growth, prover: &mut Prover, start: Identity) -> SearchResult<Option<Identity>> {
    let [source] = growth.sources[..] else { return Ok(None) };
    let ships = match Catalog::new(prover.space()) {
        Ok(mut catalog) => emitted(growth, &mut prover.orbits, &mut catalog)?.map(|ships| catalog.count(ships)),
        Err(_) => None,
    };
    Ok(Some(Identity {
        kind: if source.displacement == Point::default() { Kind::Gun } else { Kind::Puffer },
        period: Some(source.period.into()),
        displacement: Some(source.displacement),
        objects: ships,
        ..start
    }))
}

/// Describes a pattern whose start comes back. Its phases are not measured if there are more than the limit, as in a
/// collection of oscillators with a huge common period.
fn describe_cycle(search: &Search, period: Count, displacement: Point, start: Identity) -> SearchResult<Identity> {
    let moves = displacement != Point::default();
    let kind = if moves {
        Kind::Spaceship
    } else if period == 1 {
        Kind::StillLife
    } else {
        Kind::Oscillator
    };
    let phases = match period.to_u64().filter(|period| *period <= search.longest_period()) {
        Some(period) => Some(Phases::measure(search.start.fork()?, &search.space, period, moves)?),
        None => None,
    };
    Ok(Identity { kind, period: Some(period), displacement: Some(displacement), phases, ..start })
}
