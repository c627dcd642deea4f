//! What a reader learns beside the cells: the rule, the generation, the notes, and what it had to assume.

use std::fmt::Display;

use super::lines::Lines;
use super::notes::{
    AUTHOR, CHANCES, CHECKPOINT, GENERATION, HASHSOUP, MORE_HASHSOUP, NAME, ODD_GENERATION, SEED, printable,
    seems_labelled,
};
use super::number;
use super::options::ReadOptions;
use crate::base::geometry::{Bounds, Position, Window};
use crate::base::text::{excerpt, unquoted};
use crate::base::{Count, Error, Notice, Result};
use crate::pattern::Pattern;
use crate::pattern::source::{Notes, Placement, Source};
use crate::pattern::store::Body;
use crate::rule::{DEFAULT_RULE, split_suffix};

/// No real rule is this long: a weighted neighbourhood of range 500 takes two million characters.
const LONGEST_RULE: usize = 1 << 22;

/// Further warnings about lines are dropped, so that a large file cannot flood the terminal.
const MAX_WARNINGS: usize = 10;

/// Comments beyond either of these limits are dropped, with a warning. The table of any rule that is made from a
/// function fits them.
const MAX_COMMENT_LINES: usize = 500_000;
const MAX_COMMENT_BYTES: usize = 1 << 24;

/// The size of the rectangle in which a file draws its cells, dead margins included.
#[derive(Clone, Copy)]
pub(in crate::format) struct Extent {
    pub width: i64,
    pub height: i64,
}

impl Extent {
    /// The extent of a shape whose file states no size. It holds no cell, so the bounding box is used in its place.
    pub const UNKNOWN: Self = Self { width: 0, height: 0 };
}

/// All of a pattern but its cells, while it is being read.
#[derive(Clone, Default)]
pub(in crate::format) struct Metadata {
    pub generation: Count,
    pub notes: Notes,
    pub source: Source,
    /// `None` if the file gives the cells' coordinates, as Life 1.06 does, and so has no rectangle.
    pub extent: Option<Extent>,
    /// The top left corner of the extent, if the file states it. An extent without one is centred on a finite board.
    pub corner: Option<Position>,
    pub has_dropped_comments: bool,
    pub options: ReadOptions,
    /// How many lines so far have looked as if they might name the rule.
    pub rule_mentions: usize,
    /// The length of all comment lines so far, kept or not.
    comment_bytes: usize,
}

