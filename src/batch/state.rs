//! Which runs of a sweep are done, and where their rows go.

use super::journal::Journal;
use super::order::InOrder;
use super::records::Header;
use super::summary::SweepSummary;
use super::{Shard, SweepRow};
use crate::base::Result;
use crate::output::{Table, TableOutput};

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
            Some(journal) => (journal.replay(|_| Ok(()))?, RowSink::Journal(journal)),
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
        let rows = journal.as_ref().map_or(Ok(self.rows), |journal| journal.replay(&mut write))?;
        rows.into_rest().try_for_each(|row| write(&row))?;
        table.finish()?;
        journal.map(if summary.finished() == summary.total() { Journal::remove } else { Journal::sync }).transpose()?;
        Ok(summary)
    }
}

/// Starts a plain table of a sweep's rows, or a shard if there is a header for one.
pub(super) fn create_table(
    output: &TableOutput,
    columns: &'static [&'static str],
    shard: Option<&Header>,
) -> Result<Table> {
    let mut table = output.create(columns)?.compact();
    shard.map_or(Ok(()), |header| table.push(header)).map(|()| table)
}
