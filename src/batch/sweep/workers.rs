//! The threads that make a sweep's runs.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;
use std::{iter, panic, thread};

use super::combinations::Combinations;
use super::queue::Assignment;
use crate::analysis::Lifespans;
use crate::base::{Error, ErrorKind, Result};
use crate::batch::SweepRow;

const PAUSE: Duration = Duration::from_millis(2);

/// Where workers get their runs, and bring the rows.
pub(crate) trait WorkQueue: Sync {
    fn next_run(&self) -> Result<Assignment>;

    fn finish_run(&self, row: SweepRow) -> Result<()>;
}

/// Makes runs on the threads of this process until the queue has no more. A failure that ends the sweep raises the
/// interrupt, to stop the runs under way.
pub(in crate::batch) fn work(plan: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    let memory = RwLock::new(());
    let work = || work_through(plan, queue, &memory).inspect_err(|_| plan.resources.interrupt().raise());
    thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let others: Vec<_> =
            (1..plan.resources.threads()).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let theirs = others.into_iter().map(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        iter::once(work()).chain(theirs).collect()
    })
}

fn work_through(plan: &Combinations, queue: &dyn WorkQueue, memory: &RwLock<()>) -> Result<()> {
    let mut lifespans = Lifespans::default();
    while !plan.resources.is_interrupted() {
        match queue.next_run()? {
            Assignment::Run(index) => {
                run(plan, index, memory, &mut lifespans)?.map_or(Ok(()), |row| queue.finish_run(row))?
            }
            Assignment::Wait => thread::sleep(PAUSE),
            Assignment::Stop => break,
        }
    }
    Ok(())
}

/// The row of a run, unless it was interrupted. A run that outgrows its share of the memory is
/// made again with all of it while the others wait, so that no row depends on the threads.
fn run(plan: &Combinations, index: u64, memory: &RwLock<()>, lifespans: &mut Lifespans) -> Result<Option<SweepRow>> {
    let mut row = SweepRow::new(index);
    let mut outcome = {
        let _shared = memory.read().unwrap_or_else(PoisonError::into_inner);
        plan.run(&mut row, &plan.resources.budget().share(1.0 / plan.resources.threads() as f64), lifespans)
    };
    if plan.resources.threads() > 1 && outcome.as_ref().is_err_and(Error::is_out_of_memory) {
        let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
        outcome = plan.run(&mut row, plan.resources.budget(), lifespans);
    }
    match outcome {
        _ if plan.resources.is_interrupted() => return Ok(None),
        // A full disk is no fault of the run, which should be made again on resuming.
        Err(error) if error.kind() == ErrorKind::Io && row.topology.is_some() => return Err(error),
        outcome => row.error = outcome.err().map(|error| error.to_string()),
    }
    Ok(Some(row))
}
