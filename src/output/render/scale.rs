//! How large a cell is drawn.

use std::str::FromStr;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::FromPrimitive;

use crate::base::{Count, Error, Result};

/// The width and height in pixels that the default scale fills, if the cells are few enough.
pub(in crate::output) const COMFORTABLE_SIZE: (u64, u64) = (1024, 512);

/// The default scale zooms out so that no side has more pixels than this.
pub(in crate::output) const LONGEST_SIDE: u64 = 4096;

/// A window with a longer side than this is mostly empty space, with lines of life that are one pixel wide. It gets a
/// picture that a screen shows whole, since those lines would fade if the viewer shrank it.
const FAR_SIDE: u64 = 1 << 16;

/// The default scale draws a cell no larger than this.
const MAX_PIXELS_PER_CELL: u64 = 16;

/// Tiles may shrink to this share of a pixel. Beyond that, each tile takes more cells.
pub(in crate::output) const SMALLEST_SIDE: f64 = 0.75;

/// How large a cell is drawn. As text, `4` is four pixels a cell, `1.5` is three pixels for two cells, and `1/4` is four
/// cells a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// The whole pixels along a cell's side; 1 when zoomed out.
    pub(in crate::output) pixels: u32,
    /// Cells along a tile's side; 1 unless zoomed out.
    pub(in crate::output) span: Count,
    /// The pixels along a tile's side, if they are no whole number.
    pub(in crate::output) fraction: Option<f64>,
}

/// A fraction is always a finite number.
impl Eq for Scale {}

impl Scale {
    /// Each cell is a square of this many pixels on a side, at least 1.
    pub fn pixels_per_cell(pixels: u32) -> Self {
        Self { pixels: pixels.max(1), span: 1.into(), fraction: None }
    }

    /// Each pixel is shaded by a square of this many cells on a side, at least 1.
    pub fn cells_per_pixel(cells: impl Into<Count>) -> Self {
        Self { pixels: 1, span: cells.into().max(1.into()), fraction: None }
    }

    /// Any number of pixels along a cell's side. Unless it is whole, neighbouring cells differ in width by a pixel.
    ///
    /// ```
    /// assert_eq!(life::Scale::new(0.25)?, life::Scale::cells_per_pixel(4));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the number is not positive, or is 2^32 or more.
    pub fn new(pixels: f64) -> Result<Self> {
        let cells =
            |cells: f64| BigUint::from_f64(cells).map(Count).filter(|_| pixels > 0.0 && pixels <= u32::MAX.into());
        let refusal = || Error::usage(format!("a scale must be above 0 and below 2^32, not {pixels}"));
        if ((1.0 / pixels).round() * pixels - 1.0).abs() < 1e-12 {
            return cells((1.0 / pixels).round()).map(Self::cells_per_pixel).ok_or_else(refusal);
        }
        let span = (SMALLEST_SIDE / pixels).ceil();
        let fraction = Some(pixels * span).filter(|side| side.fract() != 0.0);
        Ok(Self { pixels: (pixels as u32).max(1), span: cells(span).ok_or_else(refusal)?, fraction })
    }

    pub(in crate::output) fn is_zoomed_out(&self) -> bool {
        self.span != 1
    }

    /// The pixels along a tile's side.
    pub(in crate::output) fn side(&self) -> f64 {
        self.fraction.unwrap_or(self.pixels.into())
    }

    /// The scale for a window of this many cells when none is asked for.
    pub(in crate::output) fn suiting(width: &Count, height: &Count) -> Self {
        Self::suiting_size(width, height, COMFORTABLE_SIZE)
    }

    /// As [`Scale::suiting`], for a picture that is comfortable at another size.
    pub(in crate::output) fn suiting_size(width: &Count, height: &Count, (across, down): (u64, u64)) -> Self {
        let longest = width.max(height);
        if *longest > LONGEST_SIDE.into() {
            let pixels = if *longest > FAR_SIDE.into() { across } else { LONGEST_SIDE };
            return Self::cells_per_pixel(Count(longest.0.div_ceil(&pixels.into())));
        }
        let fitting = |room: u64, cells: &Count| room / cells.at_most(LONGEST_SIDE).max(1);
        let pixels = fitting(across, width).min(fitting(down, height));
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
        let number = |text: &str| text.parse().map(|count: Count| count.to_f64()).ok().or(text.trim().parse().ok());
        let (pixels, cells) = text.trim().split_once('/').unwrap_or((text, "1"));
        // The cells under a pixel are kept exactly, since they may be too many for a float.
        let whole_cells = cells.parse::<Count>().ok().filter(|cells| pixels == "1" && !cells.is_zero());
        let any = || Self::new(number(pixels)? / number(cells)?).ok();
        whole_cells.map(Self::cells_per_pixel).or_else(any).ok_or_else(|| {
            let advice = "give pixels per cell, such as 4 or 1.5, or zoom out with 1/4";
            Error::usage(format!("{text:?} is not a scale: {advice}"))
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
        assert_eq!("0.2".parse::<Scale>().unwrap(), Scale::cells_per_pixel(5));
        assert_eq!("3/2".parse::<Scale>().unwrap().side(), 1.5);
        for text in ["0", "1/0", "nan", "inf", "1e-400", "-0.5", "-1", "", "2^32"] {
            assert!(text.parse::<Scale>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_default_scale_suits_the_size() {
        let cases =
            [(3, 3, "16"), (100, 100, "5"), (280, 100, "3"), (4096, 9, "1"), (9, 4097, "1/2"), (1 << 40, 1, "1/2^30")];
        for (width, height, scale) in cases {
            assert_eq!(Scale::suiting(&width.into(), &height.into()), scale.parse().unwrap());
        }
    }
}
