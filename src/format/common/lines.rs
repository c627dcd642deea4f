//! Numbered lines of text, and telling a line of words from a line of cells.

use super::marks::is_plaintext_row;

/// One line, without its end.
#[derive(Clone, Copy)]
pub(in crate::format) struct Line<'a> {
    /// The line's number in the whole file, counted from 1.
    pub number: usize,
    /// The line without the space around it.
    pub text: &'a str,
    /// The spaces, tabs and `>` before the text.
    pub indent: &'a str,
    /// The line as it is in the file, with the space on both sides.
    pub whole: &'a str,
}

/// The lines of a part of a file. A clone is cheap, and is the way to look ahead.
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

    /// Skips text until only `rest` is left, which must be a suffix of the text not yet read.
    pub fn skip_to(&mut self, rest: &'a str) {
        self.number += self.before(rest).rest.matches('\n').count();
        self.rest = rest;
    }

    /// The lines that come before `rest`, which must be a suffix of the text not yet read.
    pub fn before(&self, rest: &str) -> Self {
        Self { rest: &self.rest[..self.rest.len() - rest.len()], number: self.number }
    }

    /// The lines from the one with this number on.
    pub fn starting_at(mut self, number: usize) -> Self {
        while self.number < number && self.next().is_some() {}
        self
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
        self.rest = rest;
        self.number += 1;
        Some(line)
    }
}

/// What follows `prefix`, in capitals or not, at the start of `text`.
pub(in crate::format) fn strip_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Whether a line begins with `#` or `!`, the two marks that the formats of Life programs have for a comment.
pub(in crate::format) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

/// Whether a line is surely a title or a remark, and so can be passed over.
///
/// `My glider` and `-----` are. `..X` and ` = 3, y = 3` are not, since they may be a damaged row and a damaged header.
pub(in crate::format) fn is_prose(line: &str) -> bool {
    let is_underline = line.len() > 2 && line.bytes().all(|byte| b"-=_".contains(&byte));
    if is_underline {
        return true;
    }
    // A number alone may be the first count of RLE.
    if line.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let has_cell_marks = line.contains(|mark| ".…*boOxX".contains(mark));
    let other_letters = line.chars().filter(|&letter| letter.is_alphabetic() && !"boOxX".contains(letter)).count();
    let dots_and_stars = line.matches(['.', '*']).count();
    let has_words = other_letters > dots_and_stars.max(1);
    let begins_with_row = line.split(' ').next().is_some_and(|word| word.len() > 1 && is_plaintext_row(word));
    (has_words || !has_cell_marks) && !begins_with_row && !line.contains(['=', '$'])
}
