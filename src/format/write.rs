//! Writing a pattern in any format.

use std::io::Write;

use super::common::writer::{Document, RuleTraits};
use super::{life_1, macrocell, plaintext, rle};
use crate::base::{Budget, ByteBuffer, Error, Resources, Result};
use crate::pattern::Pattern;
use crate::rule::{DEFAULT_RULE, Life, Rules};

/// A format in which patterns are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PatternFormat {
    /// Run-length encoding, with the position, the generation and the board.
    Rle,
    /// Plaintext (`.cells`), for two states.
    Plaintext,
    /// Life 1.06, for two states.
    Life106,
    /// Golly's macrocell format, which holds patterns of any size.
    Macrocell,
}

impl PatternFormat {
    /// Refuses a rule with more states than the format can hold.
    pub(crate) fn check(self, states: usize) -> Result<()> {
        let name = match self {
            Self::Plaintext if states > 2 => "cells",
            Self::Life106 if states > 2 => "lif",
            _ => return Ok(()),
        };
        Err(Error::usage(format!("the {name} format holds two states, but the rule has {states}; use rle or mc")))
    }

    /// Writes a whole file. One that would pass a limit is refused before its first byte.
    pub(crate) fn write(self, document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
        self.check(document.traits.states)?;
        match self {
            Self::Rle => rle::write(document, out),
            Self::Plaintext => plaintext::write(document, out),
            Self::Life106 => life_1::write(document, out),
            Self::Macrocell => macrocell::write(document, out),
        }
    }
}

impl Pattern {
    /// Writes the pattern as a file, under its own rule or else Life.
    ///
    /// ```
    /// use life::{Pattern, PatternFormat};
    ///
    /// let mut text = Vec::new();
    /// "2o$2o!".parse::<Pattern>()?.write(PatternFormat::Plaintext, &mut text)?;
    /// assert_eq!(text, b"OO\nOO\n");
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the format cannot hold the pattern, or the write fails.
    pub fn write(&self, format: PatternFormat, mut out: impl Write) -> Result<()> {
        let rule = self.rule().unwrap_or(DEFAULT_RULE);
        let mut traits = match self.own_rule(&Rules::default()) {
            Ok(Some(own)) => RuleTraits::of(&*own),
            Ok(None) => RuleTraits::of(&Life),
            // A rule whose file is missing can still be named. It is a table, which Golly stores as many states.
            Err(_) => RuleTraits { states: 2, is_multistate: true },
        };
        // The cells are written as they are, even if they have states that the rule lacks.
        traits.states = traits.states.max(usize::from(self.body().highest_state()) + 1);
        traits.is_multistate |= traits.states > 2;
        let resources = &Resources::default();
        let document =
            Document { cells: self, generation: &self.generation, rule, traits, notes: &self.notes, resources };
        format.write(&document, &mut out)
    }

    /// The pattern as RLE.
    ///
    /// ```
    /// assert!(life::Pattern::builtin("glider").unwrap().to_rle()?.ends_with("bo$2bo$3o!\n"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pattern is too large to list, or the text does not fit [`Budget::process`].
    pub fn to_rle(&self) -> Result<String> {
        let text = ByteBuffer::collect(&Budget::process(), |out| self.write(PatternFormat::Rle, out))?;
        String::from_utf8(text.into_vec()).map_err(Error::input)
    }
}
