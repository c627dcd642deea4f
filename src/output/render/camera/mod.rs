//! Which cells each frame shows.
//!
//! A [`Camera`] is what the user asks for. A [`CameraFit`] looks at all the frames, and turns that choice into a
//! [`Viewport`]: a window of one size, and the way that it moves. A camera that zooms, as one on a `path` does, has no one
//! size, so it belongs to the figures. If the user has asked for nothing, `fugitives` may choose the core.

mod fit;
mod fugitives;
mod path;
mod viewport;

use std::str::FromStr;

pub(in crate::output) use self::fit::CameraFit;
pub(crate) use self::fugitives::core_samples;
pub use self::path::{CameraPath, Keyframe};
pub(in crate::output) use self::viewport::{Viewport, widened};
use crate::base::geometry::{Bounds, Coordinate};
use crate::base::suggest::nearest_name;
use crate::base::{Count, Error, Result};

/// Which cells a picture shows. It is parsed from `fit`, `follow`, `core`, `zoom` or `X,Y,W,H`. With `@N`
/// after `fit` or a window, it is a path of that one keyframe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Camera {
    /// The whole of a finite board, or on an unbounded one, all that any frame touches.
    #[default]
    Fit,
    /// A window that moves with the pattern.
    Follow,
    /// As `Fit`, but without the spaceships that escape. A [`Run`](crate::Run) finds those; elsewhere this is `Fit`.
    Core,
    /// A window that grows smoothly with the pattern, in a picture of one size.
    Zoom,
    /// A window that stays put.
    Window(Bounds),
    /// A window that glides from keyframe to keyframe, in a picture of one size.
    Path(CameraPath),
}

impl Camera {
    /// One camera from several views: a path through all their keyframes, or the only view as it is.
    ///
    /// # Errors
    ///
    /// If there are several and one has no time, or as [`CameraPath::new`].
    pub fn joining(views: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut keyframes = Vec::new();
        let views = Vec::from_iter(views);
        for view in &views {
            match view {
                Self::Path(path) => keyframes.extend_from_slice(&path.0),
                _ if views.len() == 1 => return Ok(view.clone()),
                _ => return Err(Error::usage("each of several views needs its time, as in fit@100")),
            }
        }
        CameraPath::new(keyframes).map(Self::Path)
    }

    /// Whether the scale changes from frame to frame.
    pub(in crate::output) fn zooms(&self) -> bool {
        matches!(self, Self::Zoom | Self::Path(_))
    }
}

impl FromStr for Camera {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((view, time)) = text.split_once('@') {
            let time: Count = time.parse()?;
            let keyframe = match view.parse()? {
                Self::Fit => Keyframe::fit(time),
                Self::Window(window) => Keyframe::window(window, time),
                _ => return Err(Error::usage(format!("only fit and X,Y,W,H can have a time, not {view}"))),
            };
            return Ok(Self::Path(CameraPath(vec![keyframe])));
        }
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            ["fit"] => Ok(Self::Fit),
            ["follow"] => Ok(Self::Follow),
            ["core"] => Ok(Self::Core),
            ["zoom"] => Ok(Self::Zoom),
            [x, y, width, height] => {
                let (x, y): (Coordinate, Coordinate) = (x.parse()?, y.parse()?);
                Ok(Self::Window(Bounds::new(x, y, side(width)?, side(height)?)))
            }
            _ => {
                let nearest = nearest_name(text, ["fit", "follow", "core", "zoom"]);
                let hint = nearest.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
                Err(Error::usage(format!("{text:?} is not a view: give fit, follow, core, zoom or X,Y,W,H{hint}")))
            }
        }
    }
}

fn side(text: &str) -> Result<Count> {
    let side: Count = text.parse()?;
    if side.is_zero() { Err(Error::usage("a view's width and height must be at least 1")) } else { Ok(side) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_views() {
        assert_eq!("-20, 1e3,25,12".parse::<Camera>().unwrap(), Camera::Window(Bounds::new(-20, 1000, 25, 12)));
        for text in ["1,2,3", "0,0,0,5", "0,0,-5,5", "a,b,c,d", "core@5", "fit@", "fit@-1", "fit@1@2"] {
            assert!(text.parse::<Camera>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_misspelt_view_gets_a_suggestion() {
        // Every refusal lists all the names, so the one that is suggested appears twice.
        let mentions = |text: &str| text.parse::<Camera>().unwrap_err().to_string().matches("follow").count();
        assert_eq!([mentions("folow"), mentions("xyz")], [2, 1]);
    }
}
