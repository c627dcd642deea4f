//! A sweep over the ranks. The others come to the first rank's desk just as its own threads do.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use serde::{Deserialize, Serialize};

use super::world::NAP;
use super::{Order, World};
use crate::error::{Error, Result};
use crate::sweep::{Desk, Plan, Row, Settings, Turn, Workers};

/// Quick runs are fetched and reported in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(10);
/// The runs that follow quick ones may be slow, and should not all end up on one rank.
const LARGEST_BATCH_PER_THREAD: usize = 64;

#[derive(Serialize, Deserialize)]
enum Report {
    Finished(Vec<Row>),
    /// Answered with up to so many runs, or with `None` when there will be no more.
    Wants(usize),
    Leaves {
        interrupted: bool,
    },
}

/// Works with this rank's threads, and serves the other ranks until they have left.
pub(crate) fn lead_sweep(world: World, plan: &Plan, workers: &Workers, desk: &dyn Desk) -> Result<()> {
    world.announce(&Order::Sweep { seed: plan.seeds.get(0), settings: plan.settings() });
    thread::scope(|scope| {
        let own = thread::Builder::new().spawn_scoped(scope, || workers.work(plan, desk))?;
        let (mut own, mut present) = (Some(own), world.size - 1);
        let mut serve = || {
            while present > 0 || own.is_some() {
                if let Some(own) = own.take_if(|own| own.is_finished()) {
                    own.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
                }
                match world.poll()? {
                    None => thread::sleep(NAP),
                    Some((_, Report::Finished(rows))) => rows.into_iter().try_for_each(|row| desk.hand_in(row))?,
                    Some((rank, Report::Wants(_))) if workers.interrupt.is_raised() => world.send(rank, &None::<()>),
                    Some((rank, Report::Wants(most))) => world.send(rank, &batch(desk, most)?),
                    Some((_, Report::Leaves { interrupted })) => {
                        present -= 1;
                        if interrupted {
                            workers.interrupt.raise();
                        }
                    }
                }
            }
            Ok(())
        };
        serve().inspect_err(|_| workers.interrupt.raise())
    })
}

fn batch(desk: &dyn Desk, most: usize) -> Result<Option<Vec<u64>>> {
    let mut runs = Vec::new();
    while runs.len() < most {
        match desk.hand_out()? {
            Turn::Run(index) => runs.push(index),
            Turn::Stop if runs.is_empty() => return Ok(None),
            Turn::Stop | Turn::Wait => break,
        }
    }
    Ok(Some(runs))
}

/// Makes runs for the first rank, whose `settings` show whether both have read the same patterns.
pub(crate) fn follow_sweep(world: World, plan: &Plan, workers: &Workers, settings: &Settings) -> Result<()> {
    if let Some(difference) = plan.settings().difference(settings) {
        return Err(Error::input(format!(
            "here {difference}; every rank needs the same files, and only the first has stdin"
        )));
    }
    let (now, largest_batch) = (Instant::now(), LARGEST_BATCH_PER_THREAD * workers.threads);
    let tray = Tray { runs: VecDeque::new(), rows: Vec::new(), batch: 1, fetched: now, reported: now };
    let desk = RemoteDesk { world, largest_batch, tray: Mutex::new(tray) };
    workers.work(plan, &desk)?;
    desk.tray().report(world);
    world.send(0, &Report::Leaves { interrupted: workers.interrupt.is_raised() });
    Ok(())
}

struct RemoteDesk {
    world: World,
    largest_batch: usize,
    /// Its lock also keeps two threads from calling the library at once.
    tray: Mutex<Tray>,
}

/// Runs that are fetched and not begun, and rows that are finished and not reported.
struct Tray {
    runs: VecDeque<u64>,
    rows: Vec<Row>,
    batch: usize,
    fetched: Instant,
    reported: Instant,
}

impl Tray {
    fn report(&mut self, world: World) {
        if !self.rows.is_empty() {
            world.send(0, &Report::Finished(mem::take(&mut self.rows)));
            self.reported = Instant::now();
        }
    }
}

impl RemoteDesk {
    fn tray(&self) -> MutexGuard<'_, Tray> {
        self.tray.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Desk for RemoteDesk {
    fn hand_out(&self) -> Result<Turn> {
        let mut tray = self.tray();
        if tray.runs.is_empty() {
            tray.report(self.world);
            self.world.send(0, &Report::Wants(tray.batch));
            let Some(runs) = self.world.receive(0)? else { return Ok(Turn::Stop) };
            (tray.runs, tray.fetched) = (runs, Instant::now());
        }
        Ok(tray.runs.pop_front().map_or(Turn::Wait, Turn::Run))
    }

    fn hand_in(&self, row: Row) -> Result<()> {
        let mut tray = self.tray();
        tray.rows.push(row);
        if tray.runs.is_empty() {
            let is_quick = tray.fetched.elapsed() < BATCH_TIME;
            tray.batch = if is_quick { 2 * tray.batch } else { tray.batch / 2 }.clamp(1, self.largest_batch);
        }
        if tray.reported.elapsed() >= BATCH_TIME {
            tray.report(self.world);
        }
        Ok(())
    }
}
