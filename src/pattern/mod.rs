//! Cells apart from any engine.

pub(crate) mod compare;
mod configuration;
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
