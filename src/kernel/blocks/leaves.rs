//! Advancing the middle of four HashLife leaves, which make a square in reading order.
//!
//! For the sake of triangular lattices, x + y must be even at the top left cell of each leaf.

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::{self, MAX_PLANES, Plane, with_block};
use crate::kernel::bits::BitKernel;
use crate::kernel::bytes::rows::Rows;
use crate::kernel::bytes::{ByteKernel, Scratch};
use crate::kernel::vector::{Task, Vector};

/// The side of a leaf of bits, of which four fill a block.
pub(crate) const LEAF_SIDE: usize = 32;
/// The 64-bit words in one plane of a leaf of bits. Each holds two rows, with the earlier one in its low half.
pub(crate) const LEAF_WORDS: usize = LEAF_SIDE / 2;
/// The side of a leaf of bytes, whose rows are a word each. A byte costs far more to advance than a bit, so it pays
/// to remember smaller squares.
pub(in crate::kernel) const BYTE_LEAF_SIDE: usize = 8;

/// When a leaf's words are read as `u32`, row `y` is at `y ^ SWAP`: a big-endian processor has the low half second.
const SWAP: usize = cfg!(target_endian = "big") as usize;

/// Lays one plane of four leaves of bits together as the 64 rows of a block.
#[inline(always)]
pub(crate) fn join_leaves(leaves: &[&[u64]; 4], plane: usize, rows: &mut [u64]) {
    for half in 0..2 {
        let west: &[u32] = cast_slice(&leaves[2 * half][plane * LEAF_WORDS..][..LEAF_WORDS]);
        let east: &[u32] = cast_slice(&leaves[2 * half + 1][plane * LEAF_WORDS..][..LEAF_WORDS]);
        for y in 0..LEAF_SIDE {
            rows[LEAF_SIDE * half + y] = u64::from(west[y ^ SWAP]) | u64::from(east[y ^ SWAP]) << LEAF_SIDE;
        }
    }
}

/// Writes the middle of four leaves of bits to `next`, some generations later.
#[inline(always)]
pub(in crate::kernel) fn step_bits(
    kernel: &BitKernel,
    leaves: [&[u64]; 4],
    next: &mut [u64],
    generations: u32,
    odd: bool,
) {
    kernel.isa.run(LeafStep { kernel, leaves, next, generations, odd });
}

struct LeafStep<'a> {
    kernel: &'a BitKernel,
    leaves: [&'a [u64]; 4],
    next: &'a mut [u64],
    generations: u32,
    odd: bool,
}

impl Task for LeafStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        /// The cells between the block's edge and its middle.
        const INSET: usize = LEAF_SIDE / 2;
        with_block!(self.kernel, |block| {
            for (plane, rows) in block.iter_mut().enumerate() {
                join_leaves(&self.leaves, plane, cast_slice_mut(rows));
            }
            if self.generations > 0 {
                block::advance(self.kernel, block, self.generations, self.odd);
            }
            for (plane, rows) in block.iter().enumerate() {
                let rows: &[u64] = cast_slice(rows);
                let next: &mut [u32] = cast_slice_mut(&mut self.next[plane * LEAF_WORDS..][..LEAF_WORDS]);
                for y in 0..LEAF_SIDE {
                    next[y ^ SWAP] = (rows[INSET + y] >> INSET) as u32;
                }
            }
        });
    }
}

/// Writes the middle of four leaves of bytes to `next`, some generations later.
///
/// The window starts as the middle and one cell around it for each generation, and each step takes a ring off it.
pub(in crate::kernel) fn step_bytes(
    kernel: &ByteKernel,
    leaves: [&[u64]; 4],
    next: &mut [u64],
    generations: usize,
    odd: bool,
    scratch: &mut Scratch,
) {
    const SIDE: usize = BYTE_LEAF_SIDE;
    let mut window = std::mem::take(&mut scratch.window);
    let mut smaller = std::mem::take(&mut scratch.next);
    window.clear();
    let needed = SIDE / 2 - generations..SIDE / 2 + SIDE + generations;
    for y in needed.clone() {
        let row = [leaves[y / SIDE * 2][y % SIDE], leaves[y / SIDE * 2 + 1][y % SIDE]];
        window.extend_from_slice(&cast_slice(&row)[needed.clone()]);
    }
    for generation in 0..generations {
        let side = SIDE + 2 * (generations - generation - 1);
        smaller.resize(side * side, 0);
        let rows = Rows { states: &mut smaller, width: side, stride: side, starts_odd: false };
        kernel.step(&window, rows, odd != (generation % 2 == 1), scratch);
        std::mem::swap(&mut window, &mut smaller);
    }
    cast_slice_mut(next).copy_from_slice(&window);
    scratch.window = window;
    scratch.next = smaller;
}
