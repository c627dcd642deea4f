//! Handing out the runs of a sweep, and putting their rows back in order.
//!
//! Runs finish in any order, but the table must be the same on any number of threads. A stream is given each row as
//! soon as all before it have come. A file is made only at the end, from a journal that has taken each row at once.
//!
//! A run has an *index* in the whole sweep, and a *position* among the runs of its shard. Without shards they are
//! equal.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::layout::Layout;
use super::row::{SweepRow, SweepSummary};
use crate::base::{Resources, Result};
use crate::batch::journal::{Header, Journal, Purpose, Reader, Shard};
use crate::output::{Table, TableOutput};

/// How many runs the work may get ahead of a slow one. It bounds the rows that wait in memory.
const MAX_AHEAD: u64 = 1 << 14;
/// No run is begun ahead of a slow one while the series that wait in memory have more frames than this.
const MAX_FRAMES_AHEAD: usize = 1 << 18;

/// Where workers get their runs, and bring the rows.
pub(crate) trait WorkQueue: Sync {
    fn next_run(&self) -> Result<Assignment>;

    /// Takes the rows of runs that were handed out.
    fn finish_runs(&self, finished: Vec<SweepRow>) -> Result<()>;
}

/// What a worker is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assignment {
    /// Make the run with this index.
    Run(u64),
    /// Ask again, when an earlier run may have finished.
    Wait,
    Stop,
}

/// The queue of a sweep that keeps its rows in memory.
pub(super) struct CollectingQueue {
    shard: Shard,
    /// The runs of all shards together.
    total: u64,
    next_position: AtomicU64,
    rows: Mutex<Vec<SweepRow>>,
}

impl CollectingQueue {
    pub fn new(shard: Shard, total: u64) -> Self {
        Self { shard, total, next_position: 0.into(), rows: Mutex::default() }
    }

    /// The rows in order, with one for each frame of a series.
    pub fn into_rows(self) -> Vec<SweepRow> {
        let mut runs = self.rows.into_inner().unwrap_or_else(PoisonError::into_inner);
        runs.sort_unstable_by_key(|run| run.index);
        let mut rows = Vec::with_capacity(runs.len());
        for run in runs {
            rows.extend(run.earlier_rows());
            rows.push(SweepRow { earlier_frames: Vec::new(), ..run });
        }
        rows
    }
}

impl WorkQueue for CollectingQueue {
    fn next_run(&self) -> Result<Assignment> {
        let position = self.next_position.fetch_add(1, Ordering::Relaxed);
        if position >= self.shard.size(self.total) {
            return Ok(Assignment::Stop);
        }
        Ok(Assignment::Run(self.shard.index(position)))
    }

    fn finish_runs(&self, finished: Vec<SweepRow>) -> Result<()> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner).extend(finished);
        Ok(())
    }
}

/// The table that a sweep's rows are to go to.
pub(super) struct RowTable {
    pub output: TableOutput,
    pub layout: Layout,
    /// The first line of the table, if it is a shard.
    pub shard: Option<Header>,
}

impl RowTable {
    fn create(&self) -> Result<Table> {
        self.begin(self.output.create(&self.layout.columns())?)
    }

    fn begin(&self, table: Table) -> Result<Table> {
        let mut table = table.compact();
        if let Some(header) = &self.shard {
            table.push(header)?;
        }
        Ok(table)
    }

    /// Adds a run to the table. A shard stores it as a journal does, on one line.
    fn write(&self, run: &SweepRow, table: &mut Table) -> Result<()> {
        if self.shard.is_some() { table.push(run) } else { self.layout.write(run, table) }
    }

    /// Whether the output is just what an interrupt would make of this journal.
    fn is_made_from(&self, journal: &Journal) -> Result<bool> {
        self.output.holds(&self.layout.columns(), |table| {
            let mut table = self.begin(table)?;
            each_row(journal, |row| self.write(row, &mut table))?;
            Ok(table)
        })
    }
}

