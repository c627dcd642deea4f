//! Life 1.05, which has blocks of rows, and Life 1.06, which has a line of `x y` for each cell.
//! As in Golly, either may appear under either version.

use std::io::Write;

use super::common::lines::{Line, is_comment, strip_keyword};
use super::common::metadata::{Extent, Metadata};
use super::common::notes::{self, Prefixes};
use super::common::number::{self, FARTHEST_LISTED};
use super::common::reader::{InputFormat, Located, Recognition};
use super::common::remarks;
use super::common::unordered::UnorderedRuns;
use super::common::writer::{Document, Listing, put_number};
use super::plaintext;
use crate::base::geometry::{Point, Position, Rect};
use crate::base::{Error, Result};
use crate::pattern::store::{Body, CellRun};
use crate::rule::DEFAULT_RULE;

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "Life 1.05 and 1.06",
    extensions: &["lif", "life", "l"],
    doubtful_extensions: &[],
    recognition: Recognition::Signature { is_signature, read },
};

/// `#N` means the normal rule here, so the name needs a label.
const PREFIXES: Prefixes = Prefixes { name: "#D Name: ", author: "#D Author: ", comment: "#D " };

/// Whether a line announces either version.
fn is_signature(line: &str) -> bool {
    strip_keyword(line, "#Life").is_some_and(|version| version.trim_start().starts_with("1.0"))
}

pub(super) fn read(Located { preamble, lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.source.format = Some("lif");
    let mut reader =
        Reader { runs: UnorderedRuns::new(), next_row: Point::default(), block_indent: None, is_placed: false };
    for line in preamble.non_empty() {
        reader.read_comment(line, metadata).map_err(|error| error.at_line(line.number))?;
    }
    let first_line = lines.number;
    // Golly passes over empty lines, even within a block, and old files rely on it.
    for line in lines.non_empty() {
        reader.read_line(line, metadata).map_err(|error| error.at_line(line.number))?;
    }
    let runs = reader.runs.finish()?;
    if runs.last().is_none() {
        metadata.warn(first_line, "no cells follow the header, so the pattern is empty");
    }
    if !reader.is_placed {
        metadata.extent = Some(Extent::UNKNOWN);
    }
    Ok(Body::Runs(runs))
}

struct Reader<'a> {
    runs: UnorderedRuns,
    /// Where the block's next row begins.
    next_row: Point,
    /// The indent of the block's first row, which its other rows must share.
    block_indent: Option<&'a str>,
    /// Whether the file has given any coordinates. If not, it is a shape that may be put anywhere.
    is_placed: bool,
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: Line<'a>, metadata: &mut Metadata) -> Result<()> {
        if is_comment(line.text) {
            return self.read_comment(line, metadata);
        }
        if line.text.starts_with(['.', '*', 'O', 'o', '…']) {
            if *self.block_indent.get_or_insert(line.indent) != line.indent {
                return Err(plaintext::uneven_indent());
            }
            plaintext::read_row(line.text, self.next_row, &mut |run| self.runs.push(run))?;
            self.next_row.y += 1;
        } else {
            self.runs.push(CellRun::cell(number::point(line.text)?, 1))?;
            self.is_placed = true;
        }
        Ok(())
    }

    fn read_comment(&mut self, line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
        // `#P 3 4` has an argument, but `#Puffer` is a comment.
        let is_argument = |text: &str| !text.starts_with(char::is_alphabetic);
        match line.text.split_at_checked(2) {
            _ if is_signature(line.text) => {}
            Some(("#P" | "#p", place)) if is_argument(place) => {
                self.next_row = if place.is_empty() { Point::default() } else { number::point(place)? };
                self.block_indent = None;
                self.is_placed = true;
            }
            Some(("#N" | "#n", "")) => metadata.set_rule(DEFAULT_RULE, line.number)?,
            Some(("#R" | "#r" | "#U", rule)) if is_argument(rule) || rule.contains('/') && !rule.contains(' ') => {
                metadata.set_rule(rule, line.number)?;
            }
            _ => remarks::refuse_inclusion(line).map(|()| metadata.add_note(line.text))?,
        }
        Ok(())
    }
}

/// Writes Life 1.06, with the notes and the rule in the lines that Life 1.05 has for them.
pub(super) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let listing = Listing::new(document, "lif")?;
    let allowed = Rect::new(Point::default(), 1, 1).grown(FARTHEST_LISTED - 1);
    let Some(area) = listing.window.seen_from(&Position::default()).filter(|area| allowed.encloses(area)) else {
        let bits = FARTHEST_LISTED.ilog2();
        return Err(Error::limit(format!(
            "the cells lie too far out for lif, whose coordinates are below 2^{bits}; \
             use the rle or mc (macrocell) format"
        )));
    };
    writeln!(out, "#Life 1.06")?;
    notes::write(document.notes, &PREFIXES, out)?;
    notes::write_generation(document, &PREFIXES, out)?;
    if document.rule != DEFAULT_RULE {
        writeln!(out, "#R {}", document.rule)?;
    }
    listing.write(out, |run, buffer| {
        run.moved(area.corner()).points().try_for_each(|Point { x, y }| {
            put_number(x, &mut buffer.text);
            buffer.text.push(b' ');
            put_number(y, &mut buffer.text);
            buffer.text.push(b'\n');
            buffer.flush_if_full()
        })
    })
}
