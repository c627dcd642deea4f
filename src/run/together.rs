//! Several runs on one clock, as a gallery shows them.
//!
//! Each run looks ahead by itself, as a single one would. The results are then joined, so that every run has as many
//! frames, the same distances apart. The first run keeps the time, and the one loop over frames takes the others along.

use num_integer::Integer;

use super::goal::{Goal, StopCondition};
use super::plan::{find_core, find_cycle_to_show, find_stable, schedule_of_loop};
use super::safekeeping::keeper::Keeper;
use crate::analysis::Cycle;
use crate::base::{Cause, Count, Error, Result};
use crate::output::OutputOptions;
use crate::simulation::{Audience, End, Outlook, Plan, Schedule, Simulation, Stop, View, play, preview};

/// A common period is held to this, so that the distance that a spaceship flies in it is an ordinary number.
const LONGEST_PERIOD: u64 = 1 << 40;

/// The plan of each run. `names` says in an error which run is at fault. In a loop, each simulation moves on to the start
/// of its own cycle.
pub(crate) fn plan_together(
    simulations: &mut [Simulation],
    names: &[String],
    goal: &Goal,
    options: &OutputOptions,
    shows_every_frame: bool,
) -> Result<Vec<Plan>> {
    let goal_of = |simulation: &Simulation| goal.starting_at(simulation.generation()).schedule;
    if goal.stop == StopCondition::Loop {
        return plan_loops(simulations, names, goal, options, shows_every_frame);
    }
    let mut length = goal.schedule.generations.clone();
    let mut ends = vec![End::Generation; simulations.len()];
    if goal.stop == StopCondition::Stable {
        length = Count::ZERO;
        for ((simulation, name), end) in simulations.iter().zip(names).zip(&mut ends) {
            let plan = found(find_stable(simulation, &goal_of(simulation), &Keeper::idle()), name)?;
            length = length.max(plan.schedule.generations.saturating_sub(simulation.generation()));
            *end = plan.end;
        }
    }
    let plan = |((simulation, name), end): ((&Simulation, &String), End)| {
        let schedule = goal_of(simulation).ending_at(simulation.generation() + &length);
        let core = found(find_core(simulation, &schedule, options, shows_every_frame), name)?;
        Ok(Plan { schedule, end, core })
    };
    simulations.iter().zip(names).zip(ends).map(plan).collect()
}

fn plan_loops(
    simulations: &mut [Simulation],
    names: &[String],
    goal: &Goal,
    options: &OutputOptions,
    shows_every_frame: bool,
) -> Result<Vec<Plan>> {
    let mut cycles = Vec::new();
    for (simulation, name) in simulations.iter().zip(names) {
        let limits = goal.starting_at(simulation.generation()).schedule;
        cycles.push(found(find_cycle_to_show(simulation, &limits, options, shows_every_frame), name)?);
    }
    let period = cycles.iter().fold(Count::from(1), |common, (cycle, _)| Count(common.0.lcm(&cycle.period().0)));
    if period > LONGEST_PERIOD.into() {
        let error = Error::limit(format!("the panels repeat together only after {period} generations"));
        return Err(error.because(Cause::TooManyFrames));
    }
    let plan = |(simulation, (cycle, core)): (&mut Simulation, (Cycle, _))| {
        let limits = goal.starting_at(simulation.generation()).schedule;
        let schedule = schedule_of_loop(&limits, simulation.generation() + cycle.start(), &period)?;
        simulation.advance(cycle.start())?;
        if simulation.is_interrupted() {
            return Err(Error::interrupted());
        }
        let laps = Count(&period.0 / &cycle.period().0).at_most(LONGEST_PERIOD);
        let end = End::Loop { period: period.clone(), displacement: cycle.displacement().times(laps as i64) };
        Ok(Plan { schedule, end, core })
    };
    simulations.iter_mut().zip(cycles).map(plan).collect()
}

/// What a run has found by looking ahead. If that was cut short, there is no common clock yet, and so nothing to draw.
fn found<T>(outlook: Result<Outlook<T>>, name: &str) -> Result<T> {
    match outlook.map_err(|error| error.prefixed(name))? {
        Ok(found) => Ok(found),
        Err(cut_short) => Err(cut_short.out_of_memory.map_or_else(Error::interrupted, |error| error.prefixed(name))),
    }
}

/// Shows the views all runs at once, by the plan of the first. An interrupt makes the generation reached the last frame.
pub(crate) fn play_together(simulations: &mut [Simulation], plan: &Plan, views: &mut [&mut dyn View]) -> Result<()> {
    let interrupt = simulations[0].resources().interrupt().separate();
    let mut audience = Audience::new(views.iter_mut().map(|view| &mut **view as &mut dyn View), &interrupt);
    let outcome = preview_and_play(simulations, plan, &mut audience);
    audience.into_result(outcome.unwrap_or_else(Some))
}

/// Returns the want of memory that has cut the runs short, if any.
fn preview_and_play(simulations: &mut [Simulation], plan: &Plan, audience: &mut Audience<'_>) -> Result<Option<Error>> {
    let Err(cut_short) = preview(simulations, plan, audience)? else {
        return Ok(play(simulations, plan, audience, |_| {})?.and_then(Stop::into_error));
    };
    let generations = cut_short.reached.generation().clone();
    let out_of_memory = cut_short.out_of_memory;
    drop(cut_short.reached);
    if simulations[0].resources().interrupt().is_cancelled() {
        return Err(Error::interrupted());
    }
    if let Some(error) = out_of_memory.as_ref().filter(|_| generations >= plan.schedule.generations) {
        // A shorter run would be the same one, and would fail in the same way.
        return Err(error.clone());
    }
    simulations.iter_mut().for_each(|simulation| simulation.set_finishing(true));
    let shorter =
        Plan { schedule: Schedule { generations, ..plan.schedule.clone() }, end: End::Generation, core: None };
    Ok(preview_and_play(simulations, &shorter, audience)?.or(out_of_memory))
}
