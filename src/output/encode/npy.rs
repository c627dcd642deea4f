//! NumPy's array file: a byte for each cell's state, in the shape (frames, height, width).

use std::io::Write;
use std::sync::Arc;

use super::encoder::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::options::OutputOptions;
use crate::output::render::{Canvas, Coloring, Scale};
use crate::output::sink::DynSink;

/// The header is padded to this length, so that the number of frames can be corrected in place.
const HEADER_BYTES: usize = 128;

pub(in crate::output) struct Npy;

impl Encoder for Npy {
    type Packet = Arc<Canvas>;

    const NAME: &'static str = "npy";
    const IS_SCALED: bool = false;

    /// Under these options a canvas holds exactly the states.
    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(options.without_figure().with_scale(Scale::pixels_per_cell(1)).with_coloring(Coloring::State))
    }

    fn working_bytes(_: f64, _: f64) -> f64 {
        0.0
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        sink.draft()?.file.write_all(&header(settings, settings.frames))?;
        Ok(Self)
    }

    fn encode(_: &RenderSettings, frame: &Frame) -> Result<Arc<Canvas>> {
        Ok(frame.canvas.clone())
    }

    fn append(&mut self, canvas: Arc<Canvas>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.file()?.write_all(&canvas.tiles)?)
    }

    fn close(self, settings: &RenderSettings, frames: u64, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.draft()?.overwrite(0, &header(settings, frames))?)
    }
}

fn header(settings: &RenderSettings, frames: u64) -> Vec<u8> {
    const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
    const TEXT_BYTES: usize = HEADER_BYTES - MAGIC_AND_VERSION.len() - 2;
    let (rows, columns) = (settings.layout.rows, settings.layout.columns);
    let text = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({frames}, {rows}, {columns}), }}");
    let text = format!("{text:0$}\n", TEXT_BYTES - 1);
    [MAGIC_AND_VERSION, &(TEXT_BYTES as u16).to_le_bytes(), text.as_bytes()].concat()
}
