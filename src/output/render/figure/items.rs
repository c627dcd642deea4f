//! A figure as data: a list of shapes and text, in the order that they are drawn. Lengths are in pixels.
//!
//! This is all that a format sees, so the formats cannot disagree about where anything lies.

use std::sync::Arc;

use super::shape::{CellShape, Extent};
use crate::output::render::Canvas;
use crate::output::render::palette::Ink;
use crate::output::render::text::{Block, LINE_HEIGHT, Line};

/// How far below the top of a line its baseline is, in ems.
const BASELINE: f64 = 1.0;

/// One whole picture, on a ground of dead space.
pub(in crate::output) struct Figure {
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub(in crate::output) enum Item {
    /// A rectangle in the colour with this palette index.
    Rectangle(Area, u8),
    Cells(Tiling),
    Stroke(Stroke),
    Text(Text),
    /// Items that stay the same from frame to frame, measured from the corner of an area that they have to themselves.
    /// They are turned into pixels only once.
    Inset(Area, Arc<[Item]>),
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::output) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// A smooth line through some points, with round joins and ends.
#[derive(Clone)]
pub(in crate::output) struct Stroke {
    pub points: Vec<(f64, f64)>,
    pub width: f64,
    pub ink: Ink,
}

/// Lines of text, each with the left end of its baseline.
#[derive(Clone)]
pub(in crate::output) struct Text {
    pub lines: Vec<(Line, (f64, f64))>,
    /// The pixels in an em.
    pub size: f64,
}

/// The cells of one panel, and where and how they are drawn.
#[derive(Clone)]
pub(in crate::output) struct Tiling {
    pub tiles: Arc<Canvas>,
    pub shape: CellShape,
    /// The part of the figure that is drawn on.
    pub area: Area,
    /// The middle of the top left tile, within that area.
    pub origin: (f64, f64),
    pub side: f64,
    /// Whether a triangle in the top left tile is upside down.
    pub is_odd: bool,
    pub is_zoomed_out: bool,
    /// The colour of a line one pixel wide along each tile's edge, if there is one.
    pub grid: Option<u8>,
}

impl Area {
    /// The pixels between these edges, which are whole numbers. Whatever lies before the figure is left out.
    pub fn between([left, top, right, bottom]: Extent) -> Self {
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge as usize);
        Self { left, top, width: right.saturating_sub(left), height: bottom.saturating_sub(top) }
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }
}

impl Text {
    /// A block whose lines are centred on `middle`, but start as if they were at least `least_width` wide.
    pub fn centered(block: Block, middle: f64, top: f64, least_width: f64) -> Self {
        let size = block.size;
        let placed = |(number, line): (usize, Line)| {
            let left = middle - (line.width * size).max(least_width) / 2.0;
            // Letters are sharpest if their baseline lies between two rows of pixels.
            (line, (left, (top + (number as f64 * LINE_HEIGHT + BASELINE) * size).round()))
        };
        Self { lines: block.lines.into_iter().enumerate().map(placed).collect(), size }
    }

    /// A short block that starts at `left`, and whose first line has `level` halfway up its digits.
    pub fn beside(block: Block, left: f64, level: f64) -> Self {
        const HALF_DIGIT: f64 = 0.365;
        let middle = left + block.width() / 2.0;
        let top = level + (HALF_DIGIT - BASELINE) * block.size;
        Self::centered(block, middle, top, 0.0)
    }
}

impl Tiling {
    /// The radius of a disc, as a share of a tile's side. Discs that are large enough leave a gap between them.
    pub fn radius(&self) -> f64 {
        if self.side > 4.0 { 0.46 - f64::from(u8::from(self.grid.is_some())) * 0.5 / self.side } else { 0.5 }
    }

    /// Whether a tile is upside down, as every other triangle is.
    pub fn is_flipped(&self, column: usize, row: usize) -> bool {
        self.shape == CellShape::Triangle && ((column + row) % 2 == 1) != self.is_odd
    }
}
