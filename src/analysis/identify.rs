//! What a pattern is: finding its fate, and describing that as an [`Identity`].

use super::ash::prover::Prover;
use super::growth::fate::Fate;
use super::growth::products::emitted;
use super::growth::steady::Growth;
use super::identity::{Identity, Kind};
use super::objects::apgcode::symmetries;
use super::objects::catalog::Catalog;
use super::objects::phases::{Phases, is_image, symmetry_of};
use super::objects::survey::Surveyor;
use super::probe::{SearchResult, answer};
use super::search::{Repetition, Search};
use super::settle::settled;
use super::shape::Shape;
use crate::base::geometry::Point;
use crate::base::{Count, Result};
use crate::pattern::Pattern;
use crate::pattern::names::uncoded_objects;
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, Rules};
use crate::simulation::Simulation;

/// The symmetry of a start with more cells is not looked for, since listing them would take far more memory than running them.
const MAX_CELLS_FOR_SYMMETRY: u64 = 1 << 20;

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
    let mut search = Search::new(simulation, limit)?;
    let mut start = Identity::unknown(simulation.snapshot());
    if search.space.rule().lattice() == Lattice::Square && start.population <= MAX_CELLS_FOR_SYMMETRY.into() {
        start.symmetry = answer(search.space.list(&search.start).map(|cells| symmetry_of(&cells)))?;
    }
    let found = answer(classify(&mut search, start.clone()))?;
    Ok(found.unwrap_or_else(|| Identity { reason: Some(search.limit_met()), ..start }))
}

/// Fills in `start`, which has what is known without running the pattern.
fn classify(search: &mut Search, start: Identity) -> SearchResult<Option<Identity>> {
    let mut prover = Prover::new(search.space.clone());
    let Some(fate) = Fate::find(search, &mut prover, u64::MAX)? else { return Ok(None) };
    let repetition = match &fate {
        Fate::Grows(growth) => return describe_growth(growth, &mut prover, start),
        Fate::Repeats(repetition) => repetition,
    };
    let Some(settled) = settled(search, &prover, repetition)? else {
        let reason = format!("it settles, but only after the limit of {} generations", search.limit);
        return Ok(Some(Identity { reason: Some(reason), ..start }));
    };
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
        return describe_cycle(search, period, displacement, start).map(Some);
    }
    let ash = match Surveyor::new(&search.space) {
        Ok(mut surveyor) => {
            answer(fate.objects(search, &mut prover, &mut surveyor))?.map(|ash| surveyor.catalog.count(ash))
        }
        // Not every rule has apgcodes, and the rest of the identity stands without them.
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
    let [source] = growth.sources[..] else {
        let reason =
            format!("it grows from {} sources, and the limit for a gun or a puffer is one", growth.sources.len());
        return Ok(Some(Identity { reason: Some(reason), ..start }));
    };
    let ships = match Catalog::new(prover.space()) {
        Ok(mut catalog) if prover.space().is_unbounded() => {
            emitted(growth, &mut prover.orbits, &mut catalog)?.map(|ships| catalog.count(ships))
        }
        _ => None,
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
    let has_no_code = search.space.is_unbounded() && phases.as_ref().is_some_and(|phases| phases.apgcode.is_none());
    let own_name = if has_no_code { name_without_code(search, period.at_most(u64::MAX))? } else { None };
    Ok(Identity { kind, period: Some(period), displacement: Some(displacement), phases, own_name, ..start })
}

/// The name of the built-in pattern that the start is, in some phase and orientation, among those that have no apgcode.
fn name_without_code(search: &Search, period: u64) -> SearchResult<Option<String>> {
    let space = &search.space;
    for (entry, name) in uncoded_objects() {
        let known: Pattern = entry.rle.parse()?;
        if known.own_rule(&Rules::default())?.is_none_or(|rule| rule.name() != space.rule().name()) {
            continue;
        }
        let turns = symmetries(space.rule());
        let known = Shape::from_unsorted(known.cells()?.map(|(cell, state)| CellRun::cell(cell, state)).collect());
        let mut probe = search.start.fork()?;
        for time in 0..period {
            probe.advance_to(time)?;
            if probe.population() == known.population() && is_image(&known, &space.list(&probe)?, &turns) {
                return Ok(Some(name.to_owned()));
            }
        }
    }
    Ok(None)
}
