//! Placing a viewport so that it shows all the frames.
//!
//! A camera that stays put needs only the union of the frames' bounds. One that follows is smoothest if it moves at the
//! pattern's own velocity, so the first frames are searched for one. If there is none, the viewport is made as large as
//! the largest frame, and the pattern pushes it along.

use super::Camera;
use super::fugitives::CoreFinder;
use super::viewport::{FrameBounds, Motion, Velocity, Viewport, widened};
use crate::base::geometry::Bounds;
use crate::base::{Cause, Count, Notice};
use crate::output::options::OutputOptions;
use crate::simulation::{End, Scene, Snapshot};

/// The most frames that are searched for a spaceship's period.
const MAX_FRAMES_COMPARED: usize = 2048;

/// Takes the frames before the first is drawn, and finds the viewport that a [`Camera`] needs for them.
pub(in crate::output) struct CameraFit {
    camera: Camera,
    margin: u32,
    scene: Scene,
    first_generation: Option<Count>,
    /// All that any frame touches.
    touched: Option<Bounds>,
    /// For a camera that follows: the first frame's bounds, widened to the greatest width and height of any one frame.
    largest: Option<Bounds>,
    /// The first frames, which are kept until they have been searched for a steady velocity. `None` after that search.
    frames: Option<Vec<FrameBounds>>,
    velocity: Option<Velocity>,
    /// All that any frame touches, as seen when moving at that velocity.
    envelope: Option<Bounds>,
    /// If the core may be shown in place of the whole, the pixels across and down that the picture has room for.
    room: Option<(f64, f64)>,
    core_finder: Option<CoreFinder>,
    /// If the picture is a space-time diagram, its rows.
    rows: Option<u64>,
}

impl CameraFit {
    pub fn new(scene: &Scene, end: &End, options: &OutputOptions) -> Self {
        let velocity = Velocity::of_loop(end);
        Self {
            camera: options.camera.clone(),
            margin: options.margin,
            scene: scene.clone(),
            first_generation: None,
            touched: None,
            largest: None,
            frames: velocity.is_none().then(Vec::new),
            velocity,
            envelope: None,
            room: None,
            core_finder: None,
            rows: None,
        }
    }

    /// Lets the camera turn to the core, if a few spaceships would shrink the whole to dust in a picture of this size.
    pub fn sparing_the_core(self, room: (f64, f64)) -> Self {
        let applies = self.camera == Camera::Fit && self.scene.universe.board.is_unbounded();
        Self { room: applies.then_some(room), ..self }
    }

    /// Makes the window that of a space-time diagram: the same columns, and a row for each frame from y = 0 on.
    pub fn for_diagram(self, frames: u64) -> Self {
        let camera = if self.camera == Camera::Follow { Camera::Fit } else { self.camera };
        Self { rows: Some(frames), camera, ..self }
    }

    /// Whether the camera has turned to the core by itself.
    pub fn has_turned(&self) -> bool {
        self.room.is_some() && self.camera != Camera::Fit
    }

    /// Whether the window depends on the frames.
    pub fn needs_frames(&self) -> bool {
        match self.camera {
            Camera::Zoom | Camera::Path(_) => false,
            Camera::Fit | Camera::Core => self.scene.universe.board.finite_area().is_none(),
            Camera::Follow => true,
            Camera::Window(_) => false,
        }
    }

    pub fn add(&mut self, frame: &Snapshot<'_>, is_last: bool) {
        // Finding the bounds of a large board takes time.
        if !self.needs_frames() && self.camera != Camera::Zoom {
            return;
        }
        if self.room.is_some() && self.first_generation.is_none() {
            self.core_finder = CoreFinder::new(frame);
        }
        let first_generation = self.first_generation.get_or_insert_with(|| frame.generation.clone());
        let time = frame.generation.saturating_sub(first_generation);
        let Some(bounds) = frame.bounds() else { return };
        include(&mut self.touched, bounds.clone());
        if self.camera == Camera::Follow {
            self.follow(FrameBounds { time, bounds });
        }
        if is_last {
            self.turn_to_core(frame);
        }
    }

