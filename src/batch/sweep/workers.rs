//! The threads that make a sweep's runs.
//!
//! Each thread makes one run at a time, within an equal share of the memory. A run that outgrows its share is made
//! again with all of the memory while the other threads wait, so that no row depends on the number of threads.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;
use std::{panic, thread};

use super::combinations::Combinations;
use super::queue::{Assignment, WorkQueue};
use super::row::SweepRow;
use crate::analysis::Lifespans;
use crate::base::{Error, ErrorKind, Result};

/// How long a worker waits before it asks a queue again that had no run for it.
const PAUSE: Duration = Duration::from_millis(2);

/// Makes runs on the threads of this process until the queue has no more. A failure that ends the sweep raises the
/// interrupt, to stop the runs under way.
pub(crate) fn work(combinations: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    let resources = combinations.resources();
    let memory = RwLock::new(());
    let work = || {
        let mut worker = Worker { combinations, memory: &memory, lifespans: Lifespans::default() };
        worker.work_through(queue).inspect_err(|_| resources.interrupt().raise())
    };
    thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let others: Vec<_> =
            (1..resources.threads()).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        work()?;
        others.into_iter().try_for_each(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

struct Worker<'a> {
    combinations: &'a Combinations,
    /// A run holds this for reading while it keeps to its share of the memory, and for writing to have all of it.
    memory: &'a RwLock<()>,
    lifespans: Lifespans,
}

impl Worker<'_> {
    fn work_through(&mut self, queue: &dyn WorkQueue) -> Result<()> {
        while !self.combinations.resources().is_interrupted() {
            match queue.next_run()? {
                Assignment::Run(index) => {
                    if let Some(row) = self.run(index)? {
                        queue.finish_run(row)?;
                    }
                }
                Assignment::Wait => thread::sleep(PAUSE),
                Assignment::Stop => break,
            }
        }
        Ok(())
    }

    /// The row of a run, unless it was interrupted. An error here ends the sweep; the run's own goes in its row.
    fn run(&mut self, index: u64) -> Result<Option<SweepRow>> {
        let resources = self.combinations.resources();
        let mut row = SweepRow::new(index);
        let mut outcome = {
            let _shared = self.memory.read().unwrap_or_else(PoisonError::into_inner);
            let share = resources.budget().share(1.0 / resources.threads() as f64);
            self.combinations.run(&mut row, &share, &mut self.lifespans)
        };
        if resources.threads() > 1 && outcome.as_ref().is_err_and(Error::is_out_of_memory) {
            let _alone = self.memory.write().unwrap_or_else(PoisonError::into_inner);
            row = SweepRow::new(index);
            outcome = self.combinations.run(&mut row, resources.budget(), &mut self.lifespans);
        }
        if resources.is_interrupted() {
            return Ok(None);
        }
        if let Err(error) = outcome {
            // Once the pattern and the rule are read, an I/O error is a failed write. A full disk is no fault of the
            // run, which should be made again when the sweep is resumed.
            if error.kind() == ErrorKind::Io && self.combinations.described(index).is_some() {
                return Err(error);
            }
            row.error = Some(error.to_string());
        }
        Ok(Some(row))
    }
}
