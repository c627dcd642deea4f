//! Colours, and the steps between them.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::base::{Error, Result};

/// A colour in sRGB. As text, any opaque colour of CSS, such as `#ff756b` or `navy`; the `#` may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub(in crate::output) [u8; 3]);

impl Color {
    /// A colour from its channels.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue])
    }

    pub(super) const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self::rgb(red, green, blue)
    }

    /// The colour `part` of the way to `other`.
    pub(super) fn toward(self, other: Self, part: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * part).round() as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }

    /// The colour `part` of the way along two or more evenly spaced `stops`.
    pub(super) fn along(stops: &[Self], part: f32) -> Self {
        let place = part * (stops.len() - 1) as f32;
        let before = (place as usize).min(stops.len() - 2);
        stops[before].toward(stops[before + 1], place - before as f32)
    }

    /// Brightness from 0 to 1, with the weights of BT.601.
    pub(in crate::output) fn luma(self) -> f32 {
        let [red, green, blue] = self.0.map(f32::from);
        (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
    }
}

impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([red, green, blue, u8::MAX]) => Ok(Self::rgb(red, green, blue)),
            _ => Err(Error::usage(format!("{text:?} is not an opaque colour such as '#ff756b', f76 or navy"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in ["#00ff00", "00FF00", "#0f0", "Lime"] {
            assert_eq!(text.parse::<Color>().unwrap().to_string(), "#00ff00");
        }
        for text in ["", "#", "#12345", "#ggg", "+12", "éé"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }
}
