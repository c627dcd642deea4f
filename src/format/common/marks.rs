//! The characters that stand for cells in a grid.

use std::str::FromStr;

use crate::base::{Error, Result};

/// What a word processor makes of three dots.
pub(in crate::format) const ELLIPSIS: char = '…';

/// Whether a line is a row such as `.O.`.
pub(in crate::format) fn is_plaintext_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|cell| matches!(cell, '.' | 'O' | 'o' | '*' | ELLIPSIS))
}

/// The characters for a dead and a live cell. They are parsed from a text of those two, in that order.
///
/// ```
/// assert_eq!(".#".parse::<life::Marks>()?, life::Marks::new('.', '#')?);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    pub(crate) dead: char,
    pub(crate) alive: char,
}

impl Marks {
    /// Checks and pairs the two marks.
    ///
    /// # Errors
    ///
    /// If they are the same, one cannot be printed, or the live one is a space.
    pub fn new(dead: char, alive: char) -> Result<Self> {
        if dead == alive || dead.is_control() || alive.is_control() || alive.is_whitespace() {
            return Err(Error::usage(
                "the marks must be two different printable characters, and the live one no space",
            ));
        }
        Ok(Self { dead, alive })
    }
}

impl FromStr for Marks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.chars().collect::<Vec<_>>()[..] {
            [dead, alive] => Self::new(dead, alive),
            _ => Err(Error::usage("give two characters, for dead and alive, such as .# or 01")),
        }
    }
}

pub(in crate::format) fn is_usually_dead(mark: char) -> bool {
    matches!(mark, '.' | '-' | '_' | '…' | '·' | '░' | '□' | '◻' | '○' | '⬜')
}

/// This includes `0`, which people type for `O`. A grid takes it for a live cell only beside dots.
pub(in crate::format) fn is_usually_alive(mark: char) -> bool {
    matches!(mark, '#' | 'X' | 'x' | '@' | 'O' | 'o' | '*' | '0' | '█' | '▓' | '■' | '◼' | '●' | '⬛' | '🟥'..='🟫')
}
