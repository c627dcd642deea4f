//! An [`Encoder`] as a plain value.
//!
//! Nothing else in this folder is generic. Compiling the survey, the drawing and the pipeline's channels for each of a
//! dozen formats would add seconds to every build.

use std::any::Any;

use super::encoder::{Encoder, Frame, Records, RenderSettings};
use crate::base::{Count, Result};
use crate::output::options::{OutputOptions, Transparency};
use crate::output::render::Scale;
use crate::output::sink::DynSink;

/// An encoded frame of any format.
pub(super) type Packet = Box<dyn Any + Send>;

/// The constants and the functions of an [`Encoder`], which explains each of them.
#[derive(Clone, Copy)]
pub(super) struct PictureFormat {
    pub name: &'static str,
    pub longest_side: u64,
    pub is_scaled: bool,
    pub counts_cells: bool,
    pub transparency: Transparency,
    pub is_vector: bool,
    pub reads_tiles: bool,
    pub has_own_fonts: bool,
    pub writes_label: bool,
    pub knows_changes: bool,
    pub repeats_frames: bool,
    pub records: Records,
    pub adapt: fn(OutputOptions) -> Result<OutputOptions>,
    pub scale: fn(Option<&Scale>, &Count, &Count) -> Scale,
    pub room: fn() -> Option<(u64, u64)>,
    pub working_bytes: fn(f64, f64) -> f64,
    pub open: fn(&RenderSettings, &mut DynSink<'_>) -> Result<Box<dyn OpenFile>>,
    pub encode: fn(&RenderSettings, &Frame) -> Result<Packet>,
}

impl PictureFormat {
    pub fn of<E: Encoder>() -> Self {
        Self {
            name: E::NAME,
            longest_side: E::LONGEST_SIDE,
            is_scaled: E::IS_SCALED,
            counts_cells: E::COUNTS_CELLS,
            transparency: E::TRANSPARENCY,
            is_vector: E::IS_VECTOR,
            reads_tiles: E::READS_TILES,
            has_own_fonts: E::HAS_OWN_FONTS,
            writes_label: E::WRITES_LABEL,
            knows_changes: E::KNOWS_CHANGES,
            repeats_frames: E::REPEATS_FRAMES,
            records: E::RECORDS,
            adapt: E::adapt,
            scale: E::scale,
            room: E::room,
            working_bytes: E::working_bytes,
            open: |settings, sink| Ok(Box::new(E::open(settings, sink)?)),
            encode: |settings, frame| Ok(Box::new(E::encode(settings, frame)?)),
        }
    }
}

/// An [`Encoder`] that has started its file. It takes only the packets of its own [`PictureFormat`].
pub(super) trait OpenFile: Send {
    fn add_packet(&mut self, packet: Packet, sink: &mut DynSink<'_>) -> Result<()>;

    fn finish(self: Box<Self>, settings: &RenderSettings, frames: u64, sink: &mut DynSink<'_>) -> Result<()>;
}

impl<E: Encoder> OpenFile for E {
    fn add_packet(&mut self, packet: Packet, sink: &mut DynSink<'_>) -> Result<()> {
        self.append(*packet.downcast().expect("a file gets the packets of its own format"), sink)
    }

    fn finish(self: Box<Self>, settings: &RenderSettings, frames: u64, sink: &mut DynSink<'_>) -> Result<()> {
        self.close(settings, frames, sink)
    }
}
