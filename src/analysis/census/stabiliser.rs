//! Running a soup in any grid until it is proved to be ash.
//!
//! A grid spends nothing on ash that stays put, so escaping spaceships would be most of the work. One that is clear of
//! everything is therefore taken out of the grid, and only its track is kept. Should anything come near its path, it is
//! put back before they can touch, so the outcome is exactly that of running it all along.

use super::grid::{INTERVAL, SoupGrid, approaches};
use super::population_history::{Effort, PopulationHistory};
use crate::analysis::ash::component::Component;
use crate::analysis::ash::prover::Prover;
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::shape::Shape;
use crate::base::Result;
use crate::pattern::Soup;

/// Periods up to this are looked for however young the soup is.
pub(super) const SHORT_PERIODS: u64 = 64;

/// A soup is not followed further once it has this many cells more than its area.
const MAX_GAIN: u64 = 30_000;

/// Room for the samples of most soups, so that their list need not grow.
const USUAL_SAMPLES: usize = 128;

/// The population above which a soup is not followed further.
pub(super) fn most_cells(soup: &Soup) -> u64 {
    MAX_GAIN + soup.area().width().saturating_mul(soup.area().height()) as u64
}

/// How the run of a soup ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It is ash, and the prover has the components.
    Settled,
    /// It has too many cells, and has not gained them steadily.
    Exploded,
    /// It has reached the limit, or has steadily gained too many cells. The engines may yet make something of it.
    Open,
    /// The grid is too small for it.
    Outgrown,
}

/// Advances a soup in any grid, looks after its spaceships, and tries to prove that it is ash.
pub(super) struct Stabiliser<'a> {
    prover: &'a mut Prover,
    /// The spaceships that are out of the grid, where they are at the latest sample.
    ships: Vec<Component>,
    ship_population: u64,
    /// The whole population, in the grid or not, at the start and at each sample since.
    populations: Vec<u64>,
}

impl<'a> Stabiliser<'a> {
    pub fn new(prover: &'a mut Prover) -> Self {
        prover.orbits.forget_if_full();
        Self { prover, ships: Vec::new(), ship_population: 0, populations: Vec::with_capacity(USUAL_SAMPLES) }
    }

    /// The generation of the latest sample.
    pub fn time(&self) -> u64 {
        (self.populations.len() as u64 - 1) * INTERVAL
    }

    /// Runs a soup from its start, to the first sample at or beyond `limit` at most.
    pub fn run(&mut self, grid: &mut impl SoupGrid, soup: &Soup, limit: u64) -> SearchResult<Outcome> {
        self.load(grid, soup)?;
        let mut history = PopulationHistory::default();
        let most_cells = most_cells(soup);
        while self.advance(grid)? {
            let population = self.populations[self.populations.len() - 1];
            if population > most_cells {
                // Linear growth has doubled the population since half the time, and quadratic growth has quadrupled it.
                let is_steady = population < 3 * self.populations[self.populations.len() / 2];
                return Ok(if is_steady { Outcome::Open } else { Outcome::Exploded });
            }
            let is_last = self.time() >= limit;
            let effort = self.prover.space().job().isa.vectorized(
                #[inline(always)]
                || history.read(population, grid.is_asleep(), is_last),
            );
            if let Some(effort) = effort
                && self.prove(grid, effort)?
            {
                return Ok(Outcome::Settled);
            }
            if is_last {
                return Ok(Outcome::Open);
            }
            self.update_ships(grid)?;
        }
        Ok(Outcome::Outgrown)
    }

    /// Runs a soup that has just settled again, to the last sample at which its population shows that it was not
    /// yet ash. Returns the cells of that sample.
    pub fn rerun_until_nearly_ash(&mut self, grid: &mut impl SoupGrid, soup: &Soup) -> SearchResult<Shape> {
        let end = self.time();
        let differs =
            |&sample: &usize| self.populations[sample] != self.prover.population_before(end - sample as u64 * INTERVAL);
        let sample = (0..self.populations.len()).rfind(differs).unwrap_or(0);
        self.load(grid, soup)?;
        for _ in 0..sample {
            self.update_ships(grid)?;
            self.advance(grid)?;
        }
        Ok(self.cells(grid))
    }

    fn load(&mut self, grid: &mut impl SoupGrid, soup: &Soup) -> Result<()> {
        self.ships.clear();
        self.ship_population = 0;
        grid.load(soup)?;
        self.populations.clear();
        self.populations.push(grid.population());
        Ok(())
    }

    /// As [`SoupGrid::advance`].
    fn advance(&mut self, grid: &mut impl SoupGrid) -> SearchResult<bool> {
        check_interrupt(self.prover.space().interrupt())?;
        self.ships.iter_mut().for_each(|ship| ship.travel(INTERVAL as i64));
        let fits = grid.advance()?;
        self.populations.push(grid.population() + self.ship_population);
        Ok(fits)
    }

    /// All cells, in the grid or not.
    fn cells(&self, grid: &impl SoupGrid) -> Shape {
        let mut runs = Vec::with_capacity(self.ship_population as usize);
        runs.extend(self.ships.iter().flat_map(|ship| ship.cells_at(&self.prover.orbits, 0)));
        grid.cells().joined(&Shape::from_unsorted(runs))
    }

    fn prove(&mut self, grid: &impl SoupGrid, effort: Effort) -> SearchResult<bool> {
        // Ash has about two cells in a run.
        self.prover.space().reserve_listing(grid.population() as usize / 2)?;
        let cells = self.cells(grid);
        let time = self.time();
        match effort {
            Effort::Quick => self.prover.prove_across(&cells, self.prover.space().reach, SHORT_PERIODS),
            Effort::Thorough => self.prover.prove(&cells, time, (time / 8).max(SHORT_PERIODS)),
        }
    }

