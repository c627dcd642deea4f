//! Putting a file on the disk, as far as its file system can.

use std::fs::File;
use std::io;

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
    fn a_lost_write_is_told_from_a_missing_feature() {
        let is_passed_over = |code| is_unsupported(&io::Error::from_raw_os_error(code));
        assert_eq!([libc::ENOTSUP, libc::ENOSYS, libc::EINVAL].map(is_passed_over), [true; 3]);
        assert_eq!([libc::ENOSPC, libc::EDQUOT, libc::EIO, libc::EROFS].map(is_passed_over), [false; 4]);
    }
}
