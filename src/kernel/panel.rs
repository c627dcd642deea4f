//! One generation of some rows of a panel.
//!
//! A panel is columns of [`Word`]s, plane after plane. Each lane is a rectangle of cells of its own,
//! so nothing ever crosses between lanes.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::BitKernel;
use super::circuit::Pass;
use super::logic::{LARGEST_GROUP, Logic, Row, in_groups_of_four};
use super::vector::{LANES, Task, Vector, Word};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PanelShape {
    /// The columns in a plane.
    pub columns: usize,
    /// The words in a column.
    pub height: usize,
    pub order: CellOrder,
}

/// Where the cell to the east of a bit lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellOrder {
    /// In the next bit, and after the last bit in the next column. The first and last cell of a row come out wrong.
    Packed,
    /// In the next column, and after the last column in the next bit of the first. A row closes to a ring.
    Strided,
    /// In the next column. The first and last column are only read.
    Sliced,
}

impl BitKernel {
    /// Writes `rows` of `next` from those rows of `now` and the one above and below. `sides` is working space.
    #[inline]
    pub fn step_panel(
        &self,
        now: &[Word],
        next: &mut [Word],
        shape: PanelShape,
        rows: Range<usize>,
        sides: &mut Vec<Word>,
    ) {
        sides.resize(sides.len().max(2 * (rows.len() + 2)), Word::default());
        self.isa.run(PanelStep { kernel: self, panel: Panel { now, next, shape, rows, sides } });
    }
}

/// As a [`Pass`], it advances its first plane.
struct Panel<'a> {
    now: &'a [Word],
    next: &'a mut [Word],
    shape: PanelShape,
    rows: Range<usize>,
    sides: &'a mut [Word],
}

struct PanelStep<'a> {
    kernel: &'a BitKernel,
    panel: Panel<'a>,
}

impl Task for PanelStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { kernel, panel: Panel { now, next, shape, rows, sides } } = self;
        let (plane_words, parts) = (shape.columns * shape.height, LANES / V::LANES);
        for &plane in kernel.planes_seen() {
            let (now, next) = (&now[plane * plane_words..], &mut next[plane * plane_words..]);
            kernel.circuit(plane, false).run::<V>(Panel { now, next, shape, rows: rows.clone(), sides });
        }
        if let Some(extra) = &kernel.extra {
            for top in (0..plane_words).step_by(shape.height) {
                let vectors = (top + rows.start) * parts..(top + rows.end) * parts;
                extra.apply::<V>(cast_slice(now), cast_slice_mut(next), plane_words * parts, vectors);
            }
        }
    }
}

impl Pass for Panel<'_> {
    #[inline(always)]
    fn run<V: Vector, L: Logic>(self, logic: L) {
        let Self { now, next, shape: PanelShape { columns, height, order }, rows, sides } = self;
        let (length, last) = (rows.len() + 2, columns - 1);
        let column = |x: usize| &now[x * height + rows.start - 1..][..length];
        let (west_side, east_side) = sides[..2 * length].split_at_mut(length);
        let skipped = usize::from(order == CellOrder::Sliced);
        for x in skipped..columns - skipped {
            let (west, east) = (if x == 0 { last } else { x - 1 }, if x == last { 0 } else { x + 1 });
            let (west, cell, east) = (column(west), column(x), column(east));
            let next = &mut next[x * height + rows.start..][..rows.len()];
            let shift = match (order, x == 0, x == last) {
                (CellOrder::Packed, ..) | (_, true, true) => Shift::Both,
                (_, true, false) => Shift::West,
                (_, false, true) => Shift::East,
                (_, false, false) => Shift::Neither,
            };
            // A short circuit has a copy of its loop for each shift. Copies of the long ones would take minutes to
            // compile, so their neighbours are shifted beforehand.
            if const { L::IS_SHORT } {
                match shift {
                    Shift::Neither => step_column::<V, _>(&logic, [west, cell, east], Shift::Neither, next),
                    Shift::West => step_column::<V, _>(&logic, [west, cell, east], Shift::West, next),
                    Shift::East => step_column::<V, _>(&logic, [west, cell, east], Shift::East, next),
                    Shift::Both => step_column::<V, _>(&logic, [west, cell, east], Shift::Both, next),
                }
            } else {
                let (west, east) = match shift {
                    Shift::Neither => (west, east),
                    Shift::West => (shifted::<V, true>(west, west, west_side), east),
                    Shift::East => (west, shifted::<V, false>(east, east, east_side)),
                    Shift::Both => {
                        (shifted::<V, true>(cell, west, west_side), shifted::<V, false>(cell, east, east_side))
                    }
                };
                step_column::<V, _>(&logic, [west, cell, east], Shift::Neither, next);
            }
        }
    }
}

