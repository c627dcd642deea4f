//! A table of results, in a file or on standard output.

use std::fs::File;
use std::io::{self, Stdout, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::format::Format;
use super::rows::{RowWriter, TableFormat};
use super::sink::Sink;
use crate::analysis::Census;
use crate::base::digest::Digest;
use crate::base::files::{Destination, FileName, Named, OutputFile, has_content, is_written_in_place};
use crate::base::{Cause, Error, Keyword, Result};
use crate::pattern::Pattern;

/// A place for a table that has been found writable, and its format.
#[derive(Clone, Debug)]
pub struct TableOutput {
    /// `None` is standard output.
    path: Option<PathBuf>,
    format: TableFormat,
}

impl TableOutput {
    /// `-` is standard output. The extension tells the format, or else `format` does; a stream is CSV by default.
    ///
    /// # Errors
    ///
    /// If nothing tells a file's format, its name is a pattern's or a picture's, or it could not be written.
    pub fn new(path: impl AsRef<Path>, format: Option<TableFormat>) -> Result<Self> {
        let path = Some(path.as_ref()).filter(|path| path.as_os_str() != "-");
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let named = extension.to_str().and_then(TableFormat::named);
        if let Some(file) = path.filter(|path| !is_written_in_place(path))
            && named.is_none()
        {
            if format.is_none() {
                let message = "the extension tells no format of a table; use .csv or .jsonl";
                return Err(Error::usage(message).because(Cause::UnknownFormat).in_file(file.display()));
            }
            if is_pattern_or_picture(file) {
                let message = "this is the name of a pattern or a picture, not of a table; use .csv or .jsonl";
                return Err(Error::usage(message).in_file(file.display()));
            }
        }
        let format = named.or(format).unwrap_or(TableFormat::Csv);
        path.map(OutputFile::check).transpose()?;
        Ok(Self { path: path.map(Path::to_owned), format })
    }

    /// As [`TableOutput::new`], for a shard, which is always JSON lines.
    pub(crate) fn for_shard(path: &Path, format: Option<TableFormat>) -> Result<Self> {
        let is_stream = path.as_os_str() == "-" || is_written_in_place(path);
        // A file whose name tells no format is taken for CSV, so that it gets the refusal below.
        let default = if is_stream { TableFormat::Jsonl } else { TableFormat::Csv };
        let output = Self::new(path, Some(format.unwrap_or(default)))?;
        match output.format {
            TableFormat::Jsonl => Ok(output),
            _ => Err(Error::usage("a shard is a .jsonl file; merging turns the shards into CSV")),
        }
    }

    /// The path, unless it is standard output, a device or a pipe.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !is_written_in_place(path))
    }

    pub(crate) fn destination(&self) -> Destination {
        Destination::single(self.path.as_deref())
    }

    /// Whether the table would change a file that has something in it. That may be one that the shell has opened.
    pub(crate) fn meets_content(&self) -> bool {
        has_content(self.path.as_deref())
    }

    /// Whether the output's file is, byte for byte, the table that `fill` makes of an empty one with these columns.
    pub(crate) fn holds(&self, columns: &[&'static str], fill: impl FnOnce(Table) -> Result<Table>) -> Result<bool> {
        let mut found = Digest::default();
        let Some(Ok(mut file)) = self.file().map(File::open) else { return Ok(false) };
        if io::copy(&mut file, &mut found).is_err() {
            return Ok(false);
        }
        let table = fill(self.start(Target::Digest(Digest::default()), columns)?)?;
        Ok(matches!(table.target, Target::Digest(made) if made.value() == found.value()))
    }

    /// Starts a table. CSV has these `columns`, and JSON lines have all of each row's fields.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn create(&self, columns: &[&'static str]) -> Result<Table> {
        self.start(Target::Sink(Sink::for_table(self.path.clone()).into()), columns)
    }

    fn start(&self, mut target: Target, columns: &[&'static str]) -> Result<Table> {
        let rows = RowWriter { format: self.format, columns: columns.to_vec(), is_compact: false };
        rows.write_header(target.writer()?)?;
        Ok(Table { target, rows })
    }

    /// Writes the [rows](Census::rows) of a census as a whole table.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn write_census(&self, census: &Census) -> Result<()> {
        let mut table = self.create(census.columns())?;
        table.push_census(census)?;
        table.finish()
    }
}

