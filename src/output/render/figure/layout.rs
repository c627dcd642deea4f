//! How large each part of a figure is.
//!
//! All panels have one size. A panel has an area for the cells, and its trim around that:
//!
//! ```text
//! +----------------+
//! |  notes         |
//! |    0 1 2 3 4   |
//! |  0 +---------+ |
//! |  1 |  area   | |
//! |  2 +---------+ |
//! |  notes         |
//! |  caption       |
//! |  plot          |
//! +----------------+
//! ```
//!
//! If the figure is given a size, the work goes from the outside in: the gaps and the trim are taken off, and the scale
//! is the largest that fits what is left. Otherwise it goes from the inside out, starting with the cells at their scale.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::FromPrimitive;

use super::arrangement::{Arrangement, SCREEN};
use super::shape::{CellShape, Size, size_of};
use super::shot::Framing;
use super::survey::{FigureSurvey, RunSurvey};
use super::trim::{Axes, Callouts, Style};
use crate::base::geometry::Bounds;
use crate::base::{Cause, Count, Error, Result};
use crate::output::options::{FigureOptions, OutputOptions};
use crate::output::render::scale::{COMFORTABLE_SIZE, LONGEST_SIDE, SMALLEST_SIDE};
use crate::output::render::{Scale, painting_bytes, widened};

/// The height of the area for the cells under a camera that zooms, if the figure is given no size.
const ZOOM_HEIGHT: f64 = 512.0;

/// The sizes of a figure, in pixels. They are floats, since a figure that is going to be refused may be too large for
/// any integer type.
pub(in crate::output) struct Layout {
    pub(super) framing: Framing,
    pub(super) trim: Trim,
    pub(super) arrangement: Arrangement,
    pub(super) panel: Size,
    pub whole: Size,
    /// The cells that a panel is made to hold, and those that each run's camera gets to.
    pub(super) largest_window: Bounds,
    reaches: Vec<Bounds>,
}

/// What lies around one frame's cells.
pub(super) struct Trim {
    pub style: Style,
    /// The width of the panel.
    pub width: f64,
    pub axes: Option<Axes>,
    pub callouts: Callouts,
    /// The em of the captions, the pixels across that their lines may take, and the height of their strip.
    pub caption_size: f64,
    pub caption_width: f64,
    pub caption_height: f64,
    pub plot_height: f64,
}

/// What a panel's trim is fitted to.
#[derive(Clone, Copy)]
enum Known {
    Panel(Size),
    Area(Size),
}

impl Trim {
    fn new(survey: &mut FigureSurvey, options: &FigureOptions, reach: &Bounds, style: Style, known: Known) -> Self {
        /// A panel is widened for its text, but by no more than to these ems: in a gallery to keep a caption on one line,
        /// and anywhere to keep a word whole. A plot needs so many ems of its numbers.
        const LINE_EMS: f64 = 11.0;
        const WORD_EMS: f64 = 30.0;
        const PLOT_EMS: f64 = 11.0;
        let FigureSurvey { runs, typesetter, .. } = survey;
        let captions = Vec::from_iter(runs.iter().filter_map(RunSurvey::longest_caption));
        let line = captions.iter().fold(0.0, |widest: f64, caption| widest.max(typesetter.width(caption)));
        let axes = options.has_axes.then(|| Axes::new(reach, options.size.is_some(), style, typesetter));
        // Where the figure has a border or gaps, those keep the captions from its edge and from each other.
        let inset = if options.is_gallery || options.has_surround() { 0.0 } else { 2.0 * style.padding() };

        let width = match known {
            Known::Panel(panel) => panel.width,
            Known::Area(area) => {
                let word =
                    captions.iter().fold(0.0, |widest: f64, caption| widest.max(typesetter.longest_word(caption)));
                let needs = [
                    area.width + axes.map_or(0.0, |axes| axes.width),
                    if word > 0.0 { word.min(WORD_EMS) * style.least_text() + inset } else { 0.0 },
                    if options.is_gallery { line.min(LINE_EMS) * style.text } else { 0.0 },
                    if options.has_plot { PLOT_EMS * style.numbers } else { 0.0 },
                    Callouts::least_width(&options.notes, reach, style, typesetter),
                ];
                needs.into_iter().fold(1.0, f64::max).ceil()
            }
        };
        let caption_width = (width - inset).max(1.0);
        let caption_size = ((4.0 * caption_width / line).floor() / 4.0).clamp(style.least_text(), style.text);
        let heights = captions.iter().map(|caption| typesetter.block(caption, caption_size, caption_width).height());
        let lines = heights.fold(0.0, f64::max);
        let plot_height = match known {
            _ if !options.has_plot => 0.0,
            Known::Panel(panel) => (0.36 * panel.height).max(5.0 * style.numbers),
            Known::Area(_) => (0.4 * width).clamp(8.5 * style.numbers, 15.0 * style.numbers),
        };
        Self {
            style,
            width,
            axes,
            callouts: Callouts::new(&options.notes, reach, width, style, typesetter),
            caption_size,
            caption_width,
            caption_height: if lines > 0.0 { lines + style.padding() + inset / 2.0 } else { 0.0 },
            plot_height: plot_height.round(),
        }
    }

