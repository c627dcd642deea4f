//! A census of this many soups, or of one shard of them, with its output.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::journal::Journal;
use super::journal::records::{Header, Purpose, Work};
use super::journal::settings::Settings;
use super::journal::shard::{Shard, shard_needs_seed};
use crate::analysis::{Census, Counts, PartialCensus, SoupSearch};
use crate::base::{Notice, Progress, Result};
use crate::output::{TableFormat, TableOutput};
use crate::run::{Request, RunBuilder};

/// The time between two records of the journal is a 32nd of that so far, within these bounds.
const RECORD_INTERVALS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(600)];

/// A [`SoupSearch`] over a number of soups, whose census is written as a table or as a shard.
/// Until it is complete, a journal lies beside a file that it goes to.
///
/// ```
/// use life::{Run, SoupCensus};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("part.jsonl");
/// let job = SoupCensus::new(&Run::builder().seed(1), 100, Some("1/4".parse()?), &path, None)?;
/// let census = job.count()?;
/// assert_eq!(census.starts(), 25);
/// job.write(&census)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SoupCensus {
    search: SoupSearch,
    /// The indices of the soups to run.
    soups: Range<u64>,
    output: TableOutput,
    header: Header,
    is_shard: bool,
    journal: Option<PathBuf>,
    resumes: bool,
}

impl SoupCensus {
    /// The first `soups` of [`RunBuilder::soup_search`]. The output is as [`TableOutput::new`] takes it.
    ///
    /// # Errors
    ///
    /// If the output could not be written, a shard has no seed, or as [`RunBuilder::soup_search`].
    pub fn new(
        run: &RunBuilder,
        soups: u64,
        shard: Option<Shard>,
        path: impl AsRef<Path>,
        format: Option<TableFormat>,
    ) -> Result<Self> {
        let Request { start, goal, samples, .. } = run.request();
        let soup = &start.soup;
        let output = match shard {
            Some(_) if soup.seed.is_none() && soup.hashsoup.is_none() => return Err(shard_needs_seed()),
            Some(_) => TableOutput::for_shard(path.as_ref(), format)?,
            None => TableOutput::new(path, format)?,
        };
        let search = run.soup_search()?;
        let settings = Settings::default()
            .with("soups", Some(soups))
            .with("rule", Some(search.rule().name()))
            .with_rule_files([&**search.rule()].into_iter())
            .with("seed", soup.hashsoup.is_none().then(|| search.seed()))
            .with("hashsoup", soup.hashsoup.as_ref())
            .with("samples", Some(*samples).filter(|samples| *samples > 0))
            .with("density", Some(soup.density))
            .with_soup_area(soup)
            .with("gens", Some(goal.search_limit()));
        let header = Header::new(Purpose::Shard, Work::Census, shard.unwrap_or(Shard::WHOLE), soups, settings);
        let (soups, journal) = (header.shard.slice(&(0..soups)), output.file().map(Journal::beside));
        Ok(Self { search, soups, output, header, is_shard: shard.is_some(), journal, resumes: false })
    }

    /// As [`SoupCensus::new`], but goes on from the journal, if there is one. Its seed serves if none is set.
    ///
    /// # Errors
    ///
    /// As [`SoupCensus::new`], or if the output is no file.
    pub fn resume(
        run: &RunBuilder,
        soups: u64,
        shard: Option<Shard>,
        path: impl AsRef<Path>,
        format: Option<TableFormat>,
    ) -> Result<Self> {
        let soup = &run.request().start.soup;
        let is_unseeded = soup.seed.is_none() && soup.hashsoup.is_none();
        let earlier = Journal::seed_in(&Journal::beside(path.as_ref())).filter(|_| is_unseeded);
        let job = Self::new(&earlier.into_iter().fold(run.clone(), RunBuilder::seed), soups, shard, path, format)?;
        job.journal.as_ref().ok_or_else(Journal::needs_file)?;
        Ok(Self { resumes: true, ..job })
    }

