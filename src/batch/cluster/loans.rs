//! Which rank has which runs of a sweep, so that those of a silent one can be made again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::Result;
use crate::batch::sweep::SweepRow;
use crate::batch::sweep::queue::{Assignment, WorkQueue};

/// A sweep's queue, from which other ranks borrow runs. Each run's row reaches the queue behind it once.
pub(super) struct LendingQueue<'a> {
    queue: &'a dyn WorkQueue,
    loans: Mutex<Loans>,
}

#[derive(Default)]
struct Loans {
    /// The indices of the runs that each rank owes a row for.
    by_rank: BTreeMap<usize, BTreeSet<u64>>,
    /// Runs that were taken back, and are handed out before any new one.
    recalled: BTreeSet<u64>,
}

impl<'a> LendingQueue<'a> {
    pub fn new(queue: &'a dyn WorkQueue) -> Self {
        Self { queue, loans: Mutex::default() }
    }

    /// The indices of up to `most` runs, or `None` if there will be no more. With no indices, the rank is to ask again.
    pub fn lend(&self, rank: usize, most: usize) -> Result<Option<Vec<u64>>> {
        let mut loans = self.loans();
        let mut runs = Vec::new();
        while runs.len() < most {
            match self.next_of(&mut loans)? {
                Assignment::Run(index) => runs.push(index),
                Assignment::Stop if runs.is_empty() => return Ok(None),
                Assignment::Stop | Assignment::Wait => break,
            }
        }
        loans.by_rank.entry(rank).or_default().extend(&runs);
        Ok(Some(runs))
    }

    /// Takes a row from a rank. It is dropped if the run was recalled, since the run's new holder brings that row.
    pub fn finish_loan(&self, rank: usize, row: SweepRow) -> Result<()> {
        let was_owed = self.loans().by_rank.get_mut(&rank).is_some_and(|runs| runs.remove(&row.index));
        if was_owed { self.queue.finish_runs(vec![row]) } else { Ok(()) }
    }

    /// Takes back all the runs that a rank has.
    pub fn recall(&self, rank: usize) {
        let mut loans = self.loans();
        let runs = loans.by_rank.remove(&rank).unwrap_or_default();
        loans.recalled.extend(runs);
    }

    fn next_of(&self, loans: &mut Loans) -> Result<Assignment> {
        if let Some(index) = loans.recalled.pop_first() {
            return Ok(Assignment::Run(index));
        }
        Ok(match self.queue.next_run()? {
            // A run that is lent may yet be recalled, so no worker may leave.
            Assignment::Stop if loans.by_rank.values().any(|runs| !runs.is_empty()) => Assignment::Wait,
            assignment => assignment,
        })
    }

    fn loans(&self) -> MutexGuard<'_, Loans> {
        self.loans.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The queue as the first rank's own threads see it.
impl WorkQueue for LendingQueue<'_> {
    fn next_run(&self) -> Result<Assignment> {
        self.next_of(&mut self.loans())
    }

    fn finish_runs(&self, finished: Vec<SweepRow>) -> Result<()> {
        self.queue.finish_runs(finished)
    }
}
