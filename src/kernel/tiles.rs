//! Advancing a tile among its eight neighbours. x + y must be even at the top left cell of each.

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::{MAX_PLANES, Plane, with_block};
use super::vector::{LANES, Task, Vector, Word};
use super::{BitKernel, ByteKernel, Kernel, Packing, Rows, Scratch};
use crate::rule::State;

/// The side of a tile of bits: a block, less the margin that a step invalidates.
pub(crate) const TILE_SIDE: usize = 64 - 2 * MARGIN;
pub(crate) const MARGIN: usize = 8;
const TILE_ROW: u64 = (1 << TILE_SIDE) - 1;

/// Which of the 3x3 tiles around and including a tile can feel what changed in it, as bits in
/// reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WakeMask(pub u16);

impl WakeMask {
    /// From the changes in a tile's top margin, in all its rows, and in its bottom margin.
    #[inline(always)]
    fn in_rows(top: u64, all: u64, bottom: u64) -> Self {
        let sides = |row: u64| {
            u16::from(row as u8 != 0) | u16::from(row != 0) << 1 | u16::from(row >> (TILE_SIDE - MARGIN) != 0) << 2
        };
        Self(sides(top) | sides(all) << 3 | sides(bottom) << 6)
    }
}

/// Some tiles to advance.
pub(crate) struct TileBatch<'a> {
    /// All tiles that there are, one after another, from the start of a cache line.
    pub cells: &'a [u64],
    /// For each of them, the numbers of the 3x3 tiles around and including it.
    pub links: &'a [[u32; 9]],
    /// The numbers of the tiles to advance.
    pub ids: &'a [u32],
    /// Room for the batch's tiles, from the start of a cache line.
    pub next: &'a mut [u64],
    pub changes: &'a mut [WakeMask],
}

impl Kernel {
    pub fn tile_packing(&self) -> Packing {
        let side = match self {
            Self::Bits(_) => TILE_SIDE,
            // Wide enough that the border around it is not most of the work.
            Self::Bytes(kernel) => 16 * kernel.range.min(4).max(kernel.range.div_ceil(8)),
        };
        Packing { side, encoding: self.encoding() }
    }

    /// The most generations that a tile can take at once.
    pub fn longest_tile_step(&self) -> u32 {
        match self {
            Self::Bits(_) => MARGIN as u32,
            Self::Bytes(_) => 1,
        }
    }

    /// Roughly how many tiles of Life could be advanced in the time of one of these.
    pub fn tile_cost(&self) -> usize {
        match self {
            Self::Bits(kernel) => kernel.planes(),
            Self::Bytes(_) => self.tile_packing().side.pow(2) / 64,
        }
    }

    /// Writes the next state of each tile in a batch, and what changed in it.
    pub fn step_tiles(&self, batch: TileBatch<'_>, generations: u32, odd: bool, scratch: &mut Scratch) {
        match self {
            Self::Bits(kernel) => kernel.isa.run(TileSteps { kernel, batch, generations, odd }),
            Self::Bytes(kernel) => {
                let packing = self.tile_packing();
                let outputs = batch.next.chunks_mut(packing.words()).zip(batch.changes);
                for (&id, (next, changes)) in batch.ids.iter().zip(outputs) {
                    let tiles = batch.links[id as usize]
                        .map(|tile| &batch.cells[tile as usize * packing.words()..][..packing.words()]);
                    kernel.step_tile(&tiles, cast_slice_mut(next), packing.side, odd, scratch);
                    *changes = self.tile_changes(tiles[4], next);
                }
            }
        }
    }

    /// What the neighbours can feel of the difference between two tiles.
    pub fn tile_changes(&self, before: &[u64], after: &[u64]) -> WakeMask {
        let Self::Bytes(kernel) = self else {
            let rows = |rows: std::ops::Range<usize>| {
                let planes = before.chunks(TILE_SIDE).zip(after.chunks(TILE_SIDE));
                planes.fold(0, |all, (before, after)| rows.clone().fold(all, |all, y| all | before[y] ^ after[y]))
            };
            return WakeMask::in_rows(rows(0..MARGIN), rows(0..TILE_SIDE), rows(TILE_SIDE - MARGIN..TILE_SIDE));
        };
        let (side, range) = (self.tile_packing().side, kernel.range);
        let rows = cast_slice::<_, State>(before).chunks(side).zip(cast_slice::<_, State>(after).chunks(side));
        WakeMask(rows.enumerate().filter(|(_, (before, after))| before != after).fold(
            0,
            |changes, (y, (before, after))| {
                let (west, east) = (before[..range] != after[..range], before[side - range..] != after[side - range..]);
                let sides = u16::from(west) | 2 | u16::from(east) << 2;
                changes | (sides * u16::from(y < range)) | sides << 3 | (sides * u16::from(y >= side - range)) << 6
            },
        ))
    }
}

