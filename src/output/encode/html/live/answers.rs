//! A rule as the tables that `player/live/step.js` looks its answers up in.

use crate::base::{Cause, Error, Result};
use crate::board::Board;
use crate::kernel::is_seen_to_decay;
use crate::rule::{Lattice, Rule};

/// All nine cells of a square, as bits of an index into a truth table.
const WHOLE_SQUARE: usize = 0b111_111_111;

/// The tables that lead on from an even and from an odd generation. A rule that has none is refused.
///
/// Each has 1,024 digits, which are 1 where the centre of a 3x3 square is in state 1 next. The first 512 are in the
/// order of the rule's truth table. The others are for cells whose x + y is odd, which are upside down on a triangular
/// lattice. Where infinite space comes alive, the page holds the cells that differ from it, as the engines do.
pub(super) fn tables(rule: &dyn Rule, board: &dyn Board) -> Result<[String; 2]> {
    let refuse = |fault: String| {
        let takes = "a live page runs rules of range 1 with two states, and their Generations rules";
        Err(Error::usage(format!("{} {fault}, but {takes}", rule.title())).because(Cause::NotOnLivePage))
    };
    if rule.range() > 1 {
        return refuse(format!("has neighbours {} cells away", rule.range()));
    }
    if rule.states() > 2 && !rule.is_generations() && !is_seen_to_decay(rule) {
        return refuse(format!("has {} states that do not just decay", rule.states()));
    }

    let lives = rule.truth_table();
    let is_triangular = rule.lattice() == Lattice::Triangular;
    let [even, odd] = if board.finite_area().is_some() { [0, 0] } else { rule.backgrounds()? }.map(|state| state != 0);
    Ok([(even, odd), (odd, even)].map(|(is_space_alive, is_space_alive_next)| {
        let answer = |square: usize| {
            let square = if is_space_alive { square ^ WHOLE_SQUARE } else { square };
            if lives[square] == is_space_alive_next { '0' } else { '1' }
        };
        let of_odd_cells = (0..=WHOLE_SQUARE).map(|square| if is_triangular { upside_down(square) } else { square });
        (0..=WHOLE_SQUARE).chain(of_odd_cells).map(answer).collect()
    }))
}

fn upside_down(square: usize) -> usize {
    square >> 6 | square & 0b000_111_000 | (square & 0b111) << 6
}