/// The sides on which a cell's neighbour is not the same bit of the column beside it.
#[derive(Clone, Copy)]
enum Shift {
    Neither,
    /// In the first column of a strided row.
    West,
    /// In its last column.
    East,
    /// In a packed row, and in a row of one word.
    Both,
}

/// Moves each word's bits by one, so that each has its west or its east neighbour's place. `beside` gives the bit
/// that comes in.
#[inline(always)]
fn shifted<'a, V: Vector, const WEST: bool>(words: &[Word], beside: &[Word], side: &'a mut [Word]) -> &'a [Word] {
    let sources = cast_slice::<_, V>(words).iter().zip(cast_slice(beside));
    for (shifted, (words, &beside)) in cast_slice_mut::<_, V>(side).iter_mut().zip(sources) {
        *shifted = if WEST { words.west(beside) } else { words.east(beside) };
    }
    side
}

/// Walks down a column, so that a row's sums stay in registers for the two rows after it.
#[inline(always)]
fn step_column<V: Vector, L: Logic>(logic: &L, [west, cell, east]: [&[Word]; 3], shift: Shift, next: &mut [Word]) {
    let count = next.len();
    assert!(west.len() == count + 2 && cell.len() == count + 2 && east.len() == count + 2);
    for part in 0..LANES / V::LANES {
        // SAFETY: by the assertion, each column has `count + 2` words to read, and `next` has `count` to
        // write. That is how many they are asked for.
        unsafe {
            let mut column = Column {
                west: west.as_ptr().cast::<V>().add(part),
                cell: cell.as_ptr().cast::<V>().add(part),
                east: east.as_ptr().cast::<V>().add(part),
                next: next.as_mut_ptr().cast::<V>().wrapping_add(part),
                shift,
            };
            let mut last = [column.read(0), column.read(1)];
            let mut in_fours = 0;
            if const { in_groups_of_four::<V, L>() } {
                in_fours = count / 4;
                for group in 0..in_fours {
                    column.advance::<4>(logic, 4 * group, &mut last);
                }
            }
            for pair in 2 * in_fours..count / 2 {
                column.advance::<2>(logic, 2 * pair, &mut last);
            }
            if count % 2 == 1 {
                column.advance::<1>(logic, count - 1, &mut last);
            }
        }
    }
}

/// A vector of each word in a column, with its neighbours and its place in the next generation.
struct Column<V> {
    west: *const V,
    cell: *const V,
    east: *const V,
    next: *mut V,
    shift: Shift,
}

impl<V: Vector> Column<V> {
    const ROW: usize = LANES / V::LANES;

    /// # Safety
    ///
    /// The row must exist.
    #[inline(always)]
    unsafe fn read(&self, y: usize) -> Row<V> {
        let at = y * Self::ROW;
        // SAFETY: the caller's promise.
        let (west, cell, east) = unsafe { (*self.west.add(at), *self.cell.add(at), *self.east.add(at)) };
        match self.shift {
            Shift::Neither => Row::new(west, cell, east),
            Shift::West => Row::new(west.west(west), cell, east),
            Shift::East => Row::new(west, cell, east.east(east)),
            Shift::Both => Row::new(cell.west(west), cell, cell.east(east)),
        }
    }

    /// Writes `N` rows from `y` on, given the `last` two that were read, which are `y` and `y + 1`.
    ///
    /// # Safety
    ///
    /// There must be `y + N + 2` rows to read, and `y + N` to write.
    #[inline(always)]
    unsafe fn advance<const N: usize>(&mut self, logic: &impl Logic, y: usize, last: &mut [Row<V>; 2]) {
        let mut rows = [last[0]; LARGEST_GROUP + 2];
        rows[1] = last[1];
        for n in 0..N {
            // SAFETY: the caller's promise.
            rows[n + 2] = unsafe { self.read(y + n + 2) };
        }
        for (n, next) in logic.next::<V, N>(&rows).iter().enumerate() {
            // SAFETY: the caller's promise.
            unsafe { self.next.add((y + n) * Self::ROW).write(*next) };
        }
        *last = [rows[N], rows[N + 1]];
    }
}
