//! A census that an interrupt has left unfinished.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::counts::Counts;

/// The counts of some soups, and the indices of those that are left to do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PartialCensus {
    pub counts: Counts,
    pub left: Vec<Range<u64>>,
}

impl PartialCensus {
    /// Before any of these soups is done.
    pub fn of(soups: Range<u64>) -> Self {
        Self { counts: Counts::default(), left: vec![soups] }
    }

    /// Whether what is done and what is left can be just these soups.
    pub fn accounts_for(&self, soups: &Range<u64>) -> bool {
        let add = |sum: u64, left: &Range<u64>| {
            sum.checked_add(left.end.checked_sub(left.start)?)
                .filter(|_| soups.start <= left.start && left.end <= soups.end)
        };
        self.left.iter().try_fold(self.counts.starts, add) == Some(soups.end - soups.start)
    }

    pub fn joined(mut self, other: Self) -> Self {
        self.counts.merge(&other.counts);
        self.left.extend(other.left);
        self.left.retain(|soups| !soups.is_empty());
        self
    }
}
