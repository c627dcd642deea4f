//! Noticing that a lack of memory costs HashLife most of its time.
//!
//! A collection itself is quick. What it costs is the results that it drops, which the next steps work out again, and
//! that cannot be told from new work. So once the store keeps filling up, all the engine's time from one collection to
//! the next is put down to them.

use std::time::{Duration, Instant};

use crate::base::{Cause, Notice};

/// A long run fills any memory now and then, so fewer collections than this are no cause for concern.
const FEWEST_COLLECTIONS: u32 = 8;

/// A shorter run is not worth speeding up.
const SHORTEST_RUN: Duration = Duration::from_secs(1);

pub(super) struct GarbageWatch {
    began: Instant,
    collections: u32,
    /// The time that the engine has worked since the first collection.
    lost: Duration,
}

impl GarbageWatch {
    pub fn new() -> Self {
        Self { began: Instant::now(), collections: 0, lost: Duration::ZERO }
    }

    pub fn add_work(&mut self, time: Duration) {
        if self.collections > 0 {
            self.lost += time;
        }
    }

    /// Counts a collection, and gives the warning if it is due.
    pub fn add_collection(&mut self) -> Option<Notice> {
        self.collections = self.collections.saturating_add(1);
        let message = "HashLife spends most of its time collecting garbage, and working out again what it has dropped";
        self.is_due(self.began.elapsed()).then(|| Notice::warning(message).because(Cause::CollectingGarbage))
    }

    /// `elapsed` includes the time of other engines, so a mere trial of HashLife gives no warning.
    fn is_due(&self, elapsed: Duration) -> bool {
        self.collections >= FEWEST_COLLECTIONS && elapsed >= SHORTEST_RUN && self.lost > elapsed / 2
    }
}
