//! How a sweep went.

use super::SweepRow;
use crate::base::{Error, Result};

/// How far a sweep or a merge has come.
#[derive(Clone, Debug)]
#[must_use = "a run may have failed"]
pub struct SweepSummary {
    total: u64,
    finished: u64,
    failed: u64,
    /// The index and the error of the first row that has one.
    first_failure: Option<(u64, String)>,
}

impl SweepSummary {
    pub(super) fn new(total: u64) -> Self {
        Self { total, finished: 0, failed: 0, first_failure: None }
    }

    /// How many runs there are.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// How many have a row, which after an interrupt is fewer.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    /// Nothing, unless all runs were made and some of them failed.
    ///
    /// # Errors
    ///
    /// With the number of failed runs, and the first one's error.
    pub fn into_result(self) -> Result<()> {
        let Self { total, finished, failed, first_failure } = self;
        first_failure.filter(|_| finished == total).map_or(Ok(()), |(index, error)| {
            Err(Error::input(format!(
                "{failed} of {total} runs failed, as the error column tells; run {index}: {error}"
            )))
        })
    }

    pub(super) fn count(&mut self, row: &SweepRow) {
        self.finished += 1;
        if let Some(error) = &row.error {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| (row.index, error.clone()));
        }
    }
}
