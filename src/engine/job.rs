//! What an engine is asked to run, and with what means.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::count::describe_bytes;
use crate::error::{Error, Result};
use crate::geometry::MAX_SIDE;
use crate::interrupt::Interrupt;
use crate::kernel::{Isa, Kernel};
use crate::rule::Rule;

/// The farthest that a neighbour may be.
const LONGEST_RANGE: i64 = 500;

#[derive(Clone)]
pub(crate) struct Job {
    pub board: Arc<dyn Board>,
    pub rule: Arc<dyn Rule>,
    pub isa: Isa,
    pub threads: usize,
    pub memory: u64,
    pub interrupt: Interrupt,
}

impl Job {
    /// Refuses a board or a rule that breaks the terms of its trait.
    pub fn check(&self) -> Result<()> {
        let (rule, sides) = (&self.rule, [self.board.width(), self.board.height()]);
        let complaint = if sides.into_iter().flatten().any(|side| !(1..=MAX_SIDE as u64).contains(&side)) {
            "a board's sides must be from 1 to 2^60 cells long".to_owned()
        } else if !(2..=256).contains(&rule.states()) {
            format!("{} has {} states, but a rule must have from 2 to 256", rule.name(), rule.states())
        } else if rule.range() > LONGEST_RANGE {
            format!("{} has neighbours more than {LONGEST_RANGE} cells away", rule.name())
        } else if rule.totals().is_some_and(|totals| totals.weights.len() != rule.neighborhood().len()) {
            format!("{} must have one weight for each neighbour", rule.name())
        } else {
            return Ok(());
        };
        Err(Error::usage(complaint))
    }

    /// Whether a side of the board never ends.
    pub fn is_endless(&self) -> bool {
        self.board.finite_area().is_none()
    }

    pub fn kernel(&self) -> Result<Arc<Kernel>> {
        Kernel::new(&self.rule, self.is_endless(), self.isa)
    }

    /// Refuses something that needs more memory than is allowed.
    pub fn afford(&self, bytes: f64, what: impl FnOnce() -> String) -> Result<()> {
        if bytes <= self.memory as f64 {
            return Ok(());
        }
        let (needed, allowed) = (describe_bytes(bytes), describe_bytes(self.memory as f64));
        Err(Error::limit(format!(
            "{} needs {needed} of memory, but {allowed} is allowed; raise --memory or ask for less",
            what()
        )))
    }
}

/// The time that an engine has before it should return to its caller.
#[derive(Clone, Copy)]
pub(crate) struct Slice(Instant);

impl Slice {
    /// Short enough that progress looks smooth and an interrupt seems immediate.
    pub fn new() -> Self {
        Self(Instant::now() + Duration::from_millis(50))
    }

    pub fn at_most(self, duration: Duration) -> Self {
        Self(self.0.min(Instant::now() + duration))
    }

    pub fn is_over(self) -> bool {
        Instant::now() >= self.0
    }
}
