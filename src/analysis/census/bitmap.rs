//! A square of cells that is cheap to read and to clear while little of it is used.

use crate::base::Result;
use crate::base::geometry::{Point, Rect};
use crate::kernel::{Arena, BitKernel, TILE_SIDE, Windows};
use crate::pattern::store::{CellRun, bit_runs, set_bit_indices};

const STRIPS: usize = 64;
const SIDE: usize = 64 * STRIPS;

/// The words in a strip. If that were a power of two, all the words of a row would compete for one set of the cache, so
/// there are some spare ones.
const HEIGHT: usize = SIDE + 136;

/// The cells lie in upright strips of 64 columns, one strip after another. A strip has a word for each row.
pub(super) struct Bitmap {
    words: Arena<u64>,
    /// For each band of 64 rows, a bit for each strip that may have cells there. Only those parts are read or cleared.
    used: [u64; SIDE / 64],
}

impl Bitmap {
    pub const BYTES: usize = 8 * STRIPS * HEIGHT;

    /// Where cells may change. The rest is room for the windows and the clear space around spaceships.
    pub const INTERIOR: Rect = Rect { left: 192, top: 192, right: SIDE as i64 - 192, bottom: SIDE as i64 - 192 };

    pub fn new() -> Result<Self> {
        Ok(Self { words: Arena::new(STRIPS * HEIGHT)?, used: [0; _] })
    }

    pub fn clear(&mut self) {
        for (band, strips) in self.used.iter_mut().enumerate() {
            for strip in set_bit_indices(std::mem::take(strips)) {
                self.words[strip * HEIGHT + 64 * band..][..64].fill(0);
            }
        }
    }

    /// Brings to life the cells in `bits`, whose lowest lies at `first`.
    pub fn add(&mut self, first: Point, bits: u64) {
        let strip = first.x as usize / 64;
        let y = first.y as usize;
        // The cells may spill over into the next strip.
        let bits = u128::from(bits) << (first.x % 64);
        self.words[strip * HEIGHT + y] |= bits as u64;
        self.words[(strip + 1) * HEIGHT + y] |= (bits >> 64) as u64;
        self.used[y / 64] |= 3 << strip;
    }

    pub fn erase(&mut self, rect: Rect) {
        for (strip, columns) in strips_of(rect) {
            let rows = &mut self.words[strip * HEIGHT..][rect.top as usize..rect.bottom as usize];
            rows.iter_mut().for_each(|row| *row &= !columns);
        }
    }

    /// Advances the cells in the windows, as [`Windows::step`] does, and returns how many more cells live.
    #[inline]
    pub fn step(&mut self, kernel: &BitKernel, windows: &mut Windows, changes: &mut Vec<Rect>) -> i64 {
        for corner in &windows.corners {
            let (x, y) = (corner.x as usize, corner.y as usize);
            let strips = 1 << (x / 64) | 1 << ((x + TILE_SIDE - 1) / 64);
            self.used[y / 64] |= strips;
            self.used[(y + TILE_SIDE - 1) / 64] |= strips;
        }
        windows.step(kernel, &mut self.words, HEIGHT, changes)
    }

    /// Whether no cell lives in `rect`, which may reach beyond the edges.
    pub fn is_vacant(&self, rect: Rect) -> bool {
        rect.intersection(&Self::INTERIOR).is_none_or(|rect| {
            strips_of(rect).all(|(strip, columns)| {
                let rows = &self.words[strip * HEIGHT..][rect.top as usize..rect.bottom as usize];
                rows.iter().fold(0, |all, row| all | row) & columns == 0
            })
        })
    }

    /// Visits the cells within `rect`, in reading order.
    pub fn visit_within(&self, rect: Rect, mut visit: impl FnMut(CellRun)) {
        for y in rect.top..rect.bottom {
            for (strip, columns) in strips_of(rect) {
                let bits = self.words[strip * HEIGHT + y as usize] & columns;
                bit_runs(bits, Point::new(64 * strip as i64, y)).for_each(&mut visit);
            }
        }
    }

    /// Visits all cells, in reading order.
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut(CellRun)) {
        for (band, &strips) in self.used.iter().enumerate().filter(|(_, strips)| **strips != 0) {
            // For each row, the strips that have cells in it.
            let mut occupied = [0_u64; 64];
            for strip in set_bit_indices(strips) {
                let rows = &self.words[strip * HEIGHT + 64 * band..][..64];
                occupied.iter_mut().zip(rows).for_each(|(strips, &row)| *strips |= u64::from(row != 0) << strip);
            }
            let rows = (0..64).fold(0, |rows, row| rows | u64::from(occupied[row] != 0) << row);
            for row in set_bit_indices(rows) {
                let y = 64 * band + row;
                for strip in set_bit_indices(occupied[row]) {
                    bit_runs(self.words[strip * HEIGHT + y], Point::new(64 * strip as i64, y as i64))
                        .for_each(&mut visit);
                }
            }
        }
    }
}

/// The strips that a rectangle crosses, each with a mask of the rectangle's columns there.
fn strips_of(rect: Rect) -> impl Iterator<Item = (usize, u64)> {
    (rect.left / 64..=(rect.right - 1) / 64).map(move |strip| {
        let before = (rect.left - 64 * strip).max(0);
        let after = (64 * (strip + 1) - rect.right).max(0);
        (strip as usize, u64::MAX << before & u64::MAX >> after)
    })
}
