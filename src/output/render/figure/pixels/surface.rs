//! Pixels that are being drawn on.
//!
//! Most rows of a figure are like the row above, and most columns like the one to their left, since a cell takes several
//! pixels. So equal rows are kept once, as a *band*, and equal columns as a *stripe*. A band or a stripe is split only when
//! something is drawn on a part of it. The encoders then have little more to compare and to compress than they have in a
//! plain picture.

use std::ops::Range;

use crate::output::render::Canvas;
use crate::output::render::figure::items::Area;

/// The pixels at which the bands and the stripes of a picture start, each followed by the one at which the last ends.
#[derive(Clone)]
pub(super) struct Splits {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

impl Splits {
    /// One band and one stripe.
    pub fn none(width: usize, height: usize) -> Self {
        Self { rows: vec![0, height], columns: vec![0, width] }
    }

    /// A band for each row, and a stripe for each column.
    pub fn all(width: usize, height: usize) -> Self {
        Self { rows: (0..=height).collect(), columns: (0..=width).collect() }
    }
}

/// A whole picture, with a colour for each stripe of each band.
pub(super) struct Bands {
    /// For each row that starts a band, the band's number. They are numbered in the order in which they were made.
    numbers: Vec<Option<usize>>,
    /// The stripe of each column, and last the number of stripes.
    stripes: Vec<usize>,
    colors: Vec<u8>,
}

impl Bands {
    /// Dead space, which is split already at these places.
    pub fn new(Splits { rows, columns }: &Splits) -> Self {
        let (height, tops) = rows.split_last().expect("splits have an end");
        let mut numbers = vec![None; *height];
        tops.iter().enumerate().for_each(|(band, top)| numbers[*top] = Some(band));
        Self { numbers, stripes: stripes_between(columns), colors: vec![0; tops.len() * (columns.len() - 1)] }
    }

    pub fn surface(&mut self) -> Surface<'_> {
        Surface { left: 0, top: 0, width: self.stripes.len() - 1, height: self.numbers.len(), bands: self }
    }

    fn stripe_count(&self) -> usize {
        self.stripes[self.stripes.len() - 1]
    }

    fn starts_stripe(&self, x: usize) -> bool {
        x == 0 || self.stripes[x - 1] != self.stripes[x]
    }

    /// Makes a band start at a row, unless that lies below the picture.
    #[inline]
    fn split_rows(&mut self, y: usize) {
        if self.numbers.get(y) == Some(&None) {
            let length = self.stripe_count();
            let above = self.numbers[..y].iter().rev().find_map(|number| *number).unwrap_or(0);
            self.numbers[y] = Some(self.colors.len() / length);
            self.colors.extend_from_within(above * length..(above + 1) * length);
        }
    }

    /// Makes a stripe start at each of these columns. If any is new, the whole picture has to be copied.
    fn split_columns(&mut self, columns: impl Iterator<Item = usize>) {
        let mut edges = Vec::from_iter(columns.filter(|x| !self.starts_stripe(*x)));
        if edges.is_empty() {
            return;
        }
        edges.extend(self.column_edges());
        edges.sort_unstable();
        edges.dedup();
        let sources = Vec::from_iter(edges[..edges.len() - 1].iter().map(|x| self.stripes[*x]));
        let bands = self.colors.chunks_exact(self.stripe_count());
        self.colors = bands.flat_map(|band| sources.iter().map(|stripe| band[*stripe])).collect();
        self.stripes = stripes_between(&edges);
    }

    fn column_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.stripes.len()).filter(|x| self.starts_stripe(*x))
    }

    pub fn into_canvas(self) -> Canvas {
        let length = self.stripe_count();
        let column_edges = self.column_edges().collect();
        let Self { numbers, mut colors, .. } = self;
        if !numbers.iter().flatten().is_sorted() {
            colors = Vec::from_iter(numbers.iter().flatten().map(|band| &colors[band * length..][..length])).concat();
        }
        let row_edges = (0..numbers.len()).filter(|y| numbers[*y].is_some()).chain([numbers.len()]).collect();
        Canvas { row_edges, column_edges, ..Canvas::new(length, colors) }
    }
}

/// [`Bands::stripes`] for the stripes between these edges.
fn stripes_between(edges: &[usize]) -> Vec<usize> {
    let mut stripes = Vec::with_capacity(edges[edges.len() - 1] + 1);
    for (stripe, end) in edges[1..].iter().enumerate() {
        stripes.resize(*end, stripe);
    }
    stripes.push(edges.len() - 1);
    stripes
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
        let left = self.left + area.left.min(self.width);
        let width = area.width.min(self.width.saturating_sub(area.left));
        let height = if width == 0 { 0 } else { area.height.min(self.height.saturating_sub(area.top)) };
        self.bands.split_columns([left, left + width].into_iter());
        Surface { bands: self.bands, left, top: self.top + area.top, width, height }
    }

    /// Makes a stripe start at each of these columns, as far as they lie on the surface.
    pub fn split_at(&mut self, columns: impl IntoIterator<Item = usize>) {
        self.bands.split_columns(columns.into_iter().map(|x| self.left + x.min(self.width)));
    }

    /// Gives each column a stripe of its own, so that [`Surface::draw_rows`] draws on pixels.
    pub fn split_into_pixels(&mut self) {
        self.split_at(0..self.width);
    }

    /// The place of a column's stripe among those of the surface.
    pub fn stripe_of(&self, x: usize) -> usize {
        self.bands.stripes[self.left + x] - self.bands.stripes[self.left]
    }

    /// Draws the same on all these rows. `draw` is called once for each band among them, with the colours of its stripes.
    #[inline]
    pub fn draw_rows(&mut self, rows: Range<usize>, mut draw: impl FnMut(&mut [u8])) {
        let rows = self.top + rows.start..self.top + rows.end.min(self.height);
        if rows.is_empty() {
            return;
        }
        self.bands.split_rows(rows.start);
        self.bands.split_rows(rows.end);
        let length = self.bands.stripe_count();
        let stripes = self.bands.stripes[self.left]..self.bands.stripes[self.left + self.width];
        for band in self.bands.numbers[rows].iter().flatten() {
            draw(&mut self.bands.colors[band * length..][stripes.clone()]);
        }
    }

    pub fn fill(&mut self, color: u8) {
        self.draw_rows(0..self.height, |stripes| stripes.fill(color));
    }

    /// Readies these columns for [`Surface::ink`], by giving each a stripe of its own.
    pub fn split_for_ink(&mut self, columns: Range<isize>) {
        let [left, right] = [columns.start, columns.end].map(|x| x.clamp(0, self.width as isize) as usize);
        self.split_at(left..=right);
    }

    /// Lays an ink over a pixel, of which it covers a `share`. `ramp` has the ink's palette indices, from none of it to
    /// all. They are mixes with dead space, so over any other colour the ink is either whole or absent.
    pub fn ink(&mut self, x: isize, y: isize, share: f32, ramp: &[u8]) {
        let level = (share.min(1.0) * (ramp.len() - 1) as f32).round() as usize;
        if level == 0 || !(0..self.width as isize).contains(&x) || y < 0 {
            return;
        }
        let stripe = self.stripe_of(x as usize);
        self.draw_rows(y as usize..y as usize + 1, |stripes| {
            let pixel = &mut stripes[stripe];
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
            let mut bands = Bands::new(&Splits { rows: vec![0, 5, 12], columns: vec![0, 3, 10] });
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
