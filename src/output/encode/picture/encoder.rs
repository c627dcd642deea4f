//! What a picture format has to provide, and what it is given.

use std::sync::Arc;
use std::time::Duration;

use num_integer::Integer;

use crate::base::{Count, Result};
use crate::output::options::{Hold, OutputOptions, Transparency};
use crate::output::render::figure::{Figure, Label};
use crate::output::render::{Canvas, Palette, Raster, Scale};
use crate::output::sink::DynSink;
use crate::simulation::{Changes, Scene};

/// A picture format.
///
/// [`open`](Encoder::open) starts the file. Each frame is then [encoded](Encoder::encode) as a packet on any thread,
/// and the packets are [appended](Encoder::append) in the order of their frames. [`close`](Encoder::close) ends the
/// file.
pub(in crate::output) trait Encoder: Sized + Send + 'static {
    /// An encoded frame.
    type Packet: Send + 'static;

    /// The format's name in messages.
    const NAME: &'static str;
    /// The most pixels that a side may have.
    const LONGEST_SIDE: u64 = i32::MAX as u64;
    /// Whether the user chooses the scale, so that a smaller one is worth advising when the picture is too large.
    const IS_SCALED: bool = true;
    /// Whether the format uses [`Frame::population`], which takes time to count.
    const COUNTS_CELLS: bool = false;

    const TRANSPARENCY: Transparency = Transparency::None;

    /// Whether the format takes every picture as a figure of shapes and text, in [`Frame::figure`], and not as pixels.
    const IS_VECTOR: bool = false;
    /// Whether the format reads a canvas itself, and not through the [`Raster`], so that its tiles must all be alike
    /// in size.
    const READS_TILES: bool = false;
    /// Whether a viewer draws the text with its own fonts, so that a character which this machine lacks is no error.
    const HAS_OWN_FONTS: bool = false;
    /// Whether the format shows [`RenderSettings::label`] itself. Its frames then get no strips for a caption or a
    /// plot.
    const WRITES_LABEL: bool = false;
    /// Whether it can put [`Frame::changes`] in that label.
    const KNOWS_CHANGES: bool = false;
    /// Whether the format shows all frames for the same time, so that a frame can be held only by repeating it.
    const REPEATS_FRAMES: bool = false;

    /// Which frames the format stores a [record](Frame::record) of, from which they can be read back as patterns.
    const RECORDS: Records = Records::None;

    /// Refuses options that the format cannot follow, and changes those that it has its own values for.
    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(options)
    }

    /// The scale for a window of this many cells, given the one that was `asked` for.
    fn scale(asked: Option<&Scale>, width: &Count, height: &Count) -> Scale {
        asked.cloned().unwrap_or_else(|| Scale::suiting(width, height))
    }

    /// The pixels across and down that a picture has to fit, if the format has a size of its own.
    fn room() -> Option<(u64, u64)> {
        None
    }

    /// An estimate of the most memory that encoding one frame of so many tiles and pixels takes.
    fn working_bytes(tiles: f64, pixels: f64) -> f64 {
        2.0 * tiles + pixels / 8.0
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self>;

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Self::Packet>;

    fn append(&mut self, packet: Self::Packet, sink: &mut DynSink<'_>) -> Result<()>;

    /// Ends the file after this many frames, which may be fewer than were planned.
    fn close(self, _settings: &RenderSettings, _frames: u64, _sink: &mut DynSink<'_>) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::output) enum Records {
    None,
    /// Of an animation, only the first frame is read back.
    FirstFrame,
    EachFrame,
}

/// What all frames of a picture share.
pub(in crate::output) struct RenderSettings {
    pub raster: Raster,
    pub palette: Palette,
    /// The cells along a tile's side, which is 1 unless the picture is zoomed out.
    pub span: Count,
    /// Whether the tiles are the pixels of a figure, and not cells.
    pub is_figure: bool,
    /// The caption, if the format [writes it itself](Encoder::WRITES_LABEL).
    pub label: Option<Label>,
    pub delay: Duration,
    pub hold: Hold,
    pub scene: Scene,
    /// The number of frames planned.
    pub frames: u64,
    /// Whether those frames are one period, so that the first can follow the last.
    pub is_loop: bool,
    /// The threads that the run may use, for a format whose encoder has threads of its own, as ffmpeg does.
    pub threads: usize,
}

/// One step of an animation, painted and ready to be encoded.
#[derive(Clone)]
pub(in crate::output) struct Frame {
    /// The frame's place in the run, counted from 0.
    pub number: u64,
    pub canvas: Arc<Canvas>,
    /// The canvas of the frame before, if there was one.
    pub previous: Option<Arc<Canvas>>,
    pub generation: Count,
    /// This is 0 unless the format [counts cells](Encoder::COUNTS_CELLS).
    pub population: Count,
    /// The births and deaths, if the run works them out.
    pub changes: Option<Changes>,
    /// The text from which the frame is read back, if the format [stores one](Encoder::RECORDS) for it.
    pub record: Option<String>,
    /// How much longer than the delay this frame is shown.
    pub hold: Duration,
    /// A [vector format](Encoder::IS_VECTOR) gets a figure here, and its canvas is then empty.
    pub figure: Option<Arc<Figure>>,
}

impl RenderSettings {
    /// The seconds for which a frame with this `hold` is shown, as a numerator and a denominator of 16 bits each. The
    /// fraction is exact for whole milliseconds up to a minute, and for a whole number of frames a second.
    pub fn delay_fraction(&self, hold: Duration) -> (u16, u16) {
        const LARGEST: f64 = u16::MAX as f64;
        let seconds = (self.delay + hold).as_secs_f64();
        let frame_rate = (1.0 / seconds).round();
        let denominators = [1.0, 100.0, 1000.0, frame_rate, 30_000.0];
        let fits = |denominator: &f64| (1.0..=LARGEST).contains(denominator) && seconds * denominator <= LARGEST;
        let error = |denominator: &f64| ((seconds * denominator).round() / denominator - seconds).abs();
        let best = denominators.into_iter().filter(fits).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(1.0);
        let numerator = ((seconds * best).round() as u16).max(1);
        let denominator = best as u16;
        let common = numerator.gcd(&denominator);
        (numerator / common, denominator / common)
    }
}
