//! Run-length encoding, with Golly's extensions.

pub(super) mod body;
mod header;
mod write;

pub(super) use header::is_header;
pub(super) use write::write;

use self::body::{BodyReader, Dialect};
use self::header::Header;
use super::common::lines::{Fit, Line, Lines, Located, strip_keyword};
use super::common::metadata::Metadata;
use super::common::number;
use crate::base::geometry::Position;
use crate::base::{Error, Result};
use crate::pattern::store::Body;

/// Whether a line begins a body that has no header.
pub(super) fn is_bare_body(line: &str) -> bool {
    let runs = line.split('!').next().unwrap_or(line);
    let is_two_state = runs.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b' ' | b'\t'));
    let is_many_state =
        || runs.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'p'..=b'z' | b'.' | b'$' | b'b' | b'o'));
    is_two_state && runs.contains(['b', 'o', '$']) || runs.contains('$') && is_many_state()
}

/// A row of many-state letters, such as `ABA!`, could be a title. It is a body only if nothing else is there.
pub(super) fn fit_bare_row(lines: Lines<'_>) -> Fit {
    let mut non_empty = lines.non_empty().filter(|line| !line.text.starts_with('#'));
    let is_row = |line: Line<'_>| {
        line.text.strip_suffix('!').is_some_and(|runs| !runs.is_empty() && is_bare_body(&format!("{runs}$")))
    };
    if non_empty.next().is_some_and(is_row) && non_empty.next().is_none() { Fit::Whole } else { Fit::No }
}

pub(super) fn read_bare_row(lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    read(Located { preamble: Lines::new(""), lines }, metadata)
}

pub(super) fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    let mut position = None;
    let mut take_comment = |line: Line<'_>, metadata: &mut Metadata| {
        read_comment(line, &mut position, metadata).map_err(|error| error.at_line(line.number))
    };
    preamble.non_empty().try_for_each(|line| take_comment(line, metadata))?;
    let header = header::read(&mut lines, metadata)?;
    let mut last_line = lines.number;
    let mut body = BodyReader::new(Dialect::Rle);
    let mut after_end = None;
    for line in lines.by_ref().filter(|line| !line.text.is_empty()) {
        if line.text.starts_with('#') {
            take_comment(line, metadata)?;
            continue;
        }
        last_line = line.number;
        after_end = body.read_line(line.text, line.number, &mut metadata.source)?;
        if after_end.is_some() {
            break;
        }
    }
    match after_end {
        Some(text) => read_epilogue(text, lines, metadata),
        None => {
            check_missing_end(&body, header.as_ref(), last_line, metadata).map_err(|error| error.at_line(last_line))?
        }
    }
    let frame = header.map_or((0, 0), |header| (header.width, header.height));
    body.check_odd_letters(frame, after_end.is_some(), metadata)?;
    let mut runs = body.finish();
    runs.origin = position.clone().unwrap_or_default();
    (metadata.frame, metadata.corner) = (Some(frame), position);
    Ok(Body::Runs(runs))
}

fn read_comment(line: Line<'_>, position: &mut Option<Position>, metadata: &mut Metadata) -> Result<()> {
    let text = line.text;
    if let Some(mut fields) = strip_keyword(text, "#CXRLE") {
        // Each value runs up to the next key, so that it may have spaces.
        while let Some((before, value)) = fields.rsplit_once('=') {
            let before = before.trim_end();
            fields = before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
            match before[fields.len()..].to_ascii_lowercase().as_str() {
                "pos" => *position = Some(number::position(value)?),
                "gen" => metadata.generation = number::generation(value)?,
                _ => {}
            }
        }
        return Ok(());
    }
    let is_rule = |rule: &str| rule.contains('/') && !rule.trim().contains(' ');
    let is_apart = |rule: &str| rule.starts_with([' ', '\t']);
    let names_rule = |rule: &str| {
        if text.starts_with("#r") { is_apart(rule) || is_rule(rule) } else { is_apart(rule) && is_rule(rule) }
    };
    match text.split_at_checked(2) {
        Some(("#P" | "#R", place)) if number::is_pair(place) => _ = position.get_or_insert(number::position(place)?),
        Some(("#r" | "#R", rule)) if names_rule(rule) => {
            // As in Golly 5, the first rule counts, and the header's above all.
            if metadata.source.rule.is_none() {
                metadata.set_rule(rule, line.number)?;
            }
        }
        _ => metadata.add_note(text),
    }
    Ok(())
}

/// Keeps what follows the `!` as comments, as Golly does.
fn read_epilogue(after_end: &str, lines: Lines<'_>, metadata: &mut Metadata) {
    let mut seen_another = false;
    for line in (Lines { rest: after_end, number: lines.number - 1 }).chain(lines).filter(|line| !line.text.is_empty())
    {
        if !seen_another && (is_header(line.text) || line.text.contains('$') && is_bare_body(line.text)) {
            metadata.warn(line.number, "more RLE follows the `!` that ends the pattern, and is not read");
            seen_another = true;
        }
        metadata.add_note(line.text);
    }
}

/// A body without its `!` is whole only if it has all the rows that the header states.
fn check_missing_end(body: &BodyReader, header: Option<&Header>, line: usize, metadata: &mut Metadata) -> Result<()> {
    let why = match header {
        _ if body.is_inside_run() => "inside a run".into(),
        None => "without a header or a `!`".into(),
        Some(header) if body.rows() < header.height => {
            format!("after {} of its {} rows, with no `!`", body.rows(), header.height)
        }
        Some(_) => {
            metadata.warn(line, "the closing `!` is missing; check that the last row is whole");
            return Ok(());
        }
    };
    Err(Error::input(format!("the RLE pattern ends {why}, so it seems cut short; copy it again up to the `!`")))
}
