//! Puts results that finish in any order back in theirs.

use std::collections::BTreeMap;
use std::io::BufRead;

use super::row::SweepSummary;
use crate::base::Result;
use crate::batch::journal::Journal;
use crate::batch::journal::records::{Header, Purpose, Reader};
use crate::batch::{Shard, SweepRow};
use crate::output::{Table, TableOutput};

/// Holds items until all before them have come.
pub(in crate::batch) struct InOrder<T> {
    due: u64,
    early: BTreeMap<u64, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self { due: 0, early: BTreeMap::new() }
    }

    /// The first position that has not been taken out.
    pub fn due(&self) -> u64 {
        self.due
    }

    pub fn has_seen(&self, position: u64) -> bool {
        position < self.due || self.early.contains_key(&position)
    }

    /// The number of positions seen.
    pub fn count(&self) -> u64 {
        self.due + self.early.len() as u64
    }

    /// Adds an item at a new position.
    pub fn push(&mut self, position: u64, item: T) {
        self.early.insert(position, item);
    }

    /// The item that is due, if it has come.
    pub fn pop(&mut self) -> Option<T> {
        let item = self.early.remove(&self.due)?;
        self.due += 1;
        Some(item)
    }

    /// The items that are left, in order, though with gaps.
    pub fn into_rest(self) -> impl Iterator<Item = T> {
        self.early.into_values()
    }
}

/// How far the work may get ahead of a slow run. It bounds the rows that wait in memory.
const MAX_AHEAD: u64 = 1 << 14;

/// What a worker is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assignment {
    /// Make the run with this index.
    Run(u64),
    /// Ask again, when an earlier run may have finished.
    Wait,
    Stop,
}

enum RowSink {
    /// Rows are written as soon as those before them are.
    Stream(Box<Table>),
    /// The output is made from the journal at the end, so a sweep that is killed leaves only that.
    Journal(Journal),
}

/// The state of one shard of a sweep, or of all of it.
pub(crate) struct SweepState {
    output: TableOutput,
    columns: &'static [&'static str],
    /// The first line of the output, if that is a shard.
    header: Option<Header>,
    sink: RowSink,
    /// The next position in the shard to hand out.
    next: u64,
    rows: InOrder<SweepRow>,
    /// The rows that have reached the output.
    summary: SweepSummary,
}

impl SweepState {
    /// Starts on `total` runs, or on the header's shard of them, less what is in the journal.
    pub fn new(
        total: u64,
        output: TableOutput,
        columns: &'static [&'static str],
        header: Option<Header>,
        journal: Option<Journal>,
    ) -> Result<Self> {
        let (rows, sink) = match journal {
            Some(journal) => (replay(journal.reader()?, |_| Ok(()))?, RowSink::Journal(journal)),
            None => (InOrder::new(), RowSink::Stream(create_table(&output, columns, header.as_ref())?.into())),
        };
        let summary = SweepSummary::new(header.as_ref().map_or(total, |header| header.shard.size(total)));
        Ok(Self { output, columns, header, sink, next: rows.due(), rows, summary })
    }

    fn shard(&self) -> Shard {
        self.header.as_ref().map_or(Shard::WHOLE, |header| header.shard)
    }

    pub fn total(&self) -> u64 {
        self.summary.total()
    }

    pub fn finished(&self) -> u64 {
        self.rows.count()
    }

    pub fn next_run(&mut self) -> Assignment {
        while self.rows.has_seen(self.next) {
            self.next += 1;
        }
        if self.next >= self.total() {
            Assignment::Stop
        } else if self.next >= self.rows.due() + MAX_AHEAD {
            Assignment::Wait
        } else {
            self.next += 1;
            Assignment::Run(self.shard().index(self.next - 1))
        }
    }

    /// Takes the row of a run that was handed out.
    pub fn finish_run(&mut self, row: SweepRow) -> Result<()> {
        if let RowSink::Journal(journal) = &self.sink {
            journal.append(&row)?;
        }
        self.rows.push(row.index / self.shard().count, row);
        while let Some(row) = self.rows.pop() {
            if let RowSink::Stream(table) = &mut self.sink {
                self.summary.count(&row);
                table.push(&row)?;
            }
        }
        match &mut self.sink {
            RowSink::Stream(table) => table.flush(),
            RowSink::Journal(_) => Ok(()),
        }
    }

    /// Completes the output with every finished row. The journal goes once it is of no more use.
    pub fn close(self) -> Result<SweepSummary> {
        let mut summary = self.summary;
        let (mut table, journal) = match self.sink {
            RowSink::Stream(table) => (*table, None),
            RowSink::Journal(journal) => {
                (create_table(&self.output, self.columns, self.header.as_ref())?, Some(journal))
            }
        };
        let mut write = |row: &SweepRow| {
            summary.count(row);
            table.push(row)
        };
        let rows = journal.as_ref().map_or(Ok(self.rows), |journal| replay(journal.reader()?, &mut write))?;
        rows.into_rest().try_for_each(|row| write(&row))?;
        table.finish()?;
        journal.map(if summary.finished() == summary.total() { Journal::remove } else { Journal::sync }).transpose()?;
        Ok(summary)
    }
}

/// A damaged record counts as a run that never finished, and so is made again.
pub(in crate::batch) fn replay(
    mut reader: Reader<impl BufRead>,
    mut visit: impl FnMut(&SweepRow) -> Result<()>,
) -> Result<InOrder<SweepRow>> {
    let (header, mut rows) = (reader.header(Purpose::Journal)?, InOrder::new());
    while let Some(record) = reader.next::<SweepRow>()? {
        let Some(row) = record.ok().filter(|row| row.index < header.total) else { continue };
        if let Some(position) = header.shard.position(row.index).filter(|position| !rows.has_seen(*position)) {
            rows.push(position, row);
        }
        while let Some(row) = rows.pop() {
            visit(&row)?;
        }
    }
    Ok(rows)
}

/// Starts a plain table of a sweep's rows, or a shard if there is a header for one.
pub(in crate::batch) fn create_table(
    output: &TableOutput,
    columns: &'static [&'static str],
    shard: Option<&Header>,
) -> Result<Table> {
    let mut table = output.create(columns)?.compact();
    shard.map_or(Ok(()), |header| table.push(header)).map(|()| table)
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_waits_for_those_before_it() {
        let mut order = InOrder::new();
        order.push(1, 'b');
        order.push(3, 'd');
        assert_eq!(order.pop(), None);
        order.push(0, 'a');
        assert_eq!([order.pop(), order.pop(), order.pop()], [Some('a'), Some('b'), None]);
        assert_eq!([0, 2, 3].map(|position| order.has_seen(position)), [true, false, true]);
        assert_eq!(order.into_rest().collect::<String>(), "d");
    }
}
