//! The checkpoint of a long run: a macrocell file beside its first output, from which the run can be resumed.
//!
//! It is an ordinary pattern file, with one more comment that records the run's settings and how long its rows are. The
//! rows themselves are copied to files beside it. Those are put on the disk first, and the checkpoint replaces the one
//! before it in a single step, so whenever the run is killed, the files agree.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::rows::{EarlierRows, Rows};
use crate::base::digest::Digest;
use crate::base::files::{OutputFile, set_aside, with_suffix};
use crate::base::{Cause, Count, Error, Notice, Resources, Result};
use crate::format::PatternFormat;
use crate::output::{Output, OutputRequest, describe_pictures, write_pattern};
use crate::pattern::{Configuration, Pattern};
use crate::run::goal::{Goal, StopCondition};
use crate::run::settings::{SEED, Settings};
use crate::simulation::{Snapshot, View};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(60);

/// Writing checkpoints takes at most one part in this many of a run's time.
const PARTS_OF_TIME: u32 = 50;

/// The version of the record. Journals and shards have the same one.
const VERSION: u32 = 2;

/// What was asked of a run's checkpoints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckpointOptions {
    /// Zero means that none is written.
    pub interval: Duration,
    pub resumes: bool,
}

impl Default for CheckpointOptions {
    fn default() -> Self {
        Self { interval: DEFAULT_INTERVAL, resumes: false }
    }
}

/// What a checkpoint holds beside its cells.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    settings: Settings,
    /// For each output of rows, how many bytes of its copy belong to the checkpoint; `None` if it has no copy.
    rows: Vec<Option<u64>>,
}

/// A checkpoint that an earlier run has left.
pub(in crate::run) struct EarlierCheckpoint {
    path: PathBuf,
    cells: Pattern,
    record: Record,
}

impl EarlierCheckpoint {
    /// Reads the checkpoint of a run with these outputs, if there is one.
    pub fn read(outputs: &[Output]) -> Result<Option<Self>> {
        let Some(path) = place(outputs) else {
            return Err(Error::usage("resuming needs a file as an output, since the checkpoint lies beside it"));
        };
        if !path.exists() {
            return Ok(None);
        }
        let cells = Pattern::read(&path)?;
        let refusal = |message: &str| Error::input(message).in_file(path.display()).because(Cause::NotResumable);
        let text = cells.source.checkpoint.as_deref().ok_or_else(|| refusal("this pattern is no run's checkpoint"))?;
        let version =
            serde_json::from_str::<serde_json::Value>(text).ok().and_then(|record| record["version"].as_u64());
        if version.is_some_and(|version| version > VERSION.into()) {
            return Err(refusal("a later release of life wrote this checkpoint"));
        }
        let record = serde_json::from_str(text).map_err(|_| refusal("the checkpoint's record is damaged"))?;
        Ok(Some(Self { path, cells, record }))
    }

    /// The seed of the earlier run's random start or of its chances, which may have been drawn.
    pub fn seed(&self) -> Option<u64> {
        let settings = &self.record.settings;
        self.cells.notes.seed.filter(|_| settings.get("pattern").is_none() || settings.get(SEED).is_some())
    }
}

/// Writes the checkpoints of one run.
pub(in crate::run) struct Checkpoints {
    path: PathBuf,
    settings: Settings,
    /// For each output of rows, the file that they are copied to, and how many bytes are there.
    copies: Vec<(PathBuf, u64)>,
    interval: Duration,
    /// When the next checkpoint is to be written, or `None` for never.
    due: Option<Instant>,
    /// Whether this run has a checkpoint on the disk.
    exists: bool,
    /// The generation that a new checkpoint must lie beyond to be worth more than the one on the disk.
    best: Option<Count>,
    is_resumed: bool,
    has_warned: bool,
}

impl Checkpoints {
    /// The checkpoints of a run that has not begun, or `None` if no output is a file.
    pub fn new(
        options: CheckpointOptions,
        start: &Configuration,
        goal: &Goal,
        request: &OutputRequest,
        outputs: &[Output],
    ) -> Option<Self> {
        let path = place(outputs)?;
        Some(Self {
            copies: copies_of_rows(&path, outputs).map(|copy| (copy, 0)).collect(),
            path,
            settings: settings_of(start, goal, request, outputs),
            interval: options.interval,
            due: None,
            exists: false,
            best: None,
            is_resumed: false,
            has_warned: false,
        })
    }

