//! Plaintext (`.cells`): rows of `.` and `O`, and comments after `!`.

use std::io::Write;
use std::iter::repeat_n;

use super::common::lines::{Line, is_comment};
use super::common::marks::{ELLIPSIS, LIVE_MARKS, is_plaintext_row};
use super::common::metadata::Metadata;
use super::common::notes::{self, Prefixes};
use super::common::reader::{InputFormat, Located, Recognition};
use super::common::remarks;
use super::common::writer::{Document, Listing};
use crate::base::geometry::{Point, Position, Window};
use crate::base::{Budget, Error, Result};
use crate::pattern::MAX_LISTED_CELLS;
use crate::pattern::store::{Body, CellRun, RunList, bit_runs};
use crate::rule::{DEFAULT_RULE, split_suffix};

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

/// Reads tidy plaintext, which has only rows and comments. An error here is not the last word: `plain` then tries the
/// text as a grid, which can explain far more.
pub(super) fn read(Located { preamble, lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.source.format = Some("cells");
    let mut rows = Rows::default();
    let mut runs = RunList::new(&Budget::process());
    let mut is_announced = false;
    for line in preamble {
        // As in Golly, the empty lines between the last `!` comment and the first cells are empty rows.
        if line.text.is_empty() {
            rows.y += i64::from(is_announced);
        } else {
            rows.y = 0;
            is_announced = line.text.starts_with('!');
            read_comment(line, metadata)?;
        }
    }
    for line in lines {
        if line.text.is_empty() {
            rows.y += 1;
        } else if is_comment(line.text) {
            read_comment(line, metadata)?;
        } else {
            rows.add(line, &mut runs).map_err(|error| error.at_line(line.number))?;
        }
    }
    if !rows.is_tidy(is_announced) {
        return Err(Error::input("these rows are not laid out as those of plaintext"));
    }
    metadata.set_board(rows.width, rows.height);
    runs.origin = metadata.corner.clone().unwrap_or_default();
    Ok(Body::Runs(runs))
}

fn read_comment(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    let is_marks = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| b"#.Oo*".contains(&byte));
    if line.text.strip_prefix('#').is_some_and(is_marks) {
        return Err(Error::input("found '#' in what may be a row or a comment").at_line(line.number));
    }
    remarks::read(line, metadata)
}

/// The size of the rows so far, and the signs that they may not be plaintext after all.
#[derive(Default)]
struct Rows<'a> {
    /// Where the next row goes.
    y: i64,
    width: i64,
    height: i64,
    last: Option<Line<'a>>,
    is_ragged: bool,
    is_unevenly_indented: bool,
    /// Whether any row ends in a dead cell, which plaintext need not write.
    has_dead_end: bool,
    /// Whether any other line lies between two rows, and whether any two rows have none between them.
    has_gap: bool,
    has_adjacent_rows: bool,
    /// Which of [`LIVE_MARKS`] occur.
    marks: [bool; 3],
}

impl<'a> Rows<'a> {
    fn add(&mut self, line: Line<'a>, runs: &mut RunList) -> Result<()> {
        let width = read_row(line.text, Point::new(0, self.y), &mut |run| runs.push(run))?;
        if let Some(above) = self.last.replace(line) {
            self.is_ragged |= width != self.width;
            self.is_unevenly_indented |= line.indent != above.indent;
            self.has_gap |= line.number > above.number + 1;
            self.has_adjacent_rows |= line.number == above.number + 1;
        }
        self.has_dead_end |= line.text.ends_with('.');
        for (occurs, mark) in self.marks.iter_mut().zip(LIVE_MARKS) {
            *occurs = *occurs || line.text.contains(mark);
        }
        self.y += 1;
        self.width = self.width.max(width);
        self.height = self.y;
        Ok(())
    }

    /// Whether the rows can mean only one thing. Spaces may be dead cells, a second mark may be another state, and
    /// gaps may lie between generations or after every line.
    fn is_tidy(&self, is_announced: bool) -> bool {
        let is_written_out = !self.is_ragged && self.has_dead_end;
        let has_doubtful_gap = self.has_gap && (is_written_out || !is_announced || !self.has_adjacent_rows);
        !self.is_unevenly_indented && !has_doubtful_gap && self.marks.iter().filter(|occurs| **occurs).count() == 1
    }
}

pub(super) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let listing = Listing::new(document, "cells")?;
    let Window { ref corner, width, height } = listing.window;
    if width > WIDEST_WRITTEN || width.saturating_mul(height) as u64 > MAX_LISTED_CELLS {
        return Err(Error::limit(format!(
            "{width}x{height} is too large for cells, which draws {WIDEST_WRITTEN} columns and 10^10 cells at most; \
             use the rle or mc (macrocell) format"
        )));
    }
    notes::write(document.notes, &PREFIXES, out)?;
    notes::write_generation(document, &PREFIXES, out)?;
    // Without a position, the rows begin at (0, 0) in unbounded space, but are centred on a board.
    if *corner != Position::default() || split_suffix(document.rule).1.is_some() {
        writeln!(out, "{}{} {},{}", PREFIXES.comment, notes::POSITION, corner.x, corner.y)?;
    }
    if document.rule != DEFAULT_RULE {
        writeln!(out, "!{} {}", notes::RULE, document.rule)?;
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
