//! YUV4MPEG2: uncompressed video, with full colour resolution so that cells stay sharp.

use super::encoder::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::options::OutputOptions;
use crate::output::render::Color;
use crate::output::sink::DynSink;

/// ffmpeg 4.2 reads no more.
const LONGEST_HEADER: usize = 80;

pub(in crate::output) struct Y4m;

impl Encoder for Y4m {
    type Packet = Vec<u8>;

    const NAME: &'static str = "y4m";
    const REPEATS_FRAMES: bool = true;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(options.with_transparency(false))
    }

    fn working_bytes(_: f64, pixels: f64) -> f64 {
        4.0 * pixels
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        sink.file()?.write_all(header(settings).as_bytes())?;
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        const MARKER: &[u8] = b"FRAME\n";
        let mut bytes = Vec::with_capacity(MARKER.len() + 3 * settings.layout.width() * settings.layout.height());
        bytes.extend(MARKER);
        for plane in 0..3 + usize::from(settings.palette.is_transparent) {
            let level = |(index, color): (usize, &Color)| {
                to_ycbcr(*color).get(plane).copied().unwrap_or(if index == 0 { 0 } else { 255 })
            };
            let levels: Vec<_> = settings.palette.colors.iter().enumerate().map(level).collect();
            let value = |color: u8| levels[usize::from(color)];
            settings.layout.pixel_rows(&frame.canvas, settings.palette.line, value, |pixels, rows| {
                (0..rows).for_each(|_| bytes.extend_from_slice(pixels));
            });
        }
        Ok(bytes)
    }

    fn append(&mut self, frame: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.file()?.write_all(&frame)?)
    }
}

pub(super) fn header(settings: &RenderSettings) -> String {
    let (width, height, (seconds, frames)) =
        (settings.layout.width(), settings.layout.height(), settings.delay_fraction(std::time::Duration::ZERO));
    let planes = if settings.palette.is_transparent { "444alpha" } else { "444" };
    let seed = settings.scene.notes.seed.map(|seed| format!(" XSEED={seed}")).unwrap_or_default();
    let header = |defaults| format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} Ip C{planes}{defaults}{seed}\n");
    // Readers assume square pixels and limited range anyway.
    let fitting =
        [" A1:1 XCOLORRANGE=LIMITED", " A1:1"].map(header).into_iter().find(|header| header.len() <= LONGEST_HEADER);
    fitting.unwrap_or_else(|| header(""))
}

/// BT.601 in limited range, which readers assume because the format cannot say.
fn to_ycbcr(color: Color) -> [u8; 3] {
    let ([red, _, blue], luma) = (color.0.map(|channel| f32::from(channel) / 255.0), color.luma());
    [16.0 + 219.0 * luma, 128.0 + 224.0 * (blue - luma) / 1.772, 128.0 + 224.0 * (red - luma) / 1.402]
        .map(|level| level.round() as u8)
}
