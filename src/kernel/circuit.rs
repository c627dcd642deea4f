//! A two-state rule of range 1 as logic on whole vectors of cells.

use seq_macro::seq;

use super::conditions::ConditionList;
use super::logic::{Logic, Row, row_totals};
use super::totalistic::Totalistic;
use super::vector::{Isa, Vector};

/// Work that is written once, for any logic.
pub(super) trait Pass {
    fn run<V: Vector, L: Logic>(self, logic: L);
}

/// The cheapest logic that gives a rule's answers.
pub(super) enum Circuit {
    Conway,
    Totalistic(Totalistic),
    ConditionList(ConditionList),
    TruthTable(TruthTable),
}

impl Circuit {
    /// `lives[n]` is the verdict on the 3x3 square whose cells, in reading order, are the bits of
    /// `n` from the lowest up.
    pub fn new(lives: &[bool; 512], isa: Isa) -> Self {
        let is_conways = |square: usize| square.count_ones() == 3 || (square.count_ones() == 4 && square & 16 != 0);
        if (0..512).all(|square| lives[square] == is_conways(square)) {
            return Self::Conway;
        }
        // By the total, the centre and the verdict.
        let mut squares: [[[Vec<usize>; 2]; 2]; 10] = Default::default();
        for (square, &lives) in lives.iter().enumerate() {
            squares[square.count_ones() as usize][square >> 4 & 1][usize::from(lives)].push(square);
        }
        if squares.iter().flatten().all(|[die, live]| die.is_empty() || live.is_empty()) {
            let lives = |[_, live]: &[Vec<usize>; 2]| !live.is_empty();
            Self::Totalistic(Totalistic::new(&squares.each_ref().map(|both| both.each_ref().map(lives))))
        } else if let Some(conditions) = ConditionList::new(&squares, isa.look_up_cost()) {
            Self::ConditionList(conditions)
        } else {
            let entry = |upper: usize| (0..8).map(|south| u8::from(lives[upper | south << 6]) << south).sum();
            Self::TruthTable(TruthTable(std::array::from_fn(entry)))
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Conway => "Life's own logic",
            Self::Totalistic(_) => "totalistic logic",
            Self::ConditionList(_) => "listed conditions",
            Self::TruthTable(_) => "table look-up",
        }
    }

    #[inline(always)]
    pub fn run<V: Vector>(&self, pass: impl Pass) {
        match self {
            Self::Conway => pass.run::<V, _>(Conway),
            Self::Totalistic(logic) => pass.run::<V, _>(*logic),
            Self::ConditionList(logic) => pass.run::<V, _>(logic),
            Self::TruthTable(logic) => pass.run::<V, _>(*logic),
        }
    }
}

#[derive(Clone, Copy)]
struct Conway;

impl Logic for Conway {
    const IS_SHORT: bool = true;

    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut next = [V::splat(0); N];
        for y in 0..N {
            let [upper, lower, third] = row_totals(rows, y);
            next[y] = V::conway(rows[y + 1].cell(), upper, lower, third);
        }
        next
    }
}

/// The answer for every square, as [`Vector::look_up`] takes them.
#[derive(Clone, Copy)]
pub(super) struct TruthTable([u8; 64]);

impl Logic for TruthTable {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut next = [V::splat(0); N];
        // Written out, as the compiler would keep a loop of this size, and with it all rows in memory.
        seq!(Y in 0..4 {
            if Y < N {
                let square = &rows[Y..];
                next[Y % N] = V::look_up(&self.0, [square[0].triples, square[1].triples, square[2].triples]);
            }
        });
        next
    }
}
