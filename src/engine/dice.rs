//! What a grid must know to draw the right random numbers for its cells.
//!
//! A cell's number depends on its generation and its place on the whole board. A grid knows neither by itself: it may
//! hold one board of a batch, or only the rows that an MPI rank steps.

use crate::rule::chance::{Chance, Draw};

/// The chances of a grid, and where and when its cells are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice {
    chance: Chance,
    /// The board's place in its batch.
    pub board: u64,
    /// The [number](Chance::generation_number) of the generation that the grid holds. The grid counts it on.
    pub generation: u64,
    pub rows: RowNumbers,
}

/// Which row of the whole board each row of a grid is. The grid consists of one or two stretches of the board's rows, and
/// a stretch that passes the bottom of the board goes on at its top.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowNumbers {
    /// The board's row at which each stretch starts.
    pub firsts: [u64; 2],
    /// How many rows the first stretch has.
    pub first_length: u64,
    pub board_height: u64,
}

impl RowNumbers {
    /// The rows of a grid that has a single stretch, from this row of the board on.
    pub fn starting_at(first: u64) -> Self {
        Self { firsts: [first, 0], first_length: u64::MAX, board_height: u64::MAX }
    }

    #[inline]
    pub fn of(&self, row: usize) -> u64 {
        let row = row as u64;
        let number = row.checked_sub(self.first_length).map_or(self.firsts[0] + row, |later| self.firsts[1] + later);
        number.checked_sub(self.board_height).unwrap_or(number)
    }
}

impl Dice {
    /// The dice of a whole board on its own, at generation 0.
    pub fn new(chance: Chance) -> Self {
        Self { chance, board: 0, generation: 0, rows: RowNumbers::starting_at(0) }
    }

    /// The events of the coming step.
    pub fn draws(&self) -> impl Iterator<Item = Draw> + use<> {
        self.chance.draws(self.board, self.generation)
    }

    /// Goes on to the next generation.
    pub fn pass_generation(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }
}
