//! Joins shards into what one run would have written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::journal::records::{Header, Purpose, Reader, Work};
use super::sweep::queue::create_table;
use super::{Shard, SweepRow, SweepSummary};
use crate::analysis::{Census, Counts};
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
    pub(super) header: Header,
    /// In order, each read as far as its header.
    readers: Vec<Reader<Box<dyn BufRead>>>,
}

impl Shards {
    /// Opens the shards, which may come in any order.
    ///
    /// # Errors
    ///
    /// If one is unreadable, missing, repeated or from another job.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        Self::new(paths.iter().map(|path| {
            let source = open(path).map_err(|error| Error::from(error).in_file(path.display()))?;
            Ok(Reader::new(path.display(), source))
        }))
    }

    pub(super) fn new(readers: impl Iterator<Item = Result<Reader<Box<dyn BufRead>>>>) -> Result<Self> {
        let with_header = |mut reader: Reader<_>| Ok((reader.header(Purpose::Shard)?, reader));
        let mut parts = readers.map(|reader| with_header(reader?)).collect::<Result<Vec<_>>>()?;
        let Some((header, first)) = parts.first() else { return Err(Error::usage("there are no shards to merge")) };
        if let Some((difference, other)) = parts.iter().find_map(|(its, other)| Some((its.difference(header)?, other)))
        {
            let opening = format!("this shard is not from the same job as {}:", first.name());
            return Err(difference.into_error(opening).in_file(other.name()));
        }
        let header = header.clone();
        parts.sort_by_key(|(header, _)| header.shard.number);
        if let Some([(header, one), (_, other)]) = parts.windows(2).find(|pair| pair[0].0.shard == pair[1].0.shard) {
            let (shard, one, other) = (header.shard, one.name(), other.name());
            return Err(Error::input(format!("shard {shard} is given twice, as {one} and as {other}; leave one out")));
        }
        let is_missing = |number: &u64| parts.binary_search_by_key(number, |(header, _)| header.shard.number).is_err();
        let count = header.shard.count;
        let named: Vec<_> =
            (1..=count).filter(is_missing).take(MAX_NAMED).map(|number| format!("{number}/{count}")).collect();
        if !named.is_empty() {
            let more = count - (parts.len() + named.len()) as u64;
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            return Err(Error::input(format!("missing shard {}{more}; merging needs all {count}", named.join(", "))));
        }
        Ok(Self { header, readers: parts.into_iter().map(|(_, reader)| reader).collect() })
    }

    /// Whether the shards are a census's, and not a sweep's.
    pub fn is_census(&self) -> bool {
        self.header.command == Work::Census
    }

    /// Writes the rows of a sweep's shards as one table. An interrupted merge leaves no file.
    ///
    /// # Errors
    ///
    /// If a shard is damaged, incomplete or a census's, or the write fails.
    pub fn merge_sweep(
        mut self,
        output: &TableOutput,
        interrupt: &Interrupt,
        report: impl Fn(&Progress),
    ) -> Result<SweepSummary> {
        let columns = SweepRow::columns(self.header.settings.get(super::journal::settings::CHANGES).is_some());
        let (mut table, mut summary) = (create_table(output, columns, None)?, SweepSummary::new(self.header.total));
        for index in 0..self.header.total {
            if interrupt.is_raised() {
                return Ok(summary);
            }
            let row = self.row(index)?;
            table.push(&row)?;
            summary.count(&row);
            report(&Progress { done: (index + 1) as f64, total: self.header.total as f64, unit: "rows" });
        }
        self.expect_ends()?;
        table.finish()?;
        Ok(summary)
    }

    /// The next row of a sweep, which must be the one with this index.
    pub(super) fn row(&mut self, index: u64) -> Result<SweepRow> {
        let reader = &mut self.readers[(index % self.header.shard.count) as usize];
        let row = reader.next::<SweepRow>()?.transpose()?.filter(|row| row.index == index);
        row.ok_or_else(|| {
            reader.error(format!("the shard is incomplete: run {index} is missing")).because(Cause::IncompleteShard)
        })
    }

    /// Adds up the shards of a census.
    ///
    /// # Errors
    ///
    /// If a shard is damaged, incomplete or a sweep's.
    pub fn merge_census(mut self) -> Result<Census> {
        let mut whole = Census::default();
        for (reader, number) in self.readers.iter_mut().zip(1..) {
            let counts =
                reader.next::<Counts>()?.ok_or_else(|| reader.error("the shard is incomplete; run it again"))?;
            let part = counts?.into_census();
            let is_code = |code: &str| code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if let Some(row) = part.rows().iter().find(|row| !is_code(row.apgcode())) {
                return Err(reader.error(format!("{:?} is no apgcode; make the file again", row.apgcode())));
            }
            let (found, wanted) = (part.starts(), Shard { number, ..self.header.shard }.size(self.header.total));
            if found != wanted {
                return Err(reader
                    .error(format!("the shard is incomplete: it has {found} of {wanted} soups"))
                    .because(Cause::IncompleteShard));
            }
            whole.merge(&part);
        }
        self.expect_ends()?;
        Ok(whole)
    }

    fn expect_ends(mut self) -> Result<()> {
        self.readers.iter_mut().try_for_each(|reader| match reader.next::<SweepRow>()? {
            Some(_) => Err(reader.error("the shard should have ended before this line; make the file again")),
            None => Ok(()),
        })
    }
}

fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let file = File::open(path)?;
    Ok(if file.metadata()?.is_file() {
        Box::new(BufReader::new(ReopenedFile { path: path.to_owned(), offset: 0 }))
    } else {
        Box::new(BufReader::new(file))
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
