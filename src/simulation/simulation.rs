//! A simulation's settings and its cells.

use std::sync::{Arc, Weak};

use super::snapshot::{Scene, Snapshot};
use crate::base::{Cause, Count, Resources, Result};
use crate::board::Board;
use crate::engine::{self, Choice, Deadline, Engine, EngineKind, Job};
use crate::pattern::edit::Editor;
use crate::pattern::{Configuration, Pattern, Universe};
use crate::rule::{LiveCells, Rule};

/// A pattern that evolves on a board under a rule.
///
/// ```
/// use life::{Life, Simulation, Soup, Topology};
///
/// let mut simulation = Simulation::new(Topology::torus(64, 64), Life, Soup::new(1, 64, 64))?;
/// simulation.advance(100)?;
/// assert_eq!(*simulation.snapshot().generation(), 100);
/// # Ok::<(), life::Error>(())
/// ```
pub struct Simulation {
    job: Job,
    kind: EngineKind,
    scene: Scene,
    stage: Stage,
    generation: Count,
    meter: Option<Meter>,
    observer: Option<Weak<dyn Observer>>,
}

/// Sees a simulation and its forks between frames too, which a view never does. Checkpoints are written from here.
pub(crate) trait Observer: Send + Sync {
    /// Called before each stretch of an engine's work, and so at least twenty times a second.
    fn before_step(&self, cells: &Snapshot<'_>);
}

/// What the progress that a simulation reports is measured against.
#[derive(Clone)]
struct Meter {
    first_generation: Count,
    total: f64,
    unit: &'static str,
}

/// The first step starts an engine, so that a simulation which is only looked at costs nothing.
enum Stage {
    Waiting { start: Box<Pattern>, choice: Option<Choice> },
    Running(Box<dyn Engine>),
}

impl Simulation {
    /// A simulation at the pattern's own generation, with the default engine and resources.
    ///
    /// # Errors
    ///
    /// As [`Configuration::new`].
    pub fn new(board: impl Board + 'static, rule: impl Rule + 'static, pattern: impl Into<Pattern>) -> Result<Self> {
        Self::of(&Configuration::new(board, rule, pattern)?, EngineKind::Auto, &Resources::default())
    }

    /// A simulation of a configuration, on this engine and with these resources.
    ///
    /// ```
    /// use life::{Configuration, EngineKind, Life, Resources, Simulation, Soup, Topology};
    ///
    /// let start = Configuration::new(Topology::torus(64, 64), Life, Soup::new(1, 64, 64))?;
    /// let mut simulation = Simulation::of(&start, EngineKind::Reference, &Resources::default().with_threads(1))?;
    /// simulation.advance(1)?;
    /// assert!(simulation.describe_engine().is_some_and(|engine| engine.contains("reference")));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the variable `LIFE_ISA` names an instruction set that the processor lacks.
    pub fn of(configuration: &Configuration, engine: EngineKind, resources: &Resources) -> Result<Self> {
        let universe = configuration.universe();
        let job = Job::new(universe, resources)?;
        Ok(Self::waiting(job, engine, universe.clone(), configuration.pattern().clone()))
    }

    fn waiting(mut job: Job, kind: EngineKind, universe: Universe, start: Pattern) -> Self {
        let interrupt = job.resources.interrupt().separate();
        job.resources = job.resources.with_interrupt(interrupt);
        let mut notes = start.notes.clone();
        if let Some(chance) = &universe.chance {
            let notes = Arc::make_mut(&mut notes);
            notes.seed = Some(chance.seed);
            notes.chances = Some(chance.to_string());
        }
        Self {
            job,
            kind,
            scene: Scene { universe, notes },
            generation: start.generation.clone(),
            stage: Stage::Waiting { start: Box::new(start), choice: None },
            meter: None,
            observer: None,
        }
    }

    /// A simulation of cells that are known to suit the job, for an analysis that starts many small ones.
    pub(crate) fn for_job(job: Job, cells: Pattern) -> Self {
        let universe = Universe::known(job.board.clone(), job.rule.clone()).with_chance(job.chance);
        Self::waiting(job, EngineKind::Auto, universe, cells)
    }

    /// Goes on with an engine that already holds these cells.
    #[cfg(feature = "mpi")]
    pub(crate) fn with_running_engine(self, engine: Box<dyn Engine>) -> Self {
        Self { stage: Stage::Running(engine), ..self }
    }

    /// While this is set, only a cancellation stops the simulation, its engine, and the forks made of it meanwhile.
    pub(crate) fn set_finishing(&mut self, is_finishing: bool) {
        self.resources().interrupt().set_finishing(is_finishing);
    }

    /// An independent simulation that starts where this one is, with the same engine and resources.
    ///
    /// # Errors
    ///
    /// If the copy of the cells does not fit the memory budget.
    pub fn fork(&self) -> Result<Self> {
        let fork = Self::waiting(self.job.clone(), self.kind, self.scene.universe.clone(), self.present_cells()?);
        Ok(Self { meter: self.meter.clone(), observer: self.observer.clone(), ..fork })
    }

