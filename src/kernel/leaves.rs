//! Advancing the middle of four HashLife leaves. x + y must be even at the top left cell of each.

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::{MAX_PLANES, Plane, with_block};
use super::vector::{Task, Vector};
use super::{BitKernel, ByteKernel, Kernel, Packing, Rows, Scratch};
use crate::rule::State;

impl Kernel {
    /// Leaves of bits are as large as a block allows. A byte costs far more to advance than a bit,
    /// so there it pays to remember smaller squares.
    pub fn leaf_packing(&self) -> Packing {
        Packing { side: if matches!(self, Self::Bits(_)) { 32 } else { 8 }, encoding: self.encoding() }
    }

    /// Writes the middle of each four leaves, given in reading order, from 0 to half a side's worth of
    /// generations later. The range must be 1.
    #[inline]
    pub fn step_leaves(&self, leaves: &[u64], next: &mut [u64], generations: u32, odd: bool, scratch: &mut Scratch) {
        let words = self.leaf_packing().words();
        for (four, next) in leaves.chunks_exact(4 * words).zip(next.chunks_exact_mut(words)) {
            let leaves = [0, 1, 2, 3].map(|n| &four[n * words..][..words]);
            match self {
                Self::Bits(kernel) => kernel.isa.run(LeafStep { kernel, leaves, next, generations, odd }),
                Self::Bytes(kernel) => {
                    kernel.step_leaves(leaves, cast_slice_mut(next), generations as usize, odd, scratch)
                }
            }
        }
    }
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
        /// Which half of a word a row is, given that the earlier row is the low half.
        const SWAP: usize = cfg!(target_endian = "big") as usize;
        with_block!(self.kernel, |block| {
            for (plane, rows) in block.iter_mut().enumerate() {
                let rows: &mut [u64] = cast_slice_mut(rows);
                for half in 0..2 {
                    let west: &[u32] = cast_slice(&self.leaves[2 * half][plane * 16..][..16]);
                    let east: &[u32] = cast_slice(&self.leaves[2 * half + 1][plane * 16..][..16]);
                    for y in 0..32 {
                        rows[32 * half + y] = u64::from(west[y ^ SWAP]) | u64::from(east[y ^ SWAP]) << 32;
                    }
                }
            }
            if self.generations > 0 {
                self.kernel.evolve(block, self.generations, self.odd);
            }
            for (plane, rows) in block.iter().enumerate() {
                let rows: &[u64] = cast_slice(rows);
                let next: &mut [u32] = cast_slice_mut(&mut self.next[plane * 16..][..16]);
                for y in 0..32 {
                    next[y ^ SWAP] = (rows[16 + y] >> 16) as u32;
                }
            }
        });
    }
}

impl ByteKernel {
    fn step_leaves(
        &self,
        leaves: [&[u64]; 4],
        next: &mut [State],
        generations: usize,
        odd: bool,
        scratch: &mut Scratch,
    ) {
        let (mut window, mut smaller) = (std::mem::take(&mut scratch.window), std::mem::take(&mut scratch.next));
        window.clear();
        for y in 4 - generations..12 + generations {
            let row = [leaves[y / 8 * 2][y % 8], leaves[y / 8 * 2 + 1][y % 8]];
            window.extend_from_slice(&cast_slice(&row)[4 - generations..12 + generations]);
        }
        for generation in 0..generations {
            let side = 8 + 2 * (generations - generation - 1);
            smaller.resize(side * side, 0);
            self.step(
                &window,
                Rows { states: &mut smaller, width: side, stride: side, starts_odd: false },
                odd != (generation % 2 == 1),
                scratch,
            );
            std::mem::swap(&mut window, &mut smaller);
        }
        next.copy_from_slice(&window);
        (scratch.window, scratch.next) = (window, smaller);
    }
}
