//! From the cells that a camera sees to a canvas.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::palette::SHADES;
use super::{Camera, Canvas, Layout};
use crate::count::Count;
use crate::geometry::{Point, Position, Window};
use crate::pattern::cells::Zoom;
use crate::snapshot::Snapshot;
use crate::view::options::Coloring;

/// Each byte's bits as eight bytes, lowest first.
const BITS_AS_BYTES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8)) as u8 & 1;
        index += 1;
    }
    table
};

/// Paints the frames of a run, in order.
pub(in crate::view) struct Painter {
    camera: Camera,
    coloring: Coloring,
    /// Cells along a tile's side.
    span: Count,
    /// Pixels along a tile's side, if the camera is to glide between cells.
    glide_steps: Option<usize>,
    columns: usize,
    rows: usize,
    /// The frame before and its top left cell, if the colouring remembers.
    before: Option<(Arc<Canvas>, Position)>,
}

impl Painter {
    pub fn new(camera: Camera, layout: &Layout, span: Count, coloring: Coloring) -> Self {
        // Lines that slide show a ship's motion. Without them, cells that keep to whole tiles are sharper.
        let glide_steps = (layout.grid && camera.can_glide()).then_some(layout.tile);
        let spare = usize::from(glide_steps.is_some());
        Self {
            camera,
            coloring,
            span,
            glide_steps,
            columns: layout.columns + spare,
            rows: layout.rows + spare,
            before: None,
        }
    }

    pub fn paint(&mut self, frame: &Snapshot<'_>) -> Arc<Canvas> {
        let aim = self.camera.aim(frame, self.glide_steps.unwrap_or(1));
        let window = Window { corner: aim.corner, width: self.columns as i64, height: self.rows as i64 };
        let remembers = self.coloring != Coloring::State;
        let mut tiles = if self.span != 1 {
            self.shades(frame, &window.corner)
        } else if remembers || frame.scene.states() == 2 {
            live_cells(frame, &window)
        } else {
            let mut states = vec![0; self.columns * self.rows];
            frame.cells.paint(&window, &mut states);
            states
        };
        if let Some((before, corner)) = self.before.take() {
            match self.tiles_between(&corner, &window.corner) {
                Some((0, 0)) => self.coloring.recall(&mut tiles, &before.tiles),
                moved => self.coloring.recall(&mut tiles, &shifted(&before, moved)),
            }
        }
        let canvas = Arc::new(Canvas { columns: self.columns, tiles, glide: self.glide_steps.map(|_| aim.glide) });
        self.before = remembers.then(|| (canvas.clone(), window.corner));
        canvas
    }

    /// Takes the frames so far for those of a lap before the next ones, over which the pattern
    /// moves by `displacement`.
    pub fn rewind(&mut self, displacement: Point) {
        if let Some((_, corner)) = &mut self.before {
            *corner = corner.plus(Point::default() - displacement);
        }
    }

    fn tiles_between(&self, from: &Position, to: &Position) -> Option<(isize, isize)> {
        let span = BigInt::from(self.span.0.clone());
        let along = |from: &BigInt, to: &BigInt| Some((to.div_floor(&span) - from.div_floor(&span)).to_i32()? as isize);
        Some((along(&from.x, &to.x)?, along(&from.y, &to.y)?))
    }

    /// The shade follows the logarithm of the number of cells, so that at any distance a line of
    /// gliders is about half as bright as solid life.
    fn shades(&self, frame: &Snapshot<'_>, corner: &Position) -> Vec<u8> {
        let mut shares = vec![0.0; self.columns * self.rows];
        let zoom = Zoom { corner: corner.clone(), span: self.span.clone(), width: self.columns, height: self.rows };
        frame.cells.shade(&zoom, &mut shares);
        let shades = if self.coloring == Coloring::State { SHADES } else { 1 };
        let cells = self.span.to_f64().powi(2);
        let least_share = |shade: u8| cells.powf((f64::from(shade) - 0.5) / f64::from(shades - 1) - 1.0) as f32;
        let thresholds: Vec<f32> = (1..shades).map(least_share).collect();
        let shade =
            |share: f32| if share > 0.0 { 1 + thresholds.partition_point(|least| *least <= share) as u8 } else { 0 };
        shares.into_iter().map(shade).collect()
    }
}