struct TileSteps<'a> {
    kernel: &'a BitKernel,
    batch: TileBatch<'a>,
    generations: u32,
    odd: bool,
}

/// One plane of a tile.
type TilePlane = [Word; TILE_SIDE / LANES];

impl Task for TileSteps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let TileBatch { cells, links, ids, next, changes } = self.batch;
        let (cells, next): (&[TilePlane], &mut [TilePlane]) = (cast_slice(cells), cast_slice_mut(next));
        with_block!(self.kernel, |block| {
            let planes = block.len();
            for (n, &id) in ids.iter().enumerate() {
                gather::<V>(cells, &links[id as usize], block);
                self.kernel.evolve(block, self.generations, self.odd);
                changes[n] = scatter::<V>(block, &cells[id as usize * planes..], &mut next[n * planes..]);
            }
        });
    }
}

/// Puts a tile into the middle of a block, and its neighbours' margins around it.
#[inline(always)]
fn gather<V: Vector>(cells: &[TilePlane], around: &[u32; 9], block: &mut [Plane]) {
    let (planes, margin, side) = (block.len(), MARGIN / V::LANES, TILE_SIDE / V::LANES);
    for (plane, rows) in block.iter_mut().enumerate() {
        let rows: &mut [V] = cast_slice_mut(rows);
        for (first, to, from, count) in
            [(0, 0, side - margin, margin), (3, margin, 0, side), (6, margin + side, 0, margin)]
        {
            let west: &[V] = cast_slice(&cells[around[first] as usize * planes + plane]);
            let middle: &[V] = cast_slice(&cells[around[first + 1] as usize * planes + plane]);
            let east: &[V] = cast_slice(&cells[around[first + 2] as usize * planes + plane]);
            for n in 0..count {
                rows[to + n] = west[from + n]
                    .shift_right((TILE_SIDE - MARGIN) as u32)
                    .or(middle[from + n].shift_left(MARGIN as u32))
                    .or(east[from + n].shift_left((TILE_SIDE + MARGIN) as u32));
            }
        }
    }
}

/// Takes the tile out of the middle of a block.
#[inline(always)]
fn scatter<V: Vector>(block: &[Plane], before: &[TilePlane], next: &mut [TilePlane]) -> WakeMask {
    let (margin, side) = (MARGIN / V::LANES, TILE_SIDE / V::LANES);
    let [mut top, mut all, mut bottom] = [V::splat(0); 3];
    for (plane, rows) in block.iter().enumerate() {
        let (rows, before): (&[V], &[V]) = (cast_slice(rows), cast_slice(&before[plane]));
        let next: &mut [V] = cast_slice_mut(&mut next[plane]);
        for n in 0..side {
            next[n] = rows[margin + n].shift_right(MARGIN as u32).and(V::splat(TILE_ROW));
            let changed = next[n].xor(before[n]);
            all = all.or(changed);
            if n < margin {
                top = top.or(changed);
            } else if n >= side - margin {
                bottom = bottom.or(changed);
            }
        }
    }
    WakeMask::in_rows(top.or_lanes(), all.or_lanes(), bottom.or_lanes())
}

impl ByteKernel {
    fn step_tile(&self, tiles: &[&[u64]; 9], next: &mut [State], side: usize, odd: bool, scratch: &mut Scratch) {
        let mut window = std::mem::take(&mut scratch.window);
        window.clear();
        let spans = [side - self.range..side, 0..side, 0..self.range];
        for (row_of_tiles, rows) in tiles.chunks(3).zip(spans.clone()) {
            for y in rows {
                for (tile, columns) in row_of_tiles.iter().zip(spans.clone()) {
                    window.extend_from_slice(&cast_slice(tile)[y * side..][columns]);
                }
            }
        }
        self.step(&window, Rows { states: next, width: side, stride: side, starts_odd: false }, odd, scratch);
        scratch.window = window;
    }
}
