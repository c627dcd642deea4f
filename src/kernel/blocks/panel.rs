//! One generation of some rows of a panel.
//!
//! A panel is columns of [`Word`]s, plane after plane. Each lane is a rectangle of cells of its own, so nothing ever
//! crosses between lanes. The step walks down one column at a time, and reads the columns to its west and east beside
//! it. [`CellOrder`] says how the cells of a row are dealt out to the columns, and the end of this file converts rows
//! to the strided order and back.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::kernel::bits::BitKernel;
use crate::kernel::bits::circuit::Pass;
use crate::kernel::bits::extra_planes::ExtraPlanes;
use crate::kernel::bits::logic::{LARGEST_GROUP, Logic, Row, in_groups_of_four};
use crate::kernel::vector::{Isa, LANES, Task, Vector, Word};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PanelShape {
    /// The columns in a plane.
    pub columns: usize,
    /// The words in a column.
    pub height: usize,
    pub order: CellOrder,
}

/// The order of the cells in a row of a panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellOrder {
    /// A cell's east neighbour is the next bit, and after the last bit comes the next column. The row closes to a
    /// ring.
    Packed,
    /// A cell's east neighbour is the same bit of the next column, and after the last column comes the next bit of the
    /// first. In a row of `n` words, bit `b` of word `c` is so cell `b * n + c`. Only the first and last column need
    /// shifts, and the row closes to a ring.
    Strided,
    /// A cell's east neighbour is the same bit of the next column, and each bit belongs to a rectangle of its own. The
    /// first and last column are only read.
    Sliced,
}

/// Writes `rows` of `next` from those rows of `now` and the one above and below. `sides` is working space.
#[inline]
pub(crate) fn step_panel(
    kernel: &BitKernel,
    now: &[Word],
    next: &mut [Word],
    shape: PanelShape,
    rows: Range<usize>,
    sides: &mut Vec<Word>,
) {
    sides.resize(sides.len().max(2 * (rows.len() + 2)), Word::default());
    for &plane in kernel.planes_seen() {
        let start = plane * shape.columns * shape.height;
        let pass = PlaneStep { now: &now[start..], next: &mut next[start..], shape, rows: rows.clone(), sides };
        kernel.circuit(plane, false).run(kernel.isa, pass);
    }
    if let Some(extra) = &kernel.extra {
        kernel.isa.run(ExtraStep { extra, now, next, shape, rows });
    }
}

/// Completes a step of a panel whose rule has extra planes.
struct ExtraStep<'a> {
    extra: &'a ExtraPlanes,
    now: &'a [Word],
    next: &'a mut [Word],
    shape: PanelShape,
    rows: Range<usize>,
}

impl Task for ExtraStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { extra, now, next, shape, rows } = self;
        let plane_words = shape.columns * shape.height;
        let parts = LANES / V::LANES;
        for top in (0..plane_words).step_by(shape.height) {
            let vectors = (top + rows.start) * parts..(top + rows.end) * parts;
            extra.apply::<V>(cast_slice(now), cast_slice_mut(next), plane_words * parts, vectors);
        }
    }
}

/// Runs a circuit on the plane with which `now` and `next` start.
struct PlaneStep<'a> {
    now: &'a [Word],
    next: &'a mut [Word],
    shape: PanelShape,
    rows: Range<usize>,
    sides: &'a mut [Word],
}

