//! What every engine is given, and what it does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::{Budget, Count, Error, Interrupt, Resources, Result};
use crate::board::Board;
use crate::kernel::{Isa, Kernel, RuleKey, UpsideDown};
use crate::pattern::store::Cells;
use crate::pattern::{Pattern, Universe};
use crate::rule::Rule;
use crate::rule::chance::Chance;

/// Holds the cells of one generation, and replaces them with a later one's.
pub(crate) trait Engine: Send {
    /// Advances by at most `limit` generations, which must not be 0, and returns how many it took. It returns at the
    /// deadline, and may then have taken none.
    ///
    /// If it fails for want of memory or with [`Error::interrupted`], the cells are as they were before the call.
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count>;

    fn cells(&self) -> &dyn Cells;

    /// The engine and kernel at work, for people to read.
    fn describe(&self) -> String;
}

/// How long an engine works before it returns. It is so short that progress looks smooth and an interrupt seems
/// immediate.
const TIME_SLICE: Duration = Duration::from_millis(50);

/// When an engine should return to its caller.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    time: Instant,
    /// A generation under a large neighbourhood can take seconds. It is broken off for this interrupt, but never for
    /// the time.
    pub interrupt: &'a Interrupt,
}

impl<'a> Deadline<'a> {
    pub fn new(interrupt: &'a Interrupt) -> Self {
        Self { time: Instant::now() + TIME_SLICE, interrupt }
    }

    pub fn at_most(self, duration: Duration) -> Self {
        Self { time: self.time.min(Instant::now() + duration), ..self }
    }

    pub fn is_over(self) -> bool {
        Instant::now() >= self.time
    }
}

/// The part of the budget that an engine may grow into. The rest is for counting, drawing and writing its cells.
pub(super) const GROWING_SHARE: f64 = 0.75;

/// A board and a rule, with the key that the rule's kernel is kept under, and the means to run them.
#[derive(Clone)]
pub(crate) struct Job {
    pub board: Arc<dyn Board>,
    pub rule: Arc<dyn Rule>,
    pub key: RuleKey,
    /// `None` also for chances that change nothing, so that such a job may run on any engine.
    pub chance: Option<Chance>,
    pub isa: Isa,
    pub resources: Resources,
}

impl Job {
    pub fn new(universe: &Universe, resources: &Resources) -> Result<Self> {
        // Engines take a triangle to be upside down where x + y is odd. On a board whose triangles lie the other way
        // round, they are given the rule's mirror image, which comes to the same.
        let rule = universe.rule.clone();
        let rule = if universe.turns_triangles_over() { Arc::new(UpsideDown::new(rule)) } else { rule };
        Ok(Self {
            board: universe.board.clone(),
            key: RuleKey::of(&*rule),
            rule,
            chance: universe.chance.filter(Chance::has_effect),
            isa: Isa::chosen()?,
            // The number of threads is fixed here, because its default depends on the thread pool, and an engine may
            // move between pools.
            resources: resources.clone().with_threads(resources.threads()),
        })
    }

    pub fn threads(&self) -> usize {
        self.resources.threads()
    }

    pub fn budget(&self) -> &Budget {
        self.resources.budget()
    }

    /// Fails if the job is interrupted. Filling an engine with cells can take seconds, and so asks this as it goes.
    pub fn check_interrupt(&self) -> Result<()> {
        if self.resources.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// The same job on this many threads.
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { resources: self.resources.clone().with_threads(threads), ..self.clone() }
    }

    /// The same job within another budget.
    #[cfg(any(test, feature = "mpi"))]
    pub fn with_budget(&self, budget: Budget) -> Self {
        Self { resources: self.resources.clone().with_budget(budget), ..self.clone() }
    }

    /// The same job on another board.
    pub fn on(&self, board: impl Board + 'static) -> Self {
        Self { board: Arc::new(board), ..self.clone() }
    }

    /// The same job under the simplest rule that does the same to this pattern, if that is not its own.
    pub fn restricted_to(&self, pattern: &Pattern) -> Option<Self> {
        // Finding the highest state takes a pass over the cells, which most rules have no use for.
        self.rule.restricted_to(0)?;
        let rule = self.rule.restricted_to(pattern.body().highest_state())?;
        Some(Self { key: RuleKey::of(&*rule), rule, ..self.clone() })
    }

    /// Whether a side of the board never ends.
    pub fn is_infinite(&self) -> bool {
        self.board.finite_area().is_none()
    }

    pub fn kernel(&self) -> Result<Arc<Kernel>> {
        Kernel::new(&self.rule, &self.key, self.is_infinite(), self.isa)
    }
}
