//! A note on some cells of a figure.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::base::geometry::{Bounds, Coordinate};
use crate::base::{Count, Error, Result};

/// An outline around some cells, and a text that points to it. It is parsed from `X,Y,W,H` or `X,Y,W,H,TEXT`.
///
/// ```
/// use life::{Bounds, Note};
///
/// assert_eq!("44,30,4,4,the eater".parse::<Note>()?, Note::new(Bounds::new(44, 30, 4, 4), "the eater"));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(super) cells: Bounds,
    pub(super) text: String,
}

impl Note {
    /// A note on these cells. With an empty text, they are only outlined.
    pub fn new(cells: Bounds, text: impl Into<String>) -> Self {
        Self { cells, text: text.into() }
    }
}

impl FromStr for Note {
    type Err = Error;

    fn from_str(note: &str) -> Result<Self> {
        let [x, y, width, height, text @ ..] = &Vec::from_iter(note.splitn(5, ','))[..] else {
            return Err(Error::usage(format!("{note:?} is not a note: give X,Y,W,H or X,Y,W,H,TEXT")));
        };
        let corner: [Coordinate; 2] = [x.trim().parse()?, y.trim().parse()?];
        let size: [Count; 2] = [width.parse()?, height.parse()?];
        if size.iter().any(Count::is_zero) {
            return Err(Error::usage("a note's width and height must be at least 1"));
        }
        let ([x, y], [width, height]) = (corner, size);
        Ok(Self::new(Bounds::new(x, y, width, height), text.concat().trim()))
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cells, text } = self;
        write!(f, "{},{},{},{}", cells.x(), cells.y(), cells.width(), cells.height())?;
        if text.is_empty() { Ok(()) } else { write!(f, ",{text}") }
    }
}
