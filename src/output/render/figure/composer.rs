//! Laying out each frame's cells and strips as a panel of the figure.

use std::sync::Arc;

use super::label::Label;
use super::lattice_viewport::{AFTER_ALL_FRAMES, Cover, LatticeViewport};
use super::parts::{Area, Figure, Panel, Tiling};
use super::shape::{CellShape, size_of};
use super::sizes::FigureSizes;
use super::survey::FigureSurvey;
use crate::base::Count;
use crate::base::geometry::Point;
use crate::output::options::OutputOptions;
use crate::output::render::{Painter, Palette, Raster, Scale, Viewport};
use crate::simulation::{Scene, Snapshot};

/// A camera that zooms shows the grid only while a cell has this many pixels. With fewer, the lines would cause moiré.
const SMALLEST_RULED: f64 = 4.0;

/// Takes the frames of a figure, in order.
pub(in crate::output) struct Composer {
    painter: Painter,
    palette: Palette,
    /// If there is one, it chooses the cells in place of the painter's own viewport.
    lattice_viewport: Option<LatticeViewport>,
    sizes: FigureSizes,
    shape: CellShape,
    /// The tiles that the painter's own viewport shows.
    raster: Raster,
    label: Option<Label>,
    is_sheet: bool,
    frames_added: u64,
    figure: Arc<Figure>,
}

