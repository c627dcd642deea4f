//! One self-contained page that plays the run.
//!
//! `template` writes the page with its style and the player, whose modules are in `player/`. The frames follow at the
//! end of the page, so that it can be played while it is still loading. `difference` codes each frame against the one
//! before, and `blocks` compresses those in groups that the player can decode without reading the others.

mod blocks;
mod difference;
mod template;

use self::blocks::{BlockWriter, CodedFrame, MAX_BYTES};
use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::{Cause, Error, Result};
use crate::output::sink::DynSink;

pub(in crate::output) struct Html(BlockWriter);

impl Encoder for Html {
    type Packet = CodedFrame;

    const NAME: &'static str = "a page's canvas";
    const LONGEST_SIDE: u64 = 16_384;
    const COUNTS_CELLS: bool = true;
    const WRITES_LABEL: bool = true;

    fn working_bytes(tiles: f64, _: f64) -> f64 {
        5.0 * tiles
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        let start = template::before_frames(settings);
        sink.file()?.write_all(start.as_bytes())?;
        Ok(Self(BlockWriter::new(settings.palette.colors.len(), start.len())))
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<CodedFrame> {
        Ok(CodedFrame::new(frame, settings.palette.colors.len())?)
    }

    fn append(&mut self, frame: CodedFrame, sink: &mut DynSink<'_>) -> Result<()> {
        if self.0.add(frame, sink.file()?)? {
            return Ok(());
        }
        let limit = MAX_BYTES >> 20;
        let frames = self.0.frames();
        if frames == 0 {
            let message = format!("the page is too large for a browser: its first frame passes {limit} MiB");
            return Err(Error::limit(message).because(Cause::PictureTooLarge { is_scaled: true }));
        }
        // An output that fails is discarded, so the page is committed first.
        self.end(false, sink)?;
        sink.commit()?;
        let message = format!(
            "the page has reached the {limit} MiB that a browser can hold, so it ends there, and is kept with its \
             first {frames} frames"
        );
        Err(Error::limit(message).because(Cause::TooManyFrames))
    }

    fn close(mut self, settings: &RenderSettings, frames: u64, sink: &mut DynSink<'_>) -> Result<()> {
        self.end(settings.is_loop && frames == settings.frames, sink)
    }
}

impl Html {
    fn end(&mut self, loops: bool, sink: &mut DynSink<'_>) -> Result<()> {
        self.0.end_block(sink.file()?)?;
        Ok(sink.file()?.write_all(template::after_frames(loops).as_bytes())?)
    }
}