impl Metadata {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), ..Self::default() }
    }

    pub fn warn(&mut self, line: usize, message: impl Display) {
        if self.source.warnings.len() < MAX_WARNINGS {
            self.source.warnings.push(Notice::warning(message).at_line(line));
        }
    }

    /// Gives a warning that is about no line in particular.
    pub fn warn_of_file(&mut self, message: impl Display) {
        self.source.warnings.push(Notice::warning(message));
    }

    /// Records that the file writes out every cell of a rectangle, as a matrix or a picture does.
    pub fn set_board(&mut self, width: i64, height: i64) {
        self.extent = Some(Extent { width, height });
        self.source.is_board = true;
    }

    /// Records the rule as the file spells it. Whether such a rule exists shows only when the pattern is resolved.
    pub fn set_rule(&mut self, rule: &str, line: usize) -> Result<()> {
        let rule = rule.trim();
        if rule.is_empty() {
            return Err(Error::input(format!("the rule is missing; name one, such as {DEFAULT_RULE}")));
        }
        if rule.len() > LONGEST_RULE || rule.contains(|letter: char| letter.is_control() && letter != '\t') {
            return Err(Error::input(format!("{} is not a rule", excerpt(rule))));
        }
        self.source.rule = Some((rule.to_owned(), line));
        Ok(())
    }

    /// The rule that the file names, without the suffix for its board.
    pub fn rule_name(&self) -> Option<String> {
        let (rule, _line) = self.source.rule.as_ref()?;
        Some(split_suffix(rule).0.to_owned())
    }

    /// Keeps each of these lines as a note.
    pub fn add_notes(&mut self, lines: Lines<'_>) {
        for line in lines.non_empty() {
            self.add_note(line.text);
        }
    }

    /// Keeps a line that means nothing else in its format: a comment after `!` or `#`, or a title with no mark.
    ///
    /// The first `#N` line is the name and the first `#O` line the author. Later ones are comments.
    pub fn add_note(&mut self, line: &str) {
        self.comment_bytes += line.len();
        if self.comment_bytes > MAX_COMMENT_BYTES || self.notes.comments.len() >= MAX_COMMENT_LINES {
            self.has_dropped_comments = true;
            return;
        }
        if let Some(text) = line.strip_prefix('!') {
            return self.add_labelled(text.strip_prefix(' ').unwrap_or(text));
        }
        let Some(text) = line.strip_prefix('#') else { return self.add_comment(line) };
        match text.split_once([' ', '\t']).unwrap_or((text, "")) {
            ("N", name) if self.notes.name.is_none() => self.notes.name = non_empty(name),
            ("O", author) if self.notes.author.is_none() => self.notes.author = non_empty(author),
            ("" | "C" | "c" | "D" | "d" | "N" | "O", comment) => self.add_labelled(comment),
            _ => self.add_comment(text),
        }
    }

    /// Takes the text of a comment line, which may begin with a label such as `Name:`.
    fn add_labelled(&mut self, text: &str) {
        let notes = &mut self.notes;
        if let Some(name) = text.strip_prefix(NAME).filter(|_| notes.name.is_none()) {
            notes.name = non_empty(name);
        } else if let Some(author) = text.strip_prefix(AUTHOR).filter(|_| notes.author.is_none()) {
            notes.author = non_empty(author);
        } else if let Some(seed) = text.strip_prefix(SEED).and_then(|seed| seed.trim().parse().ok()) {
            notes.seed = Some(seed);
        } else if let Some(chances) = text.strip_prefix(CHANCES) {
            notes.chances = non_empty(chances);
        } else if let Some(hashsoup) = text.strip_prefix(HASHSOUP).filter(|_| notes.hashsoup.is_none()) {
            notes.hashsoup = Some(unquoted(hashsoup));
        } else if let Some((more, hashsoup)) = text.strip_prefix(MORE_HASHSOUP).zip(notes.hashsoup.as_mut()) {
            *hashsoup += &unquoted(more);
        } else if let Some(record) = text.strip_prefix(CHECKPOINT) {
            self.source.checkpoint = Some(record.trim().to_owned());
        } else if let Some(Ok(generation)) =
            text.strip_prefix(GENERATION).or(text.strip_prefix(ODD_GENERATION)).map(number::generation)
        {
            self.generation = generation;
        } else {
            // The writer puts a space before a comment that only looks as if it had a label.
            let unescaped = text.strip_prefix(' ').filter(|text| seems_labelled(text));
            self.add_comment(unescaped.unwrap_or(text));
        }
    }

    /// Empty comments before the first real one are dropped here, and those after the last in [`Self::finish`].
    fn add_comment(&mut self, text: &str) {
        let text = printable(text);
        if !(self.notes.comments.is_empty() && text.is_empty()) {
            self.notes.comments.push(text);
        }
    }

    /// The rectangle that the file draws its cells in.
    pub fn rectangle(&self) -> Option<Bounds> {
        let corner = self.corner.clone().unwrap_or_default();
        self.extent.map(|Extent { width, height }| Window { corner, width, height }.into())
    }

    /// Makes the pattern of these cells.
    pub fn finish(mut self, body: Body) -> Pattern {
        if self.has_dropped_comments {
            self.source.has_more = true;
            let kept = self.notes.comments.len();
            self.warn_of_file(format!("the comments are too long, so only the first {kept} lines of them are kept"));
        }
        while self.notes.comments.last().is_some_and(String::is_empty) {
            self.notes.comments.pop();
        }
        let is_loose = self.extent.is_some() && self.corner.is_none();
        let mut pattern = Pattern::new(body);
        pattern.rectangle = self.rectangle();
        pattern.placement = if is_loose { Placement::Loose } else { Placement::Stated };
        pattern.generation = self.generation;
        pattern.notes = self.notes.into();
        pattern.source = self.source;
        pattern
    }
}

fn non_empty(text: &str) -> Option<String> {
    let text = printable(text).trim_start().to_owned();
    (!text.is_empty()).then_some(text)
}
