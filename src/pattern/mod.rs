//! Cells apart from any engine.

pub(crate) mod births;
pub(crate) mod body;
pub(crate) mod cells;
pub(crate) mod compare;
mod configuration;
pub(crate) mod edit;
#[cfg(test)]
mod edit_tests;
mod hashsoup;
pub(crate) mod lettering;
pub(crate) mod library;
pub(crate) mod names;
#[expect(clippy::module_inception, reason = "the file holds the type that the module is named for")]
mod pattern;
pub(crate) mod raster;
pub(crate) mod run;
pub(crate) mod run_list;
pub(crate) mod shade;
mod soup;
pub(crate) mod source;
pub(crate) mod symmetry;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tree;
mod universe;

pub use compare::{Comparison, Difference};
pub use configuration::Configuration;
pub use edit::{Editor, Flip, Paste, Rotation};
pub use library::BuiltinPattern;
pub use pattern::Pattern;
pub(crate) use pattern::{MAX_LISTED_CELLS, list_cells};
pub use soup::Soup;
pub use symmetry::Symmetry;
pub(crate) use universe::Universe;
