//! Laying out each frame's cells and strips.

use std::sync::Arc;

use super::label::Label;
use super::lattice::size_of;
use super::lattice_camera::{Cover, LatticeViewport};
use super::options::CellShape;
use super::panel::{Figure, Panel};
use super::preview::Preview;
use super::sizes::Sizes;
use super::surface::Area;
use super::tiling::Tiling;
use crate::base::Count;
use crate::output::options::OutputOptions;
use crate::output::render::{Layout, Painter, Palette, Scale, Viewport};
use crate::simulation::{Scene, Snapshot};

/// While it zooms, a camera shows the grid from this many pixels to a cell, below which the lines would cause moiré.
const SMALLEST_RULED: f64 = 4.0;

/// Takes the frames of a figure, in order.
pub(in crate::output) struct Composer {
    pub painter: Painter,
    pub palette: Palette,
    /// If there is one, it takes the place of the painter's.
    camera: Option<LatticeViewport>,
    sizes: Sizes,
    shape: CellShape,
    /// Of the cells that the painter's camera shows.
    layout: Layout,
    label: Option<Label>,
    is_sheet: bool,
    added: u64,
    figure: Arc<Figure>,
}

impl Composer {
    /// The sizes must have been found to fit the format and the memory.
    pub fn new(options: &OutputOptions, scene: &Scene, sizes: Sizes, mut camera: Viewport, preview: Preview) -> Self {
        let (shape, is_sheet) = (options.figure.shape, options.figure.sheet.is_some());
        let scale = sizes.scale.clone().unwrap_or(Scale::pixels_per_cell(1));
        // Only the middle of a window that is too large is painted.
        let in_sight = <[f64; 2]>::from(sizes.tiles_in_sight(shape, sizes.side));
        let [columns, rows] = in_sight.map(|tiles| Count(&scale.span.0 * tiles as u64));
        camera.narrow(&columns, &rows);
        let [columns, rows] =
            <[&Count; 2]>::from(camera.size()).map(|cells| scale.tiles(cells).at_most(u32::MAX.into()) as usize);
        let grid = options.grid && (scale.pixels > 1 || sizes.scale.is_none());
        let layout = Layout { columns, rows, tile: scale.pixels as usize, grid };
        let is_zoomed_out = match &preview.camera {
            Some(camera) if sizes.scale.is_none() => camera.scale_at(usize::MAX, sizes.area) <= 0.5,
            _ => scale.is_zoomed_out(),
        };
        let palette = Palette::new(&*scene.universe.rule, options, is_zoomed_out, grid || is_sheet);
        let palette = if sizes.strips.height() > 0.0 { palette.with_ink() } else { palette };
        // A camera glides between cells only on a lattice that has straight edges.
        let painted = Layout { grid: grid && shape.has_square_lattice(), ..layout.clone() };
        let painter = Painter::new(camera, &painted, scale.span, &palette);

        let (width, cells_height) = (sizes.area.0 as usize, sizes.area.1 as usize);
        let label_height = sizes.strips.lettering.map_or(0, |lettering| lettering.height());
        let label = Area { left: 0, top: cells_height, width, height: label_height };
        let plot = Area { top: label.top + label.height, height: sizes.strips.plot_height as usize, ..label };
        let pen = (sizes.strips.dot as usize).div_ceil(2);
        // The gaps part the frames, unless their own lines do.
        let has_background = is_sheet && !grid && !palette.is_transparent && options.figure.size.is_none();
        let figure = Arc::new(Figure {
            size: (sizes.whole.0 as usize, sizes.whole.1 as usize),
            background: if has_background { palette.line } else { 0 },
            panels: Vec::new(),
            lettering: sizes.strips.lettering.map(|lettering| (lettering, label)),
            plot: preview.plot.map(|populations| (populations.curve(plot, pen).into(), plot)),
        });
        let Preview { camera, label, .. } = preview;
        Self { painter, palette, camera, sizes, shape, layout, label, is_sheet, added: 0, figure }
    }

