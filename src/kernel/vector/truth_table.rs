//! Any function of a 3x3 square, from a table of its answers.
//!
//! In the table, the north and middle rows of a square choose a byte, and the south row a bit of it.
//! A row counts as a number with the west cell lowest, and the north row gives the low three bits.

use super::{Square, Triples, Vector};

impl<V: Vector> Triples<V> {
    #[inline(always)]
    pub fn new(cells @ [west, cell, east]: [V; 3]) -> Self {
        let (even_bits, low_pairs) = (V::splat(0x5555_5555_5555_5555), V::splat(0x3333_3333_3333_3333));
        let (even, odd) = (even_bits.select(west, cell.shift_left(1)), even_bits.select(west.shift_right(1), cell));
        let nibbles = [
            low_pairs.select(even, east.shift_left(2)),
            low_pairs.select(odd, east.shift_left(1)),
            low_pairs.select(even.shift_right(2), east),
            low_pairs.select(odd.shift_right(2), east.shift_right(1)),
        ];
        Self { cells, nibbles }
    }
}

/// A vector that can look up each of its bytes in a table.
pub(super) trait ByteLookup: Vector {
    /// `self` with one more answer in each byte, for the square whose rows are in the low three bits of the
    /// bytes of `rows`. It is called for each `bit` in turn, from 0 up, and `self` starts as 0.
    fn add_answers(self, bit: u32, table: &[u8; 64], rows: [Self; 3]) -> Self;
}

#[inline(always)]
pub(super) fn by_lookup<V: ByteLookup>(table: &[u8; 64], square: Square<V>) -> V {
    let (north, middle, south) = (square[0].nibbles, square[1].nibbles, square[2].nibbles);
    let mut answers = V::splat(0);
    seq_macro::seq!(BIT in 0..8 {
        let bit: u32 = BIT;
        let (n, shift) = (bit as usize % 4, bit & 4);
        let rows = [north[n].shift_right(shift), middle[n].shift_right(shift), south[n].shift_right(shift)];
        answers = answers.add_answers(bit, table, rows);
    });
    answers
}

/// Joins the answers for each case of the upper two rows, which are functions of the south row alone.
#[inline(always)]
pub(super) fn by_cases<V: Vector>(table: &[u8; 64], [north, middle, south]: Square<V>) -> V {
    let [west, cell, east] = south.cells;
    let (north, middle, pairs) = (cases(north.cells), cases(middle.cells), cases([west, cell, V::splat(0)]));
    // Every function of the south row's first two cells, where its third is dead and where it is alive.
    let mut halves = [[V::splat(0); 16]; 2];
    for function in 1..16_usize {
        let (case, rest) = (pairs[function.trailing_zeros() as usize], function & (function - 1));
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

/// For each number from 0 to 7, where the row is that number.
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
