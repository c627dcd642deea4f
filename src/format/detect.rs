//! Finding the pattern in a text, and telling its format.
//!
//! Titles, Markdown fences and `[code]` tags are dealt with here, for every format.

use super::common::lines::{Line, Lines, Located, is_prose, strip_keyword};
use super::common::marks::is_plaintext_row;
use super::common::metadata::Metadata;
use super::common::number;
use super::{apgcode, life_1, rle};
use crate::base::text::excerpt;
use crate::base::{Cause, Error, Result};

/// A text that has this many lines of prose before any pattern has none.
const MAX_TITLE_LINES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Plaintext,
    /// Life 1.05 or 1.06.
    Life1,
    Macrocell,
    MCell,
    Apgcode,
}

impl Syntax {
    /// Whether a header or a signature leaves no doubt of the format.
    pub fn is_announced(self, found: &Located<'_>) -> bool {
        let is_header = |line: Line<'_>| rle::is_header(line.text);
        self != Self::Plaintext && (self != Self::Rle || found.lines.clone().next().is_some_and(is_header))
    }
}

/// The content of the first fenced or tagged block, or else all the lines.
pub(super) fn first_block(all: Lines<'_>) -> Lines<'_> {
    let mut lines = all.clone();
    for _ in 0..MAX_TITLE_LINES {
        let here = lines.clone();
        let Some(line) = lines.next() else { break };
        if let Some((opener, closer)) = opening(line.text).filter(|_| !is_comment(line.text))
            && let Found::Block { inside, .. } = block(here, line.indent.len() + opener, closer)
        {
            return inside;
        }
    }
    all
}

pub(super) fn find_pattern<'a>(text: &'a str, metadata: &mut Metadata) -> Result<(Syntax, Located<'a>)> {
    let mut lines = Lines::new(text);
    let Some(first) = lines.clone().non_empty().next() else {
        return Err(Error::input("the file is empty, so there is no pattern in it"));
    };
    refuse_foreign(first).map_err(|error| error.at_line(first.number))?;
    let mut failure = None;
    loop {
        match scan(lines.clone(), metadata, true)? {
            Found::Pattern(pattern) => return Ok(pattern),
            Found::Block { inside, after } => {
                if let Found::Pattern(pattern) = scan(inside.clone(), metadata, false)? {
                    if let Some(next) = after.non_empty().find(|line| opening(line.text).is_some()) {
                        metadata.warn(next.number, "another block of code begins here; only the first pattern is read");
                    }
                    return Ok(pattern);
                }
                failure.get_or_insert_with(|| unrecognised(inside));
                lines = after;
            }
            Found::Nothing => return Err(failure.unwrap_or_else(|| unrecognised(lines))),
        }
    }
}

enum Found<'a> {
    Pattern((Syntax, Located<'a>)),
    /// A fenced or tagged block that comes before any pattern.
    Block {
        inside: Lines<'a>,
        after: Lines<'a>,
    },
    Nothing,
}

fn scan<'a>(start: Lines<'a>, metadata: &mut Metadata, seek_blocks: bool) -> Result<Found<'a>> {
    let mut lines = start.clone();
    let (mut titles, mut has_blocks) = (Vec::new(), false);
    loop {
        let here = lines.clone();
        let Some(line) = lines.next() else { return Ok(Found::Nothing) };
        let found = |syntax| {
            let preamble = Lines { rest: &start.rest[..start.rest.len() - here.rest.len()], ..start };
            Ok(Found::Pattern((syntax, Located { preamble, lines: here.clone() })))
        };
        if let Some(syntax) = signature(line.text) {
            return found(syntax);
        }
        if line.text.is_empty() || is_comment(line.text) {
            has_blocks |= line.text == "#P" || line.text.strip_prefix("#P").is_some_and(number::is_pair);
            continue;
        }
        if let Some((opener, closer)) = opening(line.text).filter(|_| seek_blocks) {
            return Ok(block(here, line.indent.len() + opener, closer));
        }
        if rle::is_header(line.text) {
            if let Some(doubtful) = titles.iter().find(|title: &&Line<'_>| !is_prose(title.text)) {
                metadata.warn(doubtful.number, format!("{} is taken for a title", excerpt(doubtful.text)));
            }
            return found(Syntax::Rle);
        }
        let Some(syntax) = bare_kind(line.text).filter(|_| !is_decoration(line, &lines)) else {
            titles.push(line);
            if titles.len() > MAX_TITLE_LINES {
                return Ok(Found::Nothing);
            }
            continue;
        };
        // With no header to mark the start, a line that is passed over might have been a part of it.
        if let Some(doubtful) = titles.iter().find(|title| !is_prose(title.text)) {
            let message =
                format!("{} is neither a header, a comment nor cells; mend or remove it", excerpt(doubtful.text));
            return Err(Error::input(message).at_line(doubtful.number));
        }
        if let Some(title) = titles.first() {
            metadata.warn(title.number, format!("{} is taken for a title", excerpt(title.text)));
        }
        return found(if syntax == Syntax::Plaintext && has_blocks { Syntax::Life1 } else { syntax });
    }
}

