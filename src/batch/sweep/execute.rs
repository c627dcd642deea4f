//! A sweep that is ready, and how it is made.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::builder::SweepBuilder;
use super::combinations::Combinations;
use super::queue::{Assignment, SweepState};
use super::row::{SweepRow, SweepSummary};
use super::workers::{self, WorkQueue};
use crate::base::{Notice, Resources, Result};
use crate::batch::journal::Journal;
use crate::batch::journal::records::{Header, Purpose, Work};
use crate::batch::journal::settings::Settings;
use crate::batch::journal::shard::{Shard, shard_needs_seed};
use crate::output::TableOutput;
use crate::run::{Request, RunBuilder};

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
    pub(in crate::batch) plan: Combinations,
    output: TableOutput,
    journal: Option<PathBuf>,
    shard: Option<Shard>,
    resume: bool,
    renders: bool,
}

impl SweepBuilder {
    /// Reads the patterns, and checks all that can be known before the runs.
    ///
    /// # Errors
    ///
    /// If an output could not be written, or the settings are wrong for every run.
    pub fn build(&self) -> Result<Sweep> {
        let (path, format) = &self.output;
        let output = if self.shard.is_some() {
            TableOutput::for_shard(path, *format)?
        } else {
            TableOutput::new(path, *format)?
        };
        let journal = output.file().map(Journal::beside);
        if self.resume && journal.is_none() {
            return Err(Journal::needs_file());
        }
        let plan = Combinations::new(self, self.spare_seed(journal.as_deref())?)?;
        plan.check(output.file())?;
        let renders = !self.render.is_empty();
        Ok(Sweep { plan, output, journal, shard: self.shard, resume: self.resume, renders })
    }

    /// The seed of random starts that were given none.
    fn spare_seed(&self, journal: Option<&Path>) -> Result<Option<u64>> {
        let Request { start, resources, .. } = self.run.request();
        if !self.seeds.is_empty() || !self.patterns.is_empty() || !start.parts.is_empty() {
            return Ok(None);
        }
        if self.shard.is_some() {
            return Err(shard_needs_seed());
        }
        let earlier = journal.filter(|_| self.resume).and_then(Journal::seed_in);
        earlier.map_or_else(|| start.soup.seed_or_draw(resources), Ok).map(Some)
    }
}

impl Sweep {
    /// A builder whose runs are like `run` in all that is not swept.
    pub fn builder(run: RunBuilder) -> SweepBuilder {
        SweepBuilder::new(run)
    }

    /// Makes the runs, and returns their rows in place of writing them.
    ///
    /// # Errors
    ///
    /// If the files of a run cannot be written. Any other failure of a run is in its row.
    pub fn rows(&self) -> Result<Vec<SweepRow>> {
        let queue = InMemory {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            total: self.plan.total(),
            next: 0.into(),
            rows: Mutex::default(),
        };
        workers::work(&self.plan, &queue)?;
        let mut rows = queue.rows.into_inner().unwrap_or_else(PoisonError::into_inner);
        rows.sort_unstable_by_key(|row| row.index);
        Ok(rows)
    }

    /// Makes the runs, and writes their rows to the output. After an interrupt it has those that are finished.
    ///
    /// # Errors
    ///
    /// If a write fails, or the journal is another sweep's. A run's own failure is in its row, and in the summary.
    pub fn execute(&self) -> Result<SweepSummary> {
        self.execute_by(|queue| workers::work(&self.plan, queue))
    }

    /// The journal, if an unfinished sweep has left one.
    pub fn journal(&self) -> Option<&Path> {
        self.journal.as_deref().filter(|journal| journal.exists())
    }

    /// Keeps the journal and writes the output, while `work` gets the runs made.
    pub(in crate::batch) fn execute_by(&self, work: impl FnOnce(&dyn WorkQueue) -> Result<()>) -> Result<SweepSummary> {
        let queue = Recorded { state: Mutex::new(self.open_state()?), resources: &self.plan.resources };
        work(&queue)?;
        queue.state.into_inner().unwrap_or_else(PoisonError::into_inner).close()
    }

    fn open_state(&self) -> Result<SweepState> {
        let (total, is_stored) = (self.plan.total(), self.shard.is_some() || self.journal.is_some());
        let settings = if is_stored { self.plan.settings()? } else { Settings::default() };
        let shard = self.shard.map(|shard| Header::new(Purpose::Shard, Work::Sweep, shard, total, settings.clone()));
        let open = |path: &Path| -> Result<Journal> {
            // A shard that is done has no journal, but its header tells whether its rows will serve.
            let done =
                self.output.file().zip(shard.as_ref()).filter(|_| self.resume && !self.renders && !path.exists());
            let header = Header::new(
                Purpose::Journal,
                Work::Sweep,
                self.shard.unwrap_or(Shard::WHOLE),
                total,
                self.plan.with_pictures(settings),
            );
            let journal = Journal::start(path, header, self.resume, &self.plan.resources)?;
            if let Some(mut shard) = done.and_then(|(file, header)| header.read_same(file)) {
                while let Some(Ok(row)) = shard.next::<SweepRow>()? {
                    journal.append(&row)?;
                }
            }
            Ok(journal)
        };
        let journal = self.journal.as_deref().map(open).transpose()?;
        let state = SweepState::new(total, self.output.clone(), self.plan.columns(), shard, journal)?;
        if self.resume {
            self.plan.resources.notify(Notice::note(format_args!(
                "{} of {} runs are finished already",
                state.finished(),
                state.total()
            )));
        }
        Ok(state)
    }
}

/// The queue of a sweep that writes its rows.
struct Recorded<'a> {
    state: Mutex<SweepState>,
    resources: &'a Resources,
}

impl WorkQueue for Recorded<'_> {
    fn next_run(&self) -> Result<Assignment> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.resources.report(state.finished() as f64, state.total() as f64, "runs");
        Ok(state.next_run())
    }

    fn finish_run(&self, row: SweepRow) -> Result<()> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).finish_run(row)
    }
}

/// The queue of a sweep that keeps its rows.
struct InMemory {
    shard: Shard,
    total: u64,
    next: AtomicU64,
    rows: Mutex<Vec<SweepRow>>,
}

impl WorkQueue for InMemory {
    fn next_run(&self) -> Result<Assignment> {
        let position = self.next.fetch_add(1, Ordering::Relaxed);
        Ok(if position < self.shard.size(self.total) {
            Assignment::Run(self.shard.index(position))
        } else {
            Assignment::Stop
        })
    }

    fn finish_run(&self, row: SweepRow) -> Result<()> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner).push(row);
        Ok(())
    }
}
