//! Files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::{Error, ErrorKind, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// The temporary files that exist now.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every unfinished file. The process must exit next: a thread that starts or ends another
/// file will wait for ever.
pub(crate) fn abandon_all() {
    let drafts = drafts();
    for path in drafts.iter() {
        _ = fs::remove_file(path);
    }
    std::mem::forget(drafts);
}

/// A file being written. It takes its name on [`commit`](OutputFile::commit), and dropping it
/// before that leaves an older file as it was. Devices and pipes are written in place.
///
/// Its errors name the file.
pub(crate) struct OutputFile {
    name: String,
    sink: Sink,
}

type Stream = BufWriter<Box<dyn Write + Send>>;

enum Sink {
    Direct(Stream),
    Drafted(Draft, Target),
}

enum Target {
    File(PathBuf),
    Stream(Stream),
}

impl OutputFile {
    /// Starts the file at `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let sink = Sink::open(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { name: path.display().to_string(), sink })
    }

    /// Standard output.
    pub fn stdout() -> Self {
        Self { name: "standard output".to_owned(), sink: Sink::Direct(stream(io::stdout())) }
    }

    /// Finds out whether `path` could be written, without disturbing the reader of a pipe.
    pub fn check(path: &Path) -> Result<()> {
        if is_written_in_place(path) { Ok(()) } else { Self::create(path).map(drop) }
    }

    /// Lets a file that is still empty be changed until it is committed, by holding back what is
    /// meant for a device or pipe.
    pub fn rewritable(self) -> Result<Self> {
        let Sink::Direct(stream) = self.sink else { return Ok(self) };
        let folder = std::env::temp_dir();
        let draft = Draft::new(&folder).map_err(|error| cannot_write(&folder, &error))?;
        Ok(Self { name: self.name, sink: Sink::Drafted(draft, Target::Stream(stream)) })
    }

    /// Where another program may write the content of a [rewritable](OutputFile::rewritable) file.
    pub fn draft_path(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Direct(_) => None,
            Sink::Drafted(draft, _) => Some(&draft.path),
        }
    }

    /// Replaces bytes already written to a [rewritable](OutputFile::rewritable) file.
    pub fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let Sink::Drafted(Draft { file, .. }, _) = &mut self.sink else {
            return Err(io::ErrorKind::NotSeekable.into());
        };
        let mut overwrite = || {
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)?;
            file.seek(SeekFrom::End(0)).map(drop)
        };
        overwrite().map_err(|error| named(&self.name, &error))
    }

    /// Writes out the rest, and gives the file its name.
    pub fn commit(self) -> Result<()> {
        Ok(self.sink.commit().map_err(|error| named(&self.name, &error))?)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Direct(stream) => stream,
            Sink::Drafted(draft, _) => &mut draft.file,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes).map_err(|error| named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| named(&self.name, &error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        if is_written_in_place(path) {
            return Ok(Self::Direct(stream(OpenOptions::new().append(true).open(path)?)));
        }
        if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let target = behind_links(path);
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = Draft::new(folder)?;
        // Renaming would get past an older file's protection, so ask whether it may be written.
        match OpenOptions::new().append(true).open(&target) {
            Ok(older) => _ = fs::set_permissions(&draft.path, older.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        Ok(Self::Drafted(draft, Target::File(target)))
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Self::Direct(mut stream) => stream.flush(),
            Self::Drafted(Draft { file, path, _listing }, target) => {
                drop(file.into_inner()?);
                match target {
                    Target::File(target) => Ok(path.persist(target)?),
                    Target::Stream(mut stream) => {
                        io::copy(&mut File::open(&path)?, &mut stream)?;
                        stream.flush()
                    }
                }
            }
        }
    }
}

/// A temporary file, which goes when it is dropped.
struct Draft {
    file: BufWriter<File>,
    path: TempPath,
    _listing: Listing,
}

impl Draft {
    fn new(folder: &Path) -> io::Result<Self> {
        let mut drafts = drafts();
        // Created like any other file, so as to have the usual permissions and not a private one's.
        let draft =
            tempfile::Builder::new().prefix(".life-").suffix(".part").make_in(folder, |path| File::create_new(path))?;
        let (file, path) = draft.into_parts();
        drafts.push(path.to_path_buf());
        Ok(Self { file: BufWriter::with_capacity(BUFFER_BYTES, file), _listing: Listing(path.to_path_buf()), path })
    }
}

/// An entry in [`DRAFTS`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|path| *path != self.0);
    }
}

fn stream(writer: impl Write + Send + 'static) -> Stream {
    BufWriter::with_capacity(BUFFER_BYTES, Box::new(writer))
}

/// Whether `path` is a device, a pipe, or a name for a file that the shell has opened.
pub(crate) fn is_written_in_place(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|at| path.starts_with(at));
    fs::metadata(path).is_ok_and(|found| !found.is_dir() && (is_descriptor || !found.is_file()))
}

/// Where symbolic links lead, even to a file that does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{name}: cannot write: {error}"))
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
    Error::new(ErrorKind::Io, format!("cannot write: {cause}")).in_file(path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(path: &Path, content: &str) -> OutputFile {
        let mut file = OutputFile::create(path).unwrap();
        file.write_all(content.as_bytes()).unwrap();
        file.flush().unwrap();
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
        file.overwrite(1, b"e").unwrap();
        file.write_all(b"er").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        file.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn errors_name_the_path_and_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let complaint = |path: &Path| OutputFile::check(path).unwrap_err().to_string();
        assert!(complaint(&folder.path().join("no/a.txt")).contains("a.txt: cannot write: its folder does not exist"));
        assert!(complaint(folder.path()).contains("it is a folder"));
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
        started(&link, "new").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_device_fails_the_commit() {
        for hold_back in [Ok, OutputFile::rewritable] {
            let mut file = hold_back(OutputFile::create("/dev/full").unwrap()).unwrap();
            file.write_all(b"cells").unwrap();
            assert!(file.commit().unwrap_err().to_string().starts_with("/dev/full: cannot write"));
        }
    }
}
