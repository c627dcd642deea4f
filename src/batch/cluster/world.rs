//! The ranks, and messages between them. Every call to the MPI library is here.
//!
//! Any thread may send and receive. They take turns at the library, so no call may wait inside it: the heartbeats would
//! stop, and this rank would seem silent.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, mem, panic, thread};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, Scope, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::digest::Digest;
use crate::base::{Error, ErrorKind, Result};

/// The environment variables that Open MPI, MPICH and PMIx launchers set. Without a launcher MPI is slow to
/// start, and of no use.
const LAUNCHER_SIGNS: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"];

/// The MPI library waits by spinning, which takes a core from other ranks. So a wait that has lasted this long sleeps
/// between its looks instead.
const SPIN: Duration = Duration::from_millis(2);
pub(super) const POLL_INTERVAL: Duration = Duration::from_micros(200);
/// After a wait this long, as for a rank that is silent, the looks are [`SPIN`] apart.
const LONG_WAIT: Duration = Duration::from_secs(1);

/// The exit status of a Rust program that panics.
const PANICKED: u8 = 101;

/// The tag of a [`Message`].
const MESSAGE: i32 = 0;
/// The tag of a message of plain bytes.
const BYTES: i32 = 1;
/// The tags of a border that goes up, and of one that goes down. On a torus of two bands, both go to the same
/// neighbour.
const GOING: [i32; 2] = [2, 3];
/// The tag of a [`Beat`].
const BEAT: i32 = 4;

/// Whoever holds this may call the MPI library.
static TURN: Mutex<()> = Mutex::new(());

/// This process's place in the job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct World {
    pub rank: usize,
    pub size: usize,
}

/// How many ranks run beside one of them, counting that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NearbyRanks {
    /// Those on the same machine, which share its memory.
    pub on_machine: usize,
    /// Those among them that the launcher has bound to the same cores.
    pub on_cores: usize,
}

/// One side of a band: the rank there, the border for it, and room for its own.
pub(super) struct Swap<'a> {
    pub neighbor: usize,
    pub outgoing: &'a [u8],
    pub incoming: &'a mut [u8],
}

/// A line of JSON, which plain bytes may follow.
pub(super) struct Message(Vec<u8>);

impl Message {
    pub fn new(content: &impl Serialize) -> Self {
        // A message that could not be encoded arrives empty, and is reported there.
        Self(serde_json::to_vec(content).unwrap_or_default())
    }

    pub fn with_attachment(mut self, bytes: &[u8]) -> Self {
        self.0.push(b'\n');
        self.0.extend_from_slice(bytes);
        self
    }

    /// What the message says. An error names its `sender`.
    pub fn content<T: DeserializeOwned>(&self, sender: usize) -> Result<T> {
        serde_json::from_slice(self.parts().0).map_err(|error| {
            let message = format!("cannot understand rank {sender} ({error}); run the same life on every machine");
            Error::new(ErrorKind::Io, message)
        })
    }

    pub fn attachment(&self) -> &[u8] {
        self.parts().1.unwrap_or_default()
    }

    fn parts(&self) -> (&[u8], Option<&[u8]>) {
        let mut parts = self.0.splitn(2, |byte| *byte == b'\n');
        (parts.next().unwrap_or_default(), parts.next())
    }
}

/// A sign of life.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Beat {
    Alive,
    /// The sender is ready to leave the job, and beats no more.
    Farewell,
}

