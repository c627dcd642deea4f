//! The cells of one run as its panel shows them, frame by frame.
//!
//! A [`Lens`] decides where the cells lie, and says so with an `aim`. It is a viewport on whole cells, or it follows the
//! pattern's `growth`, or it makes a `glide` along a path. The [`Shot`] then samples the tiles that cover the panel.
//! While the camera zooms, they go through `blend`, and on a board of one row they are gathered in a `diagram`.

mod aim;
mod blend;
mod diagram;
mod glide;
mod growth;

use std::sync::Arc;

pub(super) use self::aim::Aim;
use self::diagram::Diagram;
pub(super) use self::glide::Glide;
pub(super) use self::growth::Growth;
use super::items::{Area, Tiling};
use super::shape::{CellShape, Extent, Size, intersection, moved, size_of};
use crate::base::Count;
use crate::base::geometry::{Bounds, Point, Window};
use crate::output::render::palette::SHADES;
use crate::output::render::sampling::shades;
use crate::output::render::{Canvas, Coloring, Palette, Sampler, Scale, Viewport};
use crate::pattern::store::{Cells, Zoom};
use crate::simulation::Snapshot;

/// A camera that zooms shows the grid only while a cell has this many pixels. With fewer, the lines would cause moiré.
const SMALLEST_RULED: f64 = 4.0;

pub(super) enum Lens {
    Window(Viewport),
    Growth(Growth),
    Glide(Glide),
}

/// How all panels of a figure show their cells.
#[derive(Clone)]
pub(super) struct Framing {
    pub shape: CellShape,
    /// The room for the cells.
    pub area: Size,
    /// `None` if the camera zooms.
    pub scale: Option<Scale>,
    /// The pixels along a tile's side at that scale.
    pub side: f64,
    pub has_grid: bool,
    /// Whether the grid has lines on the left and at the top too, which take one more pixel each way.
    pub is_closed: bool,
    /// Whether the room beside a window shows the cells that are there.
    pub fills: bool,
    pub is_vector: bool,
}

/// The cells of one frame, ready to be drawn. Pixels are measured from the corner of the area for the cells.
#[derive(Clone)]
pub(super) struct Take {
    pub aim: Aim,
    /// The pixels that show cells, and the board's edges in tiles. Those of an infinite side are far out of sight.
    pub drawn: Extent,
    pub board: Extent,
    /// `None` if no cell is in sight.
    pub tiling: Option<Tiling>,
    /// The colour of the grid.
    pub line: u8,
}

impl Take {
    /// The same, measured from a point that lies so many whole pixels to the left and above.
    pub fn moved(mut self, (x, y): (f64, f64)) -> Self {
        self.aim.origin = (self.aim.origin.0 + x, self.aim.origin.1 + y);
        self.drawn = moved(self.drawn, (x, y));
        self.tiling.iter_mut().for_each(|tiling| tiling.area = Area::between(self.drawn));
        self
    }
}

pub(super) struct Shot {
    lens: Lens,
    framing: Framing,
    sampler: Sampler,
    /// The run's own colours, and where each lies in the figure's palette if that is elsewhere.
    palette: Palette,
    indices: Option<Vec<u8>>,
    /// The grid's colour in the figure's palette.
    line: u8,
    diagram: Option<Diagram>,
}

impl Shot {
    /// A shot whose colours are added to those of the `figure`. A diagram's lens must be a window that is as high as the
    /// run has frames.
    pub fn new(mut lens: Lens, framing: Framing, palette: Palette, figure: &mut Palette, is_diagram: bool) -> Self {
        let mut diagram = None;
        if let (Lens::Window(viewport), Some(scale)) = (&mut lens, &framing.scale) {
            diagram = is_diagram.then(|| Diagram::new(viewport.window()));
            // If the window is too large for the figure at this scale, only its middle is needed.
            let in_sight = framing.tiles_in_sight(framing.side);
            let [width, height] = [in_sight.width, in_sight.height].map(|tiles| Count(&scale.span.0 * tiles as u64));
            viewport.narrow(&width, &height);
        }
        let indices = figure.absorb(&palette);
        let line = indices.as_ref().map_or(palette.line, |indices| indices[usize::from(palette.line)]);
        Self { lens, framing, sampler: Sampler::new(&palette), palette, indices, line, diagram }
    }

