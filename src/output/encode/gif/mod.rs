//! Animated GIF.

mod lzw;

use std::borrow::Cow;
use std::time::Duration;

use gif::{DisposalMethod, EncodingError, Extension, Repeat};

use self::lzw::Lzw;
use super::encoder::{Encoder, Frame, RenderSettings};
use crate::base::{Cause, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::Canvas;
use crate::output::sink::DynSink;

/// Browsers take any shorter delay for 100 ms.
const SHORTEST_DELAY: Duration = Duration::from_millis(20);
const LONGEST_DELAY: Duration = Duration::from_millis(655_350);

pub(in crate::output) struct Gif(gif::Encoder<Vec<u8>>);

impl Encoder for Gif {
    type Packet = gif::Frame<'static>;

    const NAME: &'static str = "GIF";
    const LONGEST_SIDE: u64 = u16::MAX as u64;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        if (SHORTEST_DELAY..=LONGEST_DELAY).contains(&options.delay) {
            return Ok(options);
        }
        Err(Error::limit("a GIF frame lasts from 20 ms to 655 s; mp4 can be faster").because(Cause::UnsupportedDelay))
    }

    fn open(settings: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        let mut palette = settings.palette.bytes();
        palette.extend(transparent_index(settings).map(|_| settings.palette.colors[0].0).into_iter().flatten());
        let (width, height) = (settings.layout.width() as u16, settings.layout.height() as u16);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let comment = format!("{}\n{}", settings.palette.tag(), settings.description());
        encoder.write_raw_extension(Extension::Comment.into(), &[comment.as_bytes()]).map_err(failure)?;
        Ok(Self(encoder))
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Self::Packet> {
        let Update { canvas, left, top, transparent } = Update::of(settings, frame);
        let mut lzw = Lzw::new(settings.palette.colors.len() + usize::from(transparent.is_some()));
        settings.layout.strips(&canvas, transparent.unwrap_or(settings.palette.line), |spans, rows| {
            (0..rows).for_each(|_| lzw.add_row(spans));
        });
        let (width, height) = settings.layout.size_of(&canvas);
        // Rounding each frame's end, not its length, keeps the speed right between hundredths.
        let hundredths = |frames: u64| (settings.delay.as_secs_f64() * 100.0 * frames as f64).round();
        Ok(gif::Frame {
            delay: (hundredths(frame.number + 1) - hundredths(frame.number)
                + (frame.hold.as_secs_f64() * 100.0).round()) as u16,
            // Only clearing a frame makes its pixels transparent again.
            dispose: if settings.palette.is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: transparent.or(settings.palette.is_transparent.then_some(0)),
            left: (left * settings.layout.tile) as u16,
            top: (top * settings.layout.tile) as u16,
            width: width as u16,
            height: height as u16,
            buffer: lzw.finish().into(),
            ..gif::Frame::default()
        })
    }

    fn append(&mut self, packet: Self::Packet, sink: &mut DynSink<'_>) -> Result<()> {
        self.0.write_lzw_pre_encoded_frame(&packet).map_err(failure)?;
        Ok(sink.file()?.write_all(self.0.get_mut().drain(..).as_slice())?)
    }

    fn close(self, _: &RenderSettings, _: u64, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.file()?.write_all(&self.0.into_inner().map_err(failure)?)?)
    }
}

/// What is drawn over the frame before, and at which tile.
struct Update<'a> {
    canvas: Cow<'a, Canvas>,
    left: usize,
    top: usize,
    transparent: Option<u8>,
}

impl<'a> Update<'a> {
    fn of(settings: &RenderSettings, Frame { canvas, previous, .. }: &'a Frame) -> Self {
        let previous = previous.as_ref().filter(|_| !settings.palette.is_transparent);
        let changes = previous.and_then(|previous| Some((previous, canvas.changes_since(previous)?)));
        let Some((previous, patch)) = changes else {
            return Self { canvas: Cow::Borrowed(canvas), left: 0, top: 0, transparent: None };
        };
        // Leaving out unchanged tiles takes a colour more, so it must save a tenth of the edges to
        // pay. With a grid it always does, for the lines never change.
        let (plain, changes) = canvas.edges(patch, previous);
        let transparent = transparent_index(settings).filter(|_| settings.layout.grid || 10 * changes < 9 * plain);
        let canvas = match transparent {
            Some(index) => Cow::Owned(canvas.crop_changes(patch, previous, index)),
            None => canvas.crop(patch),
        };
        Self { canvas, left: patch.left, top: patch.top, transparent }
    }
}

/// The index after the palette's own, if there is room for one.
fn transparent_index(settings: &RenderSettings) -> Option<u8> {
    settings.palette.colors.len().try_into().ok()
}

fn failure(error: EncodingError) -> Error {
    Error::limit(error)
}
