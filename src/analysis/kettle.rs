//! Running one soup after another until it is proved to be ash.
//!
//! Ash sleeps, so spaceships would be most of the work. One that is clear of everything is taken out
//! of the vessel and only kept track of. Should anything come near its path, it is put back in time,
//! so the outcome is exactly that of running it all along.

use super::ash::Prover;
use super::bitmap::Bitmap;
use super::dish::Dish;
use super::part::Part;
use super::pulse::{Effort, Pulse};
use super::shape::Shape;
use super::space::{Halt, Space, Step};
use super::vat::Vat;
use super::vessel::{LOOK, Vessel, heads_for};
use crate::count::Count;
use crate::error::Result;
use crate::pattern::Soup;

/// A soup with this many cells more than its area is taken to have exploded.
const MOST_GROWTH: u64 = 30_000;

/// Periods up to this are looked for however young the soup is.
const SHORT_PERIODS: u64 = 64;

pub(super) struct Kettle {
    /// Unless memory is short.
    dish: Option<Dish>,
    vat: Vat,
    cook: Cook,
}

impl Kettle {
    /// The rule must have two states and range 1.
    pub fn new(space: &Space, limit: &Count) -> Result<Self> {
        let (job, prover) = (space.job(), Prover::new(space.clone()));
        Ok(Self {
            dish: (job.memory / 4 >= Bitmap::BYTES as u64).then(|| Dish::new(job)).transpose()?,
            vat: Vat::new(job)?,
            cook: Cook { prover, limit: limit.at_most(u64::MAX / 4), ships: Vec::new(), ship_population: 0 },
        })
    }

    pub fn prover(&mut self) -> &mut Prover {
        &mut self.cook.prover
    }

