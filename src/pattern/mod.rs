//! Cells apart from any engine.
//!
//! A [`Pattern`] is cells at a place and a generation, together with what its file said about them (`source`). It may
//! name a rule and a board, but has not looked them up. A [`Configuration`] is a pattern whose rule and board are
//! resolved into a `Universe` and checked against the cells; everything that runs starts from one. An [`Editor`] turns,
//! cuts and joins cells, and a [`Comparison`] finds where two patterns differ.
//!
//! `store` has the ways in which cells are kept. New patterns come from `soup` (random starts), `library` (the built-in
//! ones) and `lettering` (words), and `names` has the common names of objects.

mod carried_rule;
pub(crate) mod compare;
mod configuration;
pub(crate) mod doubt;
pub(crate) mod edit;
#[cfg(test)]
mod edit_tests;
pub(crate) mod lettering;
pub(crate) mod library;
pub(crate) mod names;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod pattern;
mod soup;
pub(crate) mod source;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod tests;
mod universe;

pub use compare::{Comparison, Difference};
pub use configuration::Configuration;
pub use edit::{Editor, Flip, Paste, Rotation};
pub use library::BuiltinPattern;
pub use pattern::Pattern;
pub(crate) use pattern::{MAX_LISTED_CELLS, list_cells};
pub use soup::{Soup, Symmetry};
pub(crate) use universe::Universe;
