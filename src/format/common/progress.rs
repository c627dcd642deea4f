//! The progress of writing a file of cells, which can take far longer than the run did.

use crate::base::{Error, Progress, Resources, Result};

/// Progress is reported once for about this many cells, so a small file reports none.
const CELLS_PER_REPORT: u64 = 1 << 18;

/// Counts the cells of a file as they are written, and reports them. The pass ends when this is dropped.
///
/// A raised interrupt does not stop a write, since the file keeps what the run has reached. Only a cancelled one does.
pub(crate) struct WriteProgress<'a> {
    resources: &'a Resources,
    total: f64,
    done: u64,
    /// What was done at the last report.
    reported: u64,
}

impl<'a> WriteProgress<'a> {
    /// The total is worked out only if anybody listens.
    pub fn new(resources: &'a Resources, total: impl FnOnce() -> f64) -> Self {
        Self { resources, total: if resources.wants_progress() { total() } else { 0.0 }, done: 0, reported: 0 }
    }

    #[inline]
    pub fn add(&mut self, cells: u64) -> Result<()> {
        self.done += cells;
        if self.done - self.reported < CELLS_PER_REPORT {
            return Ok(());
        }
        self.reported = self.done;
        self.resources.report(self.done as f64, self.total, Progress::CELLS_WRITTEN);
        self.check_wanted()
    }

    /// Fails if the job has been cancelled.
    pub fn check_wanted(&self) -> Result<()> {
        if self.resources.interrupt().is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

impl Drop for WriteProgress<'_> {
    fn drop(&mut self) {
        if self.reported > 0 {
            self.resources.report(self.total, self.total, Progress::CELLS_WRITTEN);
        }
    }
}
