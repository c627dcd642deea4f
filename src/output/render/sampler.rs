//! The colour of each tile, from its cells and from the frame before.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::coloring::Coloring;
use super::palette::SHADES;
use super::sampling::{live_cells, shades};
use super::{Canvas, Palette};
use crate::base::geometry::{Point, Window};
use crate::pattern::store::Zoom;
use crate::simulation::Snapshot;

/// Takes the frames of a run in order. Each may show other cells, at another span.
pub(in crate::output) struct Sampler {
    coloring: Coloring,
    /// The colour of each state, if that is not its number.
    state_colors: Option<Vec<u8>>,
    starts_odd: bool,
    /// The frame before and its tiles, if the colouring remembers.
    before: Option<(Arc<Canvas>, Zoom)>,
}

impl Sampler {
    pub fn new(palette: &Palette) -> Self {
        Self { coloring: palette.coloring, state_colors: palette.state_colors.clone(), starts_odd: false, before: None }
    }

    /// The canvas of these tiles, with this [offset](Canvas::offset).
    pub fn sample(&mut self, frame: &Snapshot<'_>, zoom: Zoom, offset: Option<(usize, usize)>) -> Arc<Canvas> {
        self.starts_odd = zoom.corner.x.bit(0) != zoom.corner.y.bit(0);
        let window = Window { corner: zoom.corner.clone(), width: zoom.width as i64, height: zoom.height as i64 };
        let remembers = self.coloring != Coloring::State;
        let mut tiles = if zoom.span != 1 {
            shades(frame.cells, &zoom, if remembers { 1 } else { SHADES })
        } else if remembers || frame.scene.universe.rule.states() == 2 {
            live_cells(frame.cells, &window)
        } else {
            let mut states = vec![0; zoom.width * zoom.height];
            frame.cells.paint(&window, &mut states);
            states
        };
        if let Some(colors) = self.state_colors.as_ref().filter(|_| zoom.span == 1) {
            tiles.iter_mut().for_each(|tile| *tile = colors[usize::from(*tile)]);
        }
        match self.before.take() {
            Some((before, was)) if was == zoom => self.coloring.apply(&mut tiles, &before.tiles),
            Some((before, was)) => self.coloring.apply(&mut tiles, &resampled(&before, &was, &zoom)),
            None => {}
        }
        let canvas = Arc::new(Canvas { columns: zoom.width, tiles, offset });
        self.before = remembers.then(|| (canvas.clone(), zoom));
        canvas
    }

    /// Whether x + y is odd at the top left cell of the last frame.
    pub fn starts_odd(&self) -> bool {
        self.starts_odd
    }

    /// Takes the frames so far for those of the period before the next ones, over which the pattern
    /// moves by `displacement`.
    pub fn rewind(&mut self, displacement: Point) {
        if let Some((_, zoom)) = &mut self.before {
            zoom.corner = zoom.corner.plus(Point::default() - displacement);
        }
    }
}

/// For each of the tiles `to`, the colour that `canvas`, which has the tiles `from`, gives its middle.
fn resampled(canvas: &Canvas, from: &Zoom, to: &Zoom) -> Vec<u8> {
    let (old_span, span) = (BigInt::from(from.span.0.clone()), BigInt::from(to.span.0.clone()));
    // Tiles are counted from cell 0, so that moves of less than a tile add up.
    let sources = |old_start: &BigInt, old_length: usize, start: &BigInt, length: usize| {
        let (old_first, first) = (old_start.div_floor(&old_span), start.div_floor(&span));
        let source = |tile: usize| ((&first + tile) * &span + &span / 2_u8).div_floor(&old_span) - &old_first;
        Vec::from_iter((0..length).map(|tile| source(tile).to_usize().filter(|source| *source < old_length)))
    };
    let columns = sources(&from.corner.x, from.width, &to.corner.x, to.width);
    let rows = sources(&from.corner.y, from.height, &to.corner.y, to.height);
    let mut tiles = vec![0; to.width * to.height];
    for (tiles, row) in tiles.chunks_exact_mut(to.width).zip(rows) {
        let Some(old) = row.and_then(|row| canvas.rows().nth(row)) else { continue };
        tiles.iter_mut().zip(&columns).for_each(|(tile, column)| *tile = column.map_or(0, |column| old[column]));
    }
    tiles
}
