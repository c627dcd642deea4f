//! What one start leaves, found in the cheapest way that works for it.

use super::runner::{MIN_FOR_GROWTH, SoupRunner};
use super::stabiliser::{Outcome, SHORT_PERIODS, most_cells};
use crate::analysis::ash::prover::Prover;
use crate::analysis::growth::fate::Fate;
use crate::analysis::objects::catalog::{Catalog, ObjectId};
use crate::analysis::objects::survey::{Surveyor, UNSETTLED};
use crate::analysis::probe::{Probe, SearchError, SearchResult, answer};
use crate::analysis::search::{HIGHEST_LIMIT, Search};
use crate::analysis::space::Space;
use crate::base::{Count, Result};
use crate::pattern::Soup;
use crate::simulation::Simulation;

/// The shortest step of a soup on the engines. In so many generations, what a puffer or a gun gains outweighs the
/// swings of the population.
const MIN_STEP: u64 = 1 << 12;

/// The population of a soup on the engines is first looked at after this many generations.
const FIRST_LOOK: u64 = 1 << 7;
/// A soup has exploded if its population has tripled in each of this many doublings of the time...
const STEEP_DOUBLINGS: u32 = 3;
/// ...and has come to more cells than this. A gun or a puffer only doubles it.
const SMALLEST_EXPLOSION: u64 = 1 << 16;
/// A population rises linearly if it has risen at about the same rate in this many steps...
const STEADY_STEPS: usize = 4;
/// ...which is to say that no rate was this many times another.
const RATE_SPREAD: f64 = 1.5;

/// Where a long-lived soup is heading.
enum Trend {
    /// It is ash, and the prover has the components.
    Settled,
    /// Its population rises linearly, so it may have a gun or a puffer.
    Linear,
}

/// Finds the objects of one start after another, and remembers what each cluster does and how it divides.
///
/// Its methods give `None` after an interrupt, since the start has then not been counted.
pub(super) struct Counter {
    surveyor: Surveyor,
    prover: Prover,
    limit: Count,
    /// There is a runner only for soups, and only under a rule that suits it.
    runner: Option<SoupRunner>,
}

impl Counter {
    pub fn new(space: &Space, limit: &Count) -> Result<Self> {
        Ok(Self {
            surveyor: Surveyor::new(space)?,
            prover: Prover::new(space.clone()),
            limit: limit.clone(),
            runner: None,
        })
    }

    pub fn for_soups(space: &Space, limit: &Count) -> Result<Self> {
        let runner = if space.is_unbounded() { SoupRunner::new(space, limit)? } else { None };
        Ok(Self { runner, ..Self::new(space, limit)? })
    }

    pub fn catalog(&self) -> &Catalog {
        &self.surveyor.catalog
    }

    /// The objects of any pattern, by the general analysis. If it does not settle, they are one `unsettled` and those that
    /// repeat at the limit, or where the search has ended before that.
    pub fn count(&mut self, simulation: &Simulation) -> Result<Option<Vec<ObjectId>>> {
        let mut search = Search::new(simulation, &self.limit)?;
        if let Some(objects) = self.final_objects(&mut search, u64::MAX)? {
            return Ok(Some(objects));
        }
        let longest = search.longest_period();
        let objects = search.into_last_generation().and_then(|last| self.surveyor.count(&last, None, longest));
        Ok(answer(objects.map(Some))?.or_else(|| self.unsettled()))
    }

    /// The objects of a pattern that settles or grows steadily, before it comes to more than `most_cells`.
    fn final_objects(&mut self, search: &mut Search, most_cells: u64) -> Result<Option<Vec<ObjectId>>> {
        match answer(Fate::find(search, &mut self.prover, most_cells))? {
            Some(fate) => answer(fate.objects(search, &mut self.prover, &mut self.surveyor)),
            None => Ok(None),
        }
    }

    /// The objects of a soup, by the runner if that can settle it.
    pub fn count_soup(&mut self, soup: &Soup) -> Result<Option<Vec<ObjectId>>> {
        let space = self.prover.space();
        if !space.is_unbounded() {
            return self.count(&Simulation::for_job(space.job().clone(), soup.clone().into()));
        }
        let Some(runner) = &mut self.runner else { return self.count_on_engines(soup) };
        match runner.run(soup, &mut self.prover) {
            Ok(Outcome::Settled) => self.proved_objects(),
            Ok(Outcome::Open | Outcome::Outgrown) if self.limit >= MIN_FOR_GROWTH.into() => self.count_on_engines(soup),
            Ok(_) | Err(SearchError::GaveUp) => Ok(self.unsettled()),
            Err(SearchError::Failed(error)) => Err(error),
        }
    }

