//! Files that appear whole or not at all.
//!
//! An [`OutputFile`] is written to a [`Draft`] beside its target, which takes the target's name only when it is
//! complete. So an error, an interrupt or a crash leaves an older file as it was. Both write through [`Named`], so that
//! an error says which file failed.
//!
//! Before anything is written, [`JobFiles`] makes sure that no output is an input or another output.

mod draft;
mod file_name;
mod identity;
mod job_files;
mod output_file;
mod sync;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use draft::abandon_outputs;
pub(crate) use draft::{Draft, spawn_writer};
pub(crate) use file_name::{FileName, leading_numbers};
pub(crate) use identity::has_content;
pub(crate) use job_files::{Destination, InputFile, JobFiles};
#[cfg(feature = "mpi")]
pub(crate) use output_file::CarriedFile;
pub(crate) use output_file::{Carrier, OutputFile, folder_of, is_written_in_place};
pub(crate) use sync::sync;

use super::Error;

const BUFFER_BYTES: usize = 1 << 16;

/// A buffered writer whose errors name it.
pub(crate) struct Named<W: Write> {
    name: String,
    writer: BufWriter<W>,
}

impl<W: Write> Named<W> {
    pub fn new(name: impl Display, writer: W) -> Self {
        Self { name: name.to_string(), writer: BufWriter::with_capacity(BUFFER_BYTES, writer) }
    }

    /// Does any `action` with the writer, such as a seek, and adds the name to its error.
    pub fn attempt<T>(&mut self, action: impl FnOnce(&mut BufWriter<W>) -> io::Result<T>) -> io::Result<T> {
        action(&mut self.writer)
            .map_err(|error| io::Error::new(error.kind(), format!("{}: cannot write: {error}", self.name)))
    }

    /// The inner writer. Bytes that were not flushed are lost.
    pub fn into_inner(self) -> W {
        self.writer.into_parts().0
    }
}

impl<W: Write> Write for Named<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}

/// `path` with more letters at the end of its name, as in `runs.csv.journal`.
pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    OsString::from_iter([path.as_os_str(), suffix.as_ref()]).into()
}

/// The first path that nothing has as its name. `spell` makes each from a number: none at first, then `.2`, `.3` and so
/// on.
pub(crate) fn free_name(spell: impl Fn(&str) -> PathBuf) -> PathBuf {
    let mut path = spell("");
    for number in 2_u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = spell(&format!(".{number}"));
    }
    path
}

/// A free name with a word before the extension: `a.partial.csv` for `a.csv`, or else `a.partial.2.csv` and so on.
fn free_name_beside(path: &Path, word: &str) -> PathBuf {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    free_name(|number| path.with_extension(format!("{word}{number}{extension}")))
}

/// The file that a path names or goes through. In `all.zip/set/glider.rle` that is `all.zip`, and the rest names a
/// member of it.
pub(crate) fn file_in(path: &Path) -> Option<&Path> {
    path.ancestors().find(|file| file.is_file())
}

/// Renames a file with the first free suffix of `.old`, `.old.2` and so on, and returns its new name.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf, Error> {
    let aside = free_name(|number| with_suffix(path, &format!(".old{number}")));
    std::fs::rename(path, &aside).map_err(|error| cannot_write(&aside, &error))?;
    Ok(aside)
}

/// Says why `path` could not be started.
pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist; create the folder first".to_owned(),
        io::ErrorKind::NotADirectory => "a file is in the place of its folder; choose another name".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder; add a file name".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied; choose another place".to_owned(),
        _ => error.to_string(),
    };
    Error::io(error.kind(), format!("cannot write: {cause}")).in_file(path.display())
}
