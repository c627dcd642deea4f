//! The threads that make a sweep's runs.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;
use std::{iter, panic, thread};

use super::{Plan, Row, Turn};
use crate::error::{ErrorKind, Result};
use crate::interrupt::Interrupt;

const PAUSE: Duration = Duration::from_millis(2);

/// Where workers get their runs, and bring the rows.
pub(crate) trait Desk: Sync {
    fn hand_out(&self) -> Result<Turn>;

    fn hand_in(&self, row: Row) -> Result<()>;
}

/// The means of one process.
pub(crate) struct Workers {
    pub threads: usize,
    pub memory: u64,
    /// Also raised by a failure that ends the sweep, to stop the runs under way.
    pub interrupt: Interrupt,
}

impl Workers {
    /// Makes runs until the desk has no more.
    pub fn work(&self, plan: &Plan, desk: &dyn Desk) -> Result<()> {
        let memory = RwLock::new(());
        let work = || self.take_turns(plan, desk, &memory).inspect_err(|_| self.interrupt.raise());
        thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            let others: Vec<_> =
                (1..self.threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
            let theirs =
                others.into_iter().map(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            iter::once(work()).chain(theirs).collect()
        })
    }

    fn take_turns(&self, plan: &Plan, desk: &dyn Desk, memory: &RwLock<()>) -> Result<()> {
        while !self.interrupt.is_raised() {
            match desk.hand_out()? {
                Turn::Run(index) => self.run(plan, index, memory)?.map_or(Ok(()), |row| desk.hand_in(row))?,
                Turn::Wait => thread::sleep(PAUSE),
                Turn::Stop => break,
            }
        }
        Ok(())
    }

    /// The row of a run, unless it was interrupted. A run that outgrows its share of the memory is
    /// made again with all of it while the others wait, so that no row depends on the threads.
    fn run(&self, plan: &Plan, index: u64, memory: &RwLock<()>) -> Result<Option<Row>> {
        let mut row = Row::new(index);
        let mut outcome = {
            let _shared = memory.read().unwrap_or_else(PoisonError::into_inner);
            plan.run(&mut row, self.memory / self.threads as u64, &self.interrupt)
        };
        if self.threads > 1 && outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
            outcome = plan.run(&mut row, self.memory, &self.interrupt);
        }
        match outcome {
            _ if self.interrupt.is_raised() => return Ok(None),
            // A full disk is no fault of the run, which should be made again on resuming.
            Err(error) if error.kind() == ErrorKind::Io && row.topology.is_some() => return Err(error),
            outcome => row.error = outcome.err().map(|error| error.to_string()),
        }
        Ok(Some(row))
    }
}
