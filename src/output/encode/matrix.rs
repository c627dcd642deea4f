//! One frame's states as numbers: separated by commas, or as a JSON array of rows.

use std::sync::Arc;

use super::encoder::{Encoder, Frame, RenderSettings};
use super::npy::Npy;
use crate::base::Result;
use crate::output::options::OutputOptions;
use crate::output::render::Canvas;
use crate::output::sink::DynSink;

pub(in crate::output) struct Matrix<const IS_JSON: bool>;

impl<const IS_JSON: bool> Encoder for Matrix<IS_JSON> {
    type Packet = Arc<Canvas>;

    const NAME: &'static str = "matrix";
    const IS_SCALED: bool = false;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        Npy::adapt(options)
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
        let [first, between, last] = if IS_JSON { ["[[", "],\n [", "]]\n"] } else { ["", "\n", "\n"] };
        let (out, mut digits) = (sink.next_file()?, itoa::Buffer::new());
        for (y, row) in canvas.rows().enumerate() {
            for (x, state) in row.iter().enumerate() {
                out.write_all(
                    if x > 0 {
                        ","
                    } else if y > 0 {
                        between
                    } else {
                        first
                    }
                    .as_bytes(),
                )?;
                out.write_all(digits.format(*state).as_bytes())?;
            }
        }
        Ok(out.write_all(last.as_bytes())?)
    }
}
