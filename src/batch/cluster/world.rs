//! The ranks, and messages between them. Every call to the MPI library is here.

use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, MatchedReceiveVec, Source};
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

/// The exit status of a Rust program that panics.
const PANICKED: u8 = 101;

/// The tag of a message in JSON.
const MESSAGE: i32 = 0;
/// The tag of a message of plain bytes.
const BYTES: i32 = 1;
/// The tags of a border that goes up, and of one that goes down. On a torus of two bands, both go to the same
/// neighbour.
const GOING: [i32; 2] = [2, 3];

/// This process's place in the job. Only one thread at a time may use it.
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

impl World {
    /// Joins the job, if a launcher started this process.
    pub fn join() -> Option<(Self, Universe)> {
        LAUNCHER_SIGNS.iter().find_map(env::var_os)?;
        let (universe, _) = mpi::initialize_with_threading(Threading::Serialized)?;
        let world = Self { rank: all().rank() as usize, size: all().size() as usize };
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
        all().abort(status.into())
    }

    /// The ranks on a machine compare digests of the cores that they may use, so all ranks must ask together.
    pub fn ranks_nearby(self) -> NearbyRanks {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mut cores = Digest::default();
        cores.add(status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap_or_default().as_bytes());
        let machine = all().split_shared(0);
        let mut theirs = vec![0; machine.size() as usize];
        machine.all_gather_into(&cores.value(), &mut theirs[..]);
        NearbyRanks {
            on_machine: theirs.len(),
            on_cores: theirs.iter().filter(|theirs| **theirs == cores.value()).count(),
        }
    }

    pub fn send(self, rank: usize, message: &impl Serialize) {
        // A message that could not be encoded arrives empty, and is reported there.
        let bytes = serde_json::to_vec(message).unwrap_or_default();
        all().process_at_rank(rank as i32).send_with_tag(&bytes[..], MESSAGE);
    }

    /// Sends from the first rank to all others.
    pub fn announce(self, message: &impl Serialize) {
        (1..self.size).for_each(|rank| self.send(rank, message));
    }

    pub fn receive<T: DeserializeOwned>(self, rank: usize) -> Result<T> {
        decode(rank, &wait_for(rank, MESSAGE))
    }

    /// A message that has arrived from any rank, with that rank.
    pub(super) fn poll<T: DeserializeOwned>(self) -> Result<Option<(usize, T)>> {
        let Some(arrival) = all().any_process().immediate_matched_probe_with_tag(MESSAGE) else { return Ok(None) };
        let (bytes, status) = arrival.matched_receive_vec();
        let rank = status.source_rank() as usize;
        Ok(Some((rank, decode(rank, &bytes)?)))
    }

    pub(super) fn send_bytes(self, rank: usize, bytes: &[u8]) {
        all().process_at_rank(rank as i32).send_with_tag(bytes, BYTES);
    }

    pub(super) fn receive_bytes(self, rank: usize) -> Vec<u8> {
        wait_for(rank, BYTES)
    }

    /// Swaps borders with the ranks above and below, while calling `work` until it returns false.
    /// The MPI library moves data only while it is being called, so it is called after each piece of the work.
    pub(super) fn swap_during(self, sides: [Option<Swap<'_>>; 2], mut work: impl FnMut() -> bool) {
        let all = all();
        // Each side has one request to send and one to receive.
        mpi::request::multiple_scope(2 * sides.len(), |scope, requests| {
            for (side, swap) in sides.into_iter().enumerate() {
                let Some(Swap { neighbor, outgoing, incoming }) = swap else { continue };
                let neighbor = all.process_at_rank(neighbor as i32);
                requests.add(neighbor.immediate_receive_into_with_tag(scope, incoming, GOING[1 - side]));
                requests.add(neighbor.immediate_send_with_tag(scope, outgoing, GOING[side]));
            }
            while work() {
                while requests.incomplete() > 0 && requests.test_any().is_some() {}
            }
            let began = Instant::now();
            while requests.incomplete() > 0 {
                if requests.test_any().is_none() {
                    pause(began);
                }
            }
        });
    }
}

fn all() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

fn wait_for(rank: usize, tag: i32) -> Vec<u8> {
    let all = all();
    let began = Instant::now();
    loop {
        if let Some(arrival) = all.process_at_rank(rank as i32).immediate_matched_probe_with_tag(tag) {
            return arrival.matched_receive_vec().0;
        }
        pause(began);
    }
}

fn pause(waiting_since: Instant) {
    if waiting_since.elapsed() < SPIN { thread::yield_now() } else { thread::sleep(POLL_INTERVAL) }
}

fn decode<T: DeserializeOwned>(rank: usize, bytes: &[u8]) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| {
        Error::new(
            ErrorKind::Io,
            format!("cannot understand rank {rank} ({error}); run the same life on every machine"),
        )
    })
}
