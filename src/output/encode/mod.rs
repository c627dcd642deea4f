//! The writer of each output format.
//!
//! `cells` and `statistics` write what they read from a snapshot, so they implement `FormatWriter` themselves. Every
//! other format shows a rectangle of cells, and implements the `Encoder` of `picture`, which aims the camera, paints
//! the frames and shares the encoding among threads. `screen` is no format: it draws frames with the characters of
//! `terminal` while a run is being watched.

pub(super) mod array;
pub(super) mod cells;
pub(super) mod gif;
pub(super) mod html;
pub(super) mod pdf;
pub(super) mod picture;
pub(super) mod png;
mod screen;
pub(super) mod statistics;
pub(super) mod svg;
pub(super) mod terminal;
pub(super) mod video;

pub use self::screen::Screen;
