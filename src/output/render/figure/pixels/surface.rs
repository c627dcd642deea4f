//! Pixels that are being drawn on.

use crate::output::render::Canvas;
use crate::output::render::figure::items::Area;

/// An area of a canvas. Whatever is drawn beyond it is left out.
pub(super) struct Surface<'a> {
    pixels: &'a mut [u8],
    stride: usize,
    pub width: usize,
    pub height: usize,
}

impl<'a> Surface<'a> {
    pub fn of(canvas: &'a mut Canvas) -> Self {
        let height = canvas.tiles.len() / canvas.columns;
        Self { stride: canvas.columns, pixels: &mut canvas.tiles, width: canvas.columns, height }
    }

    /// As much of an area as lies on this surface.
    pub fn part(&mut self, area: Area) -> Surface<'_> {
        let width = area.width.min(self.width.saturating_sub(area.left));
        let height = if width == 0 { 0 } else { area.height.min(self.height.saturating_sub(area.top)) };
        let start = if height == 0 { 0 } else { area.top * self.stride + area.left };
        Surface { pixels: &mut self.pixels[start..], stride: self.stride, width, height }
    }

    pub fn row(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.stride..][..self.width]
    }

    pub fn fill(&mut self, color: u8) {
        (0..self.height).for_each(|y| self.row(y).fill(color));
    }

    /// Lays an ink over a pixel, of which it covers a `share`. `ramp` has the ink's palette indices, from none of it to
    /// all. They are mixes with dead space, so over any other colour the ink is either whole or absent.
    pub fn ink(&mut self, x: isize, y: isize, share: f32, ramp: &[u8]) {
        let level = (share.min(1.0) * (ramp.len() - 1) as f32).round() as usize;
        if level == 0 || !(0..self.width as isize).contains(&x) || !(0..self.height as isize).contains(&y) {
            return;
        }
        let pixel = &mut self.pixels[y as usize * self.stride + x as usize];
        *pixel = match ramp.iter().position(|index| index == pixel) {
            Some(earlier) => ramp[level.max(earlier)],
            None if share >= 0.5 => ramp[ramp.len() - 1],
            None => *pixel,
        };
    }
}