/// 1 for each cell that is not dead. Engines hand over bits much faster than states.
fn live_cells(frame: &Snapshot<'_>, window: &Window) -> Vec<u8> {
    let (columns, rows) = (window.width as usize, window.height as usize);
    let mut words = vec![0; columns.div_ceil(64) * rows];
    frame.cells.paint_bits(window, &mut words);
    let mut tiles = Vec::with_capacity(columns * rows + 64);
    for row in words.chunks_exact(columns.div_ceil(64)) {
        let end = tiles.len() + columns;
        for word in row {
            tiles.extend_from_slice(word.to_le_bytes().map(|byte| BITS_AS_BYTES[usize::from(byte)]).as_flattened());
        }
        tiles.truncate(end);
    }
    tiles
}

/// The tiles of `canvas` as seen from so many tiles further right and down; `None` is very far.
fn shifted(canvas: &Canvas, by: Option<(isize, isize)>) -> Vec<u8> {
    let mut tiles = vec![0; canvas.tiles.len()];
    let Some((right, down)) = by.filter(|by| by.0.unsigned_abs() < canvas.columns) else { return tiles };
    let skipped = |by: isize| by.max(0) as usize;
    let kept = canvas.columns - right.unsigned_abs();
    for (to, from) in tiles.chunks_exact_mut(canvas.columns).skip(skipped(-down)).zip(canvas.rows().skip(skipped(down)))
    {
        to[skipped(-right)..][..kept].copy_from_slice(&from[skipped(right)..][..kept]);
    }
    tiles
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::pattern::Pattern;
    use crate::pattern::cells::Cells;

    /// The shares of a 9x7 picture, as a list of the cells gives them and as a tree does.
    fn shares(cells: &[(i64, i64)], corner: Point, span: u64) -> [Vec<f32>; 2] {
        let pattern = Pattern::from_cells(cells.iter().map(|&(x, y)| (Point::new(x, y), 1)));
        let tree = pattern.cells().tree(&Point::new(3, -5).into());
        let zoom = Zoom { corner: corner.into(), span: span.into(), width: 9, height: 7 };
        [pattern.cells(), &tree as &dyn Cells].map(|cells| {
            let mut shares = vec![0.0; 63];
            cells.shade(&zoom, &mut shares);
            shares
        })
    }

    proptest! {
        #[test]
        fn a_tree_shades_small_spans_exactly(
            cells in prop::collection::vec((-150..150_i64, -150..150_i64), 0..400),
            (x, y) in (-200..50_i64, -200..50_i64),
            span in 2..=64_u64,
        ) {
            let [listed, from_tree] = shares(&cells, Point::new(x, y), span);
            prop_assert!(listed.iter().zip(&from_tree).all(|(a, b)| (a - b).abs() <= a * 1e-4), "{listed:?} {from_tree:?}");
        }

        #[test]
        fn a_lone_cell_shows_even_in_a_corner(
            (x, y) in (-1_i64 << 50..1 << 50, -1_i64 << 50..1 << 50),
            span in (2_u64..1 << 50, 0..48_u32).prop_map(|(span, shift)| (span >> shift).max(2)),
            (right, bottom) in any::<(bool, bool)>(),
        ) {
            let edge = |is_far: bool, pixels: i64| i64::from(is_far) * (pixels * span as i64 - 1);
            let [listed, from_tree] = shares(&[(x + edge(right, 9), y + edge(bottom, 7))], Point::new(x, y), span);
            let lit = |shares: &[f32]| shares.iter().position(|share| *share > 0.0);
            prop_assert_eq!(lit(&listed), Some(8 * usize::from(right) + 54 * usize::from(bottom)));
            prop_assert_eq!(lit(&from_tree), lit(&listed));
        }
    }
}
