//! The neighbourhoods of range 1.

use super::MOORE;
use super::lattice::Lattice;
use crate::base::geometry::Point;

/// Which of the adjacent cells are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighborhood {
    Moore,
    /// A hexagonal grid, sheared to fit the square one: no north-east or south-west.
    Hexagonal,
    VonNeumann,
    /// The cells to the left and the right.
    Row,
    /// The three cells above, from which a Wolfram rule draws its next row.
    RowAbove,
}

impl Neighborhood {
    pub fn lattice(self) -> Lattice {
        if self == Self::Hexagonal { Lattice::Hexagonal } else { Lattice::Square }
    }

    /// The neighbours, in reading order.
    pub fn offsets(self) -> &'static [Point] {
        match self {
            Self::Moore => &MOORE,
            Self::Hexagonal => const { &[MOORE[0], MOORE[1], MOORE[3], MOORE[4], MOORE[6], MOORE[7]] },
            Self::VonNeumann => const { &[MOORE[1], MOORE[3], MOORE[4], MOORE[6]] },
            Self::Row => const { &[MOORE[3], MOORE[4]] },
            Self::RowAbove => const { &[MOORE[0], MOORE[1], MOORE[2]] },
        }
    }
}
