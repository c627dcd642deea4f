//! Running a pattern in ever longer rounds until it is seen to repeat.
//!
//! A round first asks the prover whether the present generation is ash. If it is not, the round runs on, half as far
//! again as the search has come, and watches for all the cells to come back. Looking is costly, so a round only runs if
//! the pattern is plainly still growing or spreading.
//!
//! Rounds get longer, so a repetition is usually seen well after it began. [`Search::start_of_cycle`] and
//! [`Search::start_of_ash`] then go back to its first generation by bisection.

use super::ash::gather::gather;
use super::ash::prover::Prover;
use super::period::recurrence::{Recurrence, find_recurrence_of_all};
use super::probe::{Probe, SearchError, SearchResult};
use super::space::{MAX_CELLS, Space};
use crate::base::geometry::MAX_SIDE;
use crate::base::{Count, Result};
use crate::simulation::Simulation;

/// The limit of a search that is given none.
pub(crate) const DEFAULT_LIMIT: u64 = 100_000;

/// Periods up to this are looked for however low the limit is.
const ALWAYS_TRIED: u64 = 256;

/// The length of the first rounds, in generations.
const FIRST_ROUND: u64 = 64;

/// Limits are cut down to this, so that sums of times fit 64 bits.
pub(super) const HIGHEST_LIMIT: u64 = 1 << 60;

/// A pattern with more cells is not looked at while it grows, since a look costs as much as many
/// generations.
const COSTLY_POPULATION: u64 = 1 << 12;

/// A pattern that has grown fourfold, to more cells than this, is taken to grow for ever.
const EXPLODED_POPULATION: u64 = MAX_CELLS / 4;

/// A pattern that is less than this many times as wide as before may only be in another phase of its cycle.
const SWAY: f64 = 1.1;

/// A pattern that neither spreads nor is proved to be ash is first taken for a collection at this time...
const FIRST_GATHERING: u64 = 128;
/// ...and again whenever the time has grown by this factor.
const GATHERING_FACTOR: u64 = 16;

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
    /// This stays at time 0.
    pub start: Probe,
    /// This is as far as the search has come.
    pub probe: Probe,
    /// The last time at which a repetition may begin. The search itself goes further, to see it repeat.
    pub limit: u64,
    longest_period: u64,
    first_population: u64,
    /// The highest population at the start of a round.
    highest_population: u64,
    /// The greatest [span](Probe::span) at the start of a round, or 0 before any was measured.
    widest: Count,
    /// How many rounds have been skipped since the limit was reached.
    rounds_past_limit: u32,
    /// The time from which [`Search::prove_collection`] is next tried.
    next_gathering: u64,
    is_over: bool,
}

impl Search {
    pub fn new(simulation: &Simulation, limit: &Count) -> Result<Self> {
        let space = Space::new(simulation);
        let probe = Probe::searching(simulation, limit)?;
        // Nothing grows for ever on a finite board, so its cells need not be counted.
        let population = if space.is_finite() { 0 } else { probe.population() };
        Ok(Self {
            space,
            start: probe.fork()?,
            probe,
            limit: limit.at_most(HIGHEST_LIMIT),
            longest_period: limit.at_most(HIGHEST_LIMIT).max(ALWAYS_TRIED),
            first_population: population,
            highest_population: population,
            widest: Count::ZERO,
            rounds_past_limit: 0,
            next_gathering: FIRST_GATHERING,
            // Under chance nothing repeats, so there is nothing to look for.
            is_over: simulation.has_chance(),
        })
    }

    /// Looks for periods as long as a search with this limit would. A resumed search has less far to go than the whole one,
    /// and must still give the same answer.
    pub fn with_longest_period(self, limit: &Count) -> Self {
        Self { longest_period: limit.at_most(HIGHEST_LIMIT).max(self.longest_period), ..self }
    }

