//! Run-length encoding, with Golly's extensions.
//!
//! ```text
//! #CXRLE Pos=0,0 Gen=0
//! #N Glider
//! x = 3, y = 3, rule = B3/S23
//! bo$2bo$3o!
//! ```
//!
//! This file reads the comments and puts the parts together. `header` reads the line with the size and the rule, and
//! `body` the cells. `write` writes all three. `script` looks for cells that only LifeViewer would see.

pub(super) mod body;
mod header;
mod script;
mod write;

pub(super) use header::is_header;
pub(super) use write::write;

use self::body::{BodyReader, Dialect};
use super::common::lines::{Line, Lines, strip_keyword};
use super::common::metadata::{Extent, Metadata};
use super::common::reader::{InputFormat, Located, Recognition, truncated};
use super::common::{number, remarks};
use crate::base::Result;
use crate::pattern::store::{Body, RunList};

pub(super) const FORMAT: InputFormat =
    InputFormat { name: "RLE", extensions: &["rle"], doubtful_extensions: &[], recognition: Recognition::Content };

/// Whether a line begins a body that has no header. The letters for many states also spell words, so they count only
/// with a `$` among them.
pub(super) fn is_bare_body(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or(line);
    let is_two_state = runs.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b' ' | b'\t'));
    let is_many_state =
        || runs.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'p'..=b'z' | b'.' | b'$' | b'b' | b'o'));
    is_two_state && runs.contains(['b', 'o', '$']) || runs.contains('$') && is_many_state()
}

/// A row of many-state letters, such as `ABA!`, could be a title. It is a body only if nothing else is there.
pub(super) fn is_one_bare_line(lines: Lines<'_>) -> bool {
    let mut non_empty = lines.non_empty().filter(|line| !line.text.starts_with('#'));
    let is_row = |line: Line<'_>| {
        line.text.strip_suffix('!').is_some_and(|runs| !runs.is_empty() && is_bare_body(&format!("{runs}$")))
    };
    non_empty.next().is_some_and(is_row) && non_empty.next().is_none()
}

pub(super) fn read_bare(lines: Lines<'_>, metadata: &mut Metadata) -> Result<RunList> {
    read_runs(Located { preamble: Lines::new(""), lines }, metadata)
}

pub(super) fn read(place: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    read_runs(place, metadata).map(Body::Runs)
}

fn read_runs(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<RunList> {
    script::refuse_added_cells(preamble.clone(), lines.clone())?;
    metadata.source.format = Some("rle");
    for line in preamble.non_empty() {
        read_comment(line, metadata).map_err(|error| error.at_line(line.number))?;
    }
    let stated = header::read(&mut lines, metadata)?;
    let mut last_line = lines.number;
    let mut body = BodyReader::new(Dialect::Rle);
    let mut after_end = None;
    for line in lines.by_ref().filter(|line| !line.text.is_empty()) {
        if line.text.starts_with('#') {
            read_comment(line, metadata).map_err(|error| error.at_line(line.number))?;
            continue;
        }
        last_line = line.number;
        after_end = body.read_line(line.text, line.number, &mut metadata.source)?;
        if after_end.is_some() {
            break;
        }
    }
    match after_end {
        Some(text) => read_epilogue(Lines { rest: text, number: last_line }, lines, metadata),
        None => check_missing_end(&body, stated, last_line, metadata)?,
    }
    let extent = stated.unwrap_or(Extent::UNKNOWN);
    body.check_odd_letters(extent, after_end.is_some(), metadata)?;
    metadata.extent = Some(extent);
    let mut runs = body.finish();
    runs.origin = metadata.corner.clone().unwrap_or_default();
    Ok(runs)
}

/// Reads a comment line. Old files give the position as `#P x y` or `#R x y`, and the rule as `#r 23/3`.
fn read_comment(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    if let Some(fields) = strip_keyword(line.text, "#CXRLE") {
        return read_extension(fields, metadata);
    }
    match line.text.split_at_checked(2) {
        Some(("#P" | "#R", place)) if number::is_pair(place) => {
            metadata.corner.get_or_insert(number::position(place)?);
        }
        Some((mark @ ("#r" | "#R"), rule)) if names_rule(mark, rule) => {
            // As in Golly 5, the first such line counts, and a rule in the header overrides it.
            if metadata.source.rule.is_none() {
                metadata.set_rule(rule, line.number)?;
            }
        }
        _ => remarks::refuse_inclusion(line).map(|()| metadata.add_note(line.text))?,
    }
    Ok(())
}

/// Reads the fields of Golly's line `#CXRLE Pos=-4,7 Gen=3`.
fn read_extension(mut fields: &str, metadata: &mut Metadata) -> Result<()> {
    // A value may have spaces, as in `Pos = -4, 7`, and ends only where the next key begins. So the last comes first.
    while let Some((before, value)) = fields.rsplit_once('=') {
        let before = before.trim_end();
        fields = before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        match before[fields.len()..].to_ascii_lowercase().as_str() {
            "pos" => metadata.corner = Some(number::position(value)?),
            "gen" => metadata.generation = number::generation(value)?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether the `rest` of a line after `#r` or `#R` is a rule, and not a comment such as `#random soup`.
///
/// `#r` is meant for the rule, so one sign of it is enough. `#R` is meant for the position, so it takes both.
fn names_rule(mark: &str, rest: &str) -> bool {
    let is_apart = rest.starts_with([' ', '\t']);
    let looks_like_rule = rest.contains('/') && !rest.trim().contains(' ');
    if mark == "#r" { is_apart || looks_like_rule } else { is_apart && looks_like_rule }
}

/// Keeps what follows the `!` as comments, as Golly does.
fn read_epilogue(rest_of_line: Lines<'_>, later: Lines<'_>, metadata: &mut Metadata) {
    let mut seen_another = false;
    for line in rest_of_line.non_empty().chain(later.non_empty()) {
        if !seen_another && (is_header(line.text) || line.text.contains('$') && is_bare_body(line.text)) {
            metadata.warn(line.number, "more RLE follows the `!` that ends the pattern, and is not read");
            metadata.source.has_more = true;
            seen_another = true;
        }
        metadata.add_note(line.text);
    }
}

/// A body without its `!` is whole only if it fills the size that the header states.
fn check_missing_end(body: &BodyReader, stated: Option<Extent>, line: usize, metadata: &mut Metadata) -> Result<()> {
    let why = match stated {
        _ if body.is_inside_run() => "inside a run".into(),
        None => "without a header or a `!`".into(),
        Some(Extent { height, .. }) if body.rows() < height => {
            format!("after {} of its {height} rows, with no `!`", body.rows())
        }
        Some(Extent { width, height }) if height == 0 || body.columns() < width => {
            format!("with no `!`, and without filling the {width}x{height} of its header")
        }
        Some(Extent { width, .. }) => {
            if body.is_in_row_shorter_than(width) {
                metadata.warn(line, "the closing `!` is missing; check that the last row is whole");
            }
            return Ok(());
        }
    };
    let message = format!("the RLE pattern ends {why}, so it seems cut short; copy it again up to the `!`");
    Err(truncated(message).at_line(line))
}
