//! A sweep over the ranks. The others take runs from the first rank's queue, just as its own threads do.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use super::files::{Incoming, ToFirstRank};
use super::followers::Followers;
use super::loans::LendingQueue;
use super::messages::{RankTask, Report};
use super::world::World;
use crate::base::Result;
use crate::batch::sweep::queue::{Assignment, WorkQueue};
use crate::batch::sweep::{Combinations, SweepRow, workers};
use crate::run::Settings;

/// Quick runs are fetched and reported in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// A batch grows no larger, since the runs that follow quick ones may be slow, and should not all end up on one rank.
const LARGEST_BATCH_PER_THREAD: usize = 64;

/// Makes runs on the first rank's threads, and serves the queue to the other ranks until each has left or is silent.
pub(super) fn lead_sweep(followers: &mut Followers, combinations: &Combinations, queue: &dyn WorkQueue) -> Result<()> {
    let resources = combinations.resources();
    let queue = &LendingQueue::new(queue);
    followers.announce(&RankTask::Sweep { seed: combinations.first_seed(), settings: shared_settings(combinations)? });
    thread::scope(|scope| {
        let mut own_work = Some(thread::Builder::new().spawn_scoped(scope, || workers::work(combinations, queue))?);
        let mut serve = || {
            let mut working = followers.ranks();
            let mut files = Incoming::default();
            loop {
                if let Some(finished) = own_work.take_if(|work| work.is_finished()) {
                    finished.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
                }
                let silent = followers.silent(resources);
                silent.iter().for_each(|&rank| queue.recall(rank));
                if own_work.is_none() && working.is_subset(&silent) {
                    followers.give_up(working);
                    return Ok(());
                }
                let Some((rank, message)) = followers.poll() else { continue };
                match message.content(rank)? {
                    Report::Finished(rows) => rows.into_iter().try_for_each(|row| queue.finish_loan(rank, row))?,
                    // The file of a recalled run is taken too. It has the same bytes as the one that it replaces.
                    Report::File { number, path, step } => {
                        files.take(rank, number, &path, step, message.attachment())?
                    }
                    Report::Wants(_) if resources.is_interrupted() => followers.send(rank, &None::<Vec<u64>>),
                    Report::Wants(most) => followers.send(rank, &queue.lend(rank, most)?),
                    Report::Leaves { interrupted } => {
                        working.remove(&rank);
                        if interrupted {
                            resources.interrupt().raise();
                        }
                    }
                }
            }
        };
        // The scope waits for this rank's own work, which a failure must therefore stop.
        serve().inspect_err(|_| resources.interrupt().raise())
    })
}

/// All that the rows and the files depend on, and that must therefore be the same on every rank.
fn shared_settings(combinations: &Combinations) -> Result<Settings> {
    Ok(combinations.with_pictures(combinations.settings()?))
}

/// Makes runs for the first rank. Its `settings` must be this rank's too, which shows that both have read the same
/// files.
pub(super) fn follow_sweep(world: World, combinations: Combinations, settings: &Settings) -> Result<()> {
    if let Some(difference) = shared_settings(&combinations)?.difference(settings) {
        return Err(difference.into_error("every rank needs the same files, and only the first has stdin: here"));
    }
    let combinations = combinations.with_carrier(Arc::new(ToFirstRank::new(world)));
    let largest_batch = LARGEST_BATCH_PER_THREAD * combinations.resources().threads();
    let now = Instant::now();
    let pending = Pending {
        runs: VecDeque::new(),
        rows: Vec::new(),
        batch_size: 1,
        fetched: now,
        was_refused: false,
        reported: now,
    };
    let queue = RemoteQueue { world, largest_batch, pending: Mutex::new(pending) };
    workers::work(&combinations, &queue)?;
    queue.pending().report(world);
    world.send(0, &Report::Leaves { interrupted: combinations.resources().is_interrupted() });
    Ok(())
}

/// The first rank's queue, as the workers of another rank see it.
struct RemoteQueue {
    world: World,
    largest_batch: usize,
    /// Its lock also keeps two threads from asking for runs at once.
    pending: Mutex<Pending>,
}

/// Runs that are fetched and not begun, and rows that are finished and not reported.
struct Pending {
    runs: VecDeque<u64>,
    rows: Vec<SweepRow>,
    /// How many runs to ask for next. It doubles while batches are quick, and halves while they are slow.
    batch_size: usize,
    fetched: Instant,
    /// Whether the first rank had no runs when it was last asked. It is then left in peace for a while.
    was_refused: bool,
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
            if pending.was_refused && pending.fetched.elapsed() < BATCH_TIME {
                return Ok(Assignment::Wait);
            }
            self.world.send(0, &Report::Wants(pending.batch_size));
            let Some(runs) = self.world.receive(0)? else { return Ok(Assignment::Stop) };
            pending.runs = runs;
            pending.was_refused = pending.runs.is_empty();
            pending.fetched = Instant::now();
        }
        Ok(pending.runs.pop_front().map_or(Assignment::Wait, Assignment::Run))
    }

    fn finish_runs(&self, finished: Vec<SweepRow>) -> Result<()> {
        let mut pending = self.pending();
        pending.rows.extend(finished);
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
