//! A caption's text, with the fields that change from frame to frame.

use std::fmt::Display;

use crate::base::{Count, Error, Keyword, Result};
use crate::simulation::{Changes, Scene, Snapshot};

const FIELDS: &str = "generation, population, births, deaths, name, rule, topology, seed and density";

/// What stands for the births or deaths of a frame that has no generation before it.
const UNKNOWN: &str = "–";

/// A template such as `{name} at {generation}`. The fields that are the same in every frame are filled in already.
#[derive(Clone)]
pub(in crate::output) struct Label(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(String),
    Generation,
    Population,
    Births,
    Deaths,
}

/// The numbers of a frame that a caption can show.
#[derive(Clone, Default)]
pub(in crate::output) struct Numbers {
    pub generation: Count,
    pub population: Count,
    pub changes: Option<Changes>,
}

impl Numbers {
    pub fn of(frame: &Snapshot<'_>) -> Self {
        Self { generation: frame.generation.clone(), population: frame.population(), changes: frame.changes.cloned() }
    }

    /// The greater of each number.
    pub(super) fn max(self, other: Self) -> Self {
        let both = self.changes.into_iter().chain(other.changes);
        Self {
            generation: self.generation.max(other.generation),
            population: self.population.max(other.population),
            changes: both.reduce(|a, b| Changes { births: a.births.max(b.births), deaths: a.deaths.max(b.deaths) }),
        }
    }
}

impl Label {
    /// Reads a template, and refuses a misspelt field. Braces around anything but a word are ordinary text.
    pub fn new(template: &str, scene: &Scene) -> Result<Self> {
        let text = |text: &str| Piece::Text(printable(text));
        let is_word = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic());
        let Scene { universe, notes } = scene;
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
                "births" => Piece::Births,
                "deaths" => Piece::Deaths,
                "name" => text(notes.name.as_deref().unwrap_or_default()),
                "rule" => text(&universe.rule.title()),
                "topology" => text(universe.board.topology().map(|board| board.kind().name()).unwrap_or_default()),
                "seed" => text(&notes.seed.map(|seed| seed.to_string()).or(notes.hashsoup.clone()).unwrap_or_default()),
                "density" => text(notes.density.as_deref().unwrap_or_default()),
                _ => return Err(Error::usage(format!("a label has no field {{{name}}}; the fields are {FIELDS}"))),
            };
            pieces.extend([field, text(rest)]);
        }
        Ok(Self(pieces))
    }

    /// A caption that is this title, whatever braces it has, and perhaps the generation below it.
    pub(super) fn titled(title: &str, has_generation: bool) -> Self {
        let mut pieces = vec![Piece::Text(printable(title))];
        if has_generation {
            pieces.extend([Piece::Text("\ngeneration ".to_owned()), Piece::Generation]);
        }
        Self(pieces)
    }

    /// Whether a template shows births or deaths, which a run works out only if it is asked to.
    pub fn needs_changes(template: &str) -> bool {
        template.contains("{births}") || template.contains("{deaths}")
    }

    /// Whether frames may have different captions.
    pub(super) fn changes(&self) -> bool {
        self.0.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }

    pub fn text(&self, numbers: &Numbers) -> String {
        self.filled(str::to_owned, &numbers.generation, &numbers.population, numbers.changes.as_ref())
    }

    /// The caption, with everything but the two numbers passed through `quote`. A page uses this to escape the text,
    /// and to put elements in place of the numbers.
    pub fn quoted(&self, quote: fn(&str) -> String, generation: &dyn Display, population: &dyn Display) -> String {
        self.filled(quote, generation, population, None)
    }

    fn filled(
        &self,
        quote: fn(&str) -> String,
        generation: &dyn Display,
        population: &dyn Display,
        changes: Option<&Changes>,
    ) -> String {
        let fill = |piece: &Piece| match piece {
            Piece::Text(text) => quote(text),
            Piece::Generation => generation.to_string(),
            Piece::Population => population.to_string(),
            Piece::Births => changes.map_or(UNKNOWN.to_owned(), |changes| changes.births.to_string()),
            Piece::Deaths => changes.map_or(UNKNOWN.to_owned(), |changes| changes.deaths.to_string()),
        };
        self.0.iter().map(fill).collect()
    }
}

/// A text in which every control character but a line break has become a space.
pub(super) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}
