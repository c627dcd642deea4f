//! Text that announces no format: matrices, coordinates, grids and David Bell's rows.
//!
//! Each of these formats says how well a text fits it, and `guess` picks the reader of the best. `table` splits rows
//! into fields for `matrix` and `coordinates`, and `json` finds those rows in nested lists.

mod coordinates;
mod dblife;
pub(super) mod grid;
pub(super) mod guess;
mod json;
mod matrix;
mod table;

use super::common::reader::{InputFormat, Recognition};

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "matrices, grids, coordinates, JSON",
    extensions: &["csv", "tsv", "json"],
    doubtful_extensions: &["txt"],
    recognition: Recognition::Content,
};
