//! Text that announces no format: matrices, coordinates and grids, as people and their programs write them.
//!
//! One rule decides how such a text is read: a reading must explain the whole of it. Every way to read the text is
//! tried, and ends either with cells or with the line at which it stopped. `verdict` then takes the one reading that
//! explains the text, and refuses the text if none does or several do.
//!
//! ```text
//! table: delimited lines --+                         +--> matrix ------+
//! list: nested brackets ---+--> a Sheet of fields ---+                 +--> verdict
//! array: numpy's numbers --+                         +--> coordinates -+
//! grid: a mark for each cell ------------------------------------------+
//! ```
//!
//! The `splitter` cuts a table's lines into fields. `margins` explains the lines above and below the cells, `sizes` the
//! numbers among those lines, and `labels` the rows and columns that only name the others.

pub(super) mod array;
mod coordinates;
mod grid;
mod labels;
mod list;
mod margins;
mod matrix;
mod sheet;
mod sizes;
mod splitter;
mod table;
mod verdict;

use self::verdict::{Attempts, Reading};
use super::common::lines::Lines;
use super::common::metadata::Metadata;
use super::common::reader::{InputFormat, Recognition};
use super::{dblife, rle};
use crate::base::{Error, Result};
use crate::pattern::store::{Body, RunList};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "matrices, grids, coordinates, JSON",
    extensions: &["csv", "tsv", "json"],
    doubtful_extensions: &["txt"],
    recognition: Recognition::Content,
};

/// Reads a grid of the marks that the user gave, if the text is one. The marks may have been meant for an output alone.
pub(super) fn read_with_given_marks(lines: Lines<'_>, metadata: &mut Metadata) -> Option<Result<Body>> {
    let mut attempts = Attempts::default();
    grid::try_marks(lines, metadata.options.marks.as_ref()?, metadata, &mut attempts);
    attempts.has_reading().then(|| attempts.decide(metadata, || Error::input("this is no grid")).map(Body::Runs))
}

/// Reads the text in the one way that explains it. `unrecognised` is the error if no way finds even one row.
pub(super) fn read(lines: Lines<'_>, metadata: &mut Metadata, unrecognised: Error) -> Result<Body> {
    let mut attempts = Attempts::default();
    list::try_reading(lines.clone(), metadata, &mut attempts, read_strings);
    try_lines(lines, metadata, &mut attempts);
    attempts.decide(metadata, || unrecognised).map(Body::Runs)
}

/// Reads the strings of a list, such as `[".#.", "..#"]`, as if each were a line of a file.
fn read_strings(lines: Lines<'_>, metadata: &mut Metadata) -> Result<RunList> {
    let mut attempts = Attempts::default();
    if let Some(marks) = &metadata.options.marks {
        grid::try_marks(lines.clone(), marks, metadata, &mut attempts);
    }
    let first_line = lines.number;
    if !attempts.has_reading() {
        try_lines(lines, metadata, &mut attempts);
    }
    attempts.decide(metadata, || Error::input("these strings are no rows of cells").at_line(first_line))
}

/// Tries the readings in which a line is a row.
fn try_lines(lines: Lines<'_>, blank: &Metadata, attempts: &mut Attempts) {
    table::try_reading(lines.clone(), blank, attempts);
    grid::try_usual_marks(lines.clone(), blank, attempts);

    let rows = lines.clone().non_empty().count();
    let mut try_format = |what, read: fn(Lines<'_>, &mut Metadata) -> Result<RunList>| {
        let mut metadata = blank.clone();
        let runs = read(lines.clone(), &mut metadata);
        attempts.add(rows, runs.map(|runs| Reading::new(what, lines.number, runs, metadata)));
    };
    if dblife::is_dblife(lines.clone()) {
        try_format("rows with counts", dblife::read);
    }
    if rle::is_one_bare_line(lines.clone()) {
        try_format("RLE", rle::read_bare);
    }
}