    /// Takes the frame with this number. For a diagram, that only adds a row, and nothing is returned.
    pub fn take(&mut self, frame: &Snapshot<'_>, number: u64) -> Option<Take> {
        let Some(diagram) = &mut self.diagram else { return Some(self.take_cells(frame, number)) };
        diagram.add(&self.sampler.sample(frame, diagram.row(), None).tiles);
        None
    }

    /// Gives the colouring the past of a frame that is not shown.
    pub fn remember(&mut self, frame: &Snapshot<'_>) {
        match &self.diagram {
            Some(diagram) => drop(self.sampler.sample(frame, diagram.row(), None)),
            None => drop(self.take_cells(frame, 0)),
        }
    }

    /// The diagram of the frames so far, if this is one.
    pub fn take_diagram(&self) -> Option<Take> {
        let (Some(diagram), Lens::Window(viewport)) = (&self.diagram, &self.lens) else { return None };
        let (aim, window) = self.framing.aim_at(viewport.window(), (0, 0));
        let board = aim.tiles_of(&diagram.bounds()?);
        let drawn = self.framing.drawn(&aim, window, board);
        let tiling = self.cover(&aim, drawn, board).map(|(zoom, origin)| {
            let mut tiles = vec![0; zoom.width * zoom.height];
            if zoom.span == 1 {
                let window =
                    Window { corner: zoom.corner.clone(), width: zoom.width as i64, height: zoom.height as i64 };
                diagram.paint(&window, &mut tiles);
            } else {
                tiles = shades(diagram, &zoom, if self.palette.coloring == Coloring::State { SHADES } else { 1 });
            }
            self.tiling(Arc::new(Canvas::new(zoom.width, tiles)), &aim, drawn, origin)
        });
        Some(Take { aim, drawn, board, tiling, line: self.line })
    }

    /// Treats the frames so far as the period of a loop that comes before the next frame.
    pub fn rewind(&mut self, displacement: Point) {
        self.sampler.rewind(displacement);
    }

    fn take_cells(&mut self, frame: &Snapshot<'_>, number: u64) -> Take {
        let (aim, window) = self.aim(frame, number);
        let Framing { area, shape, .. } = self.framing;
        // The board is cut down to a rectangle that reaches well out of sight, which gives an infinite side its edges.
        let [left, top, right, bottom] =
            aim.tiles_over([-area.width, -area.height, 2.0 * area.width, 2.0 * area.height]);
        let around = Bounds::between(aim.cell_at(left - 1.0, top - 1.0), &aim.cell_at(right + 1.0, bottom + 1.0));
        let board = aim.tiles_of(&frame.scene.universe.with_finite_sides(around));
        let drawn = self.framing.drawn(&aim, window, board);

        let tiling = if self.blends(&aim, frame) {
            let tiles = Arc::new(blend::blended(frame, &aim, area, &self.palette));
            let pixels = Aim { shape: CellShape::Square, side: 1.0, ..aim.clone() };
            Some(self.tiling(tiles, &pixels, drawn, (0.5, 0.5)))
        } else {
            // Squares are cut off by the area that is drawn on, but other shapes have ragged edges.
            let limit = window.filter(|_| !self.framing.fills && !shape.has_square_lattice());
            self.cover(&aim, drawn, limit.unwrap_or(board)).map(|(zoom, origin)| {
                let tiles = self.sampler.sample(frame, zoom, None);
                self.tiling(tiles, &aim, drawn, origin)
            })
        };
        Take { aim, drawn, board, tiling, line: self.line }
    }

    /// Points the lens at a frame. A window also gives its edges, in tiles.
    fn aim(&mut self, frame: &Snapshot<'_>, number: u64) -> (Aim, Option<Extent>) {
        let Framing { shape, area, side, has_grid, ref scale, .. } = self.framing;
        let look = match &mut self.lens {
            Lens::Window(viewport) => {
                // A grid that glides beneath a ship shows its motion, as in a plain picture.
                let glides = has_grid && shape.has_square_lattice() && side.fract() == 0.0;
                let aimed = viewport.aim(frame, if glides { side as usize } else { 1 });
                let window = Bounds { corner: aimed.corner, ..viewport.window().clone() };
                return self.framing.aim_at(&window, aimed.offset);
            }
            Lens::Growth(growth) => growth.look(number, area, scale.as_ref().map(|scale| side / scale.span.to_f64())),
            Lens::Glide(glide) => glide.look(frame.generation, area),
        };
        (Aim::of(look, shape, area), None)
    }

