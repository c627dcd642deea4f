//! Advancing squares at any place in one flat bitmap.
//!
//! Tiles lie on a fixed grid, so a small object on a corner keeps four of them busy. A *window* is as large as a tile,
//! but can be laid right over the object.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};

use super::block::{self, Plane};
use super::tiles::{MARGIN, TILE_SIDE};
use crate::base::geometry::{Point, Rect};
use crate::kernel::bits::BitKernel;
use crate::kernel::vector::{LANES, Task, Vector, Word};

/// The cells of a block's row that a step leaves valid.
const MIDDLE: u64 = ((1 << TILE_SIDE) - 1) << MARGIN;

/// Squares of a tile's size that are advanced together. They may overlap.
#[derive(Default)]
pub(crate) struct Windows {
    /// The top left cell of each.
    pub corners: Vec<Point>,
    results: Vec<Plane>,
}

impl Windows {
    /// Advances the windows by the longest tile step, from an even generation of a rule of two states.
    /// Adds rectangles around the cells that changed to `changes`, and returns the gain in population.
    ///
    /// `strips` are columns of 64 cells by `height`, from left to right, with a word for each row.
    /// Windows must lie a margin from the edges, and a strip more from the right one.
    #[inline]
    pub fn step(&mut self, kernel: &BitKernel, strips: &mut [u64], height: usize, changes: &mut Vec<Rect>) -> i64 {
        if self.results.len() < self.corners.len() {
            self.results.resize(self.corners.len(), Plane::default());
        }
        kernel.isa.run(WindowSteps { kernel, windows: self, strips, height, changes })
    }
}

struct WindowSteps<'a> {
    kernel: &'a BitKernel,
    windows: &'a mut Windows,
    strips: &'a mut [u64],
    height: usize,
    changes: &'a mut Vec<Rect>,
}

impl Task for WindowSteps<'_> {
    type Output = i64;

    #[inline(always)]
    fn run<V: Vector>(self) -> i64 {
        let Self { kernel, windows: Windows { corners, results }, strips, height, changes } = self;
        // All windows are read before any is written, since they may overlap.
        for (&corner, result) in corners.iter().zip(results.iter_mut()) {
            let around = Block::around(corner, strips, height);
            let mut block = [Plane::default()];
            let rows: &mut [V] = cast_slice_mut(&mut block);
            for (n, rows) in rows.iter_mut().enumerate() {
                *rows = around.rows(n * V::LANES);
            }
            block::advance(kernel, &mut block, MARGIN as u32, false);
            *result = block[0];
        }
        let mut gain = 0;
        for (&corner, result) in corners.iter().zip(results.iter()) {
            let change = Block::around(corner, strips, height).write::<V>(result);
            gain += change.gain;
            if change.rows != 0 {
                changes.push(Rect::around_bits(corner, change.columns, change.rows));
            }
        }
        gain
    }
}

/// The block around a window, which straddles two strips.
struct Block<'a> {
    west: &'a mut [u64; 64],
    east: &'a mut [u64; 64],
    /// The cells of the west strip that lie left of the block.
    offset: u32,
}

/// What writing a window did.
struct Change {
    /// A bit for each column of the window in which a cell changed.
    columns: u64,
    /// A bit for each such row.
    rows: u64,
    gain: i64,
}

impl<'a> Block<'a> {
    #[inline(always)]
    fn around(corner: Point, strips: &'a mut [u64], height: usize) -> Self {
        let (x, y) = (corner.x as usize - MARGIN, corner.y as usize - MARGIN);
        let (west, east) = strips[x / 64 * height + y..].split_at_mut(height);
        let (Some(west), Some(east)) = (west.first_chunk_mut(), east.first_chunk_mut()) else {
            unreachable!("windows keep away from the edges")
        };
        Self { west, east, offset: x as u32 % 64 }
    }

    #[inline(always)]
    fn rows<V: Vector>(&self, y: usize) -> V {
        // A shift by 64 is not defined. So if the block lies in the west strip alone, both parts are taken from that
        // strip, unshifted.
        let east = load::<V>(if self.offset == 0 { self.west } else { self.east }, y);
        load::<V>(self.west, y).shift_right(self.offset).or(east.shift_left((64 - self.offset) % 64))
    }

    /// Replaces the window by the middle of a block. What an overlapping window has written already
    /// does not count as a change again.
    #[inline(always)]
    fn write<V: Vector>(self, block: &Plane) -> Change {
        let after = &block[MARGIN / LANES..][..TILE_SIDE / LANES];
        let mut flips = [Word::default(); TILE_SIDE / LANES];
        let mut columns = V::splat(0);
        for (n, flips) in cast_slice_mut::<_, V>(&mut flips).iter_mut().enumerate() {
            let y = MARGIN + n * V::LANES;
            *flips = self.rows::<V>(y).xor(cast_slice(after)[n]).and(V::splat(MIDDLE));
            columns = columns.or(*flips);
            flip(self.west, y, flips.shift_left(self.offset));
            flip(self.east, y, flips.shift_right((64 - self.offset).min(63)));
        }
        let mut rows = 0;
        let mut gain = 0;
        for (y, (&flips, &after)) in cast_slice::<_, u64>(&flips).iter().zip(cast_slice::<_, u64>(after)).enumerate() {
            rows |= u64::from(flips != 0) << y;
            gain += i64::from((flips & after).count_ones()) - i64::from((flips & !after).count_ones());
        }
        Change { columns: columns.or_lanes() >> MARGIN, rows, gain }
    }
}

#[inline(always)]
fn load<V: Vector>(strip: &[u64; 64], y: usize) -> V {
    pod_read_unaligned(cast_slice(&strip[y..][..V::LANES]))
}

#[inline(always)]
fn flip<V: Vector>(strip: &mut [u64; 64], y: usize, cells: V) {
    let flipped = load::<V>(strip, y).xor(cells);
    cast_slice_mut(&mut strip[y..][..V::LANES]).copy_from_slice(bytes_of(&flipped));
}
