//! Running one soup after another, in the fastest grid that holds it: for its ash in a census, or for its lifespan in a
//! sweep.

use super::bitmap::Bitmap;
use super::grid::{INTERVAL, SoupGrid};
use super::stabiliser::{Outcome, Stabiliser};
use super::tile_grid::TileGrid;
use super::window_grid::WindowGrid;
use crate::analysis::ash::prover::Prover;
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::settle::Settled;
use crate::analysis::space::Space;
use crate::base::{Count, Result};
use crate::kernel::RuleKey;
use crate::pattern::{Pattern, Soup};
use crate::rule::Lattice;
use crate::simulation::Simulation;

/// No soup is run for more generations than this. Few last longer unless they grow, and what grows is cheaper on the
/// engines.
const LONGEST_RUN: u64 = 1024 * INTERVAL;

/// A soup that outgrows the windows by this generation was just large, and starts again on tiles. One that does so
/// later probably grows, and is left to the engines.
const LATEST_RESTART: u64 = 2048;

/// With a lower limit than this, no growth is looked for in a soup.
pub(super) const MIN_FOR_GROWTH: u64 = 1 << 12;

/// The two grids, which are kept from one soup to the next.
pub(super) struct SoupRunner {
    /// `None` if memory is short.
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
        let has_room = job.budget().available() / 4 >= Bitmap::BYTES as u64;
        let windows = if has_room { Some(WindowGrid::new(job)?) } else { None };
        Ok(Some(Self { windows, tiles: TileGrid::new(job)?, limit: limit.at_most(LONGEST_RUN) }))
    }

    /// Runs a soup until it is ash, if it gets there. Its components are then left with the prover.
    pub fn run(&mut self, soup: &Soup, prover: &mut Prover) -> SearchResult<Outcome> {
        let mut stabiliser = Stabiliser::new(prover);
        if let Some(windows) = &mut self.windows {
            let outcome = stabiliser.run(windows, soup, self.limit)?;
            let is_for_engines = stabiliser.time() > LATEST_RESTART && self.limit >= MIN_FOR_GROWTH;
            if outcome != Outcome::Outgrown || is_for_engines {
                return Ok(outcome);
            }
        }
        stabiliser.run(&mut self.tiles, soup, self.limit)
    }

    /// Finds the first generation from which a soup is nothing but its ash, if it settles in the windows.
    ///
    /// The soup is run once for its ash, again to a sample just before it became that, and from there one generation at
    /// a time, beside the ash run backwards.
    pub fn settle(&mut self, soup: &Soup, prover: &mut Prover) -> SearchResult<Option<Settled>> {
        let mut stabiliser = Stabiliser::new(prover);
        let Some(windows) = &mut self.windows else { return Ok(None) };
        if stabiliser.run(windows, soup, self.limit)? != Outcome::Settled {
            return Ok(None);
        }
        let proved = stabiliser.time();
        self.tiles.load_cells(&stabiliser.rerun_until_nearly_ash(windows, soup)?)?;
        let start = stabiliser.time();

        // While components pass each other they may react and recover, so the soup is not taken to stay ash until the
        // last of those encounters is over.
        let last_encounter = prover.last_encounter(proved)?;
        let period = prover.period_of_what_stays();
        let mut settled = None;
        for time in start..=proved {
            check_interrupt(prover.space().interrupt())?;
            let population = self.tiles.population();
            let is_ash = population == prover.population_before(proved - time)
                && self.tiles.cells() == prover.cells_before(proved - time)?;
            if !is_ash {
                settled = None;
            } else if settled.is_none() {
                settled =
                    Some(Settled { generations: time.into(), period: period.clone(), population: population.into() });
            }
            if is_ash && last_encounter.is_none_or(|last| time > last) {
                break;
            }
            self.tiles.step(time % 2 == 1)?;
        }
        Ok(settled)
    }
}

/// Finds when one soup after another settles, at nearly the speed of a census.
#[derive(Default)]
pub(crate) struct Lifespans(Option<RunnerForRule>);

/// What [`Lifespans`] keeps for as long as the soups have the same rule.
struct RunnerForRule {
    rule: RuleKey,
    runner: SoupRunner,
    prover: Prover,
}

impl Lifespans {
    /// What [`settle`](crate::settle) would find, if the simulation starts from a soup in unbounded space for which
    /// that is quickly found. `None` says nothing about the soup, so the caller must then ask `settle` itself. The
    /// limit must be the same each time.
    pub fn settle(&mut self, simulation: &Simulation, limit: &Count) -> Option<Settled> {
        let job = simulation.job();
        let soup = simulation.start().and_then(Pattern::soup).filter(|_| job.board.is_unbounded())?;
        if self.0.as_ref().is_none_or(|kept| kept.rule != job.key) {
            // The old runner must give its memory back before the new one asks for any.
            self.0 = None;
            let space = Space::new(&Simulation::for_job(job.clone(), Pattern::from_cells([])));
            let runner = SoupRunner::new(&space, limit).ok()??;
            self.0 = Some(RunnerForRule { rule: job.key.clone(), runner, prover: Prover::new(space) });
        }
        let RunnerForRule { runner, prover, .. } = self.0.as_mut()?;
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
        let space = Space::new(&empty.unwrap());
        let soup = Soup::new(1, 5000, 2);
        let mut runner = SoupRunner::new(&space, &100_000.into()).unwrap().unwrap();
        let mut prover = Prover::new(space);
        let in_windows = Stabiliser::new(&mut prover).run(runner.windows.as_mut().unwrap(), &soup, 100_000);
        assert_eq!(in_windows.unwrap(), Outcome::Outgrown);
        assert_eq!(runner.run(&soup, &mut prover).unwrap(), Outcome::Settled);
        assert!(!prover.components.is_empty());
    }
}
