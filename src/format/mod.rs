//! Pattern files, with a module for each format.
//!
//! `read` goes from bytes (`input`) through text (`crate::base::text`) and the choice of a format
//! (`detect`, or else `guess`) to that format's reader, which gives the cells and fills in the `metadata`.

pub(crate) mod apgcode;
mod common;
mod detect;
pub(crate) mod input;
mod life_1;
mod macrocell;
mod mcell;
mod npy;
mod own_rule;
mod picture;
mod plain;
mod plaintext;
mod read;
mod rle;
#[cfg(test)]
mod tests;
mod write;

pub use common::marks::Marks;
pub use common::options::{ReadAs, ReadOptions};
pub(crate) use common::writer::{Document, RuleTraits};
pub use input::folders::{check_stdin_once, expand_folders};
pub(crate) use picture::dead_color_tag;
pub use write::PatternFormat;
