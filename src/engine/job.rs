//! What an engine is asked to run, and with what means.

use std::sync::Arc;

use crate::base::{Budget, Resources, Result};
use crate::board::Board;
use crate::kernel::{Isa, Kernel, RuleKey};
use crate::pattern::Universe;
use crate::rule::Rule;

/// The part of the budget that an engine may grow into. The rest is for counting, drawing and writing its cells.
pub(super) const GROWING_SHARE: f64 = 0.75;

/// A board and a rule, with the key that the rule's kernel is kept under, and the means to run them.
#[derive(Clone)]
pub(crate) struct Job {
    pub board: Arc<dyn Board>,
    pub rule: Arc<dyn Rule>,
    pub key: RuleKey,
    pub isa: Isa,
    pub resources: Resources,
}

impl Job {
    pub fn new(universe: &Universe, resources: &Resources) -> Result<Self> {
        Ok(Self {
            board: universe.board.clone(),
            rule: universe.rule.clone(),
            key: RuleKey::of(&*universe.rule),
            isa: Isa::chosen()?,
            // The default depends on the thread pool, and an engine may move between pools.
            resources: resources.clone().with_threads(resources.threads()),
        })
    }

    pub fn threads(&self) -> usize {
        self.resources.threads()
    }

    pub fn budget(&self) -> &Budget {
        self.resources.budget()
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

    /// Whether a side of the board never ends.
    pub fn is_infinite(&self) -> bool {
        self.board.finite_area().is_none()
    }

    pub fn kernel(&self) -> Result<Arc<Kernel>> {
        Kernel::new(&self.rule, &self.key, self.is_infinite(), self.isa)
    }
}
