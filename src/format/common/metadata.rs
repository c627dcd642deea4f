//! What a reader learns beside the cells.

use std::fmt::Display;

use super::lines::Line;
use super::options::ReadOptions;
use crate::base::geometry::{Position, Window};
use crate::base::text::excerpt;
use crate::base::{Count, Error, Notice, Result};
use crate::pattern::Pattern;
use crate::pattern::source::{Notes, Placement, Source};
use crate::pattern::store::Body;
use crate::rule::DEFAULT_RULE;

/// Longer than any rule: a weighted neighbourhood of range 500 takes two million characters.
const LONGEST_RULE: usize = 1 << 22;

const MAX_WARNINGS: usize = 10;

/// All of a pattern but its cells, while it is being read.
#[derive(Clone, Default)]
pub(in crate::format) struct Metadata {
    pub generation: Count,
    pub notes: Notes,
    pub source: Source,
    /// The width and height in which the cells are drawn. Without one, the cells lie where the file says.
    pub frame: Option<(i64, i64)>,
    /// Where that frame lies, if the file says so too.
    pub corner: Option<Position>,
    /// The length of all comment lines so far, kept or not.
    pub note_bytes: usize,
    pub dropped_comments: bool,
    pub options: ReadOptions,
}

impl Metadata {
    pub fn warn(&mut self, line: usize, message: impl Display) {
        if self.source.warnings.len() < MAX_WARNINGS {
            self.source.warnings.push(Notice::warning(message).at_line(line));
        }
    }

    /// Gives a warning that is about no line in particular.
    pub fn warn_of_file(&mut self, message: impl Display) {
        self.source.warnings.push(Notice::warning(message));
    }

    /// Keeps a line that is passed over as a comment, with a warning unless it is marked as one.
    pub fn pass_over(&mut self, line: Line<'_>, taken_for: &str) {
        if !line.text.starts_with(['#', '!']) {
            self.warn(line.number, format!("{} is taken for {taken_for}", excerpt(line.text)));
        }
        self.add_note(line.text);
    }

    /// For a file that writes out every cell of a rectangle.
    pub fn set_board(&mut self, width: i64, height: i64) {
        (self.frame, self.source.is_board) = (Some((width, height)), true);
    }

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

    pub fn finish(mut self, body: Body) -> Pattern {
        if self.dropped_comments {
            self.warn_of_file(format!(
                "the comments are too long, so only the first {} lines of them are kept",
                self.notes.comments.len()
            ));
        }
        let has_word = |word: &str| {
            self.notes.comments.iter().any(|comment| comment.split(['[', ' ', '\t']).any(|found| found == word))
        };
        if has_word("PASTE") && self.notes.comments.iter().any(|comment| comment.contains("[[")) {
            self.warn_of_file("the cells of LifeViewer's PASTE in the comments are left out");
        }
        while self.notes.comments.last().is_some_and(String::is_empty) {
            self.notes.comments.pop();
        }
        let placement =
            if self.frame.is_some() && self.corner.is_none() { Placement::Loose } else { Placement::Stated };
        let mut pattern = Pattern::new(body);
        pattern.frame =
            self.frame.map(|(width, height)| Window { corner: self.corner.unwrap_or_default(), width, height }.into());
        (pattern.generation, pattern.notes) = (self.generation, self.notes.into());
        (pattern.source, pattern.placement) = (self.source, placement);
        pattern
    }
}
