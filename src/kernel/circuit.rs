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

/// The next generation of the middle one of three rows.
pub(super) trait Logic: Copy {
    fn next<V: Vector>(&self, north: Row<V>, middle: Row<V>, south: Row<V>) -> V;
}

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
            Self::Totalistic(Totalistic(by_total.map(|verdicts| verdicts.map(|lives| u64::from(lives) * u64::MAX))))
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

/// The live cells of a 3x3 square, as `ones + 2 (carry + twos) + 4 fours`.
struct Total<V> {
    ones: V,
    carry: V,
    twos: V,
    fours: V,
}

impl<V: Vector> Total<V> {
    #[inline(always)]
    fn of(north: Row<V>, middle: Row<V>, south: Row<V>) -> Self {
        let (ones, carry) = V::add3(north.ones, middle.ones, south.ones);
        let (twos, fours) = V::add3(north.twos, middle.twos, south.twos);
        Self { ones, carry, twos, fours }
    }
}

#[derive(Clone, Copy)]
struct Conway;

impl Logic for Conway {
    #[inline(always)]
    fn next<V: Vector>(&self, north: Row<V>, middle: Row<V>, south: Row<V>) -> V {
        let Total { ones, carry, twos, fours } = Total::of(north, middle, south);
        V::conway(middle.cell, ones, carry, twos, fours)
    }
}

/// For each total of the square, the verdict on a dead and on a live centre, as all-or-nothing masks.
#[derive(Clone, Copy)]
pub(super) struct Totalistic([[u64; 2]; 10]);

impl Totalistic {
    #[inline(always)]
    fn at<V: Vector>(&self, total: usize, cell: V) -> V {
        let [dead, alive] = self.0[total];
        match total {
            0 => V::splat(dead),
            9 => V::splat(alive),
            _ => cell.select(V::splat(alive), V::splat(dead)),
        }
    }

    #[inline(always)]
    fn at_pairs<V: Vector>(&self, pairs: usize, ones: V, cell: V) -> V {
        ones.select(self.at(2 * pairs + 1, cell), self.at(2 * pairs, cell))
    }
}

impl Logic for Totalistic {
    #[inline(always)]
    fn next<V: Vector>(&self, north: Row<V>, middle: Row<V>, south: Row<V>) -> V {
        let Total { ones, carry, twos, fours } = Total::of(north, middle, south);
        let (cell, odd) = (middle.cell, carry.xor(twos));
        let two_pairs = self.at_pairs(2, ones, cell);
        let if_even = carry.select(
            fours.select(self.at_pairs(4, ones, cell), two_pairs),
            fours.select(two_pairs, self.at_pairs(0, ones, cell)),
        );
        odd.select(fours.select(self.at_pairs(3, ones, cell), self.at_pairs(1, ones, cell)), if_even)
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
    fn next<V: Vector>(&self, north: Row<V>, middle: Row<V>, south: Row<V>) -> V {
        let low_three = V::splat(0x0707_0707_0707_0707);
        let mut next = V::splat(0);
        // One look-up answers for one cell of each byte.
        for n in 0..8 {
            let upper = low_three.select(Self::triples(middle, n), Self::triples(north, n).shift_left(3));
            next = next.set_where_bit(1 << n, upper.look_up(&self.0), Self::triples(south, n));
        }
        next
    }
}
