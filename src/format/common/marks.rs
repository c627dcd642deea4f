//! The characters that stand for cells in a grid.

use std::str::FromStr;

use crate::base::{Error, Result};
use crate::rule::State;

/// What a word processor makes of three dots.
pub(in crate::format) const ELLIPSIS: char = '…';

/// The marks that plaintext has for a live cell. Old files mix them, to point at some of the cells.
pub(in crate::format) const LIVE_MARKS: [char; 3] = ['O', 'o', '*'];

/// Whether a line is a row such as `.O.`.
pub(in crate::format) fn is_plaintext_row(line: &str) -> bool {
    !line.is_empty() && line.chars().all(|cell| matches!(cell, '.' | 'O' | 'o' | '*' | ELLIPSIS))
}

/// A character for each state, the dead one first. They are parsed from a text of those characters, in that order.
///
/// ```
/// assert_eq!(".#".parse::<life::Marks>()?, life::Marks::new('.', '#')?);
/// let wireworld: life::Marks = " Ht.".parse()?;
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks(Vec<char>);

impl Marks {
    /// The marks of a dead and a live cell.
    ///
    /// # Errors
    ///
    /// If they are the same, one cannot be printed, or the live one is a space.
    pub fn new(dead: char, alive: char) -> Result<Self> {
        Self::checked(vec![dead, alive])
    }

    fn checked(marks: Vec<char>) -> Result<Self> {
        if !(2..=256).contains(&marks.len()) {
            return Err(Error::usage("give a character for each state, the dead one first, such as .# or 01"));
        }
        let is_unfit = |(state, mark): (usize, &char)| {
            mark.is_control() || state > 0 && mark.is_whitespace() || marks[..state].contains(mark)
        };
        if marks.iter().enumerate().any(is_unfit) {
            return Err(Error::usage("the marks must be different printable characters, and only the first a space"));
        }
        Ok(Self(marks))
    }

    /// The mark of each state in turn.
    pub(crate) fn all(&self) -> &[char] {
        &self.0
    }

    pub(in crate::format) fn state_of(&self, mark: char) -> Option<State> {
        self.0.iter().position(|own| *own == mark).map(|state| state as State)
    }
}

impl FromStr for Marks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::checked(text.chars().collect())
    }
}

pub(in crate::format) fn is_usually_dead(mark: char) -> bool {
    matches!(mark, '.' | '-' | '_' | '…' | '·' | '░' | '□' | '◻' | '○' | '⬜')
}

pub(in crate::format) fn is_usually_alive(mark: char) -> bool {
    matches!(mark, '#' | 'X' | 'x' | '@' | 'O' | 'o' | '*' | '+' | '█' | '▓' | '■' | '◼' | '●' | '⬛' | '🟥'..='🟫')
}

/// Whether a line has only spaces and usual marks. One of nothing but digits is numbers, and tells no mark.
pub(in crate::format) fn is_drawn(text: &str) -> bool {
    let is_digit = |sign: char| sign == '0' || sign == '1';
    text.chars().all(|sign| sign == ' ' || is_digit(sign) || is_usually_alive(sign) || is_usually_dead(sign))
        && text.contains(|sign: char| sign != ' ' && !is_digit(sign))
        && !is_size(text)
}

/// Whether a line such as `10x10` is a size, though all its characters are marks.
fn is_size(text: &str) -> bool {
    text.split_once(['x', 'X']).is_some_and(|(width, height)| {
        [width, height]
            .iter()
            .all(|side| side.trim().starts_with('1') && side.trim().bytes().all(|byte| byte.is_ascii_digit()))
    })
}
