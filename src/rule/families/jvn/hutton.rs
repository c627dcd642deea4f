//! Tim Hutton's transitions, under which one ordinary wire can extend, write a cell and retract.
//!
//! A new arrow's heading is relative to the tip of the wire that writes it. So that the new cell can tell
//! which neighbour that is, the tip stays excited while it writes: ordinary for a pulse, special for a pause.

use super::cell::Kind::{Ordinary, Special};
use super::cell::{Arrow, Cell, Direction, Neighbors};

pub(super) fn next(cell: Cell, neighbors: &Neighbors) -> Cell {
    match cell {
        Cell::Ground if neighbors.has_pulse(Ordinary) => Cell::Sensitized(1),
        Cell::Ground => writer(neighbors).map_or(cell, |writer| Cell::arrow(Ordinary, writer.heading, false)),
        Cell::Sensitized(received) => {
            constructed(2 * received + u8::from(neighbors.has_pulse(Ordinary)), writer(neighbors))
        }
        Cell::Arrow(arrow) if arrow.kind == Special => next_special(arrow, neighbors),
        _ if neighbors.has_pulse(Special) => Cell::Ground,
        Cell::Arrow(arrow) => next_ordinary(arrow, neighbors),
        Cell::QUIET_CONFLUENT if (neighbors.inputs().count(), neighbors.outputs().count()) == (2, 2) => {
            neighbors.crossing()
        }
        Cell::Confluent { is_excited_next, .. } => {
            Cell::Confluent { is_excited: is_excited_next, is_excited_next: neighbors.excites_confluent() }
        }
        Cell::Crossing { .. } => neighbors.crossing(),
    }
}

/// The excited arrow that points at the cell, and so is building it.
fn writer(neighbors: &Neighbors) -> Option<Arrow> {
    neighbors.inputs().find(|input| input.is_excited)
}

fn next_ordinary(arrow: Arrow, neighbors: &Neighbors) -> Cell {
    let ahead = neighbors.at(arrow.heading);
    let is_fed = neighbors.excites(arrow);
    match (ahead, arrow.is_excited, is_fed) {
        // A pulse after the code of an arrow retracts the tip.
        (Cell::Sensitized(0b1000), _, true)
        | (Cell::Sensitized(0b100), true, true)
        | (Cell::Sensitized(0b101), false, true)
        | (Cell::Arrow(Arrow { kind: Special, is_excited: false, .. }), _, true) => Cell::Ground,
        // After the code of a confluent cell it always retracts, and a pulse starts the next code.
        (Cell::Sensitized(0b111), true, true) => Cell::Sensitized(1),
        (Cell::Sensitized(0b111), true, false) => Cell::Ground,
        (Cell::Ground | Cell::Sensitized(..=0b11), true, false) => Cell::arrow(Special, arrow.heading, true),
        _ => Cell::arrow(Ordinary, arrow.heading, is_fed),
    }
}

fn next_special(arrow: Arrow, neighbors: &Neighbors) -> Cell {
    let has_pulse = neighbors.has_pulse(Ordinary);
    match neighbors.at(arrow.heading) {
        // This is the tip of an ordinary wire, writing a pause.
        Cell::Sensitized(received) if arrow.is_excited && neighbors.ordinary_inputs().next().is_some() => {
            let is_last_digit = received > 0b100;
            match (is_last_digit, has_pulse) {
                (false, false) => Cell::Arrow(arrow),
                (true, true) => Cell::Ground,
                _ => Cell::arrow(Ordinary, arrow.heading, has_pulse),
            }
        }
        Cell::Ground if arrow.is_excited => Cell::arrow(Special, arrow.heading, neighbors.has_pulse(Special)),
        _ if has_pulse => Cell::Ground,
        _ => Cell::arrow(Special, arrow.heading, neighbors.excites(arrow)),
    }
}

/// The cell that has received the binary digits of `code` as pulses and pauses.
fn constructed(code: u8, writer: Option<Arrow>) -> Cell {
    let (kind, left_turns) = match code {
        ..=0b1000 => return Cell::Sensitized(code),
        0b1111 => return Cell::QUIET_CONFLUENT,
        0b10000 => (Ordinary, 0),
        0b10001 => (Ordinary, 1),
        0b1001 => (Ordinary, 2),
        0b1010 => (Ordinary, 3),
        _ => (Special, code - 0b1011),
    };
    // Hutton does not say what a missing or a second writer builds, so those cases follow Golly.
    match (writer, code) {
        (None, 0b1010) => Cell::Sensitized(0b111),
        (None, 0b1100) => Cell::arrow(Special, Direction(0), false),
        (None, 0b1110) => Cell::arrow(Ordinary, Direction(2), true),
        (None, _) => Cell::Sensitized(0b1000),
        (Some(Arrow { kind: Special, heading, .. }), 0b1011) => {
            Cell::Confluent { is_excited: heading.0 >= 2, is_excited_next: heading.is_vertical() }
        }
        (Some(writer), _) => Cell::arrow(kind, writer.heading.turned_left(left_turns), false),
    }
}