    /// Runs the soups. After an interrupt, the census has those that are done.
    ///
    /// # Errors
    ///
    /// As [`SoupSearch::run`], or if the journal is another job's or cannot be written.
    pub fn count(&self) -> Result<Census> {
        self.count_by(1, SoupSearch::run_partly)
    }

    /// Writes a census of these soups to the output. If it is complete, the journal goes.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn write(&self, census: &Census) -> Result<()> {
        if self.is_shard {
            let mut table = self.output.create(&[])?.compact();
            table.push(&self.header)?;
            table.push(&census.counts)?;
            table.finish()?;
        } else {
            self.output.write_census(census)?;
        }
        let spent = self.journal().filter(|_| census.starts() == self.total());
        spent.map_or(Ok(()), |path| Journal::open(path, self.journal_header())?.remove())
    }

    /// The journal, if an unfinished census has left one.
    pub fn journal(&self) -> Option<&Path> {
        self.journal.as_deref().filter(|journal| journal.exists())
    }

    /// Keeps the journal, while `run` gets soups counted by this many `ranks`.
    pub(super) fn count_by(
        &self,
        ranks: usize,
        run: impl Fn(&SoupSearch, Range<u64>) -> Result<PartialCensus>,
    ) -> Result<Census> {
        // A search that cannot run should fail once, and before it has a journal.
        let resources = self.search.resources();
        let nothing = self.search.run_partly(0..0)?;
        let (journal, earlier) = self.open_journal()?.unzip();
        let mut progress = earlier.flatten().unwrap_or(PartialCensus::of(self.soups.clone())).joined(nothing);
        let (began, mut most) = (Instant::now(), if journal.is_some() { 64 } else { u64::MAX });
        while let Some(left) = progress.left.last_mut().filter(|_| !resources.is_interrupted()) {
            let soups = left.start..left.end.min(left.start.saturating_add(most));
            left.start = soups.end;
            let (whole, before, total) = (resources.clone(), progress.counts.starts, self.total());
            let report =
                move |own: &Progress| whole.report(before as f64 + own.done * ranks as f64, total as f64, own.unit);
            let started = Instant::now();
            progress = progress
                .joined(run(&self.search.clone().with_resources(resources.clone().on_progress(report)), soups)?);
            journal.iter().try_for_each(|journal| journal.append(&progress))?;
            let interval = (began.elapsed() / 32).clamp(RECORD_INTERVALS[0], RECORD_INTERVALS[1]);
            most = (most as f64 * interval.div_duration_f64(started.elapsed()).min(16.0)).ceil() as u64;
        }
        journal.filter(|_| !progress.left.is_empty()).map(Journal::sync).transpose()?;
        self.search.census_of(progress.counts)
    }

    /// The journal, if there is to be one, and how far it or a finished shard has come.
    fn open_journal(&self) -> Result<Option<(Journal, Option<PartialCensus>)>> {
        let Some((path, file)) = self.journal.as_deref().zip(self.output.file()) else { return Ok(None) };
        let journal = Journal::start(path, self.journal_header(), self.resumes, self.search.resources())?;
        if !self.resumes {
            return Ok(Some((journal, None)));
        }
        let finished = || {
            let counts = self.header.read_same(file)?.next::<Counts>().ok()??.ok()?;
            Some(PartialCensus { counts, left: Vec::new() })
        };
        let adds_up = |progress: &PartialCensus| progress.accounts_for(&self.soups);
        let progress = journal.last(adds_up)?.or_else(|| finished().filter(adds_up));
        let done = progress.as_ref().map_or(0, |progress| progress.counts.starts);
        self.search
            .resources()
            .notify(Notice::note(format_args!("{done} of {} soups are finished already", self.total())));
        Ok(Some((journal, progress)))
    }

    fn journal_header(&self) -> Header {
        self.header.clone().for_journal()
    }

    fn total(&self) -> u64 {
        self.soups.end - self.soups.start
    }
}
