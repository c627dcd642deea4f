//! How large each part of a figure is.
//!
//! A figure has one panel, or on a sheet a grid of them with gaps between. A panel has an area for the cells, and
//! strips below it:
//!
//! ```text
//! +-----------+ gap +-----------+
//! |   area    |     |   area    |
//! +-----------+     +-----------+
//! |  caption  |     |  caption  |
//! |  plot     |     |  plot     |
//! +-----------+     +-----------+
//! ```
//!
//! If the figure is given a size, the work goes from the outside in: the strips and gaps are taken off, and the scale
//! is the largest that fits what is left. Otherwise it goes from the inside out, starting with the cells at their
//! scale.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::FromPrimitive;

use super::parts::Lettering;
use super::shape::{CellShape, Size, size_of};
use super::survey::FigureSurvey;
use crate::base::{Count, Error, Result};
use crate::output::options::OutputOptions;
use crate::output::render::{Camera, Scale, painting_bytes};

const DEFAULT_GAP: u32 = 8;
/// The area for the cells under a camera that zooms, if the figure is given no size.
const DEFAULT_AREA: Size = Size { width: 512.0, height: 512.0 };
/// The dots that the strips are drawn with grow by a pixel for each this many pixels of a panel's width.
const WIDTH_PER_DOT: f64 = 400.0;
/// The height of a plot, in dots.
const PLOT_DOTS: f64 = 36.0;
/// To fit a size, tiles may shrink to this share of a pixel. Beyond that, each tile takes more cells.
const SMALLEST_SIDE: f64 = 0.75;

/// The sizes of a figure, in pixels. They are floats, since a figure that is going to be refused may be too large for
/// any integer type.
pub(in crate::output) struct FigureSizes {
    /// `None` if the camera zooms.
    pub(super) scale: Option<Scale>,
    /// The pixels along a tile's side. They are those of the scale, unless a cell gets less than a pixel to fit a size.
    pub(super) side: f64,
    /// Whether the grid has lines on the left and at the top too, which take one more pixel each way.
    pub(super) is_closed: bool,
    /// The room for one frame's cells.
    pub(super) area: Size,
    pub(super) strips: Strips,
    /// The panels across and down.
    pub(super) columns: f64,
    pub(super) rows: f64,
    pub(super) gap: f64,
    pub whole: Size,
}

/// What lies below one frame's cells.
pub(super) struct Strips {
    /// The pixels along the side of a dot, which is the unit of the letters and the plot.
    pub dot: f64,
    pub lettering: Option<Lettering>,
    pub plot_height: f64,
}

impl Strips {
    /// The strips for a panel of about this size.
    fn new(survey: &FigureSurvey, panel: Size, is_still: bool) -> Self {
        let width = panel.width.clamp(1.0, u32::MAX.into());
        // In a wide and flat panel the height limits the dots, so that the strips do not crowd out the cells.
        let dot = (width.min(2.0 * panel.height) / WIDTH_PER_DOT).ceil().max(1.0);
        let is_steady = !is_still && survey.label.as_ref().is_some_and(|label| label.changes());
        let lettering = |longest: String| Lettering::new(&longest, width as usize, dot as usize, is_steady);
        let plot_height = if survey.plot.is_some() { PLOT_DOTS * dot } else { 0.0 };
        Self { dot, lettering: survey.longest_caption().map(lettering), plot_height }
    }

    pub fn height(&self) -> f64 {
        self.lettering.map_or(0.0, |lettering| lettering.height() as f64) + self.plot_height
    }
}

