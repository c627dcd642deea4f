//! What every output format provides.

use std::io::Write;

use super::options::OutputOptions;
use super::scene::Scene;
use super::snapshot::Snapshot;
use crate::error::Result;
use crate::files::Draft;

/// Turns frames into a format's bytes. The methods are those of a [`View`](crate::View).
pub(super) trait FormatWriter: Send {
    fn wants_preview(&self) -> bool {
        false
    }

    fn preview(&mut self, _frame: &Snapshot<'_>) -> Result<()> {
        Ok(())
    }

    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut dyn Sink) -> Result<()>;

    fn finish(&mut self, _sink: &mut dyn Sink) -> Result<()> {
        Ok(())
    }
}

/// Where a format's bytes go.
pub(super) trait Sink {
    /// The file being written. The first call starts it.
    fn file(&mut self) -> Result<&mut dyn Write>;

    /// The same as a file whose bytes can still be changed. If it is wanted, it must be asked for first.
    fn draft(&mut self) -> Result<&mut Draft>;

    /// Completes the file being written, if any, and starts the next.
    fn next_file(&mut self) -> Result<&mut dyn Write>;
}

/// What a format's writer is made from.
#[derive(Clone, Copy)]
pub(super) struct WriterSetup<'a> {
    pub scene: &'a Scene,
    pub options: &'a OutputOptions,
    /// How many frames it will be shown.
    pub frames: u64,
    /// Whether only the last frame is written. Any before it are there for the colouring.
    pub is_still: bool,
}
