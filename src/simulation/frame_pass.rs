//! Which view is shown which frame.

use super::schedule::Schedule;
use crate::count::Count;
use crate::error::Result;
use crate::output::{Snapshot, View};

/// One pass over a schedule whose generations are counted from 0, not from the run's start.
pub(super) struct FramePass<'a, 'v> {
    schedule: &'a Schedule,
    views: &'a mut [&'v mut dyn View],
    is_preview: bool,
    /// The next frame of the schedule, wanted or not.
    upcoming: Option<Count>,
    /// For each view, its first frame if it does not want all, and the frame that it was last given.
    positions: Vec<(Count, Option<Count>)>,
}

impl<'a, 'v> FramePass<'a, 'v> {
    pub fn new(schedule: &'a Schedule, views: &'a mut [&'v mut dyn View], is_preview: bool) -> Self {
        let tail = |view: &&mut dyn View| schedule.first_of_last(&view.lead_in().saturating_add(1).into());
        let positions = views.iter().map(|view| (tail(view), None)).collect();
        Self { schedule, views, is_preview, upcoming: Some(schedule.first_of_last(&schedule.frames())), positions }
    }

    /// The generation of the next frame that some view wants. The last frame always counts.
    pub fn next_wanted(&self) -> Option<Count> {
        let upcoming = self.upcoming.as_ref()?;
        let firsts = self.views.iter().zip(&self.positions).map(|(view, (tail, _))| match view.wants_every_frame() {
            true => upcoming,
            false => tail.max(upcoming),
        });
        Some(firsts.min().unwrap_or(&self.schedule.generations).clone())
    }

    pub fn want_changes(&self) -> bool {
        self.views.iter().any(|view| view.wants_changes())
    }

    /// Gives a frame of the schedule to the views that want it.
    pub fn deliver(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.upcoming = self.schedule.after(frame.generation());
        self.give(frame, false)
    }

    /// Gives every view the generation at which a run was cut short.
    pub fn deliver_last(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.upcoming = None;
        self.give(frame, true)
    }

    fn give(&mut self, frame: &Snapshot<'_>, is_last: bool) -> Result<()> {
        let generation = frame.generation();
        for (view, (tail, given)) in self.views.iter_mut().zip(&mut self.positions) {
            let is_wanted = is_last || view.wants_every_frame() || generation >= tail;
            if is_wanted && given.replace(generation.clone()).as_ref() != Some(generation) {
                match self.is_preview {
                    false => view.show(frame)?,
                    true if view.wants_preview() => view.preview(frame)?,
                    true => {}
                }
            }
        }
        Ok(())
    }
}
