//! A frame's tiles as pixels, at any scale.

use std::ops::Range;

use super::surface::Surface;
use crate::output::render::figure::items::Tiling;
use crate::output::render::figure::shape::CellShape;
use crate::output::render::{ColorRun, Palette};

/// Tiles with fewer pixels than this along their side are drawn as rectangles, since a shape could miss every pixel.
const SMALLEST_SHAPE: f64 = 3.0;

pub(super) fn draw(tiling: &Tiling, surface: &mut Surface<'_>, palette: &Palette) {
    let is_disc = tiling.shape == CellShape::Circle && tiling.side >= SMALLEST_SHAPE;
    let half_pixel = 0.5 / tiling.side;
    let is_square = !is_disc && tiling.shape.has_square_lattice() && tiling.side >= 1.0;
    if !is_square && !is_disc {
        surface.split_into_pixels();
    }
    if is_disc {
        draw_discs(tiling, surface);
    } else if is_square {
        draw_squares(tiling, surface);
    } else if let Some(line) = tiling.grid {
        draw_polygons(tiling, surface, half_pixel, |_| Some(line));
        draw_polygons(tiling, surface, -half_pixel, Some);
    } else if tiling.side < SMALLEST_SHAPE {
        draw_rectangles(tiling, surface, palette);
    } else {
        draw_polygons(tiling, surface, 0.0, |tile| (tile != 0).then_some(tile));
    }
    if let Some(line) = tiling.grid.filter(|_| tiling.shape.has_square_lattice()) {
        draw_grid(tiling, surface, line);
    }
}

/// Where the edges of square tiles lie along one axis, from the middle of the `first`. There is one more than tiles.
fn edges(first: f64, side: f64, tiles: usize) -> impl Iterator<Item = f64> {
    (0..=tiles).map(move |tile| first + (tile as f64 - 0.5) * side)
}

/// Gives each stripe the colour of the tile that it lies in.
fn draw_squares(tiling: &Tiling, surface: &mut Surface<'_>) {
    let Tiling { tiles, origin: (x, y), side, .. } = tiling;
    let columns = Vec::from_iter(edges(*x, *side, tiles.columns).map(|edge| pixel(edge).min(surface.width)));
    let rows = Vec::from_iter(edges(*y, *side, tiles.rows().len()).map(|edge| pixel(edge).min(surface.height)));
    surface.split_at(columns.iter().copied());
    let drawn = surface.stripe_of(columns[0])..surface.stripe_of(columns[tiles.columns]);
    let mut tile_of_stripe = Vec::with_capacity(drawn.len());
    for (tile, right) in columns[1..].iter().enumerate() {
        tile_of_stripe.resize(surface.stripe_of(*right) - drawn.start, tile);
    }
    let mut colors = Vec::new();
    for (tiles, &[top, bottom]) in tiles.rows().zip(rows.array_windows()) {
        colors.clear();
        colors.extend(tile_of_stripe.iter().map(|tile| tiles[*tile]));
        surface.draw_rows(top..bottom, |stripes| stripes[drawn.clone()].copy_from_slice(&colors));
    }
}

/// Draws a line on the pixels that the edges of square tiles run through.
fn draw_grid(tiling: &Tiling, surface: &mut Surface<'_>, color: u8) {
    let Tiling { tiles, origin: (x, y), side, .. } = tiling;
    let lines = |first: f64, tiles: usize, pixels: usize| {
        let lines = edges(first, *side, tiles).map(|edge| (edge + 1e-6).floor());
        Vec::from_iter(lines.filter(|line| (0.0..pixels as f64).contains(line)).map(|line| line as usize))
    };
    let columns = lines(*x, tiles.columns, surface.width);
    surface.split_at(columns.iter().flat_map(|x| [*x, x + 1]));
    let ruled = Vec::from_iter(columns.iter().map(|x| surface.stripe_of(*x)));
    surface.draw_rows(0..surface.height, |stripes| ruled.iter().for_each(|stripe| stripes[*stripe] = color));
    for y in lines(*y, tiles.rows().len(), surface.height) {
        surface.draw_rows(y..y + 1, |stripes| stripes.fill(color));
    }
}

