//! Looking ahead: the phase that runs a copy of the simulation, to make the plan of a run.
//!
//! Every output must know its number of frames and its camera before it writes the first. So [`look_ahead`] first
//! searches for the end of the run, if that depends on the cells; then for the core, if that is to be shown; and last
//! gives a preview of the frames to the outputs that fit their camera to them. A run that needs none of the three is
//! planned without a single step.

use num_integer::Integer;

use super::goal::{Goal, StopCondition};
use crate::analysis::{SEARCHED, Search, core_at, find_cycle_in, find_cycle_within, settle_in};
use crate::base::geometry::{Bounds, Point};
use crate::base::{Cause, Error, Notice, Result};
use crate::output::{Camera, OutputOptions};
use crate::simulation::{Audience, Core, End, Plan, Schedule, Simulation, preview};

/// The core is looked for in this many generations, evenly spread.
const CORE_SAMPLES: u64 = 256;
/// The core of a loop is that of the generations just before this one.
const CORE_SETTLED: u64 = 4096;

/// Makes the plan that takes the simulation to its goal, and begins the views from it.
///
/// A search that is cut short leaves the simulation at the generation that it reached, which is then the only frame.
pub(super) fn look_ahead(
    simulation: &mut Simulation,
    goal: &Goal,
    options: &OutputOptions,
    audience: &mut Audience<'_>,
) -> Result<Plan> {
    let start = simulation.generation().clone();
    let mut core = None;
    if goal.stop == StopCondition::Loop {
        // A gun repeats only within a window, so the core must be known before the period.
        let last = goal.schedule.generations.at_most(CORE_SETTLED);
        core = find_core(
            simulation,
            &Schedule::new(last).starting_at(last.saturating_sub(CORE_SAMPLES)),
            options,
            audience,
        )?;
    }
    let window = match &options.camera {
        Camera::Window(window) => Some(window),
        _ => core.as_ref().map(|core| &core.of_all_frames),
    };
    let Ending { schedule, end, cut_short } = find_end(simulation, goal, window)?;
    if matches!(end, End::Loop { displacement, .. } if displacement != Point::default())
        && options.camera != Camera::Follow
    {
        let warning = Notice::warning("the pattern moves, so the loop jumps back");
        simulation.resources().notify(warning.because(Cause::MovingLoop));
    }
    if core.is_none() {
        core = find_core(simulation, &schedule, options, audience)?;
    }

    let mut plan = Plan::new(simulation, &schedule, end, core);
    if let Some(CutShort { out_of_memory }) = cut_short {
        plan = plan.cut_short(start, out_of_memory);
    }
    preview(simulation, plan, audience)
}

/// The frames of a run whose end is known.
struct Ending {
    schedule: Schedule,
    end: End,
    cut_short: Option<CutShort>,
}

/// A search that was interrupted, or that ran out of memory with this error.
struct CutShort {
    out_of_memory: Option<Error>,
}

/// A loop that the whole pattern lacks is looked for in `window`.
fn find_end(simulation: &mut Simulation, goal: &Goal, window: Option<&Bounds>) -> Result<Ending> {
    let limits = &goal.schedule;
    if goal.stop == StopCondition::Generation {
        return Ok(Ending { schedule: limits.clone(), end: End::Generation, cut_short: None });
    }
    simulation.measure_progress(&limits.generations, SEARCHED);
    let mut search = Search::new(simulation, &limits.generations)?;
    let found = match goal.stop {
        StopCondition::Loop => find_loop(simulation, &mut search, limits, window),
        _ => find_stable(simulation, &mut search, limits),
    };
    let out_of_memory = match found {
        Err(error) if error.is_out_of_memory() && search.probe.time() > 0 => Some(error),
        _ if simulation.is_interrupted() => None,
        found => return found.map(|(schedule, end)| Ending { schedule, end, cut_short: None }),
    };
    *simulation = search.probe.into_simulation();
    let end = if goal.stop == StopCondition::Stable { End::NotStable } else { End::Generation };
    Ok(Ending { schedule: Schedule::new(0), end, cut_short: Some(CutShort { out_of_memory }) })
}

fn find_stable(simulation: &Simulation, search: &mut Search, limits: &Schedule) -> Result<(Schedule, End)> {
    let Some(settled) = settle_in(search)? else { return Ok((limits.clone(), End::NotStable)) };
    let generation = simulation.generation() + settled.generations();
    let schedule = Schedule { generations: settled.generations().clone(), ..limits.clone() };
    Ok((schedule, End::Stable { generation, period: settled.period().clone() }))
}

fn find_loop(
    simulation: &Simulation,
    search: &mut Search,
    limits: &Schedule,
    window: Option<&Bounds>,
) -> Result<(Schedule, End)> {
    let Schedule { generations: limit, every, .. } = limits;
    let mut cycle = find_cycle_in(search)?;
    if let (None, Some(window)) = (&cycle, window) {
        cycle = find_cycle_within(simulation, window, limit)?;
    }
    let Some(cycle) = cycle else {
        return Err(Error::input(format!("found no cycle to loop within {limit} generations")).because(Cause::NoCycle));
    };
    let start = cycle.start().clone();
    let period = cycle.period().clone();
    if !period.0.is_multiple_of(&every.0) {
        let message = format!("the period is {period}, so a frame every {every} generations would make the loop jump");
        return Err(Error::usage(message).because(Cause::UnevenLoop));
    }
    // The frame after the last would be the first again.
    let schedule = Schedule::new((&start + &period).saturating_sub(every)).starting_at(start).every(every);
    Ok((schedule, End::Loop { period, displacement: cycle.displacement() }))
}

/// The core of a schedule's frames, if the options ask for it. A finite board is always shown whole, and a pattern that
/// is all spaceships has no core.
fn find_core(
    simulation: &Simulation,
    schedule: &Schedule,
    options: &OutputOptions,
    audience: &Audience<'_>,
) -> Result<Option<Core>> {
    let universe = simulation.universe();
    if options.camera != Camera::Core || universe.board.finite_area().is_some() {
        return Ok(None);
    }
    let Some((first, last)) = schedule.from.to_u64().zip(schedule.generations.to_u64()) else { return Ok(None) };
    let first = if audience.wants_every_frame() { first.min(last) } else { last };
    let times = (first..last).step_by((last - first).div_ceil(CORE_SAMPLES).max(1) as usize).chain([last]);
    let padded = |core: Bounds| universe.with_finite_sides(core.grown(options.margin));
    let found = core_at(simulation, times)?;
    Ok(found.map(|core| Core { of_all_frames: padded(core.of_all_frames), of_last_frame: padded(core.of_last_frame) }))
}
