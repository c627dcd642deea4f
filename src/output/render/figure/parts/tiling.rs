//! A frame's tiles as shapes, at any scale.

use std::sync::Arc;

use super::surface::{Area, Surface};
use crate::output::render::figure::CellShape;
use crate::output::render::{Canvas, ColorRun, Palette};

/// Tiles with fewer pixels than this along their side are drawn as rectangles, since a shape could miss every pixel.
const SMALLEST_SHAPE: f64 = 3.0;

/// The cells of one panel, and where and how they are drawn. Lengths are in pixels.
#[derive(Clone)]
pub(in crate::output) struct Tiling {
    pub tiles: Arc<Canvas>,
    pub shape: CellShape,
    /// The part of the panel that is drawn on.
    pub area: Area,
    /// The middle of the top left tile, within that area.
    pub origin: (f64, f64),
    pub side: f64,
    /// Whether x + y is odd at the top left cell.
    pub is_odd: bool,
    pub is_zoomed_out: bool,
    /// Whether a line one pixel wide runs along each tile's edge.
    pub has_grid: bool,
    /// Whether such a line runs around the area too.
    pub has_border: bool,
}

impl Tiling {
    /// The radius of a disc, as a share of a tile's side. Discs that are large enough leave a gap between them.
    pub fn radius(&self) -> f64 {
        if self.side > 4.0 { 0.46 - f64::from(u8::from(self.has_grid)) * 0.5 / self.side } else { 0.5 }
    }

    /// Whether a tile is upside down, as every other triangle is.
    pub fn is_flipped(&self, column: usize, row: usize) -> bool {
        self.shape == CellShape::Triangle && ((column + row) % 2 == 1) != self.is_odd
    }

    pub(super) fn draw(&self, surface: &mut Surface<'_>, palette: &Palette) {
        let (live, half_pixel) = (|tile: u8| (tile != 0).then_some(tile), 0.5 / self.side);
        let is_disc = self.shape == CellShape::Circle && self.side >= SMALLEST_SHAPE;
        if self.has_grid {
            let outline = if self.shape.has_square_lattice() { CellShape::Square } else { self.shape };
            self.draw_shapes(surface, outline, half_pixel, |_| Some(palette.line));
            self.draw_shapes(surface, outline, -half_pixel, |tile| Some(if is_disc { 0 } else { tile }));
        }
        if is_disc {
            self.draw_shapes(surface, self.shape, self.radius() - 0.5, live);
        } else if !self.has_grid && (self.shape == CellShape::Square || self.side < SMALLEST_SHAPE) {
            self.draw_rectangles(surface, palette);
        } else if !self.has_grid {
            self.draw_shapes(surface, self.shape, 0.0, live);
        }
        if self.has_border {
            surface.outline(palette.line);
        }
    }

    fn middle(&self, column: f64, row: f64) -> (f64, f64) {
        let (x, y) = self.shape.middle(column, row);
        (self.origin.0 + x * self.side, self.origin.1 + y * self.side)
    }

    /// Draws each tile that has a `color`, with its sides moved out by `growth`, a row of pixels at a time.
    fn draw_shapes(&self, surface: &mut Surface<'_>, shape: CellShape, growth: f64, color: impl Fn(u8) -> Option<u8>) {
        let (pitch, reach) = (self.shape.middle(self.side, 0.0).0, shape.half_height() * self.side + 1.0);
        for (row, tiles) in self.tiles.rows().enumerate() {
            let (left, middle) = self.middle(0.0, row as f64);
            for y in pixel(middle - reach)..pixel(middle + reach).min(surface.height) {
                let depth = (y as f64 + 0.5 - middle) / self.side;
                let halves = [depth, -depth].map(|depth| shape.half_width(depth, growth));
                let pixels = surface.row(y);
                for (column, &tile) in tiles.iter().enumerate() {
                    let Some((color, half)) = color(tile).zip(halves[usize::from(self.is_flipped(column, row))]) else {
                        continue;
                    };
                    let [from, to] = [-half, half]
                        .map(|half| pixel(left + column as f64 * pitch + half * self.side).min(pixels.len()));
                    pixels[from..to].fill(color);
                }
            }
        }
    }

    /// Draws each run of live tiles as a rectangle of at least a pixel. Where tiles share a pixel, the boldest
    /// colour shows.
    fn draw_rectangles(&self, surface: &mut Surface<'_>, palette: &Palette) {
        let (across, down) = (self.shape.middle(self.side, 0.0).0, self.shape.middle(0.0, self.side).1);
        let pixels = |from: f64, length: f64, most: usize| {
            let spare = (1.0 - length).max(0.0) / 2.0;
            pixel(from - spare).min(most)..pixel(from + length + spare).min(most)
        };
        for (row, tiles) in self.tiles.rows().enumerate() {
            let (left, middle) = self.middle(0.0, row as f64);
            let (rows, mut column) = (pixels(middle - down / 2.0, down, surface.height), -0.5);
            ColorRun::each_in(tiles, |ColorRun { color, length }| {
                if color != 0 {
                    let columns = pixels(left + column * across, f64::from(length) * across, surface.width);
                    for y in rows.clone() {
                        surface.row(y)[columns.clone()]
                            .iter_mut()
                            .for_each(|pixel| *pixel = palette.bolder(*pixel, color));
                    }
                }
                column += f64::from(length);
            });
        }
    }
}

/// The first pixel whose middle lies beyond an edge, and 0 for any before the picture. An edge that all but meets a
/// middle counts as on it, so that errors of rounding cannot make equal shapes differ.
fn pixel(edge: f64) -> usize {
    (edge + 0.500_001) as usize
}
