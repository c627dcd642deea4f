//! The cells of RLE and of MCell, as counts and letters.
//!
//! `3o` is three live cells, `2b` two dead ones, `$` ends a row and `!` the pattern. With more than two states, `.` is
//! dead and `A` to `X` are the states 1 to 24. A small letter before the capital gives the higher ones: in RLE, `pA`
//! is 25 and `qA` is 49.
//!
//! There are two readers. One takes the runs of `b` and `o` in batches, at full speed. Whatever it stops at is given to
//! the other, which takes one letter at a time and has all the errors.

use std::hint::select_unpredictable;

use crate::base::geometry::{MAX_SIDE, Point, Rect};
use crate::base::{Budget, Error, Result};
use crate::format::common::metadata::{Extent, Metadata};
use crate::pattern::source::Source;
use crate::pattern::store::{CellRun, RunList};
use crate::rule::State;

/// There are this many capitals, so each step in the small letter before them adds this much to the state.
pub(super) const STATES_PER_PREFIX: u8 = 24;

/// How many bytes [`BodyReader::read_two_state_runs`] takes at a time.
const BATCH: usize = 128;

/// A two-state file with more kinds of unusual letters than this is taken for damaged.
const MAX_ODD_LETTERS: usize = 3;

/// Whether a byte is a digit, `b` or `o`.
const IS_USUAL: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'b' | b'o');
        byte += 1;
    }
    table
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Dialect {
    /// `b` or `.`, `o` or `A` to `X`, with prefixes from `p`.
    Rle,
    /// `.`, `A` to `X`, with prefixes from `a`.
    MCell,
}

/// Turns the lines of a body into runs. A line may end anywhere, even inside a run.
pub(in crate::format) struct BodyReader {
    dialect: Dialect,
    runs: RunList,
    /// Where the next run begins.
    next: Point,
    /// The length of the longest row that has ended.
    longest_row: i64,
    /// The digits so far of a count, or 0.
    count: i64,
    /// A small letter that is a prefix if a capital follows, and else a live cell.
    held_letter: Option<u8>,
    /// The small letters other than `o` that stood for live cells, each with its first line.
    odd_letters: Vec<(char, usize)>,
    has_capitals: bool,
    /// Room for the start and length of each live run in a batch.
    batch: [(i64, i64); BATCH],
}

