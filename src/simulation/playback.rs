//! Running a simulation through a schedule, for views.

use std::time::Duration;

use super::frame_pass::FramePass;
use super::schedule::Schedule;
use super::simulation::Simulation;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::output::{Changes, Snapshot, View};
use crate::pattern::Pattern;
use crate::pattern::births::births;

/// How long the frames of an interrupted preview are drawn for, since someone is waiting.
const CATCH_UP_TIME: Duration = Duration::from_millis(600);

/// How a run that gave all views a last frame fell short of its schedule, apart from an interrupt.
#[derive(Default)]
pub(crate) struct Shortfall {
    /// It stopped early for want of memory.
    pub out_of_memory: Option<Error>,
    /// From this generation up to the last, an interrupt left no time for the frames.
    pub skipped_from: Option<Count>,
}

impl Simulation {
    /// Advances through a schedule, and shows its frames to the views.
    ///
    /// If a [preview](View::wants_preview) is interrupted, the frames so far are shown for less than
    /// a second. Any that are left by then are skipped, but for the generation reached.
    ///
    /// # Errors
    ///
    /// As [`Simulation::advance`], or with the first error of a view.
    pub fn run(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<()> {
        self.show(schedule, views)?.out_of_memory.map_or(Ok(()), Err)?;
        views.iter_mut().try_for_each(|view| view.finish())
    }

    /// As [`Simulation::run`], but leaves the views to be finished.
    pub(crate) fn show(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<Shortfall> {
        self.choose_engine()?;
        self.set_end(schedule.end.clone());
        let all = schedule.frames();
        for view in views.iter_mut() {
            let frames = if view.wants_every_frame() {
                all.clone()
            } else {
                all.at_most(view.lead_in().saturating_add(1)).into()
            };
            view.begin(&self.snapshot(), &frames)?;
        }
        let schedule = schedule.delayed(self.generation());
        if views.iter().any(|view| view.wants_preview()) {
            return self.preview_and_play(schedule, views);
        }
        Ok(Shortfall { out_of_memory: self.play(FramePass::new(&schedule, views, false))?, skipped_from: None })
    }

    /// The loop of every run. An interrupt or a want of memory, which is returned, makes the
    /// generation reached the last frame.
    fn play(&mut self, mut frames: FramePass<'_, '_>) -> Result<Option<Error>> {
        while let Some(generation) = frames.next_wanted() {
            let (mut before, mut out_of_memory) = (None, None);
            if frames.want_changes() && generation > *self.generation() {
                out_of_memory = self.advance_to(&generation.saturating_sub(&1.into()))?;
                match self.snapshot().copy(&self.job().budget) {
                    Ok(copy) => before = Some(copy),
                    Err(error) => out_of_memory = Some(error),
                }
            }
            if out_of_memory.is_none() {
                out_of_memory = self.advance_to(&generation)?;
            }
            if out_of_memory.is_some() || self.is_interrupted() {
                frames.deliver_last(&self.snapshot())?;
                return Ok(out_of_memory);
            }
            let changes = before.map(|before| self.changes_since(&before)).transpose()?;
            frames.deliver(&Snapshot { changes: changes.as_ref(), ..self.snapshot() })?;
        }
        Ok(None)
    }

    fn changes_since(&self, before: &Pattern) -> Result<Changes> {
        let now = self.snapshot();
        let births = births(before, now.cells, &self.job().budget)?;
        Ok(Changes { deaths: (&before.population() + &births).saturating_sub(&now.population()), births })
    }

    /// Plays a copy of the simulation for the preview, and then this one as far as the copy came.
    fn preview_and_play(&mut self, mut schedule: Schedule, views: &mut [&mut dyn View]) -> Result<Shortfall> {
        let frames = FramePass::new(&schedule, views, true);
        // What comes before the first frame is run only once.
        let stopped = self.advance_to(
            &frames.next_wanted().unwrap_or_default().saturating_sub(&u64::from(frames.want_changes()).into()),
        )?;
        if stopped.is_some() || self.is_interrupted() {
            FramePass::new(&schedule, views, false).deliver_last(&self.snapshot())?;
            return Ok(Shortfall { out_of_memory: stopped, skipped_from: None });
        }
        let mut copy = self.try_fork()?;
        let stopped = copy.play(frames)?;
        schedule.generations = copy.generation().clone();
        let mut frames = FramePass::new(&schedule, views, false);
        if self.is_interrupted() {
            let skipped_from = std::mem::replace(self, copy).catch_up(&mut frames, &schedule.generations)?;
            frames.deliver_last(&self.snapshot())?;
            return Ok(Shortfall { out_of_memory: stopped, skipped_from });
        }
        drop(copy);
        Ok(Shortfall { out_of_memory: self.play(frames)?.or(stopped), skipped_from: None })
    }

    /// Shows the frames before `last` in spite of an interrupt, as far as time allows. Returns the
    /// generation from which frames were skipped.
    fn catch_up(self, frames: &mut FramePass<'_, '_>, last: &Count) -> Result<Option<Count>> {
        let mut simulation = self.with_interrupt(Interrupt::after(CATCH_UP_TIME));
        while let Some(generation) = frames.next_wanted().filter(|generation| generation < last) {
            if simulation.advance_to(&generation)?.is_some() || simulation.is_interrupted() {
                return Ok(Some(simulation.generation().clone()));
            }
            frames.deliver(&simulation.snapshot())?;
        }
        Ok(None)
    }

    /// Returns the error of an engine that ran out of memory on the way. One that could not start is a failure.
    fn advance_to(&mut self, generation: &Count) -> Result<Option<Error>> {
        match self.advance(generation.saturating_sub(self.generation())) {
            Err(error) if error.is_out_of_memory() && self.has_engine() => {
                self.release_engine();
                Ok(Some(error))
            }
            advanced => advanced.map(|()| None),
        }
    }
}
