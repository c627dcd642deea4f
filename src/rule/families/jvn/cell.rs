//! What the states of von Neumann's automaton mean, and the signals that reach a cell from the four around it.
//!
//! | Golly's states | cell |
//! | --- | --- |
//! | 0 | ground |
//! | 1 to 8 | sensitized |
//! | 9 to 24 | arrows: eight ordinary and eight special, each four quiet and then four excited |
//! | 25 to 28 | confluent |
//! | 29 to 31 | crossings, which only the variants of 32 states have |

use crate::rule::State;

/// A direction, as the number of quarter turns to the left from east.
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
    /// It passes on a pulse two generations after all its inputs have brought one.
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

/// The four cells around a cell, indexed by the [`Direction`] in which they lie.
pub(super) struct Neighbors([Cell; 4]);

impl Neighbors {
    /// `states` are in reading order.
    pub fn new(states: &[State]) -> Self {
        Self([2, 0, 1, 3].map(|place| Cell::from_state(states[place])))
    }

    pub fn at(&self, side: Direction) -> Cell {
        self.0[usize::from(side.0)]
    }

    /// The arrows that point at the cell, in the order of their headings.
    pub fn inputs(&self) -> impl Iterator<Item = Arrow> {
        Direction::ALL.into_iter().filter_map(|heading| match self.at(heading.opposite()) {
            Cell::Arrow(arrow) if arrow.heading == heading => Some(arrow),
            _ => None,
        })
    }

    pub fn ordinary_inputs(&self) -> impl Iterator<Item = Arrow> {
        self.inputs().filter(|input| input.kind == Kind::Ordinary)
    }

    /// The sides with an arrow that does not point at the cell, and so can take a pulse from it.
    pub fn outputs(&self) -> impl Iterator<Item = Direction> {
        let is_output =
            |&side: &Direction| matches!(self.at(side), Cell::Arrow(arrow) if arrow.heading != side.opposite());
        Direction::ALL.into_iter().filter(is_output)
    }

    /// Whether an excited arrow of this kind points at the cell.
    pub fn has_pulse(&self, kind: Kind) -> bool {
        self.inputs().any(|input| input.kind == kind && input.is_excited)
    }

    /// Whether a pulse reaches `arrow` from a confluent cell or an arrow of its kind, on any side but its front.
    pub fn excites(&self, arrow: Arrow) -> bool {
        Direction::ALL.into_iter().filter(|&side| side != arrow.heading).any(|side| match self.at(side) {
            Cell::Arrow(other) => other == Arrow { kind: arrow.kind, heading: side.opposite(), is_excited: true },
            Cell::Confluent { is_excited, .. } => is_excited,
            Cell::Crossing { vertical, .. } if side.is_vertical() => vertical,
            Cell::Crossing { horizontal, .. } => horizontal,
            Cell::Ground | Cell::Sensitized(_) => false,
        })
    }

    /// Whether there are ordinary inputs, and all are excited.
    pub fn excites_confluent(&self) -> bool {
        self.has_pulse(Kind::Ordinary) && self.ordinary_inputs().all(|input| input.is_excited)
    }

    /// A crossing with the ordinary pulses that arrive.
    pub fn crossing(&self) -> Cell {
        let has_pulse =
            |vertical| self.ordinary_inputs().any(|input| input.is_excited && input.heading.is_vertical() == vertical);
        Cell::Crossing { horizontal: has_pulse(false), vertical: has_pulse(true) }
    }
}
