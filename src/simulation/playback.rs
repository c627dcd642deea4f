//! Playing a plan to views. [`play_frames`] is the one loop over frames, for the preview and for the run itself.
//!
//! It plays a list of simulations, which has more than one only for a gallery. The plan is that of the first, and each of
//! the others advances by as many generations as that does.

use std::slice;
use std::time::{Duration, Instant};

use super::audience::{Audience, Pass};
use super::plan::{CutShort, Outlook, Plan};
use super::schedule::Schedule;
use super::simulation::Simulation;
use super::snapshot::{Changes, Snapshot};
use crate::base::{Count, Error, Result};
use crate::pattern::compare::births;
use crate::pattern::store::Cells;

/// Several simulations advance together in strides, which double as long as they take less time than this.
const QUICK_STRIDE: Duration = Duration::from_millis(200);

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
pub(crate) fn preview(simulations: &mut [Simulation], plan: &Plan, audience: &mut Audience<'_>) -> Result<Outlook<()>> {
    simulations.iter_mut().try_for_each(Simulation::choose_engine)?;
    with_all(simulations, |start| audience.begin(start, plan))?;
    let length = plan.schedule.generations.saturating_sub(simulations[0].generation());
    simulations[0].measure_progress(&length, "generations");
    if !audience.wants_preview() {
        return Ok(Ok(()));
    }
    audience.rewind(&plan.schedule, Pass::Preview);

    // The generations before the first frame are run only once, and not for both passes.
    let first = audience.first_wanted().unwrap_or(&plan.schedule.generations);
    let mut stop = advance_to(simulations, &first.saturating_sub(&u64::from(audience.wants_changes()).into()))?;
    let mut copies = simulations.iter().map(Simulation::fork).collect::<Result<Vec<_>>>()?;
    if stop.is_none() {
        stop = play_frames(&mut copies, &plan.schedule, audience, Pass::Preview, &plan.schedule.generations)?;
    }
    Ok(stop.map_or(Ok(()), |stop| CutShort::at(copies.swap_remove(0), stop.into_error())))
}

/// Shows the frames of a plan that has been [previewed](preview), and finishes the views. If the run stops on the way,
/// `at_stop` is called before the generation reached becomes the last frame.
pub(crate) fn play(
    simulations: &mut [Simulation],
    plan: &Plan,
    audience: &mut Audience<'_>,
    at_stop: impl FnOnce(&Snapshot<'_>),
) -> Result<Option<Stop>> {
    audience.rewind(&plan.schedule, Pass::Show);
    let stop = play_frames(simulations, &plan.schedule, audience, Pass::Show, &plan.schedule.generations)?;
    if stop.is_some() {
        at_stop(&simulations[0].snapshot());
        with_all(simulations, |last| audience.give_last(last))?;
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
    audience.rewind(&plan.schedule, Pass::Show);
    match play_frames(slice::from_mut(simulation), &plan.schedule, audience, Pass::Show, last)? {
        None => advance_to(slice::from_mut(simulation), last),
        stop => Ok(stop),
    }
}

/// Advances from one frame that some view wants to the next, up to generation `last`, and gives each to the audience.
/// When it stops, it has given every frame up to the generation reached.
fn play_frames(
    simulations: &mut [Simulation],
    schedule: &Schedule,
    audience: &mut Audience<'_>,
    pass: Pass,
    last: &Count,
) -> Result<Option<Stop>> {
    let mut upcoming = Some(schedule.first_from(simulations[0].generation()));
    while let Some(frame) = upcoming.filter(|_| !audience.has_left()) {
        let generation = frame.max(audience.first_wanted().unwrap_or(&schedule.generations).clone());
        if generation > *last {
            break;
        }
        let mut previous = Vec::new();
        if audience.wants_changes() && generation > *simulations[0].generation() {
            if let Some(stop) = advance_to(simulations, &generation.saturating_sub(&1.into()))? {
                return Ok(Some(stop));
            }
            match simulations.iter().map(|simulation| copy_for_changes(&simulation.snapshot())).collect() {
                Ok(copies) => previous = copies,
                Err(error) => return Ok(Some(Stop::OutOfMemory(error))),
            }
        }
        if let Some(stop) = advance_to(simulations, &generation)? {
            return Ok(Some(stop));
        }
        let changes =
            previous.iter().zip(&*simulations).map(|(previous, now)| changes_between(&**previous, &now.snapshot()));
        let changes = changes.collect::<Result<Vec<_>>>()?;
        let snapshot = |run: usize| Snapshot {
            changes: changes.get(run),
            previous: previous.get(run).map(Box::as_ref),
            ..simulations[run].snapshot()
        };
        let others = Vec::from_iter((1..simulations.len()).map(snapshot));
        audience.give(&Snapshot { others: &others, ..snapshot(0) }, pass)?;
        upcoming = schedule.after(&generation);
    }
    Ok(None)
}

/// Lends the present cells of all simulations, as one snapshot with the others beside it.
pub(crate) fn with_all<T>(simulations: &[Simulation], look: impl FnOnce(&Snapshot<'_>) -> T) -> T {
    let others = Vec::from_iter(simulations[1..].iter().map(Simulation::snapshot));
    look(&Snapshot { others: &others, ..simulations[0].snapshot() })
}

/// Advances the first simulation to a generation, and the others by as much as that one gets to.
fn advance_to(simulations: &mut [Simulation], generation: &Count) -> Result<Option<Stop>> {
    let [first, others @ ..] = simulations else { return Ok(None) };
    if others.is_empty() {
        return advance_alone(first, generation);
    }
    let mut stride = Count::from(1);
    while first.generation() < generation {
        let began = Instant::now();
        let before = first.generation().clone();
        let stop = advance_alone(first, &(&before + &stride).min(generation.clone()))?;
        let taken = first.generation().saturating_sub(&before);
        for other in others.iter_mut() {
            // Even after an interrupt, all must come as far as the first has.
            let goal = other.generation() + &taken;
            other.set_finishing(true);
            other.advance(&taken)?;
            if *other.generation() < goal {
                return Err(Error::interrupted());
            }
        }
        if stop.is_some() {
            return Ok(stop);
        }
        // An interrupt is heard only between strides. They grow while they are quick, which lets HashLife leap.
        stride.0 <<= u8::from(began.elapsed() < QUICK_STRIDE);
    }
    Ok(None)
}

/// An engine that runs out of memory on the way keeps its cells, and so only stops the run. One that cannot even start
/// is a failure.
fn advance_alone(simulation: &mut Simulation, generation: &Count) -> Result<Option<Stop>> {
    match simulation.advance(generation.saturating_sub(simulation.generation())) {
        Ok(()) => Ok((simulation.generation() < generation).then_some(Stop::Interrupted)),
        Err(error) if error.is_out_of_memory() && simulation.has_engine() => {
            simulation.release_engine();
            Ok(Some(Stop::OutOfMemory(error)))
        }
        Err(error) => Err(error),
    }
}

fn copy_for_changes(frame: &Snapshot<'_>) -> Result<Box<dyn Cells>> {
    frame.cells.duplicate().map_or_else(|| Ok(Box::new(frame.copy()?) as _), Ok)
}

fn changes_between(previous: &dyn Cells, now: &Snapshot<'_>) -> Result<Changes> {
    let births = births(previous, now.cells, now.resources.budget())?;
    Ok(Changes { deaths: (&previous.population() + &births).saturating_sub(&now.population()), births })
}
