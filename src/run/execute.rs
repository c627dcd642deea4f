//! A run that is ready, and how it is made.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::chance::check_goal;
use super::goal::{Goal, StopCondition};
use super::perform::perform;
use super::safekeeping::checkpoint::{CheckpointOptions, Checkpoints, EarlierCheckpoint, checkpoint_files};
use super::safekeeping::keeper::{Keeper, frames_wanted};
use super::safekeeping::rescue::rescue;
use super::safekeeping::rows::{EarlierRows, Rows};
use crate::base::{Count, Notice, Result};
use crate::engine::EngineKind;
use crate::output::{Format, Output, OutputKind, OutputRequest};
use crate::pattern::Configuration;
use crate::simulation::{End, Simulation, View};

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
    kinds: Vec<OutputKind>,
    outputs: Vec<RunOutput>,
    /// Only the first execution has checkpoints, since they record the start.
    safekeeping: Option<Safekeeping>,
    checkpoint_left: Option<PathBuf>,
}

enum RunOutput {
    Plain(Box<Output>),
    Rows(Rows),
}

/// The checkpoints of a run that has not been executed, and what it resumes from.
struct Safekeeping {
    checkpoints: Checkpoints,
    /// The generation that the run's own start is at.
    start: Count,
    /// The run at its checkpoint, if the simulation could not simply start there.
    resumed: Option<Simulation>,
}

impl Run {
    /// A run without checkpoints, such as one of a sweep.
    pub(crate) fn new(goal: Goal, request: OutputRequest, simulation: Simulation) -> Result<Self> {
        let mut outputs = request.open()?;
        outputs.iter_mut().for_each(|output| output.meet(&*simulation.universe().board));
        Self::assemble(goal, request, outputs, simulation, Vec::new(), None)
    }

    /// A run with checkpoints. It opens the outputs before it calls `resolve`, since checking an output is quicker than
    /// reading a pattern. `resolve` is given the seed of the run that is resumed and the files that checkpoints
    /// go to, and `simulate` is given the cells to go on from.
    pub(crate) fn with_checkpoints(
        goal: Goal,
        request: OutputRequest,
        options: CheckpointOptions,
        engine: EngineKind,
        resolve: impl FnOnce(Option<u64>, &[PathBuf]) -> Result<Configuration>,
        simulate: impl FnOnce(&Configuration) -> Result<Simulation>,
    ) -> Result<Self> {
        let mut outputs = request.open()?;
        let earlier = if options.resumes { EarlierCheckpoint::read(&outputs)? } else { None };
        let start = resolve(earlier.as_ref().and_then(EarlierCheckpoint::seed), &checkpoint_files(&outputs))?;
        outputs.iter_mut().for_each(|output| output.meet(&*start.universe().board));
        let Some(checkpoints) = Checkpoints::new(options, &start, &goal, &request, &outputs) else {
            return Self::assemble(goal, request, outputs, simulate(&start)?, Vec::new(), None);
        };
        let mut safekeeping = Safekeeping { checkpoints, start: start.pattern().generation().clone(), resumed: None };
        let Some(earlier) = earlier else {
            return Self::assemble(goal, request, outputs, simulate(&start)?, Vec::new(), Some(safekeeping));
        };

        let (resumed, earlier_rows) = safekeeping.checkpoints.resume(earlier, &start, &goal, &outputs)?;
        let generation = resumed.pattern().generation();
        // A search, or a picture that is coloured by the frames before its last, may have to go back to the start.
        let pictures = outputs.iter().filter(|output| !output.has_rows()).map(|output| output as &dyn View);
        let first_wanted = goal.starting_at(&safekeeping.start).schedule.first_wanted(frames_wanted(pictures));
        let needs_start = goal.stop != StopCondition::Generation || first_wanted < *generation;
        let simulation = simulate(if needs_start { &start } else { &resumed })?;
        if needs_start {
            safekeeping.resumed = Some(Simulation::of(&resumed, engine, simulation.resources())?);
        }
        simulation.resources().notify(Notice::note(format_args!("going on from generation {generation}")));
        Self::assemble(goal, request, outputs, simulation, earlier_rows, Some(safekeeping))
    }

