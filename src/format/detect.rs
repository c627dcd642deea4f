//! Finding the pattern in a text, and telling its format.
//!
//! People paste patterns with words around them: a title, a mail, a forum's post. The search goes down the lines, past
//! comments and titles, until one is a signature, an RLE header or a line of cells. If a Markdown fence or a `[code]`
//! tag comes first, the search goes on inside that block, so that the words after the block are never read as cells.
//! All this is done here, once for every format.

use super::common::lines::{Line, Lines, is_comment, is_prose, strip_keyword};
use super::common::marks::is_plaintext_row;
use super::common::metadata::Metadata;
use super::common::number;
use super::common::reader::{Located, TextReader, not_a_pattern};
use super::{INPUT_FORMATS, apgcode, life_1, plaintext, rle};
use crate::base::text::excerpt;
use crate::base::{Cause, Error, Result};

/// The search gives up after this many lines of prose.
const MAX_TITLE_LINES: usize = 1000;

/// A pattern that was found in a text.
pub(super) struct Detected<'a> {
    pub read: TextReader,
    pub place: Located<'a>,
    /// Whether a signature or a header leaves no doubt of the format. Without one, the text may yet be a grid.
    pub is_announced: bool,
}

/// Finds the first pattern in a text.
pub(super) fn find_pattern<'a>(text: &'a str, metadata: &mut Metadata) -> Result<Detected<'a>> {
    let mut lines = Lines::new(text);
    // If no block holds a pattern, the first is the likeliest to have been meant as one.
    let mut first_failure = None;
    loop {
        let Block { inside, after } = match scan(lines.clone(), Scope::Text, metadata)? {
            Found::Pattern(pattern) => return Ok(pattern),
            Found::Block(block) => block,
            Found::Nothing => return Err(first_failure.unwrap_or_else(|| unrecognised(lines))),
        };
        if let Found::Pattern(pattern) = scan(inside.clone(), Scope::Block, metadata)? {
            leave_block(after, metadata);
            return Ok(pattern);
        }
        first_failure.get_or_insert_with(|| unrecognised(inside));
        lines = after;
    }
}

/// Records that the pattern lies in a block, and that these lines after it are not read.
fn leave_block(after: Lines<'_>, metadata: &mut Metadata) {
    metadata.source.has_more = true;
    if let Some(next) = after.non_empty().find(|line| Opening::in_line(line.text).is_some()) {
        metadata.warn(next.number, "another block of code begins here; only the first pattern is read");
    }
}

/// The content of the first fenced or tagged block, or else all the lines.
pub(super) fn first_block<'a>(all: Lines<'a>, metadata: &mut Metadata) -> Lines<'a> {
    let mut lines = all.clone();
    for _ in 0..MAX_TITLE_LINES {
        let here = lines.clone();
        let Some(line) = lines.next() else { break };
        if !is_comment(line.text)
            && let Some(opening) = Opening::in_line(line.text)
        {
            let Block { inside, after } = opening.block(line, here);
            leave_block(after, metadata);
            return inside;
        }
    }
    all
}

/// What a scan comes to first.
enum Found<'a> {
    Pattern(Detected<'a>),
    Block(Block<'a>),
    Nothing,
}

/// What is being scanned. Blocks do not nest, so none is looked for inside a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Text,
    Block,
}

