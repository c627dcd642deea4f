//! A caption's text, with the fields that change from frame to frame.

use std::fmt::Display;

use crate::base::{Error, Result};
use crate::simulation::Scene;

/// A template such as `{name} at {generation}`. The fields that are the same in every frame are filled in already.
#[derive(Clone)]
pub(in crate::output) struct Label(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(String),
    Generation,
    Population,
}

impl Label {
    /// Reads a template, and refuses a misspelt field. Braces around anything but a word are ordinary text. Control
    /// characters other than a line break become spaces.
    pub fn new(template: &str, scene: &Scene) -> Result<Self> {
        let text = |text: &str| Piece::Text(text.replace(|letter: char| letter.is_control() && letter != '\n', " "));
        let is_word = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic());
        let mut parts = template.split('{');
        let mut pieces = Vec::from_iter(parts.next().map(text));
        for part in parts {
            let Some((name, rest)) = part.split_once('}').filter(|(name, _)| is_word(name)) else {
                pieces.extend([text("{"), text(part)]);
                continue;
            };
            let field = match name {
                "generation" => Piece::Generation,
                "population" => Piece::Population,
                "rule" => text(&scene.universe.rule.name()),
                "name" => text(scene.notes.name.as_deref().unwrap_or_default()),
                _ => {
                    let fields = "generation, population, rule and name";
                    return Err(Error::usage(format!("a label has no field {{{name}}}; the fields are {fields}")));
                }
            };
            pieces.extend([field, text(rest)]);
        }
        Ok(Self(pieces))
    }

    /// Whether frames may have different captions.
    pub(super) fn changes(&self) -> bool {
        self.0.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }

    pub fn text(&self, generation: &dyn Display, population: &dyn Display) -> String {
        self.quoted(str::to_owned, generation, population)
    }

    /// The caption, with everything but the two numbers passed through `quote`. A page uses this to escape the text,
    /// and to put elements in place of the numbers.
    pub fn quoted(&self, quote: fn(&str) -> String, generation: &dyn Display, population: &dyn Display) -> String {
        let fill = |piece: &Piece| match piece {
            Piece::Text(text) => quote(text),
            Piece::Generation => generation.to_string(),
            Piece::Population => population.to_string(),
        };
        self.0.iter().map(fill).collect()
    }
}
