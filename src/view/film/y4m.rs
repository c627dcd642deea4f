//! YUV4MPEG2: uncompressed video, with full colour resolution so that cells stay sharp.

use std::io::Write;

use super::encoder::{Encoder, Frame, Look};
use crate::error::Result;
use crate::output_file::OutputFile;
use crate::view::destination::Destination;
use crate::view::picture::Color;

pub(in crate::view) struct Y4m(OutputFile);

impl Encoder for Y4m {
    type Packet = Vec<u8>;

    const NAME: &'static str = "y4m";

    fn working_bytes(_: f64, pixels: f64) -> f64 {
        3.0 * pixels
    }

    fn open(destination: &Destination, look: &Look) -> Result<Self> {
        let mut file = destination.open(0)?;
        file.write_all(header(look).as_bytes())?;
        Ok(Self(file))
    }

    fn encode(look: &Look, frame: &Frame) -> Result<Vec<u8>> {
        const MARKER: &[u8] = b"FRAME\n";
        let mut bytes = Vec::with_capacity(MARKER.len() + 3 * look.layout.width() * look.layout.height());
        bytes.extend(MARKER);
        for plane in 0..3 {
            let levels: Vec<_> = look.palette.colors.iter().map(|color| to_ycbcr(*color)[plane]).collect();
            let value = |color: u8| levels[usize::from(color)];
            look.layout.pixel_rows(&frame.canvas, look.palette.line, value, |pixels, rows| {
                (0..rows).for_each(|_| bytes.extend_from_slice(pixels));
            });
        }
        Ok(bytes)
    }

    fn append(&mut self, frame: Vec<u8>) -> Result<()> {
        Ok(self.0.write_all(&frame)?)
    }

    fn close(self, _: &Look, _: u64) -> Result<()> {
        self.0.commit()
    }
}

pub(super) fn header(look: &Look) -> String {
    let (width, height, (seconds, frames)) = (look.layout.width(), look.layout.height(), look.delay_fraction());
    let seed = look.scene.notes.seed.map(|seed| format!(" XSEED={seed}")).unwrap_or_default();
    format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} Ip A1:1 C444 XCOLORRANGE=LIMITED{seed}\n")
}

/// BT.601 in limited range, which readers assume because the format cannot say.
fn to_ycbcr(color: Color) -> [u8; 3] {
    let ([red, _, blue], luma) = (color.0.map(|channel| f32::from(channel) / 255.0), color.luma());
    [16.0 + 219.0 * luma, 128.0 + 224.0 * (blue - luma) / 1.772, 128.0 + 224.0 * (red - luma) / 1.402]
        .map(|level| level.round() as u8)
}
