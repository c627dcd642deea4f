//! Looking ahead: the phase that runs a copy of the simulation, to make the plan of a run.
//!
//! Every output must know its number of frames and its camera before it writes the first. So [`look_ahead`] first
//! searches for the end of the run, if that depends on the cells; then for the core, if that is to be shown; and last
//! gives a preview of the frames to the outputs that fit their camera to them. A run that needs none of the three is
//! planned without a single step.

use std::slice;

use num_integer::Integer;

use super::goal::{Goal, StopCondition};
use super::safekeeping::keeper::Keeper;
use crate::analysis::{Cycle, Probe, Search, core_at, find_cycle_in, find_cycle_within, settle_in};
use crate::base::geometry::Bounds;
use crate::base::{Cause, Count, Error, Notice, Result};
use crate::output::{Camera, OutputOptions, core_samples};
use crate::simulation::{Audience, Core, CutShort, End, Outlook, Plan, Schedule, Simulation, preview};

/// The core of a loop is that of so many generations just before this one.
const CORE_LENGTH: u64 = 256;
const CORE_SETTLED: u64 = 4096;

/// Makes the plan that takes the simulation to a goal whose generations are counted from 0, and begins the views from
/// it. `end` is what the last frame is, unless a search finds that out.
///
/// The simulation moves on to the keeper's head start, if no view needs the frames before that.
pub(super) fn look_ahead(
    simulation: &mut Simulation,
    goal: &Goal,
    end: End,
    options: &OutputOptions,
    audience: &mut Audience<'_>,
    keeper: &Keeper,
) -> Result<Outlook<Plan>> {
    let found = match goal.stop {
        StopCondition::Generation => Ok(Plan { schedule: goal.schedule.clone(), end, core: None }),
        StopCondition::Stable => find_stable(simulation, &goal.schedule, keeper)?,
        StopCondition::Loop => find_loop(simulation, &goal.schedule, options, audience.wants_every_frame())?,
    };
    let mut plan = match found {
        Ok(plan) => plan,
        Err(cut_short) => return Ok(Err(cut_short)),
    };
    keeper.adopt(&plan.schedule, simulation);
    if plan.core.is_none() {
        match find_core(simulation, &plan.schedule, options, audience.wants_every_frame())? {
            Ok(core) => plan.core = core,
            Err(cut_short) => return Ok(Err(cut_short)),
        }
    }
    let previewed = preview(slice::from_mut(simulation), &plan, audience)?;
    Ok(previewed.map(|()| plan))
}

/// A resumed run searches on from its checkpoint. If the pattern has settled there already, only a search from the start
/// can tell since when.
pub(super) fn find_stable(simulation: &Simulation, limits: &Schedule, keeper: &Keeper) -> Result<Outlook<Plan>> {
    let longest_period = limits.generations.saturating_sub(simulation.generation());
    let search_from = |start: &Simulation| {
        let limit = limits.generations.saturating_sub(start.generation());
        let mut search = Search::new(start, &limit)?.with_longest_period(&longest_period);
        let found = settle_in(&mut search);
        let found = found.map(|found| found.map(|at| (start.generation() + at.generations(), at.period().clone())));
        outlook(found, search.probe)
    };
    let mut found = None;
    if let Some(checkpoint) = keeper.head_start()? {
        let is_settled_there = |found: &Outlook<_>| matches!(found, Ok(Some((at, _))) if at == checkpoint.generation());
        found = Some(search_from(&checkpoint)?).filter(|found| !is_settled_there(found));
    }
    Ok(found.map_or_else(|| search_from(simulation), Ok)?.map(|settled| match settled {
        Some((generation, period)) => Plan {
            schedule: limits.clone().ending_at(generation.clone()),
            end: End::Stable { generation, period },
            core: None,
        },
        None => Plan { schedule: limits.clone(), end: End::NotStable, core: None },
    }))
}

fn find_loop(
    simulation: &Simulation,
    limits: &Schedule,
    options: &OutputOptions,
    shows_every_frame: bool,
) -> Result<Outlook<Plan>> {
    let (cycle, core) = match find_cycle_to_show(simulation, limits, options, shows_every_frame)? {
        Ok(found) => found,
        Err(cut_short) => return Ok(Err(cut_short)),
    };
    let schedule = schedule_of_loop(limits, simulation.generation() + cycle.start(), cycle.period())?;
    let end = End::Loop { period: cycle.period().clone(), displacement: cycle.displacement() };
    if end.moves() && options.camera != Camera::Follow {
        let warning = Notice::warning("the pattern moves, so the loop jumps back");
        simulation.resources().notify(warning.because(Cause::MovingLoop));
    }
    Ok(Ok(Plan { schedule, end, core }))
}

