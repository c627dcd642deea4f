//! Shading the pixels under a camera that zooms, without flicker.
//!
//! If each pixel took the colour of one tile, the tiles would jump from pixel to pixel. Here a pixel is the mean of the
//! tiles under it, by area, which keeps the light of the whole picture the same wherever the tiles lie.
//!
//! A tile's own brightness rises above its share of live cells as the tiles grow, or a glider would fade from sight. To
//! hide the step when tiles double, each is mixed with the larger tile that it will become part of, as in a mipmap.

use super::aim::Aim;
use crate::base::geometry::Window;
use crate::output::render::Canvas;
use crate::output::render::figure::shape::{Extent, Size};
use crate::output::render::palette::{Palette, SHADES};
use crate::output::render::sampling::{live_cells, shares};
use crate::pattern::store::Zoom;
use crate::simulation::Snapshot;

/// The pixels of an area, as shades from 0 to [`SHADES`].
pub(super) fn blended(frame: &Snapshot<'_>, aim: &Aim, area: Size, palette: &Palette) -> Canvas {
    // Whole pairs of tiles are needed.
    let [left, top, right, bottom] = aim.tiles_over([0.0, 0.0, area.width, area.height]).map(|edge| edge / 2.0);
    let pairs: Extent = [left.floor(), top.floor(), right.ceil(), bottom.ceil()];
    let [left, top, right, bottom] = pairs.map(|edge| 2.0 * edge);
    let zoom = Zoom {
        corner: aim.cell_at(left, top),
        span: aim.span.clone(),
        width: (right - left) as usize,
        height: (bottom - top) as usize,
    };
    let light = brightness(frame, &zoom, (-aim.side.log2()).max(0.0) as f32, palette);

    let (x, y) = aim.pixel_at(left, top);
    let columns = footprints(x, aim.side, area.width as usize, zoom.width);
    let rows = footprints(y, aim.side, area.height as usize, zoom.height);
    let mut tiles = Vec::with_capacity(columns.len() * rows.len());
    // The spare places let every footprint read all of its tiles.
    let mut mixed = vec![0.0_f32; zoom.width + TILES_UNDER_PIXEL];
    let mut pixels = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        if number > 0 && rows[number - 1] == *row {
            tiles.extend_from_within(tiles.len() - columns.len()..);
            continue;
        }
        mixed.fill(0.0);
        for (light, weight) in light.chunks_exact(zoom.width).skip(row.first).zip(row.weights) {
            if weight > 0.0 {
                mixed.iter_mut().zip(light).for_each(|(sum, light)| *sum += weight * light);
            }
        }
        // The floats are turned into shades in a loop of their own, which can take a vector of them at a time.
        pixels.clear();
        pixels.extend(columns.iter().map(|column| {
            let under = &mixed[column.first..column.first + TILES_UNDER_PIXEL];
            under[0] * column.weights[0] + under[1] * column.weights[1] + under[2] * column.weights[2]
        }));
        tiles.extend(pixels.iter().map(|light| rounded(light * f32::from(SHADES))));
    }
    Canvas::new(columns.len(), tiles)
}

/// The nearest whole number to one from 0 to 255. A sum with 2^23 has that in its lowest bits. A cast would check the range
/// of each number by itself.
fn rounded(number: f32) -> u8 {
    (number + (1 << 23) as f32).to_bits() as u8
}

/// A tile is over half a pixel wide, so a pixel touches no more tiles than this along each axis.
const TILES_UNDER_PIXEL: usize = 3;

/// The tiles under one pixel along one axis, and the share of the pixel that each takes.
#[derive(PartialEq)]
struct Footprint {
    first: usize,
    weights: [f32; TILES_UNDER_PIXEL],
}

/// The footprint of each pixel on a row of `tiles` that begins at the pixel `start`.
fn footprints(start: f64, side: f64, pixels: usize, tiles: usize) -> Vec<Footprint> {
    let footprint = |pixel: usize| {
        let near = pixel as f64 - start;
        let first = ((near / side) as usize).min(tiles - 1);
        let overlap = |tile: usize| ((tile + 1) as f64 * side - near).min(1.0) - (tile as f64 * side - near).max(0.0);
        Footprint { first, weights: std::array::from_fn(|next| overlap(first + next).max(0.0) as f32) }
    };
    (0..pixels).map(footprint).collect()
}

/// The brightness of each tile from 0 to 1, when the zoom is this `part` of the way to tiles of twice the span.
fn brightness(frame: &Snapshot<'_>, zoom: &Zoom, part: f32, palette: &Palette) -> Vec<f32> {
    let window = Window { corner: zoom.corner.clone(), width: zoom.width as i64, height: zoom.height as i64 };
    let mut tiles = if zoom.span != 1 {
        shares(frame.cells, zoom)
    } else if frame.scene.universe.rule.states() == 2 {
        live_cells(frame.cells, &window).into_iter().map(f32::from).collect()
    } else {
        // Each state keeps the brightness that it had while it was drawn in its own colour.
        let mut states = vec![0; zoom.width * zoom.height];
        frame.cells.paint(&window, &mut states);
        let strengths = palette.strengths_of_states();
        states.into_iter().map(|state| strengths[usize::from(state)]).collect()
    };
    let doublings = zoom.span.0.bits() as f32 - 1.0;
    if doublings + part == 0.0 {
        return tiles;
    }
    let [own, joined] = [doublings, doublings + 1.0].map(Tone::new);
    for rows in tiles.chunks_exact_mut(2 * zoom.width) {
        let (upper, lower) = rows.split_at_mut(zoom.width);
        for ([a, b], [c, d]) in upper.as_chunks_mut().0.iter_mut().zip(lower.as_chunks_mut().0) {
            if *a + *b + *c + *d > 0.0 {
                let four = [a, b, c, d];
                // Larger tiles count a cell in any state as whole.
                let share = |tile: &&mut f32| if doublings == 0.0 { tile.ceil() } else { **tile };
                let together = joined.of(four.iter().map(share).sum::<f32>() / 4.0);
                four.into_iter().for_each(|tile| *tile = own.of(*tile) * (1.0 - part) + together * part);
            }
        }
    }
    tiles
}

/// The brightness of a tile for each share of live cells, by the upper half of the share's bits.
struct Tone(Vec<f32>);

impl Tone {
    const DROPPED_BITS: u32 = 16;

    /// The tone for tiles whose span has been doubled so often. It is a power of the share, which starts as the share
    /// itself, and soon leaves a lone cell a third of the full brightness or more at any distance.
    fn new(doublings: f32) -> Self {
        let power = 1.0 / (1.0 + 2.0 * doublings * doublings / (doublings + 4.0));
        let shares = (0..=1_f32.to_bits() >> Self::DROPPED_BITS).map(|bits| f32::from_bits(bits << Self::DROPPED_BITS));
        Self(shares.map(|share| share.powf(power)).collect())
    }

    fn of(&self, share: f32) -> f32 {
        self.0.get((share.to_bits() >> Self::DROPPED_BITS) as usize).copied().unwrap_or(1.0)
    }
}