impl FigureSizes {
    /// The sizes for this many frames of a window of `width` by `height` cells.
    pub fn new(
        options: &OutputOptions,
        survey: &FigureSurvey,
        (width, height): (&Count, &Count),
        frames: u64,
        is_still: bool,
    ) -> Result<Self> {
        let figure = &options.figure;
        let is_sheet = figure.sheet.is_some();
        let across = figure.sheet.map_or(1, |across| frames.clamp(1, across.into()));
        let down = if is_sheet { frames.div_ceil(across) } else { 1 };
        let (columns, rows) = (across as f64, down as f64);
        let gap = f64::from(figure.gap.unwrap_or(DEFAULT_GAP));

        // A given size fixes the strips, and the room that they leave for the cells.
        let mut strips = None;
        let mut room = None;
        if let Some((whole_width, whole_height)) = figure.size {
            let share = |whole: u32, panels: f64| ((f64::from(whole) + gap) / panels - gap).floor();
            let panel = Size { width: share(whole_width, columns), height: share(whole_height, rows) };
            let strips = strips.insert(Strips::new(survey, panel, is_still));
            let room = room.insert(Size { height: panel.height - strips.height(), ..panel });
            if room.width.min(room.height) < 2.0 {
                let size = format!("{whole_width}x{whole_height}");
                return Err(Error::usage(format!(
                    "the size {size} leaves no room for the cells beside the strips and gaps"
                )));
            }
        }

        // The size of the cells at a scale, with a tile's side as the unit.
        let extent = |scale: &Scale| match &survey.viewport {
            Some(viewport) => {
                let Size { width, height } = viewport.extent();
                Size { width: width / scale.span.to_f64(), height: height / scale.span.to_f64() }
            }
            None => {
                size_of(figure.shape.edges_of([0.0, 0.0, scale.tiles(width).to_f64(), scale.tiles(height).to_f64()]))
            }
        };
        let closes = options.grid && (figure.size.is_some() || is_sheet || !figure.shape.has_square_lattice());
        let (scale, side) = match (options.scale.clone(), room) {
            (None, Some(room)) => fitting_scale((width, height), extent, room, closes),
            (scale, _) => {
                let scale = scale.unwrap_or_else(|| Scale::suiting(width, height));
                (scale.clone(), scale.pixels.into())
            }
        };
        let scale = (options.camera != Camera::Zoom).then_some(scale);
        let is_closed = closes && scale.as_ref().is_none_or(|scale| scale.pixels > 1);

        let pixels = |tiles: f64| (tiles * side).ceil().max(1.0) + f64::from(u8::from(is_closed));
        let needed = match scale.as_ref().map(extent) {
            Some(tiles) => Size { width: pixels(tiles.width), height: pixels(tiles.height) },
            None => room.unwrap_or(DEFAULT_AREA),
        };
        let strips = strips.unwrap_or_else(|| Strips::new(survey, needed, is_still));
        let area = match room {
            // The panels of a sheet give up the room that their cells do not need, so that they stay together and each
            // keeps its strips close. The strips were fitted to the full width, so a panel that has any keeps that.
            Some(room) if is_sheet => Size {
                width: if strips.height() > 0.0 { room.width } else { room.width.min(needed.width) },
                height: room.height.min(needed.height),
            },
            Some(room) => room,
            None => needed,
        };
        let whole = match figure.size {
            Some((width, height)) => Size { width: width.into(), height: height.into() },
            None => Size {
                width: (area.width + gap) * columns - gap,
                height: (area.height + strips.height() + gap) * rows - gap,
            },
        };
        Ok(Self { scale, side, is_closed, area, strips, columns, rows, gap, whole })
    }

    /// The most columns and rows of tiles that one frame shows, even in part, when a tile has this `side`.
    pub(super) fn tiles_in_sight(&self, shape: CellShape, side: f64) -> Size {
        size_of(shape.cells_over([-1.0, -1.0, self.area.width / side, self.area.height / side]))
    }

    /// An estimate of the most memory that painting takes, and that the panels keep until the figure is written.
    pub fn drawing_bytes(&self, shape: CellShape, is_vector: bool) -> f64 {
        const PANEL_BYTES: f64 = 512.0;
        /// A vector format writes an element of about this length for each cell that is not a square.
        const SHAPE_BYTES: f64 = 64.0;
        let shows_single_cells = self.side >= 1.0 && self.scale.as_ref().is_some_and(|scale| !scale.is_zoomed_out());
        // Just before a zoom doubles the cells in each tile, a tile is only half a pixel wide.
        let in_sight = self.tiles_in_sight(shape, if shows_single_cells { self.side } else { 0.5 });
        let tiles = in_sight.width * in_sight.height;
        let bytes_per_tile = if is_vector && shape != CellShape::Square { SHAPE_BYTES } else { 1.0 };
        painting_bytes(tiles, !shows_single_cells) + (tiles * bytes_per_tile + PANEL_BYTES) * self.columns * self.rows
    }
}

/// The largest scale at which a window of `width` by `height` cells fits the `room`, and the pixels along a tile's
/// side. Those are a whole number if each cell gets at least one. A grid that `closes` needs one more pixel each way.
fn fitting_scale(
    (width, height): (&Count, &Count),
    extent: impl Fn(&Scale) -> Size,
    room: Size,
    closes: bool,
) -> (Scale, f64) {
    let side_that_fits = |scale: &Scale, spare: f64| {
        let tiles = extent(scale);
        ((room.width - spare) / tiles.width).min((room.height - spare) / tiles.height)
    };
    let single = Scale::pixels_per_cell(1);
    let side_of_cell = side_that_fits(&single, 0.0);
    if side_of_cell >= 1.0 {
        let scale = Scale::pixels_per_cell(side_that_fits(&single, u8::from(closes).into()) as u32);
        return (scale.clone(), scale.pixels.into());
    }
    let span = BigUint::from_f64((SMALLEST_SIDE / side_of_cell).ceil()).unwrap_or_else(|| {
        // There are more cells than a float can hold, so the division is made with whole numbers.
        let along = |cells: &Count, room: f64| cells.0.div_ceil(&BigUint::from(room as u64));
        along(width, room.width).max(along(height, room.height))
    });
    let scale = Scale::cells_per_pixel(Count(span));
    let side = side_that_fits(&scale, 0.0);
    (scale, side)
}
