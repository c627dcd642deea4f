//! Telling whether two names lead to one file.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

use super::output_file::{behind_links, is_written_in_place};

/// Whether the system's usual file systems take `A.gif` and `a.gif` for one file.
const IGNORES_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

/// What all names of a file have in common, whichever links they lead through.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum FileIdentity {
    /// A file that exists, by a hash of its device and its number there. A [`Handle`] would keep the file open, and a
    /// job may have more files than a process can keep open.
    Stored(u64),
    /// A file that is still to be made, by its [`real_path`]. A device or a pipe goes by the name that it was given.
    Named(PathBuf),
    /// Standard output, unless it is redirected to a file.
    Stdout,
}

impl FileIdentity {
    pub fn of(path: &Path) -> Self {
        // Opening a named pipe would wait for its other end, so only plain files are opened.
        let stored = |path: &Path| path.is_file().then(|| Self::stored(Handle::from_path(path))).flatten();
        if let Some(identity) = stored(path) {
            return identity;
        }
        if is_written_in_place(path) {
            return Self::Named(path.to_owned());
        }
        let real = real_path(path);
        stored(&real).unwrap_or_else(|| {
            Self::Named(if IGNORES_CASE { real.to_string_lossy().to_lowercase().into() } else { real })
        })
    }

    /// The file that standard input is redirected from, if any.
    pub fn of_stdin() -> Option<Self> {
        Self::stored(Handle::stdin())
    }

    pub fn of_stdout() -> Self {
        Self::stored(Handle::stdout()).unwrap_or(Self::Stdout)
    }

    fn stored(handle: io::Result<Handle>) -> Option<Self> {
        let handle = handle.ok().filter(|handle| is_stored(handle.as_file()))?;
        let mut hasher = DefaultHasher::new();
        handle.hash(&mut hasher);
        Some(Self::Stored(hasher.finish()))
    }
}

/// Whether writing to `path`, or to standard output if there is none, would change a file that has something in it.
pub(crate) fn has_content(path: Option<&Path>) -> bool {
    let is_filled = |found: io::Result<fs::Metadata>| found.is_ok_and(|found| found.is_file() && found.len() > 0);
    match path {
        Some(path) => is_filled(fs::metadata(path)),
        None => Handle::stdout().is_ok_and(|out| is_stored(out.as_file()) && is_filled(out.as_file().metadata())),
    }
}

/// Whether an open file lies on a disk, and is no pipe or device.
fn is_stored(file: &fs::File) -> bool {
    // On Windows, the metadata of a pipe is that of a plain file.
    #[cfg(windows)]
    return winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk());
    #[cfg(unix)]
    file.metadata().is_ok_and(|found| found.is_file())
}

/// The absolute path without symbolic links or `..` that `path` will have, once any missing folders have been made.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let path = behind_links(path);
    let mut real = PathBuf::new();
    for component in std::path::absolute(&path).unwrap_or(path).components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if real.is_symlink() {
            real = real.canonicalize().unwrap_or_else(|_| behind_links(&real));
        }
    }
    real
}
