//! A board, a rule and views, composed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::count::Count;
use crate::engine::{self, Engine, EngineKind, Job, Slice};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::kernel::Isa;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::schedule::Schedule;
use crate::snapshot::{Scene, Snapshot};
use crate::view::View;

type Progress = Arc<dyn Fn(&Count) + Send + Sync>;

/// How long the frames of an interrupted preview are gone over again, since someone is waiting...
const REPLAY_TIME: Duration = Duration::from_secs(4);
/// ...and for how much of that they are drawn, which may be far slower than previewing them was.
const DRAWING_TIME: Duration = Duration::from_secs(2);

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
    pub(crate) job: Job,
    pub(crate) kind: EngineKind,
    scene: Scene,
    pub(crate) start: Pattern,
    /// Started by the first step, so that the settings can change until then.
    pub(crate) engine: Option<Box<dyn Engine>>,
    generation: Count,
    progress: Option<Progress>,
}

impl Simulation {
    /// A simulation at the pattern's own generation.
    ///
    /// # Errors
    ///
    /// If the pattern does not lie on the board (see [`Pattern::placed_on`]), or has a state that the
    /// rule lacks.
    pub fn new(board: impl Board + 'static, rule: impl Rule + 'static, pattern: impl Into<Pattern>) -> Result<Self> {
        Self::from_shared(Arc::new(board), Arc::new(rule), pattern.into())
    }

    pub(crate) fn from_shared(board: Arc<dyn Board>, rule: Arc<dyn Rule>, start: Pattern) -> Result<Self> {
        let (threads, memory) = (crate::threads::default_count(), crate::memory::default_limit());
        let job = Job { board, rule, isa: Isa::chosen()?, threads, memory, interrupt: Interrupt::new() };
        job.check()?;
        start.check_states(&*job.rule)?;
        start.check_lies_on(&*job.board)?;
        Ok(Self {
            scene: Scene::new(&*job.board, &*job.rule, start.notes.clone()),
            job,
            kind: EngineKind::Auto,
            generation: start.generation.clone(),
            start,
            engine: None,
            progress: None,
        })
    }

    /// Chooses the engine.
    pub fn with_engine(mut self, kind: EngineKind) -> Self {
        self.kind = kind;
        self.restarted()
    }

