//! Work on several threads that comes back in the order it was given.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use crate::base::{Error, ErrorKind, Result};

/// The jobs that a worker may hold: one to do and one to go on with.
pub(super) const JOBS_PER_WORKER: usize = 2;

/// Hands jobs to workers in turn, and takes the results from them in the same turn.
///
/// The workers are threads of its own. Were they rayon's, callers that are rayon jobs themselves
/// could fill the pool and all wait for work that no thread is left to do.
pub(super) struct Pipeline<J, R> {
    work: Arc<dyn Fn(J) -> R + Send + Sync>,
    workers: Vec<Worker<J, R>>,
    given: usize,
    taken: usize,
}

struct Worker<J, R> {
    jobs: Sender<J>,
    results: Receiver<R>,
    thread: JoinHandle<()>,
}

impl<J: Send + 'static, R: Send + 'static> Pipeline<J, R> {
    /// With no workers, or if the system will start none, the caller does the work.
    pub fn new(workers: usize, work: impl Fn(J) -> R + Send + Sync + 'static) -> Self {
        let work: Arc<dyn Fn(J) -> R + Send + Sync> = Arc::new(work);
        let start = |_| {
            let ((jobs, inbox), (outbox, results), work) = (channel(), channel(), work.clone());
            let serve = move || _ = inbox.into_iter().try_for_each(|job| outbox.send(work(job)));
            Some(Worker { jobs, results, thread: thread::Builder::new().name("encoder".into()).spawn(serve).ok()? })
        };
        let workers = (0..workers).map_while(start).collect();
        Self { work, workers, given: 0, taken: 0 }
    }

    /// Gives a job. Once the workers have their hands full, waits for the oldest result in return.
    pub fn exchange(&mut self, job: J) -> Result<Option<R>> {
        if self.workers.is_empty() {
            return Ok(Some((self.work)(job)));
        }
        let is_full = self.given - self.taken == JOBS_PER_WORKER * self.workers.len();
        let oldest = if is_full { self.take()? } else { None };
        self.workers[self.given % self.workers.len()].jobs.send(job).map_err(|_| worker_died())?;
        self.given += 1;
        Ok(oldest)
    }

    /// Waits for the oldest result, if any job is still out.
    pub fn take(&mut self) -> Result<Option<R>> {
        if self.taken == self.given {
            return Ok(None);
        }
        let result = self.workers[self.taken % self.workers.len()].results.recv().map_err(|_| worker_died())?;
        self.taken += 1;
        Ok(Some(result))
    }
}

impl<J, R> Drop for Pipeline<J, R> {
    fn drop(&mut self) {
        for Worker { jobs, results, thread } in self.workers.drain(..) {
            drop((jobs, results));
            _ = thread.join();
        }
    }
}

fn worker_died() -> Error {
    Error::new(ErrorKind::Io, "a thread that encodes frames has died")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_few_are_out() {
        for workers in [0, 1, 3] {
            let mut pipeline = Pipeline::new(workers, |job: usize| job * job);
            let mut results = Vec::new();
            for job in 0..50 {
                results.extend(pipeline.exchange(job).unwrap());
                assert!(job + 1 - results.len() <= JOBS_PER_WORKER * workers);
            }
            results.extend(std::iter::from_fn(|| pipeline.take().unwrap()));
            assert_eq!(results, (0..50).map(|job| job * job).collect::<Vec<_>>());
        }
    }
}
