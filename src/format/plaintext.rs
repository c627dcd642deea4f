//! Plaintext (`.cells`): rows of `.` and `O`, and comments after `!`.

use std::io::Write;
use std::iter::repeat_n;

use super::common::lines::{Line, is_comment, is_prose};
use super::common::marks::{ELLIPSIS, is_plaintext_row};
use super::common::metadata::Metadata;
use super::common::notes::{self, Prefixes};
use super::common::reader::{InputFormat, Located, Recognition};
use super::common::writer::{Document, Listing};
use crate::base::geometry::{Point, Window};
use crate::base::text::excerpt;
use crate::base::{Budget, Cause, Error, Notice, Result};
use crate::pattern::MAX_LISTED_CELLS;
use crate::pattern::store::{Body, CellRun, RunList, bit_runs};
use crate::rule::{DEFAULT_RULE, parse_rule, split_suffix};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "plaintext",
    extensions: &["cells"],
    doubtful_extensions: &[],
    recognition: Recognition::Content,
};

const PREFIXES: Prefixes = Prefixes { name: "!Name: ", author: "!Author: ", comment: "! " };

/// Golly takes a longer line for two rows.
const WIDEST_WRITTEN: i64 = 19_999;

/// Visits the live cells of a row that begins at `start`, and returns its length.
pub(super) fn read_row(text: &str, start: Point, visit: &mut impl FnMut(CellRun) -> Result<()>) -> Result<i64> {
    let is_live = |byte: u8| (byte == b'O') | (byte == b'o') | (byte == b'*');
    // The fold has no early exit, so that the compiler checks a vector of bytes at a time.
    if !text.bytes().fold(true, |is_plain, byte| is_plain & (is_live(byte) | (byte == b'.'))) {
        let Some(stray) = text.chars().find(|cell| !is_plaintext_row(cell.encode_utf8(&mut [0; 4]))) else {
            return read_row(&text.replace(ELLIPSIS, "..."), start, visit);
        };
        return Err(Error::input(format!(
            "found {stray:?} in a row, which has only . for dead cells and O or * for live ones"
        )));
    }
    for (cells, x) in text.as_bytes().chunks(64).zip((start.x..).step_by(64)) {
        let word = cells.iter().rfold(0, |word, &byte| word << 1 | u64::from(byte != b'.'));
        bit_runs(word, Point::new(x, start.y)).try_for_each(&mut *visit)?;
    }
    Ok(text.len() as i64)
}

pub(super) fn uneven_indent() -> Error {
    Error::input("this row is not indented like the first, so its spaces may be dead cells; write those as dots")
}

pub(super) fn read(Located { preamble, lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.source.format = Some("cells");
    let mut rows = Rows::default();
    let mut runs = RunList::new(&Budget::process());
    let double_spacing = find_double_spacing(preamble.clone().chain(lines.clone()));
    let mut is_after_comment = false;
    for line in preamble {
        // As in Golly, the empty lines between the last `!` comment and the first cells are empty rows.
        if line.text.is_empty() {
            rows.y += i64::from(is_after_comment);
        } else {
            rows.y = 0;
            is_after_comment = line.text.starts_with('!');
            read_comment(line, metadata).map_err(|error| error.at_line(line.number))?;
        }
    }
    // The first line of words below the rows, such as the signature of a mail. An empty line must come before it.
    let mut footer = None;
    for line in lines {
        let outcome = if line.text.is_empty() {
            rows.y += 1;
            Ok(())
        } else if is_comment(line.text) {
            read_comment(line, metadata)
        } else if rows.has_gap_below() && is_prose(line.text) || footer.is_some() && !is_plaintext_row(line.text) {
            footer.get_or_insert(line);
            read_comment(line, metadata)
        } else if let Some(footer) = footer {
            let message = format!("found {} between rows; begin a comment with !", excerpt(footer.text));
            return Err(Error::input(message).at_line(footer.number));
        } else {
            rows.add(line, &mut runs)
        };
        outcome.map_err(|error| error.at_line(line.number))?;
    }
    if let Some(footer) = footer {
        metadata.warn(footer.number, format!("{} is taken for a comment", excerpt(footer.text)));
    }
    if let Some(line) = double_spacing.filter(|_| rows.count > 1) {
        metadata.warn(line, "every other line is empty, and those between rows are taken for empty rows");
    }
    rows.finish(metadata)?;
    Ok(Body::Runs(runs))
}

/// Text that is copied from some web pages has an empty line after every line. If that holds of three lines or more,
/// this gives the number of the first empty one.
fn find_double_spacing<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<usize> {
    let mut non_empty = lines.filter(|line| !line.text.is_empty()).map(|line| line.number);
    let first = non_empty.next()?;
    let last = non_empty.try_fold(first, |before, number| (number == before + 2).then_some(number))?;
    (last >= first + 4).then_some(first + 1)
}

/// Reads a comment, which may give the rule after `!Rule:`, `#R` or `#r`.
fn read_comment(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    if line.text.starts_with('#') && line.text.bytes().all(|byte| b"#.".contains(&byte)) && line.text != "#" {
        return Err(Error::input(
            "found '#' in what may be a row or a comment; use O for live cells and ! for comments",
        ));
    }
    let labelled = line.text.strip_prefix('!').and_then(|text| text.strip_prefix(notes::RULE));
    let rule = labelled.or_else(|| line.text.strip_prefix("#R ")).or_else(|| line.text.strip_prefix("#r "));
    match rule.map(str::trim).filter(|rule| !rule.is_empty()) {
        Some(rule) if !rule.contains(' ') || parse_rule(split_suffix(rule).0).is_ok() => {
            metadata.set_rule(rule, line.number)?
        }
        Some(words) if labelled.is_some() => {
            metadata
                .warn(line.number, format!("{} is taken for a comment, since no rule has that name", excerpt(words)));
            metadata.add_note(line.text);
        }
        _ => metadata.add_note(line.text),
    }
    Ok(())
}

/// The size of the rows so far, and the signs that they may not be plaintext after all.
#[derive(Default)]
struct Rows<'a> {
    /// Where the next row goes.
    y: i64,
    width: i64,
    height: i64,
    first_indent: Option<&'a str>,
    /// The first line that is not indented like the first row.
    unevenly_indented: Option<usize>,
    is_ragged: bool,
    has_dots: bool,
    /// The first line with `o`. Without any dots, `o` may stand for dead cells and `O` for live ones.
    first_small: Option<usize>,
    /// Whether any row has `O` or `*`.
    has_large: bool,
    count: i64,
}

