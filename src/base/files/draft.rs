//! Temporary files, which take an output's name when they are complete.
//!
//! A draft is named after its output, and locked while it is written. So the next writer of that output
//! finds a draft that a killed process left, and can tell it from one that is in use.
//!
//! The process also lists its own drafts and the programs that write them, so that [`abandon_outputs`] can clear them
//! away before an exit that runs no destructors.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use shared_child::SharedChild;
use tempfile::TempPath;

use super::sync::{WriteBehind, sync};
use super::{Named, free_name_beside};
use crate::base::digest::Digest;

/// A temporary file, which is removed when it is dropped.
pub(crate) struct Draft {
    // Declared first, so that it is removed while it is still locked.
    path: TempPath,
    pub file: Named<WriteBehind>,
    entry: Entry,
}

impl Draft {
    /// A draft in `folder` for the output whose file name is `key`. Its errors speak of `name`.
    ///
    /// Drafts of one output are numbered from 0. This takes the first number that is free or stale.
    pub fn new(folder: &Path, key: &OsStr, name: impl Display) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        let mut digest = Digest::default();
        digest.add(key.as_encoded_bytes());
        let mut paths = (0_u64..).map(|number| folder.join(format!(".life-{:016x}-{number}.part", digest.value())));
        let mut unfinished = unfinished();
        let (path, file) = loop {
            let path = paths.next().unwrap_or_default();
            let mut created = File::create_new(&path);
            if created.is_err() && remove_if_stale(&path) {
                created = File::create_new(&path);
            }
            match created {
                // Another process may have taken the new file for a stale one before it was locked.
                Ok(file) if lock(&file, &path) != Some(false) => break (path, file),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        };
        for later in paths.take_while(|path| path.exists()) {
            remove_if_stale(&later);
        }
        unfinished.drafts.push(path.clone());
        let file = Named::new(name, WriteBehind::new(file));
        Ok(Self { file, entry: Entry(path.clone()), path: TempPath::try_from_path(path)? })
    }

    /// Prepares to replace an older file. It takes on that file's owner and mode, as far as the system allows.
    pub fn prepare_to_replace(&mut self, older: &fs::Metadata) {
        self.file.writer.get_mut().expect_sync();
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, chown};
            _ = chown(&self.path, Some(older.uid()), Some(older.gid()))
                .or_else(|_| chown(&self.path, None, Some(older.gid())));
        }
        _ = fs::set_permissions(&self.path, older.permissions());
    }

    /// Where another program may write the content. The draft must still be empty.
    ///
    /// On CIFS a lock keeps all others from writing, and does not merely advise them. There the lock is given up.
    pub fn share(&mut self) -> io::Result<&Path> {
        let trial = File::options().write(true).open(&self.path).and_then(|mut other| other.write_all(b"\0"));
        self.file.attempt(|file| {
            if trial.is_err() {
                _ = file.get_ref().file.unlock();
            }
            file.get_ref().file.set_len(0)
        })?;
        Ok(&self.path)
    }

    /// Copies all that is written from `offset` on, and returns the length of the whole. Writing then goes on at the end.
    pub fn copy_from(&mut self, offset: u64, out: &mut File) -> io::Result<u64> {
        self.file.attempt(|file| file.seek(SeekFrom::Start(offset)))?;
        let copied = self.file.attempt(|file| Ok(io::copy(&mut file.get_mut().file, out)))?;
        let length = self.file.attempt(|file| file.seek(SeekFrom::End(0)))?;
        copied.map(|_| length)
    }

    /// Replaces bytes that were written already.
    pub fn overwrite(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.attempt(|file| {
            file.seek(SeekFrom::Start(offset))?;
            file.write_all(bytes)?;
            file.seek(SeekFrom::End(0)).map(drop)
        })
    }

    /// Copies the content to `out`, and removes the draft.
    pub fn copy_to(mut self, out: &mut dyn Write) -> io::Result<()> {
        // The content is read through the open file, since on some file systems its lock shuts out any other.
        let mut content = self.file.attempt(|file| file.rewind().and_then(|()| file.get_ref().file.try_clone()))?;
        io::copy(&mut content, out).map(drop)
    }

    /// Gives the file its name. If it replaces an older file, it is synced to the disk first, or a power cut could lose
    /// both. If `is_durable`, it is always synced, and so is its folder.
    ///
    /// Windows does not let a file be replaced while a viewer has it open. If the name cannot be had, the work is kept
    /// under another, such as `a.new.gif`, which the error gives.
    pub fn persist(mut self, target: &Path, is_durable: bool) -> io::Result<()> {
        self.file.attempt(|file| {
            file.flush()?;
            if is_durable || target.exists() {
                file.get_mut().sync()?;
            }
            // This is not the temporary path's own renaming, which on Windows fails for any open file, even one that its
            // reader allows to be replaced.
            if let Err(error) = fs::rename(&self.path, target) {
                let beside = free_name_beside(target, "new");
                if fs::rename(&self.path, &beside).is_err() {
                    return Err(error);
                }
                self.path.disable_cleanup(true);
                return Err(io::Error::new(error.kind(), format!("{error}; the output is in {}", beside.display())));
            }
            self.path.disable_cleanup(true);
            if is_durable {
                // Not every system can sync a folder.
                _ = File::open(self.entry.0.parent().unwrap_or(target)).and_then(|folder| sync(&folder));
            }
            Ok(())
        })
    }
}

