//! The symmetries that a random start can have.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::base::geometry::transform::{ANTIDIAGONAL, DIAGONAL, FLIP_X, FLIP_Y, HALF, QUARTER, SAME, THREE_QUARTERS};
use crate::base::geometry::{Rect, Transform};
use crate::base::suggest::find_named;
use crate::base::{Error, Result};

/// What a symmetry asks of the length of a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Any,
    Odd,
    Even,
}

impl Side {
    fn longest_within(self, length: i64) -> i64 {
        let fits = self == Self::Any || (self == Self::Odd) == (length % 2 == 1);
        if fits { length } else { (length - 1).max(0) }
    }
}

/// A group of rotations and reflections that leave a [`Soup`](crate::Soup) as it is, by Catagolue's
/// name for it. The last digit says whether the centre is a cell (1), the middle of an edge (2) or
/// a corner (4).
///
/// ```
/// use life::{Soup, Symmetry};
///
/// let symmetry: Symmetry = "D8_1".parse()?;
/// let (width, height) = symmetry.soup_size();
/// let soup = Soup::new(7, width, height).symmetry(symmetry);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    name: &'static str,
    transforms: &'static [Transform],
    width: Side,
    height: Side,
}

const fn group(name: &'static str, transforms: &'static [Transform], width: Side, height: Side) -> Symmetry {
    Symmetry { name, transforms, width, height }
}

const GROUPS: [Symmetry; 16] = {
    use Side::{Any, Even, Odd};
    const C4: &[Transform] = &[SAME, QUARTER, HALF, THREE_QUARTERS];
    const D4_PLUS: &[Transform] = &[SAME, HALF, FLIP_X, FLIP_Y];
    const D4_CROSS: &[Transform] = &[SAME, HALF, DIAGONAL, ANTIDIAGONAL];
    [
        group("C1", &[SAME], Any, Any),
        group("C2_1", &[SAME, HALF], Odd, Odd),
        group("C2_2", &[SAME, HALF], Even, Odd),
        group("C2_4", &[SAME, HALF], Even, Even),
        group("C4_1", C4, Odd, Odd),
        group("C4_4", C4, Even, Even),
        group("D2_+1", &[SAME, FLIP_Y], Any, Odd),
        group("D2_+2", &[SAME, FLIP_Y], Any, Even),
        group("D2_x", &[SAME, DIAGONAL], Any, Any),
        group("D4_+1", D4_PLUS, Odd, Odd),
        group("D4_+2", D4_PLUS, Even, Odd),
        group("D4_+4", D4_PLUS, Even, Even),
        group("D4_x1", D4_CROSS, Odd, Odd),
        group("D4_x4", D4_CROSS, Even, Even),
        group("D8_1", &Transform::SQUARE, Odd, Odd),
        group("D8_4", &Transform::SQUARE, Even, Even),
    ]
};

impl Symmetry {
    /// Every symmetry, from `C1` to `D8_4`.
    pub fn all() -> impl Iterator<Item = Self> {
        GROUPS.into_iter()
    }

    /// The usual width and height of a soup with this symmetry: 16x16 cells and their images.
    pub fn soup_size(&self) -> (u64, u64) {
        let (width, height) = match self.transforms {
            [_] | [_, DIAGONAL] => (16, 16),
            [_, _] => (16, 32),
            _ => (32, 32),
        };
        let area = self.area_within(width, height);
        (area.width() as u64, area.height() as u64)
    }

    pub(crate) fn transforms(&self) -> &'static [Transform] {
        self.transforms
    }

    /// The largest centred area, of at most this size, that can have the symmetry.
    pub(crate) fn area_within(&self, width: i64, height: i64) -> Rect {
        let swaps_axes = self.transforms.iter().any(|transform| transform.transposes());
        let (width, height) = if swaps_axes { (width.min(height), width.min(height)) } else { (width, height) };
        Rect::centered(self.width.longest_within(width), self.height.longest_within(height))
    }
}

impl Default for Symmetry {
    /// `C1`, which is no symmetry at all.
    fn default() -> Self {
        GROUPS[0]
    }
}

impl Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_named("symmetry", text, &GROUPS, |group| group.name).map_err(Error::input)
    }
}
