//! The file beside the output of a sweep or a census, to which results go as they come.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::records::{Header, Purpose, Reader, Work};
use crate::base::files::{Destination, cannot_write, set_aside, sync, with_suffix};
use crate::base::{Cause, Error, ErrorKind, Notice, Resources, Result};
use crate::output::TableOutput;
use crate::output::rows::write_json;
use crate::run::Mismatch;

/// An open journal, which is locked against other processes.
///
/// After its header, a sweep's journal has a line for each run, in the order in which they finished. A census's has a
/// line with all its counts so far, from time to time. Nothing is ever rewritten, so whatever stops the work can spoil
/// only the last line.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    header: Header,
}

impl Journal {
    /// Where the journal for an output lies.
    pub fn beside(output: &Path) -> PathBuf {
        with_suffix(output, ".journal")
    }

    /// What a job writes that has this table: the table itself, and its journal if it is a file.
    pub fn destinations(table: &TableOutput) -> impl Iterator<Item = Destination> {
        let journal = table.file().map(|file| Destination::single(Some(&Self::beside(file))));
        [table.destination()].into_iter().chain(journal)
    }

    /// Whether an unfinished job must leave its table unwritten, which the user is then told. It must if an older file
    /// is there, unless that `is_own`: the table of what this job had finished when it was stopped before.
    pub fn spares_older(table: &TableOutput, is_own: bool, resources: &Resources) -> bool {
        let Some(older) = table.file().filter(|_| !is_own && table.meets_content()) else { return false };
        let note = Notice::note(format_args!("the older {} is left as it was until the work is done", older.display()));
        resources.notify(note.because(Cause::OlderOutputKept));
        true
    }

    /// The error for a job that is to be resumed, but writes to a stream.
    pub fn needs_file() -> Error {
        Error::usage("resuming needs a file as the output, since the journal lies beside it")
            .because(Cause::NeedsOutputFile)
    }

    /// The seed of the journal at `path`, if there is such a journal and its job has a single seed.
    pub fn seed_in(path: &Path) -> Option<u64> {
        let header = Reader::new(path.display(), File::open(path).ok()?).header(Purpose::Journal);
        header.ok()?.settings.get("seed")?.parse().ok()
    }

    /// As [`Journal::open`], if the job `resumes`. Otherwise an earlier journal is first renamed, so that forgetting to
    /// resume loses no work.
    pub fn start(path: &Path, header: Header, resumes: bool, resources: &Resources) -> Result<Self> {
        if !resumes && let Some(aside) = Self::set_aside(path)? {
            let warning =
                Notice::warning(format_args!("starting anew; the earlier journal is now {}", aside.display()));
            resources.notify(warning.because(Cause::JournalSetAside { journal: path.to_owned(), aside }));
        }
        Self::open(path, header)
    }

    /// Moves the journal at `path` out of the way, unless another run is writing to it. It returns the new name, or `None`
    /// if there was no journal.
    fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
        if !path.exists() {
            return Ok(None);
        }
        let file = open_alone(path)?;
        sync(&file).map_err(|error| cannot_write(path, &error))?;
        set_aside(path).map(Some)
    }

    /// Goes on with the journal at `path`, which must be of the same job, or else starts one.
    pub fn open(path: &Path, header: Header) -> Result<Self> {
        let journal = Self { path: path.to_owned(), file: open_alone(path)?, header };
        if journal.attempt(has_a_whole_line)? {
            journal.check(&journal.reader()?.header(Purpose::Journal)?)?;
            journal.attempt(end_last_line)?;
        } else {
            journal.attempt(|file| file.set_len(0))?;
            journal.append(&journal.header)?;
        }
        Ok(journal)
    }

    /// Refuses the header that was `found` in the file, unless it is of the same shard of the same job.
    fn check(&self, found: &Header) -> Result<()> {
        let difference = if found.shard == self.header.shard {
            found.difference(&self.header)
        } else {
            Some(Mismatch::of("shard", found.shard, self.header.shard))
        };
        let Some(difference) = difference else { return Ok(()) };
        let work = if found.command == Work::Sweep { "sweep" } else { "census" };
        let error = difference.into_error(format!("the journal is from a {work} with other settings: there"));
        Err(error.in_file(self.path.display()))
    }

    /// Adds a line to the end.
    pub fn append(&self, record: &impl serde::Serialize) -> Result<()> {
        self.append_all(std::slice::from_ref(record))
    }

    /// Adds a line for each record, in a single write.
    pub fn append_all(&self, records: &[impl serde::Serialize]) -> Result<()> {
        let mut lines = Vec::new();
        records.iter().try_for_each(|record| write_json(record, true, &mut lines))?;
        self.attempt(|mut file| file.seek(SeekFrom::End(0)).and_then(|_| file.write_all(&lines)))
    }

    /// Closes the journal of an unfinished job, and waits until it is on the disk.
    pub fn sync(self) -> Result<()> {
        self.attempt(sync)
    }

    /// The last record that is whole and passes a test.
    pub fn last<T: DeserializeOwned>(&self, test: impl Fn(&T) -> bool) -> Result<Option<T>> {
        let mut reader = self.reader()?;
        let mut last = None;
        while let Some(record) = reader.next()? {
            if let Ok(record) = record
                && test(&record)
            {
                last = Some(record);
            }
        }
        Ok(last)
    }

    /// Deletes the journal of a finished job.
    pub fn remove(self) -> Result<()> {
        self.attempt(|_| fs::remove_file(&self.path))
    }

    /// Reads the journal from its first line.
    pub fn reader(&self) -> Result<Reader<&File>> {
        self.attempt(|mut file| file.rewind())?;
        Ok(Reader::new(self.path.display(), &self.file))
    }

    /// Does something to the file, and names the file in any error.
    fn attempt<T>(&self, action: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
        action(&self.file).map_err(|error| Error::from(error).in_file(self.path.display()))
    }
}

/// Opens or creates a journal, unless another process has it open.
fn open_alone(path: &Path) -> Result<File> {
    // The file is not opened to append, since Windows cannot set the length of such a file.
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| cannot_write(path, &error))?;
    // Some cluster file systems have no locks, which is no reason to refuse them.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let message = "another run is writing to this journal; wait for it, or choose another output";
        return Err(Error::new(ErrorKind::Io, message).in_file(path.display()));
    }
    Ok(file)
}

/// Whether the file has a line break. Without one, not even the header was written in full.
fn has_a_whole_line(file: &File) -> io::Result<bool> {
    for byte in BufReader::new(file).bytes() {
        if byte? == b'\n' {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds a line break if the file lacks its last one, so that a half-written record does not spoil the next.
fn end_last_line(mut file: &File) -> io::Result<()> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last == *b"\n" { Ok(()) } else { file.write_all(b"\n") }
}