    /// The figure with this frame in it.
    pub fn compose(&mut self, frame: &Snapshot<'_>) -> Arc<Figure> {
        let Sizes { area, panels, gap, whole, .. } = self.sizes;
        let (width, height) = (area.0, area.1 + self.sizes.strips.height());
        let place = if self.is_sheet { self.added as f64 } else { 0.0 };
        let start = |number: f64, side: f64, panels: f64, whole: f64| {
            (number * (side + gap) + (whole + gap - panels * (side + gap)) / 2.0) as usize
        };
        let left = start(place % panels.0, width, panels.0, whole.0);
        let top = start((place / panels.0).floor().min(panels.1 - 1.0), height, panels.1, whole.1);
        let panel = Panel {
            area: Area { left, top, width: width as usize, height: height as usize },
            number: self.added,
            cells: self.paint(frame),
            caption: self.label.iter().map(|label| label.text(frame.generation, &frame.population())).collect(),
        };
        let panels = &mut Arc::make_mut(&mut self.figure).panels;
        if !self.is_sheet {
            panels.clear();
        }
        panels.push(panel);
        self.added += 1;
        self.figure.clone()
    }

    /// The cells as the next frame shows them.
    pub fn paint(&mut self, frame: &Snapshot<'_>) -> Tiling {
        let Some(camera) = &self.camera else { return self.paint_window(frame) };
        let (number, Sizes { area: size, is_closed, .. }) = (self.added as usize, &self.sizes);
        let fixed = self.sizes.scale.as_ref().map(|scale| self.sizes.side / scale.span.to_f64());
        let Cover { tiles, origin, side } =
            camera.cover(number, *size, fixed.unwrap_or(camera.scale_at(number, *size)));
        let has_grid = self.layout.grid && (fixed.is_some() || side >= SMALLEST_RULED);
        let is_zoomed_out = tiles.span != 1;
        Tiling {
            tiles: self.painter.sampler.sample(frame, tiles, None),
            shape: self.shape,
            area: Area { left: 0, top: 0, width: size.0 as usize, height: size.1 as usize },
            origin,
            side,
            is_odd: self.painter.sampler.starts_odd(),
            is_zoomed_out,
            has_grid,
            has_border: *is_closed,
        }
    }

    /// Puts the painter's window in the middle of the room for the cells.
    fn paint_window(&mut self, frame: &Snapshot<'_>) -> Tiling {
        let (tiles, side, is_closed) = (self.painter.paint(frame), self.sizes.side, self.sizes.is_closed);
        let edges = self.shape.edges_of([0.0, 0.0, self.layout.columns as f64, self.layout.rows as f64]);
        // Lines lie on the last pixels of each tile, after a line of their own if they close.
        let shift = f64::from(u8::from(is_closed)) - f64::from(u8::from(self.layout.grid)) / 2.0;
        let centered = |room: f64, extent: f64, edge: f64, offset: usize| {
            let length = (extent * side).ceil() + f64::from(u8::from(is_closed));
            let start = ((room - length) / 2.0).trunc();
            (start.max(0.0) as usize, length.min(room) as usize, start.min(0.0) + shift - edge * side - offset as f64)
        };
        let (room, extent, offset) = (self.sizes.area, size_of(edges), tiles.offset.unwrap_or_default());
        let (left, width, x) = centered(room.0, extent.0, edges[0], offset.0);
        let (top, height, y) = centered(room.1, extent.1, edges[1], offset.1);
        Tiling {
            tiles,
            shape: self.shape,
            area: Area { left, top, width, height },
            origin: (x, y),
            side,
            is_odd: self.painter.sampler.starts_odd(),
            is_zoomed_out: self.sizes.scale.as_ref().is_some_and(Scale::is_zoomed_out),
            has_grid: self.layout.grid,
            has_border: is_closed && self.shape.has_square_lattice(),
        }
    }
}