fn scan<'a>(start: Lines<'a>, scope: Scope, metadata: &mut Metadata) -> Result<Found<'a>> {
    let mut lines = start.clone();
    let mut titles = Vec::new();
    // A `#P` line above rows makes them Life 1.05, even without its signature.
    let mut has_block_position = false;
    loop {
        let here = lines.clone();
        let Some(line) = lines.next() else { return Ok(Found::Nothing) };
        let found = |read: TextReader, is_announced: bool| {
            let place = Located { preamble: start.before(here.rest), lines: here.clone() };
            Ok(Found::Pattern(Detected { read, place, is_announced }))
        };
        if let Some(read) = announced_by(line.text) {
            return found(read, true);
        }
        if line.text.is_empty() || is_comment(line.text) {
            has_block_position |= line.text == "#P" || line.text.strip_prefix("#P").is_some_and(number::is_pair);
            continue;
        }
        if scope == Scope::Text
            && let Some(opening) = Opening::in_line(line.text)
        {
            return Ok(Found::Block(opening.block(line, here)));
        }
        if rle::is_header(line.text) {
            if let Some(doubtful) = first_doubtful(&titles) {
                metadata.warn(doubtful.number, format!("{} is taken for a title", excerpt(doubtful.text)));
            }
            return found(rle::read, true);
        }
        let Some(cells) = BareCells::in_line(line.text).filter(|_| !is_decoration(line, &lines)) else {
            titles.push(line);
            if titles.len() > MAX_TITLE_LINES {
                return Ok(Found::Nothing);
            }
            continue;
        };
        check_titles_above_bare_cells(&titles)?;
        // Rows below a title with no comment of plaintext's are a grid, whose reader judges the title by the rows.
        let has_comment = start.before(here.rest).any(|line| line.text.starts_with('!'));
        if matches!(cells, BareCells::Row) && !titles.is_empty() && !has_comment && !has_block_position {
            return Ok(Found::Nothing);
        }
        return match cells {
            BareCells::Row if has_block_position => found(life_1::read, true),
            BareCells::Row => found(plaintext::read, false),
            BareCells::Rle => found(rle::read, false),
            BareCells::Apgcode => found(apgcode::read, true),
        };
    }
}

/// The reader of the format whose signature this line is.
fn announced_by(line: &str) -> Option<TextReader> {
    INPUT_FORMATS.iter().find_map(|format| format.reader_for_line(line))
}

/// A line of cells with no signature or header above it.
enum BareCells {
    /// A row such as `.O.`.
    Row,
    Rle,
    Apgcode,
}

impl BareCells {
    fn in_line(line: &str) -> Option<Self> {
        if is_plaintext_row(line) {
            Some(Self::Row)
        } else if rle::is_bare_body(line) {
            Some(Self::Rle)
        } else {
            apgcode::is_apgcode(line).then_some(Self::Apgcode)
        }
    }
}

/// Whether a line that could be cells, such as `*****` or an apgcode, is only a heading, because a header follows it.
fn is_decoration(line: Line<'_>, after: &Lines<'_>) -> bool {
    if line.text.contains(['$', '!']) {
        return false;
    }
    let is_signature = |text: &str| announced_by(text).is_some();
    let next = after.clone().non_empty().find(|line| !is_comment(line.text) || is_signature(line.text));
    next.is_some_and(|next| is_signature(next.text) || rle::is_header(next.text))
}

/// With no header to mark where the cells begin, a line above them might be a damaged first row. So a title must be
/// clearly words.
fn check_titles_above_bare_cells(titles: &[Line<'_>]) -> Result<()> {
    if let Some(doubtful) = first_doubtful(titles) {
        let message = format!("{} is neither a header, a comment nor cells; mend or remove it", excerpt(doubtful.text));
        return Err(Error::input(message).at_line(doubtful.number));
    }
    Ok(())
}

/// The first of these lines that is not clearly words.
fn first_doubtful<'a>(titles: &[Line<'a>]) -> Option<Line<'a>> {
    titles.iter().copied().find(|title| !is_prose(title.text))
}

/// A block of code, between Markdown's fences or backticks, or between a forum's `[code]` tags.
struct Block<'a> {
    inside: Lines<'a>,
    /// The lines after the one that closes the block.
    after: Lines<'a>,
}

/// The start of a [`Block`].
struct Opening {
    /// How many bytes of the opening line's text come before the block's content.
    length: usize,
    /// The text that ends the block.
    closer: &'static str,
}

