//! Which cells a picture shows.

use std::str::FromStr;

use crate::base::geometry::{Bounds, Coordinate};
use crate::base::suggest::nearest_name;
use crate::base::{Count, Error, Result};

/// Which cells a picture shows. As text, `fit`, `follow`, `core`, `zoom` or `X,Y,W,H`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Camera {
    /// A finite board whole; on an unbounded one, all that any frame touches.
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
}

impl FromStr for Camera {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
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
                let hint =
                    nearest_name(text, ["fit", "follow", "core", "zoom"]).map(|name| format!("; did you mean {name}?"));
                let hint = hint.unwrap_or_default();
                Err(Error::usage(format!("{text:?} is not a view: give fit, follow, core, zoom or X,Y,W,H{hint}")))
            }
        }
    }
}

fn side(text: &str) -> Result<Count> {
    let side: Count = text.parse()?;
    if side.is_zero() { Err(Error::usage("a view's width and height must be at least 1")) } else { Ok(side) }
}