impl<'a> Rows<'a> {
    /// Whether an empty line has come since the last row.
    fn has_gap_below(&self) -> bool {
        self.y > self.height
    }

    fn add(&mut self, line: Line<'a>, runs: &mut RunList) -> Result<()> {
        let width = read_row(line.text, Point::new(0, self.y), &mut |run| runs.push(run))?;
        if *self.first_indent.get_or_insert(line.indent) != line.indent {
            self.unevenly_indented.get_or_insert(line.number);
        }
        self.is_ragged |= self.count > 0 && width != self.width;
        self.has_dots = self.has_dots || line.text.contains('.');
        if !self.has_dots {
            self.first_small = self.first_small.or(line.text.contains('o').then_some(line.number));
            self.has_large |= line.text.contains(['O', '*']);
        }
        self.count += 1;
        self.y += 1;
        self.width = self.width.max(width);
        self.height = self.y;
        Ok(())
    }

    fn finish(self, metadata: &mut Metadata) -> Result<()> {
        // Some programs write spaces for dead cells. Only a full rectangle with dots rules that out.
        if let Some(line) = self.unevenly_indented.filter(|_| self.is_ragged || !self.has_dots) {
            return Err(uneven_indent().at_line(line));
        }
        if let Some(line) = self.first_small.filter(|_| self.has_large && !self.has_dots) {
            metadata.source.warnings.push(
                Notice::warning("there is no dot, so every mark is taken for a live cell")
                    .at_line(line)
                    .because(Cause::AmbiguousMarks),
            );
        }
        metadata.set_board(self.width, self.height);
        Ok(())
    }
}

pub(super) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let listing = Listing::new(document, "cells")?;
    let Window { width, height, .. } = listing.window;
    if width > WIDEST_WRITTEN || width.saturating_mul(height) as u64 > MAX_LISTED_CELLS {
        return Err(Error::limit(format!(
            "{width}x{height} is too large for cells, which draws {WIDEST_WRITTEN} columns and 10^10 cells at most; \
             use the rle or mc (macrocell) format"
        )));
    }
    notes::write(document.notes, &PREFIXES, out)?;
    notes::write_odd_generation(document, &PREFIXES, out)?;
    // The board is left out, since the format cannot say where on it the cells lie.
    let rule = split_suffix(document.rule).0;
    if rule != DEFAULT_RULE {
        writeln!(out, "!{} {rule}", notes::RULE)?;
    }
    let mut next = Point::default();
    listing.write(out, |run, buffer| {
        while next.y < run.y {
            buffer.flush_if_full()?;
            // An empty line would do, but editors and forums drop those.
            buffer.text.extend_from_slice(if next.x == 0 { b".\n" } else { b"\n" });
            next = Point::new(0, next.y + 1);
        }
        buffer.text.extend(repeat_n(b'.', (run.x - next.x).max(0) as usize).chain(repeat_n(b'O', run.length as usize)));
        next.x = run.end();
        Ok(())
    })?;
    Ok(out.write_all(if height == 0 { b".\n" } else { b"\n" })?)
}