    /// Goes on from an earlier checkpoint. It gives the start at that generation, and the rows up to it.
    pub fn resume(
        &mut self,
        earlier: EarlierCheckpoint,
        start: &Configuration,
        goal: &Goal,
        outputs: &[Output],
    ) -> Result<(Configuration, Vec<EarlierRows>)> {
        let EarlierCheckpoint { path, mut cells, record } = earlier;
        if let Some(difference) = record.settings.difference(&self.settings) {
            return Err(difference
                .into_error("the checkpoint is from a run with other settings: there")
                .in_file(path.display()));
        }
        let refusal = |reason: &str| {
            let message = format!("this run cannot go on from its checkpoint, since {reason}");
            Error::usage(message).in_file(path.display()).because(Cause::NotResumable)
        };
        if goal.stop == StopCondition::Loop
            || outputs.iter().any(|output| !output.has_rows() && output.wants_every_frame())
        {
            return Err(refusal("an animation needs all its frames from the first"));
        }
        let mut rows = Vec::new();
        for (index, (copy, copied)) in self.copies.iter_mut().enumerate() {
            let Some(bytes) = record.rows.get(index).copied().flatten() else {
                return Err(refusal("rows that went to a stream, or failed to be written, were not kept"));
            };
            if bytes > 0 && !copy.metadata().is_ok_and(|found| found.len() >= bytes) {
                return Err(refusal(&format!("its rows in {} are missing or cut short", copy.display())));
            }
            *copied = bytes;
            rows.push(EarlierRows { path: copy.clone(), bytes, up_to: cells.generation().clone() });
        }
        self.exists = true;
        self.is_resumed = true;
        self.best = Some(cells.generation().clone());
        cells.notes = start.pattern().notes.clone();
        Ok((Configuration::in_universe(start.universe().clone(), cells)?, rows))
    }

    /// Starts the clock. Unless the run is resumed, a checkpoint that is in the way is moved aside with its rows.
    pub fn begun(mut self, resources: &Resources) -> Result<Self> {
        self.due = Instant::now().checked_add(self.interval).filter(|_| !self.interval.is_zero());
        // Trying the file removes the draft of a checkpoint that a killed run was writing.
        _ = OutputFile::check(&self.path);
        if self.is_resumed || self.path.symlink_metadata().is_err() {
            return Ok(self);
        }
        let aside = set_aside(&self.path)?;
        for (copy, _) in &self.copies {
            let suffix = &copy.as_os_str().to_string_lossy()[self.path.as_os_str().to_string_lossy().len()..];
            // The earlier run may have had other outputs, and then there is no such file.
            _ = fs::rename(copy, with_suffix(&aside, suffix));
        }
        let warning = Notice::warning(format_args!("starting anew; the earlier checkpoint is now {}", aside.display()));
        resources.notify(warning.because(Cause::JournalSetAside { journal: self.path.clone(), aside }));
        Ok(self)
    }

    pub fn is_due(&self) -> bool {
        self.due.is_some_and(|due| Instant::now() >= due)
    }

    pub fn exists(&self) -> bool {
        self.exists
    }

    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// The checkpoint, if the run has one.
    pub fn into_path(self) -> Option<PathBuf> {
        self.exists.then_some(self.path)
    }

    /// Learns the run's last generation. A checkpoint beyond it is worth less than any before it.
    pub fn end_at(&mut self, last: &Count) {
        self.best.take_if(|best| &*best > last);
    }

