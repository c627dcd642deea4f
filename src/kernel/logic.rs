//! What a circuit is given, and what it answers.

use super::vector::{Triples, Vector};

/// Every cell of a vector with its two neighbours in the row. Each row is worked out once and
/// serves the rows above and below too; what a circuit does not read is optimised away.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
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
    /// Then the largest group is best, however few registers there are.
    const WORKS_IN_MEMORY: bool = false;
    /// Only a few gates, so that a load or a store beside them is felt.
    const IS_SHORT: bool = false;

    /// All but the first and last of `N + 2` rows, one generation on.
    fn next<V: Vector, const N: usize>(&self, rows: &[Row<V>]) -> [V; N];
}

/// The most rows that are advanced together; see [`Vector::GROUP`].
pub(super) const LARGEST_GROUP: usize = 4;

/// Otherwise rows are advanced in pairs.
pub(super) const fn in_groups_of_four<V: Vector, L: Logic>() -> bool {
    V::GROUP == 4 || L::WORKS_IN_MEMORY
}

/// The totals of the three rows around row `y + 1`. Two squares, one above the other, get the same
/// first two, so that those are added up once for both.
#[inline(always)]
pub(super) fn row_totals<V: Vector>(rows: &[Row<V>], y: usize) -> [[V; 2]; 3] {
    [rows[y | 1].digits, rows[(y | 1) + 1].digits, rows[y + 2 * (y % 2)].digits]
}
