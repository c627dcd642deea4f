//! A two-state rule of range 1 as logic on whole vectors of cells.

use seq_macro::seq;

use super::vector::{Triples, Vector};

/// Every cell of a vector with its two neighbours in the row. Each row is worked out once and
/// serves the rows above and below too; what a circuit does not read is optimised away.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    triples: Triples<V>,
    /// The ones and the twos of the three cells' total.
    digits: [V; 2],
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    pub fn new(west: V, cell: V, east: V) -> Self {
        Self { triples: Triples::new([west, cell, east]), digits: V::add3(west, east, cell).into() }
    }

    #[inline(always)]
    fn cell(&self) -> V {
        self.triples.cells[1]
    }

    /// With each lane moved to the next higher one, or else to the next lower one.
    #[inline(always)]
    pub fn with_lanes_moved(mut self, up: bool) -> Self {
        move_lanes(&mut self.triples.cells, up);
        move_lanes(&mut self.triples.nibbles, up);
        move_lanes(&mut self.digits, up);
        self
    }
}

#[inline(always)]
fn move_lanes<V: Vector, const N: usize>(vectors: &mut [V; N], up: bool) {
    for vector in vectors {
        *vector = if up { vector.lanes_up() } else { vector.lanes_down() };
    }
}

/// A rule's next generation.
pub(super) trait Logic: Copy {
    /// All but the first and last of `N + 2` rows, one generation on.
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N];
}

/// The most rows that are advanced together; see [`Vector::GROUP`].
pub(super) const LARGEST_GROUP: usize = 4;

/// Work that is written once, for any logic.
pub(super) trait Pass {
    fn run<V: Vector>(self, logic: impl Logic);
}

/// The cheapest logic that gives a rule's answers.
pub(super) enum Circuit {
    Conway,
    Totalistic(Totalistic),
    TruthTable(TruthTable),
}

impl Circuit {
    /// `lives[n]` is the verdict on the 3x3 square whose cells, in reading order, are the bits of
    /// `n` from the lowest up.
    pub fn new(lives: &[bool; 512]) -> Self {
        let mut by_total = [[false; 2]; 10];
        let place = |square: usize| (square.count_ones() as usize, square >> 4 & 1);
        for (square, &lives) in lives.iter().enumerate() {
            by_total[place(square).0][place(square).1] = lives;
        }
        let agrees = |verdict: &dyn Fn((usize, usize)) -> bool| (0..512).all(|n| lives[n] == verdict(place(n)));
        if agrees(&|(total, cell)| total == 3 || (total == 4 && cell == 1)) {
            Self::Conway
        } else if agrees(&|(total, cell)| by_total[total][cell]) {
            Self::Totalistic(Totalistic::new(&by_total))
        } else {
            let entry = |upper: usize| (0..8).map(|south| u8::from(lives[upper | south << 6]) << south).sum();
            Self::TruthTable(TruthTable(std::array::from_fn(entry)))
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Conway => "Life's own logic",
            Self::Totalistic(_) => "totalistic logic",
            Self::TruthTable(_) => "table look-up",
        }
    }

    #[inline(always)]
    pub fn run<V: Vector>(&self, pass: impl Pass) {
        match self {
            Self::Conway => pass.run::<V>(Conway),
            Self::Totalistic(logic) => pass.run::<V>(*logic),
            Self::TruthTable(logic) => pass.run::<V>(*logic),
        }
    }
}

/// The totals of the three rows around row `y + 1`. Two squares, one above the other, get the same
/// first two, so that those are added up once for both.
#[inline(always)]
fn row_totals<V: Vector>(rows: &[Row<V>], y: usize) -> [[V; 2]; 3] {
    [rows[y | 1].digits, rows[(y | 1) + 1].digits, rows[y + 2 * (y % 2)].digits]
}

#[derive(Clone, Copy)]
struct Conway;

impl Logic for Conway {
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

/// Verdicts by the total of the 3x3 square. Three binary digits of it choose one, and the totals 8
/// and 9 are put right afterwards.
#[derive(Clone, Copy)]
pub(super) struct Totalistic {
    /// For each total modulo 8, a bit for whether a dead centre is born, and one for whether a live centre fares otherwise.
    tables: [u8; 2],
    /// Whether a dead centre fares otherwise at 8 than at 0, and a live one at 9 than at 1.
    differs: [bool; 2],
}

impl Totalistic {
    fn new(by_total: &[[bool; 2]; 10]) -> Self {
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
        let (mut digits, mut eights) = ([[V::splat(0); 3]; N], [V::splat(0); N]);
        for y in 0..N {
            let [upper, lower, third] = row_totals(rows, y);
            [digits[y][2], digits[y][1], digits[y][0], eights[y]] = V::total(upper, lower, third);
        }
        let mut next = V::tabulate(self.tables[1], &digits);
        for y in 0..N {
            next[y] = next[y].and(rows[y + 1].cell());
        }
        if self.differs != [false; 2] {
            for y in 0..N {
                let (cell, is_odd) = (rows[y + 1].cell(), digits[y][2]);
                next[y] = next[y].xor(match self.differs {
                    [true, true] => eights[y].without(cell.xor(is_odd)),
                    [true, false] => eights[y].without(cell),
                    [false, _] => eights[y].and(is_odd),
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
