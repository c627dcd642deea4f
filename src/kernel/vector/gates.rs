//! The fewest gates of two inputs that make any gate of three, for instruction sets that lack those.
//!
//! A gate is known by its truth table, as [`Vector::logic`](super::Vector::logic) describes. Only gates that answer 0 to
//! zeros are built here. Each of the others is the inverse of one of those.

/// A gate of three inputs as `outer(first(x, y), inner(pivot, second(x, y)))`, where x and y are the inputs other than
/// the pivot. The answer of each of those four to p and q is bit `2p + q` of its table.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    /// The pivot's place among the three inputs. It is followed by x and y, going round.
    pub pivot: usize,
    pub first: u8,
    pub second: u8,
    pub inner: u8,
    pub outer: u8,
}

impl Formula {
    /// The shortest formula for a gate, or for its inverse if the gate answers 1 to zeros.
    pub const fn of(table: u8) -> Self {
        SHORTEST[(if table & 1 == 1 { !table } else { table }) as usize / 2]
    }

    /// There are eight gates of two inputs that answer 0 to zeros, so this many formulas for each pivot.
    const FOR_EACH_PIVOT: usize = 8 * 8 * 8 * 8;

    const fn numbered(number: usize) -> Self {
        Self {
            pivot: number / Self::FOR_EACH_PIVOT,
            first: 2 * (number % 8) as u8,
            second: 2 * (number / 8 % 8) as u8,
            inner: 2 * (number / 64 % 8) as u8,
            outer: 2 * (number / 512 % 8) as u8,
        }
    }

    const fn table(self) -> u8 {
        /// The tables of the three inputs themselves.
        const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];
        let [pivot, x, y] = [INPUTS[self.pivot], INPUTS[(self.pivot + 1) % 3], INPUTS[(self.pivot + 2) % 3]];
        apply(self.outer, apply(self.first, x, y), apply(self.inner, pivot, apply(self.second, x, y)))
    }

    const fn instructions(self) -> u8 {
        /// By half a gate's table. A gate that gives 0, or one of its inputs, takes no instruction.
        const COSTS: [u8; 8] = [0, 1, 1, 1, 1, 0, 0, 1];
        COSTS[self.first as usize / 2]
            + COSTS[self.second as usize / 2]
            + COSTS[self.inner as usize / 2]
            + COSTS[self.outer as usize / 2]
    }
}

/// A gate of two inputs, applied to each pair of bits.
const fn apply(gate: u8, p: u8, q: u8) -> u8 {
    ((gate >> 1 & 1) * (!p & q)) | ((gate >> 2 & 1) * (p & !q)) | ((gate >> 3) * (p & q))
}

/// The shortest formula for each gate, by half its table. The compiler finds them by trying all formulas.
const SHORTEST: [Formula; 128] = {
    let mut shortest = [Formula::numbered(0); 128];
    let mut fewest = [u8::MAX; 128];
    let mut number = 0;
    while number < 3 * Formula::FOR_EACH_PIVOT {
        let formula = Formula::numbered(number);
        let gate = formula.table() as usize / 2;
        if formula.instructions() < fewest[gate] {
            fewest[gate] = formula.instructions();
            shortest[gate] = formula;
        }
        number += 1;
    }
    shortest
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_has_its_formula() {
        for table in (0..=u8::MAX).step_by(2) {
            assert_eq!([table, !table].map(|table| Formula::of(table).table()), [table; 2]);
        }
    }

    #[test]
    fn formulas_are_short() {
        // These are `a`, `b & (a | c)`, and the majority of the three.
        assert_eq!([0xf0, 0xc8, 0xe8].map(|table| Formula::of(table).instructions()), [0, 2, 4]);
    }
}
