//! A file in memory that keeps to a budget.

use std::io::{self, Write};
use std::ops::Deref;

use super::{Budget, Buffer};
use crate::base::{Error, Result};

/// Bytes that were written to memory. They draw on a budget for as long as this lives, so a write fails where one to a
/// `Vec` would take all the machine has.
///
/// ```
/// use life::{Budget, ByteBuffer, Cause, Pattern, PatternFormat};
///
/// let gun = Pattern::builtin("gosper-glider-gun").unwrap();
/// let rle = |budget| ByteBuffer::collect(&budget, |out| gun.write(PatternFormat::Rle, out));
/// assert!(rle(Budget::process())?.ends_with(b"!\n"));
/// assert!(matches!(rle(Budget::new(50)).unwrap_err().cause(), Some(Cause::Memory { .. })));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Debug)]
pub struct ByteBuffer {
    bytes: Buffer<u8>,
    budget: Budget,
    /// Why a write failed. The writers in between see only an I/O error, and would report that.
    refusal: Option<Error>,
}

impl ByteBuffer {
    /// All that `write` writes.
    ///
    /// # Errors
    ///
    /// If the bytes do not fit the budget, or `write` fails.
    pub fn collect<T>(budget: &Budget, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<Self> {
        let mut buffer = Self { bytes: Buffer::new(budget), budget: budget.clone(), refusal: None };
        let outcome = write(&mut buffer);
        buffer.bytes.shrink_to_fit();
        match buffer.refusal.take() {
            Some(refusal) => Err(refusal),
            None => outcome.map(|_| buffer),
        }
    }

    /// For a caller that is about to copy the bytes to where no budget counts them.
    ///
    /// # Errors
    ///
    /// If the budget has no room for a second copy.
    pub fn check_room_for_copy(&self) -> Result<()> {
        self.budget.check(self.len() as f64, "the result")
    }

    pub(crate) fn into_vec(self) -> Vec<u8> {
        self.bytes.into_vec()
    }
}

impl Write for ByteBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.bytes.room_for(bytes.len()) {
            Ok(room) => room.write(bytes),
            Err(refusal) => {
                self.refusal = Some(refusal);
                Err(io::ErrorKind::OutOfMemory.into())
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Deref for ByteBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}
