//! Several generations of a 64x64 block of bits, without leaving the registers.

use bytemuck::{cast_slice, cast_slice_mut};

use super::BitKernel;
use super::circuit::{Circuit, GROUP, Logic, Pass, Row};
use super::vector::{Task, Vector, Word};

/// One plane of a block: 64 rows of 64 cells.
pub(super) type Plane = [Word; 8];

/// The planes that 256 states take.
pub(super) const MOST_PLANES: usize = 9;

impl BitKernel {
    /// Advances 64 rows under a rule of two states, from an even generation.
    pub fn step_block(&self, rows: &mut [u64; 64], generations: u32) {
        let mut block: [Plane; 1] = bytemuck::cast(*rows);
        self.evolve(&mut block, generations, false);
        *rows = bytemuck::cast(block);
    }

    /// Advances a block. Each generation spoils one more cell along every edge.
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
        for plane in block.iter_mut() {
            *plane = V::into_bands(plane);
        }
        if let ([circuit], [bands]) = (&kernel.phases[..], &mut *block) {
            kernel.isa.run(Evolve { circuit, bands, generations });
        } else {
            step_by_step::<V>(kernel, block, generations, odd);
        }
        for plane in block.iter_mut() {
            *plane = V::from_bands(plane);
        }
    }
}

/// The slower way, for rules that have more to do between generations.
#[inline(always)]
fn step_by_step<V: Vector>(kernel: &BitKernel, block: &mut [Plane], generations: u32, odd: bool) {
    let mut before = [Plane::default(); MOST_PLANES];
    let (before, vectors) = (&mut before[..block.len()], 64 / V::LANES);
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
}

struct Evolve<'a> {
    circuit: &'a Circuit,
    bands: &'a mut Plane,
    generations: u32,
}

impl Task for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.circuit.run::<V>(self);
    }
}

impl Pass for Evolve<'_> {
    #[inline(always)]
    fn run<V: Vector>(self, logic: impl Logic) {
        let vectors: &mut [V] = cast_slice_mut(self.bands);
        let count = 64 / V::LANES;
        for _ in 0..self.generations {
            // A band's first row lies below the last row of the band one lane lower.
            let (first, last) = (row(vectors[0]), row(vectors[count - 1]));
            let mut rows = [first; GROUP + 2];
            rows[0] = last.lanes_up();
            for group in 0..count / GROUP {
                for n in 1..GROUP + 1 {
                    rows[n + 1] = match group * GROUP + n {
                        below if below < count => row(vectors[below]),
                        _ => first.lanes_down(),
                    };
                }
                vectors[group * GROUP..][..GROUP].copy_from_slice(&logic.next::<V, GROUP>(&rows));
                (rows[0], rows[1]) = (rows[GROUP], rows[GROUP + 1]);
            }
        }
    }
}

#[inline(always)]
fn row<V: Vector>(cells: V) -> Row<V> {
    Row::new(cells.shift_left(1), cells, cells.shift_right(1))
}
