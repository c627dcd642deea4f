//! Pixels that are being drawn on.
//!
//! Most rows of a figure are like the row above, since cells are several pixels high. So equal rows are kept once, as a
//! *band*, and a band is split only when something is drawn on a part of its rows. The encoders then have less to
//! compare and to compress, as they have in a plain picture.

use std::ops::Range;

use crate::output::render::Canvas;
use crate::output::render::figure::items::Area;

/// A whole picture, as bands of equal rows.
pub(super) struct Bands {
    width: usize,
    /// For each row that starts a band, where the band's pixels are. They lie in the order in which the bands were made.
    starts: Vec<Option<usize>>,
    pixels: Vec<u8>,
}

impl Bands {
    /// Dead space, which is split already at these rows. They must rise, and the first must be 0.
    pub fn new(width: usize, height: usize, tops: &[usize]) -> Self {
        let mut starts = vec![None; height];
        tops.iter().enumerate().for_each(|(band, top)| starts[*top] = Some(band * width));
        Self { width, starts, pixels: vec![0; tops.len() * width] }
    }

    pub fn surface(&mut self) -> Surface<'_> {
        Surface { left: 0, top: 0, width: self.width, height: self.starts.len(), bands: self }
    }

    /// Makes a band start at a row, unless that lies below the picture.
    #[inline]
    fn split_at(&mut self, y: usize) {
        if self.starts.get(y) == Some(&None) {
            let above = self.starts[..y].iter().rev().find_map(|start| *start).unwrap_or(0);
            self.starts[y] = Some(self.pixels.len());
            self.pixels.extend_from_within(above..above + self.width);
        }
    }

    pub fn into_canvas(self) -> Canvas {
        let Self { width, starts, mut pixels } = self;
        if !starts.iter().flatten().is_sorted() {
            pixels = Vec::from_iter(starts.iter().flatten().map(|&start| &pixels[start..][..width])).concat();
        }
        let row_edges = (0..starts.len()).filter(|y| starts[*y].is_some()).chain([starts.len()]).collect();
        Canvas { row_edges, ..Canvas::new(width, pixels) }
    }
}

/// An area of a picture. Whatever is drawn beyond it is left out.
pub(super) struct Surface<'a> {
    bands: &'a mut Bands,
    left: usize,
    top: usize,
    pub width: usize,
    pub height: usize,
}

impl Surface<'_> {
    /// As much of an area as lies on this surface.
    pub fn part(&mut self, area: Area) -> Surface<'_> {
        let width = area.width.min(self.width.saturating_sub(area.left));
        let height = if width == 0 { 0 } else { area.height.min(self.height.saturating_sub(area.top)) };
        Surface { bands: self.bands, left: self.left + area.left, top: self.top + area.top, width, height }
    }

    /// Draws the same on all these rows. `draw` is called once for each band among them.
    #[inline]
    pub fn draw_rows(&mut self, rows: Range<usize>, mut draw: impl FnMut(&mut [u8])) {
        let rows = self.top + rows.start..self.top + rows.end.min(self.height);
        if rows.is_empty() {
            return;
        }
        self.bands.split_at(rows.start);
        self.bands.split_at(rows.end);
        for start in self.bands.starts[rows].iter().flatten() {
            draw(&mut self.bands.pixels[start + self.left..][..self.width]);
        }
    }

    pub fn fill(&mut self, color: u8) {
        self.draw_rows(0..self.height, |pixels| pixels.fill(color));
    }

    /// Lays an ink over a pixel, of which it covers a `share`. `ramp` has the ink's palette indices, from none of it to
    /// all. They are mixes with dead space, so over any other colour the ink is either whole or absent.
    pub fn ink(&mut self, x: isize, y: isize, share: f32, ramp: &[u8]) {
        let level = (share.min(1.0) * (ramp.len() - 1) as f32).round() as usize;
        if level == 0 || !(0..self.width as isize).contains(&x) || y < 0 {
            return;
        }
        self.draw_rows(y as usize..y as usize + 1, |pixels| {
            let pixel = &mut pixels[x as usize];
            *pixel = match ramp.iter().position(|index| index == pixel) {
                Some(earlier) => ramp[level.max(earlier)],
                None if share >= 0.5 => ramp[ramp.len() - 1],
                None => *pixel,
            };
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::output::render::Raster;

    proptest! {
        #[test]
        fn bands_hold_what_plain_rows_would(areas in prop::collection::vec((0..14_usize, 0..14_usize, 0..9_usize, 0..9_usize), 0..8)) {
            let mut bands = Bands::new(10, 12, &[0, 5]);
            let mut expected = [[0; 10]; 12];
            for (&(left, top, width, height), color) in areas.iter().zip(1..) {
                bands.surface().part(Area { left, top, width, height }).fill(color);
                for row in expected.iter_mut().skip(top).take(height) {
                    row.iter_mut().skip(left).take(width).for_each(|pixel| *pixel = color);
                }
            }
            let mut drawn = Vec::new();
            let raster = Raster { columns: 10, rows: 12, tile: 1, grid: false };
            raster.pixel_rows(&bands.into_canvas(), 0, |color| color, |row, times| drawn.extend(row.repeat(times)));
            prop_assert_eq!(drawn, expected.concat());
        }
    }
}
