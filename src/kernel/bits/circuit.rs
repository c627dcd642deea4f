//! A two-state rule of range 1 as logic on whole vectors of cells.
//!
//! There are five circuits, from the cheapest to the most general: one that finds any cell in the square, Life's own, one
//! for any rule that only counts neighbours, a list of conditions, and a table of all 512 squares. [`Circuit::new`] takes
//! the first that fits.

use seq_macro::seq;

use super::conditions::{CENTER, ConditionList, SquareClasses};
use super::logic::{Logic, Row, row_totals};
use crate::kernel::vector::{Isa, Task, Vector};

/// A loop over rows of cells. It is written once, and compiled for each circuit, so that the gates are inlined into it.
pub(in crate::kernel) trait Pass {
    fn run<V: Vector, L: Logic>(self, logic: L);
}

/// The cheapest logic that gives a rule's answers.
pub(in crate::kernel) enum Circuit {
    AnyCell,
    Conway,
    Totalistic(Totalistic),
    ConditionList(ConditionList),
    TruthTable(TruthTable),
}

impl Circuit {
    /// `lives[n]` is the verdict on the 3x3 square whose cells, in reading order, are the bits of
    /// `n` from the lowest up.
    pub fn new(lives: &[bool; 512], isa: Isa) -> Self {
        if (0..512).all(|square| lives[square] == (square != 0)) {
            return Self::AnyCell;
        }
        let is_conways = |square: usize| square.count_ones() == 3 || (square.count_ones() == 4 && square & CENTER != 0);
        if (0..512).all(|square| lives[square] == is_conways(square)) {
            return Self::Conway;
        }
        let mut classes = SquareClasses::default();
        for (square, &lives) in lives.iter().enumerate() {
            let class = &mut classes[square.count_ones() as usize][usize::from(square & CENTER != 0)];
            if lives { class.live.push(square) } else { class.die.push(square) }
        }
        if classes.iter().flatten().all(|class| class.die.is_empty() || class.live.is_empty()) {
            let by_total = classes.each_ref().map(|both| both.each_ref().map(|class| !class.live.is_empty()));
            Self::Totalistic(Totalistic::new(&by_total))
        } else if let Some(conditions) = ConditionList::new(&classes, isa.look_up_cost()) {
            Self::ConditionList(conditions)
        } else {
            let entry = |upper: usize| (0..8).map(|south| u8::from(lives[upper | south << 6]) << south).sum();
            Self::TruthTable(TruthTable(std::array::from_fn(entry)))
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::AnyCell => "spreading logic",
            Self::Conway => "Life's own logic",
            Self::Totalistic(_) => "totalistic logic",
            Self::ConditionList(_) => "listed conditions",
            Self::TruthTable(_) => "table look-up",
        }
    }

    /// Runs a loop over rows with this circuit's gates.
    ///
    /// Each circuit is a task of its own, and so a function of its own. The compiler's time grows faster than a
    /// function's size, and it would take far longer over one that held them all.
    #[inline(always)]
    pub fn run(&self, isa: Isa, pass: impl Pass) {
        match self {
            Self::AnyCell => isa.run(PassWith { logic: AnyCell, pass }),
            Self::Conway => isa.run(PassWith { logic: Conway, pass }),
            Self::Totalistic(logic) => isa.run(PassWith { logic: *logic, pass }),
            Self::ConditionList(logic) => isa.run(PassWith { logic, pass }),
            Self::TruthTable(logic) => isa.run(PassWith { logic: *logic, pass }),
        }
    }
}

struct PassWith<L, P> {
    logic: L,
    pass: P,
}

impl<L: Logic, P: Pass> Task for PassWith<L, P> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.pass.run::<V, L>(self.logic);
    }
}

/// Whether any cell of the square is alive. History rules ask that about their boundary cells in every generation.
#[derive(Clone, Copy)]
struct AnyCell;

impl Logic for AnyCell {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut next = [V::splat(0); N];
        for y in 0..N {
            for row in &rows[y..y + 3] {
                let [west, cell, east] = row.triples.cells;
                next[y] = next[y].or(west.or(cell).or(east));
            }
        }
        next
    }
}

/// Life itself, whose circuit is shorter than the general one for rules that count neighbours.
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
pub(in crate::kernel) struct TruthTable([u8; 64]);

impl Logic for TruthTable {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut next = [V::splat(0); N];
        // The rows are written out. The compiler would not unroll a loop with so large a body, and would then keep all
        // the rows in memory.
        seq!(Y in 0..4 {
            if const { Y < N } {
                let square = &rows[Y..];
                next[Y % N] = V::look_up(&self.0, [square[0].triples, square[1].triples, square[2].triples]);
            }
        });
        next
    }
}

/// A rule in which only the number of live neighbours matters, such as HighLife.
///
/// The total of a 3x3 square is from 0 to 9. Its three low binary digits are the inputs of a gate whose table is the
/// rule. That takes 8 for 0 and 9 for 1, which is put right afterwards if the rule tells them apart.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Totalistic {
    /// For each total modulo 8, a bit for whether a dead cell is born.
    births: u8,
    /// For each total modulo 8, a bit for whether a live cell's next state is the opposite of a dead cell's.
    flips_if_alive: u8,
    /// Whether a dead cell's next state differs between the totals 0 and 8, and a live cell's between 1 and 9.
    differs: [bool; 2],
}

impl Totalistic {
    /// `by_total[total][cell]` says whether a cell lives on, given its state and the total of its square.
    pub fn new(by_total: &[[bool; 2]; 10]) -> Self {
        // Around a live cell the total is never 0, so there bit 0 stands for a total of 8.
        let table =
            |cell: usize| (cell..cell + 8).map(|total| u8::from(by_total[total][cell]) << (total % 8)).sum::<u8>();
        let differs = [0, 1].map(|cell| by_total[cell][cell] != by_total[cell + 8][cell]);
        // If both differ, it is cheapest to flip every cell whose total is 8 or 9. That takes in a live cell with a total
        // of 8, whose answer is therefore flipped in the table too.
        let flips_if_alive = table(0) ^ table(1) ^ u8::from(differs == [true; 2]);
        Self { births: table(0), flips_if_alive, differs }
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut digits = [[V::splat(0); 3]; N];
        let mut cells = [V::splat(0); N];
        let mut eights = [V::splat(0); N];
        for y in 0..N {
            let [upper, lower, third] = row_totals(rows, y);
            [digits[y][2], digits[y][1], digits[y][0], eights[y]] = V::total(upper, lower, third);
            cells[y] = rows[y + 1].cell();
        }
        let mut next = V::tabulate(self.flips_if_alive, &digits);
        for y in 0..N {
            next[y] = next[y].and(cells[y]);
        }
        if self.differs != [false; 2] {
            for y in 0..N {
                next[y] = next[y].xor(match self.differs {
                    [true, true] => eights[y],
                    [true, false] => eights[y].without(cells[y]),
                    [false, _] => eights[y].and(digits[y][2]),
                });
            }
        }
        let births = V::tabulate(self.births, &digits);
        for y in 0..N {
            next[y] = next[y].xor(births[y]);
        }
        next
    }
}
