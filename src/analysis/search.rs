//! Running a pattern in ever longer rounds until it is seen to repeat.

use super::ash::prover::Prover;
use super::period::recurrence::{Copier, Recurrence, find_recurrence};
use super::probe::{Probe, SearchError, SearchResult};
use super::space::{MAX_CELLS, Space};
use crate::base::{Count, Result};
use crate::simulation::Simulation;

/// The unit of a search's progress.
pub(crate) const SEARCHED: &str = "generations searched";

/// The limit of a search that is given none.
pub(crate) const DEFAULT_LIMIT: u64 = 100_000;

/// Periods up to this are looked for however low the limit is.
const ALWAYS_TRIED: u64 = 256;

const FIRST_ROUND: u64 = 64;

/// Limits are cut down to this, so that sums of times fit 64 bits.
const HIGHEST_LIMIT: u64 = 1 << 60;

/// A pattern with more cells is not looked at while it grows, since a look costs as much as many
/// generations.
const COSTLY_POPULATION: u64 = 1 << 12;

/// A pattern that has multiplied to more cells than this is taken to grow for ever.
const EXPLODED_POPULATION: u64 = MAX_CELLS / 4;

/// How a pattern was seen to repeat.
pub(crate) enum Repetition {
    /// All of it comes back, perhaps in another place.
    Cycle(Recurrence),
    /// At this time it consists of the prover's components.
    Ash(u64),
}

/// A search for the generation from which a pattern repeats, which goes one round at a time.
pub(crate) struct Search {
    pub space: Space,
    pub start: Probe,
    pub probe: Probe,
    pub limit: u64,
    first_population: u64,
    highest_population: u64,
    widest: Count,
    rounds_past_limit: u32,
    is_over: bool,
}

impl Search {
    pub fn new(simulation: &Simulation, limit: &Count) -> Result<Self> {
        let space = Space::new(simulation);
        let mut copy = simulation.fork()?;
        copy.measure_progress(limit, SEARCHED);
        let probe = Probe::owning(copy);
        let population = if space.is_finite() { 0 } else { probe.population() };
        Ok(Self {
            space,
            start: probe.fork()?,
            probe,
            limit: limit.at_most(HIGHEST_LIMIT),
            first_population: population,
            highest_population: population,
            widest: Count::ZERO,
            rounds_past_limit: 0,
            is_over: false,
        })
    }

