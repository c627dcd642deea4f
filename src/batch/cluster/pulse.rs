//! Heartbeats, which tell a rank that is silent from one that is only busy.
//!
//! MPI reports nothing when a link goes down or a machine freezes: the others just wait. So each rank has a thread that
//! beats whatever the work is doing. The first rank and each other one listen to each other, and a rank counts as
//! silent from the limit after its last beat until its next one. Its very last beat is a farewell.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::world::{Beat, BeatUnderWay, World};
use crate::base::files::abandon_outputs;
use crate::base::{Error, ErrorKind, Result};

const BEAT_INTERVAL: Duration = Duration::from_millis(250);
/// The time between two looks for beats. It is short, since an MPI library may need many calls to open a connection.
const LOOK_INTERVAL: Duration = Duration::from_millis(25);
/// The same while the farewells are awaited, which holds up the end of the job.
const LAST_LOOK_INTERVAL: Duration = Duration::from_millis(1);

const DEFAULT_LIMIT: Duration = Duration::from_secs(30);
/// A shorter limit would be passed between two beats.
const SHORTEST_LIMIT: Duration = Duration::from_secs(1);

/// The exit status of a job that has lost a band.
const FAILED: u8 = 1;

pub(super) type Listener = Arc<dyn Fn(&Error) + Send + Sync>;

/// What the beating thread shares with the work. Like MPI itself, it exists once in a process.
struct Watch {
    limit: Duration,
    silent: BTreeSet<usize>,
    /// The ranks that hold the bands of the run under way.
    bands: Range<usize>,
    on_lost_band: Option<Listener>,
    is_leaving: bool,
}

fn watch() -> MutexGuard<'static, Watch> {
    static WATCH: Mutex<Watch> = Mutex::new(Watch {
        limit: DEFAULT_LIMIT,
        silent: BTreeSet::new(),
        bands: 0..0,
        on_lost_band: None,
        is_leaving: false,
    });
    WATCH.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn set_limit(limit: Duration) {
    watch().limit = limit.max(SHORTEST_LIMIT);
}

pub(super) fn on_lost_band(listener: Listener) {
    watch().on_lost_band = Some(listener);
}

pub(super) fn silent_ranks() -> BTreeSet<usize> {
    watch().silent.clone()
}

/// The start of every message about a silent rank.
pub(super) fn describe_silence(rank: usize) -> String {
    format!("rank {rank} has been silent for {} s", watch().limit.as_secs_f64())
}

/// While this lives, the job fails if a rank that holds a band is silent.
///
/// The beating thread ends the job itself. An error would have to pass through the outputs, which would be finished
/// from a board that lacks a band.
pub(super) struct BandsWatched(());

impl BandsWatched {
    pub fn new(bands: usize) -> Self {
        watch().bands = 0..bands;
        Self(())
    }
}

impl Drop for BandsWatched {
    fn drop(&mut self) {
        watch().bands = 0..0;
    }
}

/// The thread that beats and listens.
pub(super) struct Pulse(JoinHandle<Result<()>>);

impl Pulse {
    pub fn start(world: World) -> Self {
        Self(thread::spawn(move || beat_and_listen(world)))
    }

    /// Says farewell, and waits for that of the others. It fails if one of them is silent instead.
    pub fn stop(self) -> Result<()> {
        watch().is_leaving = true;
        self.0.thread().unpark();
        self.0.join().expect("a panic ends the job")
    }
}

fn beat_and_listen(world: World) -> Result<()> {
    let ranks = if world.rank == 0 { 1..world.size } else { 0..1 };
    let mut peers: Vec<_> = ranks.map(Peer::new).collect();
    let mut last_look = Instant::now();
    loop {
        // A scheduler may suspend the whole job. Time in which this rank was not listening is no other rank's silence.
        let listened = last_look.elapsed().min(BEAT_INTERVAL);
        last_look = Instant::now();
        let is_leaving = watch().is_leaving;
        for peer in &mut peers {
            peer.listen(world, listened);
            peer.beat(world, if is_leaving { Beat::Farewell } else { Beat::Alive });
        }

        let mut watch = watch();
        watch.silent = peers.iter().filter(|peer| peer.silence > watch.limit).map(|peer| peer.rank).collect();
        let first_silent = watch.silent.first().copied();
        let lost_band = watch.silent.range(watch.bands.clone()).next().copied();
        drop(watch);
        if let Some(rank) = lost_band {
            fail_for_band(world, rank);
        }
        if !is_leaving {
            thread::park_timeout(LOOK_INTERVAL);
        } else if let Some(rank) = first_silent {
            return Err(Error::new(ErrorKind::Io, describe_silence(rank)));
        } else if peers.iter().all(Peer::has_parted) {
            return Ok(());
        } else {
            thread::sleep(LAST_LOOK_INTERVAL);
        }
    }
}

fn fail_for_band(world: World, rank: usize) -> ! {
    let message = format!("{}, and a split run cannot go on without its band", describe_silence(rank));
    let listener = watch().on_lost_band.clone();
    if let Some(listener) = listener {
        listener(&Error::new(ErrorKind::Io, message));
    }
    abandon_outputs();
    world.abort(FAILED)
}

/// A rank with which this one exchanges beats.
struct Peer {
    rank: usize,
    /// How long it has not been heard.
    silence: Duration,
    has_said_farewell: bool,
    /// The latest beat for it, and when that was sent.
    sent: Option<(Beat, Instant)>,
    under_way: BeatUnderWay,
}

impl Peer {
    fn new(rank: usize) -> Self {
        Self { rank, silence: Duration::ZERO, has_said_farewell: false, sent: None, under_way: BeatUnderWay::default() }
    }

    fn listen(&mut self, world: World, listened: Duration) {
        if !self.has_said_farewell {
            self.silence += listened;
        }
        while let Some(beat) = world.poll_beat(self.rank) {
            self.silence = Duration::ZERO;
            self.has_said_farewell = beat == Beat::Farewell;
        }
    }

    /// Sends a beat if one is due. None is sent while the last has not left, so they do not pile up for a silent rank.
    fn beat(&mut self, world: World, beat: Beat) {
        let is_due = match self.sent {
            None => true,
            Some((Beat::Alive, at)) => beat == Beat::Farewell || at.elapsed() >= BEAT_INTERVAL,
            Some((Beat::Farewell, _)) => false,
        };
        if self.under_way.advance() && is_due {
            self.under_way = world.send_beat(self.rank, beat);
            self.sent = Some((beat, Instant::now()));
        }
    }

    fn has_parted(&self) -> bool {
        self.has_said_farewell && matches!(self.sent, Some((Beat::Farewell, _))) && self.under_way.has_left()
    }
}