    /// Limits the threads that share each step. The default is all of them.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.job.threads = threads.max(1);
        self.restarted()
    }

    /// Limits the memory that the engine uses. The default is half of what the machine allows.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.job.memory = bytes;
        self.restarted()
    }

    /// Stops any advance or run soon after `interrupt` is raised.
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.job.interrupt = interrupt;
        self.restarted()
    }

    /// Calls `report` with the generation reached, as the work goes on.
    pub fn with_progress(mut self, report: impl Fn(&Count) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    fn restarted(self) -> Self {
        if self.engine.is_some() { self.fork() } else { self }
    }

    /// An independent simulation that starts where this one is, with the same settings.
    pub fn fork(&self) -> Self {
        Self {
            job: self.job.clone(),
            kind: self.kind,
            scene: self.scene.clone(),
            start: if self.engine.is_some() { self.snapshot().to_pattern() } else { self.start.clone() },
            engine: None,
            generation: self.generation.clone(),
            progress: self.progress.clone(),
        }
    }

    /// The cells as they are now.
    pub fn snapshot(&self) -> Snapshot<'_> {
        let cells = self.engine.as_ref().map_or(self.start.cells(), |engine| engine.cells());
        Snapshot { generation: &self.generation, cells, scene: &self.scene }
    }

    /// The engine and instruction set at work, for people to read; `None` before the first step.
    pub fn describe_engine(&self) -> Option<String> {
        self.engine.as_ref().map(|engine| engine.describe())
    }

    /// Refuses at once what [`Simulation::advance`] would refuse before its first step.
    pub(crate) fn check(&self) -> Result<()> {
        if self.engine.is_some() { Ok(()) } else { engine::check(self.kind, &self.job, &self.start) }
    }

    /// Advances by so many generations, or by fewer if interrupted.
    ///
    /// # Errors
    ///
    /// If the chosen engine cannot run the job, or the cells outgrow the memory allowed.
    pub fn advance(&mut self, generations: impl Into<Count>) -> Result<()> {
        let mut left = generations.into();
        while !left.is_zero() && !self.job.interrupt.is_raised() {
            let engine = match &mut self.engine {
                Some(engine) => engine,
                none => none.insert(engine::start(self.kind, &self.job, &self.start)?),
            };
            let taken = engine.advance(&left, Slice::new()).map_err(|error| {
                Error::new(error.kind(), format!("stopped at generation {}: {error}", self.generation))
            })?;
            left = left.saturating_sub(&taken);
            self.generation += &taken;
            if let Some(report) = &self.progress {
                report(&self.generation);
            }
        }
        Ok(())
    }

    /// Advances through a schedule, and shows its frames to the views.
    ///
    /// If a [preview](View::wants_preview) is interrupted, the frames so far are shown for a few
    /// seconds at most. Any that are left by then are skipped, but for the generation reached.
    ///
    /// # Errors
    ///
    /// As [`Simulation::advance`], or with the first error of a view.
    pub fn run(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<()> {
        self.perform(schedule, views).map(drop)
    }

    /// As [`Simulation::run`], and returns the generation from which frames were skipped, if any were.
    pub(crate) fn perform(&mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<Option<Count>> {
        self.check()?;
        let frames = schedule.frames();
        let wanted = |view: &dyn View| {
            if view.wants_every_frame() {
                frames.clone()
            } else {
                frames.at_most(view.lead_in().saturating_add(1)).into()
            }
        };
        for view in views.iter_mut() {
            view.begin(&self.snapshot(), &wanted(*view))?;
        }
        let (unseen, seen) = schedule.last_frames(&views.iter().map(|view| wanted(*view)).max().unwrap_or(1.into()));
        self.advance(unseen)?;
        let mut gap = None;
        if views.iter().any(|view| view.wants_preview()) {
            let preview = |view: &mut dyn View, frame: &Snapshot<'_>| {
                if view.wants_preview() { view.preview(frame) } else { Ok(()) }
            };
            let mut scout = self.fork();
            scout.each_frame(&seen, views, preview)?;
            if self.job.interrupt.is_raised() {
                let previewed = Schedule::new(scout.generation.saturating_sub(&self.generation)).every(&seen.every);
                gap = std::mem::replace(self, scout).replay(&previewed, views)?;
            }
        }
        self.each_frame(&seen, views, |view, frame| view.show(frame))?;
        views.iter_mut().try_for_each(|view| view.finish())?;
        Ok(gap)
    }

    /// Shows all but the last frame in spite of an interrupt, as far as time allows. Returns the
    /// generation from which frames were skipped.
    fn replay(mut self, schedule: &Schedule, views: &mut [&mut dyn View]) -> Result<Option<Count>> {
        let (began, too_late, report) = (Instant::now(), Interrupt::new(), self.progress.take());
        self.job.interrupt = too_late.clone();
        self.progress = Some(Arc::new(move |generation| {
            report.iter().for_each(|report| report(generation));
            if began.elapsed() > REPLAY_TIME {
                too_late.raise();
            }
        }));
        let mut gap = None;
        for (to_come, stride) in (1..schedule.frames().at_most(u64::MAX)).rev().zip(schedule.strides()) {
            self.advance(stride)?;
            let may_draw = began.elapsed() <= DRAWING_TIME;
            let keeps_up = |view: &dyn View| may_draw || !view.wants_preview();
            if self.job.interrupt.is_raised() || !views.iter().any(|view| keeps_up(*view) && is_due(*view, 1)) {
                return Ok(gap.or(Some(self.generation)));
            }
            for view in views.iter_mut().filter(|view| is_due(**view, to_come)) {
                if keeps_up(*view) {
                    view.show(&self.snapshot())?;
                } else {
                    gap.get_or_insert_with(|| self.generation.clone());
                }
            }
        }
        Ok(gap)
    }

    /// Delivers each frame to the views that want it. An interrupt makes the generation reached the last.
    fn each_frame(
        &mut self,
        schedule: &Schedule,
        views: &mut [&mut dyn View],
        deliver: impl Fn(&mut dyn View, &Snapshot<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut delivered = vec![None; views.len()];
        let end = &self.generation + &schedule.generations;
        for (to_come, stride) in (0..schedule.frames().at_most(u64::MAX)).rev().zip(schedule.strides()) {
            self.advance(stride)?;
            let is_cut_short = self.job.interrupt.is_raised();
            for (view, delivered) in views.iter_mut().zip(&mut delivered) {
                if (is_cut_short || is_due(*view, to_come)) && delivered.as_ref() != Some(&self.generation) {
                    deliver(*view, &self.snapshot())?;
                    *delivered = Some(self.generation.clone());
                }
            }
            if is_cut_short {
                break;
            }
            if to_come > 1 && !views.iter().any(|view| is_due(*view, to_come)) {
                // The views that wanted every frame no longer do, so the engine can go straight on.
                let lead_in = views.iter().map(|view| view.lead_in()).max().unwrap_or(0);
                let rest = Schedule::new(end.saturating_sub(&self.generation)).every(&schedule.every);
                let (unseen, seen) = rest.last_frames(&(lead_in + 1).into());
                self.advance(unseen)?;
                return self.each_frame(&seen, views, deliver);
            }
        }
        Ok(())
    }
}

/// Whether a view wants the frame that has so many after it.
fn is_due(view: &dyn View, to_come: u64) -> bool {
    view.wants_every_frame() || to_come <= view.lead_in()
}
