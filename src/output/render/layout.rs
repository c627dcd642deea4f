//! The rasteriser: how tiles become pixels.

use super::{Canvas, Span};

/// The size of a picture and of its tiles.
#[derive(Clone, Debug)]
pub(in crate::output) struct Layout {
    pub columns: usize,
    pub rows: usize,
    /// Pixels along a tile's side.
    pub tile: usize,
    /// Whether each tile's last column and row of pixels are a line.
    pub grid: bool,
}

impl Layout {
    pub fn width(&self) -> usize {
        self.columns * self.tile
    }

    pub fn height(&self) -> usize {
        self.rows * self.tile
    }

    /// The width and height in pixels of a canvas, which may be a crop.
    pub fn size_of(&self, canvas: &Canvas) -> (usize, usize) {
        let spare = usize::from(canvas.offset.is_some());
        ((canvas.columns - spare) * self.tile, (canvas.rows().len() - spare) * self.tile)
    }

    /// Visits the pixels from the top down, as a row's spans and the number of rows just like it.
    /// Grid lines get the colour `line`.
    pub fn strips(&self, canvas: &Canvas, line: u8, mut visit: impl FnMut(&[Span], usize)) {
        let (width, height) = self.size_of(canvas);
        let (left, top) = canvas.offset.unwrap_or_default();
        let seen = |from: usize, to: usize| to.min(top + height).saturating_sub(from.max(top));
        let mut spans = Vec::new();
        for (row, tiles) in canvas.rows().enumerate() {
            let (start, end) = (row * self.tile, (row + 1) * self.tile);
            let line_start = end - usize::from(self.grid);
            spans.clear();
            if self.grid {
                self.ruled_spans(tiles, line, left..left + width, &mut spans);
            } else {
                Span::each_in(tiles, |span| spans.push(Span { length: span.length * self.tile as u32, ..span }));
            }
            let across = [Span { color: line, length: width as u32 }];
            for (spans, rows) in [(&spans[..], seen(start, line_start)), (&across, seen(line_start, end))] {
                if rows > 0 {
                    visit(spans, rows);
                }
            }
        }
    }

    /// The spans of a row with lines between its tiles, within the pixels `seen`.
    fn ruled_spans(&self, tiles: &[u8], line: u8, seen: std::ops::Range<usize>, spans: &mut Vec<Span>) {
        let mut add = |color: u8, from: usize, to: usize| {
            let length = to.min(seen.end).saturating_sub(from.max(seen.start)) as u32;
            match spans.last_mut() {
                Some(last) if last.color == color => last.length += length,
                _ if length > 0 => spans.push(Span { color, length }),
                _ => {}
            }
        };
        for (column, &color) in tiles.iter().enumerate() {
            let end = (column + 1) * self.tile;
            add(color, end - self.tile, end - 1);
            add(line, end - 1, end);
        }
    }

    /// Visits the pixels like [`Layout::strips`], as a byte for each: `value` of its colour.
    pub fn pixel_rows(&self, canvas: &Canvas, line: u8, value: impl Fn(u8) -> u8, mut visit: impl FnMut(&[u8], usize)) {
        let mut pixels = Vec::new();
        self.strips(canvas, line, |spans, rows| {
            pixels.clear();
            spans.iter().for_each(|span| pixels.resize(pixels.len() + span.length as usize, value(span.color)));
            visit(&pixels, rows);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::Scale;

    fn drawn(grid: bool, offset: Option<(usize, usize)>) -> String {
        let canvas = Canvas { columns: 2, tiles: b"abcc".into(), offset };
        let mut text = String::new();
        Layout { columns: 2, rows: 2, tile: 3, grid }.pixel_rows(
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

    #[test]
    fn the_default_scale_suits_the_size() {
        let cases =
            [(3, 3, "16"), (100, 100, "5"), (280, 100, "3"), (4096, 9, "1"), (9, 4097, "1/2"), (1 << 40, 1, "1/2^28")];
        for (width, height, scale) in cases {
            assert_eq!(Scale::suiting(&width.into(), &height.into()), scale.parse().unwrap());
        }
    }
}
