//! A board of bit planes, whatever their layout: getting its cells in and out.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::Grid;
use crate::base::geometry::{Bounds, Point, Rect, Window};
use crate::base::{Count, Result};
use crate::engine::dice::Dice;
use crate::kernel::{Kernel, PlaneCode, Planes};
use crate::pattern::store::{CellRun, Cells, Visit, bit_runs, for_each_run, or_bits, set_bit_indices, set_bits};
use crate::rule::State;

/// The most rows that go in or out together.
pub(super) const ROWS_AT_ONCE: usize = 16;

/// Bit planes in a layout that is quick to advance. Places are counted from the board's corner, and
/// cells go in and out as *packed* rows: 64 to a word, with the leftmost in the lowest bit.
pub(super) trait BitPlanes: Send + Sized + 'static {
    fn advance(&mut self, generations: u64);

    /// As [`Grid::dice`]. Only panels run chance.
    fn dice(&mut self) -> Option<&mut Dice> {
        None
    }

    /// As [`Grid::batch`].
    fn batch(&self) -> u64;

    fn threads(&self) -> usize {
        1
    }

    /// Replaces whole rows of a plane from `top` on.
    fn write(&mut self, plane: usize, top: usize, packed: &[u64]);

    /// Fills `packed` with the given `words` of each row from `top` on. The bits beyond the board may be anything.
    fn read(&self, plane: usize, top: usize, words: Range<usize>, packed: &mut [u64]);

    /// Cuts rows into groups that go in or out together, in the quickest order.
    fn groups(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        in_reading_order(rows).collect()
    }

    fn population(&self) -> u64;

    /// The smallest rectangle around the cells that are not 0.
    fn bounds(&self) -> Option<Rect>;

    /// As [`Cells::duplicate`].
    fn duplicate(&self) -> Option<Self> {
        None
    }

    /// As [`Cells::births_since`].
    fn births_since(&self, _before: &Self) -> Option<u64> {
        None
    }
}

pub(super) fn in_reading_order(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(ROWS_AT_ONCE).map(move |top| top..rows.end.min(top + ROWS_AT_ONCE))
}

pub(super) struct BitGrid<P> {
    pub kernel: Arc<Kernel>,
    pub area: Rect,
    pub planes: P,
}

impl<P: BitPlanes> BitGrid<P> {
    fn width(&self) -> usize {
        self.area.width() as usize
    }

    /// Fills `packed` with the rows of a part of the board that starts on a word, which need no shifting.
    fn read_window(&self, part: Rect, packed: &mut [u64]) {
        let words = part.left as usize / 64..(part.right as usize).div_ceil(64);
        let last_cells = u64::MAX >> (64 * words.end - part.right as usize);
        for rows in self.planes.groups(part.top as usize..part.bottom as usize) {
            let packed = &mut packed[(rows.start - part.top as usize) * words.len()..][..rows.len() * words.len()];
            self.planes.read(0, rows.start, words.clone(), packed);
            packed.chunks_exact_mut(words.len()).for_each(|row| row[words.len() - 1] &= last_cells);
        }
    }

    /// Visits a window in stretches of up to 64 cells of a row, taking the rows in the order that `groups` gives.
    ///
    /// For each stretch, `visit` gets a bit for every cell that is not 0, the first cell's place in the window, and the
    /// stretch's bits in each plane.
    fn words<G: IntoIterator<Item = Range<usize>>>(
        &self,
        window: &Window,
        groups: impl FnOnce(Range<usize>) -> G,
        mut visit: impl FnMut(u64, Point, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let rect = window.seen_from(&self.area.corner().into()).unwrap_or_default();
        let board = Rect::new(Point::default(), self.area.width(), self.area.height());
        let Some(shown) = rect.intersection(&board) else { return Ok(()) };
        let left = shown.left as usize;
        let right = shown.right as usize;
        let planes = self.kernel.bits().planes();
        let words = left / 64..right.div_ceil(64);
        let mut packed = Vec::new();
        let mut digits = vec![0; planes];
        for rows in groups(shown.top as usize..shown.bottom as usize) {
            let plane_words = rows.len() * words.len();
            packed.resize(planes * plane_words, 0);
            for (plane, packed) in packed.chunks_exact_mut(plane_words).enumerate() {
                self.planes.read(plane, rows.start, words.clone(), packed);
            }
            for (y, first) in rows.zip((0..).step_by(words.len())) {
                for (n, word) in (first..).zip(words.clone()) {
                    let (start, end) = (left.max(64 * word), right.min(64 * word + 64));
                    let mut cells = 0;
                    for (plane, digits) in digits.iter_mut().enumerate() {
                        *digits = packed[plane * plane_words + n] >> (start % 64) & u64::MAX >> (64 - (end - start));
                        cells |= *digits;
                    }
                    visit(cells, Point::new(start as i64, y as i64) - rect.corner(), &digits)?;
                }
            }
        }
        Ok(())
    }
}

impl<P: BitPlanes> Grid for BitGrid<P> {
    fn advance(&mut self, generations: u64) -> u64 {
        self.planes.advance(generations);
        generations
    }