/// A beat that may not have left this rank yet.
#[derive(Default)]
pub(super) struct BeatUnderWay(Option<Request<'static, u8>>);

impl BeatUnderWay {
    /// Lets the library move the beat on, and says whether it has left.
    pub fn advance(&mut self) -> bool {
        self.0 = self.0.take().and_then(|request| call(|_| request.test()).err());
        self.has_left()
    }

    pub fn has_left(&self) -> bool {
        self.0.is_none()
    }
}

impl Drop for BeatUnderWay {
    fn drop(&mut self) {
        // A beat for a silent rank may never leave, and a request that is dropped unfinished panics.
        mem::forget(self.0.take());
    }
}

impl World {
    /// Joins the job, if a launcher started this process.
    pub fn join() -> Option<(Self, Universe)> {
        LAUNCHER_SIGNS.iter().find_map(env::var_os)?;
        let (universe, _) = mpi::initialize_with_threading(Threading::Serialized)?;
        let world = call(|all| Self { rank: all.rank() as usize, size: all.size() as usize });
        // Unwinding would wait for the other ranks, which in turn wait for this one.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            report(cause);
            world.abort(PANICKED);
        }));
        Some((world, universe))
    }

    /// Ends every rank.
    pub fn abort(self, status: u8) -> ! {
        // The turn is only waited for briefly, since this thread may have panicked while it had it.
        let began = Instant::now();
        let mut turn = TURN.try_lock();
        while turn.is_err() && began.elapsed() < LONG_WAIT {
            pause(began);
            turn = TURN.try_lock();
        }
        SimpleCommunicator::world().abort(status.into())
    }

    /// The ranks on a machine compare digests of the cores that they may use, so all ranks must ask together. This
    /// call does wait inside the library, but so do all the others.
    pub fn ranks_nearby(self) -> NearbyRanks {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mut cores = Digest::default();
        cores.add(status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default().as_bytes());
        let theirs = call(|all| {
            let machine = all.split_shared(0);
            let mut theirs = vec![0; machine.size() as usize];
            machine.all_gather_into(&cores.value(), &mut theirs[..]);
            theirs
        });
        NearbyRanks {
            on_machine: theirs.len(),
            on_cores: theirs.iter().filter(|theirs| **theirs == cores.value()).count(),
        }
    }

    pub fn send(self, rank: usize, content: &impl Serialize) {
        self.send_message(rank, &Message::new(content));
    }

    pub fn receive<T: DeserializeOwned>(self, rank: usize) -> Result<T> {
        self.receive_message(rank).content(rank)
    }

    /// Sends a message. One with an attachment is waited for until its receiver takes it, since those could pile up
    /// there.
    pub(super) fn send_message(self, rank: usize, message: &Message) {
        if message.parts().1.is_none() {
            return send(rank, &message.0, MESSAGE);
        }
        mpi::request::scope(|scope| {
            complete(call(|all| {
                all.process_at_rank(rank as i32).immediate_synchronous_send_with_tag(scope, &message.0[..], MESSAGE)
            }));
        });
    }

    /// Whether a message from this rank has begun to arrive.
    pub(super) fn has_message(self, rank: usize) -> bool {
        call(|all| all.process_at_rank(rank as i32).immediate_probe_with_tag(MESSAGE)).is_some()
    }

    pub(super) fn receive_message(self, rank: usize) -> Message {
        Message(wait_for(rank, MESSAGE))
    }

    pub(super) fn send_bytes(self, rank: usize, bytes: &[u8]) {
        send(rank, bytes, BYTES);
    }

    pub(super) fn receive_bytes(self, rank: usize) -> Vec<u8> {
        wait_for(rank, BYTES)
    }

    /// Starts a beat on its way, and returns at once.
    pub(super) fn send_beat(self, rank: usize, beat: Beat) -> BeatUnderWay {
        let byte: &'static u8 = if beat == Beat::Farewell { &1 } else { &0 };
        let request = call(|all| all.process_at_rank(rank as i32).immediate_send_with_tag(StaticScope, byte, BEAT));
        BeatUnderWay(Some(request))
    }

    /// A beat that has arrived from this rank. One byte arrives whole, so receiving it never waits.
    pub(super) fn poll_beat(self, rank: usize) -> Option<Beat> {
        call(|all| {
            let (arrival, _) = all.process_at_rank(rank as i32).immediate_matched_probe_with_tag(BEAT)?;
            Some(if arrival.matched_receive::<u8>().0 == 1 { Beat::Farewell } else { Beat::Alive })
        })
    }

    /// Swaps borders with the ranks above and below, while calling `work` until it returns false.
    /// The MPI library moves data only while it is being called, so it is called after each piece of the work.
    pub(super) fn swap_during(self, sides: [Option<Swap<'_>>; 2], mut work: impl FnMut() -> bool) {
        // Each side has one request to send and one to receive.
        mpi::request::multiple_scope(2 * sides.len(), |scope, requests| {
            for (side, swap) in sides.into_iter().enumerate() {
                let Some(Swap { neighbor, outgoing, incoming }) = swap else { continue };
                call(|all| {
                    let neighbor = all.process_at_rank(neighbor as i32);
                    requests.add(neighbor.immediate_receive_into_with_tag(scope, incoming, GOING[1 - side]));
                    requests.add(neighbor.immediate_send_with_tag(scope, outgoing, GOING[side]));
                });
            }
            while work() {
                while requests.incomplete() > 0 && call(|_| requests.test_any()).is_some() {}
            }
            let began = Instant::now();
            while requests.incomplete() > 0 {
                if call(|_| requests.test_any()).is_none() {
                    pause(began);
                }
            }
        });
    }
}

/// Calls the MPI library when it is this thread's turn.
fn call<T>(action: impl FnOnce(&SimpleCommunicator) -> T) -> T {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    action(&SimpleCommunicator::world())
}

fn send(rank: usize, bytes: &[u8], tag: i32) {
    mpi::request::scope(|scope| {
        complete(call(|all| all.process_at_rank(rank as i32).immediate_send_with_tag(scope, bytes, tag)));
    });
}

fn wait_for(rank: usize, tag: i32) -> Vec<u8> {
    let began = Instant::now();
    let (arrival, length) = loop {
        let arrival = call(|all| {
            let (arrival, status) = all.process_at_rank(rank as i32).immediate_matched_probe_with_tag(tag)?;
            Some((arrival, status.count(u8::equivalent_datatype())))
        });
        match arrival {
            Some(arrival) => break arrival,
            None => pause(began),
        }
    };
    let mut bytes = vec![0; length as usize];
    mpi::request::scope(|scope| complete(call(|_| arrival.immediate_matched_receive_into(scope, &mut bytes[..]))));
    bytes
}

fn complete<'a, S: Scope<'a>>(mut request: Request<'a, [u8], S>) {
    let began = Instant::now();
    while let Err(unfinished) = call(|_| request.test()) {
        request = unfinished;
        pause(began);
    }
}

fn pause(waiting_since: Instant) {
    match waiting_since.elapsed() {
        waited if waited < SPIN => thread::yield_now(),
        waited if waited < LONG_WAIT => thread::sleep(POLL_INTERVAL),
        _ => thread::sleep(SPIN),
    }
}
