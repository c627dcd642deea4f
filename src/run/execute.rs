//! A run that is ready, and how it is made.

use std::fmt;

use super::builder::RunBuilder;
use super::isolation::Failures;
use super::resolve::{SEARCHED, reporter};
use super::stop::StopCondition;
use crate::analysis::search::Search;
use crate::cause::Cause;
use crate::error::Result;
use crate::geometry::Point;
use crate::notice::{Listeners, Notice};
use crate::output::{End, Framing, Output, View};
use crate::simulation::{Schedule, Shortfall, Simulation};

/// The core is looked for in this many generations, evenly spread.
const CORE_SAMPLES: u64 = 256;
/// The core of a loop is that of the generations just before this one.
const CORE_SETTLED: u64 = 4096;

/// A simulation with its schedule and its outputs, all checked.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("gun.gif");
/// let mut run = life::Run::builder().pattern_named("gosper-glider-gun").generations(30).output(&path).build()?;
/// run.execute()?;
/// assert_eq!(run.simulation().snapshot().population(), 41);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Run {
    simulation: Simulation,
    schedule: Schedule,
    stop: StopCondition,
    outputs: Vec<Output>,
    framing: Framing,
    margin: u32,
    listeners: Listeners,
}

impl RunBuilder {
    /// Checks all that can be known before the run. No file is written yet.
    ///
    /// # Errors
    ///
    /// If an output could not be written, the engine cannot run the job, or as [`RunBuilder::simulation`].
    pub fn build(&self) -> Result<Run> {
        self.build_from(|| self.simulation())
    }

    /// The outputs come first, since checking them is quicker than reading a pattern.
    pub(crate) fn build_from(&self, simulation: impl FnOnce() -> Result<Simulation>) -> Result<Run> {
        let (schedule, outputs, mut simulation) = (self.schedule()?, self.open_outputs()?, simulation()?);
        simulation.choose_engine()?;
        let (framing, margin) = (self.options.framing.clone(), self.options.margin);
        Ok(Run { simulation, schedule, stop: self.stop, outputs, framing, margin, listeners: self.listeners.clone() })
    }
}

impl Run {
    /// A builder with nothing set.
    pub fn builder() -> RunBuilder {
        RunBuilder::default()
    }

    /// The simulation: at the start, or where the run has left it.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Makes the run, writes the outputs, and says what the last frame was meant to be.
    ///
    /// An interrupt or the memory limit finishes every output at the generation reached. An output that
    /// fails does not keep the others from being finished.
    ///
    /// # Errors
    ///
    /// If a loop is not found, the memory limit is met, or an output fails. With several failures,
    /// [`Error::others`](crate::Error::others) has the rest.
    pub fn execute(&mut self) -> Result<End> {
        self.execute_with(&mut [])
    }

    /// As [`Run::execute`], with more views beside the outputs.
    ///
    /// # Errors
    ///
    /// As [`Run::execute`].
    pub fn execute_with(&mut self, views: &mut [&mut dyn View]) -> Result<End> {
        if self.stop == StopCondition::Loop {
            // A gun repeats only within a window, so that must be known before the period.
            let last = self.schedule.generations.at_most(CORE_SETTLED);
            self.aim_at_core(&Schedule::new(last).starting_at(last.saturating_sub(CORE_SAMPLES)), views)?;
        }
        let (schedule, search) = self.find_end()?;
        self.aim_at_core(&schedule, views)?;
        self.simulation.set_progress(reporter(&self.listeners, &self.simulation, &schedule.generations, "generations"));

        let failures = Failures::new(self.simulation.job().interrupt.clone());
        let outputs = self.outputs.iter_mut().map(|output| failures.isolate(output));
        let mut isolated: Vec<_> = views.iter_mut().map(|view| failures.isolate(*view)).chain(outputs).collect();
        let mut views: Vec<_> = isolated.iter_mut().map(|view| view as &mut dyn View).collect();
        let shortfall = self.simulation.show(&schedule, &mut views).and_then(|shortfall| {
            views.iter_mut().try_for_each(|view| view.finish())?;
            Ok(shortfall)
        });

        let (skipped_from, error) = match shortfall {
            Ok(shortfall) => {
                (search.skipped_from.or(shortfall.skipped_from), search.out_of_memory.or(shortfall.out_of_memory))
            }
            Err(error) => (None, Some(error)),
        };
        let last = self.simulation.generation();
        if let Some(first) =
            skipped_from.filter(|first| first < last && self.outputs.iter().any(View::wants_every_frame))
        {
            self.listeners.notify(Notice::warning(format_args!(
                "to end soon, frames between generations {first} and {last} were left out"
            )));
        }
        failures.into_error(error).map_or(Ok(schedule.end), Err)
    }

    /// Gives each view a window on the core, if that is to be shown. Where there is none, they show everything.
    fn aim_at_core(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<()> {
        if self.framing != Framing::Core || self.simulation.snapshot().board().is_some() {
            return Ok(());
        }
        let Some((first, last)) = schedule.from.to_u64().zip(schedule.generations.to_u64()) else { return Ok(()) };
        let outputs = self.outputs.iter_mut().map(|output| output as &mut dyn View);
        let views = Vec::from_iter(outputs.chain(views.iter_mut().map(|view| &mut **view as &mut dyn View)));
        let first = if views.iter().any(|view| view.wants_every_frame()) { first.min(last) } else { last };
        let times = (first..last).step_by((last - first).div_ceil(CORE_SAMPLES).max(1) as usize).chain([last]);
        if let Some(cores) = crate::analysis::core::core(&self.simulation, times)? {
            let [all, last] =
                cores.map(|core| self.simulation.snapshot().scene.with_finite_sides(core.grown(self.margin)));
            for view in views {
                let shows_all = view.wants_every_frame() || self.stop == StopCondition::Loop;
                view.set_window(if shows_all { &all } else { &last }.clone());
            }
            self.framing = Framing::Window(all);
        }
        Ok(())
    }

    /// The schedule with its end known. A search that is cut short leaves the simulation at the
    /// generation that it reached, as the only frame.
    fn find_end(&mut self) -> Result<(Schedule, Shortfall)> {
        if self.stop == StopCondition::Generation {
            return Ok((self.schedule.clone(), Shortfall::default()));
        }
        self.outputs.iter().try_for_each(|output| output.check(&self.simulation.snapshot()))?;
        let (first, limit) = (self.simulation.generation().clone(), &self.schedule.generations);
        self.simulation.set_progress(reporter(&self.listeners, &self.simulation, limit, SEARCHED));
        let mut search = Search::new(&self.simulation, limit)?;
        let out_of_memory = match self.stop.resolve(&self.schedule, &mut search, &self.simulation, &self.framing) {
            Err(error) if error.is_out_of_memory() && search.probe.time() > 0 => Some(error),
            _ if self.simulation.is_interrupted() => None,
            Err(error) => return Err(error),
            Ok(schedule) => {
                if matches!(schedule.end, End::Loop { displacement, .. } if displacement != Point::default())
                    && self.framing != Framing::Follow
                {
                    self.listeners.notify(
                        Notice::warning("the pattern moves, so the loop jumps back").because(Cause::MovingLoop),
                    );
                }
                return Ok((schedule, Shortfall::default()));
            }
        };
        self.simulation = search.probe.into_simulation();
        let end = if self.stop == StopCondition::Stable { End::NotStable } else { End::Generation };
        Ok((Schedule { end, ..Schedule::new(0) }, Shortfall { out_of_memory, skipped_from: Some(first) }))
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("schedule", &self.schedule).field("stop", &self.stop).finish_non_exhaustive()
    }
}
