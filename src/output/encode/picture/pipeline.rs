//! Encoding frames on several threads, and writing them in their order.
//!
//! A [`FrameWriter`] gathers frames into batches, and a [`Pipeline`] has its workers encode them. Each worker holds
//! only a few batches, so the thread that paints has to wait when they fall behind, and memory does not grow with the
//! run.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};

use super::encoder::{Frame, RenderSettings};
use super::format::{OpenFile, Packet, PictureFormat};
use super::size::{JOBS_PER_WORKER, PictureSize};
use crate::base::{Error, ErrorKind, Result};
use crate::output::sink::DynSink;

/// The encoded frames of one batch.
type Packets = Result<Vec<Packet>>;

/// An open picture file, and the frames on their way into it.
pub(super) struct FrameWriter {
    file: Box<dyn OpenFile>,
    repeats_frames: bool,
    settings: Arc<RenderSettings>,
    pipeline: Pipeline<Vec<Frame>, Packets>,
    batch: Vec<Frame>,
    batch_size: usize,
    /// The frames added so far, with any repeats.
    frames: u64,
}

impl FrameWriter {
    pub fn open(
        format: PictureFormat,
        settings: RenderSettings,
        size: &PictureSize,
        sink: &mut DynSink<'_>,
    ) -> Result<Self> {
        let file = (format.open)(&settings, sink)?;
        let settings = Arc::new(settings);
        let shared = settings.clone();
        let encode = move |batch: Vec<Frame>| batch.into_iter().map(|frame| (format.encode)(&shared, &frame)).collect();
        let pipeline = Pipeline::new(size.workers, encode);
        let repeats_frames = format.repeats_frames;
        Ok(Self { file, repeats_frames, settings, pipeline, batch: Vec::new(), batch_size: size.batch, frames: 0 })
    }

    pub fn settings(&self) -> &RenderSettings {
        &self.settings
    }

    pub fn add(&mut self, frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        if self.repeats_frames {
            let repeats = frame.hold.div_duration_f64(self.settings.delay).round() as u32;
            for _ in 0..repeats {
                self.push(frame.clone(), sink)?;
            }
        }
        self.push(frame, sink)
    }

    fn push(&mut self, frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        self.batch.push(frame);
        self.frames += 1;
        if self.batch.len() < self.batch_size { Ok(()) } else { self.send_batch(sink) }
    }

    fn send_batch(&mut self, sink: &mut DynSink<'_>) -> Result<()> {
        match self.pipeline.exchange(std::mem::take(&mut self.batch))? {
            Some(packets) => self.append(packets, sink),
            None => Ok(()),
        }
    }

    fn append(&mut self, packets: Packets, sink: &mut DynSink<'_>) -> Result<()> {
        packets?.into_iter().try_for_each(|packet| self.file.add_packet(packet, sink))
    }

    pub fn close(mut self, sink: &mut DynSink<'_>) -> Result<()> {
        self.send_batch(sink)?;
        while let Some(packets) = self.pipeline.take()? {
            self.append(packets, sink)?;
        }
        self.file.finish(&self.settings, self.frames, sink)
    }
}

/// Hands jobs to its workers in turn, and takes the results from them in the same turn, which keeps them in order.
///
/// The workers are not rayon's threads, because the callers may be rayon jobs themselves, as the runs of a sweep are.
/// Those could fill the pool, and all wait for work that no thread is left to do.
struct Pipeline<J, R> {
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
            let (jobs, inbox) = channel();
            let (outbox, results) = channel();
            let work = work.clone();
            let serve = move || _ = inbox.into_iter().try_for_each(|job| outbox.send(work(job)));
            let thread = thread::Builder::new().name("encoder".into()).spawn(serve).ok()?;
            Some(Worker { jobs, results, thread })
        };
        let workers = (0..workers).map_while(start).collect();
        Self { work, workers, given: 0, taken: 0 }
    }

    /// Hands out a job. If every worker holds all the jobs that it may, this first waits for the oldest result, and
    /// returns it.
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
            // A worker stops when either of its channels is closed.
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
