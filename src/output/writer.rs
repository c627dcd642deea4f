//! What every output format provides.
//!
//! The table of formats starts a [`FormatWriter`] once the run has been planned, and gives it all that it needs to know
//! in a [`WriterSetup`]. Nothing outside a writer changes its settings afterwards.

use super::options::OutputOptions;
use super::render::figure::Subject;
use super::sink::DynSink;
use crate::base::{Resources, Result};
use crate::simulation::{End, Scene, Snapshot};

/// Turns frames into a format's bytes. The methods are those of a [`View`](crate::View).
///
/// A format that holds every frame writes to the sink's `file`. One that holds the last frame calls `next_file` for
/// each frame that it is shown, which also gives it numbered sequences. The output commits the last file.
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

    /// The width and height in pixels, once a picture has been shown a frame.
    fn size(&self) -> Option<(usize, usize)> {
        None
    }
}

/// What a format's writer is made from.
#[derive(Clone, Copy)]
pub(super) struct WriterSetup<'a> {
    pub scene: &'a Scene,
    pub options: &'a OutputOptions,
    pub resources: &'a Resources,
    pub end: &'a End,
    /// How many frames the writer will be shown, unless the run is cut short.
    pub frames: u64,
    /// Whether only the last frame is written. Any frames before it are shown only for the sake of its colours,
    /// its plot or its sheet.
    pub is_still: bool,
    /// The runs that a picture shows: the one that the fields above tell of, and in a gallery the others after it.
    pub subjects: &'a [Subject],
}
