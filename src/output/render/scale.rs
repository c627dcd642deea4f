//! How large a cell is drawn.

use std::str::FromStr;

use num_integer::Integer;

use crate::base::{Count, Error, Result};

/// The width and height in pixels that the default scale fills, if the cells are few enough.
const COMFORTABLE_WIDTH: u64 = 1024;
const COMFORTABLE_HEIGHT: u64 = 512;

/// The default scale zooms out so that no side has more pixels than this.
const LONGEST_SIDE: u64 = 4096;

/// The default scale draws a cell no larger than this.
const MAX_PIXELS_PER_CELL: u64 = 16;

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

    /// The scale for a window of this many cells when none is asked for.
    pub(in crate::output) fn suiting(width: &Count, height: &Count) -> Self {
        let longest = width.max(height);
        if *longest > LONGEST_SIDE.into() {
            return Self::cells_per_pixel(Count(longest.0.div_ceil(&LONGEST_SIDE.into())));
        }
        let fitting = |room: u64, cells: &Count| room / cells.at_most(LONGEST_SIDE).max(1);
        let pixels = fitting(COMFORTABLE_WIDTH, width).min(fitting(COMFORTABLE_HEIGHT, height));
        Self::pixels_per_cell(pixels.min(MAX_PIXELS_PER_CELL) as u32)
    }

    /// The tiles along a side of this many cells.
    pub(in crate::output) fn tiles(&self, cells: &Count) -> Count {
        Count(cells.0.div_ceil(&self.span.0)).max(1.into())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_scales() {
        assert_eq!("4".parse::<Scale>().unwrap(), Scale::pixels_per_cell(4));
        assert_eq!("1/2^10".parse::<Scale>().unwrap(), Scale::cells_per_pixel(1024));
        for text in ["0", "1/0", "2/3", "0.5", "-1", "", "2^32"] {
            assert!(text.parse::<Scale>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_default_scale_suits_the_size() {
        let cases =
            [(3, 3, "16"), (100, 100, "5"), (280, 100, "3"), (4096, 9, "1"), (9, 4097, "1/2"), (1 << 40, 1, "1/2^28")];
        for (width, height, scale) in cases {
            assert_eq!(Scale::suiting(&width.into(), &height.into()), scale.parse().unwrap());
        }
    }
}