/// Whether this process now has the lock on the file at `path`; `None` if there are no locks.
#[cfg(unix)]
fn lock(file: &File, path: &Path) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;
    let inode = |found: io::Result<fs::Metadata>| found.ok().map(|found| found.ino());
    match file.try_lock() {
        Ok(()) => Some(inode(file.metadata()) == inode(path.symlink_metadata())),
        Err(fs::TryLockError::WouldBlock) => Some(false),
        Err(fs::TryLockError::Error(_)) => None,
    }
}

/// On Windows a lock would keep ffmpeg from writing the file. Having the draft open is enough to protect it there.
#[cfg(windows)]
fn lock(_: &File, _: &Path) -> Option<bool> {
    None
}

/// Removes a draft that no process has locked, and says whether it did.
#[cfg(unix)]
fn remove_if_stale(path: &Path) -> bool {
    // NFS locks only a file that is open for writing.
    let open = || File::options().write(true).open(path).or_else(|_| File::open(path));
    path.is_file() && open().is_ok_and(|file| lock(&file, path) == Some(true) && fs::remove_file(path).is_ok())
}

/// Removes a draft that no process has open, and says whether it did.
#[cfg(windows)]
fn remove_if_stale(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    /// A file that is opened to share nothing but its deletion can have no other reader or writer.
    const FILE_SHARE_DELETE: u32 = 4;
    File::options().read(true).share_mode(FILE_SHARE_DELETE).open(path).is_ok_and(|_held| fs::remove_file(path).is_ok())
}

/// Takes a draft off the list of unfinished ones when it is dropped.
struct Entry(PathBuf);

impl Drop for Entry {
    fn drop(&mut self) {
        // Only one mention goes: another thread may have taken the name already, and then it is listed twice.
        let drafts = &mut unfinished().drafts;
        if let Some(at) = drafts.iter().position(|path| *path == self.0) {
            drafts.swap_remove(at);
        }
    }
}

/// What a process that aborts must not leave behind.
struct Unfinished {
    drafts: Vec<PathBuf>,
    children: Vec<Weak<SharedChild>>,
}

fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { drafts: Vec::new(), children: Vec::new() });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a program that writes a draft.
pub(crate) fn spawn_writer(command: &mut Command) -> io::Result<Arc<SharedChild>> {
    let children = &mut unfinished().children;
    let child = Arc::new(SharedChild::spawn(command)?);
    children.retain(|child| child.strong_count() > 0);
    children.push(Arc::downgrade(&child));
    Ok(child)
}

/// Removes every unfinished file of this process and stops any ffmpeg, for a program that is about to
/// exit without unwinding.
///
/// The process must exit next: a thread that starts or ends another file will wait for ever.
///
/// ```no_run
/// life::abandon_outputs();
/// std::process::exit(130);
/// ```
pub fn abandon_outputs() {
    let unfinished = unfinished();
    for child in unfinished.children.iter().filter_map(Weak::upgrade) {
        _ = child.kill().and_then(|()| child.wait());
    }
    for path in &unfinished.drafts {
        _ = fs::remove_file(path);
    }
    std::mem::forget(unfinished);
}
