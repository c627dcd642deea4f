//! Von Neumann's transitions, and Renato Nobili's crossings.

use super::cell::{Arrow, Cell, Direction, Kind, Neighbors};

pub(super) fn next(cell: Cell, neighbors: &Neighbors) -> Cell {
    let has_pulse = || neighbors.inputs().any(|input| input.is_excited);
    match cell {
        Cell::Ground => constructed(has_pulse().into()),
        Cell::Sensitized(received) => constructed(2 * received + u8::from(has_pulse())),
        // A pulse of the other kind destroys an arrow.
        Cell::Arrow(arrow) if neighbors.inputs().any(|input| input.is_excited && input.kind != arrow.kind) => {
            Cell::Ground
        }
        Cell::Arrow(arrow) => Cell::Arrow(Arrow { is_excited: neighbors.excites(arrow), ..arrow }),
        _ if neighbors.has_pulse(Kind::Special) => Cell::Ground,
        _ => Cell::Confluent {
            is_excited: matches!(cell, Cell::Confluent { is_excited_next: true, .. }),
            is_excited_next: neighbors.excites_confluent(),
        },
    }
}

/// Nobili changed only the confluent cells.
pub(super) fn next_with_crossings(cell: Cell, neighbors: &Neighbors) -> Cell {
    let is_confluent = matches!(cell, Cell::Confluent { .. } | Cell::Crossing { .. });
    let passes_through = |vertical: bool| {
        neighbors.ordinary_inputs().any(|input| input.heading.is_vertical() == vertical)
            && neighbors.outputs().any(|side| side.is_vertical() == vertical)
    };
    match cell {
        _ if !is_confluent || neighbors.has_pulse(Kind::Special) => next(cell, neighbors),
        _ if passes_through(false) && passes_through(true) => neighbors.crossing(),
        // With nowhere to send a pulse, the cell stores it.
        Cell::Confluent { .. } if neighbors.outputs().next().is_none() && !neighbors.excites_confluent() => cell,
        _ => next(cell, neighbors),
    }
}

/// The cell that has received the binary digits of `code` as pulses and pauses.
fn constructed(code: u8) -> Cell {
    match code {
        0 => Cell::Ground,
        0b1..=0b1000 => Cell::Sensitized(code),
        0b1001 | 0b1010 => Cell::arrow(Kind::Ordinary, Direction(2 + code - 0b1001), false),
        0b1011..=0b1110 => Cell::arrow(Kind::Special, Direction(code - 0b1011), false),
        0b1111 => Cell::QUIET_CONFLUENT,
        _ => Cell::arrow(Kind::Ordinary, Direction(code - 0b10000), false),
    }
}
