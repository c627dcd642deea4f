//! Names, authors, comments and the seed, in the comment lines of every format.
//!
//! What a format has no line of its own for goes into a comment with a label, such as `Name: Acorn`.

use std::io::{self, Write};

use super::metadata::Metadata;
use super::number;
use crate::format::Document;
use crate::pattern::source::Notes;

const NAME: &str = "Name:";
const AUTHOR: &str = "Author:";
const SEED: &str = "Random seed:";
const ODD_GENERATION: &str = "Odd generation:";
/// Only plaintext needs this one.
pub(in crate::format) const RULE: &str = "Rule:";

const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 1 << 24;

/// Golly cuts a line of 20,000 bytes in two, and takes the second part for cells.
const LONGEST_LINE: usize = 4000;

/// How a format begins each kind of note.
pub(in crate::format) struct Prefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The prefixes of RLE, which macrocell shares.
pub(in crate::format) const HASH_PREFIXES: Prefixes = Prefixes { name: "#N ", author: "#O ", comment: "#C " };

impl Metadata {
    /// Takes a line that means nothing else in its format: a comment with either mark, or a title.
    pub fn add_note(&mut self, line: &str) {
        self.note_bytes += line.len();
        if self.note_bytes > MAX_BYTES || self.notes.comments.len() >= MAX_LINES {
            self.dropped_comments = true;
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

    /// Takes the text of a comment line, which may begin with a label.
    fn add_labelled(&mut self, text: &str) {
        let notes = &mut self.notes;
        if let Some(name) = text.strip_prefix(NAME).filter(|_| notes.name.is_none()) {
            notes.name = non_empty(name);
        } else if let Some(author) = text.strip_prefix(AUTHOR).filter(|_| notes.author.is_none()) {
            notes.author = non_empty(author);
        } else if let Some(seed) = text.strip_prefix(SEED).and_then(|seed| seed.trim().parse().ok()) {
            notes.seed = Some(seed);
        } else if let Some(Ok(generation)) = text.strip_prefix(ODD_GENERATION).map(number::generation) {
            self.generation = generation;
        } else {
            self.add_comment(text.strip_prefix(' ').filter(|text| seems_labelled(text)).unwrap_or(text));
        }
    }

    fn add_comment(&mut self, text: &str) {
        let (comments, text) = (&mut self.notes.comments, printable(text));
        if !(comments.is_empty() && text.is_empty()) {
            comments.push(text);
        }
    }
}

/// Writes each note as lines that no reader takes for anything else.
pub(in crate::format) fn write(notes: &Notes, prefixes: &Prefixes, out: &mut dyn Write) -> io::Result<()> {
    let mut write_note = |mark: Option<&str>, text: &str| {
        let text = printable(text);
        let (mut rest, mut mark) = (text.as_str(), mark);
        loop {
            let (piece, later) = rest.split_at(rest.char_indices().nth(LONGEST_LINE).map_or(rest.len(), |(at, _)| at));
            let escape = if mark.is_none() && seems_labelled(piece) { " " } else { "" };
            writeln!(out, "{}", format!("{}{escape}{piece}", mark.take().unwrap_or(prefixes.comment)).trim_end())?;
            if later.is_empty() {
                return io::Result::Ok(());
            }
            rest = later;
        }
    };
    notes.name.iter().try_for_each(|name| write_note(Some(prefixes.name), name))?;
    notes.author.iter().try_for_each(|author| write_note(Some(prefixes.author), author))?;
    notes.comments.iter().try_for_each(|comment| write_note(None, comment))?;
    notes.seed.iter().try_for_each(|seed| writeln!(out, "{}{SEED} {seed}", prefixes.comment))
}

/// For a format that has no line for the generation. Under a rule whose background flashes, the same
/// cells mean the opposite in an odd one, and would go on differently from generation 0.
pub(in crate::format) fn write_odd_generation(
    document: &Document<'_>,
    prefixes: &Prefixes,
    out: &mut dyn Write,
) -> io::Result<()> {
    if document.generation.is_odd() && document.traits.flashes {
        writeln!(out, "{}{ODD_GENERATION} {}", prefixes.comment, document.generation)?;
    }
    Ok(())
}

/// Such a comment is written after one more space, which keeps it a comment.
fn seems_labelled(text: &str) -> bool {
    [NAME, AUTHOR, SEED, ODD_GENERATION, RULE].iter().any(|label| text.trim_start_matches(' ').starts_with(label))
}

fn non_empty(text: &str) -> Option<String> {
    Some(printable(text).trim_start().to_owned()).filter(|text| !text.is_empty())
}

/// One line of text, without anything that a terminal would obey.
fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| letter != '\t' && (letter.is_control() || letter.is_whitespace());
    text.trim_end_matches(|letter| is_unsafe(letter) || letter == '\t').replace(is_unsafe, " ")
}
