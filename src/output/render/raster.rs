//! How tiles become pixels.
//!
//! All the rows of pixels in a row of tiles are alike, apart from a grid line. So a row is worked out once, as runs of
//! one colour, and handed over with the number of times that it repeats. GIF compresses the runs as they are.

use super::canvas::Patch;
use super::{Canvas, ColorRun};

/// The size of a picture and of its tiles.
#[derive(Clone, Debug)]
pub(in crate::output) struct Raster {
    pub columns: usize,
    pub rows: usize,
    /// The pixels along a tile's side.
    pub tile: usize,
    /// Whether each tile's last column and row of pixels are a line.
    pub grid: bool,
}

impl Raster {
    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.columns * self.tile
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.rows * self.tile
    }

    /// The width and height in pixels of a canvas, which may be a crop.
    pub fn size_of(&self, canvas: &Canvas) -> (usize, usize) {
        let spare = usize::from(canvas.offset.is_some());
        let height = self.top_of(canvas, canvas.rows().len() - spare) - self.top_of(canvas, 0);
        (self.left_of(canvas, canvas.columns - spare) - self.left_of(canvas, 0), height)
    }

    /// The top left pixel of a patch.
    pub fn corner_of(&self, canvas: &Canvas, patch: Patch) -> (usize, usize) {
        (self.left_of(canvas, patch.left), self.top_of(canvas, patch.top))
    }

    fn left_of(&self, canvas: &Canvas, column: usize) -> usize {
        canvas.column_edges.get(column).copied().unwrap_or(column * self.tile)
    }

    fn top_of(&self, canvas: &Canvas, row: usize) -> usize {
        canvas.row_edges.get(row).copied().unwrap_or(row * self.tile)
    }

    /// Visits the pixels from the top down, as a row's runs and the number of rows just like it.
    /// Grid lines get the colour `line`.
    pub fn strips(&self, canvas: &Canvas, line: u8, mut visit: impl FnMut(&[ColorRun], usize)) {
        let (width, height) = self.size_of(canvas);
        let (left, top) = canvas.offset.unwrap_or_default();
        // The number of these rows of pixels that are in sight, given the canvas's offset.
        let seen = |from: usize, to: usize| to.min(top + height).saturating_sub(from.max(top));
        let mut runs = Vec::new();
        for (row, tiles) in canvas.rows().enumerate() {
            let [start, end] = [row, row + 1].map(|row| self.top_of(canvas, row) - self.top_of(canvas, 0));
            let line_start = end - usize::from(self.grid);
            runs.clear();
            if self.grid {
                self.ruled_runs(tiles, line, left..left + width, &mut runs);
            } else if canvas.column_edges.is_empty() {
                ColorRun::each_in(tiles, |run| runs.push(ColorRun { length: run.length * self.tile as u32, ..run }));
            } else {
                let mut column = 0;
                let mut left = self.left_of(canvas, 0);
                ColorRun::each_in(tiles, |ColorRun { color, length }| {
                    column += length as usize;
                    let right = self.left_of(canvas, column);
                    runs.push(ColorRun { color, length: (right - left) as u32 });
                    left = right;
                });
            }
            let across = [ColorRun { color: line, length: width as u32 }];
            for (runs, rows) in [(&runs[..], seen(start, line_start)), (&across, seen(line_start, end))] {
                if rows > 0 {
                    visit(runs, rows);
                }
            }
        }
    }

    /// Appends the runs of a row that has lines between its tiles, keeping only the pixels within `seen`.
    fn ruled_runs(&self, tiles: &[u8], line: u8, seen: std::ops::Range<usize>, runs: &mut Vec<ColorRun>) {
        let mut add = |color: u8, from: usize, to: usize| {
            let length = to.min(seen.end).saturating_sub(from.max(seen.start)) as u32;
            match runs.last_mut() {
                Some(last) if last.color == color => last.length += length,
                _ if length > 0 => runs.push(ColorRun { color, length }),
                _ => {}
            }
        };
        for (column, &color) in tiles.iter().enumerate() {
            let end = (column + 1) * self.tile;
            add(color, end - self.tile, end - 1);
            add(line, end - 1, end);
        }
    }

    /// As [`Raster::strips`], but gives each row as a byte for every pixel, which is the `value` of its colour.
    pub fn pixel_rows(&self, canvas: &Canvas, line: u8, value: impl Fn(u8) -> u8, mut visit: impl FnMut(&[u8], usize)) {
        let mut pixels = Vec::new();
        self.strips(canvas, line, |runs, rows| {
            pixels.clear();
            runs.iter().for_each(|run| pixels.resize(pixels.len() + run.length as usize, value(run.color)));
            visit(&pixels, rows);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(grid: bool, offset: Option<(usize, usize)>) -> String {
        let canvas = Canvas { offset, ..Canvas::new(2, b"abcc".into()) };
        let mut text = String::new();
        Raster { columns: 2, rows: 2, tile: 3, grid }.pixel_rows(
            &canvas,
            b'+',
            |color| color,
            |row, times| {
                text += &format!("{} ", String::from_utf8_lossy(row)).repeat(times);
            },
        );
        text
    }

    #[test]
    fn lines_lie_inside_the_tiles() {
        assert_eq!(drawn(false, None), "aaabbb aaabbb aaabbb cccccc cccccc cccccc ");
        assert_eq!(drawn(true, None), "aa+bb+ aa+bb+ ++++++ cc+cc+ cc+cc+ ++++++ ");
        assert_eq!(drawn(true, Some((1, 1))), "a+b +++ c+c ");
    }
}
