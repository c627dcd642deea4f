//! Animated GIF.

mod lzw;

use std::borrow::Cow;
use std::time::Duration;

use gif::{DisposalMethod, EncodingError, Extension, Repeat};

use self::lzw::Lzw;
use super::encoder::{Encoder, Frame, Look};
use crate::error::{Error, ErrorKind, Result};
use crate::output_file::OutputFile;
use crate::view::destination::Destination;
use crate::view::options::OutputOptions;
use crate::view::picture::Canvas;

/// Browsers take any shorter delay for 100 ms.
const SHORTEST_DELAY: Duration = Duration::from_millis(20);
const LONGEST_DELAY: Duration = Duration::from_millis(655_350);

pub(in crate::view) struct Gif(gif::Encoder<OutputFile>);

impl Encoder for Gif {
    type Packet = gif::Frame<'static>;

    const NAME: &'static str = "GIF";
    const LONGEST_SIDE: u64 = u16::MAX as u64;

    fn check(options: &OutputOptions) -> Result<()> {
        if (SHORTEST_DELAY..=LONGEST_DELAY).contains(&options.delay) {
            return Ok(());
        }
        Err(Error::limit(
            "a GIF frame lasts from 20 ms (--fps 50) to 655 s; change the --delay, skip frames with --every, or write apng or mp4",
        ))
    }

    fn open(destination: &Destination, look: &Look) -> Result<Self> {
        let mut palette = look.palette.bytes();
        palette.extend(transparent_index(look).map(|_| look.palette.colors[0].0).into_iter().flatten());
        let (width, height) = (look.layout.width() as u16, look.layout.height() as u16);
        let mut encoder = gif::Encoder::new(destination.open(0)?, width, height, &palette).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[look.recipe().as_bytes()]).map_err(failure)?;
        Ok(Self(encoder))
    }

    fn encode(look: &Look, frame: &Frame) -> Result<Self::Packet> {
        let Update { canvas, left, top, transparent } = Update::of(look, frame);
        let mut lzw = Lzw::new(look.palette.colors.len() + usize::from(transparent.is_some()));
        look.layout.strips(&canvas, transparent.unwrap_or(look.palette.line), |spans, rows| {
            (0..rows).for_each(|_| lzw.add_row(spans));
        });
        let (width, height) = look.layout.size_of(&canvas);
        // Rounding each frame's end, not its length, keeps the pace right between hundredths.
        let hundredths = |frames: u64| (look.delay.as_secs_f64() * 100.0 * frames as f64).round();
        Ok(gif::Frame {
            delay: (hundredths(frame.number + 1) - hundredths(frame.number)) as u16,
            dispose: DisposalMethod::Keep,
            transparent,
            left: (left * look.layout.tile) as u16,
            top: (top * look.layout.tile) as u16,
            width: width as u16,
            height: height as u16,
            buffer: lzw.finish().into(),
            ..gif::Frame::default()
        })
    }

    fn append(&mut self, packet: Self::Packet) -> Result<()> {
        self.0.write_lzw_pre_encoded_frame(&packet).map_err(failure)
    }

    fn close(self, _: &Look, _: u64) -> Result<()> {
        self.0.into_inner().map_err(failure)?.commit()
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
    fn of(look: &Look, Frame { canvas, previous, .. }: &'a Frame) -> Self {
        let changes = previous.as_ref().and_then(|previous| Some((previous, canvas.changes_since(previous)?)));
        let Some((previous, patch)) = changes else {
            return Self { canvas: Cow::Borrowed(canvas), left: 0, top: 0, transparent: None };
        };
        // Leaving out unchanged tiles takes a colour more, so it must save a tenth of the edges to
        // pay. With a grid it always does, for the lines never change.
        let (plain, changes) = canvas.edges(patch, previous);
        let transparent = transparent_index(look).filter(|_| look.layout.grid || 10 * changes < 9 * plain);
        let canvas = match transparent {
            Some(index) => Cow::Owned(canvas.crop_changes(patch, previous, index)),
            None => canvas.crop(patch),
        };
        Self { canvas, left: patch.left, top: patch.top, transparent }
    }
}

/// The index after the palette's own, if there is room for one.
fn transparent_index(look: &Look) -> Option<u8> {
    look.palette.colors.len().try_into().ok()
}

fn failure(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(error) => error.into(),
        other => Error::new(ErrorKind::Limit, other),
    }
}
