//! Text that has been set in lines.

use std::sync::Arc;

use super::glyph::Glyph;

/// The distance from one baseline to the next.
pub(in crate::output) const LINE_HEIGHT: f64 = 1.3;

/// The lines of one text.
#[derive(Clone, Default)]
pub(in crate::output) struct Block {
    pub lines: Vec<Line>,
    /// The pixels in an em.
    pub size: f64,
}

#[derive(Clone, Default)]
pub(in crate::output) struct Line {
    /// The characters in the order that they are read, with any spaces at which the line was broken.
    pub text: String,
    /// The glyphs from left to right.
    pub glyphs: Vec<PlacedGlyph>,
    pub width: f64,
    pub is_right_to_left: bool,
}

#[derive(Clone)]
pub(in crate::output) struct PlacedGlyph {
    pub glyph: Arc<Glyph>,
    /// Where its origin is, from the start of the baseline.
    pub x: f64,
    pub y: f64,
    /// The characters that it stands for. Where several glyphs share them, the first has them all.
    pub text: Arc<str>,
}

impl Block {
    /// The pixels across the longest line.
    pub fn width(&self) -> f64 {
        self.lines.iter().fold(0.0, |widest: f64, line| widest.max(line.width)) * self.size
    }

    /// The whole pixels that the lines take.
    pub fn height(&self) -> f64 {
        (self.lines.len() as f64 * LINE_HEIGHT * self.size).ceil()
    }
}