impl BodyReader {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            runs: RunList::new(&Budget::process()),
            next: Point::default(),
            longest_row: 0,
            count: 0,
            held_letter: None,
            odd_letters: Vec::new(),
            has_capitals: false,
            batch: [(0, 0); BATCH],
        }
    }

    /// Reads a line. If the body ends in it, returns what follows the `!`.
    pub fn read_line<'a>(&mut self, text: &'a str, line: usize, source: &mut Source) -> Result<Option<&'a str>> {
        let mut at = 0;
        loop {
            if self.dialect == Dialect::Rle && self.held_letter.is_none() {
                at += self.read_two_state_runs(&text.as_bytes()[at..])?;
            }
            let Some(letter) = text[at..].chars().next() else { return Ok(None) };
            at += letter.len_utf8();
            self.read_letter(letter, line, source).map_err(|error| error.at_line(line))?;
            if letter == '!' {
                return Ok(Some(&text[at..]));
            }
        }
    }

    /// Reads as far as there are only `b`, `o` and small counts, and says how far that was.
    ///
    /// Large files are made of little else. Whether a digit, a `b` or an `o` comes next cannot be predicted, so a batch
    /// of runs is gathered without branching on that: every byte writes a run into the next free place, and only an `o`
    /// keeps it there by moving on to the place after.
    fn read_two_state_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        // With counts below this, a batch that begins within half of the limit ends within the limit, unchecked.
        const LARGEST_COUNT: i64 = 1 << 32;
        let mut read = 0;
        for chunk in bytes.chunks(BATCH) {
            if self.next.x.max(self.next.y) > MAX_SIDE / 2 {
                break;
            }
            let Point { mut x, y } = self.next;
            let mut count = self.count;
            let mut found = 0;
            let mut used = 0;
            for &byte in chunk {
                let digit = i64::from(byte) - i64::from(b'0');
                // The last test finds a count that begins with 0.
                if !IS_USUAL[usize::from(byte)] || count > LARGEST_COUNT || count | digit == 0 {
                    break;
                }
                let is_digit = digit < 10;
                let length = select_unpredictable(is_digit, 0, count.max(1));
                count = select_unpredictable(is_digit, count * 10 + digit, 0);
                self.batch[found % BATCH] = (x, length);
                found += usize::from(byte == b'o');
                x += length;
                used += 1;
            }
            self.runs.extend(self.batch[..found].iter().map(|&(x, length)| CellRun { x, y, length, state: 1 }))?;
            self.next.x = x;
            self.count = count;
            read += used;
            if used < chunk.len() {
                break;
            }
        }
        Ok(read)
    }

    fn read_letter(&mut self, letter: char, line: usize, source: &mut Source) -> Result<()> {
        let is_rle = self.dialect == Dialect::Rle;
        match letter {
            ' ' | '\t' => return Ok(()),
            'A'..='X' => {
                let state = self.take_state(letter as u8)?;
                source.note_state(state, line);
                self.has_capitals = true;
                return self.add(state);
            }
            _ => {}
        }
        // No capital follows the held letter, so it was no prefix.
        if let Some(held) = self.held_letter.take().map(char::from) {
            if !is_rle {
                return Err(Error::input(format!("found {held:?} without the capital that completes its state")));
            }
            if self.odd_letters.iter().all(|(known, _)| *known != held) {
                self.odd_letters.push((held, line));
            }
            self.add(1)?;
        }
        match letter {
            '0' if self.count == 0 => return Err(Error::input("found a count that begins with 0; counts start at 1")),
            '0'..='9' => {
                self.count = within_limit(self.count.saturating_mul(10).saturating_add(letter as i64 - '0' as i64))?
            }
            '$' => {
                self.longest_row = self.columns();
                self.next = Point::new(0, within_limit(self.next.y + self.take_count())?);
            }
            '!' => self.count = 0,
            '.' => self.add(0)?,
            // What a word processor makes of three dots.
            '…' => (0..3).try_for_each(|_| self.add(0))?,
            'b' if is_rle => self.add(0)?,
            'o' if is_rle => self.add(1)?,
            'a'..='z' => self.held_letter = Some(letter as u8),
            _ => return Err(stray(letter, self.dialect)),
        }
        Ok(())
    }

    /// The state of a capital together with the held letter, if there is one.
    fn take_state(&mut self, capital: u8) -> Result<State> {
        let low = capital - b'A' + 1;
        let Some(prefix) = self.held_letter.take() else { return Ok(low) };
        let first_prefix = if self.dialect == Dialect::Rle { b'p' } else { b'a' };
        let high = prefix.checked_sub(first_prefix).and_then(|index| (index + 1).checked_mul(STATES_PER_PREFIX));
        high.and_then(|high| high.checked_add(low)).ok_or_else(|| {
            Error::input(format!(
                "{}{} is not one of the states from 1 to 255",
                char::from(prefix),
                char::from(capital)
            ))
        })
    }

    fn take_count(&mut self) -> i64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn add(&mut self, state: State) -> Result<()> {
        let run = CellRun { x: self.next.x, y: self.next.y, length: self.take_count(), state };
        self.next.x = within_limit(run.end())?;
        if state != 0 {
            within_limit(run.y + 1)?;
            self.runs.push(run)?;
        }
        Ok(())
    }

    /// Whether the text so far stops between a count or prefix and its letter.
    pub fn is_inside_run(&self) -> bool {
        self.count != 0 || self.held_letter.is_some()
    }

    /// How many rows have been begun.
    pub fn rows(&self) -> i64 {
        self.next.y + i64::from(self.next.x > 0)
    }

    /// How long the longest row is, with the dead cells that were written at its end.
    pub fn columns(&self) -> i64 {
        self.longest_row.max(self.next.x)
    }

    /// Whether the text so far stops within a row that could still go on.
    pub fn is_in_row_shorter_than(&self, width: i64) -> bool {
        (1..width).contains(&self.next.x)
    }

    /// Decides whether the small letters that were read as live cells really were cells.
    ///
    /// Old two-state files mark some live cells with other letters than `o`, by custom `w` to `z`. But a sentence after
    /// a lost `!` reads as such cells too. It gives itself away by having many different letters, or by overflowing the
    /// `extent` that the header states. `is_closed` says whether the body ended with its `!`.
    pub fn check_odd_letters(&self, extent: Extent, is_closed: bool, metadata: &mut Metadata) -> Result<()> {
        let Some(&(letter, line)) = self.odd_letters.first() else { return Ok(()) };
        let stated = Rect::new(Point::default(), extent.width, extent.height);
        let fits = self.runs.rect().is_some_and(|rect| stated.encloses(&rect));
        let is_customary = self.odd_letters.iter().all(|(letter, _)| *letter >= 'w');
        let is_credible = is_customary && is_closed || fits && self.odd_letters.len() <= MAX_ODD_LETTERS;
        if self.has_capitals || !is_credible {
            return Err(stray(letter, self.dialect).at_line(line));
        }
        if !is_customary {
            metadata.warn(line, format!("{letter:?} is taken for a live cell"));
        }
        Ok(())
    }

    pub fn finish(self) -> RunList {
        self.runs
    }
}

fn within_limit(length: i64) -> Result<i64> {
    if length <= MAX_SIDE {
        return Ok(length);
    }
    let bits = MAX_SIDE.ilog2();
    Err(Error::limit(format!("too large a count: the limit for a side is 2^{bits} cells, and beyond it use mc")))
}

fn stray(letter: char, dialect: Dialect) -> Error {
    let allowed = match dialect {
        Dialect::Rle => "RLE has only counts, b, o, states and $, and then a closing !",
        Dialect::MCell => "MCell has only counts, dots, states and $",
    };
    Error::input(format!("found {letter:?} among the cells, where {allowed}"))
}
