//! The writer that all picture formats share. A format only has to be an [`Encoder`].
//!
//! A picture is written in two stages, because its size and its camera may depend on frames that are still to come:
//!
//! ```text
//! the frames of the preview --> Survey --> PicturePlan --> Drawing --> FrameWriter --> Encoder --> Sink
//!                                       the frames that are shown --^
//! ```
//!
//! The `survey` looks at the frames and writes nothing. When the first frame is shown, it ends with a plan, whose
//! `size` has been checked against the format and the memory. The `drawing` is made from that plan, and no setting of
//! it changes afterwards. It paints each frame and hands it to the `pipeline`, which encodes frames on several threads.
//! All of them know the encoder only as a `format`.

mod drawing;
mod encoder;
mod format;
mod pipeline;
mod record;
mod size;
mod survey;

use std::mem;

use self::drawing::Drawing;
pub(in crate::output) use self::encoder::{Encoder, Frame, Records, RenderSettings};
use self::format::PictureFormat;
use self::survey::Survey;
use crate::base::Result;
use crate::output::sink::DynSink;
use crate::output::writer::{FormatWriter, WriterSetup};
use crate::simulation::Snapshot;

/// Starts a writer of the picture format `E`.
pub(in crate::output) fn start<E: Encoder>(setup: WriterSetup<'_>) -> Result<Box<dyn FormatWriter>> {
    Ok(Box::new(PictureWriter::Surveying(Box::new(Survey::new(PictureFormat::of::<E>(), setup)?))))
}

/// A picture in the stage that it has reached.
enum PictureWriter {
    Surveying(Box<Survey>),
    Drawing(Box<Drawing>),
    /// The picture is finished, or has failed.
    Closed,
}

impl FormatWriter for PictureWriter {
    fn wants_preview(&self) -> bool {
        matches!(self, Self::Surveying(survey) if survey.wants_preview())
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        match self {
            Self::Surveying(survey) => survey.add(frame),
            Self::Drawing(_) | Self::Closed => Ok(()),
        }
    }

    fn show(&mut self, frame: &Snapshot<'_>, sink: &mut DynSink<'_>) -> Result<()> {
        let mut drawing = match mem::replace(self, Self::Closed) {
            Self::Surveying(survey) => Box::new(Drawing::open(survey.finish(frame)?, frame, sink)?),
            Self::Drawing(drawing) => drawing,
            Self::Closed => return Ok(()),
        };
        drawing.add(frame, sink)?;
        *self = Self::Drawing(drawing);
        Ok(())
    }

    fn finish(&mut self, sink: &mut DynSink<'_>) -> Result<()> {
        match mem::replace(self, Self::Closed) {
            Self::Drawing(drawing) => drawing.close(sink),
            Self::Surveying(_) | Self::Closed => Ok(()),
        }
    }

    fn size(&self) -> Option<(usize, usize)> {
        if let Self::Drawing(drawing) = self { Some(drawing.size()) } else { None }
    }
}