    /// The pixels to the left of the cells.
    pub fn left(&self) -> f64 {
        self.axes.map_or(0.0, |axes| axes.width)
    }

    /// The pixels above the cells.
    pub fn top(&self) -> f64 {
        self.callouts.heights[0] + self.axes.map_or(0.0, |axes| axes.height)
    }

    /// The pixels above and below the cells together.
    fn height(&self) -> f64 {
        self.top() + self.callouts.heights[1] + self.caption_height + self.plot_height
    }
}

impl Layout {
    /// The layout for runs with these `windows`, whose cameras get to the cells within their `reaches`.
    pub fn new(
        options: &OutputOptions,
        survey: &mut FigureSurvey,
        windows: &[Bounds],
        reaches: &[Bounds],
    ) -> Result<Self> {
        let figure = &options.figure;
        let own_reach =
            |(run, reach): (&RunSurvey, &Bounds)| run.glide.as_ref().map_or(reach.clone(), |glide| glide.reach());
        let reaches = Vec::from_iter(survey.runs.iter().zip(reaches).map(own_reach));
        let reach = reaches.iter().fold(reaches[0].clone(), |all, reach| all.union(reach));
        let cells = Cells::new(survey, windows, figure.shape);
        let proportions = cells.proportions(options);
        let mut arrangement = Arrangement::new(figure, windows.len(), survey.medium.frames, proportions);
        let is_set_apart = figure.sheet.is_some() || figure.is_gallery;
        let closes = options.grid
            && (figure.size.is_some() || is_set_apart || figure.has_axes || !figure.shape.has_square_lattice());
        let is_vector = survey.medium.is_vector;
        let framing_at = |(scale, side): (Scale, f64)| Framing {
            shape: figure.shape,
            area: cells.pixels(&scale, side, closes && side >= 2.0),
            has_grid: options.grid && (side >= 2.0 || options.camera.zooms()),
            is_closed: closes && (side >= 2.0 || options.camera.zooms()),
            scale: (!options.camera.zooms()).then_some(scale),
            side,
            fills: figure.size.is_some() || figure.is_gallery,
            is_vector,
        };
        let at_scale = |scale: Scale| framing_at((scale.clone(), scale.side()));
        let has_captions = survey.runs.iter().filter_map(RunSurvey::longest_caption).any(|text| !text.is_empty());
        let apply_style = |arrangement: &mut Arrangement, whole: Size, panel: Size| {
            let style = Style::new(figure.font_size, whole, panel);
            if figure.is_gallery && figure.gap.is_none() && has_captions {
                arrangement.spread(style.text / arrangement.gap);
            }
            if figure.has_surround() || figure.is_gallery && has_captions {
                arrangement.border = 2.0 * style.padding();
            }
            style
        };

        let mut framing;
        let trim;
        let whole;
        if let Some((width, height)) = figure.size {
            whole = Size { width: width.into(), height: height.into() };
            let rough = arrangement.panel_within(whole);
            let style = apply_style(&mut arrangement, whole, rough);
            let panel = arrangement.panel_within(whole);
            let fitted = Trim::new(survey, figure, &reach, style, Known::Panel(panel));
            let room = Size { width: panel.width - fitted.left(), height: panel.height - fitted.height() };
            if room.width.min(room.height) < 2.0 {
                return Err(no_room(&arrangement, width, height));
            }
            framing = options.scale.clone().map_or_else(|| framing_at(cells.fitted(room, closes)), at_scale);
            // Panels give up the room that their cells do not need, so that they stay together and keep their trim close.
            let needed = framing.area;
            framing.area = match is_set_apart && !options.camera.zooms() {
                true => Size { width: room.width.min(needed.width), height: room.height.min(needed.height) },
                false => room,
            };
            trim = if fitted.height() > 0.0 { fitted } else { Trim { width: framing.area.width, ..fitted } };
        } else {
            framing = at_scale(options.scale.clone().unwrap_or_else(|| cells.suiting(figure, &arrangement)));
            if options.camera.zooms() {
                framing.area = zoom_area(proportions, figure, &arrangement);
            }
            let rough = arrangement.whole(framing.area);
            let style = apply_style(&mut arrangement, rough, framing.area);
            trim = Trim::new(survey, figure, &reach, style, Known::Area(framing.area));
            whole = arrangement.whole(Size { width: trim.width, height: framing.area.height + trim.height() });
        }
        let panel = Size { width: trim.width, height: framing.area.height + trim.height() };
        Ok(Self { framing, trim, arrangement, panel, whole, largest_window: cells.largest, reaches })
    }

