//! A simulation's settings and its cells.

use std::sync::Arc;

use crate::board::Board;
use crate::budget::Budget;
use crate::count::Count;
use crate::engine::{self, Choice, Deadline, Engine, EngineKind, Job};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::kernel::RuleKey;
use crate::output::{End, Scene, Snapshot};
use crate::pattern::Pattern;
use crate::rule::{LiveCells, Rule, unmarked_rule};

/// Is told the generation reached.
pub(crate) type ProgressReport = Arc<dyn Fn(&Count) + Send + Sync>;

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
    progress: Option<ProgressReport>,
}

/// The first step starts an engine, so that the settings can change until then.
enum Stage {
    Waiting { start: Box<Pattern>, choice: Option<Choice> },
    Running(Box<dyn Engine>),
}

impl Simulation {
    /// A simulation at the pattern's own generation.
    ///
    /// # Errors
    ///
    /// If the pattern does not lie on the board (see [`Pattern::placed_on`]), or has a state that the
    /// rule lacks.
    pub fn new(board: impl Board + 'static, rule: impl Rule + 'static, pattern: impl Into<Pattern>) -> Result<Self> {
        Self::for_job(Job::new(Arc::new(board), Arc::new(rule))?, pattern.into())
    }

    pub(crate) fn for_job(job: Job, start: Pattern) -> Result<Self> {
        start.check_states(&*job.rule)?;
        start.check_lies_on(&*job.board)?;
        let (board, rule, notes) = (job.board.clone(), job.rule.clone(), start.notes.clone());
        Ok(Self {
            job,
            kind: EngineKind::Auto,
            scene: Scene { board, rule, notes, end: End::Generation },
            generation: start.generation.clone(),
            stage: Stage::Waiting { start: Box::new(start), choice: None },
            progress: None,
        })
    }

    /// Chooses the engine.
    pub fn with_engine(mut self, kind: EngineKind) -> Self {
        self.kind = kind;
        self.fork()
    }

    /// Limits the threads that share each step. The default is all of them.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.job.threads = threads.max(1);
        self.fork()
    }

    /// Gives the engine and any search a [`Budget`] of their own, in place of the process's.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.job.budget = Budget::new(bytes);
        self.fork()
    }

    /// Stops any advance or run soon after `interrupt` is raised.
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.job.interrupt = interrupt;
        self
    }

    /// Calls `report` with the generation reached, as the work goes on.
    pub fn with_progress(mut self, report: impl Fn(&Count) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Goes on with an engine that already holds these cells.
    #[cfg(feature = "mpi")]
    pub(crate) fn with_running_engine(self, engine: Box<dyn Engine>) -> Self {
        Self { stage: Stage::Running(engine), ..self }
    }

    /// An independent simulation that starts where this one is, with the same settings.
    pub fn fork(&self) -> Self {
        self.fork_within(&Budget::unlimited()).expect("the system has memory for the cells")
    }

    /// As [`Simulation::fork`], but the copy of the cells draws on the budget.
    pub(crate) fn try_fork(&self) -> Result<Self> {
        self.fork_within(&self.job.budget)
    }

    fn fork_within(&self, budget: &Budget) -> Result<Self> {
        let start = match &self.stage {
            Stage::Waiting { start, .. } => Pattern::clone(start),
            Stage::Running(_) => self.snapshot().copy(budget)?,
        };
        Ok(Self {
            job: self.job.clone(),
            kind: self.kind,
            scene: self.scene.clone(),
            stage: Stage::Waiting { start: Box::new(start), choice: None },
            generation: self.generation.clone(),
            progress: self.progress.clone(),
        })
    }

    /// A [fork](Simulation::try_fork) that under History and Super has the live cells without their markings.
    pub(crate) fn unmarked(&self) -> Result<Self> {
        let Some(base) = unmarked_rule(&*self.job.rule) else { return self.try_fork() };
        let mut cells = self.snapshot().copy(&self.job.budget)?.with_states(LiveCells::state)?;
        cells.generation = self.generation.clone();
        let rule = if cells.body().highest_state() > 1 { Arc::new(LiveCells(self.job.rule.clone())) } else { base };
        let job = Job { key: RuleKey::of(&*rule), rule, ..self.job.clone() };
        Ok(Self { kind: self.kind, progress: self.progress.clone(), ..Self::for_job(job, cells)? })
    }

    /// Swaps the engine for a copy of its cells, which takes less memory, if there is room to make one.
    pub(crate) fn release_engine(&mut self) {
        if let Ok(copy) = self.try_fork() {
            *self = copy;
        }
    }

    /// The cells as they are now.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let cells = match &self.stage {
            Stage::Waiting { start, .. } => &**start,
            Stage::Running(engine) => engine.cells(),
        };
        Snapshot { generation: &self.generation, cells, scene: &self.scene, changes: None }
    }

    /// The engine and instruction set at work, for people to read; `None` before the first step.
    pub fn describe_engine(&self) -> Option<String> {
        match &self.stage {
            Stage::Waiting { .. } => None,
            Stage::Running(engine) => Some(engine.describe()),
        }
    }

    pub(crate) fn job(&self) -> &Job {
        &self.job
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
        self.job.interrupt.is_raised()
    }

    pub(super) fn has_engine(&self) -> bool {
        self.start().is_none()
    }

    pub(crate) fn set_progress(&mut self, report: Option<ProgressReport>) {
        self.progress = report;
    }

    pub(super) fn set_end(&mut self, end: End) {
        self.scene.end = end;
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
        let mut left = generations.into();
        while !left.is_zero() && !self.is_interrupted() {
            let taken = match &mut self.stage {
                Stage::Running(engine) => engine.advance(&left, Deadline::new(&self.job.interrupt)),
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
            if let Some(report) = &self.progress {
                report(&self.generation);
            }
        }
        Ok(())
    }
}