/// The queue of a sweep, or of one shard of it, that writes its rows to a table.
pub(super) struct WritingQueue {
    table: RowTable,
    shard: Shard,
    /// The runs of this shard.
    total: u64,
    /// Whether the file in the table's place is the one that an earlier interrupt of this sweep has left.
    owns_older: bool,
    resources: Resources,
    state: Mutex<State>,
}

struct State {
    sink: RowSink,
    /// The first position that may not have been handed out yet.
    next_position: u64,
    rows: InOrder,
    /// Counts the rows that have reached the table.
    summary: SweepSummary,
}

enum RowSink {
    /// Rows are written as soon as those before them are.
    Stream(Box<Table>),
    /// The table is made from the journal at the end, so a sweep that is killed leaves only the journal.
    Journal(Journal),
}

impl WritingQueue {
    /// The queue of the table's share of `all_runs`, less those that the journal has already.
    pub fn new(all_runs: u64, table: RowTable, journal: Option<Journal>, resources: &Resources) -> Result<Self> {
        let owns_older = journal.as_ref().map_or(Ok(false), |journal| table.is_made_from(journal))?;
        let (rows, sink) = match journal {
            Some(journal) => (replay(journal.reader()?, |_| Ok(()))?, RowSink::Journal(journal)),
            None => (InOrder::new(), RowSink::Stream(table.create()?.into())),
        };
        let shard = table.shard.as_ref().map_or(Shard::WHOLE, |header| header.shard);
        let total = shard.size(all_runs);
        let state = State { sink, next_position: rows.due(), rows, summary: SweepSummary::new(total) };
        Ok(Self { table, shard, total, owns_older, resources: resources.clone(), state: Mutex::new(state) })
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn finished(&self) -> u64 {
        self.state().rows.count()
    }

    /// Completes the table with every finished row, and deletes the journal if that is all of them. A part of the rows
    /// does not replace an older table.
    pub fn close(self) -> Result<SweepSummary> {
        let is_complete = self.finished() == self.total;
        let State { sink, rows, mut summary, .. } = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        match sink {
            RowSink::Stream(mut table) => {
                // After an interrupt, some rows lie beyond a run that never finished.
                for row in rows.into_rest() {
                    summary.count(&row);
                    self.table.write(&row, &mut table)?;
                }
                table.finish()?;
            }
            RowSink::Journal(journal) => {
                let is_spared =
                    !is_complete && Journal::spares_older(&self.table.output, self.owns_older, &self.resources);
                let mut table = if is_spared { None } else { Some(self.table.create()?) };
                each_row(&journal, |row| {
                    summary.count(row);
                    table.as_mut().map_or(Ok(()), |table| self.table.write(row, table))
                })?;
                table.map(Table::finish).transpose()?;
                if summary.finished() == summary.total() { journal.remove()? } else { journal.sync()? }
            }
        }
        Ok(summary)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WorkQueue for WritingQueue {
    fn next_run(&self) -> Result<Assignment> {
        let mut state = self.state();
        self.resources.report(state.rows.count() as f64, self.total as f64, "runs");
        while state.rows.has_seen(state.next_position) {
            state.next_position += 1;
        }
        let position = state.next_position;
        if position >= self.total {
            return Ok(Assignment::Stop);
        }
        if !state.rows.has_room_for(position) {
            return Ok(Assignment::Wait);
        }
        state.next_position += 1;
        Ok(Assignment::Run(self.shard.index(position)))
    }

    fn finish_runs(&self, finished: Vec<SweepRow>) -> Result<()> {
        let State { sink, rows, summary, .. } = &mut *self.state();
        if let RowSink::Journal(journal) = sink {
            journal.append_all(&finished)?;
        }
        for row in finished {
            rows.add(row.index / self.shard.count, row, |row| match sink {
                RowSink::Stream(table) => {
                    summary.count(row);
                    self.table.write(row, table)
                }
                // A journal has the rows already, so there it matters only which of them have come.
                RowSink::Journal(_) => Ok(()),
            })?;
        }
        if let RowSink::Stream(table) = sink { table.flush() } else { Ok(()) }
    }
}

/// Visits all rows of a journal in the order of their runs, those beyond a run that never finished too.
fn each_row(journal: &Journal, mut visit: impl FnMut(&SweepRow) -> Result<()>) -> Result<()> {
    replay(journal.reader()?, &mut visit)?.into_rest().try_for_each(|row| visit(&row))
}

/// Visits the rows of a journal in the order of their runs, up to the first run that it lacks, and returns the rest.
///
/// A damaged record counts as a run that never finished, which is therefore made again.
pub(crate) fn replay(
    mut journal: Reader<impl Read>,
    mut visit: impl FnMut(&SweepRow) -> Result<()>,
) -> Result<InOrder> {
    let header = journal.header(Purpose::Journal)?;
    let mut rows = InOrder::new();
    while let Some(record) = journal.next::<SweepRow>()? {
        if let Ok(row) = record
            && row.index < header.total
            && let Some(position) = header.shard.position(row.index)
            && !rows.has_seen(position)
        {
            rows.add(position, row, &mut visit)?;
        }
    }
    Ok(rows)
}

/// Holds each row until all those before it have come.
pub(crate) struct InOrder {
    due: u64,
    /// The rows are boxed, since a map moves its values about.
    early: BTreeMap<u64, Box<SweepRow>>,
    /// The frames that the early rows hold.
    early_frames: usize,
}

impl InOrder {
    fn new() -> Self {
        Self { due: 0, early: BTreeMap::new(), early_frames: 0 }
    }

    /// The first position that has not been taken out.
    fn due(&self) -> u64 {
        self.due
    }

    fn has_seen(&self, position: u64) -> bool {
        position < self.due || self.early.contains_key(&position)
    }

    /// Whether the run at this position may be begun. The one that is due always may, since the others wait for it.
    fn has_room_for(&self, position: u64) -> bool {
        position == self.due || (position < self.due + MAX_AHEAD && self.early_frames <= MAX_FRAMES_AHEAD)
    }

    /// The number of positions seen.
    fn count(&self) -> u64 {
        self.due + self.early.len() as u64
    }

    /// Adds a row at a new position, and visits those that are then due.
    fn add(&mut self, position: u64, row: SweepRow, mut visit: impl FnMut(&SweepRow) -> Result<()>) -> Result<()> {
        if position != self.due {
            self.early_frames += row.earlier_frames.len();
            self.early.insert(position, row.into());
            return Ok(());
        }
        self.due += 1;
        visit(&row)?;
        while let Some(row) = self.early.remove(&self.due) {
            self.due += 1;
            self.early_frames -= row.earlier_frames.len();
            visit(&row)?;
        }
        Ok(())
    }

    /// The rows that are left, in order, though with gaps.
    fn into_rest(self) -> impl Iterator<Item = SweepRow> {
        self.early.into_values().map(|row| *row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Adds a row, and returns the indices of those that were due.
    fn add(order: &mut InOrder, row: SweepRow) -> Vec<u64> {
        let mut due = Vec::new();
        let visit = |row: &SweepRow| {
            due.push(row.index);
            Ok(())
        };
        order.add(row.index, row, visit).unwrap();
        due
    }

    #[test]
    fn a_row_waits_for_those_before_it() {
        let mut order = InOrder::new();
        assert_eq!([1, 3, 0].map(|index| add(&mut order, SweepRow::new(index))), [vec![], vec![], vec![0, 1]]);
        assert_eq!([0, 2, 3].map(|position| order.has_seen(position)), [true, false, true]);
        assert_eq!(order.into_rest().collect::<Vec<_>>(), [SweepRow::new(3)]);
    }

    #[test]
    fn long_series_hold_back_all_runs_but_the_one_that_is_due() {
        let frame = serde_json::from_str(r#"{"generation":0,"population":0}"#).unwrap();
        let mut order = InOrder::new();
        add(&mut order, SweepRow { earlier_frames: vec![frame; MAX_FRAMES_AHEAD + 1], ..SweepRow::new(1) });
        assert_eq!([0, 2].map(|position| order.has_room_for(position)), [true, false]);
        add(&mut order, SweepRow::new(0));
        assert!(order.has_room_for(3));
    }
}
