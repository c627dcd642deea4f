//! From the cells that a camera sees to a canvas.

use std::sync::Arc;

use super::{Canvas, Layout, Palette, Sampler, Viewport};
use crate::base::Count;
use crate::pattern::store::Zoom;
use crate::simulation::Snapshot;

/// Paints the frames of a run, in order.
pub(in crate::output) struct Painter {
    pub sampler: Sampler,
    camera: Viewport,
    /// Cells along a tile's side.
    span: Count,
    /// Pixels along a tile's side, if the camera is to move between cells.
    offset_steps: Option<usize>,
    columns: usize,
    rows: usize,
}

impl Painter {
    pub fn new(camera: Viewport, layout: &Layout, span: Count, palette: &Palette) -> Self {
        // Lines that slide show a ship's motion. Without them, cells that keep to whole tiles are sharper.
        let offset_steps = (layout.grid && camera.moves_smoothly()).then_some(layout.tile);
        let spare = usize::from(offset_steps.is_some());
        let (columns, rows) = (layout.columns + spare, layout.rows + spare);
        Self { sampler: Sampler::new(palette), camera, span, offset_steps, columns, rows }
    }

    pub fn paint(&mut self, frame: &Snapshot<'_>) -> Arc<Canvas> {
        let aim = self.camera.aim(frame, self.offset_steps.unwrap_or(1));
        let tiles = Zoom { corner: aim.corner, span: self.span.clone(), width: self.columns, height: self.rows };
        self.sampler.sample(frame, tiles, self.offset_steps.map(|_| aim.offset))
    }
}
