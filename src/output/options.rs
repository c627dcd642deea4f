//! How outputs are written and how pictures look.

use std::time::Duration;

use super::render::figure::{CellShape, FigureOptions};
use super::render::{Camera, Color, Coloring, Scale, Theme};
use crate::base::Keyword;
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
    pub(crate) theme: Theme,
    pub(crate) alive: Option<Color>,
    pub(crate) dead: Option<Color>,
    pub(crate) coloring: Coloring,
    pub(crate) grid: bool,
    pub(crate) camera: Camera,
    pub(crate) margin: u32,
    pub(crate) figure: FigureOptions,
    pub(crate) marks: Option<Marks>,
    pub(crate) counts_changes: bool,
}

impl Default for OutputOptions {
    fn default() -> Self {
        Self {
            scale: None,
            delay: Duration::from_millis(100),
            theme: Theme::default(),
            alive: None,
            dead: None,
            coloring: Coloring::State,
            grid: false,
            camera: Camera::Fit,
            margin: 2,
            figure: FigureOptions::default(),
            marks: None,
            counts_changes: false,
        }
    }
}

impl OutputOptions {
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

    /// Sets which cells a picture shows.
    pub fn with_camera(self, camera: Camera) -> Self {
        Self { camera, ..self }
    }

    /// Sets the number of empty cells around a pattern that is fitted or followed. The default is 2.
    pub fn with_margin(self, margin: u32) -> Self {
        Self { margin, ..self }
    }

    /// Sets the picture's exact size in pixels, strips included. The cells are as large as fits, and centred.
    ///
    /// ```
    /// let slide = life::OutputOptions::default().with_size(1920, 1080).with_label("generation {generation}").with_plot(true);
    /// ```
    pub fn with_size(mut self, width: u32, height: u32) -> Self {
        self.figure.size = Some((width, height));
        self
    }

    /// Adds a caption below the cells. `{generation}`, `{population}`, `{rule}` and `{name}` stand for their values.
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        self.figure.label = Some(label.into());
        self
    }

    /// Adds a strip with the population of all frames, and a mark at the present one.
    pub fn with_plot(mut self, has_plot: bool) -> Self {
        self.figure.has_plot = has_plot;
        self
    }

    /// Makes a PNG or SVG hold every frame, this many to a row.
    pub fn with_sheet(mut self, columns: u32) -> Self {
        self.figure.sheet = Some(columns.max(1));
        self
    }

    /// Sets the pixels between the frames of a sheet. The default is 8.
    pub fn with_gap(mut self, pixels: u32) -> Self {
        self.figure.gap = Some(pixels);
        self
    }

    /// Makes the first and the last frame of an animation last this much longer.
    pub fn with_hold(mut self, first: Duration, last: Duration) -> Self {
        self.figure.hold = [first, last];
        self
    }

    /// Leaves dead space out of GIF, APNG, PNG, SVG and WebM.
    pub fn with_transparency(mut self, is_transparent: bool) -> Self {
        self.figure.is_transparent = is_transparent;
        self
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

    /// The options with a view of the core replaced by the window that the run has found for it, if any.
    pub(super) fn for_run(&self, outline: &Outline) -> Self {
        match (&self.camera, &outline.core) {
            (Camera::Core, Some(window)) => self.clone().with_camera(Camera::Window(window.clone())),
            _ => self.clone(),
        }
    }

    /// For a format that holds the cells and nothing else.
    pub(super) fn without_figure(self) -> Self {
        let camera = if self.camera == Camera::Zoom { Camera::Fit } else { self.camera };
        Self { figure: FigureOptions::default(), camera, ..self }
    }

    /// All that bears on how pictures look. Journals hold a digest of it, so the text must stay as it is.
    pub(crate) fn describe_pictures(&self) -> String {
        let Self {
            scale,
            delay,
            theme,
            alive,
            dead,
            coloring,
            grid,
            camera,
            margin,
            figure,
            marks: _,
            counts_changes: _,
        } = self;
        let scale = scale.as_ref().map(|scale| format!("{}/{}", scale.pixels, scale.span)).unwrap_or_default();
        let [alive, dead] = [alive, dead].map(|color| color.map(|color| color.to_string()).unwrap_or_default());
        let view = match camera {
            Camera::Fit => "fit".to_owned(),
            Camera::Follow => "follow".to_owned(),
            Camera::Core => "core".to_owned(),
            Camera::Zoom => "zoom".to_owned(),
            Camera::Window(area) => format!("{},{},{},{}", area.x(), area.y(), area.width(), area.height()),
        };
        let FigureOptions { size, label, has_plot, sheet, gap, shape, hold, is_transparent } = figure;
        let figure =
            format!("{size:?} {label:?} {has_plot} {sheet:?} {gap:?} {} {hold:?} {is_transparent}", shape.name());
        format!(
            "{scale} {} {} {alive} {dead} {} {grid} {view} {margin} {figure}",
            delay.as_nanos(),
            theme.name(),
            coloring.name()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Bounds;

    #[test]
    fn reads_scales() {
        assert_eq!("4".parse::<Scale>().unwrap(), Scale::pixels_per_cell(4));
        assert_eq!("1/2^10".parse::<Scale>().unwrap(), Scale::cells_per_pixel(1024));
        for text in ["0", "1/0", "2/3", "0.5", "-1", "", "2^32"] {
            assert!(text.parse::<Scale>().is_err(), "{text}");
        }
    }

    #[test]
    fn reads_views() {
        assert_eq!("-20, 1e3,25,12".parse::<Camera>().unwrap(), Camera::Window(Bounds::new(-20, 1000, 25, 12)));
        assert!("folow".parse::<Camera>().unwrap_err().to_string().ends_with("did you mean follow?"));
        for text in ["1,2,3", "0,0,0,5", "0,0,-5,5", "a,b,c,d"] {
            assert!(text.parse::<Camera>().is_err(), "{text}");
        }
    }
}
