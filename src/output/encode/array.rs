//! The states in a window as numbers: every frame as a NumPy array, or one frame as a matrix in text.
//!
//! These are written as pictures are, so that they have the same camera. With one pixel for each cell and colours that
//! tell the state, the tiles of a canvas are exactly the states.

use std::io::Write;
use std::sync::Arc;

use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::Result;
use crate::output::options::OutputOptions;
use crate::output::render::{Canvas, Coloring, Scale};
use crate::output::sink::DynSink;

/// The header of an npy file is padded to this length, so that the number of frames can be corrected in place.
const HEADER_BYTES: usize = 128;

/// The options under which a canvas holds exactly the states.
fn for_states(options: OutputOptions) -> OutputOptions {
    options.for_bare_cells().with_scale(Scale::pixels_per_cell(1)).with_coloring(Coloring::State)
}

/// NumPy's array file, with a byte for each cell's state, in the shape (frames, height, width).
pub(in crate::output) struct Npy;

impl Encoder for Npy {
    type Packet = Arc<Canvas>;

    const NAME: &'static str = "npy";
    const IS_SCALED: bool = false;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(for_states(options))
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

/// The header of an npy file of this many frames.
///
/// It is made here because a run that is cut short has fewer frames than were planned. The npyz crate can count the
/// entries as they come only for one or two dimensions, and a header that it writes by itself has a length that depends
/// on the digits of the shape, so it could not safely replace the first.
fn header(settings: &RenderSettings, frames: u64) -> Vec<u8> {
    const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
    const TEXT_BYTES: usize = HEADER_BYTES - MAGIC_AND_VERSION.len() - size_of::<u16>();
    let (rows, columns) = (settings.raster.rows, settings.raster.columns);
    let text = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({frames}, {rows}, {columns}), }}");
    let text = format!("{text:0$}\n", TEXT_BYTES - 1);
    [MAGIC_AND_VERSION, &(TEXT_BYTES as u16).to_le_bytes(), text.as_bytes()].concat()
}

/// One frame's states as text, with a line for each row and commas between the numbers.
pub(in crate::output) struct Matrix<const IS_JSON: bool>;

pub(in crate::output) type CsvMatrix = Matrix<false>;
/// A matrix with the brackets that make it a JSON array of rows.
pub(in crate::output) type JsonMatrix = Matrix<true>;

impl<const IS_JSON: bool> Encoder for Matrix<IS_JSON> {
    type Packet = Arc<Canvas>;

    const NAME: &'static str = "matrix";
    const IS_SCALED: bool = false;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Ok(for_states(options))
    }

    fn working_bytes(_: f64, _: f64) -> f64 {
        0.0
    }

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(_: &RenderSettings, frame: &Frame) -> Result<Arc<Canvas>> {
        Ok(frame.canvas.clone())
    }

    fn append(&mut self, canvas: Arc<Canvas>, sink: &mut DynSink<'_>) -> Result<()> {
        let [start, between_rows, end] = if IS_JSON { ["[[", "],\n [", "]]\n"] } else { ["", "\n", "\n"] };
        let out = sink.next_file()?;
        let mut digits = itoa::Buffer::new();
        for (y, row) in canvas.rows().enumerate() {
            let mut separator = if y == 0 { start } else { between_rows };
            for state in row {
                out.write_all(separator.as_bytes())?;
                out.write_all(digits.format(*state).as_bytes())?;
                separator = ",";
            }
        }
        Ok(out.write_all(end.as_bytes())?)
    }
}
