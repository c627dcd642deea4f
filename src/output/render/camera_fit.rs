//! Placing a camera so that it shows all the frames.

use super::camera::{Motion, Viewport, widened};
use super::framing::Camera;
use super::velocity::{FrameBounds, Velocity};
use crate::base::Count;
use crate::base::geometry::Bounds;
use crate::output::options::OutputOptions;
use crate::simulation::{End, Scene, Snapshot};

/// The most frames that are searched for a spaceship's period.
const MAX_FRAMES_COMPARED: usize = 2048;

/// What is learnt from the frames before the first is drawn.
pub(in crate::output) struct CameraFit {
    camera: Camera,
    margin: u32,
    scene: Scene,
    first_generation: Option<Count>,
    /// All that any frame touches.
    touched: Option<Bounds>,
    /// The greatest width and height of any one frame, around the first.
    largest: Option<Bounds>,
    /// The first frames, kept until they tell whether there is a steady velocity.
    frames: Option<Vec<FrameBounds>>,
    velocity: Option<Velocity>,
    /// All that any frame touches, as seen when moving at that velocity.
    envelope: Option<Bounds>,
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
        }
    }

    /// Whether the window depends on the frames.
    pub fn needs_frames(&self) -> bool {
        match self.camera {
            Camera::Zoom => false,
            Camera::Fit | Camera::Core => self.scene.universe.board.finite_area().is_none(),
            Camera::Follow => true,
            Camera::Window(_) => false,
        }
    }

    pub fn add(&mut self, frame: &Snapshot<'_>) {
        let time =
            frame.generation.saturating_sub(self.first_generation.get_or_insert_with(|| frame.generation.clone()));
        let Some(bounds) = frame.bounds() else { return };
        include(&mut self.touched, bounds.clone());
        if self.camera == Camera::Follow {
            self.follow(FrameBounds { time, bounds });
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

    fn find_velocity(&mut self) {
        if let Some(frames) = self.frames.take() {
            self.velocity = Velocity::of(&frames);
            frames.into_iter().for_each(|frame| self.follow(frame));
        }
    }

    /// A window no larger than the camera's will be, whatever frames are still to come.
    pub fn least_window(&self) -> Bounds {
        match &self.camera {
            Camera::Zoom => Bounds::new(0, 0, 1, 1),
            Camera::Fit | Camera::Core => self.scene.universe.with_finite_sides(self.padded(&self.touched)),
            Camera::Follow => self.padded(&self.largest),
            Camera::Window(window) => window.clone(),
        }
    }

    fn padded(&self, area: &Option<Bounds>) -> Bounds {
        area.as_ref().unwrap_or(&Bounds::new(0, 0, 1, 1)).grown(self.margin)
    }

    /// The camera that shows every frame added.
    pub fn camera(&mut self) -> Viewport {
        // Whatever crosses a joined edge is on both sides at once, and cannot be followed.
        let spans = |side: Option<u64>, live: &Count| side.is_some_and(|side| *live >= side.into());
        let (board_width, board_height) = (self.scene.universe.board.width(), self.scene.universe.board.height());
        if self
            .largest
            .as_ref()
            .is_some_and(|live| spans(board_width, &live.width) || spans(board_height, &live.height))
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
    *all = Some(all.take().map_or(more.clone(), |all| all.union(&more)));
}
