//! How large a cell is drawn.

use std::str::FromStr;

use num_integer::Integer;

use crate::base::{Count, Error, Result};

/// How large a cell is drawn. As text, `4` is four pixels a cell and `1/4` is four cells a pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scale {
    /// Pixels along a cell's side; 1 when zoomed out.
    pub(in crate::output) pixels: u32,
    /// Cells along a pixel's side; 1 unless zoomed out.
    pub(in crate::output) span: Count,
}

impl Scale {
    /// Each cell is a square of this many pixels on a side, at least 1.
    pub fn pixels_per_cell(pixels: u32) -> Self {
        Self { pixels: pixels.max(1), span: 1.into() }
    }

    /// Each pixel is shaded by a square of this many cells on a side, at least 1.
    pub fn cells_per_pixel(cells: impl Into<Count>) -> Self {
        Self { pixels: 1, span: cells.into().max(1.into()) }
    }

    pub(in crate::output) fn is_zoomed_out(&self) -> bool {
        self.span != 1
    }
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let positive = |text: &str| text.parse::<Count>().ok().filter(|count| !count.is_zero());
        let scale = match text.trim().strip_prefix("1/") {
            Some(cells) => positive(cells).map(Self::cells_per_pixel),
            None => positive(text).and_then(|pixels| pixels.to_u64()?.try_into().ok()).map(Self::pixels_per_cell),
        };
        scale.ok_or_else(|| {
            Error::usage(format!("{text:?} is not a scale: give pixels per cell, such as 4, or zoom out with 1/4"))
        })
    }
}

/// The size that the default scale fills, and the most it lets a side be.
const COMFORTABLE: (u64, u64) = (1024, 512);

const LONGEST_SIDE: u64 = 4096;

const MAX_PIXELS_PER_CELL: u64 = 16;

impl Scale {
    /// The scale for a window of this many cells when none is asked for.
    pub(in crate::output) fn suiting(width: &Count, height: &Count) -> Self {
        let longest = width.max(height);
        if *longest > LONGEST_SIDE.into() {
            return Self::cells_per_pixel(Count(longest.0.div_ceil(&LONGEST_SIDE.into())));
        }
        let fitting = |room: u64, cells: &Count| room / cells.at_most(LONGEST_SIDE).max(1);
        let pixels = fitting(COMFORTABLE.0, width).min(fitting(COMFORTABLE.1, height));
        Self::pixels_per_cell(pixels.min(MAX_PIXELS_PER_CELL) as u32)
    }

    /// The tiles along a side of this many cells.
    pub(in crate::output) fn tiles(&self, cells: &Count) -> Count {
        Count(cells.0.div_ceil(&self.span.0)).max(1.into())
    }
}
