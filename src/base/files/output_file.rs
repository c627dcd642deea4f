//! A file that is being written.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{Named, cannot_write, free_name_beside};
use crate::base::Result;

/// A file being written. It takes its name on [`commit`](OutputFile::commit), and dropping it
/// before that leaves an older file as it was. Devices and pipes are written in place.
pub(crate) enum OutputFile {
    InPlace(Named<File>),
    Drafted { draft: Draft, target: PathBuf },
    Carried(Box<dyn CarriedFile>),
}

/// Takes files to another process, which writes them. Nothing is created at their paths here.
pub(crate) trait Carrier: Debug + Send + Sync {
    fn create(&self, path: &Path) -> Box<dyn CarriedFile>;
}

/// A file that a [`Carrier`] takes away. Dropping it before the commit discards it.
pub(crate) trait CarriedFile: Write + Send + Sync {
    /// Sends the rest. A failure to write the file is the other process's to report.
    fn commit(&mut self);
}

impl OutputFile {
    /// Starts the file at `path`.
    pub fn create(path: &Path) -> Result<Self> {
        Self::create_in_sequence(path, path)
    }

    /// Starts a file of a numbered sequence that begins with `first`. All of them use that file's draft name, so the
    /// next run finds a stale draft wherever in the sequence this one was killed.
    pub fn create_in_sequence(path: &Path, first: &Path) -> Result<Self> {
        Self::open(path, first.file_name().unwrap_or_default()).map_err(|error| cannot_write(path, &error))
    }

    /// Finds out whether `path` could be written, without disturbing the reader of a pipe.
    pub fn check(path: &Path) -> Result<()> {
        if is_written_in_place(path) { Ok(()) } else { Self::create(path).map(drop) }
    }

    fn open(path: &Path, key: &OsStr) -> io::Result<Self> {
        if is_written_in_place(path) {
            return Ok(Self::InPlace(Named::new(path.display(), OpenOptions::new().append(true).open(path)?)));
        }
        if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let target = behind_links(path);
        let mut draft = Draft::new(folder_of(&target), key, path.display())?;
        // Renaming would get past an older file's protection, so ask whether it may be written.
        match OpenOptions::new().append(true).open(&target) {
            Ok(older) => draft.prepare_to_replace(&older.metadata()?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self::Drafted { draft, target })
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::InPlace(file) => file,
            Self::Drafted { draft, .. } => &mut draft.file,
            Self::Carried(file) => file,
        }
    }

    /// Has the file take a free name beside its target, such as `a.partial.csv` for `a.csv`, and returns that. A device
    /// or a pipe has no other name.
    pub fn divert(&mut self) -> Option<PathBuf> {
        let Self::Drafted { target, .. } = self else { return None };
        *target = free_name_beside(target, "partial");
        Some(target.clone())
    }

    /// Writes out the rest, and gives the file its name. If `is_durable`, it then survives a power cut.
    pub fn commit(self, is_durable: bool) -> io::Result<()> {
        match self {
            Self::InPlace(mut file) => file.flush(),
            Self::Drafted { draft, target } => draft.persist(&target, is_durable),
            Self::Carried(mut file) => {
                file.commit();
                Ok(())
            }
        }
    }
}

/// Whether `path` is a device, a pipe, or a name for a file that the shell has opened.
#[cfg(unix)]
pub(crate) fn is_written_in_place(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|at| path.starts_with(at));
    fs::metadata(path).is_ok_and(|found| !found.is_dir() && (is_descriptor || !found.is_file()))
}

/// Whether `path` is a device, such as `NUL`, or a named pipe.
#[cfg(windows)]
pub(crate) fn is_written_in_place(path: &Path) -> bool {
    use std::path::{Component, Prefix};

    // Such names have no metadata to ask for. Windows spells them out as `\\.\NUL` and `\\.\pipe\name`.
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

/// The folder that a file lies in, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where symbolic links lead, even to a file that does not exist yet.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(path: &Path, content: &str) -> OutputFile {
        let mut file = OutputFile::create(path).unwrap();
        file.writer().write_all(content.as_bytes()).unwrap();
        file.writer().flush().unwrap();
        file
    }

    #[test]
    fn an_older_file_stays_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "old").unwrap();
        drop(started(&path, "lost"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        let mut file = started(&path, "now");
        let OutputFile::Drafted { draft, .. } = &mut file else { panic!("a plain file has a draft") };
        draft.overwrite(1, b"e").unwrap();
        file.writer().write_all(b"er").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        file.commit(false).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn work_is_kept_if_its_name_cannot_be_had() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        let file = started(&path, "work");
        fs::create_dir_all(path.join("in the way")).unwrap();
        assert!(file.commit(false).unwrap_err().to_string().contains("a.new.txt"));
        assert_eq!(fs::read_to_string(folder.path().join("a.new.txt")).unwrap(), "work");
    }

    #[test]
    fn two_writers_of_one_name_leave_each_other_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        for (file, content) in ["first", "second"].map(|content| (started(&path, content), content)) {
            file.commit(true).unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), content);
        }
    }

    #[test]
    fn errors_name_the_path_and_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let missing = folder.path().join("no/a.txt");
        for (path, kind) in [(&*missing, io::ErrorKind::NotFound), (folder.path(), io::ErrorKind::IsADirectory)] {
            let error = OutputFile::check(path).unwrap_err();
            assert_eq!((error.file(), error.io_kind()), (path.to_str(), Some(kind)));
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (link, real) = (folder.path().join("link"), folder.path().join("real"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real", &link).unwrap();
        started(&link, "new").commit(false).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_device_fails_the_commit() {
        let mut file = OutputFile::create(Path::new("/dev/full")).unwrap();
        file.writer().write_all(b"cells").unwrap();
        let error = file.commit(false).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
        assert!(error.to_string().contains("/dev/full"), "{error}");
    }
}