impl Pass for PlaneStep<'_> {
    #[inline(always)]
    fn run<V: Vector, L: Logic>(self, logic: L) {
        let Self { now, next, shape: PanelShape { columns, height, order }, rows, sides } = self;
        let length = rows.len() + 2;
        let last = columns - 1;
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
            // A short circuit gets a copy of its loop for each shift. Four copies of a long one would take minutes to
            // compile, so there the neighbours are shifted beforehand, into `sides`.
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

/// Fills `side` with the `WEST` neighbours of the cells in `words`, or else with the east ones. The neighbour of the
/// first or last bit comes from `beside`.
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
    // A word may be several vectors. The column is walked once for each.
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
    /// The vectors from one row to the next.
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

/// The most words in a strided row.
pub(crate) const LONGEST_STRIDE: usize = 32;

/// Puts the row in each lane of `words` from [packed](CellOrder::Packed) into [strided](CellOrder::Strided) order.
pub(crate) fn stride_rows(isa: Isa, words: &mut [Word]) {
    isa.run(Reorder::<true>(words));
}

/// Undoes [`stride_rows`].
pub(crate) fn unstride_rows(isa: Isa, words: &mut [Word]) {
    isa.run(Reorder::<false>(words));
}

/// Reorders rows into strided order if `STRIDES`, and otherwise back.
///
/// A packed row of `n` words is cut into 64 *pieces* of `n` cells. Cell `c` of piece `b` belongs in bit `b` of word
/// `c`, so the pieces must be transposed.
struct Reorder<'a, const STRIDES: bool>(&'a mut [Word]);

impl<const STRIDES: bool> Task for Reorder<'_, STRIDES> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let count = self.0.len();
        let parts = LANES / V::LANES;
        let side = count.next_power_of_two();
        let piece = V::splat((1 << count) - 1);
        for part in 0..parts {
            // The pieces are laid out as squares of `side` by `side` bits, which lie abreast in the words and are
            // transposed together. Piece `b` is row `b % side` of square `b / side`.
            let mut packed = [V::splat(0); LONGEST_STRIDE + 1];
            let mut squares = [V::splat(0); LONGEST_STRIDE + 1];
            for (c, source) in if STRIDES { &mut packed } else { &mut squares }[..count].iter_mut().enumerate() {
                *source = cast_slice(self.0)[c * parts + part];
            }
            if !STRIDES {
                transpose(&mut squares[..side], 1);
            }
            // The word that pieces are being packed into. In memory, each piece would wait for the store of the last.
            let mut filling = V::splat(0);
            for b in 0..64 {
                let word = b * count / 64;
                let bit = (b * count % 64) as u32;
                let row = b & (side - 1);
                let square = (b - row) as u32;
                let straddles = bit as usize + count > 64;
                if STRIDES {
                    let mut cells = packed[word].shift_right(bit);
                    if straddles {
                        cells = cells.or(packed[word + 1].shift_left(64 - bit));
                    }
                    squares[row] = squares[row].or(cells.and(piece).shift_left(square));
                } else {
                    let cells = squares[row].shift_right(square).and(piece);
                    filling = filling.or(cells.shift_left(bit));
                    if bit as usize + count >= 64 {
                        packed[word] = filling;
                        filling = cells.shift_right(64 - bit);
                    }
                }
            }
            if STRIDES {
                transpose(&mut squares[..side], 1);
            }
            for (c, target) in if STRIDES { &squares } else { &packed }[..count].iter().enumerate() {
                cast_slice_mut(self.0)[c * parts + part] = *target;
            }
        }
    }
}

/// Transposes the square of 64 by 64 bits in each lane of each of the `squares`.
pub(crate) fn transpose_squares(isa: Isa, squares: &mut [[Word; 64]]) {
    struct Transpose<'a>(&'a mut [[Word; 64]]);
    impl Task for Transpose<'_> {
        type Output = ();

        #[inline(always)]
        fn run<V: Vector>(self) {
            for square in self.0 {
                transpose::<V>(cast_slice_mut(square), LANES / V::LANES);
            }
        }
    }
    isa.run(Transpose(squares));
}

/// Transposes squares of bits that lie abreast, by exchanging ever larger blocks across the diagonal. Each row is
/// `parts` vectors.
#[inline(always)]
fn transpose<V: Vector>(rows: &mut [V], parts: usize) {
    let mut size = 1;
    while size * parts < rows.len() {
        let low_blocks = V::splat(u64::MAX / ((1 << size) + 1));
        for rows in rows.chunks_exact_mut(2 * size * parts) {
            let (upper, lower) = rows.split_at_mut(size * parts);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differs = upper.shift_right(size as u32).xor(*lower).and(low_blocks);
                *upper = upper.xor(differs.shift_left(size as u32));
                *lower = lower.xor(differs);
            }
        }
        size *= 2;
    }
}