/// Whether a table would overwrite a pattern or a picture, which is an easy slip: the shell turns `-o *.txt` into an
/// output and several inputs. An extension such as `.txt` does not tell, so there the file's content does.
fn is_pattern_or_picture(file: &Path) -> bool {
    /// The extensions of files that are read as patterns or rules, and that no output format has.
    const ONLY_READ: [&str; 10] = ["life", "mcl", "rule", "bmp", "pbm", "pgm", "ppm", "jpg", "jpeg", "webp"];
    let extension = file.extension().unwrap_or_default();
    let has_extension = |known: &str| extension.eq_ignore_ascii_case(known);
    // These two formats have extensions that a table may well be given too.
    let is_of_an_output = Format::of_path(file).is_ok_and(|format| !["json", "txt"].contains(&format.name()));
    if is_of_an_output || ONLY_READ.into_iter().any(has_extension) {
        return true;
    }
    !has_extension("json") && Pattern::read(file).is_ok_and(|pattern| !pattern.population().is_zero())
}

/// Rows being written. A file appears when the table is finished.
///
/// ```
/// use life::{IdentityRow, Run, TableOutput};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("objects.csv");
/// let mut table = TableOutput::new(&path, None)?.create(&["pattern", "period"])?;
/// table.push(&IdentityRow::new("pulsar", &Run::builder().pattern_named("pulsar").identify()))?;
/// table.finish()?;
/// assert_eq!(std::fs::read_to_string(path)?, "pattern,period\npulsar,3\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    target: Target,
    rows: RowWriter<Vec<&'static str>>,
}

/// Where a table's bytes go.
enum Target {
    Sink(Box<Sink<Named<Stdout>>>),
    /// The table is made only to be compared with a file.
    Digest(Digest),
}

impl Target {
    fn writer(&mut self) -> Result<&mut dyn Write> {
        match self {
            Self::Sink(sink) => sink.as_dyn().file(),
            Self::Digest(digest) => Ok(digest),
        }
    }
}

impl Table {
    /// Leaves the spaces out of JSON.
    pub(crate) fn compact(mut self) -> Self {
        self.rows.is_compact = true;
        self
    }

    /// Adds a row, which must serialize to a JSON object. In CSV, text stays text in a spreadsheet, and so does a
    /// long number in a column named `seed`.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn push(&mut self, row: &impl Serialize) -> Result<()> {
        Ok(self.rows.write(row, self.target.writer()?)?)
    }

    /// Adds the [rows](Census::rows) of a census.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn push_census(&mut self, census: &Census) -> Result<()> {
        census.rows().iter().try_for_each(|row| self.push(row))
    }

    /// Sends the rows so far on to whoever reads a stream.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn flush(&mut self) -> Result<()> {
        Ok(self.target.writer()?.flush()?)
    }

    /// Completes the table.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn finish(self) -> Result<()> {
        match self.target {
            Target::Sink(mut sink) => sink.as_dyn().commit(),
            Target::Digest(_) => Ok(()),
        }
    }

    /// Ends a table that lacks some rows, as after an interrupt. If an older file is in its place, that is left as it
    /// is. The table then takes a free name beside it, such as `a.partial.csv` for `a.csv`, which is returned.
    ///
    /// # Errors
    ///
    /// If the write fails.
    pub fn finish_early(mut self) -> Result<Option<PathBuf>> {
        let is_taken = |name: &FileName| has_content(Some(&name.path(0)));
        let other_name = match &mut self.target {
            Target::Sink(sink) if sink.name().is_some_and(is_taken) => sink.divert(),
            _ => None,
        };
        self.finish().map(|()| other_name)
    }
}
