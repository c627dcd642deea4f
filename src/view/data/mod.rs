//! Outputs that are not pictures.

mod stills;
mod summary;
mod table;
mod text;

pub(super) use stills::Stills;
pub(super) use table::Table;

use std::fmt::Display;

/// A number of any size as JSON, which serde's would not be beyond 64 bits.
fn number_or_null(number: Option<impl Display>) -> String {
    number.map_or_else(|| "null".to_owned(), |number| number.to_string())
}
