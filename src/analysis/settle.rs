//! When a pattern settles: the first generation from which it only repeats.

use super::ash::prover::Prover;
use super::probe::{SearchResult, answer};
use super::search::{Repetition, Search};
use crate::base::geometry::Point;
use crate::base::{Count, Result};
use crate::simulation::Simulation;

/// When and how a pattern comes to rest; see [`settle`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settled {
    pub(crate) generations: Count,
    pub(crate) period: Count,
    pub(crate) population: Count,
}

impl Settled {
    /// How many generations it takes, from the simulation's present.
    pub fn generations(&self) -> &Count {
        &self.generations
    }

    /// The period of what stays. Spaceships that escape are left out.
    pub fn period(&self) -> &Count {
        &self.period
    }

    /// The population in the first settled generation, spaceships included.
    pub fn population(&self) -> &Count {
        &self.population
    }
}

/// Finds the first generation from which a simulation only repeats: the whole state on a finite
/// board, and otherwise still lifes, oscillators and spaceships that never meet again.
///
/// An answer is proved. `None` means that none was found: the pattern does not settle within `limit`
/// generations, its period is longer than that, it has exploded to millions of cells, or the
/// simulation was interrupted. The simulation itself stays as it is.
///
/// ```
/// use life::{Life, Pattern, Simulation, Topology, settle};
///
/// let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
/// let simulation = Simulation::new(Topology::unbounded(), Life, r_pentomino)?;
/// let settled = settle(&simulation, &10_000.into())?.expect("it settles");
/// assert_eq!(*settled.generations(), 1103);
/// assert_eq!(*settled.period(), 2);
/// # Ok::<(), life::Error>(())
/// ```
///
/// # Errors
///
/// As [`Simulation::advance`].
pub fn settle(simulation: &Simulation, limit: &Count) -> Result<Option<Settled>> {
    settle_in(&mut Search::new(simulation, limit)?)
}

/// As [`settle`], for a caller that wants to see afterwards how far the search came.
pub(crate) fn settle_in(search: &mut Search) -> Result<Option<Settled>> {
    let mut prover = Prover::new(search.space.clone());
    let Some(repetition) = answer(search.finish(Some(&mut prover)))? else { return Ok(None) };
    answer(settled(search, &prover, &repetition))
}

/// Traces a repetition back to its first generation. `None` if that lies beyond the limit.
pub(super) fn settled(search: &Search, prover: &Prover, repetition: &Repetition) -> SearchResult<Option<Settled>> {
    let (first, period) = match repetition {
        Repetition::Ash(time) => (search.start_of_ash(prover, *time)?, prover.period_of_what_stays()),
        Repetition::Cycle(cycle) => {
            // If all of it moves, nothing stays, and the period of nothing is 1.
            let stays = cycle.displacement == Point::default();
            (search.start_of_cycle(cycle)?, if stays { cycle.period } else { 1 }.into())
        }
    };
    Ok(first.map(|first| Settled { generations: first.time().into(), period, population: first.cells().population() }))
}
