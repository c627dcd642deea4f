//! What is known about a run before it is played.

use super::schedule::Schedule;
use super::simulation::Simulation;
use super::view::{End, Outline, View};
use crate::base::geometry::Bounds;
use crate::base::{Count, Error};

/// What looking ahead has found out about a run. Views are begun from it, and it is then played.
pub(crate) struct Plan {
    /// The frames, counted from generation 0 and not from the start of the run.
    pub(super) schedule: Schedule,
    pub(super) end: End,
    core: Option<Core>,
    /// The error of a look-ahead that ran out of memory. The run goes as far as that came, and then fails with it.
    pub(super) out_of_memory: Option<Error>,
    /// The start of the run, if a search for its end was cut short and so left only the generation that it reached.
    pub(super) skipped_from: Option<Count>,
    /// The preview's simulation, if an interrupt stopped it. Its generation becomes the last frame.
    pub(super) interrupted_preview: Option<Simulation>,
}

/// The windows around all but the spaceships that escape.
#[derive(Clone)]
pub(crate) struct Core {
    pub of_all_frames: Bounds,
    pub of_last_frame: Bounds,
}

impl Plan {
    /// A plan for a schedule that starts from the simulation's present generation.
    pub fn new(simulation: &Simulation, schedule: &Schedule, end: End, core: Option<Core>) -> Self {
        let schedule = schedule.delayed(simulation.generation());
        Self { schedule, end, core, out_of_memory: None, skipped_from: None, interrupted_preview: None }
    }

    /// Notes that a search was cut short on its way from `start`, by an interrupt or for want of memory.
    pub fn cut_short(self, start: Count, out_of_memory: Option<Error>) -> Self {
        Self { out_of_memory, skipped_from: Some(start), ..self }
    }

    /// The part of the plan that concerns one view.
    pub(super) fn outline_for(&self, view: &dyn View) -> Outline {
        let frames = match view.wants_every_frame() {
            true => self.schedule.frames(),
            false => self.schedule.frames().at_most(view.lead_in().saturating_add(1)).into(),
        };
        // A still of a loop shows the same window as its animation does.
        let shows_all = view.wants_every_frame() || matches!(self.end, End::Loop { .. });
        let core = self.core.clone().map(|core| if shows_all { core.of_all_frames } else { core.of_last_frame });
        Outline { frames, end: self.end.clone(), core }
    }
}
