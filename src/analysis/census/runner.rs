//! Running one soup after another, in the fastest grid that holds it.

use super::bitmap::Bitmap;
use super::grid::{INTERVAL, SoupGrid};
use super::stabiliser::{Outcome, Stabiliser};
use super::tile_grid::TileGrid;
use super::window_grid::WindowGrid;
use crate::analysis::Settled;
use crate::analysis::ash::prover::Prover;
use crate::analysis::probe::SearchResult;
use crate::analysis::space::Space;
use crate::base::{Count, Result};
use crate::kernel::RuleKey;
use crate::pattern::{Pattern, Soup};
use crate::rule::Lattice;
use crate::simulation::Simulation;

/// Few soups last longer unless they grow, and what grows is cheaper on the engines.
const LONGEST_RUN: u64 = 1024 * INTERVAL;

/// What outgrows the windows later than this is not just a large soup.
const LATEST_RESTART: u64 = 2048;

/// With a lower limit than this, no growth is looked for in a soup.
pub(super) const MIN_FOR_GROWTH: u64 = 1 << 12;

pub(super) struct SoupRunner {
    /// Unless memory is short.
    windows: Option<WindowGrid>,
    tiles: TileGrid,
    limit: u64,
}

impl SoupRunner {
    /// `None` unless the rule has two states and range 1.
    pub fn new(space: &Space, limit: &Count) -> Result<Option<Self>> {
        let (job, rule) = (space.job(), space.rule());
        if rule.states() > 2 || rule.range() > 1 || rule.lattice() == Lattice::Triangular {
            return Ok(None);
        }
        Ok(Some(Self {
            windows: (job.budget().available() / 4 >= Bitmap::BYTES as u64)
                .then(|| WindowGrid::new(job))
                .transpose()?,
            tiles: TileGrid::new(job)?,
            limit: limit.at_most(LONGEST_RUN),
        }))
    }

    /// If the soup settles, its components are left with the prover.
    pub fn run(&mut self, soup: &Soup, prover: &mut Prover) -> SearchResult<Outcome> {
        let mut stabiliser = Stabiliser::new(prover);
        if let Some(windows) = &mut self.windows {
            let outcome = stabiliser.run(windows, soup, self.limit)?;
            if outcome != Outcome::Outgrown || (stabiliser.time() > LATEST_RESTART && self.limit >= MIN_FOR_GROWTH) {
                return Ok(outcome);
            }
        }
        stabiliser.run(&mut self.tiles, soup, self.limit)
    }

    /// Finds the first generation from which a soup is nothing but its ash, if it settles in the windows.
    pub fn settle(&mut self, soup: &Soup, prover: &mut Prover) -> SearchResult<Option<Settled>> {
        let (Some(windows), mut stabiliser) = (&mut self.windows, Stabiliser::new(prover)) else { return Ok(None) };
        if stabiliser.run(windows, soup, self.limit)? != Outcome::Settled {
            return Ok(None);
        }
        let end = stabiliser.time();
        self.tiles.load_cells(&stabiliser.rerun_until_nearly_ash(windows, soup)?)?;
        let start = stabiliser.time();

        // While components pass each other they may react and recover, so there every generation counts.
        let last_encounter = prover.since_last_encounter().and_then(|since| end.checked_sub(since));
        let mut first = None;
        for time in start..=end {
            let population = self.tiles.population();
            let is_ash = population == prover.population_before(end - time)
                && self.tiles.cells() == prover.cells_before(end - time);
            first = first.or(Some((time, population))).filter(|_| is_ash);
            if is_ash && last_encounter.is_none_or(|last| time > last) {
                break;
            }
            self.tiles.step(time % 2 == 1)?;
        }
        let period = prover.period_of(|orbit| !orbit.moves());
        Ok(first.map(|(time, population)| Settled { generations: time.into(), period, population: population.into() }))
    }
}

/// Keeps a runner for as long as the soups have the same rule.
#[derive(Default)]
pub(crate) struct Lifespans(Option<(RuleKey, SoupRunner, Prover)>);

impl Lifespans {
    /// What [`settle`](crate::settle) would find, if the simulation starts from a soup in unbounded space for which
    /// that is quickly found. The limit must be the same each time.
    pub fn settle(&mut self, simulation: &Simulation, limit: &Count) -> Option<Settled> {
        let job = simulation.job();
        let soup = simulation.start().and_then(Pattern::soup).filter(|_| job.board.is_unbounded())?;
        if self.0.as_ref().is_none_or(|(key, ..)| *key != job.key) {
            self.0 = None;
            let space = Space::new(&Simulation::for_job(job.clone(), Pattern::from_cells([])));
            self.0 = Some((job.key.clone(), SoupRunner::new(&space, limit).ok()??, Prover::new(space)));
        }
        let (_, runner, prover) = self.0.as_mut()?;
        runner.settle(soup, prover).ok()?.filter(|settled| settled.generations() <= limit)
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pattern, Simulation, Topology, parse_rule};

    #[test]
    fn a_soup_that_spills_is_run_in_the_tile_grid() {
        let empty = Simulation::new(Topology::unbounded(), parse_rule("B3/S23").unwrap(), Pattern::from_cells([]));
        let (space, soup) = (Space::new(&empty.unwrap()), Soup::new(1, 5000, 2));
        let (mut runner, mut prover) = (SoupRunner::new(&space, &100_000.into()).unwrap().unwrap(), Prover::new(space));
        let in_windows = Stabiliser::new(&mut prover).run(runner.windows.as_mut().unwrap(), &soup, 100_000);
        assert_eq!(in_windows.unwrap(), Outcome::Outgrown);
        assert_eq!(runner.run(&soup, &mut prover).unwrap(), Outcome::Settled);
        assert!(!prover.components.is_empty());
    }
}
