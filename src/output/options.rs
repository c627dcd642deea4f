//! How outputs are written and how pictures look.

use std::time::Duration;

use super::render::figure::{CellShape, Label, Note};
use super::render::text::Font;
use super::render::{Camera, Color, Coloring, Scale, Theme};
use crate::format::Marks;
use crate::simulation::Outline;

/// The settings of an [`Output`](super::Output). Each format uses those that apply to it.
///
/// ```
/// use life::{Coloring, OutputOptions, Scale};
///
/// let options = OutputOptions::default()
///     .with_scale(Scale::pixels_per_cell(8))
///     .with_theme("classic".parse()?)
///     .with_coloring(Coloring::Trail);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputOptions {
    pub(crate) scale: Option<Scale>,
    pub(crate) delay: Duration,
    pub(crate) hold: Hold,
    pub(crate) theme: Theme,
    pub(crate) alive: Option<Color>,
    pub(crate) dead: Option<Color>,
    pub(crate) is_transparent: bool,
    /// What the format can do about that. Only its writer sets this.
    pub(crate) transparency_of_format: Transparency,
    pub(crate) coloring: Coloring,
    pub(crate) grid: bool,
    pub(crate) grid_color: Option<Color>,
    pub(crate) camera: Camera,
    /// Whether a camera was asked for. If none was, a picture may show the core in place of the whole.
    pub(crate) is_camera_chosen: bool,
    pub(crate) reports: bool,
    pub(crate) margin: u32,
    pub(crate) figure: FigureOptions,
    pub(crate) marks: Option<Marks>,
    pub(crate) counts_changes: bool,
    pub(crate) is_live: bool,
}

/// How much longer than the other frames the first and the last frame of an animation are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hold {
    pub first: Duration,
    pub last: Duration,
}

/// How much a format can let through of what lies behind a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transparency {
    None,
    AllOrNothing,
    Graded,
}

/// The options that make a picture a figure: one that is more than its cells as squares from edge to edge.
#[derive(Clone, Debug, Default)]
pub(crate) struct FigureOptions {
    /// The exact width and height in pixels.
    pub size: Option<(u32, u32)>,
    pub label: Option<String>,
    pub has_plot: bool,
    /// If the figure is a sheet of all frames, the number of frames in each of its rows.
    pub sheet: Option<u32>,
    /// The pixels between panels.
    pub gap: Option<u32>,
    pub shape: CellShape,
    pub has_axes: bool,
    pub notes: Vec<Note>,
    pub font: Option<Font>,
    /// The pixels in an em of all text.
    pub font_size: Option<f64>,
    /// Whether several runs share the picture, and how many of them lie in a row if that was asked for.
    pub is_gallery: bool,
    pub columns: Option<u32>,
    /// Whether the frames of a board that is one row high are the rows of the picture. Only an output sets this.
    pub is_diagram: bool,
}

impl FigureOptions {
    /// Whether anything lies beside or above the cells.
    pub fn has_surround(&self) -> bool {
        self.has_axes || !self.notes.is_empty()
    }
}

/// A group of options that a format can use. A run warns of an option that none of its outputs uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Uses {
    /// The camera and its margin, which choose the cells that are shown.
    Window,
    /// The theme, the colours, the colouring and the label.
    Colors,
    /// The scale, the grid, the size, the shape of cells, and all text but the label. A still that uses these can also be a
    /// sheet.
    Pixels,
    /// The delay between frames, and the hold of the first and the last.
    Timing,
    Transparency,
    /// The columns of a sheet and its gaps. No format lists these, since every still of pixels uses them.
    Sheet,
    /// The counts of births and deaths.
    Changes,
    /// Whether a page simulates by itself.
    Live,
}

impl Default for OutputOptions {
    fn default() -> Self {
        Self {
            scale: None,
            delay: Duration::from_millis(100),
            hold: Hold::default(),
            theme: Theme::default(),
            alive: None,
            dead: None,
            is_transparent: false,
            transparency_of_format: Transparency::None,
            coloring: Coloring::State,
            grid: false,
            grid_color: None,
            camera: Camera::Fit,
            is_camera_chosen: false,
            reports: false,
            margin: 2,
            figure: FigureOptions::default(),
            marks: None,
            counts_changes: false,
            is_live: false,
        }
    }
}

impl OutputOptions {
    /// The largest text, in pixels.
    pub const MAX_FONT_SIZE: f64 = 1000.0;

