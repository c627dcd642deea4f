//! A rectangle with a bit or a byte for each cell.

use super::{Cells, Visit, bit_extent, bit_runs, or_bits, paint_bits_by_runs, state_extent, state_runs};
use crate::base::geometry::{Bounds, Point, Rect, Window};
use crate::base::{Budget, Buffer, Count, Result};
use crate::rule::State;

/// Every cell of a window, row by row. Equal cells in equal windows make equal rasters.
#[derive(Debug, PartialEq)]
pub(crate) struct Raster {
    pub window: Window,
    /// Whether a cell is a bit, with each row starting a new word as in [`Cells::paint_bits`]. Otherwise it is a byte.
    is_bits: bool,
    words: Buffer<u64>,
}

impl Raster {
    /// The bytes that a row takes under a rule of this many states.
    pub fn row_bytes(width: i64, states: usize) -> usize {
        if states == 2 { (width as usize).div_ceil(64) * 8 } else { width as usize }
    }

    /// A raster of dead cells, for a rule of this many states.
    pub fn new(window: Window, states: usize, budget: &Budget) -> Result<Self> {
        let bytes = Self::row_bytes(window.width, states) as f64 * window.height as f64;
        Ok(Self { window, is_bits: states == 2, words: Buffer::filled(budget, (bytes / 8.0).ceil(), 0)? })
    }

    /// The given rows, as bits if no state is above 1. Engines load bits many times faster.
    pub fn from_states(window: Window, states: &[State], budget: &Budget) -> Result<Self> {
        let width = window.width.max(1) as usize;
        let is_bits = states.iter().fold(0, |all, state| all | state) <= 1;
        let mut raster = Self::new(window, if is_bits { 2 } else { 256 }, budget)?;
        if !is_bits {
            raster.bytes_mut().copy_from_slice(states);
            return Ok(raster);
        }
        for (word, cells) in raster.words.iter_mut().zip(states.chunks(width).flat_map(|row| row.chunks(64))) {
            *word = cells.iter().rfold(0, |word, cell| word << 1 | u64::from(*cell));
        }
        Ok(raster)
    }

    /// A copy of the cells in a window.
    pub fn copy(cells: &dyn Cells, window: &Window, states: usize, budget: &Budget) -> Result<Self> {
        let mut raster = Self::new(window.clone(), states, budget)?;
        raster.paint_from(cells);
        Ok(raster)
    }

    /// Replaces the cells by those that `cells` has in the same window.
    pub fn paint_from(&mut self, cells: &dyn Cells) {
        let window = &self.window.clone();
        if self.is_bits { cells.paint_bits(window, &mut self.words) } else { cells.paint(window, self.bytes_mut()) }
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.stride() * self.window.height as usize]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let length = self.bytes().len();
        &mut bytemuck::cast_slice_mut(&mut self.words)[..length]
    }

    pub fn highest_state(&self) -> State {
        self.bytes().iter().max().map_or(0, |&highest| if self.is_bits { highest.min(1) } else { highest })
    }

    /// The most states that it can hold.
    pub fn states(&self) -> usize {
        if self.is_bits { 2 } else { 256 }
    }

    fn stride(&self) -> usize {
        Self::row_bytes(self.window.width, self.states())
    }

    fn row(&self, y: i64) -> &[u8] {
        &self.bytes()[y as usize * self.stride()..][..self.stride()]
    }

    /// The window measured from this raster's corner, and the part of it that the raster covers.
    fn overlap(&self, window: &Window) -> (Rect, Rect) {
        let rect = window.seen_from(&self.window.corner).unwrap_or_default();
        (rect, rect.intersection(&self.window.rect()).unwrap_or_default())
    }

    /// The bits in a window, up to 64 at a time, with the first one's place.
    fn words(&self, window: &Window) -> impl Iterator<Item = (u64, Point)> {
        let (rect, shown) = self.overlap(window);
        (shown.top..shown.bottom).flat_map(move |y| {
            let words: &[u64] = bytemuck::cast_slice(self.row(y));
            (shown.left / 64..(shown.right + 63) / 64).map(move |index| {
                let start = shown.left.max(64 * index);
                let end = shown.right.min(64 * index + 64);
                let word = words[index as usize] >> (start % 64) & u64::MAX >> (64 - (end - start));
                (word, Point::new(start, y) - rect.corner())
            })
        })
    }
}

impl Eq for Raster {}

impl std::hash::Hash for Raster {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write(self.bytes());
    }
}

impl Cells for Raster {
    fn population(&self) -> Count {
        if self.is_bits {
            self.words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>().into()
        } else {
            (self.bytes().iter().filter(|state| **state != 0).count() as u64).into()
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        let union = |a: Rect, b: Rect| a.union(&b);
        let live = if self.is_bits {
            self.words(&self.window).filter_map(|(word, at)| bit_extent(word, at)).reduce(union)
        } else {
            (0..self.window.height).filter_map(|y| state_extent(self.row(y), Point::new(0, y))).reduce(union)
        };
        Some(Window::at(&self.window.corner, live?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        if self.is_bits {
            return self.words(window).flat_map(|(word, at)| bit_runs(word, at)).try_for_each(visit);
        }
        let (rect, shown) = self.overlap(window);
        let row = |y| {
            state_runs(
                &self.row(y)[shown.left as usize..shown.right as usize],
                Point::new(shown.left, y) - rect.corner(),
            )
        };
        (shown.top..shown.bottom).flat_map(row).try_for_each(visit)
    }

    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        let start = |at: Point| (at.y * window.width + at.x) as usize;
        if self.is_bits {
            for (word, at) in self.words(window).filter(|(word, _)| *word != 0) {
                let cells = &mut states[start(at)..][..=word.ilog2() as usize];
                cells.iter_mut().enumerate().for_each(|(bit, state)| *state = (word >> bit & 1) as State);
            }
            return;
        }
        let (rect, shown) = self.overlap(window);
        for y in shown.top..shown.bottom {
            let row = &self.row(y)[shown.left as usize..shown.right as usize];
            states[start(Point::new(shown.left, y) - rect.corner())..][..row.len()].copy_from_slice(row);
        }
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        if !self.is_bits {
            return paint_bits_by_runs(self, window, words);
        }
        let (rect, shown) = self.overlap(window);
        if rect == shown && rect.width() == self.window.width && !words.is_empty() {
            return words.copy_from_slice(&self.words[rect.top as usize * self.stride() / 8..][..words.len()]);
        }
        words.fill(0);
        self.words(window).for_each(|(cells, at)| or_bits(words, window, cells, at));
    }
}
