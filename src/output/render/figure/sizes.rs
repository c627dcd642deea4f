//! How large each part of a figure is.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::FromPrimitive;

use super::lattice::size_of;
use super::lattice_camera::LatticeViewport;
use super::lettering::Lettering;
use super::options::CellShape;
use super::preview::Preview;
use crate::base::{Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::{Camera, Scale};

const DEFAULT_GAP: u32 = 8;
/// The side of a picture whose camera zooms, if it is given no size.
const DEFAULT_SIDE: f64 = 512.0;
/// The dots of the strips grow by a pixel for each this many pixels of width.
const WIDTH_PER_DOT: f64 = 400.0;
const PLOT_DOTS: f64 = 36.0;
/// To fill a size, tiles may shrink to this much of a pixel before each takes more cells.
const SMALLEST_SIDE: f64 = 0.75;

/// Sizes are in pixels. They are floats, since those of refused figures may pass any integer type.
pub(in crate::output) struct Sizes {
    /// `None` if the camera zooms.
    pub(super) scale: Option<Scale>,
    /// The pixels along a tile's side. They are those of the scale, unless a cell gets less than one to fill a size.
    pub(super) side: f64,
    /// Whether the grid's lines close on the left and at the top too.
    pub(super) is_closed: bool,
    /// The room for one frame's cells.
    pub(super) area: (f64, f64),
    pub(super) strips: Strips,
    /// The frames across and down.
    pub(super) panels: (f64, f64),
    pub(super) gap: f64,
    pub whole: (f64, f64),
}

/// What lies below one frame's cells.
pub(super) struct Strips {
    pub dot: f64,
    pub lettering: Option<Lettering>,
    pub plot_height: f64,
}

impl Strips {
    /// For a panel of about this size.
    fn new(preview: &Preview, (width, height): (f64, f64), is_still: bool) -> Self {
        let width = width.clamp(1.0, u32::MAX.into());
        let dot = (width.min(2.0 * height) / WIDTH_PER_DOT).ceil().max(1.0);
        let is_steady = !is_still && preview.label.as_ref().is_some_and(|label| label.changes());
        let lettering = |longest: String| Lettering::new(&longest, width as usize, dot as usize, is_steady);
        let plot_height = if preview.plot.is_some() { PLOT_DOTS * dot } else { 0.0 };
        Self { dot, lettering: preview.longest_caption().map(lettering), plot_height }
    }

    pub fn height(&self) -> f64 {
        self.lettering.map_or(0.0, |lettering| lettering.height() as f64) + self.plot_height
    }
}

impl Sizes {
    /// For this many frames of a window of `width` by `height` cells.
    pub fn new(
        options: &OutputOptions,
        preview: &Preview,
        (width, height): (&Count, &Count),
        frames: u64,
        is_still: bool,
    ) -> Result<Self> {
        let (figure, shape) = (&options.figure, options.figure.shape);
        let across = figure.sheet.map_or(1, |across| frames.clamp(1, across.into()));
        let panels = (across as f64, figure.sheet.map_or(1, |_| frames.div_ceil(across)) as f64);
        let gap = f64::from(figure.gap.unwrap_or(DEFAULT_GAP));
        let share = |whole: u32, panels: f64| ((f64::from(whole) + gap) / panels - gap).floor();
        let panel = figure.size.map(|(width, height)| (share(width, panels.0), share(height, panels.1)));
        let strips = panel.map(|panel| Strips::new(preview, panel, is_still));
        let room = panel.zip(strips.as_ref()).map(|(panel, strips)| (panel.0, panel.1 - strips.height()));
        if room.is_some_and(|room| room.0.min(room.1) < 2.0) {
            return Err(Error::usage("the size leaves no room for the cells beside the strips and gaps"));
        }

        let closes = options.grid && (figure.size.is_some() || figure.sheet.is_some() || !shape.has_square_lattice());
        // In tiles of the scale.
        let extent = |scale: &Scale| match preview.camera.as_ref().map(LatticeViewport::extent) {
            Some((width, height)) => (width / scale.span.to_f64(), height / scale.span.to_f64()),
            None => size_of(shape.edges_of([0.0, 0.0, scale.tiles(width).to_f64(), scale.tiles(height).to_f64()])),
        };
        let (scale, side) = match (options.scale.clone(), room) {
            (None, Some(room)) => fitting_scale((width, height), extent, room, closes),
            (scale, _) => {
                let scale = scale.unwrap_or_else(|| Scale::suiting(width, height));
                (scale.clone(), scale.pixels.into())
            }
        };
        let scale = Some(scale).filter(|_| options.camera != Camera::Zoom);
        let is_closed = closes && scale.as_ref().is_none_or(|scale| scale.pixels > 1);
        let pixels = |tiles: f64| (tiles * side).ceil().max(1.0) + f64::from(u8::from(is_closed));
        let needed = scale.as_ref().map(extent).map(|(width, height)| (pixels(width), pixels(height)));
        let needed = needed.or(room).unwrap_or((DEFAULT_SIDE, DEFAULT_SIDE));
        let strips = strips.unwrap_or_else(|| Strips::new(preview, needed, is_still));
        let area = match room {
            // The frames of a sheet keep together, and each keeps its strips close.
            Some(room) if figure.sheet.is_some() => {
                (if strips.height() > 0.0 { room.0 } else { room.0.min(needed.0) }, room.1.min(needed.1))
            }
            room => room.unwrap_or(needed),
        };
        let joined = ((area.0 + gap) * panels.0 - gap, (area.1 + strips.height() + gap) * panels.1 - gap);
        let whole = figure.size.map_or(joined, |(width, height)| (width.into(), height.into()));
        Ok(Self { scale, side, is_closed, area, strips, panels, gap, whole })
    }

    /// The most columns and rows of tiles that one frame shows, even in part.
    pub(super) fn tiles_in_sight(&self, shape: CellShape, side: f64) -> (f64, f64) {
        size_of(shape.cells_over([-1.0, -1.0, self.area.0 / side, self.area.1 / side]))
    }

    /// About the most memory that the frames' tiles take, and in a format that `is_vector` their shapes.
    pub fn drawing_bytes(&self, shape: CellShape, is_vector: bool) -> f64 {
        const PANEL_BYTES: f64 = 512.0;
        // A camera between two powers of two has up to two tiles to a pixel.
        let has_cells = self.side >= 1.0 && self.scale.as_ref().is_some_and(|scale| !scale.is_zoomed_out());
        let (columns, rows) = self.tiles_in_sight(shape, if has_cells { self.side } else { 0.5 });
        let kept = if is_vector && shape != CellShape::Square { 64.0 } else { 1.0 };
        let painting = if has_cells { 2.0 } else { 13.0 };
        columns * rows * painting + (columns * rows * kept + PANEL_BYTES) * self.panels.0 * self.panels.1
    }
}

/// The scale at which this many cells are as large as fits, and a tile's side, which is whole if a cell has a pixel.
fn fitting_scale(
    cells: (&Count, &Count),
    extent: impl Fn(&Scale) -> (f64, f64),
    room: (f64, f64),
    closes: bool,
) -> (Scale, f64) {
    let fit = |scale: &Scale, spare: f64| {
        let (width, height) = extent(scale);
        ((room.0 - spare) / width).min((room.1 - spare) / height)
    };
    let single = Scale::pixels_per_cell(1);
    if fit(&single, 0.0) >= 1.0 {
        let scale = Scale::pixels_per_cell(fit(&single, u8::from(closes).into()) as u32);
        return (scale.clone(), scale.pixels.into());
    }
    // There may be more cells than a float holds.
    let exact = |cells: &Count, room: f64| cells.0.div_ceil(&BigUint::from(room as u64));
    let span = BigUint::from_f64((SMALLEST_SIDE / fit(&single, 0.0)).ceil());
    let scale =
        Scale::cells_per_pixel(Count(span.unwrap_or_else(|| exact(cells.0, room.0).max(exact(cells.1, room.1)))));
    (scale.clone(), fit(&scale, 0.0))
}
