//! Pattern files, with a module for each format.
//!
//! `input` turns a path or a name into bytes, and `read` turns those into a pattern. A binary format is known by its
//! first bytes. Anything else is decoded as text, in which `detect` looks for a format that announces itself; text that
//! announces none goes to `plain`. `own_rule` handles a rule's table that comes with the pattern. `write` goes the
//! other way, and `common` has what the formats share.
//!
//! To read a new format, write a module with an [`InputFormat`], and add that to [`INPUT_FORMATS`].

pub(crate) mod apgcode;
pub(crate) mod collection;
mod common;
mod dblife;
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
pub(crate) use common::progress::WriteProgress;
pub(crate) use common::writer::{Document, RuleTraits};
pub use input::folders::{check_stdin_once, expand_folders};
pub(crate) use macrocell::write_canonical as write_canonical_macrocell;
pub(crate) use picture::{PictureRecord, WholePicture, dead_color_tag};
pub use write::PatternFormat;

use self::common::reader::InputFormat;

/// Every format that is read, in the order in which an error lists them.
const INPUT_FORMATS: &[InputFormat] = &[
    rle::FORMAT,
    plaintext::FORMAT,
    life_1::FORMAT,
    macrocell::FORMAT,
    mcell::FORMAT,
    apgcode::FORMAT,
    plain::FORMAT,
    npy::FORMAT,
    picture::FORMAT,
];
