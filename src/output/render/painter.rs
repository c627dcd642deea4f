//! From the cells of each frame to a canvas.
//!
//! A [`Sampler`] colours any grid of tiles that it is asked for, and carries trails and ages over from the frame
//! before, even if the grid has moved. A [`Painter`] is a sampler together with the viewport that chooses the grid.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::palette::SHADES;
use super::sampling::{live_cells, shades};
use super::{Canvas, Coloring, Palette, Raster, Viewport};
use crate::base::Count;
use crate::base::geometry::{Point, Position, Window};
use crate::pattern::store::Zoom;
use crate::simulation::Snapshot;

/// An estimate of the most memory that painting a frame of this many tiles takes. It holds the canvas and the one
/// before, and in a picture that is zoomed out also a count and a share of live cells for each tile.
pub(in crate::output) fn painting_bytes(tiles: f64, is_zoomed_out: bool) -> f64 {
    tiles * if is_zoomed_out { 13.0 } else { 2.0 }
}

/// Paints the frames of a run, in order.
pub(in crate::output) struct Painter {
    pub sampler: Sampler,
    viewport: Viewport,
    /// The cells along a tile's side.
    span: Count,
    /// The pixels along a tile's side, if the viewport is to move between cells.
    offset_steps: Option<usize>,
    columns: usize,
    rows: usize,
}

impl Painter {
    pub fn new(viewport: Viewport, raster: &Raster, span: Count, palette: &Palette) -> Self {
        // A grid that glides beneath a ship shows its motion. Without a grid there is nothing to show, and the cells
        // look sharper if they keep to whole tiles.
        let offset_steps = (raster.grid && viewport.moves_smoothly()).then_some(raster.tile);
        let spare = usize::from(offset_steps.is_some());
        let (columns, rows) = (raster.columns + spare, raster.rows + spare);
        Self { sampler: Sampler::new(palette), viewport, span, offset_steps, columns, rows }
    }

    pub fn paint(&mut self, frame: &Snapshot<'_>) -> Arc<Canvas> {
        let aim = self.viewport.aim(frame, self.offset_steps.unwrap_or(1));
        let tiles = Zoom { corner: aim.corner, span: self.span.clone(), width: self.columns, height: self.rows };
        self.sampler.sample(frame, tiles, self.offset_steps.map(|_| aim.offset))
    }
}

/// Colours the tiles of a run's frames, in order. Each frame may show other cells, with more or fewer to a tile.
pub(in crate::output) struct Sampler {
    coloring: Coloring,
    /// The palette index of each state, if that is not the state's own number.
    state_colors: Option<Vec<u8>>,
    /// The top left cell of the last frame, and whether a triangle there is upside down.
    corner: Position,
    starts_odd: bool,
    /// The canvas of the frame before and the cells that it showed, if the colouring needs them.
    before: Option<(Arc<Canvas>, Zoom)>,
}

impl Sampler {
    pub fn new(palette: &Palette) -> Self {
        Self {
            coloring: palette.coloring,
            state_colors: palette.state_colors.clone(),
            corner: Position::default(),
            starts_odd: false,
            before: None,
        }
    }

    /// The canvas of these tiles, with this [offset](Canvas::offset).
    pub fn sample(&mut self, frame: &Snapshot<'_>, zoom: Zoom, offset: Option<(usize, usize)>) -> Arc<Canvas> {
        self.corner = zoom.corner.clone();
        self.starts_odd = zoom.corner.x.bit(0) ^ zoom.corner.y.bit(0) ^ frame.scene.universe.turns_triangles_over();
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
        if let Some(colors) = &self.state_colors
            && zoom.span == 1
        {
            tiles.iter_mut().for_each(|tile| *tile = colors[usize::from(*tile)]);
        }
        match self.before.take() {
            Some((before, was)) if was == zoom => self.coloring.apply(&mut tiles, &before.tiles),
            Some((before, was)) => self.coloring.apply(&mut tiles, &resampled(&before, &was, &zoom)),
            None => {}
        }
        let canvas = Arc::new(Canvas { offset, ..Canvas::new(zoom.width, tiles) });
        self.before = remembers.then(|| (canvas.clone(), zoom));
        canvas
    }

    /// The top left cell of the last frame.
    pub fn corner(&self) -> &Position {
        &self.corner
    }

    /// Whether a triangle in the top left cell of the last frame is upside down.
    pub fn starts_odd(&self) -> bool {
        self.starts_odd
    }

    /// Treats the frames so far as the period of a loop that comes before the next frame. The pattern moves by
    /// `displacement` in a period, so the colours that are remembered are moved back by as much.
    pub fn rewind(&mut self, displacement: Point) {
        if let Some((_, zoom)) = &mut self.before {
            zoom.corner = zoom.corner.plus(Point::default() - displacement);
        }
    }
}

/// Carries the colours of `canvas`, which shows the tiles `from`, over to the tiles `to`. Each new tile takes the
/// colour of the old one under its middle, or 0 if that was out of sight.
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
