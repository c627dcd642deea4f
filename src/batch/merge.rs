//! Joining shards into what one run would have written.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::journal::{Header, Purpose, Reader, Shard, Work};
use super::sweep::{Layout, SweepRow, SweepSummary};
use crate::analysis::{Census, Counts};
use crate::base::files::{InputFile, JobFiles};
use crate::base::{Cause, Error, Interrupt, Progress, Result};
use crate::output::TableOutput;

/// How many missing shards a message names.
const MAX_NAMED: usize = 8;

/// Every shard of one sweep or census.
///
/// ```
/// use life::{Interrupt, Run, Shards, Sweep, TableOutput};
///
/// # let folder = tempfile::tempdir()?;
/// let parts = ["1.jsonl", "2.jsonl"].map(|name| folder.path().join(name));
/// for (path, shard) in parts.iter().zip(["1/2", "2/2"]) {
///     let sweep = Sweep::builder(Run::builder().width(16)).seeds(1..=9).shard(shard.parse()?);
///     sweep.output(path, None).build()?.execute()?.into_result()?;
/// }
/// let whole = TableOutput::new(folder.path().join("all.csv"), None)?;
/// assert_eq!(Shards::open(&parts)?.merge_sweep(&whole, &Interrupt::new(), |_| {})?.finished(), 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shards {
    /// The header of one of the shards. The others differ from it only in their numbers.
    pub(super) header: Header,
    /// A reader for each shard, in the order of their numbers, each past its header.
    readers: Vec<ShardReader>,
    inputs: Vec<InputFile>,
}

type ShardReader = Reader<Box<dyn Read>>;

struct OpenShard {
    header: Header,
    reader: ShardReader,
}

