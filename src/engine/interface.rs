//! What every engine does.

use std::time::{Duration, Instant};

use crate::base::{Count, Interrupt, Result};
use crate::pattern::store::Cells;

/// Holds the cells of one generation, and replaces them with a later one's.
pub(crate) trait Engine: Send {
    /// Advances by at most `limit` generations, which is not 0, and returns how many it took. It
    /// returns at the deadline, and may then have taken none.
    ///
    /// If it fails for want of memory, the cells are as they were before the call.
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count>;

    fn cells(&self) -> &dyn Cells;

    /// The engine and kernel at work, for people to read.
    fn describe(&self) -> String;
}

/// When an engine should return to its caller.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    time: Instant,
    /// Only this breaks a single generation off, which can take seconds under a large neighbourhood.
    pub interrupt: &'a Interrupt,
}

impl<'a> Deadline<'a> {
    /// Short enough that progress looks smooth and an interrupt seems immediate.
    pub fn new(interrupt: &'a Interrupt) -> Self {
        Self { time: Instant::now() + Duration::from_millis(50), interrupt }
    }

    pub fn at_most(self, duration: Duration) -> Self {
        Self { time: self.time.min(Instant::now() + duration), ..self }
    }

    pub fn is_over(self) -> bool {
        Instant::now() >= self.time
    }
}
