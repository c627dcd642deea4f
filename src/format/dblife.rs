//! David Bell's format: plaintext with counts, as in `12.3O`.
//!
//! A line such as `5k10h@!` before the rows is a command of his program, which moves the cursor to where they begin.
//! As in Golly, it is passed over.

use super::common::lines::{Lines, is_comment};
use super::common::metadata::{Extent, Metadata};
use super::common::remarks;
use super::rle::body::{BodyReader, Dialect};
use crate::base::Result;
use crate::pattern::store::RunList;

fn is_command(line: &str) -> bool {
    line.contains('@')
        && line.contains(['h', 'j', 'k', 'l', '!'])
        && line.bytes().all(|byte| b"0123456789hjkl@!".contains(&byte))
}

pub(super) fn is_dblife(lines: Lines<'_>) -> bool {
    let mut rows = lines.clone().non_empty().map(|line| line.text).filter(|text| !is_comment(text)).peekable();
    let has_command = rows.next_if(|first| is_command(first)).is_some();
    let is_row = |row: &str| {
        row.bytes().all(|byte| b"0123456789.O".contains(&byte)) && row.ends_with(['.', 'O']) && !row.starts_with('0')
    };
    let Some(first_length) = rows.peek().map(|first| first.len()).filter(|_| rows.clone().all(is_row)) else {
        return false;
    };
    let has_counts = rows.clone().any(|row| row.contains(|sign: char| sign.is_ascii_digit()));
    // Without his comments above them, rows of one length are a grid in which a digit was mistyped.
    let is_announced = lines.non_empty().next().is_some_and(|line| line.text.starts_with('!'));
    let is_grid = rows.clone().count() > 1 && rows.clone().all(|row| row.len() == first_length);
    rows.any(|row| row.contains('O')) && (has_command || has_counts && (is_announced || !is_grid))
}

pub(super) fn read(lines: Lines<'_>, metadata: &mut Metadata) -> Result<RunList> {
    let mut body = BodyReader::new(Dialect::Rle);
    for line in lines.skip_while(|line| line.text.is_empty()).filter(|line| !is_command(line.text)) {
        if is_comment(line.text) {
            remarks::read(line, metadata)?;
        } else {
            body.read_line(&(line.text.replace('O', "o") + "$"), line.number, &mut metadata.source)?;
        }
    }
    metadata.extent = Some(Extent::UNKNOWN);
    Ok(body.finish())
}
