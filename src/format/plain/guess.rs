//! Telling apart the formats that nothing announces.

use super::{coordinates, dblife, grid, matrix};
use crate::base::{Cause, Error, Result};
use crate::format::common::lines::{Fit, Lines};
use crate::format::common::metadata::Metadata;
use crate::format::common::options::ReadAs;
use crate::format::rle;
use crate::pattern::store::Body;

type Reader = fn(Lines<'_>, &mut Metadata) -> Result<Body>;

/// How sure a format is that a text is its own, and its reader.
type Candidate = (fn(Lines<'_>) -> Fit, Reader);

const CANDIDATES: [Candidate; 5] = [
    (matrix::fit, matrix::read),
    (coordinates::fit, coordinates::read),
    (dblife::fit, dblife::read),
    (rle::fit_bare_row, rle::read_bare_row),
    (grid::fit, grid::read),
];

/// The reader of the format that fits best. A damaged one's is for its error, unless `has_error` already.
pub(in crate::format) fn reader(lines: Lines<'_>, has_error: bool) -> Result<Option<Reader>> {
    let fits = CANDIDATES.map(|(fit, _)| fit(lines.clone()));
    if let [Fit::Whole, Fit::Whole, ..] = fits {
        let message = "two columns of only 0 and 1 could be a matrix or a list of coordinates";
        return Err(Error::input(message).because(Cause::AmbiguousFormat));
    }
    let first = |wanted: Fit| fits.iter().position(|fit| *fit == wanted);
    Ok(first(Fit::Whole).or(first(Fit::Damaged).filter(|_| !has_error)).map(|at| CANDIDATES[at].1))
}

pub(in crate::format) fn read_as(format: ReadAs, lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    match format {
        ReadAs::Matrix => matrix::read(lines, metadata),
        ReadAs::Coordinates => coordinates::read(lines, metadata),
    }
}
