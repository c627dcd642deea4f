//! A sweep that is ready, and how it is carried out.

use std::fmt;
use std::path::{Path, PathBuf};

use super::combinations::Combinations;
use super::queue::{CollectingQueue, RowTable, WorkQueue, WritingQueue};
use super::row::{SweepRow, SweepSummary};
use super::workers;
use crate::base::{Notice, Result};
use crate::batch::journal::{Header, Journal, Purpose, Shard, Work};
use crate::output::TableOutput;
use crate::run::Settings;

/// A run for each combination of settings, in parallel, and a row for each run.
///
/// ```
/// use life::{Run, Sweep};
///
/// let sweep = Sweep::builder(Run::builder().width(32).generations(50)).rule("B3/S23..B36/S23").seeds(1..=10).build()?;
/// let rows = sweep.rows()?;
/// assert_eq!((rows.len(), rows[10].rule.as_deref()), (20, Some("B36/S23")));
/// # Ok::<(), life::Error>(())
/// ```
pub struct Sweep {
    combinations: Combinations,
    output: TableOutput,
    /// Where the journal lies, if the output is a file.
    journal: Option<PathBuf>,
    shard: Option<Shard>,
    resumes: bool,
}

impl Sweep {
    pub(super) fn new(combinations: Combinations, output: TableOutput, shard: Option<Shard>, resumes: bool) -> Self {
        Self { combinations, journal: output.file().map(Journal::beside), output, shard, resumes }
    }

    /// Makes the runs, and returns their rows in place of writing them.
    ///
    /// # Errors
    ///
    /// If the files of a run cannot be written. Any other failure of a run is in its row.
    pub fn rows(&self) -> Result<Vec<SweepRow>> {
        let queue = CollectingQueue::new(self.shard.unwrap_or(Shard::WHOLE), self.combinations.total());
        workers::work(&self.combinations, &queue)?;
        Ok(queue.into_rows())
    }

    /// Makes the runs, and writes their rows to the output. After an interrupt it has those that are finished, unless
    /// an older file is in its place. That is left as it is, and the rows are in the [journal](Sweep::journal).
    ///
    /// # Errors
    ///
    /// If a write fails, or the journal is another sweep's. A run's own failure is in its row, and in the summary.
    pub fn execute(&self) -> Result<SweepSummary> {
        self.execute_by(workers::work)
    }

    /// The journal, if an unfinished sweep has left one.
    pub fn journal(&self) -> Option<&Path> {
        self.journal.as_deref().filter(|journal| journal.exists())
    }

    /// Keeps the journal and writes the output, while `work` makes the runs that the queue hands out: on this process's
    /// threads, or on the ranks of a cluster.
    pub(crate) fn execute_by(
        &self,
        work: impl FnOnce(&Combinations, &dyn WorkQueue) -> Result<()>,
    ) -> Result<SweepSummary> {
        let queue = self.open_queue()?;
        work(&self.combinations, &queue)?;
        queue.close()
    }

    fn open_queue(&self) -> Result<WritingQueue> {
        let total = self.combinations.total();
        // Working out the settings means a digest of every pattern, so it is left out if nothing stores them.
        let is_stored = self.shard.is_some() || self.journal.is_some();
        let settings = if is_stored { self.combinations.settings()? } else { Settings::default() };
        let table = RowTable {
            output: self.output.clone(),
            layout: self.combinations.layout().clone(),
            shard: self.shard.map(|shard| Header::new(Purpose::Shard, Work::Sweep, shard, total, settings.clone())),
        };
        let journal = match &self.journal {
            Some(path) => Some(self.open_journal(path, settings, table.shard.as_ref())?),
            None => None,
        };
        let resources = self.combinations.resources();
        let queue = WritingQueue::new(total, table, journal, resources)?;
        if self.resumes {
            let note = format!("{} of {} runs are finished already", queue.finished(), queue.total());
            resources.notify(Notice::note(note));
        }
        Ok(queue)
    }

    /// Starts the journal, or goes on with it. `shard` is the header of the output, if that is a shard.
    fn open_journal(&self, path: &Path, settings: Settings, shard: Option<&Header>) -> Result<Journal> {
        let had_journal = path.exists();
        let header = Header::new(
            Purpose::Journal,
            Work::Sweep,
            self.shard.unwrap_or(Shard::WHOLE),
            self.combinations.total(),
            self.combinations.with_pictures(settings),
        );
        let journal = Journal::start(path, header, self.resumes, self.combinations.resources())?;

        // A shard that is done has no journal any more, but if its header is this job's, its rows serve as well. That
        // header says nothing of pictures, so a sweep that renders cannot know that they exist, and starts anew.
        if self.resumes
            && !had_journal
            && !self.combinations.renders()
            && let Some((header, file)) = shard.zip(self.output.file())
            && let Some(mut finished) = header.read_same(file)
        {
            while let Some(Ok(row)) = finished.next::<SweepRow>()? {
                journal.append(&row)?;
            }
        }
        Ok(journal)
    }
}

impl fmt::Debug for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sweep")
            .field("runs", &self.combinations.total())
            .field("output", &self.output)
            .field("shard", &self.shard)
            .field("resumes", &self.resumes)
            .finish_non_exhaustive()
    }
}
