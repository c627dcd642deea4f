//! The form that journals and shards share: JSON lines, of which the first says what the rest are.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::base::text::json_fault;
use crate::base::{Cause, Error, Result};
use crate::run::{Mismatch, Settings};

/// The version of the files that are written. Raise it whenever an older release would misread them.
const VERSION: u64 = 2;
/// A line is read up to this many bytes, so that a file without line breaks cannot exhaust memory. No record comes
/// near it.
const LONGEST_LINE: u64 = 1 << 28;
/// What a file of records is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    Journal,
    Shard,
}

/// The command that did the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Work {
    Sweep,
    Census,
}

/// The first line of a journal or a shard, which says what job the other lines belong to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(rename = "life")]
    pub purpose: Purpose,
    version: u64,
    pub command: Work,
    pub shard: Shard,
    /// The runs or soups of all shards together.
    pub total: u64,
    pub settings: Settings,
}

impl Header {
    pub fn new(purpose: Purpose, command: Work, shard: Shard, total: u64, settings: Settings) -> Self {
        Self { purpose, version: VERSION, command, shard, total, settings }
    }

    /// The header of the same job's journal.
    pub fn for_journal(self) -> Self {
        Self { purpose: Purpose::Journal, ..self }
    }

    /// A reader of the records in the file at `path`, if its header is that of the same shard of the same job.
    pub fn read_same(&self, path: &Path) -> Option<Reader<File>> {
        let mut reader = Reader::new(path.display(), File::open(path).ok()?);
        let found = reader.header(self.purpose).ok()?;
        (found.shard == self.shard && found.difference(self).is_none()).then_some(reader)
    }

    /// How this job differs from `other`, apart from which of its shards it is.
    pub fn difference(&self, other: &Self) -> Option<Mismatch> {
        if self.command != other.command {
            return Some(Mismatch::described("one is a sweep and the other a census"));
        }
        let is_same_version = self.version == other.version;
        if self.command == Work::Census && !is_same_version {
            return Some(Mismatch::described("one is from an earlier life, which counted growing soups as unsettled"));
        }
        let in_settings = if is_same_version {
            self.settings.difference(&other.settings)
        } else {
            self.settings.shared_with_version_1().difference(&other.settings.shared_with_version_1())
        };
        if in_settings.is_some() {
            return in_settings;
        }
        if self.shard.count != other.shard.count {
            let words = format!("the work is split into {} instead of {}", self.shard.count, other.shard.count);
            return Some(Mismatch::described(words));
        }
        if self.total != other.total {
            return Some(Mismatch::described(format!("it has {} runs instead of {}", self.total, other.total)));
        }
        None
    }
}

/// Reads a file of records.
pub(crate) struct Reader<R> {
    name: String,
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    /// How many lines have been read.
    lines: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(name: impl Display, source: R) -> Self {
        // PowerShell's `>` writes UTF-16, and an editor on Windows may put a byte-order mark before UTF-8.
        let source = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source));
        Self { name: name.to_string(), source, line: Vec::new(), lines: 0 }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads the first line, which must be the header of a file for `purpose`.
    pub fn header(&mut self, purpose: Purpose) -> Result<Header> {
        /// The part of a header that every version has.
        #[derive(Deserialize)]
        struct Label {
            life: Purpose,
            version: u64,
        }
        let label = self.next::<Label>()?.and_then(Result::ok).filter(|label| label.life == purpose);
        match (label, purpose) {
            (Some(Label { version: 1..=VERSION, .. }), _) => self.parse(),
            (Some(Label { version, .. }), _) => {
                let message =
                    format!("format version {version} needs a newer life; this one reads up to version {VERSION}");
                Err(self.error(message))
            }
            (None, Purpose::Shard) => Err(self.error("not a shard").because(Cause::NotAShard)),
            (None, Purpose::Journal) => {
                Err(self.error("not the journal of a sweep or a census").because(Cause::NotAJournal))
            }
        }
    }

    /// The next record, or `None` at the end. Empty lines are skipped.
    ///
    /// The outer error is a failed read. The inner one is a damaged record, after which a journal can still be read.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<Result<T>>> {
        loop {
            self.line.clear();
            let read = self.source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
            if read.map_err(|error| Error::from(error).in_file(&self.name))? == 0 {
                return Ok(None);
            }
            self.lines += 1;
            if !self.line.trim_ascii().is_empty() {
                return Ok(Some(self.parse()));
            }
        }
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.line).map_err(|error| {
            self.error(format!("the record is damaged or cut short ({}); make the file again", json_fault(&error)))
        })
    }

    /// An error at the line last read.
    pub fn error(&self, message: impl Display) -> Error {
        Error::input(message).at_line(self.lines.max(1)).in_file(&self.name)
    }
}
