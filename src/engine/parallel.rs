//! Sharing the pieces of a step among threads.
//!
//! The engines do not use rayon's parallel iterators, since each thread needs working space that outlasts the step, and
//! a job may be allowed fewer threads than the pool has.

use std::sync::{Mutex, PoisonError};

/// Does `work` on every piece. There is a thread for each of the `workers`, which is that thread's own working space,
/// and each thread takes the next piece when it has finished its last. With one worker, the caller's thread does all.
pub(super) fn parallel_for<W: Send, P>(
    workers: &mut [W],
    pieces: impl Iterator<Item = P> + Send,
    work: impl Fn(&mut W, P) + Sync,
) {
    if let [worker] = workers {
        return pieces.for_each(|piece| work(worker, piece));
    }
    let pieces = Mutex::new(pieces);
    let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |worker: &mut W| {
        while let Some(piece) = next() {
            work(worker, piece);
        }
    };
    let Some((own, others)) = workers.split_first_mut() else { return };
    rayon::in_place_scope(|scope| {
        for worker in others {
            scope.spawn(|_| drain(worker));
        }
        drain(own);
    });
}

/// Runs `work` inside the thread pool if it will use several threads. There, waiting for the others
/// is a short spin and not a sleep, which matters when they meet thousands of times a second.
pub(crate) fn in_pool<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    if threads > 1 { rayon::scope(|_| work()) } else { work() }
}
