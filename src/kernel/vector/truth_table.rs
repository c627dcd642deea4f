//! Any function of a 3x3 square, from a table of its answers.
//!
//! The 512 answers are the bits of 64 bytes. A row of three cells counts as a number from 0 to 7, with the west cell
//! lowest. The answer for a square is bit `south` of byte `north + 8 * middle`.
//!
//! There are two ways to read the table for a whole vector of cells: [`by_lookup`] where the processor can shuffle
//! bytes, and [`by_cases`] with plain logic.

use super::{Square, Vector};

/// A vector that can look up each of its bytes in a table.
pub(super) trait ByteLookup: Vector {
    /// `self` with one more answer in each byte, for the square whose rows are in the low three bits of the
    /// bytes of `rows`. It is called for each `bit` in turn, from 0 up, and `self` starts as 0.
    fn add_answers(self, bit: u32, table: &[u8; 64], rows: [Self; 3]) -> Self;
}

/// A byte shuffle gives one answer for each byte, and a byte holds eight cells. So this takes eight rounds, and round
/// `n` answers for bit `n` of every byte.
#[inline(always)]
pub(super) fn by_lookup<V: ByteLookup>(table: &[u8; 64], square: Square<V>) -> V {
    let (north, middle, south) = (square[0].nibbles, square[1].nibbles, square[2].nibbles);
    let mut answers = V::splat(0);
    seq_macro::seq!(BIT in 0..8 {
        let bit: u32 = BIT;
        let n = bit as usize % 4;
        let shift = bit & 4;
        let rows = [north[n].shift_right(shift), middle[n].shift_right(shift), south[n].shift_right(shift)];
        answers = answers.add_answers(bit, table, rows);
    });
    answers
}

/// Goes through the 64 cases of the north and middle rows. In each case the answer is a function of the south row
/// alone, which the table's entry names.
#[inline(always)]
pub(super) fn by_cases<V: Vector>(table: &[u8; 64], [north, middle, south]: Square<V>) -> V {
    let [west, cell, east] = south.cells;
    let north = cases(north.cells);
    let middle = cases(middle.cells);
    let pairs = cases([west, cell, V::splat(0)]);
    // Each half of an entry names one of the 16 functions of the south row's west and middle cells: the low half where
    // its east cell is dead, and the high half where it is alive. Each function is an earlier one and one more case.
    let mut halves = [[V::splat(0); 16]; 2];
    for function in 1..16_usize {
        let case = pairs[function.trailing_zeros() as usize];
        let rest = function & (function - 1);
        halves[0][function] = halves[0][rest].or(case.without(east));
        halves[1][function] = halves[1][rest].or(case.and(east));
    }
    let mut answers = V::splat(0);
    for (middle, entries) in middle.iter().zip(table.as_chunks::<8>().0) {
        let mut found = V::splat(0);
        for (north, &entry) in north.iter().zip(entries) {
            found = found.or(north.and(halves[0][usize::from(entry % 16)].or(halves[1][usize::from(entry / 16)])));
        }
        answers = answers.or(middle.and(found));
    }
    answers
}

/// For each number from 0 to 7, the cells whose row of three spells that number.
#[inline(always)]
fn cases<V: Vector>(row: [V; 3]) -> [V; 8] {
    let mut cases = [V::splat(u64::MAX); 8];
    for (n, cells) in row.into_iter().enumerate() {
        for case in 0..1 << n {
            (cases[case], cases[case + (1 << n)]) = (cases[case].without(cells), cases[case].and(cells));
        }
    }
    cases
}
