//! What one start leaves.

use super::runner::{MIN_FOR_GROWTH, SoupRunner};
use super::stabiliser::{Outcome, SHORT_PERIODS, most_cells};
use crate::analysis::ash::prover::Prover;
use crate::analysis::growth::fate::Fate;
use crate::analysis::objects::catalog::{ObjectId, Objects};
use crate::analysis::probe::{Probe, SearchError, SearchResult, answer};
use crate::analysis::search::Search;
use crate::analysis::space::Space;
use crate::base::{Count, Result};
use crate::pattern::Soup;
use crate::simulation::Simulation;

/// What a start that neither settles nor grows steadily is counted as.
const UNSETTLED: &str = "unsettled";

/// In this many generations, what a soup's puffer or gun gains outweighs the swings of its population.
const MIN_STEP: u64 = 1 << 12;

/// A population rises linearly if it has risen at about the same rate in this many steps.
const STEADY_STEPS: usize = 4;

enum Trend {
    /// The prover has the components.
    Settled,
    Linear,
}

/// Finds the objects of one start after another, and remembers what each cluster does and how it divides.
pub(super) struct Counter {
    pub objects: Objects,
    prover: Prover,
    limit: Count,
    /// Only for soups, under a rule that suits it.
    runner: Option<SoupRunner>,
}

impl Counter {
    pub fn new(space: &Space, limit: &Count) -> Result<Self> {
        Ok(Self {
            objects: Objects::new(space)?,
            prover: Prover::new(space.clone()),
            limit: limit.clone(),
            runner: None,
        })
    }

    pub fn for_soups(space: &Space, limit: &Count) -> Result<Self> {
        Ok(Self { runner: SoupRunner::new(space, limit)?, ..Self::new(space, limit)? })
    }

    /// `None` after an interrupt.
    pub fn count_soup(&mut self, soup: &Soup) -> Result<Option<Vec<ObjectId>>> {
        match self.runner.as_mut().map(|runner| runner.run(soup, &mut self.prover)) {
            Some(Ok(Outcome::Settled)) => {
                self.objects.in_components(&self.prover.components, &self.prover.orbits).map(Some)
            }
            Some(Ok(outcome)) if outcome == Outcome::Exploded || self.limit < MIN_FOR_GROWTH.into() => {
                Ok(self.unsettled())
            }
            Some(Err(SearchError::GaveUp)) => Ok(self.unsettled()),
            Some(Err(SearchError::Failed(error))) => Err(error),
            Some(Ok(_)) | None => {
                let simulation = Simulation::for_job(self.prover.orbits.space.job().clone(), soup.clone().into());
                match answer(self.trend(&simulation, most_cells(soup)))? {
                    Some(Trend::Settled) => {
                        self.objects.in_components(&self.prover.components, &self.prover.orbits).map(Some)
                    }
                    Some(Trend::Linear) => self.count(&simulation, most_cells(soup)),
                    None => Ok(self.unsettled()),
                }
            }
        }
    }

    /// `None` after an interrupt. A pattern that comes to more than `most_cells` is unsettled.
    pub fn count(&mut self, simulation: &Simulation, most_cells: u64) -> Result<Option<Vec<ObjectId>>> {
        let mut search = Search::new(simulation, &self.limit)?;
        let found = match answer(Fate::find(&mut search, &mut self.prover, most_cells))? {
            Some(fate) => answer(fate.objects(&search, &mut self.prover, &mut self.objects))?,
            None => None,
        };
        Ok(found.or_else(|| self.unsettled()))
    }

    /// Runs a soup in long steps, which suit HashLife, and judges by its population what is worth a closer look.
    /// Replicators are not, and HighLife has one in a few hundred soups.
    fn trend(&mut self, simulation: &Simulation, most_cells: u64) -> SearchResult<Option<Trend>> {
        let (mut probe, limit, mut rates) = (Probe::new(simulation)?, self.limit.at_most(1 << 60), Vec::new());
        let mut is_level = false;
        while probe.time() < limit {
            let (time, before) = (probe.time(), probe.population());
            probe.advance_to(limit.min(time + (time / 8).max(MIN_STEP).next_power_of_two()))?;
            let (now, population) = (probe.time(), probe.population());
            rates.push((population as f64 - before as f64) / (now - time) as f64);
            let recent = &rates[rates.len().saturating_sub(STEADY_STEPS)..];
            let is_steady = recent.iter().all(|rate| recent.iter().all(|other| 1.5 * rate > *other));
            let is_last = now == limit || population > most_cells;
            if is_steady && (is_last || recent.len() == STEADY_STEPS) {
                return Ok(Some(Trend::Linear));
            }
            if population > most_cells {
                break;
            }
            // A thorough proof costs much where it fails, so it waits until the population stays level.
            let was_level = std::mem::replace(&mut is_level, population.abs_diff(before) <= 32 + population / 64);
            let (prover, is_thorough) = (&mut self.prover, is_level && (was_level || is_last));
            prover.orbits.forget_if_full();
            if is_thorough || is_last {
                let (cells, reach) = (prover.orbits.space.list(&probe)?, prover.orbits.space.reach);
                let is_ash = if is_thorough {
                    prover.prove(&cells, now, now / 8)
                } else {
                    prover.prove_across(&cells, reach, SHORT_PERIODS)
                };
                if is_ash? {
                    return Ok(Some(Trend::Settled));
                }
            }
        }
        Ok(None)
    }

    fn unsettled(&mut self) -> Option<Vec<ObjectId>> {
        let is_interrupted = self.prover.orbits.space.job().resources.interrupt().is_raised();
        (!is_interrupted).then(|| vec![self.objects.with_code(UNSETTLED.to_owned())])
    }
}
