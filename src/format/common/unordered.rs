//! Gathering runs of cells that may come in any order, as in a list of coordinates.
//!
//! A [`RunList`] is compact, but takes its runs only in reading order. Most files have that order anyway, so a run that
//! keeps it goes straight into the list. Only the others are held aside, and are sorted and merged in at the end.

use crate::base::{Budget, Buffer, Result};
use crate::pattern::store::{CellRun, RunList};

pub(in crate::format) struct UnorderedRuns {
    /// The runs that came in reading order, which take far less memory than the others.
    ordered: RunList,
    others: Buffer<CellRun>,
}

impl UnorderedRuns {
    pub fn new() -> Self {
        Self { ordered: RunList::new(&Budget::process()), others: Buffer::new(&Budget::process()) }
    }

    pub fn push(&mut self, run: CellRun) -> Result<()> {
        let is_in_order = self.ordered.last().is_none_or(|last| (last.y, last.x) <= (run.y, run.x));
        if is_in_order { self.ordered.push(run) } else { self.others.push(run) }
    }

    pub fn finish(mut self) -> Result<RunList> {
        if self.others.is_empty() {
            return Ok(self.ordered);
        }
        self.others.sort_unstable_by_key(|run| (run.y, run.x));
        let mut merged = RunList::new(&Budget::process());
        let mut others = self.others.iter().copied().peekable();
        for run in self.ordered.iter() {
            while let Some(earlier) = others.next_if(|other| (other.y, other.x) < (run.y, run.x)) {
                merged.push(earlier)?;
            }
            merged.push(run)?;
        }
        merged.extend(others)?;
        Ok(merged)
    }
}
