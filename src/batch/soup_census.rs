//! A census of a number of soups, or of one shard of them, with its journal and its output.
//!
//! The soups are counted in rounds. After each round, the journal gets all the counts so far and the soups that are
//! left, so a census that is killed loses only the round under way.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::journal::{Header, Journal, Purpose, Shard, Work, shard_needs_seed};
use crate::analysis::{Census, Counts, PartialCensus, SoupSearch};
use crate::base::files::JobFiles;
use crate::base::{Notice, Progress, Result};
use crate::output::{Table, TableFormat, TableOutput};
use crate::run::{Request, RunBuilder, Settings, rule_inputs};

/// A round should take this share of the time so far, within the two bounds. Then a long census loses little if it is
/// killed, and its journal stays short.
const ROUNDS_IN_TIME_SO_FAR: u32 = 32;
const SHORTEST_ROUND: Duration = Duration::from_secs(1);
const LONGEST_ROUND: Duration = Duration::from_secs(600);

/// The soups in the first round. Each later round is sized by the rate of the one before it.
const FIRST_ROUND_SOUPS: u64 = 64;
/// A round has at most this many times the soups of the one before it, whose rate may have been luck.
const MAX_ROUND_GROWTH: f64 = 16.0;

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
    /// The first line of the output, if that is a shard. The journal's is made from it.
    header: Header,
    is_shard: bool,
    journal: Option<PathBuf>,
    resumes: bool,
    /// Whether the file in the output's place is one that an interrupt of this census has left.
    owns_older: AtomicBool,
}