/// The frames of one period from the generation `start`, at the pace of `limits`.
pub(super) fn schedule_of_loop(limits: &Schedule, start: Count, period: &Count) -> Result<Schedule> {
    let Some(step) = limits.every.steady().filter(|step| period.0.is_multiple_of(&step.0)) else {
        let message =
            format!("the period is {period}, so a frame every {} generations would make the loop jump", limits.every);
        return Err(Error::usage(message).because(Cause::UnevenLoop));
    };
    // The frame after the last would be the first again.
    Ok(limits.clone().ending_at((&start + period).saturating_sub(step)).starting_at(start))
}

/// The cycle that a loop shows, and its core if the options ask for that. A cycle that the whole pattern lacks is looked
/// for in the window that the pictures show.
pub(super) fn find_cycle_to_show(
    simulation: &Simulation,
    limits: &Schedule,
    options: &OutputOptions,
    shows_every_frame: bool,
) -> Result<Outlook<(Cycle, Option<Core>)>> {
    let limit = limits.generations.saturating_sub(simulation.generation());
    // A gun repeats only within a window, so the core must be known before the period.
    let settled = limit.at_most(CORE_SETTLED);
    let samples = Schedule::new(settled).starting_at(settled.saturating_sub(CORE_LENGTH));
    let core = match find_core(simulation, &samples.delayed(simulation.generation()), options, shows_every_frame)? {
        Ok(core) => core,
        Err(cut_short) => return Ok(Err(cut_short)),
    };
    let window = match &options.camera {
        Camera::Window(window) => Some(window),
        _ => core.as_ref().map(|core| &core.of_all_frames),
    };

    let mut search = Search::new(simulation, &limit)?;
    let found = find_cycle_in(&mut search).and_then(|cycle| match window {
        Some(window) if cycle.is_none() => find_cycle_within(simulation, window, &limit),
        _ => Ok(cycle),
    });
    match outlook(found, search.probe)? {
        Ok(Some(cycle)) => Ok(Ok((cycle, core))),
        Ok(None) => {
            Err(Error::input(format!("found no cycle to loop within {limit} generations")).because(Cause::NoCycle))
        }
        Err(cut_short) => Ok(Err(cut_short)),
    }
}

/// The core of a schedule's frames, if the options ask for it. A finite board is always shown whole, and a pattern that
/// is all spaceships has no core.
pub(super) fn find_core(
    simulation: &Simulation,
    schedule: &Schedule,
    options: &OutputOptions,
    shows_every_frame: bool,
) -> Result<Outlook<Option<Core>>> {
    let universe = simulation.universe();
    let time_of = |generation: &Count| generation.saturating_sub(simulation.generation()).to_u64();
    let wants_core = options.camera == Camera::Core && universe.board.finite_area().is_none();
    let Some((first, last)) = time_of(&schedule.from).zip(time_of(&schedule.generations)).filter(|_| wants_core) else {
        return Ok(Ok(None));
    };
    let first = if shows_every_frame { first.min(last) } else { last };
    let mut probe = Probe::searching(simulation, &last.into())?;
    let found = core_at(&mut probe, core_samples(first, last));
    let window = |core: Bounds| universe.with_finite_sides(core.grown(options.margin));
    Ok(outlook(found, probe)?.map(|found| {
        found.map(|core| Core { of_all_frames: window(core.of_all_frames), of_last_frame: window(core.of_last_frame) })
    }))
}

/// What a search has found, unless it was cut short where its probe now is. To run out of memory before the first step
/// is a plain failure, since there is nothing to keep.
fn outlook<T>(found: Result<T>, probe: Probe) -> Result<Outlook<T>> {
    let has_advanced = probe.time() > 0;
    let reached = probe.into_simulation();
    match found {
        Err(error) if error.is_out_of_memory() && has_advanced => Ok(CutShort::at(reached, Some(error))),
        _ if reached.is_interrupted() => Ok(CutShort::at(reached, None)),
        found => found.map(Ok),
    }
}
