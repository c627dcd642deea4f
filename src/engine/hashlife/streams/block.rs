//! Four leaves of a two-state rule as rows of bits, and how their cells move.

use crate::base::geometry::Point;
use crate::kernel::BitKernel;

pub(super) const LEAF_LEVEL: u32 = 5;
pub(super) const LEAF_WORDS: usize = 16;
/// The generations for which a block decides its middle.
pub(super) const GENERATIONS: u32 = 16;
/// Motion is judged over a single period. Over more, a spaceship could be taken for the next in its stream.
pub(super) const PERIOD: u32 = 4;

/// A leaf's rows, with the leftmost cell in the lowest bit.
pub(super) type Leaf = [u32; 32];

#[derive(Clone, Copy)]
pub(super) struct Block(pub [u64; 64]);

pub(super) fn leaf_from_words(words: &[u64]) -> Leaf {
    std::array::from_fn(|y| (words[y / 2] >> (y % 2 * 32)) as u32)
}

pub(super) fn leaf_to_words(leaf: &Leaf) -> [u64; LEAF_WORDS] {
    std::array::from_fn(|n| u64::from(leaf[2 * n]) | u64::from(leaf[2 * n + 1]) << 32)
}

impl Block {
    /// From the words of four leaves in reading order.
    pub fn of_quarters(words: &[u64]) -> Self {
        let leaves: [Leaf; 4] = std::array::from_fn(|n| leaf_from_words(&words[n * LEAF_WORDS..][..LEAF_WORDS]));
        Self(std::array::from_fn(|y| {
            u64::from(leaves[y / 32 * 2][y % 32]) | u64::from(leaves[y / 32 * 2 + 1][y % 32]) << 32
        }))
    }

    /// A leaf with empty space around it.
    pub fn around(leaf: &Leaf) -> Self {
        Self(std::array::from_fn(|y| leaf.get(y.wrapping_sub(16)).map_or(0, |&row| u64::from(row) << 16)))
    }

    /// Each generation invalidates one more cell along every edge.
    pub fn after(mut self, generations: u32, kernel: &BitKernel) -> Self {
        kernel.step_block(&mut self.0, generations);
        self
    }

    /// What lies in the middle once all cells have moved by `offset`.
    pub fn middle_after_move(&self, offset: Point) -> Leaf {
        let rows = &self.0[(16 - offset.y) as usize..][..32];
        std::array::from_fn(|y| (rows[y] >> (16 - offset.x)) as u32)
    }

    pub fn middle(&self) -> Leaf {
        self.middle_after_move(Point::default())
    }

    /// The cells of a `later` middle that have moved there by `offset`, along with all within two cells of them.
    pub fn moved_cells(&self, later: &Leaf, offset: Point) -> Leaf {
        let (moved, mut near_difference) = (self.middle_after_move(offset), [0; 36]);
        for y in 0..32 {
            let differs = later[y] ^ moved[y];
            near_difference[y + 2] = differs | differs << 1 | differs << 2 | differs >> 1 | differs >> 2;
        }
        std::array::from_fn(|y| (0..5).fold(later[y], |row, n| row & !near_difference[y + n]))
    }
}
