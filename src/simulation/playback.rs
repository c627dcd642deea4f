//! Playing a plan to views. [`play_frames`] is the one loop over frames, for the preview and for the run itself.

use super::audience::{Audience, Pass};
use super::plan::{CutShort, Outlook, Plan};
use super::schedule::Schedule;
use super::simulation::Simulation;
use super::snapshot::{Changes, Snapshot};
use crate::base::{Count, Error, Result};
use crate::pattern::Pattern;
use crate::pattern::compare::births;

/// Why a simulation stopped before the generation that it was heading for.
pub(crate) enum Stop {
    Interrupted,
    OutOfMemory(Error),
}

impl Stop {
    /// An interrupt is no error, since the outputs of an interrupted run are as good as any.
    pub fn into_error(self) -> Option<Error> {
        match self {
            Self::Interrupted => None,
            Self::OutOfMemory(error) => Some(error),
        }
    }
}

/// The last step of looking ahead: begins the views, and shows the frames beforehand to those that ask for it, as a
/// camera does that must fit them all.
pub(crate) fn preview(simulation: &mut Simulation, plan: &Plan, audience: &mut Audience<'_>) -> Result<Outlook<()>> {
    simulation.choose_engine()?;
    audience.begin(&simulation.snapshot(), plan)?;
    simulation.measure_progress(&plan.schedule.generations.saturating_sub(simulation.generation()), "generations");
    if !audience.wants_preview() {
        return Ok(Ok(()));
    }
    audience.rewind(&plan.schedule);

    // The generations before the first frame are run only once, and not for both passes.
    let first = audience.first_wanted().unwrap_or(&plan.schedule.generations);
    let mut stop = advance_to(simulation, &first.saturating_sub(&u64::from(audience.wants_changes()).into()))?;
    let mut copy = simulation.fork()?;
    if stop.is_none() {
        stop = play_frames(&mut copy, &plan.schedule, audience, Pass::Preview, &plan.schedule.generations)?;
    }
    Ok(stop.map_or(Ok(()), |stop| CutShort::at(copy, stop.into_error())))
}

/// Shows the frames of a plan that has been [previewed](preview), and finishes the views. If the run stops on the way,
/// `at_stop` is called before the generation reached becomes the last frame.
pub(crate) fn play(
    simulation: &mut Simulation,
    plan: &Plan,
    audience: &mut Audience<'_>,
    at_stop: impl FnOnce(&Snapshot<'_>),
) -> Result<Option<Stop>> {
    audience.rewind(&plan.schedule);
    let stop = play_frames(simulation, &plan.schedule, audience, Pass::Show, &plan.schedule.generations)?;
    if stop.is_some() {
        at_stop(&simulation.snapshot());
        audience.give_last(&simulation.snapshot())?;
    }
    audience.finish().map(|()| stop)
}

/// Shows a plan's frames from the simulation's present as far as generation `last`, and leaves the simulation there and
/// the views unfinished.
pub(crate) fn play_up_to(
    simulation: &mut Simulation,
    plan: &Plan,
    audience: &mut Audience<'_>,
    last: &Count,
) -> Result<Option<Stop>> {
    audience.begin(&simulation.snapshot(), plan)?;
    audience.rewind(&plan.schedule);
    match play_frames(simulation, &plan.schedule, audience, Pass::Show, last)? {
        None => advance_to(simulation, last),
        stop => Ok(stop),
    }
}

/// Advances from one frame that some view wants to the next, up to generation `last`, and gives each to the audience.
/// When it stops, it has given every frame up to the generation reached.
fn play_frames(
    simulation: &mut Simulation,
    schedule: &Schedule,
    audience: &mut Audience<'_>,
    pass: Pass,
    last: &Count,
) -> Result<Option<Stop>> {
    let mut upcoming = Some(schedule.first_from(simulation.generation()));
    while let Some(frame) = upcoming.filter(|_| !audience.has_left()) {
        let generation = frame.max(audience.first_wanted().unwrap_or(&schedule.generations).clone());
        if generation > *last {
            break;
        }
        let mut previous = None;
        if audience.wants_changes() && generation > *simulation.generation() {
            if let Some(stop) = advance_to(simulation, &generation.saturating_sub(&1.into()))? {
                return Ok(Some(stop));
            }
            match simulation.snapshot().copy() {
                Ok(copy) => previous = Some(copy),
                Err(error) => return Ok(Some(Stop::OutOfMemory(error))),
            }
        }
        if let Some(stop) = advance_to(simulation, &generation)? {
            return Ok(Some(stop));
        }
        let snapshot = simulation.snapshot();
        let changes = previous.as_ref().map(|previous| changes_between(previous, &snapshot)).transpose()?;
        let previous = previous.as_ref().map(|previous| previous as _);
        audience.give(&Snapshot { changes: changes.as_ref(), previous, ..snapshot }, pass)?;
        upcoming = schedule.after(&generation);
    }
    Ok(None)
}

/// An engine that runs out of memory on the way keeps its cells, and so only stops the run. One that cannot even start
/// is a failure.
fn advance_to(simulation: &mut Simulation, generation: &Count) -> Result<Option<Stop>> {
    match simulation.advance(generation.saturating_sub(simulation.generation())) {
        Ok(()) => Ok((simulation.generation() < generation).then_some(Stop::Interrupted)),
        Err(error) if error.is_out_of_memory() && simulation.has_engine() => {
            simulation.release_engine();
            Ok(Some(Stop::OutOfMemory(error)))
        }
        Err(error) => Err(error),
    }
}

fn changes_between(previous: &Pattern, now: &Snapshot<'_>) -> Result<Changes> {
    let births = births(previous, now.cells, now.resources.budget())?;
    Ok(Changes { deaths: (&previous.population() + &births).saturating_sub(&now.population()), births })
}
