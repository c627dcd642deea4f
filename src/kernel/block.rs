//! Several generations of a 64x64 block of bits, without leaving the registers.

use bytemuck::{cast_slice, cast_slice_mut};

use super::BitKernel;
use super::circuit::{GROUP, Logic, Pass, Row};
use super::vector::{Task, Vector, Word};

/// One plane of a block: 64 rows of 64 cells.
pub(super) type Plane = [Word; 8];

/// The planes that 256 states take.
pub(super) const MOST_PLANES: usize = 9;

impl BitKernel {
    /// Advances 64 rows under a rule of two states, from an even generation.
    pub fn step_block(&self, rows: &mut [u64; 64], generations: u32) {
        self.isa.run(BlockStep { kernel: self, rows, generations });
    }
    /// Advances a block. Each generation spoils one more cell along every edge.
    #[inline(always)]
    pub(super) fn evolve<V: Vector>(&self, block: &mut [Plane], generations: u32, odd: bool) {
        if let ([circuit], [plane]) = (&self.phases[..], &mut *block) {
            let mut bands = V::into_bands(plane);
            circuit.run::<V>(Evolve { bands: &mut bands, generations });
            *plane = V::from_bands(&bands);
        } else {
            self.isa.run(Stepwise { kernel: self, block, generations, odd });
        }
    }
}

struct BlockStep<'a> {
    kernel: &'a BitKernel,
    rows: &'a mut [u64; 64],
    generations: u32,
}

impl Task for BlockStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut block: [Plane; 1] = bytemuck::cast(*self.rows);
        self.kernel.evolve::<V>(&mut block, self.generations, false);
        *self.rows = bytemuck::cast(block);
    }
}

/// The slower way, for rules that have more to do between generations.
struct Stepwise<'a> {
    kernel: &'a BitKernel,
    block: &'a mut [Plane],
    generations: u32,
    odd: bool,
}

impl Task for Stepwise<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { kernel, block, generations, odd } = self;
        let mut before = [Plane::default(); MOST_PLANES];
        let before = &mut before[..block.len()];
        for plane in block.iter_mut() {
            *plane = V::into_bands(plane);
        }
        for generation in 0..generations as usize {
            before.copy_from_slice(block);
            let circuit = &kernel.phases[(generation + usize::from(odd)) % kernel.phases.len()];
            circuit.run::<V>(Evolve { bands: &mut block[0], generations: 1 });
            if let Some(decay) = kernel.decay {
                let vectors = 64 / V::LANES;
                decay.apply::<V>(cast_slice(before), cast_slice_mut(block), vectors, 0..vectors);
            }
        }
        for plane in block.iter_mut() {
            *plane = V::from_bands(plane);
        }
    }
}

struct Evolve<'a> {
    bands: &'a mut Plane,
    generations: u32,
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
