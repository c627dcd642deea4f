//! A two-state rule of range 1 as logic on whole vectors of cells.

use super::vector::Vector;

/// Every cell of a vector with its two neighbours in the row. Each row is worked out once and
/// serves the rows above and below too; what a circuit does not read is optimised away.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    west: V,
    cell: V,
    east: V,
    /// The binary digits of `west + cell + east`.
    ones: V,
    twos: V,
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    pub fn new(west: V, cell: V, east: V) -> Self {
        let (ones, twos) = V::add3(west, east, cell);
        Self { west, cell, east, ones, twos }
    }

    #[inline(always)]
    pub fn lanes_up(self) -> Self {
        let Self { west, cell, east, ones, twos } = self;
        let (west, cell, east) = (west.lanes_up(), cell.lanes_up(), east.lanes_up());
        Self { west, cell, east, ones: ones.lanes_up(), twos: twos.lanes_up() }
    }

    #[inline(always)]
    pub fn lanes_down(self) -> Self {
        let Self { west, cell, east, ones, twos } = self;
        let (west, cell, east) = (west.lanes_down(), cell.lanes_down(), east.lanes_down());
        Self { west, cell, east, ones: ones.lanes_down(), twos: twos.lanes_down() }
    }
}

/// A rule's next generation.
pub(super) trait Logic: Copy {
    /// All but the first and last of `N + 2` rows, one generation on.
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N];
}

/// The rows that are best advanced together.
pub(super) const GROUP: usize = 4;

/// Work that is written once, for any logic.
pub(super) trait Sweep {
    fn run<V: Vector>(self, logic: impl Logic);
}

/// The cheapest logic that gives a rule's answers.
pub(super) enum Circuit {
    Conway,
    Totalistic(Totalistic),
    Table(Table),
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
            let table =
                |odd: usize, cell: usize| (0..5).map(|pairs| u8::from(by_total[2 * pairs + odd][cell]) << pairs).sum();
            Self::Totalistic(Totalistic([0, 1].map(|cell| [table(0, cell), table(1, cell)])))
        } else {
            let entry = |upper: usize| {
                let square = |south: usize| (upper >> 3) | (upper & 7) << 3 | south << 6;
                (0..8).map(|south| u8::from(lives[square(south)]) << south).sum()
            };
            Self::Table(Table(std::array::from_fn(entry)))
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Conway => "Life's own logic",
            Self::Totalistic(_) => "totalistic logic",
            Self::Table(_) => "table look-up",
        }
    }

    #[inline(always)]
    pub fn run<V: Vector>(&self, sweep: impl Sweep) {
        match self {
            Self::Conway => sweep.run::<V>(Conway),
            Self::Totalistic(logic) => sweep.run::<V>(*logic),
            Self::Table(logic) => sweep.run::<V>(*logic),
        }
    }
}

#[derive(Clone, Copy)]
struct Conway;

impl Logic for Conway {
    /// Two squares, one above the other, share two rows, which are added up once for both.
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let mut next = [V::splat(0); N];
        for pair in 0..N.div_ceil(2) {
            let y = 2 * pair;
            let (upper, lower) = (rows[y + 1], rows[y + 2]);
            let (twos, fours) = V::add3(upper.twos, upper.ones.and(lower.ones), lower.twos);
            let shared = [upper.ones.xor(lower.ones), twos, fours];
            next[y] = V::conway(upper.cell, shared, [rows[y].ones, rows[y].twos]);
            if y + 1 < N {
                next[y + 1] = V::conway(lower.cell, shared, [rows[y + 3].ones, rows[y + 3].twos]);
            }
        }
        next
    }
}

/// For a dead and a live centre, and for an even and an odd total of the 3x3 square: bit `n` is the
/// verdict when the total holds `n` whole pairs.
#[derive(Clone, Copy)]
pub(super) struct Totalistic([[u8; 2]; 2]);

/// The whole pairs in each square's total, as `a + b + 2c`.
type Pairs<V, const N: usize> = [[V; 3]; N];

impl Totalistic {
    /// Looks the pairs up in five bits of verdicts.
    ///
    /// With three-input logic that is a single operation if the verdicts are part of the instruction, so there is code for
    /// each of the 32 sets. The jump to it is the same every time, and is shared by a group of rows.
    #[inline(always)]
    fn judge<V: Vector, const N: usize>(verdicts: u8, pairs: &Pairs<V, N>) -> [V; N] {
        const fn truth_table(verdicts: i32) -> i32 {
            let (mut table, mut inputs) = (0, 0);
            while inputs < 8 {
                table |= (verdicts >> (inputs / 4 + inputs / 2 % 2 + inputs % 2 * 2) & 1) << inputs;
                inputs += 1;
            }
            table
        }
        let mut judged = [V::splat(0); N];
        macro_rules! each {
            ($($verdicts:literal)*) => {
                match verdicts % 32 {
                    $($verdicts => for n in 0..N {
                        judged[n] = V::logic::<{ truth_table($verdicts) }>(pairs[n][0], pairs[n][1], pairs[n][2]);
                    })*
                    32.. => unreachable!(),
                }
            };
        }
        each!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
        judged
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let (mut odd, mut pairs) = ([V::splat(0); N], [[V::splat(0); 3]; N]);
        for y in 0..N {
            (odd[y], pairs[y][0]) = V::add3(rows[y].ones, rows[y + 1].ones, rows[y + 2].ones);
            (pairs[y][1], pairs[y][2]) = V::add3(rows[y].twos, rows[y + 1].twos, rows[y + 2].twos);
        }
        let (mut next, if_odd) = (Self::judge(self.0[0][0], &pairs), Self::judge(self.0[0][1], &pairs));
        for y in 0..N {
            next[y] = odd[y].select(if_odd[y], next[y]);
        }
        let (if_even, if_odd) = (Self::judge(self.0[1][0], &pairs), Self::judge(self.0[1][1], &pairs));
        for y in 0..N {
            next[y] = rows[y + 1].cell.select(odd[y].select(if_odd[y], if_even[y]), next[y]);
        }
        next
    }
}

/// The north and middle rows of a square choose a byte, and the south row a bit of it.
#[derive(Clone, Copy)]
pub(super) struct Table([u8; 64]);

impl Table {
    /// In the low three bits of each byte, the byte's cell `n` between its two neighbours.
    #[inline(always)]
    fn triples<V: Vector>(row: Row<V>, n: u32) -> V {
        if n < 6 { row.west.shift_right(n) } else { row.east.shift_right(n - 2) }
    }
}

impl Logic for Table {
    #[inline(always)]
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N] {
        let low_three = V::splat(0x0707_0707_0707_0707);
        let mut next = [V::splat(0); N];
        // One look-up answers for one cell of each byte.
        for n in 0..8 {
            for y in 0..N {
                let upper = low_three.select(Self::triples(rows[y + 1], n), Self::triples(rows[y], n).shift_left(3));
                next[y] = next[y].set_where_bit(1 << n, upper.look_up(&self.0), Self::triples(rows[y + 2], n));
            }
        }
        next
    }
}