impl Opening {
    fn in_line(line: &str) -> Option<Self> {
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence)) {
            // What follows a fence is usually a label such as `text`, but chat programs allow content there.
            let rest = line.trim_start_matches(['`', '~']);
            let is_content =
                rle::is_header(rest) || is_comment(rest) || rest.contains(['$', '[']) || is_plaintext_row(rest);
            let length = if is_content { line.len() - rest.len() } else { line.len() };
            return Some(Self { length, closer: fence });
        }
        if line.starts_with('`') {
            return Some(Self { length: 1, closer: "`" });
        }
        let tag = find_keyword(line, "[code")?;
        Some(Self { length: tag + line[tag..].find(']')? + 1, closer: "[/code]" })
    }

    /// The block that opens in `opening_line`, which is the first of `lines`. One that is never closed takes them all.
    fn block<'a>(&self, opening_line: Line<'_>, mut lines: Lines<'a>) -> Block<'a> {
        lines.skip_to(&lines.rest[opening_line.indent.len() + self.length..]);
        let mut after = lines.clone();
        loop {
            let from_line = after.rest;
            let Some(line) = after.next() else { return Block { inside: lines, after } };
            if let Some(at) = self.closer_in(line.text) {
                return Block { inside: lines.before(&from_line[line.indent.len() + at..]), after };
            }
        }
    }

    /// Where in this line the block ends, if it does.
    fn closer_in(&self, line: &str) -> Option<usize> {
        let at = find_keyword(line, self.closer)?;
        // A comment may mention the closer in passing, so there it counts only at the end of the line. Two kinds of
        // line only look like comments: `!` alone is the end of RLE, and `#L` holds MCell's cells.
        let is_remark = is_comment(line) && at > 1 && !line.starts_with("#L ");
        (!is_remark || at + self.closer.len() == line.len()).then_some(at)
    }
}

/// The first place of `keyword`, in capitals or not. Its first character must be ASCII, and no letter.
fn find_keyword(line: &str, keyword: &str) -> Option<usize> {
    let mut places = line.match_indices(char::from(keyword.as_bytes()[0])).map(|(at, _)| at);
    places.find(|&at| strip_keyword(&line[at..], keyword).is_some())
}

/// Refuses an empty text, and the two kinds that are most often given in a pattern's place.
pub(super) fn refuse_foreign(text: &str) -> Result<()> {
    let Some(first) = Lines::new(text).non_empty().next() else {
        return Err(not_a_pattern("the file is empty, so there is no pattern in it"));
    };
    refuse_first_line(first.text).map_err(|error| error.at_line(first.number))
}

fn refuse_first_line(first_line: &str) -> Result<()> {
    let is_tag = |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphabetic() || "!?".contains(next));
    if first_line.strip_prefix('<').is_some_and(is_tag) {
        Err(not_a_pattern("this is a web page (HTML or XML), not a pattern; save the raw file that the page links to"))
    } else if first_line.starts_with("@RULE") {
        Err(Error::input("this is a rule file, not a pattern").because(Cause::RuleFileAsPattern))
    } else {
        Ok(())
    }
}

/// The error for lines in which no pattern was found.
fn unrecognised(lines: Lines<'_>) -> Error {
    if let Some(line) = lines.clone().non_empty().find(|line| !is_comment(line.text)) {
        let names: Vec<_> = INPUT_FORMATS.iter().map(|format| format.name).collect();
        let message =
            format!("{} begins no pattern in a known format; life reads {}", excerpt(line.text), names.join(", "));
        return not_a_pattern(message).at_line(line.number);
    }
    let has_header = |text: &str| text.match_indices(['x', 'X']).any(|(at, _)| rle::is_header(&text[at..]));
    if let Some(line) = lines.non_empty().find(|line| line.text.ends_with('!') && has_header(line.text)) {
        let message = "the pattern is inside a comment, so line breaks seem lost; begin a new line at `x =`";
        return Error::input(message).at_line(line.number);
    }
    not_a_pattern("there are no cells, only comments: the pattern is empty or cut short")
}
