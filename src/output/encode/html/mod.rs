//! One self-contained page, which either plays a recording of the run or simulates by itself.
//!
//! `template` writes either page with its style, its `colors` and the player, whose modules are in `player/`. The page
//! that simulates is written by `live`, and the recorded one here. Its frames follow at the end of the page, so that it
//! can be played while it is still loading. `difference` codes each frame against the one before, and `blocks`
//! compresses those in groups that the player can decode without reading the others.

mod blocks;
mod colors;
mod difference;
mod live;
mod template;

use serde_json::json;

use self::blocks::{BlockWriter, CodedFrame, MAX_BYTES};
use self::live::LivePage;
use self::template::{Page, PageKind};
use super::picture::{self, Encoder, Frame, RenderSettings};
use crate::base::{Cause, Error, Result};
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};

/// Starts the writer of the kind of page that the options ask for.
pub(in crate::output) fn start(setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
    if setup.options.is_live { Ok(Box::new(LivePage::new(setup)?)) } else { picture::start::<Html>(setup) }
}

/// The page with a recording.
struct Html(BlockWriter);

impl Encoder for Html {
    type Packet = CodedFrame;

    const NAME: &'static str = "a page's canvas";
    const READS_TILES: bool = true;
    const LONGEST_SIDE: u64 = 16_384;
    const COUNTS_CELLS: bool = true;
    const WRITES_LABEL: bool = true;

    fn working_bytes(tiles: f64, _: f64) -> f64 {
        5.0 * tiles
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        let RenderSettings { scene, palette, label, raster, hold, .. } = settings;
        // `player/recorded/picture.js` reads this.
        let picture = json!({
            "tile": raster.tile,
            "columns": raster.width() / raster.tile,
            "rows": raster.height() / raster.tile,
            "hasGrid": raster.grid,
            "isShaded": settings.span != 1,
            "isFigure": settings.is_figure,
            "delay": settings.delay.as_secs_f64() * 1000.0,
            "hold": [hold.first.as_millis(), hold.last.as_millis()],
        });
        let page = Page { kind: PageKind::Recorded, scene, palette, label: label.as_ref(), settings: picture };
        let start = page.before_cells();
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
        // A loop that was cut short does not go round, and that is known only after the last frame.
        let end = format!("<span id=\"end\" data-loops=\"{loops}\"></span>\n{}", template::AFTER_CELLS);
        Ok(sink.file()?.write_all(end.as_bytes())?)
    }
}