    /// Puts back the spaceships that are threatened, or else takes out those that are clear.
    fn update_ships(&mut self, grid: &mut impl SoupGrid) -> SearchResult<()> {
        // A ship that has just been put back may not show in the grid yet, so no path can be judged clear until the
        // next sample.
        if !self.put_back_ships(grid)? {
            for index in 0..grid.candidates().len() {
                check_interrupt(self.prover.space().interrupt())?;
                self.take_out_ship(grid, grid.candidates()[index])?;
            }
        }
        Ok(())
    }

    /// Takes a candidate out, if it is a spaceship with a clear path.
    fn take_out_ship<V: SoupGrid>(&mut self, grid: &mut V, candidate: V::Candidate) -> SearchResult<()> {
        let Some(mut shape) = grid.isolated(candidate) else { return Ok(()) };
        let orbits = &mut self.prover.orbits;
        let place = orbits.space.normalize(&mut shape);
        let Some(id) = orbits.find(&shape, INTERVAL)? else { return Ok(()) };
        // A ship that is out travels from sample to sample, so it must be in the same phase at each.
        let orbit = &orbits[id];
        if !orbit.moves() || !INTERVAL.is_multiple_of(orbit.period()) {
            return Ok(());
        }
        let ship = Component::new(id, orbit, place);
        let reach = orbits.space.reach_along_axes();
        if grid.has_clear_path(candidate, &ship)
            && !self.ships.iter().any(|other| ship.track.meets(&other.track, reach))
        {
            grid.remove(candidate)?;
            self.ship_population += shape.population();
            self.ships.push(ship);
        }
        Ok(())
    }

    /// Puts back the spaceships whose paths are no longer clear, and says whether there were any. Each
    /// was clear of every cell when it left, so only a change since can be in its way.
    fn put_back_ships(&mut self, grid: &mut impl SoupGrid) -> Result<bool> {
        if self.ships.is_empty() {
            return Ok(false);
        }
        // Most ships are heading away from all the changes together, and need not be tested against each.
        let Some(all) = grid.changes().reduce(|a, b| a.union(&b)) else { return Ok(false) };
        let is_threatened =
            |ship: &mut Component| approaches(ship, all) && grid.changes().any(|rect| approaches(ship, rect));
        let recalled: Vec<_> = self.ships.extract_if(.., is_threatened).collect();
        for run in recalled.iter().flat_map(|ship| ship.cells_at(&self.prover.orbits, 0)) {
            grid.insert(run)?;
            self.ship_population -= run.length as u64;
        }
        Ok(!recalled.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::census::tile_grid::TileGrid;
    use crate::analysis::census::window_grid::WindowGrid;
    use crate::analysis::space::Space;
    use crate::{Pattern, Simulation, Topology, parse_rule};

    fn space(rule: &str) -> Space {
        Space::new(&Simulation::new(Topology::unbounded(), parse_rule(rule).unwrap(), Pattern::from_cells([])).unwrap())
    }

    /// Runs soups in the windows, and compares each sample with a tile grid from which no spaceship is taken.
    /// Returns how many samples put a spaceship back, and how many soups spilled.
    fn compare(rule: &str, soups: impl Iterator<Item = Soup>, samples: usize) -> (usize, usize) {
        let space = space(rule);
        let mut windows = WindowGrid::new(space.job()).unwrap();
        let mut tiles = TileGrid::new(space.job()).unwrap();
        let mut provers = [(); 2].map(|()| Prover::new(space.clone()));
        let [mut fast, mut plain] = provers.each_mut().map(Stabiliser::new);
        let mut recalls = 0;
        let mut spills = 0;
        for soup in soups {
            fast.load(&mut windows, &soup).unwrap();
            plain.load(&mut tiles, &soup).unwrap();
            for sample in 0..samples {
                if !fast.advance(&mut windows).unwrap() {
                    spills += 1;
                    break;
                }
                plain.advance(&mut tiles).unwrap();
                let [found, expected] = [fast.cells(&windows), plain.cells(&tiles)].map(|mut cells| {
                    space.normalize(&mut cells);
                    cells
                });
                assert!(found == expected, "{rule}, seed {:?}, sample {sample}", soup.seed());
                assert_eq!(fast.populations.last(), Some(&expected.population()));
                let away = fast.ships.len();
                fast.update_ships(&mut windows).unwrap();
                recalls += usize::from(fast.ships.len() < away);
            }
        }
        (recalls, spills)
    }

    #[test]
    fn the_window_grid_is_exact_although_spaceships_leave_and_come_back() {
        let (recalls, _) = compare("B3/S23", (0..300).map(|seed| Soup::new(seed, 16, 16)), 150);
        assert!(recalls > 0);
    }

    #[test]
    fn the_window_grid_is_exact_in_other_rules_and_shapes() {
        for rule in ["B36/S23", "B03/S23", "B2-a/S12"] {
            compare(rule, (0..20).map(|seed| Soup::new(seed, 100, 4)), 40);
        }
    }

    #[test]
    fn the_window_grid_is_exact_until_it_spills() {
        // The first outgrows the windows. The second runs off the bitmap at the speed of light.
        assert_eq!(compare("B2/S", [Soup::new(1, 16, 16)].into_iter(), 20).1, 1);
        assert!(compare("B1e/S", (0..4).map(|seed| Soup::new(seed, 2, 2)), 100).1 > 0);
    }
}
