//! A sweep over the ranks. The others take runs from the first rank's queue, just as its own threads do.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use serde::{Deserialize, Serialize};

use super::messages::RankTask;
use super::world::{POLL_INTERVAL, World};
use crate::base::Result;
use crate::batch::SweepRow;
use crate::batch::journal::settings::Settings;
use crate::batch::sweep::combinations::Combinations;
use crate::batch::sweep::queue::Assignment;
use crate::batch::sweep::workers::{self, WorkQueue};

/// Quick runs are fetched and reported in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// The runs that follow quick ones may be slow, and should not all end up on one rank.
const LARGEST_BATCH_PER_THREAD: usize = 64;

#[derive(Serialize, Deserialize)]
enum Report {
    Finished(Vec<SweepRow>),
    /// Answered with up to this many runs, or with `None` when there will be no more.
    Wants(usize),
    Leaves {
        interrupted: bool,
    },
}

/// Works with this rank's threads, and serves the other ranks until they have left.
pub(crate) fn lead_sweep(world: World, plan: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    world.announce(&RankTask::Sweep { seed: plan.seeds.get(0), settings: plan.settings()? });
    thread::scope(|scope| {
        let own = thread::Builder::new().spawn_scoped(scope, || workers::work(plan, queue))?;
        let (mut own, mut present) = (Some(own), world.size - 1);
        let mut serve = || {
            while present > 0 || own.is_some() {
                if let Some(own) = own.take_if(|own| own.is_finished()) {
                    own.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
                }
                match world.poll()? {
                    None => thread::sleep(POLL_INTERVAL),
                    Some((_, Report::Finished(rows))) => rows.into_iter().try_for_each(|row| queue.finish_run(row))?,
                    Some((rank, Report::Wants(_))) if plan.resources.is_interrupted() => world.send(rank, &None::<()>),
                    Some((rank, Report::Wants(most))) => world.send(rank, &batch(queue, most)?),
                    Some((_, Report::Leaves { interrupted })) => {
                        present -= 1;
                        if interrupted {
                            plan.resources.interrupt().raise();
                        }
                    }
                }
            }
            Ok(())
        };
        serve().inspect_err(|_| plan.resources.interrupt().raise())
    })
}

fn batch(queue: &dyn WorkQueue, most: usize) -> Result<Option<Vec<u64>>> {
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

/// Makes runs for the first rank, whose `settings` show whether both have read the same patterns.
pub(crate) fn follow_sweep(world: World, plan: &Combinations, settings: &Settings) -> Result<()> {
    if let Some(difference) = plan.settings()?.difference(settings) {
        return Err(difference.into_error("every rank needs the same files, and only the first has stdin: here"));
    }
    let (now, largest_batch) = (Instant::now(), LARGEST_BATCH_PER_THREAD * plan.resources.threads());
    let pending = Batch { runs: VecDeque::new(), rows: Vec::new(), batch: 1, fetched: now, reported: now };
    let queue = RemoteQueue { world, largest_batch, pending: Mutex::new(pending) };
    workers::work(plan, &queue)?;
    queue.pending().report(world);
    world.send(0, &Report::Leaves { interrupted: plan.resources.is_interrupted() });
    Ok(())
}

struct RemoteQueue {
    world: World,
    largest_batch: usize,
    /// Its lock also keeps two threads from calling the library at once.
    pending: Mutex<Batch>,
}

/// Runs that are fetched and not begun, and rows that are finished and not reported.
struct Batch {
    runs: VecDeque<u64>,
    rows: Vec<SweepRow>,
    batch: usize,
    fetched: Instant,
    reported: Instant,
}

impl Batch {
    fn report(&mut self, world: World) {
        if !self.rows.is_empty() {
            world.send(0, &Report::Finished(mem::take(&mut self.rows)));
            self.reported = Instant::now();
        }
    }
}

impl RemoteQueue {
    fn pending(&self) -> MutexGuard<'_, Batch> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkQueue for RemoteQueue {
    fn next_run(&self) -> Result<Assignment> {
        let mut pending = self.pending();
        if pending.runs.is_empty() {
            pending.report(self.world);
            self.world.send(0, &Report::Wants(pending.batch));
            let Some(runs) = self.world.receive(0)? else { return Ok(Assignment::Stop) };
            (pending.runs, pending.fetched) = (runs, Instant::now());
        }
        Ok(pending.runs.pop_front().map_or(Assignment::Wait, Assignment::Run))
    }

    fn finish_run(&self, row: SweepRow) -> Result<()> {
        let mut pending = self.pending();
        pending.rows.push(row);
        if pending.runs.is_empty() {
            let is_quick = pending.fetched.elapsed() < BATCH_TIME;
            pending.batch = if is_quick { 2 * pending.batch } else { pending.batch / 2 }.clamp(1, self.largest_batch);
        }
        if pending.reported.elapsed() >= BATCH_TIME {
            pending.report(self.world);
        }
        Ok(())
    }
}
