//! Pattern files as people bring them, and as `life` writes them.

mod arrays;
mod boards;
#[path = "../common/mod.rs"]
mod common;
mod fixtures;
mod folders;
mod golly;
mod naming;
mod own_rules;
mod pictures;
mod placement;
mod readers;
mod refusals;
mod spellings;
mod streams;
mod untidy;
mod written;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use life::{Cause, ErrorKind, Pattern, State};

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Pattern {
    let content = content.as_ref();
    Pattern::from_bytes(content).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(content)))
}

/// An error's kind and cause.
type Fault = (ErrorKind, Option<Cause>);

const DAMAGED: Fault = (ErrorKind::Input, None);
const TRUNCATED: Fault = (ErrorKind::Input, Some(Cause::Truncated));
const NOT_A_PATTERN: Fault = (ErrorKind::Input, Some(Cause::NotAPattern));
const OVER_A_LIMIT: Fault = (ErrorKind::Limit, None);

/// Asserts that the content is refused for this fault at this line, in a message that is safe to print and holds all
/// the `values`.
#[track_caller]
fn refused(content: impl AsRef<[u8]>, fault: Fault, line: Option<usize>, values: &[&str]) {
    let content = content.as_ref();
    let shown = String::from_utf8_lossy(&content[..content.len().min(200)]);
    let Err(error) = Pattern::from_bytes(content) else { panic!("accepted {shown}") };
    assert_eq!(((error.kind(), error.cause().cloned()), error.line()), (fault, line), "{shown}\ngave: {error}");
    let message = error.to_string();
    assert!(values.iter().all(|value| message.contains(value)), "{shown}\ngave: {message}");
    assert!(message.len() < 300 && !message.contains(char::is_control), "{message}");
}

/// Asserts that the pattern has exactly one warning, which is about this line and holds all the `values`.
#[track_caller]
fn warned(pattern: &Pattern, line: Option<usize>, values: &[&str]) {
    let [warning] = pattern.warnings() else { panic!("{:?}", pattern.warnings()) };
    let message = warning.to_string();
    assert!(warning.line() == line && values.iter().all(|value| message.contains(value)), "{message}");
}

/// The states within the pattern's bounds, row by row, and the rows' length.
fn states(pattern: &Pattern) -> (Vec<State>, usize) {
    let Some(bounds) = pattern.bounds() else { return (Vec::new(), 1) };
    (pattern.states(&bounds).unwrap(), bounds.width().to_u64().unwrap() as usize)
}

/// The rows with `/` between them: `.` for state 0, `O` for 1, and a digit for the others.
fn drawing(pattern: &Pattern) -> String {
    let (states, width) = states(pattern);
    let draw = |row: &[State]| row.iter().map(|&state| char::from(b".O23456789"[usize::from(state)])).collect();
    states.chunks(width).map(draw).collect::<Vec<String>>().join("/")
}

fn corner(pattern: &Pattern) -> (i64, i64) {
    let bounds = pattern.bounds().unwrap();
    (bounds.x().to_i64().unwrap(), bounds.y().to_i64().unwrap())
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
