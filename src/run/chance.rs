//! The chances that a user's options ask for, and the goals that they rule out.

use super::goal::{Goal, StopCondition};
use super::soup::SoupOptions;
use crate::base::{Cause, Error, Notice, Resources, Result};
use crate::pattern::Universe;
use crate::rule::chance::Chance;
use crate::simulation::Simulation;

/// The universe with the chances that were asked for, if any were. They share the seed of a random start, and if that
/// has to be drawn, the user is told of it.
pub(super) fn with_chances(
    universe: Universe,
    synchrony: Option<f64>,
    noise: Option<f64>,
    soup: &SoupOptions,
    resources: &Resources,
) -> Result<Universe> {
    let unseeded = Chance { synchrony, noise, seed: 0 };
    let Some((name, _)) = unseeded.given().next() else { return Ok(universe) };
    unseeded.check(&*universe.rule)?;
    if universe.board.finite_area().is_none() {
        return Err(Error::usage(format!("{name} needs a finite board")).because(Cause::NeedsFiniteBoard));
    }
    let seed = soup.seed_or_draw_for("run", resources)?;
    Ok(universe.with_chance(Some(Chance { seed, ..unseeded })))
}

/// Refuses a loop under chance, which could never be found. A run until it is stable is still of use, since it goes on to
/// its limit, so that only gets a warning.
pub(super) fn check_goal(goal: &Goal, simulation: &Simulation) -> Result<()> {
    match goal.stop {
        StopCondition::Loop if simulation.has_chance() => {
            Err(Error::usage("with noise or a synchrony below 1 nothing repeats, so there is no loop to show"))
        }
        StopCondition::Stable if simulation.has_chance() => {
            let message = "with noise or a synchrony below 1 nothing counts as stable, so the run goes on to its limit";
            simulation.resources().notify(Notice::warning(message));
            Ok(())
        }
        _ => Ok(()),
    }
}
