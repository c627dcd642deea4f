//! How names, authors, comments, the seed and the hashsoup are spelled in the comment lines of every format.
//!
//! If a format has no line of its own for a note, the note goes into a comment with a label, such as `Name: Acorn`.
//! `Metadata::add_note` reads all of these back.

use std::io::{self, Write};

use super::writer::Document;
use crate::base::text::quoted_if_needed;
use crate::pattern::source::Notes;

pub(super) const NAME: &str = "Name:";
pub(super) const AUTHOR: &str = "Author:";
pub(super) const SEED: &str = "Random seed:";
pub(super) const CHANCES: &str = "Run with the chances:";
pub(super) const HASHSOUP: &str = "Hashsoup:";
pub(super) const MORE_HASHSOUP: &str = "Hashsoup continued:";
pub(super) const CHECKPOINT: &str = "Checkpoint of a run:";
pub(super) const GENERATION: &str = "Saved at generation:";
/// Files of format version 2 and earlier have this label instead, and only under a rule whose background flashes.
pub(super) const ODD_GENERATION: &str = "Odd generation:";
/// Only plaintext needs labels for the position and the rule.
pub(in crate::format) const POSITION: &str = "Top left cell:";
pub(in crate::format) const RULE: &str = "Rule:";

/// A longer note is broken into lines of this many characters, because Golly cuts a line of 20,000 bytes in two and
/// takes the second part for cells.
const LONGEST_LINE: usize = 4000;

/// A line holds this many characters of a hashsoup. That is fewer than of a note, since an escape takes up to 12 bytes.
const HASHSOUP_PIECE: usize = 1000;

/// How a format begins the line for each kind of note.
pub(in crate::format) struct Prefixes {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The prefixes of RLE, which macrocell shares.
pub(in crate::format) const HASH_PREFIXES: Prefixes = Prefixes { name: "#N ", author: "#O ", comment: "#C " };

/// Writes each note as lines that no reader takes for anything else.
pub(in crate::format) fn write(notes: &Notes, prefixes: &Prefixes, out: &mut dyn Write) -> io::Result<()> {
    if let Some(name) = &notes.name {
        write_note(name, Some(prefixes.name), prefixes, out)?;
    }
    if let Some(author) = &notes.author {
        write_note(author, Some(prefixes.author), prefixes, out)?;
    }
    for comment in &notes.comments {
        write_note(comment, None, prefixes, out)?;
    }
    if let Some(seed) = notes.seed {
        writeln!(out, "{}{SEED} {seed}", prefixes.comment)?;
    }
    if let Some(chances) = &notes.chances {
        writeln!(out, "{}{CHANCES} {}", prefixes.comment, split_after(chances, LONGEST_LINE).0)?;
    }
    if let Some(record) = &notes.checkpoint {
        writeln!(out, "{}{CHECKPOINT} {record}", prefixes.comment)?;
    }
    notes.hashsoup.iter().try_for_each(|text| write_hashsoup(text, prefixes, out))
}

/// Unlike a comment, a hashsoup must be read back exactly, since any other text gives other cells.
fn write_hashsoup(mut text: &str, prefixes: &Prefixes, out: &mut dyn Write) -> io::Result<()> {
    let mut label = HASHSOUP;
    loop {
        let (piece, later) = split_after(text, HASHSOUP_PIECE);
        writeln!(out, "{}{label} {}", prefixes.comment, quoted_if_needed(piece))?;
        if later.is_empty() {
            return Ok(());
        }
        text = later;
        label = MORE_HASHSOUP;
    }
}

fn split_after(text: &str, characters: usize) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at))
}

/// Writes a note after `own_prefix`, or as a comment if it has none. What does not fit the line goes on as comments.
fn write_note(text: &str, mut own_prefix: Option<&str>, prefixes: &Prefixes, out: &mut dyn Write) -> io::Result<()> {
    let text = printable(text);
    let mut rest = text.as_str();
    loop {
        let (piece, later) = split_after(rest, LONGEST_LINE);
        let line = match own_prefix.take() {
            Some(prefix) => format!("{prefix}{piece}"),
            None if seems_labelled(piece) => format!("{} {piece}", prefixes.comment),
            None => format!("{}{piece}", prefixes.comment),
        };
        writeln!(out, "{}", line.trim_end())?;
        if later.is_empty() {
            return Ok(());
        }
        rest = later;
    }
}

/// Keeps the generation in a format that has no line for it.
pub(in crate::format) fn write_generation(
    document: &Document<'_>,
    prefixes: &Prefixes,
    out: &mut dyn Write,
) -> io::Result<()> {
    if !document.generation.is_zero() {
        writeln!(out, "{}{GENERATION} {}", prefixes.comment, document.generation)?;
    }
    Ok(())
}

/// Whether a comment begins with a label, as `Name: unknown` does. It is then written after one more space, so that it
/// is read back as a comment and not as the name.
pub(super) fn seems_labelled(text: &str) -> bool {
    [NAME, AUTHOR, SEED, CHANCES, CHECKPOINT, HASHSOUP, MORE_HASHSOUP, GENERATION, ODD_GENERATION, POSITION, RULE]
        .iter()
        .any(|label| text.trim_start_matches(' ').starts_with(label))
}

/// The text on one line, with a space for each character that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    let is_unsafe = |letter: char| letter != '\t' && (letter.is_control() || letter.is_whitespace());
    text.trim_end_matches(|letter| is_unsafe(letter) || letter == '\t').replace(is_unsafe, " ")
}
