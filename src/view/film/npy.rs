//! NumPy's array file: a byte for each cell's state, in the shape (frames, height, width).

use std::io::Write;
use std::sync::Arc;

use super::encoder::{Encoder, Frame, Look};
use crate::error::Result;
use crate::output_file::OutputFile;
use crate::view::destination::Destination;
use crate::view::options::{Coloring, OutputOptions, Scale};
use crate::view::picture::Canvas;

/// The header is padded to this length, so that the number of frames can be corrected in place.
const HEADER_BYTES: usize = 128;

pub(in crate::view) struct Npy(OutputFile);

impl Npy {
    /// The options under which a canvas holds exactly the states.
    pub fn plain(options: OutputOptions) -> OutputOptions {
        OutputOptions { scale: Some(Scale::pixels_per_cell(1)), coloring: Coloring::State, ..options }
    }
}

impl Encoder for Npy {
    type Packet = Arc<Canvas>;

    const NAME: &'static str = "npy";
    const WAY_OUT: &'static str = "choose a --view";

    fn working_bytes(_: f64, _: f64) -> f64 {
        0.0
    }

    fn open(destination: &Destination, look: &Look) -> Result<Self> {
        let mut file = destination.open(0)?.rewritable()?;
        file.write_all(&header(look, look.frames))?;
        Ok(Self(file))
    }

    fn encode(_: &Look, frame: &Frame) -> Result<Arc<Canvas>> {
        Ok(frame.canvas.clone())
    }

    fn append(&mut self, canvas: Arc<Canvas>) -> Result<()> {
        Ok(self.0.write_all(&canvas.tiles)?)
    }

    fn close(mut self, look: &Look, frames: u64) -> Result<()> {
        self.0.overwrite(0, &header(look, frames))?;
        self.0.commit()
    }
}

fn header(look: &Look, frames: u64) -> Vec<u8> {
    const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
    const TEXT_BYTES: usize = HEADER_BYTES - MAGIC_AND_VERSION.len() - 2;
    let (rows, columns) = (look.layout.rows, look.layout.columns);
    let text = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({frames}, {rows}, {columns}), }}");
    let text = format!("{text:0$}\n", TEXT_BYTES - 1);
    [MAGIC_AND_VERSION, &(TEXT_BYTES as u16).to_le_bytes(), text.as_bytes()].concat()
}