    fn turn_to_core(&mut self, last: &Snapshot<'_>) {
        /// Cells of fewer pixels than this are dust, and the core must make them at least so many times as large.
        const LEAST_PIXELS: f64 = 2.0;
        const LEAST_GAIN: f64 = 2.0;
        let Some(((across, down), finder)) = self.room.zip(self.core_finder.take()) else { return };
        let pixels_per_cell = |window: &Bounds| (across / window.width.to_f64()).min(down / window.height.to_f64());
        let of_whole = pixels_per_cell(&self.padded(&self.touched));
        let is_worth_it = |core: &Bounds| pixels_per_cell(&core.grown(self.margin)) >= LEAST_GAIN * of_whole;
        if of_whole < LEAST_PIXELS
            && let Some(core) = finder.find(last, is_worth_it)
        {
            self.camera = Camera::Window(core.grown(self.margin));
            let note = Notice::note("the picture shows the core, without the spaceships that escape");
            last.resources.notify_once(note.because(Cause::CoreShown));
        }
    }

    fn follow(&mut self, frame: FrameBounds) {
        let largest = self.largest.get_or_insert_with(|| frame.bounds.clone());
        *largest = widened(largest, &frame.bounds);
        match (&mut self.frames, &self.velocity) {
            (Some(frames), _) => {
                frames.push(frame);
                if frames.len() == MAX_FRAMES_COMPARED {
                    self.find_velocity();
                }
            }
            (None, Some(velocity)) => include(&mut self.envelope, velocity.relative(&frame)),
            (None, None) => {}
        }
    }

    /// Searches the frames that were kept for a velocity, once, and then takes them again to find their envelope.
    fn find_velocity(&mut self) {
        if let Some(frames) = self.frames.take() {
            self.velocity = Velocity::of(&frames);
            frames.into_iter().for_each(|frame| self.follow(frame));
        }
    }

    /// A window that is no larger than the final one will be, whatever frames are still to come.
    pub fn least_window(&self) -> Bounds {
        let mut window = match &self.camera {
            Camera::Zoom | Camera::Path(_) => Bounds::new(0, 0, 1, 1),
            Camera::Fit | Camera::Core => self.scene.universe.with_finite_sides(self.padded(&self.touched)),
            Camera::Follow => self.padded(&self.largest),
            Camera::Window(window) => window.clone(),
        };
        if let Some(rows) = self.rows {
            window.corner.y = 0.into();
            window.height = rows.into();
        }
        window
    }

    /// A rectangle around all that the camera shows in the frames so far, if it keeps to the pattern or stays put.
    pub fn reach(&self) -> Bounds {
        match self.camera {
            Camera::Follow | Camera::Zoom => self.padded(&self.touched),
            _ => self.least_window(),
        }
    }

    fn padded(&self, area: &Option<Bounds>) -> Bounds {
        area.as_ref().unwrap_or(&Bounds::new(0, 0, 1, 1)).grown(self.margin)
    }

    /// The viewport that shows every frame added.
    pub fn viewport(&mut self) -> Viewport {
        // A pattern that crosses a joined edge is on both sides of the board at once, and cannot be followed.
        let board = &self.scene.universe.board;
        let fills = |side: Option<u64>, live: &Count| side.is_some_and(|side| *live >= side.into());
        if let Some(live) = &self.largest
            && (fills(board.width(), &live.width) || fills(board.height(), &live.height))
        {
            self.camera = Camera::Fit;
        }
        if self.camera != Camera::Follow {
            return Viewport { window: self.least_window(), motion: Motion::Fixed };
        }
        self.find_velocity();
        match (self.velocity.clone(), self.first_generation.clone()) {
            (Some(velocity), Some(since)) => {
                Viewport { window: self.padded(&self.envelope), motion: Motion::Steady { velocity, since } }
            }
            _ => Viewport { window: self.least_window(), motion: Motion::Pushed { margin: self.margin } },
        }
    }
}

fn include(all: &mut Option<Bounds>, more: Bounds) {
    *all = Some(match all {
        Some(all) => all.union(&more),
        None => more,
    });
}
