//! Pattern files. Each format has a module; what they have in common is done once, before them.
//!
//! Reading goes from bytes (`input`) through text (`crate::text`) and the choice of a format
//! (`detect`) to that format's reader, which fills a `Draft`.

pub(crate) mod apgcode;
mod detect;
mod draft;
mod input;
mod life_1;
mod lines;
mod listing;
mod load;
mod macrocell;
mod mcell;
mod notes;
mod number;
mod picture;
mod plaintext;
mod rle;
#[cfg(test)]
mod tests;

use std::io::Write;

pub(crate) use load::{Loaded, load};

use self::detect::Kind;
use self::draft::Draft;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::pattern::cells::Cells;
use crate::pattern::{Notes, Pattern};
use crate::text;

/// The rule of a file that names none.
const DEFAULT_RULE: &str = "B3/S23";

/// A format in which patterns are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PatternFormat {
    Rle,
    /// Plaintext.
    Cells,
    /// Life 1.06.
    Lif,
    /// Macrocell.
    Mc,
}

/// All that a pattern file can hold.
pub(crate) struct Document<'a> {
    pub cells: &'a dyn Cells,
    pub generation: &'a Count,
    /// With the board's suffix.
    pub rule: &'a str,
    /// How many states the rule has.
    pub states: usize,
    pub notes: &'a Notes,
}

impl PatternFormat {
    /// Refuses a rule with more states than the format can hold.
    pub fn check(self, states: usize) -> Result<()> {
        let name = match self {
            Self::Cells if states > 2 => "cells",
            Self::Lif if states > 2 => "lif",
            _ => return Ok(()),
        };
        Err(Error::usage(format!("the {name} format holds two states, but the rule has {states}; use rle or mc")))
    }

    /// Writes a whole file. One that would pass a limit is refused before its first byte.
    pub fn write(self, document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
        self.check(document.states)?;
        match self {
            Self::Rle => rle::write(document, out),
            Self::Cells => plaintext::write(document, out),
            Self::Lif => life_1::write(document, out),
            Self::Mc => macrocell::write(document, out),
        }
    }
}

/// Reads a file's content in whichever format it has.
fn parse(bytes: &[u8]) -> Result<Pattern> {
    let bytes = input::unpack(bytes)?;
    let mut draft = Draft::default();
    if let Some(format) = picture::detect(&bytes) {
        let body = picture::read(&bytes, format, &mut draft)?;
        return Ok(draft.finish(body));
    }
    let text = text::decode(&bytes)?;
    let found = detect::find_pattern(&text, &mut draft)?;
    let body = match found.kind {
        Kind::Rle => rle::read(found, &mut draft),
        Kind::Plaintext => plaintext::read(found, &mut draft),
        Kind::Life1 => life_1::read(found, &mut draft),
        Kind::Macrocell => macrocell::read(found, &mut draft),
        Kind::MCell => mcell::read(found, &mut draft),
        Kind::Apgcode => apgcode::read(found, &mut draft),
    }?;
    Ok(draft.finish(body))
}
