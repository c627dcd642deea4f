//! Numbered lines of text.

use super::marks::is_plaintext_row;

/// One line, without its end.
#[derive(Clone, Copy)]
pub(in crate::format) struct Line<'a> {
    /// Counted from 1 in the whole file.
    pub number: usize,
    /// Without the space around it.
    pub text: &'a str,
    /// The space before the text.
    pub indent: &'a str,
    /// With the space on both sides.
    pub whole: &'a str,
}

/// The lines of a part of a file.
#[derive(Clone)]
pub(in crate::format) struct Lines<'a> {
    /// The text not yet read.
    pub rest: &'a str,
    /// The number of the line in which `rest` begins.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, number: 1 }
    }

    /// Goes on to `rest`, which is an end of the text not yet read.
    pub fn skip_to(&mut self, rest: &'a str) {
        self.number += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
    }

    /// Only the lines with something on them.
    pub fn non_empty(self) -> impl Iterator<Item = Line<'a>> + Clone {
        self.filter(|line| !line.text.is_empty())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (whole, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        // A mail program quotes with `>`, which begins no line of any format.
        let margin = whole.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
        let (indent, text) = whole.split_at(margin);
        let line = Line { number: self.number, text: text.trim_ascii_end(), indent, whole };
        (self.rest, self.number) = (rest, self.number + 1);
        Some(line)
    }
}

/// What follows `prefix`, in capitals or not, at the start of `text`.
pub(in crate::format) fn strip_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Where a pattern lies in its file.
pub(in crate::format) struct Located<'a> {
    /// The comments and titles before the pattern.
    pub preamble: Lines<'a>,
    /// From the header, or else from the first cells.
    pub lines: Lines<'a>,
}

/// How sure a format is that some lines are its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Fit {
    No,
    /// They look like it, but its reader will refuse them.
    Damaged,
    Whole,
}

/// Whether a line is surely words, and no damaged header or line of cells.
pub(in crate::format) fn is_prose(line: &str) -> bool {
    if line.len() > 2 && line.bytes().all(|byte| b"-=_".contains(&byte)) {
        return true;
    }
    let count = |wanted: &dyn Fn(char) -> bool| line.chars().filter(|&letter| wanted(letter)).count();
    let cell_marks = count(&|mark| ".…*boOxX".contains(mark));
    let has_words = count(&|letter| letter.is_alphabetic() && !"boOxX".contains(letter))
        > count(&|mark| ".*".contains(mark)).max(1);
    let begins_with_row = line.split(' ').next().is_some_and(|word| word.len() > 1 && is_plaintext_row(word));
    (has_words || cell_marks == 0) && !begins_with_row && !line.contains(['=', '$'])
}