    fn dice(&mut self) -> Option<&mut Dice> {
        self.planes.dice()
    }

    fn batch(&self) -> u64 {
        self.planes.batch()
    }

    fn threads(&self) -> usize {
        self.planes.threads()
    }

    fn load(&mut self, cells: &dyn Cells, area: Rect, top: usize) {
        let code = self.kernel.bits().code();
        let mut packed = Vec::new();
        for rows in self.planes.groups(top..top + area.height() as usize) {
            let corner = area.corner() + Point::new(0, (rows.start - top) as i64);
            let plane_words = rows.len() * self.width().div_ceil(64);
            packed.resize(code.planes() * plane_words, 0);
            paint_planes(cells, &Rect::new(corner, area.width(), rows.len() as i64).into(), code, &mut packed);
            for (plane, packed) in packed.chunks_exact(plane_words).enumerate() {
                self.planes.write(plane, rows.start, packed);
            }
        }
    }

    fn write_rows(&mut self, top: usize, states: &[State]) {
        let width = self.width();
        let mut planes = Planes::default();
        planes.pack(self.kernel.bits(), states);
        let mut packed = vec![0; states.len() / width * width.div_ceil(64)];
        for plane in 0..self.kernel.bits().planes() {
            let mut reader = planes.reader(plane);
            for row in packed.chunks_exact_mut(width.div_ceil(64)) {
                for (n, word) in row.iter_mut().enumerate() {
                    *word = reader.take(64.min(width - 64 * n));
                }
            }
            self.planes.write(plane, top, &packed);
        }
    }

    fn read_rows(&self, top: usize, states: &mut [State]) {
        let width = self.width();
        let mut planes = Planes::default();
        planes.clear(self.kernel.bits(), states.len());
        let mut packed = vec![0; states.len() / width * width.div_ceil(64)];
        for plane in 0..self.kernel.bits().planes() {
            self.planes.read(plane, top, 0..width.div_ceil(64), &mut packed);
            let mut writer = planes.writer(plane);
            for row in packed.chunks_exact(width.div_ceil(64)) {
                for (n, &word) in row.iter().enumerate() {
                    writer.push(64.min(width - 64 * n), word);
                }
            }
        }
        planes.unpack(self.kernel.bits(), states);
    }
}

/// Fills `packed` with the rows of a window, as [`Cells::paint_bits`] does, for one plane after another.
fn paint_planes(cells: &dyn Cells, window: &Window, code: PlaneCode, packed: &mut [u64]) {
    if code == PlaneCode::TWO_STATES {
        return cells.paint_bits(window, packed);
    }
    packed.fill(0);
    let stride = (window.width as usize).div_ceil(64);
    let plane_words = packed.len() / code.planes();
    for_each_run(cells, window, |run| {
        for plane in set_bit_indices(code.encode(run.state).into()) {
            let row = &mut packed[plane * plane_words + run.y as usize * stride..];
            set_bits(row, run.x as usize, run.length as usize);
        }
    });
}

impl<P: BitPlanes> Cells for BitGrid<P> {
    fn population(&self) -> Count {
        self.planes.population().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Some(Window::at(&self.area.corner().into(), self.planes.bounds()?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let code = self.kernel.bits().code();
        if code == PlaneCode::TWO_STATES {
            return self.words(window, in_reading_order, |cells, at, _| bit_runs(cells, at).try_for_each(&mut *visit));
        }
        self.words(window, in_reading_order, |cells, at, planes| {
            set_bit_indices(cells).try_for_each(|bit| {
                let digits = planes.iter().rfold(0, |digits, plane| digits << 1 | plane >> bit & 1);
                visit(CellRun::cell(at + Point::new(bit as i64, 0), code.decode(digits as u16)))
            })
        })
    }

    fn duplicate(&self) -> Option<Box<dyn Cells>> {
        Some(Box::new(Self { kernel: self.kernel.clone(), area: self.area, planes: self.planes.duplicate()? }))
    }

    fn births_since(&self, before: &dyn Cells) -> Option<u64> {
        let before: &Self = before.as_any()?.downcast_ref()?;
        self.planes.births_since(&before.planes).filter(|_| before.area == self.area)
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn paint_bits(&self, window: &Window, words: &mut [u64]) {
        let rect = window.seen_from(&self.area.corner().into()).unwrap_or_default();
        let board = Rect::new(Point::default(), self.area.width(), self.area.height());
        if self.kernel.bits().planes() == 1 && rect.left % 64 == 0 && rect.intersection(&board) == Some(rect) {
            return self.read_window(rect, words);
        }
        words.fill(0);
        let paint = |cells, at, _: &[u64]| {
            or_bits(words, window, cells, at);
            Ok(())
        };
        _ = self.words(window, |rows| self.planes.groups(rows), paint);
    }
}
