//! Pattern files, with a module for each format.
//!
//! `read` goes from bytes (`input`) through text (`crate::base::text`) and the choice of a format
//! (`detect`, or else `guess`) to that format's reader, which gives the cells and fills in the `metadata`.

pub(crate) mod apgcode;
mod archive;
mod coordinates;
mod dblife;
mod detect;
mod document;
pub(crate) mod folders;
mod grid;
mod guess;
mod input;
mod json;
mod life_1;
mod limits;
mod lines;
mod listing;
mod macrocell;
mod marks;
mod matrix;
mod mcell;
mod metadata;
mod notes;
mod npy;
mod number;
mod open;
mod options;
mod own_rule;
mod picture;
mod plaintext;
mod prose;
mod read;
mod rle;
mod table;
#[cfg(test)]
mod tests;
mod unordered;
mod write;

pub(crate) use document::{Document, RuleTraits};
pub use folders::{check_stdin_once, expand_folders};
pub use marks::Marks;
pub use options::{ReadAs, ReadOptions};
pub(crate) use picture::dead_color_tag;
pub use write::PatternFormat;