impl Composer {
    /// The sizes must have been found to fit the format and the memory.
    pub fn new(
        options: &OutputOptions,
        scene: &Scene,
        sizes: FigureSizes,
        mut viewport: Viewport,
        survey: FigureSurvey,
    ) -> Self {
        let FigureSurvey { plot, viewport: lattice_viewport, label, .. } = survey;
        let shape = options.figure.shape;
        let is_sheet = options.figure.sheet.is_some();
        let is_zooming = sizes.scale.is_none();
        let scale = sizes.scale.clone().unwrap_or(Scale::pixels_per_cell(1));

        // If the window is too large for the figure at this scale, only its middle is painted.
        let in_sight = sizes.tiles_in_sight(shape, sizes.side);
        let [width, height] = [in_sight.width, in_sight.height].map(|tiles| Count(&scale.span.0 * tiles as u64));
        viewport.narrow(&width, &height);
        let (width, height) = viewport.size();
        let [columns, rows] = [width, height].map(|cells| scale.tiles(cells).at_most(u32::MAX.into()) as usize);
        let grid = options.grid && (scale.pixels > 1 || is_zooming);
        let raster = Raster { columns, rows, tile: scale.pixels as usize, grid };

        // A zoom needs shades if it ends with two or more cells along a pixel's side.
        let is_zoomed_out = match &lattice_viewport {
            Some(viewport) if is_zooming => viewport.scale_at(AFTER_ALL_FRAMES, sizes.area) <= 0.5,
            _ => scale.is_zoomed_out(),
        };
        let mut palette = Palette::new(&*scene.universe.rule, options, is_zoomed_out, grid || is_sheet);
        if sizes.strips.height() > 0.0 {
            palette = palette.with_ink();
        }
        // The painter lets its viewport glide between cells if there is a grid, which suits only a lattice of squares.
        let painted = Raster { grid: grid && shape.has_square_lattice(), ..raster.clone() };
        let painter = Painter::new(viewport, &painted, scale.span, &palette);

        let caption_strip = Area {
            left: 0,
            top: sizes.area.height as usize,
            width: sizes.area.width as usize,
            height: sizes.strips.lettering.map_or(0, |lettering| lettering.height()),
        };
        let plot_strip = Area {
            top: caption_strip.top + caption_strip.height,
            height: sizes.strips.plot_height as usize,
            ..caption_strip
        };
        let pen = (sizes.strips.dot as usize).div_ceil(2);
        // The gaps of a sheet take the colour of lines to set the panels apart, unless a grid does that already.
        let has_background = is_sheet && !grid && !palette.is_transparent && options.figure.size.is_none();
        let figure = Arc::new(Figure {
            size: (sizes.whole.width as usize, sizes.whole.height as usize),
            background: if has_background { palette.line } else { 0 },
            panels: Vec::new(),
            lettering: sizes.strips.lettering.map(|lettering| (lettering, caption_strip)),
            plot: plot.map(|populations| (populations.curve(plot_strip, pen).into(), plot_strip)),
        });
        Self { painter, palette, lattice_viewport, sizes, shape, raster, label, is_sheet, frames_added: 0, figure }
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The figure with this frame in it: as its only panel, or on a sheet as one more.
    pub fn compose(&mut self, frame: &Snapshot<'_>) -> Arc<Figure> {
        let panel = Panel {
            area: self.area_of_panel(if self.is_sheet { self.frames_added } else { 0 }),
            number: self.frames_added,
            cells: self.paint(frame),
            caption: self.label.iter().map(|label| label.text(frame.generation, &frame.population())).collect(),
        };
        let panels = &mut Arc::make_mut(&mut self.figure).panels;
        if !self.is_sheet {
            panels.clear();
        }
        panels.push(panel);
        self.frames_added += 1;
        self.figure.clone()
    }

    /// Where the panel with this number lies. The panels fill rows from the top, and are centred together in the
    /// figure.
    fn area_of_panel(&self, number: u64) -> Area {
        let FigureSizes { area, columns, rows, gap, whole, .. } = self.sizes;
        let (width, height) = (area.width, area.height + self.sizes.strips.height());
        let start = |place: f64, side: f64, panels: f64, whole: f64| {
            (place * (side + gap) + (whole + gap - panels * (side + gap)) / 2.0) as usize
        };
        let column = number as f64 % columns;
        let row = (number as f64 / columns).floor().min(rows - 1.0);
        Area {
            left: start(column, width, columns, whole.width),
            top: start(row, height, rows, whole.height),
            width: width as usize,
            height: height as usize,
        }
    }

    /// Paints the cells of the next frame, without adding a panel.
    pub fn paint(&mut self, frame: &Snapshot<'_>) -> Tiling {
        let Some(viewport) = &self.lattice_viewport else { return self.paint_window(frame) };
        let number = self.frames_added as usize;
        let FigureSizes { area, is_closed, .. } = self.sizes;
        let fixed_scale = self.sizes.scale.as_ref().map(|scale| self.sizes.side / scale.span.to_f64());
        let pixels_per_cell = fixed_scale.unwrap_or(viewport.scale_at(number, area));
        let Cover { tiles, origin, side } = viewport.cover(number, area, pixels_per_cell);
        let is_zoomed_out = tiles.span != 1;
        Tiling {
            tiles: self.painter.sampler.sample(frame, tiles, None),
            shape: self.shape,
            area: Area { left: 0, top: 0, width: area.width as usize, height: area.height as usize },
            origin,
            side,
            is_odd: self.painter.sampler.starts_odd(),
            is_zoomed_out,
            has_grid: self.raster.grid && (fixed_scale.is_some() || side >= SMALLEST_RULED),
            has_border: is_closed,
        }
    }

    /// Treats the frames painted so far as the period of a loop that comes before the next frame.
    pub fn rewind(&mut self, displacement: Point) {
        self.painter.sampler.rewind(displacement);
    }

    /// Paints the painter's own window, and puts it in the middle of the area for the cells.
    fn paint_window(&mut self, frame: &Snapshot<'_>) -> Tiling {
        let tiles = self.painter.paint(frame);
        let FigureSizes { area, side, is_closed, .. } = self.sizes;
        let closing_line = f64::from(u8::from(is_closed));
        // A tiling draws its lines centred on the edges of the tiles. They belong on the last pixel of each tile, as in
        // a plain picture, so the tiles move back by half a pixel. A closing line moves them on by a whole one.
        let shift = closing_line - f64::from(u8::from(self.raster.grid)) / 2.0;
        // Along one axis, this gives the first pixel that is drawn on, their number, and the middle of the first tile.
        let centered = |room: f64, extent: f64, edge: f64, offset: usize| {
            let length = (extent * side).ceil() + closing_line;
            let start = ((room - length) / 2.0).trunc();
            (start.max(0.0) as usize, length.min(room) as usize, start.min(0.0) + shift - edge * side - offset as f64)
        };
        let edges = self.shape.edges_of([0.0, 0.0, self.raster.columns as f64, self.raster.rows as f64]);
        let [left_edge, top_edge, ..] = edges;
        let extent = size_of(edges);
        let (offset_x, offset_y) = tiles.offset.unwrap_or_default();
        let (left, width, x) = centered(area.width, extent.width, left_edge, offset_x);
        let (top, height, y) = centered(area.height, extent.height, top_edge, offset_y);
        Tiling {
            tiles,
            shape: self.shape,
            area: Area { left, top, width, height },
            origin: (x, y),
            side,
            is_odd: self.painter.sampler.starts_odd(),
            is_zoomed_out: self.sizes.scale.as_ref().is_some_and(Scale::is_zoomed_out),
            has_grid: self.raster.grid,
            has_border: is_closed && self.shape.has_square_lattice(),
        }
    }
}
