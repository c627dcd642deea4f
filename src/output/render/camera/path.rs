//! The views that a moving camera passes through.

use std::fmt::{self, Display};

use crate::base::geometry::Bounds;
use crate::base::{Count, Error, Result};

/// Where a camera is at one time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyframe {
    /// `None` stands for the window that fits the pattern at that time.
    pub(in crate::output) window: Option<Bounds>,
    pub(in crate::output) time: Count,
}

impl Keyframe {
    /// The camera shows this window, so many generations after the start.
    pub fn window(window: Bounds, time: impl Into<Count>) -> Self {
        Self { window: Some(window), time: time.into() }
    }

    /// The camera fits the pattern as it is then, or shows a finite board whole.
    pub fn fit(time: impl Into<Count>) -> Self {
        Self { window: None, time: time.into() }
    }
}

impl Display for Keyframe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.window {
            Some(area) => write!(f, "{},{},{},{}@{}", area.x(), area.y(), area.width(), area.height(), self.time),
            None => write!(f, "fit@{}", self.time),
        }
    }
}

/// Keyframes in the order of their times. The camera glides from each to the next, and zooms by the same factor in each
/// frame on the way. It rests before the first and after the last.
///
/// ```
/// use life::{Bounds, Camera, CameraPath, Keyframe};
///
/// let path = CameraPath::new([Keyframe::window(Bounds::new(0, 0, 96, 54), 0), Keyframe::fit(1000)])?;
/// assert_eq!(Camera::Path(path), Camera::joining(["0,0,96,54@0".parse()?, "fit@1e3".parse()?])?);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CameraPath(pub(in crate::output) Vec<Keyframe>);

impl CameraPath {
    /// A path through these keyframes.
    ///
    /// # Errors
    ///
    /// If there are none, or their times do not rise.
    pub fn new(keyframes: impl IntoIterator<Item = Keyframe>) -> Result<Self> {
        let keyframes = Vec::from_iter(keyframes);
        if keyframes.is_empty() {
            return Err(Error::usage("a camera's path needs at least one view"));
        }
        if let Some([early, late]) = keyframes.array_windows().find(|[early, late]| early.time >= late.time) {
            return Err(Error::usage(format!("the times of the views must rise, but {late} follows {early}")));
        }
        Ok(Self(keyframes))
    }
}
