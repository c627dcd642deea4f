//! Where the results of many runs go, and a sweep's rows as CSV or JSON lines.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Header, Row, records};
use crate::error::{Error, Result};
use crate::output_file::{OutputFile, is_written_in_place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Csv,
    Jsonl,
}

impl TableFormat {
    pub const NAMES: [(&str, Self); 2] = [("csv", Self::Csv), ("jsonl", Self::Jsonl)];
}

/// A file or stream that has been found writable, and its format.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// `None` is stdout.
    path: Option<PathBuf>,
    pub format: TableFormat,
}

impl Target {
    /// The extension tells the format; else `format`, the option, does. A stream is CSV unless it
    /// holds a shard, which is always JSON lines.
    pub fn new(path: Option<&Path>, format: Option<TableFormat>, is_shard: bool) -> Result<Self> {
        let path = path.filter(|path| path.as_os_str() != "-");
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let named = TableFormat::NAMES.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
        let format = match (named.map(|(_, format)| format).or(format), path.filter(|path| !is_written_in_place(path)))
        {
            (Some(TableFormat::Csv), _) | (None, Some(_)) if is_shard => {
                return Err(Error::usage("a shard is a .jsonl file; life merge turns the shards into CSV"));
            }
            (Some(format), _) => format,
            (None, Some(file)) => {
                let message = "the extension tells no format of a table; use .csv or .jsonl, or give --format";
                return Err(Error::usage(message).in_file(file.display()));
            }
            (None, None) if is_shard => TableFormat::Jsonl,
            (None, None) => TableFormat::Csv,
        };
        path.map(OutputFile::check).transpose()?;
        Ok(Self { path: path.map(Path::to_owned), format })
    }

    /// The path, unless it is stdout, a device or a pipe.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_written_in_place(path))
    }

    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    pub fn open(&self) -> Result<OutputFile> {
        self.path.as_ref().map_or_else(|| Ok(OutputFile::stdout()), OutputFile::create)
    }
}

/// A sweep's rows, being written.
pub(super) enum Table {
    Csv(Box<csv::Writer<OutputFile>>),
    Jsonl(OutputFile),
}

impl Table {
    /// Starts a plain table, or a shard if there is a header for one.
    pub fn create(target: &Target, shard: Option<&Header>) -> Result<Self> {
        let mut file = target.open()?;
        if target.format == TableFormat::Jsonl {
            shard.map(|header| records::write(header, &mut file)).transpose()?;
            return Ok(Self::Jsonl(file));
        }
        let mut csv = csv::Writer::from_writer(file);
        csv.write_record(Row::COLUMNS).map_err(failed_write)?;
        Ok(Self::Csv(Box::new(csv)))
    }

    pub fn push(&mut self, row: &Row) -> Result<()> {
        match self {
            Self::Csv(csv) => {
                csv.write_record(row.cells().map(as_text).iter().map(|cell| cell.as_bytes())).map_err(failed_write)
            }
            Self::Jsonl(file) => Ok(records::write(row, file)?),
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        match self {
            Self::Csv(csv) => Ok(csv.flush()?),
            Self::Jsonl(file) => Ok(file.flush()?),
        }
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Self::Csv(csv) => csv.into_inner().map_err(csv::IntoInnerError::into_error)?.commit(),
            Self::Jsonl(file) => file.commit(),
        }
    }
}

/// Keeps the kind of the failure, by which a closed pipe is known.
fn failed_write(error: csv::Error) -> Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error.into(),
        other => io::Error::other(format!("{other:?}")).into(),
    }
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula, unless an apostrophe
/// comes first. A terminal obeys control characters, so those are spelled out.
fn as_text(mut cell: Cow<'_, str>) -> Cow<'_, str> {
    if cell.contains(char::is_control) {
        let spelled = |sign: char| if sign.is_control() { sign.escape_default().to_string() } else { sign.into() };
        cell = cell.chars().map(spelled).collect();
    }
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}").into() } else { cell }
}
