//! Where a pattern's bytes come from.
//!
//! `open` has the methods of `Pattern` that take a path, a name or a text, and decides what a name means. `folders`
//! lists and searches the pattern files below a folder. `bytes` reads a file or standard input within the size limit
//! and unpacks gzip, and `archive` takes a pattern and its rule out of a zip archive.

pub(super) mod archive;
pub(super) mod bytes;
pub(crate) mod folders;
mod open;
