//! Shading from cells that can be listed.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::visible_share;
use crate::geometry::{Point, Window};
use crate::pattern::cells::{Cells, Run, Zoom};

/// Counts live cells, which come in reading order, by the pixel over them.
pub(crate) struct Tally {
    /// Where each pixel begins, measured from the window's corner and cut off at its edges.
    columns: Vec<i64>,
    rows: Vec<i64>,
    /// The pixel of the latest cell.
    column: usize,
    row: usize,
    counts: Vec<f64>,
}

impl Tally {
    /// Does [`Cells::shade`], given a way to `list` the cells of a window into a tally.
    pub fn shade(
        cells: &(impl Cells + ?Sized),
        zoom: &Zoom,
        shares: &mut [f32],
        list: impl FnOnce(&Window, &mut Self),
    ) {
        shares.fill(0.0);
        let Some(live) = cells.bounds().and_then(|bounds| bounds.to_window()) else { return };
        let span = BigInt::from(zoom.span.0.clone());
        let edges = |start: BigInt, pixels: usize, side: i64| {
            let edge = |pixel: usize| (&start + &span * pixel).clamp(0.into(), side.into()).to_i64().unwrap_or(side);
            let first = edge(0);
            (first, (0..=pixels).map(|pixel| edge(pixel) - first).collect::<Vec<_>>())
        };
        let (left, columns) = edges(&zoom.corner.x - &live.corner.x, zoom.width, live.width);
        let (top, rows) = edges(&zoom.corner.y - &live.corner.y, zoom.height, live.height);
        let window = Window {
            corner: live.corner.plus(Point::new(left, top)),
            width: columns[zoom.width],
            height: rows[zoom.height],
        };
        let mut tally = Self { columns, rows, column: 0, row: 0, counts: vec![0.0; shares.len()] };
        list(&window, &mut tally);
        let area = zoom.span.to_f64().powi(2);
        for (share, count) in shares.iter_mut().zip(tally.counts).filter(|(_, count)| *count > 0.0) {
            *share = visible_share(count / area);
        }
    }

    /// The count of the pixel over a cell, and the cells from that one to the pixel's right edge.
    #[inline]
    fn pixel(&mut self, x: i64, y: i64) -> (&mut f64, i64) {
        while self.rows[self.row + 1] <= y {
            self.row += 1;
        }
        if x == self.columns[self.column + 1] {
            self.column += 1;
        }
        if !(self.columns[self.column]..self.columns[self.column + 1]).contains(&x) {
            self.column = self.columns.partition_point(|&edge| edge <= x) - 1;
        }
        (&mut self.counts[self.row * (self.columns.len() - 1) + self.column], self.columns[self.column + 1] - x)
    }

    pub fn add_run(&mut self, run: Run) {
        let mut x = run.x;
        while x < run.end() {
            let (count, room) = self.pixel(x, run.y);
            let length = room.min(run.end() - x);
            *count += length as f64;
            x += length;
        }
    }

    /// Adds up to 64 cells, with the lowest bit `at` a place.
    pub fn add_bits(&mut self, mut cells: u64, mut at: Point) {
        while cells != 0 {
            let (count, room) = self.pixel(at.x, at.y);
            let beyond = if room < 64 { cells >> room } else { 0 };
            *count += f64::from(cells.count_ones() - beyond.count_ones());
            (cells, at.x) = (beyond, at.x + room);
        }
    }
}
