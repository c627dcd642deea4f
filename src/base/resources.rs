//! What a job may use, and whom it tells how it is going.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::machine::default_threads;
use super::{Budget, Notice};

type Listener<T> = Arc<dyn Fn(&T) + Send + Sync>;

/// The threads and the memory that a job may use, the flag that stops it, and who hears its notices and progress.
///
/// One value goes to everything that works for the job: the engine, any search, and the outputs. Clones share the
/// budget and the interrupt. The default is every core, [`Budget::process`], and no listeners.
///
/// ```
/// use life::{Budget, Interrupt, Resources, Run};
///
/// let stop = Interrupt::new();
/// let budget = Budget::new(50 << 20);
/// let resources = Resources::default().with_threads(1).with_budget(budget).with_interrupt(stop.clone());
/// let mut simulation = Run::builder().pattern_named("glider").resources(resources).simulation()?;
///
/// stop.raise();
/// simulation.advance(100)?;
/// assert_eq!(*simulation.snapshot().generation(), 0);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Resources {
    /// `None` stands for the default, which depends on the thread pool that the job is started in.
    threads: Option<usize>,
    budget: Budget,
    interrupt: Interrupt,
    notice_listener: Option<Listener<Notice>>,
    /// The notices that are given only once, and have been.
    given_once: Arc<Mutex<Vec<Notice>>>,
    progress_listener: Option<Listener<Progress>>,
}

impl Default for Resources {
    fn default() -> Self {
        Self {
            threads: None,
            budget: Budget::process(),
            interrupt: Interrupt::new(),
            notice_listener: None,
            given_once: Arc::default(),
            progress_listener: None,
        }
    }
}

impl Resources {
    /// Limits the threads of the engine and of each output. With 1, the caller's thread does all the work.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Sets the budget that engines, searches and outputs draw on. Reading a file draws on [`Budget::process`].
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Ends the work soon after `interrupt` is raised, with what it has come to.
    pub fn with_interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Calls `listener` with each warning and note. Without a listener they are dropped.
    pub fn on_notice(self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { notice_listener: Some(Arc::new(listener)), ..self }
    }

    /// Calls `listener` as the work goes on, which may be very often.
    pub fn on_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { progress_listener: Some(Arc::new(listener)), ..self }
    }

    /// The number of threads that may work at once.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }

    /// The budget that the job draws on.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The flag that stops the job.
    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.is_raised()
    }

    /// The resources of one of many small jobs that run side by side, such as the runs of a sweep. It has one thread
    /// and this budget, and only the whole job has listeners.
    pub(crate) fn for_worker(&self, budget: Budget) -> Self {
        Self {
            threads: Some(1),
            budget,
            interrupt: self.interrupt.clone(),
            notice_listener: None,
            given_once: self.given_once.clone(),
            progress_listener: None,
        }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        if let Some(listener) = &self.notice_listener {
            listener(&notice);
        }
    }

    /// Gives a notice unless the job has given it before, as a copy of its simulation may have.
    pub(crate) fn notify_once(&self, notice: Notice) {
        let mut given = self.given_once.lock().unwrap_or_else(PoisonError::into_inner);
        if self.notice_listener.is_some() && !given.contains(&notice) {
            given.push(notice.clone());
            drop(given);
            self.notify(notice);
        }
    }

    /// Whether anybody listens to progress, so that it is worth working out.
    pub(crate) fn wants_progress(&self) -> bool {
        self.progress_listener.is_some()
    }

    pub(crate) fn report(&self, done: f64, total: f64, unit: &'static str) {
        if let Some(listener) = &self.progress_listener {
            listener(&Progress { done, total, unit });
        }
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources")
            .field("threads", &self.threads)
            .field("budget", &self.budget)
            .field("interrupt", &self.interrupt)
            .finish_non_exhaustive()
    }
}

/// Asks a simulation to stop at the generation it has reached. Clones share one flag, so another
/// thread or a signal handler can raise it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    flags: Arc<Flags>,
    /// Whether this clone takes a raised flag for a cancelled one.
    is_all_or_nothing: bool,
    /// Whether this handle and its clones heed only a cancellation.
    is_finishing: Arc<AtomicBool>,
}

#[derive(Debug, Default)]
struct Flags {
    is_raised: AtomicBool,
    is_cancelled: AtomicBool,
}

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same flag, for work that is [set to finishing](Interrupt::set_finishing) by itself.
    pub(crate) fn separate(&self) -> Self {
        Self { is_finishing: Arc::new(self.is_finishing.load(Ordering::Relaxed).into()), ..self.clone() }
    }

    /// The work of finishing the outputs goes on after the flag is raised, and stops only when it is cancelled. This
    /// reaches the clones too, such as those that a running engine holds.
    pub(crate) fn set_finishing(&self, is_finishing: bool) {
        self.is_finishing.store(is_finishing, Ordering::Relaxed);
    }

    /// The same flag for a run whose outputs are of no use unless it reaches its end. Raising it cancels that run.
    pub(crate) fn all_or_nothing(&self) -> Self {
        Self { is_all_or_nothing: true, ..self.clone() }
    }

    /// Asks the work to stop.
    pub fn raise(&self) {
        self.flags.is_raised.store(true, Ordering::Relaxed);
    }

    /// Asks the work to stop, and a [`Run`](crate::Run) to fail and leave its outputs unwritten.
    pub fn cancel(&self) {
        self.flags.is_cancelled.store(true, Ordering::Relaxed);
        self.flags.is_raised.store(true, Ordering::Release);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.flags.is_cancelled.load(Ordering::Relaxed)
            || self.is_all_or_nothing && self.flags.is_raised.load(Ordering::Relaxed)
    }

    /// Whether the work has been asked to stop.
    pub fn is_raised(&self) -> bool {
        self.flags.is_raised.load(Ordering::Acquire)
            && (!self.is_finishing.load(Ordering::Relaxed) || self.is_cancelled())
    }
}

/// How far some work has come. It starts again from 0 with each pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How much is done.
    pub done: f64,
    /// How much there is to do, at most.
    pub total: f64,
    /// What is counted, such as `generations` or `soups`.
    pub unit: &'static str,
}

impl Progress {
    /// The unit while a large file of cells is written, which may happen in the middle of another pass.
    pub const CELLS_WRITTEN: &'static str = "cells written";
}