/// Works out which pixels one disc covers, and stamps that on each live tile.
fn draw_discs(tiling: &Tiling, surface: &mut Surface<'_>) {
    let Tiling { tiles, origin: (x, y), side, .. } = tiling;
    // The middle of the stamp lies in its pixel as that of the first tile does, and so at a whole scale as all do.
    let (middle_x, middle_y) = (x - x.floor(), y - y.floor());
    let whole = |first: f64, tile: usize| (first.floor() + tile as f64 * side).round() as isize;
    let radius = tiling.radius() * side;
    let span = |row: isize| {
        let half = (radius * radius - (row as f64 + 0.5 - middle_y).powi(2)).sqrt();
        let [from, to] = [-half, half].map(|half| (middle_x + half + 0.500_001).floor() as isize);
        (half > 0.0).then_some(from..to)
    };
    let reach = radius.ceil() as isize + 1;
    let mut live = Vec::new();
    let mut stamp: Vec<Option<Range<isize>>> = Vec::new();
    // A disc that is much larger than the picture has too many rows to keep.
    let is_kept = radius < surface.height as f64;
    if is_kept {
        stamp.extend((-reach..reach).map(span));
    }
    let width = surface.width as isize;
    let middles = Vec::from_iter((0..tiles.columns).map(|column| whole(*x, column)));
    if is_kept {
        let ends = stamp.iter().flatten().flat_map(|covered| [covered.start, covered.end]);
        surface
            .split_at(ends.flat_map(|end| middles.iter().map(move |middle| (middle + end).clamp(0, width) as usize)));
    } else {
        surface.split_into_pixels();
    }
    let stripe_of = Vec::from_iter((0..=surface.width).map(|x| surface.stripe_of(x)));
    for (row, tiles) in tiles.rows().enumerate() {
        live.clear();
        live.extend(middles.iter().zip(tiles).filter(|(_, tile)| **tile != 0).map(|(middle, tile)| (*middle, *tile)));
        let middle = whole(*y, row);
        let covered_at =
            |y: isize| if is_kept { stamp[(y - middle + reach) as usize].clone() } else { span(y - middle) };
        let mut top = (middle - reach).max(0);
        let end = (middle + reach).min(surface.height as isize);
        while top < end {
            let covered = covered_at(top);
            let bottom = (top + 1..end).find(|y| covered_at(*y) != covered).unwrap_or(end);
            if let Some(covered) = covered {
                surface.draw_rows(top as usize..bottom as usize, |stripes| {
                    for (middle, color) in &live {
                        let [from, to] =
                            [covered.start, covered.end].map(|x| stripe_of[(middle + x).clamp(0, width) as usize]);
                        stripes[from..to].fill(*color);
                    }
                });
            }
            top = bottom;
        }
    }
}

/// The middle of the first tile in a row.
fn start_of_row(tiling: &Tiling, row: usize) -> (f64, f64) {
    let (x, y) = tiling.shape.middle(0.0, row as f64);
    (tiling.origin.0 + x * tiling.side, tiling.origin.1 + y * tiling.side)
}

/// Draws each tile that has a `color`, with its sides moved out by `growth`, a row of pixels at a time.
fn draw_polygons(tiling: &Tiling, surface: &mut Surface<'_>, growth: f64, color: impl Fn(u8) -> Option<u8>) {
    let Tiling { shape, side, .. } = *tiling;
    let (pitch, _) = shape.middle(side, 0.0);
    let reach = shape.half_height() * side + 1.0;
    for (row, tiles) in tiling.tiles.rows().enumerate() {
        let (left, middle) = start_of_row(tiling, row);
        for y in pixel(middle - reach)..pixel(middle + reach).min(surface.height) {
            let depth = (y as f64 + 0.5 - middle) / side;
            let halves = [depth, -depth].map(|depth| shape.half_width(depth, growth));
            surface.draw_rows(y..y + 1, |pixels| {
                for (column, &tile) in tiles.iter().enumerate() {
                    let Some((color, half)) = color(tile).zip(halves[usize::from(tiling.is_flipped(column, row))])
                    else {
                        continue;
                    };
                    let [from, to] =
                        [-half, half].map(|half| pixel(left + column as f64 * pitch + half * side).min(pixels.len()));
                    pixels[from..to].fill(color);
                }
            });
        }
    }
}

/// Draws each run of live tiles as a rectangle of at least a pixel. Where tiles share a pixel, the boldest colour shows.
fn draw_rectangles(tiling: &Tiling, surface: &mut Surface<'_>, palette: &Palette) {
    let (across, _) = tiling.shape.middle(tiling.side, 0.0);
    let (_, down) = tiling.shape.middle(0.0, tiling.side);
    let pixels = |from: f64, length: f64, most: usize| {
        let spare = (1.0 - length).max(0.0) / 2.0;
        pixel(from - spare).min(most)..pixel(from + length + spare).min(most)
    };
    for (row, tiles) in tiling.tiles.rows().enumerate() {
        let (left, middle) = start_of_row(tiling, row);
        let rows = pixels(middle - down / 2.0, down, surface.height);
        let mut column = -0.5;
        ColorRun::each_in(tiles, |ColorRun { color, length }| {
            if color != 0 {
                let columns = pixels(left + column * across, f64::from(length) * across, surface.width);
                surface.draw_rows(rows.clone(), |pixels| {
                    pixels[columns.clone()].iter_mut().for_each(|pixel| *pixel = palette.bolder(*pixel, color));
                });
            }
            column += f64::from(length);
        });
    }
}

/// The first pixel whose middle lies beyond an edge, and 0 for any before the picture. An edge that all but meets a
/// middle counts as on it, so that errors of rounding cannot make equal shapes differ.
fn pixel(edge: f64) -> usize {
    (edge + 0.500_001) as usize
}