impl Shards {
    /// Opens the shards, which may come in any order.
    ///
    /// # Errors
    ///
    /// If one is unreadable, missing, repeated or from another job.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let shards = Self::new(paths.iter().map(|path| {
            let source = open(path).map_err(|error| Error::from(error).in_file(path.display()))?;
            Ok(Reader::new(path.display(), source))
        }))?;
        Ok(Self { inputs: paths.iter().map(InputFile::file).collect(), ..shards })
    }

    pub(super) fn new(readers: impl Iterator<Item = Result<ShardReader>>) -> Result<Self> {
        let mut shards = Vec::new();
        for reader in readers {
            let mut reader = reader?;
            shards.push(OpenShard { header: reader.header(Purpose::Shard)?, reader });
        }
        let Some(first) = shards.first() else { return Err(Error::usage("there are no shards to merge")) };
        for other in &shards {
            if let Some(difference) = other.header.difference(&first.header) {
                let opening = format!("this shard is not from the same job as {}:", first.reader.name());
                return Err(difference.into_error(opening).in_file(other.reader.name()));
            }
        }
        let header = first.header.clone();
        shards.sort_by_key(|shard| shard.header.shard.number);
        check_each_once(&shards, header.shard.count)?;
        Ok(Self { header, readers: shards.into_iter().map(|shard| shard.reader).collect(), inputs: Vec::new() })
    }

    /// Whether the shards are a census's, and not a sweep's.
    pub fn is_census(&self) -> bool {
        self.header.command == Work::Census
    }

    /// Refuses a table that would be written over one of the shards. [`Shards::merge_sweep`] asks this itself.
    ///
    /// # Errors
    ///
    /// If the table is one of the shards.
    pub fn check_table(&self, table: &TableOutput) -> Result<()> {
        JobFiles::reading(self.inputs.clone()).writing([table.destination()]).map(drop)
    }

    /// Writes the rows of a sweep's shards as one table. An interrupted merge leaves no file.
    ///
    /// # Errors
    ///
    /// If a shard is damaged, incomplete, a census's or the output itself, or the write fails.
    pub fn merge_sweep(
        mut self,
        output: &TableOutput,
        interrupt: &Interrupt,
        report: impl Fn(&Progress),
    ) -> Result<SweepSummary> {
        self.check_table(output)?;
        let layout = Layout::recorded_in(&self.header.settings).map_err(|error| self.readers[0].error(error))?;
        let mut table = output.create(&layout.columns())?.compact();
        let mut summary = SweepSummary::new(self.header.total);
        for index in 0..self.header.total {
            if interrupt.is_raised() {
                return Ok(summary);
            }
            let row = self.row(index)?;
            layout.write(&row, &mut table)?;
            summary.count(&row);
            report(&Progress { done: (index + 1) as f64, total: self.header.total as f64, unit: "rows" });
        }
        self.expect_ends()?;
        table.finish()?;
        Ok(summary)
    }

    /// The next row of a sweep, which must be the one with this index. The runs lie in the shards in turn.
    pub(super) fn row(&mut self, index: u64) -> Result<SweepRow> {
        let reader = &mut self.readers[(index % self.header.shard.count) as usize];
        match reader.next::<SweepRow>()?.transpose()? {
            Some(row) if row.index == index => Ok(row),
            _ => Err(incomplete(reader, format!("run {index} is missing"))),
        }
    }

    /// Adds up the shards of a census.
    ///
    /// # Errors
    ///
    /// If a shard is damaged, incomplete or a sweep's.
    pub fn merge_census(mut self) -> Result<Census> {
        let mut whole = Census::default();
        for (reader, number) in self.readers.iter_mut().zip(1..) {
            let Some(counts) = reader.next::<Counts>()? else { return Err(incomplete(reader, "it has no counts")) };
            let part = counts?.into_census();
            let is_code = |code: &str| code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if let Some(row) = part.rows().iter().find(|row| !is_code(row.apgcode())) {
                return Err(reader.error(format!("{:?} is no apgcode; make the file again", row.apgcode())));
            }
            let wanted = Shard { number, ..self.header.shard }.size(self.header.total);
            if part.starts() != wanted {
                return Err(incomplete(reader, format!("it has {} of {wanted} soups", part.starts())));
            }
            whole.merge(&part);
        }
        self.expect_ends()?;
        Ok(whole)
    }

    /// Refuses a shard that has more lines than were read, as one has that was appended to twice.
    fn expect_ends(mut self) -> Result<()> {
        for reader in &mut self.readers {
            if reader.next::<SweepRow>()?.is_some() {
                return Err(reader.error("the shard should have ended before this line; make the file again"));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Shards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.readers.iter().map(Reader::name).collect();
        f.debug_struct("Shards").field("files", &names).field("header", &self.header).finish()
    }
}

/// Refuses shards, sorted by their numbers, unless they have each number from 1 to `count` once.
fn check_each_once(shards: &[OpenShard], count: u64) -> Result<()> {
    for (one, other) in shards.iter().zip(&shards[1..]) {
        let shard = one.header.shard;
        if shard == other.header.shard {
            let [one, other] = [one, other].map(|shard| shard.reader.name());
            return Err(Error::input(format!("shard {shard} is given twice, as {one} and as {other}; leave one out")));
        }
    }
    let is_missing = |number: &u64| shards.binary_search_by_key(number, |shard| shard.header.shard.number).is_err();
    let named: Vec<_> =
        (1..=count).filter(is_missing).take(MAX_NAMED).map(|number| format!("{number}/{count}")).collect();
    if named.is_empty() {
        return Ok(());
    }
    let unnamed = count - (shards.len() + named.len()) as u64;
    let more = if unnamed > 0 { format!(" and {unnamed} more") } else { String::new() };
    Err(Error::input(format!("missing shard {}{more}; merging needs all {count}", named.join(", "))))
}

fn incomplete(reader: &ShardReader, reason: impl fmt::Display) -> Error {
    reader.error(format!("the shard is incomplete: {reason}")).because(Cause::IncompleteShard)
}

/// A pipe cannot be opened again, so only a plain file is closed between reads.
fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    Ok(if file.metadata()?.is_file() {
        Box::new(ReopenedFile { path: path.to_owned(), offset: 0 })
    } else {
        Box::new(file)
    })
}

/// A file that is open only during each read, since there may be more shards than a process can
/// keep open.
struct ReopenedFile {
    path: PathBuf,
    offset: u64,
}

impl Read for ReopenedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let count = file.read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}