    /// A [fork](Simulation::fork) that has only the live cells of a History or Super rule, without their markings.
    pub(crate) fn unmarked(&self) -> Result<Self> {
        let Some(base) = self.job.rule.unmarked() else { return self.fork() };
        let editor = Editor::new(self.present_cells()?, base.lattice(), self.job.budget().clone());
        let cells = editor.map_states(LiveCells::state).finish()?;
        // Boundary cells kill their neighbours, so the base rule will not do for a pattern that has any.
        let rule = if cells.body().highest_state() > 1 { Arc::new(LiveCells(self.job.rule.clone())) } else { base };
        let universe = Universe::new(self.job.board.clone(), rule)?.with_chance(self.scene.universe.chance);
        Self::of(&Configuration::in_universe(universe, cells)?, self.kind, self.resources())
    }

    fn present_cells(&self) -> Result<Pattern> {
        self.start().map_or_else(|| self.snapshot().copy(), |start| Ok(start.clone()))
    }

    /// Swaps the engine for a copy of its cells, which takes less memory, if there is room to make one.
    pub(crate) fn release_engine(&mut self) {
        if let Ok(copy) = self.fork() {
            *self = copy;
        }
    }

    /// The cells as they are now.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let cells = match &self.stage {
            Stage::Waiting { start, .. } => &**start,
            Stage::Running(engine) => engine.cells(),
        };
        Snapshot {
            generation: &self.generation,
            cells,
            scene: &self.scene,
            resources: self.resources(),
            changes: None,
            previous: None,
            others: &[],
        }
    }

    /// The engine and instruction set at work, for people to read; `None` before the first step.
    pub fn describe_engine(&self) -> Option<String> {
        match &self.stage {
            Stage::Waiting { .. } => None,
            Stage::Running(engine) => Some(engine.describe()),
        }
    }

    /// Whether chance has a part in the run. Cells that come back are then no sign that they will do so again.
    pub(crate) fn has_chance(&self) -> bool {
        self.job.chance.is_some()
    }

    pub(crate) fn job(&self) -> &Job {
        &self.job
    }

    pub(crate) fn universe(&self) -> &Universe {
        &self.scene.universe
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.job.resources
    }

    /// The cells, until an engine has them.
    pub(crate) fn start(&self) -> Option<&Pattern> {
        match &self.stage {
            Stage::Waiting { start, .. } => Some(start),
            Stage::Running(_) => None,
        }
    }

    pub(crate) fn generation(&self) -> &Count {
        &self.generation
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.resources().is_interrupted()
    }

    pub(super) fn has_engine(&self) -> bool {
        self.start().is_none()
    }

    /// Reports the generations from the present one on as progress towards `total`, if anybody listens.
    pub(crate) fn measure_progress(&mut self, total: &Count, unit: &'static str) {
        let meter = || Meter { first_generation: self.generation.clone(), total: total.to_f64(), unit };
        self.meter = self.resources().wants_progress().then(meter);
    }

    /// Shows the simulation to `observer`, for as long as that exists.
    pub(crate) fn set_observer(&mut self, observer: Weak<dyn Observer>) {
        self.observer = Some(observer);
    }

    /// For a fork whose generations are no progress of the job: it reports none, and is not observed.
    pub(crate) fn unobserved(self) -> Self {
        Self { meter: None, observer: None, ..self }
    }

    /// Refuses at once what [`Simulation::advance`] would refuse before its first step.
    pub(crate) fn choose_engine(&mut self) -> Result<()> {
        if let Stage::Waiting { start, choice: choice @ None } = &mut self.stage {
            *choice = Some(Choice::new(self.kind, &self.job, start)?);
        }
        Ok(())
    }

    /// Advances by this many generations, or by fewer if interrupted.
    ///
    /// # Errors
    ///
    /// If the chosen engine cannot run the job, or the cells outgrow the memory allowed.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        match self.advance_engine(generations.into()) {
            // An engine that is interrupted while it takes in cells fails, and leaves them as they were.
            Err(error) if error.cause() == Some(&Cause::Interrupted) => Ok(()),
            outcome => outcome,
        }
    }

    fn advance_engine(&mut self, mut left: Count) -> Result<()> {
        while !left.is_zero() && !self.is_interrupted() {
            if let Some(observer) = self.observer.as_ref().and_then(Weak::upgrade) {
                observer.before_step(&self.snapshot());
            }
            let taken = match &mut self.stage {
                Stage::Running(engine) => engine.advance(&left, Deadline::new(self.job.resources.interrupt())),
                Stage::Waiting { start, choice: Some(choice) } => {
                    self.stage = Stage::Running(engine::start(*choice, &self.job, start)?);
                    continue;
                }
                Stage::Waiting { choice: None, .. } => {
                    self.choose_engine()?;
                    continue;
                }
            };
            let taken =
                taken.map_err(|error| error.prefixed(format_args!("stopped at generation {}", self.generation)))?;
            left = left.saturating_sub(&taken);
            self.generation += &taken;
            if let Some(Meter { first_generation, total, unit }) = &self.meter {
                self.resources().report(self.generation.saturating_sub(first_generation).to_f64(), *total, unit);
            }
        }
        Ok(())
    }
}
