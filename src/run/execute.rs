//! A run that is ready, and how it is made.

use std::fmt;
use std::io::Write;

use super::goal::{Goal, StopCondition};
use super::plan::look_ahead;
use crate::base::Result;
use crate::output::{Format, Output, OutputKind, OutputRequest};
use crate::simulation::{Audience, End, Simulation, View, play};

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
    goal: Goal,
    request: OutputRequest,
    outputs: Vec<Output>,
}

impl Run {
    /// Opens the outputs and then makes the simulation, since checking an output is quicker than reading a pattern.
    pub(crate) fn new(
        goal: Goal,
        request: OutputRequest,
        make_simulation: impl FnOnce() -> Result<Simulation>,
    ) -> Result<Self> {
        let outputs = request.open()?;
        let mut simulation = make_simulation()?;
        simulation.choose_engine()?;
        Ok(Self { simulation, goal, request, outputs })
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
        self.execute_for(views, None)
    }

    /// As [`Run::execute`], and also writes the run to `writer` in this format, with the run's output options.
    ///
    /// ```
    /// let mut gif = Vec::new();
    /// life::Run::builder().pattern_named("glider").build()?.write_to("gif".parse()?, &mut gif)?;
    /// assert!(gif.starts_with(b"GIF89a"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Run::execute`] and [`Output::to_writer`].
    pub fn write_to(&mut self, format: Format, writer: impl Write) -> Result<End> {
        let mut output = Output::to_writer(writer, format, &self.request.options)?;
        let kind = output.kind();
        self.execute_for(&mut [&mut output], Some(kind))
    }

    /// `further_output` is the kind of an output among the views, which may use settings that the run's own do not.
    fn execute_for(&mut self, views: &mut [&mut dyn View], further_output: Option<OutputKind>) -> Result<End> {
        let Self { simulation, goal, request, outputs } = self;
        let kinds: Vec<_> = outputs.iter().map(Output::kind).chain(further_output).collect();
        // A run without outputs is shown to the caller's own views, which may use any of the settings.
        if !kinds.is_empty() {
            for warning in request.warnings(&kinds, &goal.frame_settings()) {
                simulation.resources().notify(warning);
            }
        }
        if goal.stop != StopCondition::Generation {
            outputs.iter().try_for_each(|output| output.check(&simulation.snapshot()))?;
        }

        let views = views.iter_mut().map(|view| &mut **view as &mut dyn View);
        let outputs = outputs.iter_mut().map(|output| output as &mut dyn View);
        let mut audience = Audience::new(views.chain(outputs), simulation.resources().interrupt());
        let plan = look_ahead(simulation, goal, &request.options, &mut audience)?;
        play(simulation, plan, audience)
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("goal", &self.goal).field("outputs", &self.request.paths).finish_non_exhaustive()
    }
}
