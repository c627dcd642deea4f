//! The built-in sets of colours.

use std::str::FromStr;

use super::Color;
use crate::base::suggest::find_named;
use crate::base::{Error, Result};

/// A set of colours, found by its name: `coral` (the default), `classic`, `colorblind` and others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(super) dead: Color,
    pub(super) alive: Color,
    /// Cells that were just born.
    pub(super) young: Color,
    /// Cells that have lived long.
    pub(super) old: Color,
    /// What life leaves behind: trails, deaths and dying states.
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

    /// What `parse` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The colours in a few words.
    pub fn description(&self) -> &'static str {
        self.description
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
