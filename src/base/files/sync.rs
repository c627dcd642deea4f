//! Putting a file on the disk, as far as its file system can.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::thread::{self, JoinHandle};

/// The system's codes for "not supported" to which the standard library gives no kind. On macOS they are `ENOTTY` and
/// `ENOTSUP`, and on Windows `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
const UNSUPPORTED_CODES: &[i32] = if cfg!(target_vendor = "apple") {
    &[25, 45]
} else if cfg!(windows) {
    &[1, 50]
} else {
    &[]
};

/// Waits until all that was written to `file` is on the disk.
///
/// Some network file systems, such as SMB on macOS, have no such request. They have taken the bytes all the same, so
/// their refusal is no error. A write that failed late, as on a full disk, is one.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| UNSUPPORTED_CODES.contains(&code))
}

/// The bytes that a [`WriteBehind`] takes between two syncs, if the disk keeps up.
const BATCH_BYTES: u64 = 4 << 20;

/// A file that can be synced in the background while it is written, so that the last sync has little left to wait for.
pub(crate) struct WriteBehind {
    pub file: File,
    /// The bytes that were written since the last sync began, or `None` if the system decides when they go to the disk.
    unsynced: Option<u64>,
    background: Option<JoinHandle<io::Result<()>>>,
}

impl WriteBehind {
    pub fn new(file: File) -> Self {
        Self { file, unsynced: None, background: None }
    }

    /// Syncs all further bytes in batches. That pays only for a file that will be synced at its end.
    pub fn expect_sync(&mut self) {
        self.unsynced = Some(0);
    }

    /// Waits until all that was written is on the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.join_background()?;
        sync(&self.file)
    }

    /// The system reports a lost write only once, so an error of the background must not be dropped.
    fn join_background(&mut self) -> io::Result<()> {
        let Some(thread) = self.background.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn start_batch_if_due(&mut self) -> io::Result<()> {
        if self.unsynced >= Some(BATCH_BYTES) && self.background.as_ref().is_none_or(JoinHandle::is_finished) {
            self.join_background()?;
            self.unsynced = Some(0);
            // If the system has no thread or descriptor to spare, the last sync does the work.
            self.background =
                self.file.try_clone().and_then(|file| thread::Builder::new().spawn(move || sync(&file))).ok();
        }
        Ok(())
    }
}

impl Write for WriteBehind {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.start_batch_if_due()?;
        let written = self.file.write(bytes)?;
        self.unsynced = self.unsynced.map(|unsynced| unsynced + written as u64);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for WriteBehind {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_error() {
        let device = File::options().write(true).open("/dev/null").unwrap();
        assert!(device.sync_all().is_err());
        sync(&device).unwrap();
    }

    #[test]
    fn only_a_file_that_expects_a_sync_is_synced_while_it_is_written() {
        let content: Vec<_> = (0..BATCH_BYTES + 200_000).map(|at| (at % 251) as u8).collect();
        for expects_sync in [false, true] {
            let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
            let mut file = WriteBehind::new(File::create(&path).unwrap());
            if expects_sync {
                file.expect_sync();
            }
            content.chunks(50_000).for_each(|piece| file.write_all(piece).unwrap());
            assert_eq!(file.background.is_some(), expects_sync);
            file.sync().unwrap();
            assert!(std::fs::read(&path).unwrap() == content);
        }
    }

    #[test]
    fn a_write_that_was_lost_in_the_background_fails_the_last_sync() {
        let mut file = WriteBehind::new(tempfile::tempfile().unwrap());
        file.background = Some(thread::spawn(|| Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(file.sync().unwrap_err().kind(), io::ErrorKind::StorageFull);
    }

    #[test]
    fn a_lost_write_is_told_from_a_missing_feature() {
        let is_passed_over = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert_eq!([libc::ENOTSUP, libc::ENOSYS, libc::EINVAL].map(is_passed_over), [true; 3]);
        assert_eq!([libc::ENOSPC, libc::EDQUOT, libc::EIO, libc::EROFS].map(is_passed_over), [false; 4]);
    }
}
