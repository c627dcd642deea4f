//! Text, from characters to glyphs in their places.
//!
//! The `typesetter` chooses a `font` for each character, has the words shaped and breaks them into lines. The result is
//! a `block` of lines, which holds each `glyph` with its outline, so that no format has to shape anything itself.
//!
//! Lengths are in ems unless a comment says otherwise, and y grows downwards.

mod block;
mod font;
mod glyph;
mod typesetter;

pub(in crate::output) use block::{Block, LINE_HEIGHT, Line};
pub use font::Font;
pub(in crate::output) use glyph::{Glyph, Segment};
pub(in crate::output) use typesetter::Typesetter;
