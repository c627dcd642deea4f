//! David Bell's format: plaintext with counts, as in `12.3O`.

use crate::base::Result;
use crate::format::common::lines::{Fit, Lines};
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::rle::body::{BodyReader, Dialect};
use crate::pattern::store::Body;

pub(in crate::format) fn fit(lines: Lines<'_>) -> Fit {
    let mut rows = lines.non_empty().map(|line| line.text).filter(|text| !text.starts_with(['!', '#'])).peekable();
    let is_row = |row: &str| {
        row.bytes().all(|byte| b"0123456789.O".contains(&byte)) && row.ends_with(['.', 'O']) && !row.starts_with('0')
    };
    let (mut has_count, mut has_life) = (false, false);
    let are_rows = rows.all(|row| {
        has_count |= row.contains(|letter: char| letter.is_ascii_digit());
        has_life |= row.contains('O');
        is_row(row)
    });
    if are_rows && has_count && has_life { Fit::Whole } else { Fit::No }
}

pub(in crate::format) fn read(lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    let mut body = BodyReader::new(Dialect::Rle);
    for line in lines.skip_while(|line| line.text.is_empty()) {
        if line.text.starts_with(['!', '#']) {
            metadata.add_note(line.text);
        } else {
            body.read_line(&(line.text.replace('O', "o") + "$"), line.number, &mut metadata.source)?;
        }
    }
    metadata.extent = Some(Extent::UNKNOWN);
    Ok(Body::Runs(body.finish()))
}
