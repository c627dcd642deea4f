//! What is known about a run before it is played.

use super::schedule::Schedule;
use super::simulation::Simulation;
use super::view::{End, Outline, View};
use crate::base::Error;
use crate::base::geometry::Bounds;

/// What looking ahead has found out about a run. Views are begun from it, and it is then played.
pub(crate) struct Plan {
    /// The frames, counted from generation 0 and not from the start of the run.
    pub schedule: Schedule,
    pub end: End,
    pub core: Option<Core>,
}

/// The windows around all but the spaceships that escape.
#[derive(Clone)]
pub(crate) struct Core {
    pub of_all_frames: Bounds,
    pub of_last_frame: Bounds,
}

/// What a step of looking ahead has found, or else how it was cut short.
pub(crate) type Outlook<T> = Result<T, Box<CutShort>>;

/// A look ahead that was interrupted or ran out of memory.
pub(crate) struct CutShort {
    /// The copy of the simulation that was looking ahead, at the generation that it reached.
    pub reached: Simulation,
    pub out_of_memory: Option<Error>,
}

impl CutShort {
    pub fn at<T>(reached: Simulation, out_of_memory: Option<Error>) -> Outlook<T> {
        Err(Box::new(Self { reached, out_of_memory }))
    }
}

impl Plan {
    /// The part of the plan that concerns one view.
    pub(crate) fn outline_for(&self, view: &dyn View) -> Outline {
        let frames = match view.wants_every_frame() {
            true => self.schedule.frames(),
            false => self.schedule.frames().at_most(view.lead_in().saturating_add(1)).into(),
        };
        // A still of a loop shows the same window as its animation does.
        let shows_all = view.wants_every_frame() || matches!(self.end, End::Loop { .. });
        let core = self.core.clone().map(|core| if shows_all { core.of_all_frames } else { core.of_last_frame });
        Outline { frames, end: self.end.clone(), core, schedule: self.schedule.clone() }
    }
}
