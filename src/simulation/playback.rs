//! Playing a plan to views. [`play_frames`] is the one loop over frames, for the preview and for the run itself.

use std::time::Duration;

use super::audience::{Audience, Pass};
use super::plan::Plan;
use super::schedule::Schedule;
use super::simulation::Simulation;
use super::snapshot::{Changes, Snapshot};
use super::view::{End, View};
use crate::base::{Count, Error, Interrupt, Notice, Result};
use crate::pattern::Pattern;
use crate::pattern::compare::births;

/// How long the frames of an interrupted preview are drawn for, since someone is waiting.
const CATCH_UP_TIME: Duration = Duration::from_millis(600);

/// Why a simulation stopped before the generation that it was heading for.
enum Stop {
    Interrupted,
    OutOfMemory(Error),
}

impl Simulation {
    /// Advances through a schedule, and shows its frames to the views.
    ///
    /// An interrupt or the memory limit makes the generation reached the last frame. If that happens during a
    /// [preview](View::wants_preview), the frames so far are shown for less than a second, and any that are left by
    /// then are skipped.
    ///
    /// # Errors
    ///
    /// As [`Simulation::advance`], or if a view fails. With several failures,
    /// [`Error::others`](crate::Error::others) has the rest.
    pub fn run(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<()> {
        let views = views.iter_mut().map(|view| &mut **view as &mut dyn View);
        let mut audience = Audience::new(views, self.resources().interrupt());
        let plan = Plan::new(self, schedule, End::Generation, None);
        let plan = preview(self, plan, &mut audience)?;
        play(self, plan, audience).map(drop)
    }
}

/// The last step of looking ahead: begins the views, and shows the frames beforehand to those that ask for it, as a
/// camera does that must fit them all. If the preview is cut short, so is the plan.
pub(crate) fn preview(simulation: &mut Simulation, mut plan: Plan, audience: &mut Audience<'_>) -> Result<Plan> {
    simulation.choose_engine()?;
    audience.begin(&simulation.snapshot(), &plan)?;
    simulation.measure_progress(&plan.schedule.generations.saturating_sub(simulation.generation()), "generations");
    if !audience.wants_preview() {
        return Ok(plan);
    }
    audience.rewind(&plan.schedule);

    // The generations before the first frame are run only once, and not for both passes.
    let first = audience.first_wanted().unwrap_or(&plan.schedule.generations);
    let shared = first.saturating_sub(&u64::from(audience.wants_changes()).into());
    if let Some(stop) = advance_to(simulation, &shared)? {
        plan.schedule.generations = simulation.generation().clone();
        if let Stop::OutOfMemory(error) = stop {
            plan.out_of_memory.get_or_insert(error);
        }
        return Ok(plan);
    }

    let mut copy = simulation.fork()?;
    if let Some(stop) = play_frames(&mut copy, &plan.schedule, audience, Pass::Preview, None)? {
        audience.give_last(&copy.snapshot(), Pass::Preview)?;
        plan.schedule.generations = copy.generation().clone();
        match stop {
            Stop::Interrupted => plan.interrupted_preview = Some(copy),
            Stop::OutOfMemory(error) => plan.out_of_memory = Some(error),
        }
    }
    Ok(plan)
}

/// Shows the frames of a plan that has been [previewed](preview), finishes the views, and says what the last frame was
/// meant to be.
pub(crate) fn play(simulation: &mut Simulation, mut plan: Plan, mut audience: Audience<'_>) -> Result<End> {
    let failure = match show_and_finish(simulation, &mut plan, &mut audience) {
        Ok(()) => plan.out_of_memory,
        Err(error) => Some(error),
    };
    audience.into_result(failure).map(|()| plan.end)
}

fn show_and_finish(simulation: &mut Simulation, plan: &mut Plan, audience: &mut Audience<'_>) -> Result<()> {
    audience.rewind(&plan.schedule);
    if let Some(reached) = plan.interrupted_preview.take() {
        // The interrupt is raised already, so the frames up to the one reached are run under a timer instead.
        let mut behind = std::mem::replace(simulation, reached).with_interrupt(Interrupt::after(CATCH_UP_TIME));
        if play_frames(&mut behind, &plan.schedule, audience, Pass::Show, Some(simulation.generation()))?.is_some() {
            plan.skipped_from.get_or_insert(behind.generation().clone());
        }
    } else if let Some(Stop::OutOfMemory(error)) = play_frames(simulation, &plan.schedule, audience, Pass::Show, None)?
    {
        plan.out_of_memory = Some(error);
    }
    audience.give_last(&simulation.snapshot(), Pass::Show)?;

    let last = simulation.generation();
    if let Some(first) = plan.skipped_from.as_ref().filter(|first| *first < last && audience.wants_every_frame()) {
        let warning = format!("to end soon, frames between generations {first} and {last} were left out");
        simulation.resources().notify(Notice::warning(warning));
    }
    audience.finish()
}

/// Advances from one frame that some view wants to the next, and gives each to the audience. With `before`, it leaves
/// out the frames from that generation on.
fn play_frames(
    simulation: &mut Simulation,
    schedule: &Schedule,
    audience: &mut Audience<'_>,
    pass: Pass,
    before: Option<&Count>,
) -> Result<Option<Stop>> {
    let mut upcoming = Some(schedule.first());
    while let Some(frame) = upcoming.filter(|_| !audience.has_left()) {
        let generation = frame.max(audience.first_wanted().unwrap_or(&schedule.generations).clone());
        if before.is_some_and(|before| generation >= *before) {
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
        let changes = previous.map(|previous| changes_between(&previous, &snapshot)).transpose()?;
        audience.give(&Snapshot { changes: changes.as_ref(), ..snapshot }, pass)?;
        upcoming = schedule.after(&generation);
    }
    Ok(None)
}

/// An engine that runs out of memory on the way keeps its cells, and so only stops the run. One that cannot even start
/// is a failure.
fn advance_to(simulation: &mut Simulation, generation: &Count) -> Result<Option<Stop>> {
    match simulation.advance(generation.saturating_sub(simulation.generation())) {
        Ok(()) => Ok(simulation.is_interrupted().then_some(Stop::Interrupted)),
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