impl SoupCensus {
    /// The first `soups` of [`RunBuilder::soup_search`]. The output is as [`TableOutput::new`] takes it.
    ///
    /// # Errors
    ///
    /// If the output could not be written or is a file of the rule, a shard has no seed, or as
    /// [`RunBuilder::soup_search`].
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
            Some(_) if is_unseeded(run) => return Err(shard_needs_seed()),
            Some(_) => TableOutput::for_shard(path.as_ref(), format)?,
            None => TableOutput::new(path, format)?,
        };
        let search = run.soup_search()?;
        JobFiles::reading(rule_inputs(&Ok(search.rule().clone()))).writing(Journal::destinations(&output))?;
        let settings = Settings::default()
            .with("soups", Some(soups))
            .with("rule", Some(search.rule().name()))
            .with_rule_files([&**search.rule()])
            .with("seed", soup.hashsoup.is_none().then(|| search.seed()))
            .with("hashsoup", soup.hashsoup.as_ref())
            .with("samples", Some(*samples).filter(|samples| *samples > 0))
            .with("density", Some(soup.density))
            .with_soup_area(soup)
            .with("topology", search.board().suffix())
            .with("gens", Some(goal.search_limit()));
        let header = Header::new(Purpose::Shard, Work::Census, shard.unwrap_or(Shard::WHOLE), soups, settings);
        let soups = header.shard.slice(&(0..soups));
        let journal = output.file().map(Journal::beside);
        Ok(Self {
            search,
            soups,
            output,
            header,
            is_shard: shard.is_some(),
            journal,
            resumes: false,
            owns_older: false.into(),
        })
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
        let mut run = run.clone();
        if is_unseeded(&run)
            && let Some(earlier) = Journal::seed_in(&Journal::beside(path.as_ref()))
        {
            run = run.seed(earlier);
        }
        let job = Self::new(&run, soups, shard, path, format)?;
        if job.journal.is_none() {
            return Err(Journal::needs_file());
        }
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

    /// Writes a census of these soups to the output. If it is complete, the journal is deleted. If not, an older file
    /// in the output's place is left as it is, and the counts are in the [journal](SoupCensus::journal).
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn write(&self, census: &Census) -> Result<()> {
        let is_complete = census.starts() == self.total();
        let owns_older = self.owns_older.load(Ordering::Relaxed);
        if !is_complete && Journal::spares_older(&self.output, owns_older, self.search.resources()) {
            return Ok(());
        }
        self.fill(self.output.create(census.columns())?, census)?.finish()?;
        if is_complete && let Some(path) = self.journal() {
            Journal::open(path, self.journal_header())?.remove()?;
        }
        Ok(())
    }

    /// The journal, if an unfinished census has left one.
    pub fn journal(&self) -> Option<&Path> {
        self.journal.as_deref().filter(|journal| journal.exists())
    }

    /// Keeps the journal, while `count` counts each round's soups on this many `ranks`.
    pub(super) fn count_by(
        &self,
        ranks: usize,
        mut count: impl FnMut(&SoupSearch, Range<u64>) -> Result<PartialCensus>,
    ) -> Result<Census> {
        let resources = self.search.resources();
        // Counting no soups at all makes a search that cannot run fail here: once, and before it has a journal.
        let nothing = self.search.run_partly(0..0)?;
        let journal = match &self.journal {
            Some(path) => Some(Journal::start(path, self.journal_header(), self.resumes, resources)?),
            None => None,
        };
        let earlier = match &journal {
            Some(journal) if self.resumes => self.earlier_work(journal)?,
            _ => PartialCensus::of(self.soups.clone()),
        };
        let mut progress = earlier.joined(nothing);
        if self.resumes && self.output.meets_content() {
            let census = self.search.census_of(progress.counts.clone())?;
            let owns_older = self.output.holds(census.columns(), |table| self.fill(table, &census))?;
            self.owns_older.store(owns_older, Ordering::Relaxed);
        }

        let began = Instant::now();
        // Without a journal there is nothing to record, so one round takes all the soups.
        let mut round_soups = if journal.is_some() { FIRST_ROUND_SOUPS } else { u64::MAX };
        while !resources.is_interrupted()
            && let Some(left) = progress.left.last_mut()
        {
            let soups = left.start..left.end.min(left.start.saturating_add(round_soups));
            left.start = soups.end;
            let round_began = Instant::now();
            let counted = count(&self.search_for_round(progress.counts.starts, ranks), soups)?;
            progress = progress.joined(counted);
            if let Some(journal) = &journal {
                journal.append(&progress)?;
            }
            let next_round = (began.elapsed() / ROUNDS_IN_TIME_SO_FAR).clamp(SHORTEST_ROUND, LONGEST_ROUND);
            let growth = next_round.div_duration_f64(round_began.elapsed()).min(MAX_ROUND_GROWTH);
            round_soups = (round_soups as f64 * growth).ceil() as u64;
        }

        if !progress.left.is_empty()
            && let Some(journal) = journal
        {
            journal.sync()?;
        }
        self.search.census_of(progress.counts)
    }

    /// Puts a census into an empty table: as a shard, or as its rows.
    fn fill(&self, mut table: Table, census: &Census) -> Result<Table> {
        if self.is_shard {
            table = table.compact();
            table.push(&self.header)?;
            table.push(&census.counts)?;
        } else {
            table.push_census(census)?;
        }
        Ok(table)
    }

    /// The search for a round that starts when `done` soups are. It reports the progress of the whole census, and takes
    /// every rank to have come as far as this one.
    fn search_for_round(&self, done: u64, ranks: usize) -> SoupSearch {
        let whole = self.search.resources().clone();
        let total = self.total() as f64;
        let report = move |own: &Progress| whole.report(done as f64 + own.done * ranks as f64, total, own.unit);
        self.search.clone().with_resources(self.search.resources().clone().on_progress(report))
    }

    /// How far the census had come when it stopped, by its journal or else by a finished shard in the output's place.
    /// The user is told.
    fn earlier_work(&self, journal: &Journal) -> Result<PartialCensus> {
        let adds_up = |progress: &PartialCensus| progress.accounts_for(&self.soups);
        let progress = journal
            .last(adds_up)?
            .or_else(|| self.finished_shard().filter(adds_up))
            .unwrap_or_else(|| PartialCensus::of(self.soups.clone()));
        let note = format!("{} of {} soups are finished already", progress.counts.starts, self.total());
        self.search.resources().notify(Notice::note(note));
        Ok(progress)
    }

    /// The counts in the output, if it is this job's shard.
    fn finished_shard(&self) -> Option<PartialCensus> {
        let mut shard = self.header.read_same(self.output.file()?)?;
        let Ok(Some(Ok(counts))) = shard.next::<Counts>() else { return None };
        Some(PartialCensus { counts, left: Vec::new() })
    }

    fn journal_header(&self) -> Header {
        self.header.clone().for_journal()
    }

    fn total(&self) -> u64 {
        self.soups.end - self.soups.start
    }
}

impl fmt::Debug for SoupCensus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SoupCensus")
            .field("soups", &self.soups)
            .field("settings", &self.header.settings)
            .field("output", &self.output)
            .field("resumes", &self.resumes)
            .finish_non_exhaustive()
    }
}

/// Whether the soups would follow from a seed that is drawn afresh.
fn is_unseeded(run: &RunBuilder) -> bool {
    let soup = &run.request().start.soup;
    soup.seed.is_none() && soup.hashsoup.is_none()
}
