//! Advancing a tile among its eight neighbours, and finding which of those can feel what changed.
//!
//! For the sake of triangular lattices, x + y must be even at the top left cell of each tile.

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::{self, MAX_PLANES, Plane, with_block};
use crate::kernel::bits::BitKernel;
use crate::kernel::bytes::rows::Rows;
use crate::kernel::bytes::{ByteKernel, Scratch};
use crate::kernel::vector::{LANES, Task, Vector, Word};
use crate::rule::State;

/// The side of a tile of bits: a block, less the margin that a step invalidates.
pub(crate) const TILE_SIDE: usize = 64 - 2 * MARGIN;
/// The cells that a block has around its tile, and so the most generations that the tile can take at once.
pub(crate) const MARGIN: usize = 8;
/// The bits of a word that are a row of a tile.
const TILE_ROW: u64 = (1 << TILE_SIDE) - 1;

/// Which of the 3x3 tiles around and including a tile can feel what changed in it, as bits in
/// reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct WakeMask(pub u16);

impl WakeMask {
    /// For a change in one row of a tile. The flags say whether it is near enough to each edge to be felt beyond it.
    #[inline(always)]
    pub fn of_row(west: bool, east: bool, north: bool, south: bool) -> Self {
        let sides = u16::from(west) | 0b010 | u16::from(east) << 2;
        Self((sides * u16::from(north)) | sides << 3 | (sides * u16::from(south)) << 6)
    }

    /// For a tile of bits. The arguments have a bit for each column with a change: in the tile's top margin, in any
    /// of its rows, and in its bottom margin.
    #[inline(always)]
    fn of_columns(top: u64, all: u64, bottom: u64) -> Self {
        let sides = |row: u64| {
            u16::from(row as u8 != 0) | u16::from(row != 0) << 1 | u16::from(row >> (TILE_SIDE - MARGIN) != 0) << 2
        };
        Self(sides(top) | sides(all) << 3 | sides(bottom) << 6)
    }

    /// For the difference between two tiles of bits.
    pub(in crate::kernel) fn of_bit_tiles(before: &[u64], after: &[u64]) -> Self {
        let changed_columns = |rows: std::ops::Range<usize>| {
            let planes = before.chunks(TILE_SIDE).zip(after.chunks(TILE_SIDE));
            planes.fold(0, |all, (before, after)| rows.clone().fold(all, |all, y| all | before[y] ^ after[y]))
        };
        let [top, all, bottom] = [0..MARGIN, 0..TILE_SIDE, TILE_SIDE - MARGIN..TILE_SIDE];
        Self::of_columns(changed_columns(top), changed_columns(all), changed_columns(bottom))
    }

    /// For the difference between two tiles of bytes.
    pub(in crate::kernel) fn of_byte_tiles(kernel: &ByteKernel, before: &[u64], after: &[u64]) -> Self {
        let side = byte_tile_side(kernel);
        let range = kernel.range;
        let rows = cast_slice::<_, State>(before).chunks(side).zip(cast_slice::<_, State>(after).chunks(side));
        let mut changes = 0;
        for (y, (before, after)) in rows.enumerate() {
            if before != after {
                let west = before[..range] != after[..range];
                let east = before[side - range..] != after[side - range..];
                changes |= Self::of_row(west, east, y < range, y >= side - range).0;
            }
        }
        Self(changes)
    }
}

/// Some tiles to advance.
pub(crate) struct TileBatch<'a> {
    /// The cells of every tile that exists, one after another, from the start of a cache line.
    pub cells: &'a [u64],
    /// For every tile, the numbers of the 3x3 tiles around and including it.
    pub links: &'a [[u32; 9]],
    /// The numbers of the tiles to advance.
    pub ids: &'a [u32],
    /// Room for the batch's tiles, from the start of a cache line.
    pub next: &'a mut [u64],
    pub changes: &'a mut [WakeMask],
}

/// Writes the next state of each tile of bits in a batch, and what changed in it.
#[inline]
pub(in crate::kernel) fn step_bits(kernel: &BitKernel, batch: TileBatch<'_>, generations: u32, odd: bool) {
    kernel.isa.run(TileSteps { kernel, batch, generations, odd });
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
                block::advance(self.kernel, block, self.generations, self.odd);
                changes[n] = scatter::<V>(block, &cells[id as usize * planes..], &mut next[n * planes..]);
            }
        });
    }
}

/// Puts a tile into the middle of a block, and its neighbours' margins around it.
#[inline(always)]
fn gather<V: Vector>(cells: &[TilePlane], around: &[u32; 9], block: &mut [Plane]) {
    let planes = block.len();
    let margin = MARGIN / V::LANES;
    let side = TILE_SIDE / V::LANES;
    for (plane, rows) in block.iter_mut().enumerate() {
        let rows: &mut [V] = cast_slice_mut(rows);
        // The rows come from the bottom of the three tiles above, from the three in the middle, and from the top of the
        // three below. Each time, `first` is the west one of the three.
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

/// Takes the tile out of the middle of a block, and compares it with what it was `before`.
#[inline(always)]
fn scatter<V: Vector>(block: &[Plane], before: &[TilePlane], next: &mut [TilePlane]) -> WakeMask {
    let margin = MARGIN / V::LANES;
    let side = TILE_SIDE / V::LANES;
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
    WakeMask::of_columns(top.or_lanes(), all.or_lanes(), bottom.or_lanes())
}

/// The side of a tile of bytes. It grows with the range, so that the border around a tile is not most of the work.
pub(in crate::kernel) fn byte_tile_side(kernel: &ByteKernel) -> usize {
    16 * kernel.range.min(4).max(kernel.range.div_ceil(8))
}

/// Writes the next generation of each tile of bytes in a batch, and what changed in it.
pub(in crate::kernel) fn step_bytes(kernel: &ByteKernel, batch: TileBatch<'_>, odd: bool, scratch: &mut Scratch) {
    let side = byte_tile_side(kernel);
    let words = side * side / size_of::<u64>();
    let mut window = std::mem::take(&mut scratch.window);
    let outputs = batch.next.chunks_mut(words).zip(batch.changes);
    for (&id, (next, changes)) in batch.ids.iter().zip(outputs) {
        let tiles = batch.links[id as usize].map(|tile| &batch.cells[tile as usize * words..][..words]);
        gather_window(&tiles, side, kernel.range, &mut window);
        let rows = Rows { states: cast_slice_mut(next), width: side, stride: side, starts_odd: false };
        kernel.step(&window, rows, odd, scratch);
        *changes = WakeMask::of_byte_tiles(kernel, tiles[4], next);
    }
    scratch.window = window;
}

/// Fills `window` with the middle one of 3x3 tiles of bytes, and the cells within `range` of it.
fn gather_window(tiles: &[&[u64]; 9], side: usize, range: usize, window: &mut Vec<State>) {
    window.clear();
    let spans = [side - range..side, 0..side, 0..range];
    for (row_of_tiles, rows) in tiles.chunks(3).zip(spans.clone()) {
        for y in rows {
            for (tile, columns) in row_of_tiles.iter().zip(spans.clone()) {
                window.extend_from_slice(&cast_slice(tile)[y * side..][columns]);
            }
        }
    }
}
