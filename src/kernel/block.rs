//! Several generations of a 64x64 block of bits, in the registers as far as they reach.

use bytemuck::{cast_slice, cast_slice_mut};

use super::BitKernel;
use super::circuit::{Circuit, Pass};
use super::logic::{LARGEST_GROUP, Logic, Row, in_groups_of_four};
use super::vector::{Isa, LANES, Task, Vector, Word};

/// One plane of a block: 64 rows of 64 cells.
pub(super) type Plane = [Word; 8];

/// The planes that 256 states take.
pub(super) const MAX_PLANES: usize = 9;

/// Runs `$body` with `$block` as room for the kernel's planes. One plane gets a copy of the code to
/// itself, without the loops over planes.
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

impl BitKernel {
    /// Advances 64 rows under a rule of two states, from an even generation.
    pub fn step_block(&self, rows: &mut [u64; 64], generations: u32) {
        let mut block: [Plane; 1] = bytemuck::cast(*rows);
        self.evolve(&mut block, generations, false);
        *rows = bytemuck::cast(block);
    }

    /// Advances a block. Each generation invalidates one more cell along every edge.
    #[inline(always)]
    pub(super) fn evolve(&self, block: &mut [Plane], generations: u32, odd: bool) {
        self.isa.run(BlockSteps { kernel: self, block, generations, odd });
    }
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
            // All life lies in two words, as a lone glider does, and cannot get beyond those next to them.
            let mut half = [Word::default(); 4];
            (half[1], half[2]) = (rows[first], rows.get(first + 1).copied().unwrap_or_default());
            evolve::<V, 4>(kernel.isa, circuit, &mut half, generations);
            for (n, word) in half.into_iter().enumerate() {
                if let Some(target) = rows.get_mut((first + n).wrapping_sub(1)) {
                    *target = word;
                }
            }
        }
    }
}

#[inline(always)]
fn evolve<V: Vector, const WORDS: usize>(isa: Isa, circuit: &Circuit, rows: &mut [Word; WORDS], generations: u32) {
    let bands = &mut V::into_bands(rows);
    isa.run(Evolve { circuit, bands, generations });
    *rows = V::from_bands(bands);
}

/// The slower way, for rules that have more to do between generations.
#[inline(always)]
fn step_by_step<V: Vector>(kernel: &BitKernel, block: &mut [Plane], generations: u32, odd: bool) {
    let mut before = [Plane::default(); MAX_PLANES];
    let (before, vectors) = (&mut before[..block.len()], 64 / V::LANES);
    for plane in block.iter_mut() {
        *plane = V::into_bands(plane);
    }
    for generation in 0..generations {
        before.copy_from_slice(block);
        for &plane in kernel.planes_seen() {
            let circuit = kernel.circuit(plane, odd != (generation % 2 == 1));
            kernel.isa.run(Evolve { circuit, bands: &mut block[plane], generations: 1 });
        }
        if let Some(extra) = &kernel.extra {
            extra.apply::<V>(cast_slice(before), cast_slice_mut(block), vectors, 0..vectors);
        }
    }
    for plane in block.iter_mut() {
        *plane = V::from_bands(plane);
    }
}

struct Evolve<'a, const WORDS: usize> {
    circuit: &'a Circuit,
    bands: &'a mut [Word; WORDS],
    generations: u32,
}

impl<const WORDS: usize> Task for Evolve<'_, WORDS> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.circuit.run::<V>(self);
    }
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
        (rows[0], rows[1]) = (rows[GROUP], rows[GROUP + 1]);
    }
}

#[inline(always)]
fn row<V: Vector>(cells: V) -> Row<V> {
    Row::new(cells.shift_left(1), cells, cells.shift_right(1))
}