    /// Says whether the soup settles, and if so leaves its parts with the prover.
    pub fn boil(&mut self, soup: &Soup) -> Step<bool> {
        let mut outcome = Outcome::Spilled;
        if let Some(dish) = &mut self.dish {
            outcome = self.cook.boil(dish, soup)?;
        }
        if outcome == Outcome::Spilled {
            outcome = self.cook.boil(&mut self.vat, soup)?;
        }
        Ok(outcome == Outcome::Settled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Settled,
    Unsettled,
    /// The vessel is too small for the soup.
    Spilled,
}

/// Watches a soup in any vessel.
struct Cook {
    prover: Prover,
    limit: u64,
    /// The spaceships that are out of the vessel, where they are at the latest look.
    ships: Vec<Part>,
    ship_population: u64,
}

impl Cook {
    fn boil(&mut self, vessel: &mut impl Vessel, soup: &Soup) -> Step<Outcome> {
        self.pour(vessel, soup)?;
        let most_cells = MOST_GROWTH + soup.area().width().saturating_mul(soup.area().height()) as u64;
        let (mut pulse, mut time) = (Pulse::default(), 0);
        while self.advance(vessel)? {
            time += LOOK;
            let population = vessel.population() + self.ship_population;
            if population > most_cells {
                return Ok(Outcome::Unsettled);
            }
            let is_last = time >= self.limit;
            let effort = self.prover.orbits.space.job().isa.vectorized(
                #[inline(always)]
                || pulse.read(population, vessel.is_asleep(), is_last),
            );
            if let Some(effort) = effort
                && self.prove(vessel, time, effort)?
            {
                return Ok(Outcome::Settled);
            }
            if is_last {
                return Ok(Outcome::Unsettled);
            }
            self.tend_ships(vessel)?;
        }
        Ok(Outcome::Spilled)
    }

    fn pour(&mut self, vessel: &mut impl Vessel, soup: &Soup) -> Result<()> {
        self.ships.clear();
        self.ship_population = 0;
        vessel.pour(soup)
    }

    /// As [`Vessel::advance`].
    fn advance(&mut self, vessel: &mut impl Vessel) -> Step<bool> {
        if self.prover.orbits.space.job().interrupt.is_raised() {
            return Err(Halt::GaveUp);
        }
        self.ships.iter_mut().for_each(|ship| ship.travel(LOOK as i64));
        Ok(vessel.advance()?)
    }

    /// All cells, in the vessel or not.
    fn cells(&self, vessel: &impl Vessel) -> Shape {
        let mut runs = Vec::with_capacity(self.ship_population as usize);
        runs.extend(self.ships.iter().flat_map(|ship| ship.cells_at(&self.prover.orbits[ship.orbit], 0)));
        vessel.cells().joined(&Shape::from_unsorted(runs))
    }

    fn prove(&mut self, vessel: &impl Vessel, time: u64, effort: Effort) -> Step<bool> {
        let cells = self.cells(vessel);
        match effort {
            Effort::Quick => self.prover.prove_across(&cells, self.prover.orbits.space.reach, SHORT_PERIODS),
            Effort::Thorough => self.prover.prove(&cells, time, (time / 8).max(SHORT_PERIODS)),
        }
    }

    fn tend_ships(&mut self, vessel: &mut impl Vessel) -> Step<()> {
        // A ship that has just come back may not show in the vessel yet.
        if !self.recall_ships(vessel)? {
            for index in 0..vessel.travellers().len() {
                self.launch(vessel, vessel.travellers()[index])?;
            }
        }
        Ok(())
    }

    /// Takes a traveller out, if it is a spaceship with a clear path.
    fn launch<V: Vessel>(&mut self, vessel: &mut V, traveller: V::Traveller) -> Step<()> {
        let (orbits, Some(mut shape)) = (&mut self.prover.orbits, vessel.isolated(traveller)) else { return Ok(()) };
        let place = orbits.space.lift(&mut shape);
        let orbit =
            orbits.find(&shape, LOOK)?.filter(|&id| orbits[id].moves() && LOOK.is_multiple_of(orbits[id].period()));
        let Some(ship) = orbit.map(|id| Part::new(id, &orbits[id], place)) else { return Ok(()) };
        let reach = orbits.space.within(orbits.space.reach);
        if vessel.has_clear_path(traveller, &ship)
            && !self.ships.iter().any(|other| ship.track.meets(&other.track, reach))
        {
            vessel.remove(traveller)?;
            self.ship_population += shape.population();
            self.ships.push(ship);
        }
        Ok(())
    }

    /// Puts back the spaceships whose paths are no longer clear, and says whether there were any. Each
    /// was clear of every cell when it left, so only a change since can be in its way.
    fn recall_ships(&mut self, vessel: &mut impl Vessel) -> Result<bool> {
        if self.ships.is_empty() {
            return Ok(false);
        }
        let Some(all) = vessel.changes().reduce(|a, b| a.union(&b)) else { return Ok(false) };
        let is_threatened =
            |ship: &mut Part| heads_for(ship, all) && vessel.changes().any(|rect| heads_for(ship, rect));
        let recalled: Vec<_> = self.ships.extract_if(.., is_threatened).collect();
        for run in recalled.iter().flat_map(|ship| ship.cells_at(&self.prover.orbits[ship.orbit], 0)) {
            vessel.insert(run)?;
            self.ship_population -= run.length as u64;
        }
        Ok(!recalled.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Pattern, Simulation, Topology, parse_rule};

    fn space(rule: &str) -> Space {
        let (board, rule) = (Arc::new(Topology::unbounded()), parse_rule(rule).unwrap());
        Space::new(&Simulation::from_shared(board, rule, Pattern::from_cells([])).unwrap())
    }

    /// Runs soups in the dish, and compares each look with a vat from which no spaceship is taken.
    /// Returns how many looks put a spaceship back, and how many soups spilled.
    fn compare(rule: &str, soups: impl Iterator<Item = Soup>, looks: usize) -> (usize, usize) {
        let space = space(rule);
        let [mut fast, mut plain] = [(); 2].map(|()| Kettle::new(&space, &Count::ZERO).unwrap());
        let (dish, vat) = (fast.dish.as_mut().unwrap(), &mut plain.vat);
        let (mut recalls, mut spills) = (0, 0);
        for soup in soups {
            fast.cook.pour(dish, &soup).unwrap();
            plain.cook.pour(vat, &soup).unwrap();
            for look in 0..looks {
                if !fast.cook.advance(dish).unwrap() {
                    spills += 1;
                    break;
                }
                plain.cook.advance(vat).unwrap();
                let [found, expected] = [fast.cook.cells(dish), plain.cook.cells(vat)].map(|mut cells| {
                    space.lift(&mut cells);
                    cells
                });
                assert!(found == expected, "{rule}, seed {}, look {look}", soup.seed());
                assert_eq!(dish.population() + fast.cook.ship_population, expected.population());
                let away = fast.cook.ships.len();
                fast.cook.tend_ships(dish).unwrap();
                recalls += usize::from(fast.cook.ships.len() < away);
            }
        }
        (recalls, spills)
    }

    #[test]
    fn the_dish_is_exact_although_spaceships_leave_and_come_back() {
        let (recalls, _) = compare("B3/S23", (0..300).map(|seed| Soup::new(seed, 16, 16)), 150);
        assert!(recalls > 0);
    }

    #[test]
    fn the_dish_is_exact_in_other_rules_and_shapes() {
        for rule in ["B36/S23", "B03/S23", "B2-a/S12"] {
            compare(rule, (0..20).map(|seed| Soup::new(seed, 100, 4)), 40);
        }
    }

    #[test]
    fn the_dish_is_exact_until_it_spills() {
        // The first outgrows the windows. The second runs off the bitmap at the speed of light.
        assert_eq!(compare("B2/S", [Soup::new(1, 16, 16)].into_iter(), 20).1, 1);
        assert!(compare("B1e/S", (0..4).map(|seed| Soup::new(seed, 2, 2)), 100).1 > 0);
    }

    #[test]
    fn a_soup_that_spills_is_boiled_in_the_vat() {
        let (mut kettle, soup) = (Kettle::new(&space("B3/S23"), &100_000.into()).unwrap(), Soup::new(1, 5000, 2));
        assert_eq!(kettle.cook.boil(kettle.dish.as_mut().unwrap(), &soup).unwrap(), Outcome::Spilled);
        assert!(kettle.boil(&soup).unwrap());
        assert!(!kettle.prover().parts.is_empty());
    }
}
