//! One generation of some rows of a panel.
//!
//! A panel is rows of [`Word`]s, plane after plane. Each lane is a rectangle of cells of its own, so
//! nothing ever crosses between lanes. The cells at a panel's left and right ends come out wrong,
//! and must be spare.

use std::ops::Range;

use super::BitKernel;
use super::circuit::{Logic, Row, Sweep};
use super::vector::{LANES, Task, Vector, Word};

impl BitKernel {
    /// Writes `rows` of `next` from those rows of `now` and the one above and below. Rows are
    /// `columns` words long.
    pub fn step_panel(&self, now: &[Word], next: &mut [Word], columns: usize, rows: Range<usize>) {
        self.isa.run(Panel { kernel: self, now, next, columns, rows });
    }
}

struct Panel<'a> {
    kernel: &'a BitKernel,
    now: &'a [Word],
    next: &'a mut [Word],
    columns: usize,
    rows: Range<usize>,
}

impl Task for Panel<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        self.kernel.phases[0].run::<V>(&mut self);
        if let Some(decay) = self.kernel.decay {
            let (now, next): (&[V], &mut [V]) = (bytemuck::cast_slice(self.now), bytemuck::cast_slice_mut(self.next));
            let stride = self.columns * LANES / V::LANES;
            decay.apply(now, next, now.len() / self.kernel.planes(), self.rows.start * stride..self.rows.end * stride);
        }
    }
}

impl Sweep for &mut Panel<'_> {
    /// Walks down each column, so that a row's sums stay in registers for the two rows after it.
    #[inline(always)]
    fn run<V: Vector>(self, logic: impl Logic) {
        let (now, next): (&[V], &mut [V]) = (bytemuck::cast_slice(self.now), bytemuck::cast_slice_mut(self.next));
        let (word, count) = (LANES / V::LANES, self.rows.len());
        let stride = self.columns * word;
        let now = &now[(self.rows.start - 1) * stride..][..(count + 2) * stride];
        let next = &mut next[self.rows.start * stride..][..count * stride];
        for x in 0..stride {
            let mut column = Column {
                cell: now[x..].as_ptr(),
                before: now[if x < word { x } else { x - word }..].as_ptr(),
                after: now[if x + word < stride { x + word } else { x }..].as_ptr(),
                offset: 0,
                stride,
            };
            // The output row is two behind the row that was read last.
            let output = next[x..].as_mut_ptr();
            // SAFETY: every pointer starts within the first row of its slice. Each `read` moves
            // one row down, `count + 2` times in all, and `count` rows are written.
            unsafe {
                let (mut north, mut middle) = (column.read(), column.read());
                for _ in 0..count / 2 {
                    let at = column.offset - 2 * stride;
                    let (south, farther) = (column.read(), column.read());
                    output.add(at).write(logic.next(north, middle, south));
                    output.add(at + stride).write(logic.next(middle, south, farther));
                    (north, middle) = (south, farther);
                }
                if count % 2 == 1 {
                    output.add((count - 1) * stride).write(logic.next(north, middle, column.read()));
                }
            }
        }
    }
}

struct Column<V> {
    cell: *const V,
    before: *const V,
    after: *const V,
    offset: usize,
    stride: usize,
}

impl<V: Vector> Column<V> {
    /// The next row down.
    ///
    /// # Safety
    ///
    /// All three pointers must be readable at the present offset.
    #[inline(always)]
    unsafe fn read(&mut self) -> Row<V> {
        let at = self.offset;
        self.offset += self.stride;
        // SAFETY: the caller's promise.
        let (before, cell, after) = unsafe { (*self.before.add(at), *self.cell.add(at), *self.after.add(at)) };
        Row::new(cell.west(before), cell, cell.east(after))
    }
}
