//! The form that journals and shards share: JSON lines, of which the first says what the rest are.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Shard;
use crate::error::{Error, Result};
use crate::setup::SoupOptions;

/// Raised whenever an older release would misread the files.
const VERSION: u64 = 1;
/// No record comes near this, so a file without line breaks cannot exhaust memory.
const LONGEST_LINE: u64 = 1 << 28;
/// Longer settings are recorded as a digest.
const LONGEST_SETTING: usize = 200;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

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

/// Every option that bears on the results, by its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings(BTreeMap<String, String>);

impl Settings {
    /// Records an option, unless it is absent or empty.
    pub fn with(mut self, option: &str, value: Option<impl Display>) -> Self {
        let mut value = value.map(|value| value.to_string()).unwrap_or_default();
        if value.len() > LONGEST_SETTING {
            let mut digest = Digest::default();
            digest.add(value.as_bytes());
            value = format!("many ({digest})");
        }
        if !value.is_empty() {
            self.0.insert(option.to_owned(), value);
        }
        self
    }

    /// Records `--soup` and `--symmetry`.
    pub fn with_soup_area(self, soup: &SoupOptions) -> Self {
        self.with("soup", soup.size.map(|(width, height)| format!("{width}x{height}"))).with("symmetry", soup.symmetry)
    }

    /// The first option that `other` has differently, in words.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let option = self.0.keys().chain(other.0.keys()).find(|option| self.get(option) != other.get(option))?;
        let [ours, theirs] = [self, other].map(|settings| settings.get(option).unwrap_or("none"));
        Some(format!("--{option} is {ours} instead of {theirs}"))
    }

    pub fn get(&self, option: &str) -> Option<&str> {
        self.0.get(option).map(String::as_str)
    }
}

/// The first line.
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

    /// How this job differs from `other`, in words, apart from which of its shards it is.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.command != other.command {
            Some("one is a sweep and the other a census".to_owned())
        } else if let Some(difference) = self.settings.difference(&other.settings) {
            Some(difference)
        } else if self.shard.count != other.shard.count {
            Some(format!("the work is split into {} instead of {}", self.shard.count, other.shard.count))
        } else {
            (self.total != other.total).then(|| format!("it has {} runs instead of {}", self.total, other.total))
        }
    }
}

/// Writes a record as one line, in a single write.
pub(crate) fn write(record: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// Reads a file of records.
pub(super) struct Reader<R> {
    name: String,
    source: R,
    line: Vec<u8>,
    lines: usize,
}

impl<R: BufRead> Reader<R> {
    pub fn new(name: impl Display, source: R) -> Self {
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
            (Some(Label { version: VERSION, .. }), _) => self.parse(),
            (Some(Label { version, .. }), _) => {
                Err(self.flaw(format!("format version {version} needs a newer life; this one reads version {VERSION}")))
            }
            (None, Purpose::Shard) => Err(self.flaw("not a shard; those come from life sweep or census with --shard")),
            (None, Purpose::Journal) => Err(self.flaw("not the journal of a sweep; leave out --resume to start anew")),
        }
    }

    /// The next record, or what is wrong with it; `None` at the end. The outer error is a failed read.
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
        serde_json::from_slice(self.line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.line)).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            self.flaw(format!("the record is damaged or cut short ({cause}); make the file again"))
        })
    }

    /// An error at the line last read.
    pub fn flaw(&self, message: impl Display) -> Error {
        Error::input(message).at_line(self.lines.max(1)).in_file(&self.name)
    }
}

/// The 64-bit FNV-1a hash, which unlike the standard library's stays the same in every release.
pub(crate) struct Digest(pub u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "digest {:016x}", self.0)
    }
}
