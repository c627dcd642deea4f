//! The frames of a run, one at a time.

use std::fmt;

use crate::base::{Count, Error, Result};
use crate::pattern::{Configuration, Pattern};
use crate::simulation::{Schedule, Simulation, Snapshot, View};

/// An iterator over the frames of a run, which keeps one engine running. An error, or an interrupt, is its last item.
///
/// ```
/// let frames = life::Run::builder().pattern_named("glider").generations(10).every(4).frames()?;
/// let generations: Vec<_> = frames.map(|frame| Ok(frame?.pattern().generation().clone())).collect::<life::Result<_>>()?;
/// assert_eq!(generations, [0, 4, 8, 10]);
/// # Ok::<(), life::Error>(())
/// ```
pub struct Frames {
    start: Configuration,
    simulation: Simulation,
    schedule: Schedule,
    /// The next frame, in generations after the start.
    upcoming: Option<Count>,
}

impl Frames {
    /// The frames of a simulation that is at `start`.
    pub(super) fn new(start: Configuration, mut simulation: Simulation, schedule: Schedule) -> Result<Self> {
        simulation.choose_engine()?;
        Ok(Self { start, simulation, upcoming: Some(schedule.first()), schedule })
    }

    /// Each frame is the last of a short run from the one before it.
    fn frame(&mut self, generations: &Count) -> Result<Configuration> {
        let generation = self.start.pattern().generation() + generations;
        let mut last = LastFrame(None);
        self.simulation
            .run(&Schedule::new(generation.saturating_sub(self.simulation.generation())), &mut [&mut last])?;
        let cells = last.0.ok_or_else(Error::interrupted)?;
        Ok(self.start.with_cells(cells))
    }
}

impl Iterator for Frames {
    type Item = Result<Configuration>;

    fn next(&mut self) -> Option<Self::Item> {
        let generations = self.upcoming.take()?;
        Some(self.frame(&generations).inspect(|_| self.upcoming = self.schedule.after(&generations)))
    }
}

impl fmt::Debug for Frames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frames")
            .field("schedule", &self.schedule)
            .field("upcoming", &self.upcoming)
            .finish_non_exhaustive()
    }
}

/// Keeps a copy of a run's last frame, unless the run was interrupted.
struct LastFrame(Option<Pattern>);

impl View for LastFrame {
    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.0 = (!frame.resources.is_interrupted()).then(|| frame.copy()).transpose()?;
        Ok(())
    }

    fn wants_every_frame(&self) -> bool {
        false
    }
}
