//! What the states of von Neumann's automaton mean, in Golly's numbering.

use crate::rule::State;

/// Quarter turns to the left from east.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Direction(pub u8);

impl Direction {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn turned_left(self, quarters: u8) -> Self {
        Self((self.0 + quarters) % 4)
    }

    pub fn opposite(self) -> Self {
        self.turned_left(2)
    }

    pub fn is_vertical(self) -> bool {
        self.0 % 2 == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Ordinary,
    Special,
}

/// A transmission state, which passes a pulse on to the cell that it points at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Arrow {
    pub kind: Kind,
    pub heading: Direction,
    pub is_excited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Ground,
    /// Under construction. The number's binary digits are the pulses and pauses received so far.
    Sensitized(u8),
    Arrow(Arrow),
    /// The AND of its inputs, two generations later.
    Confluent {
        is_excited: bool,
        is_excited_next: bool,
    },
    /// A confluent cell that passes a pulse along one axis or both.
    Crossing {
        horizontal: bool,
        vertical: bool,
    },
}

impl Cell {
    pub const QUIET_CONFLUENT: Self = Self::Confluent { is_excited: false, is_excited_next: false };

    pub fn arrow(kind: Kind, heading: Direction, is_excited: bool) -> Self {
        Self::Arrow(Arrow { kind, heading, is_excited })
    }

    pub fn from_state(state: State) -> Self {
        match state {
            0 => Self::Ground,
            1..=8 => Self::Sensitized(state),
            9..=24 => {
                let kind = if state < 17 { Kind::Ordinary } else { Kind::Special };
                Self::arrow(kind, Direction((state - 9) % 4), (state - 9) & 4 != 0)
            }
            25..=28 => Self::Confluent { is_excited: (state - 25) & 2 != 0, is_excited_next: (state - 25) & 1 != 0 },
            _ => Self::Crossing { horizontal: (state - 28) & 1 != 0, vertical: (state - 28) & 2 != 0 },
        }
    }

    pub fn state(self) -> State {
        match self {
            Self::Ground => 0,
            Self::Sensitized(received) => received,
            Self::Arrow(Arrow { kind, heading, is_excited }) => {
                9 + 8 * State::from(kind == Kind::Special) + 4 * State::from(is_excited) + heading.0
            }
            Self::Confluent { is_excited, is_excited_next } => {
                25 + 2 * State::from(is_excited) + State::from(is_excited_next)
            }
            Self::Crossing { horizontal: false, vertical: false } => Self::QUIET_CONFLUENT.state(),
            Self::Crossing { horizontal, vertical } => 28 + 2 * State::from(vertical) + State::from(horizontal),
        }
    }
}