    pub fn longest_period(&self) -> u64 {
        self.longest_period
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// A probe at the limit, or where the search has ended if that is earlier. Where space flashes, its time is even.
    pub fn into_last_generation(self) -> SearchResult<Probe> {
        let last = self.probe.time().min(self.limit);
        let last = last - last % self.space.background_period;
        let mut probe = if last == self.probe.time() { self.probe } else { self.start };
        probe.advance_to(last).map(|()| probe)
    }

    /// The limit that has ended the search without an answer, for people to read.
    pub fn limit_met(&self) -> String {
        let time = self.probe.time();
        let population = self.probe.cells().population();
        if self.space.interrupt().is_raised() {
            format!("the search was interrupted after {time} generations")
        } else if self.is_over || time > self.limit {
            format!("it neither repeats nor grows steadily within the limit of {} generations", self.limit)
        } else if population > MAX_CELLS.into() {
            format!("it has {population} cells after {time} generations, and the limit is 2^24")
        } else if self.probe.span() > (MAX_SIDE as u64).into() {
            format!("it is wider than the limit of 2^60 cells after {time} generations")
        } else {
            format!("it has grown past the limit for an explosion, to {population} cells in {time} generations")
        }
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
    ///
    /// One round ends just at the limit, and the last starts there and is as long as the longest period.
    pub fn round(&mut self, mut prover: Option<&mut Prover>) -> SearchResult<Option<Repetition>> {
        let time = self.probe.time();
        let is_last = time >= self.limit;
        let length = if is_last { self.longest_period() } else { (time / 2).max(FIRST_ROUND).min(self.limit - time) };
        if self.is_growing()? {
            return self.skip(length, is_last);
        }
        self.is_over = is_last;
        if let Some(prover) = prover.as_deref_mut()
            && !self.space.is_finite()
        {
            prover.orbits.forget_if_full();
            let longest = if is_last { length } else { (time / 8).max(FIRST_ROUND / 2) };
            if prover.prove(&self.space.list(&self.probe)?, time, longest)? {
                return Ok(Some(Repetition::Ash(time)));
            }
        }

        let span = self.probe.span();
        // Past the limit there is no later round to put off to, so a little more width gets the benefit of the doubt.
        let may_be_swaying = self.rounds_past_limit > 0 && span.to_f64() < SWAY * self.widest.to_f64();
        let is_spreading = self.is_wider_than_before(&span) && !may_be_swaying;
        if span > self.widest {
            self.widest = span;
        }
        if is_spreading {
            return self.skip(length, is_last);
        }
        if let Some(prover) = prover
            && self.prove_collection(prover, is_last)?
        {
            return Ok(Some(Repetition::Ash(time)));
        }
        self.watch_for_cycle(length)
    }

    /// Tries now and then to prove that the present generation is several components, some of whose pieces lie far apart.
    /// Their common period may be far too long to wait for.
    fn prove_collection(&mut self, prover: &mut Prover, is_last: bool) -> SearchResult<bool> {
        let time = self.probe.time();
        let is_due = (time >= self.next_gathering || is_last) && time.is_multiple_of(self.space.background_period);
        if !is_due || !self.space.is_unbounded() {
            return Ok(false);
        }
        self.next_gathering = time.saturating_mul(GATHERING_FACTOR);
        let cells = self.space.list(&self.probe)?;
        let parts = gather(&cells, &self.space, &mut prover.orbits, self.longest_period)?;
        // A single part is left to the search for a cycle, which keeps no phases.
        Ok(parts.len() > 1 && prover.prove_parts(&cells, &parts, self.longest_period)?)
    }

    /// Ends a round by watching for all the cells to come back.
    fn watch_for_cycle(&mut self, length: u64) -> SearchResult<Option<Repetition>> {
        let Some(mut cycle) = find_recurrence_of_all(&mut self.probe, length, &self.space)? else { return Ok(None) };
        // The search for the cycle's start needs the memory.
        self.probe.release_engine();
        // Where space flashes only even periods are looked for, but an empty pattern has period 1 there too.
        if self.space.background_period > 1 && self.probe.population() == 0 {
            cycle.period = 1;
        }
        Ok(Some(Repetition::Cycle(cycle)))
    }

    /// Ends a round without looking for a cycle.
    fn skip(&mut self, length: u64, is_last: bool) -> SearchResult<Option<Repetition>> {
        // The pattern may have stopped growing just before the limit, so the last round gets one more chance.
        self.rounds_past_limit += u32::from(is_last);
        self.is_over = self.rounds_past_limit > 1;
        if !self.is_over {
            let length = if is_last { length / 4 } else { length };
            self.probe.advance_to(self.probe.time() + length.next_multiple_of(self.space.background_period))?;
        }
        Ok(None)
    }

    /// Whether the pattern is wider than at the start of any earlier round. Few rounds of a cycle can be, but all are
    /// once a spaceship has left.
    pub fn is_spreading(&self) -> bool {
        !self.space.is_finite() && self.is_wider_than_before(&self.probe.span())
    }

    fn is_wider_than_before(&self, span: &Count) -> bool {
        !self.space.is_finite() && !self.widest.is_zero() && *span > self.widest
    }

    /// Whether the pattern has clearly more cells than at the start of any earlier round.
    pub fn is_rising(&self) -> bool {
        self.probe.population() > self.highest_population.saturating_add(self.highest_population / 16)
    }

    /// Notes the population, and says whether it is rising and too large to be worth a look while it does. It gives up
    /// if the pattern has exploded.
    fn is_growing(&mut self) -> SearchResult<bool> {
        if self.space.is_finite() {
            return Ok(false);
        }
        let population = self.probe.population();
        if population > EXPLODED_POPULATION && population / 4 > self.first_population {
            return Err(SearchError::GaveUp);
        }
        let is_rising = self.is_rising();
        self.highest_population = self.highest_population.max(population);
        Ok(population > COSTLY_POPULATION && is_rising)
    }

    /// A probe at the first generation of a cycle, unless that lies beyond the limit.
    pub fn start_of_cycle(&self, cycle: &Recurrence) -> SearchResult<Option<Probe>> {
        let first = bisect(&self.start, cycle.time, |before, probe| {
            probe.advance_to(probe.time() + cycle.period.next_multiple_of(self.space.background_period))?;
            Ok(before.recurs_in(probe, cycle.displacement))
        })?;
        Ok((first.time() <= self.limit).then_some(first))
    }

    /// A probe at the first generation from which there is nothing but the components that the prover found at time
    /// `proved`, unless that lies beyond the limit.
    ///
    /// The components are run backwards, and compared with the real run.
    pub fn start_of_ash(&self, prover: &Prover, proved: u64) -> SearchResult<Option<Probe>> {
        let is_ash = |probe: &Probe| -> SearchResult<bool> {
            Ok(self.space.list(probe)? == prover.cells_before(proved - probe.time())?)
        };
        let mut first = bisect(&self.start, proved, |_, probe| is_ash(probe))?;
        // Bisection takes it that ash stays ash. But while components pass each other they may react and recover, so
        // every generation is checked until the last of those encounters is over.
        let last_encounter = prover.last_encounter(proved)?;
        let mut probe = first.fork()?;
        let mut was_ash = true;
        while !was_ash || last_encounter.is_some_and(|last| probe.time() <= last) {
            probe.advance_to(probe.time() + 1)?;
            let is_ash = is_ash(&probe)?;
            if is_ash && !was_ash {
                first = probe.fork()?;
            }
            was_ash = is_ash;
        }
        Ok((first.time() <= self.limit).then_some(first))
    }
}

/// A probe at the time when a test turns true, between the time of `start` and `passes`, a time at which it is true.
/// The test is given two probes at the time in question: one to look at, and one that it may advance.
fn bisect(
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