    /// Refuses a note whose cells no panel ever shows.
    pub fn check_notes(&self, options: &FigureOptions) -> Result<()> {
        let Framing { area, side, scale, fills, .. } = &self.framing;
        let mut views = self.reaches.clone();
        if let Some(scale) = scale.as_ref().filter(|_| *fills) {
            let cells = |pixels: f64| Count(&scale.span.0 * (pixels / side).ceil() as u64);
            let in_sight = Bounds::new(0, 0, cells(area.width), cells(area.height));
            views.iter_mut().for_each(|view| *view = widened(view, &in_sight));
        }
        let Some(note) = options.notes.iter().find(|note| !views.iter().any(|view| view.overlaps(&note.cells))) else {
            return Ok(());
        };
        let view = &views[0];
        let view = format!("{},{},{},{}", view.x(), view.y(), view.width(), view.height());
        Err(Error::usage(format!("the note {note} lies outside the view, which is {view}"))
            .because(Cause::NoteOutOfSight))
    }

    /// An estimate of the most memory that painting takes, and of what the items of one whole figure take.
    pub fn drawing_bytes(&self, runs: usize) -> (f64, f64) {
        /// The items of a panel without its cells, and more for each pixel along its axes.
        const PANEL_BYTES: f64 = 2048.0;
        const AXIS_BYTES: f64 = 64.0;
        let Framing { shape, area, side, ref scale, is_vector, .. } = self.framing;
        let shows_single_cells = side >= 1.0 && scale.as_ref().is_some_and(|scale| !scale.is_zoomed_out());
        // Just before a zoom doubles the cells in each tile, a tile is only half a pixel wide.
        let in_sight = self.framing.tiles_in_sight(if scale.is_some() { side } else { 0.5 });
        let tiles = in_sight.width * in_sight.height;
        // A vector format lists the shapes and then spells them, and only squares join into larger ones.
        let bytes_per_tile = match shape {
            _ if !is_vector => 1.0,
            CellShape::Square => 20.0,
            _ => 80.0,
        };
        let axes = self.trim.axes.map_or(0.0, |_| AXIS_BYTES * (area.width + area.height));
        let panels = self.arrangement.count(0) * self.arrangement.count(1);
        let painting = painting_bytes(tiles, !shows_single_cells) + tiles * runs as f64;
        (painting, (tiles * bytes_per_tile + PANEL_BYTES + axes) * panels)
    }
}

fn no_room(arrangement: &Arrangement, width: u32, height: u32) -> Error {
    let message = match [0, 1].map(|axis| arrangement.count(axis)) {
        [1.0, 1.0] => format!("the size {width}x{height} leaves no room for the cells beside the text"),
        [across, down] => format!("the size {width}x{height} has no room for {across} by {down} panels"),
    };
    Error::usage(message).because(Cause::NoRoom)
}

/// The area for cells of these proportions under a camera that zooms, in a figure that is given no size.
fn zoom_area(proportions: Size, options: &FigureOptions, arrangement: &Arrangement) -> Size {
    let (mut width, mut height) = (COMFORTABLE_SIZE.0 as f64, ZOOM_HEIGHT);
    if options.is_gallery {
        width = width.min(SCREEN.0 as f64 / arrangement.count(0));
        height = height.min(SCREEN.1 as f64 / arrangement.count(1));
    }
    let scale = (width / proportions.width).min(height / proportions.height);
    // Video wants even sides.
    let even = |cells: f64| ((cells * scale / 2.0).round() * 2.0).max(32.0);
    Size { width: even(proportions.width), height: even(proportions.height) }
}

