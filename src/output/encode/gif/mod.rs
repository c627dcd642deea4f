//! Animated GIF.
//!
//! The gif crate writes the file's structure, and `lzw` compresses the pixels. It takes them as runs of one colour
//! straight from the tiles, so a frame's pixels are never laid out in memory. A frame holds only the rectangle in which
//! it differs from the frame before.

mod lzw;

use std::borrow::Cow;
use std::time::Duration;

use gif::{DisposalMethod, EncodingError, Extension, Repeat};

use self::lzw::Lzw;
use super::picture::{Encoder, Frame, Records, RenderSettings};
use crate::base::{Cause, Error, Result};
use crate::output::options::{OutputOptions, Transparency};
use crate::output::render::Canvas;
use crate::output::sink::DynSink;

/// Browsers show a frame with any shorter delay for 100 ms.
const SHORTEST_DELAY: Duration = Duration::from_millis(20);
/// A delay is stored in 16 bits, as hundredths of a second.
const LONGEST_DELAY: Duration = Duration::from_millis(655_350);

pub(in crate::output) struct Gif(gif::Encoder<Vec<u8>>);

pub(in crate::output) struct Packet {
    record: Option<String>,
    pixels: gif::Frame<'static>,
}

impl Encoder for Gif {
    type Packet = Packet;

    const NAME: &'static str = "GIF";
    const LONGEST_SIDE: u64 = u16::MAX as u64;
    const TRANSPARENCY: Transparency = Transparency::AllOrNothing;
    const RECORDS: Records = Records::FirstFrame;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        if (SHORTEST_DELAY..=LONGEST_DELAY).contains(&options.delay) {
            return Ok(options);
        }
        Err(Error::limit("a GIF frame lasts from 20 ms to 655 s; mp4 can be faster").because(Cause::UnsupportedDelay))
    }

    fn open(settings: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        let mut palette = settings.palette.bytes();
        if transparent_index(settings).is_some() {
            palette.extend(settings.palette.colors[0].0);
        }
        let (width, height) = (settings.raster.width() as u16, settings.raster.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let comment = format!("{}\n{}", settings.palette.tag(), settings.scene.description());
        encoder.write_raw_extension(Extension::Comment.into(), &[comment.as_bytes()]).map_err(failure)?;
        Ok(Self(encoder))
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Self::Packet> {
        let Update { canvas, left, top, transparent } = Update::of(settings, frame);
        let mut lzw = Lzw::new(settings.palette.colors.len() + usize::from(transparent.is_some()));
        settings.raster.strips(&canvas, transparent.unwrap_or(settings.palette.line), |runs, rows| {
            (0..rows).for_each(|_| lzw.add_row(runs));
        });
        let (width, height) = settings.raster.size_of(&canvas);
        // Delays are whole hundredths of a second. Rounding the time at which each frame ends, and not its length,
        // keeps the speed right: 30 frames a second get delays of 3, 4 and 3.
        let hundredths = |frames: u64| (settings.delay.as_secs_f64() * 100.0 * frames as f64).round();
        let delay = hundredths(frame.number + 1) - hundredths(frame.number);
        let hold = (frame.hold.as_secs_f64() * 100.0).round();
        let pixels = gif::Frame {
            delay: (delay + hold) as u16,
            // A later frame cannot make a pixel transparent again, so a transparent picture clears each frame away.
            dispose: if settings.palette.is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: transparent.or(settings.palette.is_transparent.then_some(0)),
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            buffer: lzw.finish().into(),
            ..gif::Frame::default()
        };
        Ok(Packet { record: frame.record.clone(), pixels })
    }

    fn append(&mut self, packet: Self::Packet, sink: &mut DynSink<'_>) -> Result<()> {
        if let Some(record) = packet.record {
            self.0.write_raw_extension(Extension::Comment.into(), &[record.as_bytes()]).map_err(failure)?;
        }
        self.0.write_lzw_pre_encoded_frame(&packet.pixels).map_err(failure)?;
        Ok(sink.file()?.write_all(self.0.get_mut().drain(..).as_slice())?)
    }

    fn close(self, _: &RenderSettings, _: u64, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.file()?.write_all(&self.0.into_inner().map_err(failure)?)?)
    }
}

/// The tiles that are drawn over the frame before, and the pixel at which they go.
struct Update<'a> {
    canvas: Cow<'a, Canvas>,
    left: usize,
    top: usize,
    /// The index that stands for a tile that has not changed, if such tiles are left out.
    transparent: Option<u8>,
}

impl<'a> Update<'a> {
    fn of(settings: &RenderSettings, Frame { canvas, previous, .. }: &'a Frame) -> Self {
        let previous = previous.as_ref().filter(|_| !settings.palette.is_transparent);
        let changes = previous.and_then(|previous| Some((previous, canvas.changes_since(previous)?)));
        let Some((previous, patch)) = changes else {
            return Self { canvas: Cow::Borrowed(canvas), left: 0, top: 0, transparent: None };
        };
        // Leaving out the unchanged tiles takes one more colour, so it pays only if it saves a tenth of the edges
        // between colours. With a grid it always pays, because the lines never change and are left out too.
        let edges = canvas.edges(patch, previous);
        let does_pay = settings.raster.grid || 10 * edges.of_changes < 9 * edges.of_crop;
        let transparent = if does_pay { transparent_index(settings) } else { None };
        let (left, top) = settings.raster.corner_of(canvas, patch);
        let canvas = match transparent {
            Some(index) => Cow::Owned(canvas.crop_changes(patch, previous, index)),
            None => canvas.crop(patch),
        };
        Self { canvas, left, top, transparent }
    }
}

/// The index for unchanged tiles, which is the one after the palette's last. A palette of 256 colours leaves none.
fn transparent_index(settings: &RenderSettings) -> Option<u8> {
    settings.palette.colors.len().try_into().ok()
}

fn failure(error: EncodingError) -> Error {
    Error::limit(error)
}
