//! Colours, the built-in themes, and the shades that a theme gives to ages, trails and states.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::base::suggest::find_named;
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

    /// The brightness from 0 to 1, with the weights of BT.601.
    pub(in crate::output) fn luma(self) -> f32 {
        let [red, green, blue] = self.0.map(f32::from);
        (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
    }

    pub(in crate::output) fn is_dark(self) -> bool {
        self.luma() < 0.5
    }

    /// White for a dark colour, and black for a light one. Lines and text stand out by moving towards it.
    pub(in crate::output) fn opposite_extreme(self) -> Self {
        Self::hex(if self.is_dark() { 0xffffff } else { 0x000000 })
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

/// A set of colours, found by its name: `coral` (the default), `classic`, `colorblind` and others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(super) dead: Color,
    pub(super) alive: Color,
    /// The colour of cells that were just born.
    pub(super) young: Color,
    /// The colour of cells that have lived long.
    pub(super) old: Color,
    /// The colour of what life leaves behind: trails, deaths and dying states.
    pub(super) dying_color: Color,
}

const fn theme(
    name: &'static str,
    description: &'static str,
    [dead, alive, young, old, dying_color]: [u32; 5],
) -> Theme {
    Theme {
        name,
        description,
        dead: Color::hex(dead),
        alive: Color::hex(alive),
        young: Color::hex(young),
        old: Color::hex(old),
        dying_color: Color::hex(dying_color),
    }
}

/// Every theme, the default first.
const THEMES: [Theme; 8] = [
    theme("coral", "Coral on charcoal", [0x181818, 0xff756b, 0xffe8a3, 0x8f6bdc, 0x7d3f98]),
    theme("classic", "Black on white, for print", [0xffffff, 0x000000, 0x1f9d55, 0x2457c5, 0xf2928c]),
    theme("mono", "Light grey on black, without any hue", [0x000000, 0xcccccc, 0xffffff, 0x707070, 0x555555]),
    theme("paper", "Blue ink on cream", [0xf7f1e3, 0x24407a, 0x2a9d8f, 0x9c3848, 0xe0a868]),
    theme("ocean", "Turquoise on deep blue", [0x0a1a2f, 0x4fe0d0, 0xf2fffb, 0x4a78e8, 0x2558b0]),
    theme("forest", "Leaf green on dark moss", [0x101a14, 0x8fd65c, 0xf4ffc9, 0xc98536, 0x2a7060]),
    theme("amber", "Amber on black, like an old terminal", [0x120c04, 0xffb000, 0xfff4cf, 0xd1491f, 0x93300f]),
    // Okabe and Ito's orange, sky blue and blue, which also differ in brightness.
    theme(
        "colorblind",
        "Orange and blue, safe for colour-blind readers",
        [0x101010, 0xe69f00, 0xffffff, 0x56b4e9, 0x0072b2],
    ),
];

impl Theme {
    /// Every theme, the default first.
    ///
    /// ```
    /// assert_eq!(life::Theme::all().next().map(|theme| theme.name()), Some("coral"));
    /// ```
    pub fn all() -> impl Iterator<Item = Self> {
        THEMES.into_iter()
    }

    /// The name that the theme is parsed from.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The colours in a few words.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// The colour of an age from 1 to `oldest`. Most cells die young, so the first few ages get most of the range.
    pub(super) fn aged(&self, age: u8, oldest: u8) -> Color {
        Color::along(&[self.young, self.alive, self.old], f32::from(age).ln() / f32::from(oldest).ln())
    }

    /// The colour of a dying state, from 2 up, in a Generations rule. The states fade from live towards dead.
    pub(super) fn dying(&self, state: usize, states: usize) -> Color {
        let stops =
            [self.alive.toward(self.dying_color, 0.45), self.dying_color, self.dying_color.toward(self.dead, 0.8)];
        Color::along(&stops, (state as f32 - 1.5) / (states - 2) as f32)
    }

    /// The colour of a state from 2 up, in a rule whose states have no order. The first three get the theme's own
    /// colours. The others get hues that are a golden angle apart, in groups of five with different darkness.
    pub(super) fn distinct(&self, state: usize) -> Color {
        const WHEEL: [u32; 7] = [0xf05050, 0xe8d040, 0x50d060, 0x40d0e0, 0x6078ff, 0xe060e0, 0xf05050];
        const GOLDEN_TURN: f32 = 0.381_966;
        [self.old, self.young, self.dying_color].get(state - 2).copied().unwrap_or_else(|| {
            let hue = Color::along(&WHEEL.map(Color::hex), (state as f32 * GOLDEN_TURN + 0.45).fract());
            hue.toward(Color::rgb(0, 0, 0), [0.0, 0.2, 0.4][(state - 5) / 5 % 3])
        })
    }
}

impl Default for Theme {
    fn default() -> Self {
        THEMES[0]
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_named("theme", text, &THEMES, Self::name)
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