    /// Whether the pixels are shaded by area. That suits only a camera that zooms, and cells that are plain squares of
    /// one colour or too small to be anything else.
    fn blends(&self, aim: &Aim, frame: &Snapshot<'_>) -> bool {
        let Framing { shape, is_vector, .. } = self.framing;
        let is_plain = shape == CellShape::Square && frame.scene.universe.rule.states() == 2 && !self.is_ruled(aim);
        self.framing.scale.is_none()
            && self.palette.coloring == Coloring::State
            && shape.has_square_lattice()
            && (aim.side < 1.0 || aim.span != 1 || is_plain && !is_vector)
    }

    fn is_ruled(&self, aim: &Aim) -> bool {
        self.framing.has_grid && (self.framing.scale.is_some() || aim.side >= SMALLEST_RULED)
    }

    /// The tiles that cover the `drawn` pixels, and the middle of the first. Unless the area cuts them off cleanly, they
    /// are kept within a `limit`.
    fn cover(&self, aim: &Aim, drawn: Extent, [left, top, right, bottom]: Extent) -> Option<(Zoom, (f64, f64))> {
        let mut tiles = aim.tiles_over(drawn);
        if self.framing.fills || !aim.shape.has_square_lattice() {
            tiles = intersection(tiles, [left.floor(), top.floor(), right.ceil(), bottom.ceil()]);
        }
        let [left, top, ..] = tiles;
        let Size { width, height } = size_of(tiles);
        let corner = aim.cell_at(left, top);
        let zoom = Zoom { corner, span: aim.span.clone(), width: width as usize, height: height as usize };
        (zoom.width > 0 && zoom.height > 0).then(|| (zoom, aim.pixel_at(left + 0.5, top + 0.5)))
    }

    fn tiling(&self, mut tiles: Arc<Canvas>, aim: &Aim, drawn: Extent, (x, y): (f64, f64)) -> Tiling {
        if let Some(indices) = &self.indices {
            Arc::make_mut(&mut tiles).tiles.iter_mut().for_each(|tile| *tile = indices[usize::from(*tile)]);
        }
        Tiling {
            tiles,
            shape: aim.shape,
            area: Area::between(drawn),
            origin: (x - drawn[0], y - drawn[1]),
            side: aim.side,
            is_odd: self.sampler.starts_odd(),
            is_zoomed_out: aim.span != 1,
            grid: self.is_ruled(aim).then_some(self.line),
        }
    }
}

impl Framing {
    /// The most columns and rows of tiles that one frame shows, even in part, when a tile has this `side`.
    pub fn tiles_in_sight(&self, side: f64) -> Size {
        size_of(self.shape.cells_over([-1.0, -1.0, self.area.width / side, self.area.height / side]))
    }

    /// Puts a window in the middle of the area, and moves it back by so many pixels. Also gives its edges, in tiles.
    fn aim_at(&self, window: &Bounds, (right, down): (usize, usize)) -> (Aim, Option<Extent>) {
        let scale = self.scale.clone().unwrap_or(Scale::pixels_per_cell(1));
        let tiles = [0.0, 0.0, scale.tiles(&window.width).to_f64(), scale.tiles(&window.height).to_f64()];
        let edges = self.shape.edges_of(tiles);
        let closing_line = f64::from(u8::from(self.is_closed));
        // A tiling draws its lines centred on the edges of the tiles. They belong on the last pixel of each tile, as in
        // a plain picture, so the tiles move back by half a pixel. A closing line moves them on by a whole one.
        let shift = closing_line - f64::from(u8::from(self.has_grid)) / 2.0;
        let centered = |room: f64, axis: usize, offset: usize| {
            let length = ((edges[axis + 2] - edges[axis]) * self.side - 1e-6).ceil() + closing_line;
            ((room - length) / 2.0).trunc() + shift - edges[axis] * self.side - offset as f64
        };
        let origin = (centered(self.area.width, 0, right), centered(self.area.height, 1, down));
        (
            Aim { shape: self.shape, anchor: window.corner.clone(), origin, span: scale.span, side: self.side },
            Some(tiles),
        )
    }

    /// The whole pixels that show cells: all of the area, but for what lies beyond the board.
    fn drawn(&self, aim: &Aim, window: Option<Extent>, board: Extent) -> Extent {
        let area = [0.0, 0.0, self.area.width, self.area.height];
        if !self.fills || window.is_none() {
            return area;
        }
        intersection(area, aim.whole_pixels_of(board))
    }
}
