//! A sweep over the ranks. The others take runs from the first rank's queue, just as its own threads do.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use serde::{Deserialize, Serialize};

use super::messages::RankTask;
use super::world::{POLL_INTERVAL, World};
use crate::base::Result;
use crate::batch::sweep::queue::{Assignment, WorkQueue};
use crate::batch::sweep::{Combinations, SweepRow, workers};
use crate::run::Settings;

/// Quick runs are fetched and reported in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// A batch grows no larger, since the runs that follow quick ones may be slow, and should not all end up on one rank.
const LARGEST_BATCH_PER_THREAD: usize = 64;

/// What another rank tells the first during a sweep.
#[derive(Serialize, Deserialize)]
enum Report {
    Finished(Vec<SweepRow>),
    /// Answered with up to this many runs, or with `None` when there will be no more.
    Wants(usize),
    Leaves {
        interrupted: bool,
    },
}

/// Makes runs on the first rank's threads, and serves the queue to the other ranks until they have left.
pub(crate) fn lead_sweep(world: World, combinations: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    let resources = combinations.resources();
    world.announce(&RankTask::Sweep { seed: combinations.first_seed(), settings: combinations.settings()? });
    thread::scope(|scope| {
        let mut own_work = Some(thread::Builder::new().spawn_scoped(scope, || workers::work(combinations, queue))?);
        let mut other_ranks = world.size - 1;
        let mut serve = || {
            while other_ranks > 0 || own_work.is_some() {
                if let Some(finished) = own_work.take_if(|work| work.is_finished()) {
                    finished.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
                }
                let Some((rank, report)) = world.poll()? else {
                    thread::sleep(POLL_INTERVAL);
                    continue;
                };
                match report {
                    Report::Finished(rows) => rows.into_iter().try_for_each(|row| queue.finish_run(row))?,
                    Report::Wants(_) if resources.is_interrupted() => world.send(rank, &None::<Vec<u64>>),
                    Report::Wants(most) => world.send(rank, &take_batch(queue, most)?),
                    Report::Leaves { interrupted } => {
                        other_ranks -= 1;
                        if interrupted {
                            resources.interrupt().raise();
                        }
                    }
                }
            }
            Ok(())
        };
        // The scope waits for this rank's own work, which a failure must therefore stop.
        serve().inspect_err(|_| resources.interrupt().raise())
    })
}

/// The indices of up to `most` runs, or `None` if there will be no more. With no indices, the rank is to ask again.
fn take_batch(queue: &dyn WorkQueue, most: usize) -> Result<Option<Vec<u64>>> {
    let mut runs = Vec::new();
    while runs.len() < most {
        match queue.next_run()? {
            Assignment::Run(index) => runs.push(index),
            Assignment::Stop if runs.is_empty() => return Ok(None),
            Assignment::Stop | Assignment::Wait => break,
        }
    }
    Ok(Some(runs))
}

/// Makes runs for the first rank. Its `settings` must be this rank's too, which shows that both have read the same
/// files.
pub(crate) fn follow_sweep(world: World, combinations: &Combinations, settings: &Settings) -> Result<()> {
    if let Some(difference) = combinations.settings()?.difference(settings) {
        return Err(difference.into_error("every rank needs the same files, and only the first has stdin: here"));
    }
    let largest_batch = LARGEST_BATCH_PER_THREAD * combinations.resources().threads();
    let now = Instant::now();
    let pending = Pending { runs: VecDeque::new(), rows: Vec::new(), batch_size: 1, fetched: now, reported: now };
    let queue = RemoteQueue { world, largest_batch, pending: Mutex::new(pending) };
    workers::work(combinations, &queue)?;
    queue.pending().report(world);
    world.send(0, &Report::Leaves { interrupted: combinations.resources().is_interrupted() });
    Ok(())
}

/// The first rank's queue, as the workers of another rank see it.
struct RemoteQueue {
    world: World,
    largest_batch: usize,
    /// Its lock also keeps two threads from calling the MPI library at once.
    pending: Mutex<Pending>,
}

/// Runs that are fetched and not begun, and rows that are finished and not reported.
struct Pending {
    runs: VecDeque<u64>,
    rows: Vec<SweepRow>,
    /// How many runs to ask for next. It doubles while batches are quick, and halves while they are slow.
    batch_size: usize,
    fetched: Instant,
    reported: Instant,
}

impl Pending {
    fn report(&mut self, world: World) {
        if !self.rows.is_empty() {
            world.send(0, &Report::Finished(mem::take(&mut self.rows)));
            self.reported = Instant::now();
        }
    }
}

impl RemoteQueue {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkQueue for RemoteQueue {
    fn next_run(&self) -> Result<Assignment> {
        let mut pending = self.pending();
        if pending.runs.is_empty() {
            pending.report(self.world);
            self.world.send(0, &Report::Wants(pending.batch_size));
            let Some(runs) = self.world.receive(0)? else { return Ok(Assignment::Stop) };
            pending.runs = runs;
            pending.fetched = Instant::now();
        }
        Ok(pending.runs.pop_front().map_or(Assignment::Wait, Assignment::Run))
    }

    fn finish_run(&self, row: SweepRow) -> Result<()> {
        let mut pending = self.pending();
        pending.rows.push(row);
        if pending.runs.is_empty() {
            let is_quick = pending.fetched.elapsed() < BATCH_TIME;
            let size = if is_quick { 2 * pending.batch_size } else { pending.batch_size / 2 };
            pending.batch_size = size.clamp(1, self.largest_batch);
        }
        if pending.reported.elapsed() >= BATCH_TIME {
            pending.report(self.world);
        }
        Ok(())
    }
}
