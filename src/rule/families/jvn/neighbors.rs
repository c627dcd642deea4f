//! The signals that reach a cell from the four around it.

use super::cell::{Arrow, Cell, Direction, Kind};
use crate::rule::State;

/// By direction.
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

    /// The sides with an arrow that points elsewhere.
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
