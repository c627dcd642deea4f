//! The one grammar of nested lists, whatever the brackets and whatever call is written around them.
//!
//! ```text
//! list  = [call] open {item [separator]} close      array([[0, 1], [1, 1]], dtype=uint8)
//! item  = [key (":" | "=")] value                   {"x": 2, "y": 5}
//! value = list | string | word                      {{0,1},{1,1}}    [0 1; 1 1]    [".#", "##"]
//! ```
//!
//! That covers JSON and what Python, numpy, C, Java, JavaScript, R, MATLAB and Lisp print. This file has its tokens.

use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::Lines;
use crate::format::common::reader::truncated;
use crate::format::plain::sheet::Field;

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];

/// A word, a number or a string.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'a> {
    /// The text, without its quotes but with any escapes.
    pub text: &'a str,
    pub line: usize,
    pub is_quoted: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// An opening bracket, with the one that will close it.
    Open {
        closer: char,
        is_call: bool,
    },
    Close(char),
    Comma,
    Semicolon,
    /// The `:` or `=` after a key.
    Assign,
    Scalar(Scalar<'a>),
}

pub(super) struct Tokens<'a> {
    pub lines: Lines<'a>,
}

impl<'a> Tokens<'a> {
    /// The line that the next token is on, or the one before it.
    pub fn line(&self) -> usize {
        self.lines.number
    }

    fn skip(&mut self, bytes: usize) {
        self.lines.skip_to(&self.lines.rest[bytes..]);
    }

    /// Skips spaces and comments, but not the end of the line. Returns whether that end, or the text's, comes next.
    pub fn is_at_line_end(&mut self) -> bool {
        loop {
            self.lines.rest = self.lines.rest.trim_start_matches([' ', '\t', '>']);
            let rest = self.lines.rest;
            let is_hash_comment = rest
                .strip_prefix('#')
                .is_some_and(|after| after.starts_with([' ', '\n']) || after.starts_with(char::is_alphabetic));
            if is_hash_comment || rest.starts_with("//") || rest.starts_with("% ") {
                self.skip(rest.find('\n').unwrap_or(rest.len()));
            } else if rest.starts_with("/*") {
                self.skip(rest.find("*/").map_or(rest.len(), |end| end + "*/".len()));
            } else {
                return rest.is_empty() || rest.starts_with('\n');
            }
        }
    }

    /// Skips the `:` or `=` that comes next, if one does.
    pub fn skip_assign(&mut self) -> bool {
        let is_next = !self.is_at_line_end() && self.lines.rest.starts_with([':', '=']);
        self.skip(usize::from(is_next));
        is_next
    }

    /// The next token of a list that is still open.
    pub fn next(&mut self) -> Result<Token<'a>> {
        let last_line = self.line();
        while self.is_at_line_end() {
            if self.lines.rest.is_empty() {
                return Err(truncated("a bracket is never closed, so the text seems cut short").at_line(last_line));
            }
            self.skip(1);
        }
        let rest = self.lines.rest;
        let line = self.line();
        let (word, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        let is_call = word.contains(char::is_alphabetic) || word == "#";
        let closer = after.chars().next().and_then(closer_of).filter(|_| is_call || word.is_empty());
        let (token, length) = match (closer, after.as_bytes().first()) {
            (Some(closer), _) => (Token::Open { closer, is_call: is_call && closer == ')' }, word.len() + 1),
            _ if !word.is_empty() => (Token::Scalar(Scalar { text: word, line, is_quoted: false }), word.len()),
            (_, Some(b',')) => (Token::Comma, 1),
            (_, Some(b';')) => (Token::Semicolon, 1),
            (_, Some(b':' | b'=')) => (Token::Assign, 1),
            (_, Some(&quote @ (b'"' | b'\''))) => {
                let text = string_at(rest, quote).ok_or_else(|| {
                    let start = excerpt(rest.lines().next().unwrap_or(rest));
                    Error::input(format!("the string {start} is never closed")).at_line(line)
                })?;
                (Token::Scalar(Scalar { text, line, is_quoted: true }), text.len() + 2)
            }
            (_, byte) => (Token::Close(byte.map_or(')', |&byte| byte.into())), 1),
        };
        self.skip(length);
        Ok(token)
    }
}

fn ends_word(sign: char) -> bool {
    matches!(sign, ' ' | '\t' | '\n' | ',' | ';' | ':' | '=' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}')
}

fn closer_of(opener: char) -> Option<char> {
    BRACKETS.iter().find(|(open, _)| *open == opener).map(|(_, close)| *close)
}

/// The content of the string that `text` begins with, unless its line ends first.
fn string_at(text: &str, quote: u8) -> Option<&str> {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return None,
            _ if byte == quote && !is_escaped => return Some(&text[1..at]),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    None
}

/// Whether a list begins in this line. The brackets of a title, as in `Glider (1970)` or `(c/4)`, begin none.
pub(super) fn begins_list(line: &str) -> bool {
    line.match_indices(|sign| closer_of(sign).is_some()).any(|(at, opener)| {
        let inside = line[at + 1..].trim_start();
        let (first, after) = inside.split_at(inside.find(ends_word).unwrap_or(inside.len()));
        let is_alone = after.starts_with([']', ')', '}']);
        if first.starts_with("//") || first.starts_with("/*") || first == "#" && after.starts_with(' ') {
            return true;
        }
        if first.is_empty() {
            return !is_alone && !after.starts_with([':', ';', '=']);
        }
        let is_key = after.trim_start().starts_with([':', '=']) && (opener == "{" || first.eq_ignore_ascii_case("x"));
        let is_call = after.starts_with('(');
        let is_cell = Field::parse(first, None).is_some_and(|field| field.number().is_some() || after.starts_with(','));
        let is_followed_by_words = after.trim_start_matches([' ', ',']).starts_with(char::is_alphabetic)
            && first.starts_with(|sign: char| sign.is_ascii_digit());
        is_key || is_call || is_cell && (at == 0 || !is_alone && !is_followed_by_words)
    })
}
