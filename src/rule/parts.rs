//! The parts that several families of rules and the rule files share: neighbourhoods of range 1, decay, and colours.

use super::{Lattice, MOORE, State};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Error, Result};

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

/// The next state of `cell` under a rule that decays as Generations rules do, and has this many `states`.
///
/// `lives` is told whether the cell is alive, and says whether it is alive next. A live cell that does not survive goes
/// through each further state in turn and then to 0, whatever its neighbours, so `lives` is not asked about it.
pub(super) fn next_with_decay(cell: State, states: usize, lives: impl FnOnce(bool) -> bool) -> State {
    if cell <= 1 && lives(cell == 1) {
        1
    } else if cell == 0 || usize::from(cell) + 1 >= states {
        0
    } else {
        cell + 1
    }
}

/// The red, green and blue of a colour written `0xrrggbb`.
pub(super) fn rgb(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

/// Reads a rule's number of states, from a notation or a rule file.
pub(super) fn parse_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::input(format!("the number of states must be from 2 to 256, not {}", excerpt(text))))
}
