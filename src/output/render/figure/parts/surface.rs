//! Pixels that are being drawn on.

use crate::output::render::Canvas;

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub(in crate::output) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// An area of a canvas. Whatever is drawn beyond it is left out.
pub(super) struct Surface<'a> {
    pixels: &'a mut [u8],
    stride: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    /// Turns an area that is measured from the corner of `outer` into one that is measured as `outer` is.
    pub fn within(self, outer: Self) -> Self {
        Self { left: outer.left + self.left, top: outer.top + self.top, ..self }
    }
}

impl<'a> Surface<'a> {
    pub fn within(canvas: &'a mut Canvas, Area { left, top, width, height }: Area) -> Self {
        Self { stride: canvas.columns, pixels: &mut canvas.tiles[top * canvas.columns + left..], width, height }
    }

    pub fn row(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.stride..][..self.width]
    }

    pub fn fill(&mut self, Area { left, top, width, height }: Area, color: u8) {
        let columns = left.min(self.width)..(left + width).min(self.width);
        for y in top..(top + height).min(self.height) {
            self.row(y)[columns.clone()].fill(color);
        }
    }

    /// Colours the outermost pixels.
    pub fn outline(&mut self, color: u8) {
        let (width, height) = (self.width, self.height);
        for (left, top) in [(0, 0), (width - 1, height - 1)] {
            self.fill(Area { left, top: 0, width: 1, height }, color);
            self.fill(Area { left: 0, top, width, height: 1 }, color);
        }
    }
}
