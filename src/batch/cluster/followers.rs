//! The other ranks as the first sees them during a sweep or a census, when it must never wait for one of them.
//!
//! A message to or from a rank that goes silent may never get through, and MPI cannot take it back. So each rank's
//! messages are moved by a thread of its own, its *porter*, which is the only one to wait. A porter sleeps until it is
//! given an errand. If the rank is heard from again, its messages go on where they stopped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use serde::Serialize;

use super::pulse::{describe_silence, silent_ranks};
use super::world::{Message, POLL_INTERVAL, World};
use crate::base::{Error, ErrorKind, Notice, Resources, Result};

/// A porter only calls the MPI library, and there may be thousands.
const PORTER_STACK_BYTES: usize = 256 << 10;

pub(super) struct Followers {
    world: World,
    /// The ranks that still take part. On any rank but the first there are none.
    porters: BTreeMap<usize, Porter>,
    arrivals: Receiver<(usize, Message)>,
    /// This keeps the channel open when there are no porters, so that a look for arrivals still takes its time.
    _arrived: Sender<(usize, Message)>,
    /// The silent ranks that the user has been told of.
    silent: BTreeSet<usize>,
    first_given_up: Option<usize>,
}

struct Porter {
    errands: Sender<Errand>,
    /// Only one message of a rank is fetched at a time, which bounds the memory.
    is_fetching: bool,
    thread: JoinHandle<()>,
}

enum Errand {
    Send(Message),
    Fetch,
}

impl Porter {
    fn start(world: World, rank: usize, arrived: Sender<(usize, Message)>) -> Self {
        let (errands, asked) = mpsc::channel();
        let work = move || {
            for errand in asked {
                match errand {
                    Errand::Send(message) => world.send_message(rank, &message),
                    Errand::Fetch => _ = arrived.send((rank, world.receive_message(rank))),
                }
            }
        };
        let thread = thread::Builder::new().stack_size(PORTER_STACK_BYTES).spawn(work);
        Self { errands, is_fetching: false, thread: thread.expect("the system has a thread for each rank") }
    }
}

impl Followers {
    pub fn new(world: World) -> Self {
        let (arrived, arrivals) = mpsc::channel();
        let ranks = (1..world.size).filter(|_| world.rank == 0);
        let porters = ranks.map(|rank| (rank, Porter::start(world, rank, arrived.clone()))).collect();
        Self { world, porters, arrivals, _arrived: arrived, silent: BTreeSet::new(), first_given_up: None }
    }

    /// The ranks that have not been given up.
    pub fn ranks(&self) -> BTreeSet<usize> {
        self.porters.keys().copied().collect()
    }

    /// The ranks that are silent now. The user is told of each change.
    pub fn silent(&mut self, resources: &Resources) -> BTreeSet<usize> {
        let silent = silent_ranks();
        for &rank in silent.difference(&self.silent) {
            resources.notify(Notice::warning(format!("{}, so the others do its work", describe_silence(rank))));
        }
        for rank in self.silent.difference(&silent) {
            resources.notify(Notice::note(format!("rank {rank} is heard from again")));
        }
        self.silent.clone_from(&silent);
        silent
    }

    /// Starts a message on its way, and returns at once.
    pub fn send(&self, rank: usize, content: &impl Serialize) {
        _ = self.porters[&rank].errands.send(Errand::Send(Message::new(content)));
    }

    pub fn announce(&self, content: &impl Serialize) {
        self.porters.keys().for_each(|&rank| self.send(rank, content));
    }

    /// A message from any rank with that rank, if one arrives within a moment.
    pub fn poll(&mut self) -> Option<(usize, Message)> {
        let (rank, message) = self.arrivals.try_recv().ok().or_else(|| self.fetch())?;
        self.porters.get_mut(&rank)?.is_fetching = false;
        Some((rank, message))
    }

    fn fetch(&mut self) -> Option<(usize, Message)> {
        for (&rank, porter) in &mut self.porters {
            if !porter.is_fetching && self.world.has_message(rank) {
                porter.is_fetching = true;
                _ = porter.errands.send(Errand::Fetch);
            }
        }
        self.arrivals.recv_timeout(POLL_INTERVAL).ok()
    }

    /// Has nothing more to do with ranks that are still inside a task which is over. They could not follow the next.
    pub fn give_up(&mut self, ranks: BTreeSet<usize>) {
        self.porters.retain(|rank, _| !ranks.contains(rank));
        self.first_given_up = self.first_given_up.or(ranks.first().copied());
    }

    /// Fails if a rank has been given up.
    pub fn check_all_present(&self) -> Result<()> {
        match self.first_given_up {
            Some(rank) => Err(Error::new(ErrorKind::Io, format!("rank {rank} has not finished its task"))),
            None => Ok(()),
        }
    }

    /// Waits until no porter is inside the MPI library any more.
    pub fn close(&mut self) {
        for Porter { errands, thread, .. } in std::mem::take(&mut self.porters).into_values() {
            drop(errands);
            _ = thread.join();
        }
    }
}