/// The format that a line announces.
fn signature(line: &str) -> Option<Syntax> {
    if life_1::is_signature(line) {
        Some(Syntax::Life1)
    } else if strip_keyword(line, "[M2]").is_some() {
        Some(Syntax::Macrocell)
    } else if line.strip_prefix("#MCell").is_some_and(|version| !version.contains(char::is_alphabetic)) {
        Some(Syntax::MCell)
    } else {
        None
    }
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!'])
}

/// The format of a line of cells that no header announces.
fn bare_kind(line: &str) -> Option<Syntax> {
    if is_plaintext_row(line) {
        Some(Syntax::Plaintext)
    } else if rle::is_bare_body(line) {
        Some(Syntax::Rle)
    } else {
        apgcode::is_apgcode(line).then_some(Syntax::Apgcode)
    }
}

/// Whether a line that could be cells is only a heading, such as `*****` or an apgcode, above a header.
fn is_decoration(line: Line<'_>, after: &Lines<'_>) -> bool {
    let is_start = |line: Line<'_>| signature(line.text).is_some() || rle::is_header(line.text);
    let mut below = after.clone().non_empty().filter(|line| !is_comment(line.text) || signature(line.text).is_some());
    !line.text.contains(['$', '!']) && below.next().is_some_and(is_start)
}

/// Where in the line a block's content begins, and what ends the block.
fn opening(line: &str) -> Option<(usize, &'static str)> {
    if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
        let label = line.trim_start_matches(['`', '~']);
        // Chat programs allow the content on the fence's own line.
        let has_content =
            rle::is_header(label) || is_comment(label) || label.contains(['$', '[']) || is_plaintext_row(label);
        return Some((line.len() - if has_content { label.len() } else { 0 }, fence));
    }
    if line.starts_with('`') {
        return Some((1, "`"));
    }
    let (at, _) = line.match_indices('[').find(|(at, _)| strip_keyword(&line[*at..], "[code").is_some())?;
    Some((at + line[at..].find(']')? + 1, "[/code]"))
}

/// The block whose content begins `start` bytes into `lines`.
fn block<'a>(mut lines: Lines<'a>, start: usize, closer: &str) -> Found<'a> {
    lines.skip_to(&lines.rest[start..]);
    let mut after = lines.clone();
    loop {
        let rest = after.rest;
        let Some(line) = after.next() else { return Found::Block { inside: lines, after } };
        let mut places = line.text.match_indices(&closer[..1]).map(|(at, _)| at);
        let at = places.find(|&at| strip_keyword(&line.text[at..], closer).is_some());
        // A comment may mention the closer; but `!` alone is the end of RLE, and `#L` holds MCell's cells.
        let is_remark = is_comment(line.text) && !line.text.starts_with("#L ");
        let is_closed = |at: &usize| !is_remark || *at <= 1 || at + closer.len() == line.text.len();
        if let Some(at) = at.filter(is_closed) {
            let end = lines.rest.len() - rest.len() + line.indent.len() + at;
            return Found::Block { inside: Lines { rest: &lines.rest[..end], ..lines }, after };
        }
    }
}

fn refuse_foreign(first: Line<'_>) -> Result<()> {
    let is_tag = |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphabetic() || "!?".contains(next));
    if first.text.strip_prefix('<').is_some_and(is_tag) {
        Err(Error::input("this is a web page (HTML or XML), not a pattern; save the raw file that the page links to"))
    } else if first.text.starts_with("@RULE") {
        Err(Error::input("this is a rule file, not a pattern").because(Cause::RuleFileAsPattern))
    } else {
        Ok(())
    }
}

fn unrecognised(lines: Lines<'_>) -> Error {
    let Some(line) = lines.clone().non_empty().find(|line| !is_comment(line.text)) else {
        let has_header = |text: &str| text.match_indices(['x', 'X']).any(|(at, _)| rle::is_header(&text[at..]));
        if let Some(line) = lines.non_empty().find(|line| line.text.ends_with('!') && has_header(line.text)) {
            let message = "the pattern is inside a comment, so line breaks seem lost; begin a new line at `x =`";
            return Error::input(message).at_line(line.number);
        }
        return Error::input("there are no cells, only comments: the pattern is empty or cut short");
    };
    let advice = "life reads RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcodes, matrices, grids, \
                  coordinates, JSON, npy and pictures";
    Error::input(format!("{} begins no pattern in a known format; {advice}", excerpt(line.text))).at_line(line.number)
}