    /// Sets the size of a cell. The default suits the size of the pattern.
    pub fn with_scale(self, scale: Scale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets the time that each frame is shown. The default is 100 ms.
    pub fn with_delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Sets the colours.
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Sets the colour of state 1, whatever the theme and the rule say.
    pub fn with_alive(self, color: Color) -> Self {
        Self { alive: Some(color), ..self }
    }

    /// Sets the colour of state 0, whatever the theme and the rule say.
    pub fn with_dead(self, color: Color) -> Self {
        Self { dead: Some(color), ..self }
    }

    /// Sets what a cell's colour tells.
    pub fn with_coloring(self, coloring: Coloring) -> Self {
        Self { coloring, ..self }
    }

    /// Draws lines between cells that are at least two pixels wide.
    pub fn with_grid(self, grid: bool) -> Self {
        Self { grid, ..self }
    }

    /// Sets the colour of the grid's lines.
    pub fn with_grid_color(self, color: Color) -> Self {
        Self { grid_color: Some(color), ..self }
    }

    /// Sets which cells a picture shows. The default is [`Camera::Fit`], unless a few escaping spaceships would shrink
    /// the rest to dust. A picture then shows the [core](Camera::Core), and a note says so.
    pub fn with_camera(self, camera: Camera) -> Self {
        Self { camera, is_camera_chosen: true, ..self }
    }

    /// Sets the number of empty cells around a pattern that is fitted or followed. The default is 2.
    pub fn with_margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// Sets the picture's exact size in pixels, strips included. The cells are as large as fits and centred, and
    /// the room beside them shows the cells that are there.
    ///
    /// ```
    /// let slide = life::OutputOptions::default().with_size(1920, 1080).with_label("generation {generation}").with_plot(true);
    /// ```
    pub fn with_size(mut self, width: u32, height: u32) -> Self {
        self.figure.size = Some((width, height));
        self
    }

    /// Adds a caption below the cells. `{generation}`, `{population}`, `{births}`, `{deaths}`, `{name}`, `{rule}`,
    /// `{topology}`, `{seed}` and `{density}` stand for their values.
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        self.figure.label = Some(label.into());
        self
    }

    /// Numbers the columns and rows.
    pub fn with_axes(mut self, has_axes: bool) -> Self {
        self.figure.has_axes = has_axes;
        self
    }

    /// Adds a note, beside those added before.
    pub fn with_note(mut self, note: Note) -> Self {
        self.figure.notes.push(note);
        self
    }

    /// Sets the font of all text. A character that it lacks comes from the built-in font, or else from the system's.
    pub fn with_font(mut self, font: Font) -> Self {
        self.figure.font = Some(font);
        self
    }

    /// Sets the size of all text in pixels, from 1 to [`OutputOptions::MAX_FONT_SIZE`]. The default suits the picture.
    pub fn with_font_size(mut self, pixels: f64) -> Self {
        self.figure.font_size = Some(if pixels >= 1.0 { pixels.min(Self::MAX_FONT_SIZE) } else { 1.0 });
        self
    }

    /// Adds a plot of the population of all frames, and [with changes](OutputOptions::with_changes) of their births and
    /// deaths.
    pub fn with_plot(mut self, has_plot: bool) -> Self {
        self.figure.has_plot = has_plot;
        self
    }

    /// Makes a PNG, SVG or PDF hold every frame, this many to a row.
    pub fn with_sheet(mut self, columns: u32) -> Self {
        self.figure.sheet = Some(columns.max(1));
        self
    }

    /// Sets the pixels between the panels of a sheet or a gallery. The default is 8, or an em between captions.
    pub fn with_gap(mut self, pixels: u32) -> Self {
        self.figure.gap = Some(pixels);
        self
    }

    /// Makes the first and the last frame of an animation last this much longer.
    pub fn with_hold(self, first: Duration, last: Duration) -> Self {
        Self { hold: Hold { first, last }, ..self }
    }

    /// Leaves dead space out of GIF, APNG, PNG, SVG, PDF and WebM.
    pub fn with_transparency(self, is_transparent: bool) -> Self {
        Self { is_transparent, ..self }
    }

    /// Sets the shape of cells.
    pub fn with_cell_shape(mut self, shape: CellShape) -> Self {
        self.figure.shape = shape;
        self
    }

