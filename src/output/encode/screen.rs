//! The frames of a run as pictures for a terminal, one after another.

use super::terminal::{caption, fitting_scale, picture};
use crate::base::geometry::Bounds;
use crate::base::{Count, Result};
use crate::output::options::OutputOptions;
use crate::output::render::figure::{Label, Numbers};
use crate::output::render::{Camera, Palette, Raster, Sampler, widened};
use crate::pattern::store::Zoom;
use crate::simulation::{Outline, Snapshot};

/// Draws frames as they come, each to fit the terminal's window as it is then.
///
/// It cannot look ahead, so it zooms out when the pattern outgrows the window, and turns to a pattern that would
/// leave it. Trails and ages carry over from frame to frame.
///
/// ```
/// let simulation = life::Run::builder().pattern_named("glider").simulation()?;
/// let mut screen = life::Screen::new(&life::OutputOptions::default().with_label("{population} cells"));
/// assert!(screen.draw(&simulation.snapshot())?.ends_with("5 cells\n"));
/// # Ok::<(), life::Error>(())
/// ```
pub struct Screen {
    options: OutputOptions,
    /// The cells that the picture is centred on. It moves only when it must, and never shrinks, so that the picture is
    /// calm.
    focus: Option<Bounds>,
    /// The sampler is made with the first frame, since its colours depend on the rule.
    sampler: Option<Sampler>,
}

impl Screen {
    /// A screen that uses the options' colours, colouring, camera, margin and label.
    pub fn new(options: &OutputOptions) -> Self {
        Self { options: options.clone(), focus: None, sampler: None }
    }

    /// The screen for a run with this outline, which keeps to the core if its options ask for that.
    pub fn for_run(options: &OutputOptions, outline: &Outline) -> Self {
        Self::new(&options.for_run(outline))
    }

    /// Whether its label shows births or deaths, so that its frames should [come with them](crate::View::wants_changes).
    pub fn wants_changes(&self) -> bool {
        self.options.figure.label.as_deref().is_some_and(Label::needs_changes)
    }

    /// The lines of the next frame's picture and caption, with the escape sequences for their colours.
    ///
    /// # Errors
    ///
    /// If the label has an unknown field.
    pub fn draw(&mut self, frame: &Snapshot<'_>) -> Result<String> {
        let label = self.options.figure.label.as_ref().map(|template| Label::new(template, frame.scene)).transpose()?;
        let window = self.aim(frame);
        let (scale, _) = fitting_scale(&window.width, &window.height);
        let [width, height] =
            [&window.width, &window.height].map(|cells| scale.tiles(cells).at_most(u64::MAX) as usize);
        let colors = |is_zoomed_out| Palette::new(&*frame.scene.universe.rule, &self.options, is_zoomed_out, false);
        let sampler = self.sampler.get_or_insert_with(|| Sampler::new(&colors(false)));
        let canvas =
            sampler.sample(frame, Zoom { corner: window.corner, span: scale.span.clone(), width, height }, None);
        let raster = Raster { columns: width, rows: height, tile: scale.pixels as usize, grid: false };
        let caption = caption(label.as_ref(), frame.scene, &raster, &scale.span, &Numbers::of(frame));
        Ok(picture(&raster, &colors(scale.is_zoomed_out()), &canvas) + &caption)
    }

    /// Moves the focus to suit a frame, and returns the cells to show.
    fn aim(&mut self, frame: &Snapshot<'_>) -> Bounds {
        let is_following = match &self.options.camera {
            Camera::Window(window) => return window.clone(),
            camera => *camera == Camera::Follow,
        };
        // Unless the camera follows the pattern, a finite side of the board is shown whole.
        let on_board = |area: Bounds| if is_following { area } else { frame.scene.universe.with_finite_sides(area) };
        let live = frame.bounds().map(|live| live.grown(self.options.margin)).or(self.focus.clone());
        let live = on_board(live.unwrap_or(Bounds::new(0, 0, 1, 1)));
        let mut focus = widened(self.focus.as_ref().unwrap_or(&live), &live);

        // The picture fills the terminal with the cells around the focus.
        let (scale, (across, down)) = fitting_scale(&focus.width, &focus.height);
        let [width, height] = [across, down].map(|pixels| Count(&scale.span.0 * (pixels / u64::from(scale.pixels))));
        let window_around = |focus: &Bounds| on_board(widened(focus, &Bounds::new(0, 0, &width, &height)));

        // A camera that follows turns as soon as the pattern leaves the focus, and any other when it leaves the
        // picture.
        let allowed = if is_following { focus.clone() } else { window_around(&focus) };
        if allowed.union(&live) != allowed {
            focus = widened(&live, &focus);
        }
        window_around(self.focus.insert(focus))
    }
}
