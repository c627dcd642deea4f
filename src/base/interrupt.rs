//! A flag that asks long work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Asks a simulation to stop at the generation it has reached. Clones share one flag, so another
/// thread or a signal handler can raise it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    flags: Arc<Flags>,
    deadline: Option<Instant>,
}

#[derive(Debug, Default)]
struct Flags {
    is_raised: AtomicBool,
    is_cancelled: AtomicBool,
}

impl Interrupt {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// A flag that raises itself after some time.
    pub(crate) fn after(time: Duration) -> Self {
        Self { deadline: Some(Instant::now() + time), ..Self::default() }
    }

    /// Asks the work to stop.
    pub fn raise(&self) {
        self.flags.is_raised.store(true, Ordering::Relaxed);
    }

    /// Asks the work to stop, and a [`Run`](crate::Run) to fail and leave its outputs unwritten.
    pub fn cancel(&self) {
        self.flags.is_cancelled.store(true, Ordering::Relaxed);
        self.flags.is_raised.store(true, Ordering::Release);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.flags.is_cancelled.load(Ordering::Relaxed)
    }

    /// Whether the work has been asked to stop.
    pub fn is_raised(&self) -> bool {
        self.flags.is_raised.load(Ordering::Acquire) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
