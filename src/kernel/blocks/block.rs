//! Several generations of a 64x64 block of bits, which stays in the registers as far as they reach.
//!
//! A row of the block is one lane, so a cell's west and east neighbours are a shift away. Nothing is known beyond the
//! block's edges. So each generation makes one more cell along every edge invalid, and callers use only the middle.
//!
//! If a vector held consecutive rows, the rows above and below would have to be moved across lanes in every step. So
//! the rows are first reordered into *bands*. With four lanes, vector 0 has rows 0, 16, 32 and 48, vector 1 has rows 1,
//! 17, 33 and 49, and so on. The rows above a vector's are then simply the vector before it.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::kernel::bits::BitKernel;
use crate::kernel::bits::circuit::{Circuit, Pass};
use crate::kernel::bits::logic::{LARGEST_GROUP, Logic, Row, in_groups_of_four};
use crate::kernel::vector::{Isa, LANES, Task, Vector, Word};

/// One plane of a block: 64 rows of 64 cells.
pub(super) type Plane = [Word; 8];

/// The planes that 256 states take.
pub(super) const MAX_PLANES: usize = 9;

/// Runs `$body` with `$block` as room for the kernel's planes. The body is compiled twice, so that rules of two states
/// get a copy without the loops over planes.
macro_rules! with_block {
    ($kernel:expr, |$block:ident| $body:expr) => {
        if $kernel.extra.is_none() {
            let $block = &mut [Plane::default(); 1][..];
            $body
        } else {
            let $block = &mut [Plane::default(); MAX_PLANES][..$kernel.planes()];
            $body
        }
    };
}
pub(super) use with_block;

/// Advances 64 rows under a rule of two states, from an even generation.
pub(crate) fn step_block(kernel: &BitKernel, rows: &mut [u64; 64], generations: u32) {
    let mut block: [Plane; 1] = bytemuck::cast(*rows);
    advance(kernel, &mut block, generations, false);
    *rows = bytemuck::cast(block);
}

/// Advances a block, from an even or `odd` generation.
#[inline(always)]
pub(super) fn advance(kernel: &BitKernel, block: &mut [Plane], generations: u32, odd: bool) {
    kernel.isa.run(BlockSteps { kernel, block, generations, odd });
}

struct BlockSteps<'a> {
    kernel: &'a BitKernel,
    block: &'a mut [Plane],
    generations: u32,
    odd: bool,
}

impl Task for BlockSteps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { kernel, block, generations, odd } = self;
        let ([circuit], [rows]) = (&kernel.phases[..], &mut *block) else {
            return step_by_step::<V>(kernel, block, generations, odd);
        };
        // A bit for each word, which is eight rows, that may have life. In a longer step all are taken to have some.
        let mut live_words = u8::MAX;
        if generations as usize <= LANES {
            for (n, word) in rows.iter().enumerate() {
                live_words &= !(u8::from(*word == Word::default()) << n);
            }
        }
        let first = live_words.trailing_zeros() as usize;
        if live_words.unbounded_shr(first as u32) > 0b11 {
            evolve::<V, 8>(kernel.isa, circuit, rows, generations);
        } else if live_words != 0 {
            // All life lies in two words, as a lone glider does. In so short a step it cannot get beyond the words next
            // to those, so half of the block is enough.
            let mut half = [Word::default(); 4];
            half[1] = rows[first];
            half[2] = rows.get(first + 1).copied().unwrap_or_default();
            evolve::<V, 4>(kernel.isa, circuit, &mut half, generations);
            for (n, word) in half.into_iter().enumerate() {
                if let Some(target) = rows.get_mut((first + n).wrapping_sub(1)) {
                    *target = word;
                }
            }
        }
    }
}

/// Advances one plane under one circuit.
#[inline(always)]
fn evolve<V: Vector, const WORDS: usize>(isa: Isa, circuit: &Circuit, rows: &mut [Word; WORDS], generations: u32) {
    let bands = &mut V::into_bands(rows);
    circuit.run(isa, Evolve { bands, generations });
    *rows = V::from_bands(bands);
}

/// The slower way, for rules that have extra planes to update or another circuit to take after each generation.
#[inline(always)]
fn step_by_step<V: Vector>(kernel: &BitKernel, block: &mut [Plane], generations: u32, odd: bool) {
    let mut before = [Plane::default(); MAX_PLANES];
    let before = &mut before[..block.len()];
    let vectors = 64 / V::LANES;
    for plane in block.iter_mut() {
        *plane = V::into_bands(plane);
    }
    for generation in 0..generations {
        before.copy_from_slice(block);
        for &plane in kernel.planes_seen() {
            let circuit = kernel.circuit(plane, odd != (generation % 2 == 1));
            circuit.run(kernel.isa, Evolve { bands: &mut block[plane], generations: 1 });
        }
        if let Some(extra) = &kernel.extra {
            extra.apply::<V>(cast_slice(before), cast_slice_mut(block), vectors, 0..vectors);
        }
    }
    for plane in block.iter_mut() {
        *plane = V::from_bands(plane);
    }
}

/// Several generations of rows that are in bands.
struct Evolve<'a, const WORDS: usize> {
    bands: &'a mut [Word; WORDS],
    generations: u32,
}

impl<const WORDS: usize> Pass for Evolve<'_, WORDS> {
    #[inline(always)]
    fn run<V: Vector, L: Logic>(self, logic: L) {
        let vectors: &mut [V] = cast_slice_mut(self.bands);
        for _ in 0..self.generations {
            if const { in_groups_of_four::<V, L>() } {
                step::<V, 4>(&logic, vectors)
            } else {
                step::<V, 2>(&logic, vectors)
            }
        }
    }
}

/// Advances rows in bands by one generation, in place, `GROUP` vectors at a time.
#[inline(always)]
fn step<V: Vector, const GROUP: usize>(logic: &impl Logic, vectors: &mut [V]) {
    // A band's first row lies below the last row of the band one lane lower.
    let count = vectors.len();
    let (first, last) = (row(vectors[0]), row(vectors[count - 1]));
    let mut rows = [first; LARGEST_GROUP + 2];
    rows[0] = last.with_lanes_moved(true);
    for group in 0..count / GROUP {
        for n in 1..GROUP + 1 {
            rows[n + 1] = match group * GROUP + n {
                below if below < count => row(vectors[below]),
                _ => first.with_lanes_moved(false),
            };
        }
        vectors[group * GROUP..][..GROUP].copy_from_slice(&logic.next::<V, GROUP>(&rows));
        rows[0] = rows[GROUP];
        rows[1] = rows[GROUP + 1];
    }
}

#[inline(always)]
fn row<V: Vector>(cells: V) -> Row<V> {
    Row::new(cells.shift_left(1), cells, cells.shift_right(1))
}
