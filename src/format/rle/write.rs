//! Writing RLE, with the position and the generation in Golly's `#CXRLE` line.

use std::io::Write;

use super::body::STATES_PER_PREFIX;
use super::header::spell_rule;
use crate::base::Result;
use crate::base::geometry::{Point, Window};
use crate::format::common::notes;
use crate::format::common::writer::{Document, Listing, put_number};
use crate::rule::State;

/// No line of the body is longer, by custom.
const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let listing = Listing::new(document, "rle")?;
    let Window { corner, width, height } = &listing.window;
    writeln!(out, "#CXRLE Pos={},{} Gen={}", corner.x, corner.y, document.generation)?;
    notes::write(document.notes, &notes::HASH_PREFIXES, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", spell_rule(document.rule))?;
    let mut body = BodyWriter { column: 0, next: Point::default() };
    let has_many_states = document.traits.states > 2;
    listing.write(out, |run, buffer| {
        let text = &mut buffer.text;
        if run.y > body.next.y {
            body.put(run.y - body.next.y, None, b'$', text);
            body.next.x = 0;
        }
        if run.x > body.next.x {
            body.put(run.x - body.next.x, None, if has_many_states { b'.' } else { b'b' }, text);
        }
        let (prefix, letter) = if has_many_states { letters(run.state) } else { (None, b'o') };
        body.put(run.length, prefix, letter, text);
        body.next = Point::new(run.end(), run.y);
        Ok(())
    })?;
    Ok(out.write_all(if body.column < LINE_LENGTH { b"!\n" } else { b"\n!\n" })?)
}

/// The prefix, if one is needed, and the capital of a live state.
fn letters(state: State) -> (Option<u8>, u8) {
    let high = (state - 1) / STATES_PER_PREFIX;
    let low = (state - 1) % STATES_PER_PREFIX;
    (high.checked_sub(1).map(|high| b'p' + high), b'A' + low)
}

struct BodyWriter {
    /// How long the current line of text is.
    column: usize,
    /// The cell after the last one written.
    next: Point,
}

impl BodyWriter {
    /// Adds a count and its letters, on a new line if they do not fit: Golly refuses a broken run.
    #[inline]
    fn put(&mut self, count: i64, prefix: Option<u8>, letter: u8, text: &mut Vec<u8>) {
        let start = text.len();
        if count < 10 {
            // A count of 1 is left out. Writing it and taking it back is faster than a branch that cannot be predicted.
            text.push(b'0' + count as u8);
            text.truncate(start + usize::from(count > 1));
        } else {
            put_number(count, text);
        }
        text.extend(prefix);
        text.push(letter);
        let length = text.len() - start;
        self.column += length;
        if self.column > LINE_LENGTH {
            text.insert(start, b'\n');
            self.column = length;
        }
    }
}
