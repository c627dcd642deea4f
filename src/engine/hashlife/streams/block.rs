//! Four leaves of a two-state rule as rows of bits, and how their cells move.

use crate::base::geometry::Point;
use crate::kernel::{BitKernel, LEAF_SIDE, LEAF_WORDS, join_leaves, step_block};

pub(super) const LEAF_LEVEL: u32 = LEAF_SIDE.ilog2();
/// The generations for which a block decides its middle.
pub(super) const GENERATIONS: u32 = 16;
/// The period of the spaceships that are looked for. Motion is judged over a single period, since over more a spaceship
/// could be taken for the next in its stream.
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
        let mut rows = [0; 64];
        join_leaves(&[0, 1, 2, 3].map(|n| &words[n * LEAF_WORDS..][..LEAF_WORDS]), 0, &mut rows);
        Self(rows)
    }

    /// A leaf with empty space around it.
    pub fn around(leaf: &Leaf) -> Self {
        Self(std::array::from_fn(|y| leaf.get(y.wrapping_sub(16)).map_or(0, |&row| u64::from(row) << 16)))
    }

    /// The block some generations later. Each generation makes one more cell along every edge invalid.
    pub fn after(mut self, generations: u32, kernel: &BitKernel) -> Self {
        step_block(kernel, &mut self.0, generations);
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

    /// The live cells of a `later` middle that look as if they had moved there by `offset`. A cell counts only if
    /// everything within two cells of it has moved in the same way.
    pub fn moved_cells(&self, later: &Leaf, offset: Point) -> Leaf {
        let moved = self.middle_after_move(offset);
        let mut near_difference = [0; 36];
        for y in 0..32 {
            let differs = later[y] ^ moved[y];
            near_difference[y + 2] = differs | differs << 1 | differs << 2 | differs >> 1 | differs >> 2;
        }
        std::array::from_fn(|y| (0..5).fold(later[y], |row, n| row & !near_difference[y + n]))
    }
}
