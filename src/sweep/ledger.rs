//! Hands a sweep's runs out, and takes their rows in.

use super::order::InOrder;
use super::table::Table;
use super::{Header, Journal, Row, Shard, Target};
use crate::error::{Error, Result};

/// How far the work may get ahead of a slow run. It bounds the rows that wait in memory.
const MOST_AHEAD: u64 = 1 << 14;

/// What a worker is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// Make the run with this index.
    Run(u64),
    /// Ask again, when an earlier run may have finished.
    Wait,
    Stop,
}

/// How far a sweep or a merge has come.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub wanted: u64,
    pub finished: u64,
    failed: u64,
    /// The index and the error of the first row that has one.
    first_failure: Option<(u64, String)>,
}

impl Tally {
    pub(super) fn new(wanted: u64) -> Self {
        Self { wanted, finished: 0, failed: 0, first_failure: None }
    }

    /// An error if all runs were made and some of them failed.
    pub fn into_result(self) -> Result<()> {
        let Self { wanted, finished, failed, first_failure } = self;
        first_failure.filter(|_| finished == wanted).map_or(Ok(()), |(index, error)| {
            Err(Error::input(format!(
                "{failed} of {wanted} runs failed, as the error column tells; run {index}: {error}"
            )))
        })
    }

    pub(super) fn count(&mut self, row: &Row) {
        self.finished += 1;
        if let Some(error) = &row.error {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| (row.index, error.clone()));
        }
    }
}

enum Sink {
    /// Rows are written as soon as those before them are.
    Stream(Table),
    /// The output is made from the journal at the end, so a sweep that is killed leaves only that.
    Journal(Journal),
}

/// The state of one shard of a sweep, or of all of it.
pub(crate) struct Ledger {
    target: Target,
    /// The first line of the output, if that is a shard.
    header: Option<Header>,
    sink: Sink,
    /// The next position in the shard to hand out.
    next: u64,
    rows: InOrder<Row>,
    /// The rows that have reached the output.
    tally: Tally,
}

impl Ledger {
    /// Starts on `total` runs, or on the header's shard of them, less what is in the journal.
    pub fn new(total: u64, target: Target, header: Option<Header>, journal: Option<Journal>) -> Result<Self> {
        let (rows, sink) = match journal {
            Some(journal) => (journal.replay(|_| Ok(()))?, Sink::Journal(journal)),
            None => (InOrder::new(), Sink::Stream(Table::create(&target, header.as_ref())?)),
        };
        let tally = Tally::new(header.as_ref().map_or(total, |header| header.shard.size(total)));
        Ok(Self { target, header, sink, next: rows.due(), rows, tally })
    }

    fn shard(&self) -> Shard {
        self.header.as_ref().map_or(Shard::WHOLE, |header| header.shard)
    }

    pub fn wanted(&self) -> u64 {
        self.tally.wanted
    }

    pub fn finished(&self) -> u64 {
        self.rows.count()
    }

    pub fn hand_out(&mut self) -> Turn {
        while self.rows.has_seen(self.next) {
            self.next += 1;
        }
        if self.next >= self.wanted() {
            Turn::Stop
        } else if self.next >= self.rows.due() + MOST_AHEAD {
            Turn::Wait
        } else {
            self.next += 1;
            Turn::Run(self.shard().index(self.next - 1))
        }
    }

    /// Takes the row of a run that was handed out.
    pub fn hand_in(&mut self, row: Row) -> Result<()> {
        if let Sink::Journal(journal) = &self.sink {
            journal.append(&row)?;
        }
        self.rows.push(row.index / self.shard().count, row);
        while let Some(row) = self.rows.pop() {
            if let Sink::Stream(table) = &mut self.sink {
                self.tally.count(&row);
                table.push(&row)?;
            }
        }
        match &mut self.sink {
            Sink::Stream(table) => table.flush(),
            Sink::Journal(_) => Ok(()),
        }
    }

    /// Completes the output with every finished row. The journal goes once it is of no more use.
    pub fn close(self) -> Result<Tally> {
        let mut tally = self.tally;
        let (mut table, journal) = match self.sink {
            Sink::Stream(table) => (table, None),
            Sink::Journal(journal) => (Table::create(&self.target, self.header.as_ref())?, Some(journal)),
        };
        let mut write = |row: &Row| {
            tally.count(row);
            table.push(row)
        };
        let rows = journal.as_ref().map_or(Ok(self.rows), |journal| journal.replay(&mut write))?;
        rows.into_rest().try_for_each(|row| write(&row))?;
        table.commit()?;
        journal.filter(|_| tally.finished == tally.wanted).map(Journal::remove).transpose()?;
        Ok(tally)
    }
}