    fn assemble(
        goal: Goal,
        request: OutputRequest,
        outputs: Vec<Output>,
        mut simulation: Simulation,
        earlier_rows: Vec<EarlierRows>,
        safekeeping: Option<Safekeeping>,
    ) -> Result<Self> {
        simulation.choose_engine()?;
        check_goal(&goal, &simulation)?;
        let kinds = outputs.iter().map(Output::kind).collect();
        let mut earlier_rows = earlier_rows.into_iter();
        // The frames of a loop are not known until it is found, nor those of a growing step until the end is. Their rows
        // cannot be written ahead.
        let is_steady = goal.schedule.every.steady().is_some();
        let knows_frames = goal.stop == StopCondition::Generation || goal.stop == StopCondition::Stable && is_steady;
        let outputs = outputs.into_iter().map(|output| match output.has_rows() && knows_frames {
            true => RunOutput::Rows(Rows::new(output, earlier_rows.next())),
            false => RunOutput::Plain(output.into()),
        });
        Ok(Self { simulation, outputs: outputs.collect(), goal, request, kinds, safekeeping, checkpoint_left: None })
    }

    /// The checkpoint that the run has left, if it did not reach its end and had one.
    pub fn checkpoint(&self) -> Option<&Path> {
        self.checkpoint_left.as_deref()
    }

    /// The simulation: at the start, or where the run has left it.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Makes the run, writes the outputs, and says what the last frame was meant to be.
    ///
    /// An interrupt or the memory limit finishes every output at the generation reached. An output that
    /// fails does not keep the others from being finished. If a pattern file cannot hold the last state and no other
    /// output does, the state is saved in a macrocell file beside it, which the error names.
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
        output.meet(&*self.simulation.universe().board);
        let kind = output.kind();
        self.execute_for(&mut [&mut output], Some(kind))
    }

    /// `further_output` is the kind of an output among the views, which may use settings that the run's own do not.
    fn execute_for(&mut self, views: &mut [&mut dyn View], further_output: Option<OutputKind>) -> Result<End> {
        views.iter_mut().for_each(|view| view.meet(&*self.simulation.universe().board));
        self.check(further_output)?;
        let (checkpoints, start, resumed) = match self.safekeeping.take() {
            Some(Safekeeping { checkpoints, start, resumed }) => (Some(checkpoints), start, resumed),
            None => (None, self.simulation.generation().clone(), None),
        };
        let checkpoints = checkpoints.map(|checkpoints| checkpoints.begun(self.simulation.resources())).transpose()?;
        let goal = self.goal.starting_at(&start);

        let rows: Vec<_> = self.outputs.iter().filter_map(RunOutput::rows).cloned().collect();
        let plain = self.outputs.iter().filter_map(RunOutput::plain).map(|output| output as &dyn View);
        let wanted = frames_wanted(views.iter().map(|view| &**view as &dyn View).chain(plain));
        let keeper =
            Keeper::observing(&mut self.simulation, &goal.schedule, rows.clone(), wanted, checkpoints, resumed);

        let views = views.iter_mut().map(|view| &mut **view as &mut dyn View);
        let views = views.chain(self.outputs.iter_mut().map(RunOutput::as_view));
        let performance = perform(&mut self.simulation, &goal, &self.request.options, views, &keeper);
        rows.iter().for_each(Rows::discard);

        let plain: Vec<_> = self.outputs.iter().filter_map(RunOutput::plain).collect();
        let mut outcome = performance.outcome;
        let is_state_kept = match &mut outcome {
            Ok(_) => true,
            Err(error) => rescue(&self.simulation.snapshot(), &plain, self.request.carrier.as_deref(), error),
        };
        match keeper.take_checkpoints() {
            Some(checkpoints) if performance.is_complete && is_state_kept => checkpoints.remove(),
            checkpoints => self.checkpoint_left = checkpoints.and_then(Checkpoints::into_path),
        }
        outcome
    }

    /// Warns of settings that do nothing, and makes the checks that should not wait for a long search.
    fn check(&self, further_output: Option<OutputKind>) -> Result<()> {
        let kinds: Vec<_> = self.kinds.iter().copied().chain(further_output).collect();
        // A run without outputs is shown to the caller's own views, which may use any of the settings.
        if !kinds.is_empty() {
            for warning in self.request.warnings(&kinds, &self.goal.frame_settings()) {
                self.simulation.resources().notify(warning);
            }
        }
        if self.goal.stop == StopCondition::Generation {
            return Ok(());
        }
        self.outputs
            .iter()
            .filter_map(RunOutput::plain)
            .try_for_each(|output| output.check(&self.simulation.snapshot()))
    }
}

impl RunOutput {
    fn plain(&self) -> Option<&Output> {
        if let Self::Plain(output) = self { Some(output) } else { None }
    }

    fn rows(&self) -> Option<&Rows> {
        if let Self::Rows(rows) = self { Some(rows) } else { None }
    }

    fn as_view(&mut self) -> &mut dyn View {
        match self {
            Self::Plain(output) => &mut **output,
            Self::Rows(rows) => rows,
        }
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("goal", &self.goal).field("outputs", &self.request.paths).finish_non_exhaustive()
    }
}