    /// Runs a soup from its start again, as a simulation.
    fn count_on_engines(&mut self, soup: &Soup) -> Result<Option<Vec<ObjectId>>> {
        let simulation = Simulation::for_job(self.prover.space().job().clone(), soup.clone().into());
        match answer(self.trend(&simulation, most_cells(soup)))? {
            Some(Trend::Settled) => self.proved_objects(),
            Some(Trend::Linear) => {
                let objects = self.final_objects(&mut Search::new(&simulation, &self.limit)?, most_cells(soup))?;
                Ok(objects.or_else(|| self.unsettled()))
            }
            None => Ok(self.unsettled()),
        }
    }

    /// Runs a soup in long steps, which suit HashLife, and judges by its population whether it is worth a closer look.
    /// That spares the general analysis the replicators, of which HighLife has one in a few hundred soups.
    fn trend(&mut self, simulation: &Simulation, most_cells: u64) -> SearchResult<Option<Trend>> {
        let mut probe = Probe::new(simulation)?;
        let limit = self.limit.at_most(HIGHEST_LIMIT);
        // The cells gained for each generation, in each step.
        let mut rates = Vec::new();
        let mut was_level = false;
        while probe.time() < limit {
            let start = probe.time();
            let before = probe.population();
            let end = limit.min(start + (start / 8).max(MIN_STEP).next_power_of_two());
            // An explosion would have millions of cells after a whole step, so the first is taken in doubling parts.
            let mut steep_doublings = 0;
            let mut earlier = before;
            while probe.time() < end {
                probe.advance_to(end.min((2 * probe.time()).max(FIRST_LOOK)))?;
                let later = probe.population();
                steep_doublings = if later / 3 > earlier { steep_doublings + 1 } else { 0 };
                let has_exploded = steep_doublings >= STEEP_DOUBLINGS && later > SMALLEST_EXPLOSION;
                if has_exploded || probe.time() < end && later / 2 > most_cells {
                    return Ok(None);
                }
                earlier = later;
            }
            let now = probe.time();
            let population = probe.population();
            let is_last = now == limit || population > most_cells;

            rates.push((population as f64 - before as f64) / (now - start) as f64);
            let recent = &rates[rates.len().saturating_sub(STEADY_STEPS)..];
            // Each rate is compared with itself too, which only one above 0 passes.
            let is_steady = recent.iter().all(|rate| recent.iter().all(|other| RATE_SPREAD * rate > *other));
            if is_steady && (is_last || recent.len() == STEADY_STEPS) {
                return Ok(Some(Trend::Linear));
            }
            if population > most_cells {
                break;
            }

            // A thorough proof costs much where it fails, so it waits until the population has been level for two
            // steps. Level means that it has changed no more than the phases of some oscillators could make it.
            let is_level = population.abs_diff(before) <= 32 + population / 64;
            let is_thorough = is_level && (was_level || is_last);
            was_level = is_level;
            self.prover.orbits.forget_if_full();
            if is_thorough || is_last {
                let cells = self.prover.space().list(&probe)?;
                let is_ash = if is_thorough {
                    self.prover.prove(&cells, now, now / 8)?
                } else {
                    self.prover.prove_across(&cells, self.prover.space().reach, SHORT_PERIODS)?
                };
                if is_ash {
                    return Ok(Some(Trend::Settled));
                }
            }
        }
        Ok(None)
    }

    /// The objects of the ash that the prover has just proved.
    fn proved_objects(&mut self) -> Result<Option<Vec<ObjectId>>> {
        answer(self.surveyor.catalog.objects_in(&self.prover.components, &self.prover.orbits).map(Some))
    }

    /// The one object of a start for which nothing was found, unless an interrupt is the reason for that.
    fn unsettled(&mut self) -> Option<Vec<ObjectId>> {
        let is_interrupted = self.prover.space().interrupt().is_raised();
        (!is_interrupted).then(|| vec![self.surveyor.catalog.id_of(UNSETTLED.to_owned())])
    }
}