    /// Sets the characters of `txt`. The default is `.` and `O`.
    pub fn with_marks(self, marks: Marks) -> Self {
        Self { marks: Some(marks), ..self }
    }

    /// Adds the columns `births` and `deaths` to CSV and JSON lines, and to a sweep's rows.
    pub fn with_changes(self, counts_changes: bool) -> Self {
        Self { counts_changes, ..self }
    }

    /// Makes an `html` page simulate in the browser, without end, from the run's first frame. The reader can draw on it.
    pub fn with_live(self, is_live: bool) -> Self {
        Self { is_live, ..self }
    }

    /// Has a run give the notes that only a person who watches it wants, such as one for each file that it has written.
    pub fn with_reports(self, reports: bool) -> Self {
        Self { reports, ..self }
    }

    /// Whether a picture's caption or plot shows births and deaths.
    pub(super) fn draws_changes(&self) -> bool {
        self.figure.label.as_deref().is_some_and(Label::needs_changes) || self.figure.has_plot && self.counts_changes
    }

    /// The name and the group of each setting that differs from its default.
    pub(super) fn changed_settings(&self) -> impl Iterator<Item = (&'static str, Uses)> {
        let figure = &self.figure;
        let default = Self::default();
        // An array of states has a window too, but it cannot zoom.
        let group_of_camera = match self.camera {
            Camera::Zoom => Uses::Colors,
            Camera::Path(_) => Uses::Pixels,
            _ => Uses::Window,
        };
        let settings = [
            ("scale", self.scale.is_some(), Uses::Pixels),
            ("delay", self.delay != default.delay, Uses::Timing),
            ("theme", self.theme != default.theme, Uses::Colors),
            ("alive", self.alive.is_some(), Uses::Colors),
            ("dead", self.dead.is_some(), Uses::Colors),
            ("coloring", self.coloring != default.coloring, Uses::Colors),
            ("grid", self.grid, Uses::Pixels),
            ("view", self.camera != default.camera, group_of_camera),
            ("changes", self.counts_changes, Uses::Changes),
            ("live", self.is_live, Uses::Live),
            ("size", figure.size.is_some(), Uses::Pixels),
            ("label", figure.label.is_some(), Uses::Colors),
            ("plot", figure.has_plot, Uses::Pixels),
            ("grid-color", self.grid_color.is_some(), Uses::Pixels),
            ("axes", figure.has_axes, Uses::Pixels),
            ("note", !figure.notes.is_empty(), Uses::Pixels),
            ("font", figure.font.is_some(), Uses::Pixels),
            ("font-size", figure.font_size.is_some(), Uses::Pixels),
            ("cell-shape", figure.shape != default.figure.shape, Uses::Pixels),
            ("sheet", figure.sheet.is_some(), Uses::Sheet),
            ("gap", figure.gap.is_some() && !figure.is_gallery, Uses::Sheet),
            ("hold", self.hold != default.hold, Uses::Timing),
            ("transparency", self.is_transparent, Uses::Transparency),
            ("margin", self.margin != default.margin, Uses::Window),
        ];
        settings.into_iter().filter(|(_, is_changed, _)| *is_changed).map(|(name, _, group)| (name, group))
    }

    /// These options, with a camera on the core replaced by the window that the run has found around the core, if any.
    pub(super) fn for_run(&self, outline: &Outline) -> Self {
        match (&self.camera, &outline.core) {
            (Camera::Core, Some(window)) => self.clone().with_camera(Camera::Window(window.clone())),
            _ => self.clone(),
        }
    }

    /// These options for a format that holds a rectangle of cells and nothing else, such as an array or a terminal.
    pub(super) fn for_bare_cells(self) -> Self {
        let camera = if self.camera.zooms() { Camera::Fit } else { self.camera };
        Self { figure: FigureOptions::default(), hold: Hold::default(), scale: None, camera, ..self }
    }

    /// Whether the picture must be laid out as a figure. Otherwise it takes the faster path of plain pictures.
    pub(super) fn is_figure(&self) -> bool {
        let figure = &self.figure;
        figure.size.is_some()
            || figure.label.is_some()
            || figure.has_plot
            || figure.sheet.is_some()
            || figure.shape != CellShape::Square
            || figure.has_surround()
            || figure.is_gallery
            || figure.is_diagram
            || self.scale.as_ref().is_some_and(|scale| scale.fraction.is_some())
            || self.camera.zooms()
    }
}