    /// Writes a checkpoint, unless the one on the disk is as far already. The run is worth more than its checkpoint, so
    /// a failure is only a warning, and it is tried again when the next one is due.
    pub fn write(&mut self, cells: &Snapshot<'_>, rows: &[Rows]) {
        if self.best.as_ref().is_some_and(|best| best >= cells.generation()) {
            return;
        }
        let began = Instant::now();
        match self.write_files(cells, rows) {
            Ok(()) => {
                self.exists = true;
                self.best = Some(cells.generation().clone());
            }
            Err(error) if !std::mem::replace(&mut self.has_warned, true) => {
                cells
                    .resources
                    .notify(Notice::warning(format_args!("the run goes on without a new checkpoint: {error}")));
            }
            Err(_) => {}
        }
        let pause = self.interval.max(began.elapsed() * (PARTS_OF_TIME - 1));
        self.due = self.due.and_then(|_| Instant::now().checked_add(pause));
    }

    fn write_files(&mut self, cells: &Snapshot<'_>, rows: &[Rows]) -> Result<()> {
        let mut lengths = Vec::new();
        for ((copy, copied), rows) in self.copies.iter_mut().zip(rows) {
            let length = rows.copy_to(copy, *copied).map_err(|error| error.in_file(copy.display()))?;
            *copied = length.unwrap_or(0).max(*copied);
            lengths.push(length);
        }
        let record = Record { version: VERSION, settings: self.settings.clone(), rows: lengths };
        let mut scene = cells.scene.clone();
        let notes = std::sync::Arc::make_mut(&mut scene.notes);
        notes.checkpoint = Some(serde_json::to_string(&record).map_err(Error::input)?);

        let mut file = OutputFile::create(&self.path)?;
        // The progress that the user sees stays that of the run.
        let resources = &cells.resources.for_worker(cells.resources.budget().clone());
        write_pattern(&Snapshot { scene: &scene, resources, ..*cells }, PatternFormat::Macrocell, file.writer())?;
        Ok(file.commit(true)?)
    }

    /// Removes the checkpoint of a run that has reached its end.
    pub fn remove(self) {
        // A file that cannot be removed does no harm: the next run moves it aside.
        if self.exists {
            _ = fs::remove_file(&self.path);
        }
        for (copy, _) in &self.copies {
            _ = fs::remove_file(copy);
        }
    }
}

/// The checkpoint of a run with these outputs, and the copies of its rows.
pub(in crate::run) fn checkpoint_files(outputs: &[Output]) -> Vec<PathBuf> {
    let Some(checkpoint) = place(outputs) else { return Vec::new() };
    let copies: Vec<_> = copies_of_rows(&checkpoint, outputs).collect();
    [vec![checkpoint], copies].concat()
}

/// Where the checkpoint of a run with these outputs lies.
fn place(outputs: &[Output]) -> Option<PathBuf> {
    Some(with_suffix(&outputs.iter().find_map(Output::first_plain_file)?, ".checkpoint"))
}

/// The names of the copies, such as `a.json.checkpoint.1.csv` for the first output of rows.
fn copies_of_rows(checkpoint: &Path, outputs: &[Output]) -> impl Iterator<Item = PathBuf> {
    let formats = outputs.iter().filter(|output| output.has_rows()).map(Output::format);
    formats.zip(1..).map(move |(format, number)| with_suffix(checkpoint, &format!(".{number}.{}", format.name())))
}

/// All that bears on the outputs of a run. The engine and the resources do not, so a run may be resumed with others.
fn settings_of(start: &Configuration, goal: &Goal, request: &OutputRequest, outputs: &[Output]) -> Settings {
    let (pattern, schedule) = (start.pattern(), &goal.schedule);
    let soup = pattern.soup();
    let mut pictures = Digest::default();
    pictures.add(describe_pictures(&request.options).as_bytes());
    Settings::default()
        .with("rule", Some(start.rule()))
        .with_rule_files([&*start.universe().rule])
        .with("pattern", soup.is_none().then(|| format!("digest {:016x}", pattern.cells_hash())))
        .with("soup", soup.map(|soup| soup.describe()))
        .with_chance(start.universe().chance)
        .with("gens", Some(&schedule.generations))
        .with("from", Some(&schedule.from))
        .with("every", Some(&schedule.every))
        .with("until", goal.stop.name())
        .with("changes", request.options.counts_changes.then_some("yes"))
        .with("pictures", Some(pictures))
        .with_list("output", outputs.iter().map(|output| output.format().name()))
}
