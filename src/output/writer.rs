//! What every output format provides.

use super::options::OutputOptions;
use super::sink::DynSink;
use crate::base::{Resources, Result};
use crate::simulation::{End, Scene, Snapshot};

/// Turns frames into a format's bytes. The methods are those of a [`View`](crate::View).
pub(super) trait FormatWriter: Send {
    fn wants_preview(&self) -> bool {
        false
    }

    fn preview(&mut self, _frame: &Snapshot<'_>) -> Result<()> {
        Ok(())
    }

    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()>;

    fn finish(&mut self, _sink: &mut DynSink<'_>) -> Result<()> {
        Ok(())
    }
}

/// What a format's writer is made from.
#[derive(Clone, Copy)]
pub(super) struct WriterSetup<'a> {
    pub scene: &'a Scene,
    pub options: &'a OutputOptions,
    pub resources: &'a Resources,
    pub end: &'a End,
    /// How many frames it will be shown.
    pub frames: u64,
    /// Whether only the last frame is written. Any before it are there for the colouring.
    pub is_still: bool,
}
