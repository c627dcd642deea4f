//! Rules in which only the number of neighbours matters.

use super::logic::{Logic, Row, row_totals};
use super::vector::Vector;

/// Verdicts by the total of the 3x3 square. Three binary digits of it choose one, and the totals 8
/// and 9 are put right afterwards.
#[derive(Clone, Copy)]
pub(super) struct Totalistic {
    /// For each total modulo 8, a bit for whether a dead centre is born, and one for whether a live centre fares
    /// otherwise.
    tables: [u8; 2],
    /// Whether a dead centre fares otherwise at 8 than at 0, and a live one at 9 than at 1.
    differs: [bool; 2],
}

impl Totalistic {
    /// From the verdicts by the total and the centre.
    pub fn new(by_total: &[[bool; 2]; 10]) -> Self {
        // With a live centre the total is never 0, so there the bit stands for 8.
        let table =
            |cell: usize| (cell..cell + 8).map(|total| u8::from(by_total[total][cell]) << (total % 8)).sum::<u8>();
        let differs = [0, 1].map(|cell| by_total[cell][cell] != by_total[cell + 8][cell]);
        Self { tables: [table(0), table(0) ^ table(1)], differs }
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let (mut digits, mut cells, mut eights) = ([[V::splat(0); 3]; N], [V::splat(0); N], [V::splat(0); N]);
        for y in 0..N {
            let [upper, lower, third] = row_totals(rows, y);
            [digits[y][2], digits[y][1], digits[y][0], eights[y]] = V::total(upper, lower, third);
            cells[y] = rows[y + 1].cell();
        }
        let mut next = V::tabulate(self.tables[1], &digits);
        for y in 0..N {
            next[y] = next[y].and(cells[y]);
        }
        if self.differs != [false; 2] {
            for y in 0..N {
                next[y] = next[y].xor(match self.differs {
                    [true, true] => eights[y].without(cells[y].xor(digits[y][2])),
                    [true, false] => eights[y].without(cells[y]),
                    [false, _] => eights[y].and(digits[y][2]),
                });
            }
        }
        let births = V::tabulate(self.tables[0], &digits);
        for y in 0..N {
            next[y] = next[y].xor(births[y]);
        }
        next
    }
}
