//! What the formats share. Nothing here imports a format.
//!
//! `reader` says what a format provides so that it can be read. A reader takes numbered `lines` and the user's
//! `options`, parses `number`s and `marks`, and records all that is not a cell in the `metadata`, with `remarks`
//! for the words around rows of cells. If its cells may come
//! in any order, it gathers them in `unordered`. `writer` has what every writer is given and how it lists the cells,
//! `progress` reports how far it has come, and `notes` spells a pattern's name, author and comments.

pub(super) mod lines;
pub(super) mod marks;
pub(super) mod metadata;
pub(super) mod notes;
pub(super) mod number;
pub(super) mod options;
pub(super) mod progress;
pub(super) mod reader;
pub(super) mod remarks;
pub(super) mod unordered;
pub(super) mod writer;
