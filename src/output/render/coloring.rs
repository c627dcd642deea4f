//! What a cell's colour tells: its state, its age, its trail or its last change.
//!
//! No colouring keeps a history of its own. A tile's palette index in one frame holds all that the next frame needs of
//! its past: under `Age`, for example, the index is the age.

use std::str::FromStr;

use crate::base::suggest::find_keyword;
use crate::base::{Error, Result};

/// Age stops counting at this many frames.
pub(super) const OLDEST: u8 = 30;

/// A trail fades over this many frames.
pub(super) const TRAIL: u8 = 24;

/// The palette indices of [`Coloring::Change`]; the first two are those of every colouring.
const DEAD: u8 = 0;
const ALIVE: u8 = 1;
const BORN: u8 = 2;
const DIED: u8 = 3;

/// What a cell's colour tells. All but `State` count in frames, which may be many generations apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Coloring {
    /// Its state.
    #[default]
    State,
    /// How long it has lived.
    Age,
    /// Whether it lives, or how long ago it did.
    Trail,
    /// Whether it was just born, has survived or has just died.
    Change,
}

impl Coloring {
    /// How many earlier frames can have a say in a frame's colours.
    pub(in crate::output) fn frames_remembered(self) -> u64 {
        match self {
            Self::State => 0,
            Self::Age => u64::from(OLDEST) - 1,
            Self::Trail => TRAIL.into(),
            Self::Change => 1,
        }
    }

    /// Turns `tiles` from 0 for dead and 1 for alive into palette indices, given those of the frame
    /// before. A first frame needs no such step, since 0 and 1 are indices for dead and alive in every colouring.
    pub(in crate::output) fn apply(self, tiles: &mut [u8], before: &[u8]) {
        fn update(tiles: &mut [u8], before: &[u8], next: impl Fn(bool, u8) -> u8) {
            tiles.iter_mut().zip(before).for_each(|(tile, &before)| *tile = next(*tile != DEAD, before));
        }
        match self {
            Self::State => {}
            Self::Age => update(tiles, before, |lives, age| if lives { OLDEST.min(age + 1) } else { DEAD }),
            // A trail's indices go from 2, for a cell that has just died, up to `TRAIL + 1`.
            Self::Trail => update(tiles, before, |lives, faded| match (lives, faded) {
                (true, _) => ALIVE,
                (false, 1..=TRAIL) => faded + 1,
                (false, _) => DEAD,
            }),
            Self::Change => update(tiles, before, |lives, before| match (matches!(before, ALIVE | BORN), lives) {
                (true, true) => ALIVE,
                (false, true) => BORN,
                (true, false) => DIED,
                (false, false) => DEAD,
            }),
        }
    }
}

impl FromStr for Coloring {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_keyword("colouring", text)
    }
}