    pub fn longest_period(&self) -> u64 {
        self.limit.max(ALWAYS_TRIED)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Runs rounds until one finds a repetition, or none are left.
    pub fn finish(&mut self, mut prover: Option<&mut Prover>) -> SearchResult<Option<Repetition>> {
        while !self.is_over {
            if let Some(repetition) = self.round(prover.as_deref_mut())? {
                return Ok(Some(repetition));
            }
        }
        Ok(None)
    }

    /// Looks for a repetition, and goes half as far again as the search has come. Without a prover,
    /// only a cycle is a repetition.
    pub fn round(&mut self, prover: Option<&mut Prover>) -> SearchResult<Option<Repetition>> {
        let (time, background_period) = (self.probe.time(), self.space.background_period);
        let is_last = time >= self.limit;
        let length = (time / 2).max(FIRST_ROUND);
        let length = if is_last { self.longest_period() } else { length.min(self.limit - time) };
        if self.is_growing()? {
            return self.skip(length, is_last);
        }
        let was_last = self.rounds_past_limit > 0;
        self.is_over = is_last;
        if let Some(prover) = prover.filter(|_| !self.space.is_finite()) {
            prover.orbits.forget_if_full();
            let longest = if is_last { length } else { (time / 8).max(FIRST_ROUND / 2) };
            if prover.prove(&self.space.list(&self.probe)?, time, longest)? {
                return Ok(Some(Repetition::Ash(time)));
            }
        }
        // Past the limit, a pattern that is only a little wider may be in another phase of its cycle.
        if self.is_spreading() && !(was_last && self.probe.span().to_f64() < 1.1 * self.widest.to_f64()) {
            self.widest = self.probe.span();
            return self.skip(length, is_last);
        }
        self.widest = self.probe.span().max(self.widest.clone());
        let copier = Copier::new(&self.space, &self.probe);
        let cycle = find_recurrence(&mut self.probe, length, background_period, |probe| copier.copy(probe).map(Some))?;
        if cycle.is_some() {
            // The search for the cycle's start needs the memory.
            self.probe.release_engine();
        }
        // Where space flashes only even periods are looked for, but nothing at all has period 1.
        let is_empty = background_period > 1 && self.probe.population() == 0;
        Ok(cycle.map(|cycle| Repetition::Cycle(if is_empty { Recurrence { period: 1, ..cycle } } else { cycle })))
    }

    /// Ends a round without looking for a cycle.
    fn skip(&mut self, length: u64, is_last: bool) -> SearchResult<Option<Repetition>> {
        // It may have stopped growing just before the limit, which takes one more look to see.
        self.rounds_past_limit += u32::from(is_last);
        self.is_over = self.rounds_past_limit > 1;
        if !self.is_over {
            let length = if is_last { length / 4 } else { length };
            self.probe.advance_to(self.probe.time() + length.next_multiple_of(self.space.background_period))?;
        }
        Ok(None)
    }

    /// Whether the pattern is wider than at the start of any earlier round, which few rounds of a
    /// cycle can be, but all are once a spaceship has left.
    pub fn is_spreading(&self) -> bool {
        !self.space.is_finite() && !self.widest.is_zero() && self.probe.span() > self.widest
    }

    /// Whether the pattern has clearly more cells than at the start of any earlier round.
    pub fn is_rising(&self) -> bool {
        self.probe.population() > self.highest_population.saturating_add(self.highest_population / 16)
    }

    /// Whether the pattern is rising, and too large to be worth a look while it does.
    fn is_growing(&mut self) -> SearchResult<bool> {
        if self.space.is_finite() {
            return Ok(false);
        }
        let (population, is_rising) = (self.probe.population(), self.is_rising());
        if population > EXPLODED_POPULATION && population / 4 > self.first_population {
            return Err(SearchError::GaveUp);
        }
        self.highest_population = self.highest_population.max(population);
        Ok(population > COSTLY_POPULATION && is_rising)
    }

    /// A probe at the first generation of a cycle, unless that lies beyond the limit.
    pub fn start_of_cycle(&self, cycle: &Recurrence) -> SearchResult<Option<Probe>> {
        let first = bisect(&self.start, cycle.time, |before, probe| {
            probe.advance_to(probe.time() + cycle.period.next_multiple_of(self.space.background_period))?;
            Ok(before.recurs_in(probe, cycle.displacement))
        })?;
        Ok(Some(first).filter(|first| first.time() <= self.limit))
    }

    /// A probe at the first generation from which there is nothing but the components that were found at
    /// `found`, unless that lies beyond the limit.
    pub fn start_of_ash(&self, prover: &Prover, found: u64) -> SearchResult<Option<Probe>> {
        let is_ash =
            |probe: &Probe| Ok::<_, SearchError>(self.space.list(probe)? == prover.cells_before(found - probe.time()));
        let mut first = bisect(&self.start, found, |_, probe| is_ash(probe))?;
        // While components pass each other they may react and recover, so there every generation counts.
        let last_encounter = prover.since_last_encounter().and_then(|since| found.checked_sub(since));
        let (mut probe, mut was_ash) = (first.fork()?, true);
        while !was_ash || last_encounter.is_some_and(|last| probe.time() <= last) {
            probe.advance_to(probe.time() + 1)?;
            let is_ash = is_ash(&probe)?;
            if is_ash && !was_ash {
                first = probe.fork()?;
            }
            was_ash = is_ash;
        }
        Ok(Some(first).filter(|first| first.time() <= self.limit))
    }
}

/// Finds where a test turns true between a probe's time and `passes`, a time at which it is true.
/// The test is given a copy of the cells at that time, and a probe there that it may advance.
pub(crate) fn bisect(
    start: &Probe,
    mut passes: u64,
    mut test: impl FnMut(&Probe, &mut Probe) -> SearchResult<bool>,
) -> SearchResult<Probe> {
    let mut fails = start.fork()?;
    if test(&fails, &mut fails.fork()?)? {
        return Ok(fails);
    }
    while passes - fails.time() > 1 {
        let middle = fails.time().midpoint(passes);
        let mut probe = fails.fork()?;
        probe.advance_to(middle)?;
        let untested = probe.fork()?;
        if test(&untested, &mut probe)? { passes = middle } else { fails = untested }
    }
    fails.advance_to(passes)?;
    Ok(fails)
}
