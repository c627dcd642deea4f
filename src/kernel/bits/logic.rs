//! The interface of all circuits: they are given a few rows of cells, and answer with the next generation of the inner
//! ones.

use crate::kernel::vector::{Triples, Vector};

/// Every cell of a vector with its two neighbours in the row. Each row is worked out once and
/// serves the rows above and below too; what a circuit does not read is optimised away.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Row<V> {
    pub triples: Triples<V>,
    /// The ones and the twos of the three cells' total.
    digits: [V; 2],
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    pub fn new(west: V, cell: V, east: V) -> Self {
        Self { triples: Triples::new([west, cell, east]), digits: V::add3(west, east, cell).into() }
    }

    #[inline(always)]
    pub fn cell(&self) -> V {
        self.triples.cells[1]
    }

    /// The row with each lane moved to the next higher one if `up`, and otherwise to the next lower one.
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

/// The gates that compute a rule's next generation.
pub(in crate::kernel) trait Logic: Copy {
    /// True if the circuit keeps its values in memory, so that more rows at once cost no registers.
    const WORKS_IN_MEMORY: bool = false;
    /// True if the circuit has so few gates that one more load or store beside them would slow it noticeably.
    const IS_SHORT: bool = false;

    /// Advances `N` rows by a generation. `rows` has those, with one more above and one more below.
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N];
}

/// The most rows that are advanced together; see [`Vector::GROUP`].
pub(in crate::kernel) const LARGEST_GROUP: usize = 4;

/// Whether rows are best advanced four at a time. Otherwise they are advanced in pairs.
pub(in crate::kernel) const fn in_groups_of_four<V: Vector, L: Logic>() -> bool {
    V::GROUP == 4 || L::WORKS_IN_MEMORY
}

/// The totals of the three rows around row `y + 1`, in the order that [`Vector::total`] takes.
///
/// For `y` = 0 those are rows 1, 2 and 0, and for `y` = 1 they are rows 1, 2 and 3. Since both start with the same two,
/// the compiler adds those up once.
#[inline(always)]
pub(in crate::kernel) fn row_totals<V: Vector>(rows: &[Row<V>], y: usize) -> [[V; 2]; 3] {
    [rows[y | 1].digits, rows[(y | 1) + 1].digits, rows[y + 2 * (y % 2)].digits]
}