/// The cells that every panel must have room for.
struct Cells {
    shape: CellShape,
    /// A window as wide and as high as any run's.
    largest: Bounds,
    /// The same for the runs that are fitted to a part of the plane, if there are any, and whether all are.
    grown: Option<Size>,
    are_all_grown: bool,
    /// The size of the first view, if the camera glides.
    first_view: Option<Size>,
}

impl Cells {
    fn new(survey: &FigureSurvey, windows: &[Bounds], shape: CellShape) -> Self {
        let extents = survey.runs.iter().filter_map(|run| Some(run.growth.as_ref()?.extent()));
        Self {
            shape,
            largest: windows.iter().fold(windows[0].clone(), |largest, window| widened(&largest, window)),
            grown: extents.reduce(Size::max),
            are_all_grown: survey.runs.iter().all(|run| run.growth.is_some()),
            first_view: survey.runs[0].glide.as_ref().map(|glide| glide.first_size()),
        }
    }

    /// The size of the cells at a scale, with a tile's side as the unit.
    fn extent(&self, scale: &Scale) -> Size {
        let span = scale.span.to_f64();
        // At a fraction, the picture ends with the cells, even if the last tile is not full.
        let tiles =
            |cells: &Count| if scale.fraction.is_some() { cells.to_f64() / span } else { scale.tiles(cells).to_f64() };
        let of_window =
            size_of(self.shape.edges_of([0.0, 0.0, tiles(&self.largest.width), tiles(&self.largest.height)]));
        match self.grown.map(|grown| Size { width: grown.width / span, height: grown.height / span }) {
            Some(grown) if self.are_all_grown => grown,
            Some(grown) => grown.max(of_window),
            None => of_window,
        }
    }

    /// Some size that is as wide for its height as the cells of a panel are.
    fn proportions(&self, options: &OutputOptions) -> Size {
        match self.first_view {
            Some(first) => first,
            None if options.camera.zooms() => Size { width: 1.0, height: 1.0 },
            None => self.extent(&Scale::suiting(&self.largest.width, &self.largest.height)),
        }
    }

    /// The pixels that the cells take, with one more each way if the grid `is_closed`.
    fn pixels(&self, scale: &Scale, side: f64, is_closed: bool) -> Size {
        let Size { width, height } = self.extent(scale);
        let pixels = |tiles: f64| (tiles * side - 1e-6).ceil().max(1.0) + f64::from(u8::from(is_closed));
        Size { width: pixels(width), height: pixels(height) }
    }

    /// The scale if neither that nor a size is given.
    fn suiting(&self, options: &FigureOptions, arrangement: &Arrangement) -> Scale {
        let mut sides = [self.largest.width.clone(), self.largest.height.clone()];
        if options.is_gallery {
            sides.iter_mut().enumerate().for_each(|(axis, side)| side.0 *= arrangement.count(axis) as u64);
        }
        // A long diagram gets a tall picture. Zooming out would leave nothing of its width.
        if options.is_diagram {
            sides[1] = sides[1].at_most(LONGEST_SIDE).into();
        }
        let [width, height] = &sides;
        Scale::suiting_size(width, height, if options.is_gallery { SCREEN } else { COMFORTABLE_SIZE })
    }

    /// The largest scale at which the cells fit the `room`, and the pixels along a tile's side. Those are a whole number
    /// if each cell gets at least one. A grid that `closes` needs one more pixel each way.
    fn fitted(&self, room: Size, closes: bool) -> (Scale, f64) {
        let side_that_fits = |scale: &Scale, spare: f64| {
            let tiles = self.extent(scale);
            ((room.width - spare) / tiles.width).min((room.height - spare) / tiles.height)
        };
        let single = Scale::pixels_per_cell(1);
        let side_of_cell = side_that_fits(&single, 0.0);
        if side_of_cell >= 1.0 {
            let scale = Scale::pixels_per_cell(side_that_fits(&single, u8::from(closes).into()) as u32);
            return (scale.clone(), scale.side());
        }
        let span = BigUint::from_f64((SMALLEST_SIDE / side_of_cell).ceil()).unwrap_or_else(|| {
            // There are more cells than a float can hold, so the division is made with whole numbers.
            let along = |cells: &Count, room: f64| cells.0.div_ceil(&BigUint::from(room as u64));
            along(&self.largest.width, room.width).max(along(&self.largest.height, room.height))
        });
        let scale = Scale::cells_per_pixel(Count(span));
        let side = side_that_fits(&scale, 0.0);
        (scale, side)
    }
}
