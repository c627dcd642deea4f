//! The threads that make a sweep's runs.
//!
//! Each thread makes one run or one batch at a time, within an equal share of the memory. A run that outgrows its share is made
//! again with all of the memory while the other threads wait, so that no row depends on the number of threads.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;
use std::{panic, thread};

use super::combinations::Combinations;
use super::queue::{Assignment, WorkQueue};
use super::row::SweepRow;
use super::seed_group::SeedGroup;
use crate::analysis::Lifespans;
use crate::base::{Budget, Error, ErrorKind, Result};

/// How long a worker waits before it asks a queue again that had no run for it.
const PAUSE: Duration = Duration::from_millis(2);

/// Makes runs on the threads of this process until the queue has no more. A failure that ends the sweep raises the
/// interrupt, to stop the runs under way.
pub(crate) fn work(combinations: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    let resources = combinations.resources();
    let memory = RwLock::new(());
    let work = || {
        let mut worker = Worker { combinations, memory: &memory, lifespans: Lifespans::default(), group: None };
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
    /// The number of the latest run's group, and that group if its runs can be made together.
    group: Option<(u64, Option<SeedGroup>)>,
}

impl Worker<'_> {
    fn work_through(&mut self, queue: &dyn WorkQueue) -> Result<()> {
        // What the queue said that ended the last batch.
        let mut next = None;
        while !self.combinations.resources().is_interrupted() {
            match next.take().map_or_else(|| queue.next_run(), Ok)? {
                Assignment::Run(index) => next = self.run_batch(index, queue)?,
                Assignment::Wait => thread::sleep(PAUSE),
                Assignment::Stop => break,
            }
        }
        Ok(())
    }

    /// Makes a run, together with any further ones from the queue that can share its work. Returns the queue's last
    /// answer, if that is still to be followed.
    fn run_batch(&mut self, first: u64, queue: &dyn WorkQueue) -> Result<Option<Assignment>> {
        let combinations = self.combinations;
        let (number, seed) = combinations.group_and_seed(first);
        if self.group.as_ref().is_none_or(|(latest, _)| *latest != number) {
            self.group = Some((number, combinations.seed_group(first, &self.share_of_memory())));
        }
        let mut runs = vec![(first, seed)];
        let mut next = None;
        if let Some((_, Some(group))) = &self.group {
            while runs.len() < group.batch_size && next.is_none() {
                match queue.next_run()? {
                    Assignment::Run(index) if combinations.group_and_seed(index).0 == number => {
                        runs.push((index, combinations.group_and_seed(index).1));
                    }
                    other => next = Some(other),
                }
            }
            let shared = self.memory.read().unwrap_or_else(PoisonError::into_inner);
            // After a failure the runs are made one by one, so that each row gets its own error.
            if let Ok(rows) = group.run(&runs) {
                drop(shared);
                queue.finish_runs(rows)?;
                // There is no need to wait any more, if it was for one of these runs.
                return Ok(next.filter(|next| *next != Assignment::Wait));
            }
        }
        for (index, _) in runs {
            if let Some(row) = self.run(index)? {
                queue.finish_runs(vec![row])?;
            }
        }
        Ok(next)
    }

    fn share_of_memory(&self) -> Budget {
        let resources = self.combinations.resources();
        resources.budget().share(1.0 / resources.threads() as f64)
    }

    /// The row of a run, unless it was interrupted. An error here ends the sweep; the run's own goes in its row.
    fn run(&mut self, index: u64) -> Result<Option<SweepRow>> {
        let resources = self.combinations.resources();
        let mut row = SweepRow::new(index);
        let mut outcome = {
            let _shared = self.memory.read().unwrap_or_else(PoisonError::into_inner);
            let share = self.share_of_memory();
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
