//! How the states of a small square of cells lie in memory.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::base::Result;
use crate::base::geometry::Point;
use crate::kernel::bits::extra_planes::PlaneCode;
use crate::pattern::store::{CellRun, bit_runs, state_runs};
use crate::rule::State;

/// How one cell is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Planes(PlaneCode),
    Bytes,
}

/// The layout of a tile or a leaf: row after row, and then plane after plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub side: usize,
    pub encoding: Encoding,
}

impl Packing {
    /// The bits from one row of a plane to the next.
    fn row_bits(&self) -> usize {
        self.side.next_power_of_two()
    }

    /// The 64-bit words that a square takes.
    pub fn words(&self) -> usize {
        match self.encoding {
            Encoding::Planes(code) => code.planes() * self.side * self.row_bits() / 64,
            Encoding::Bytes => self.side * self.side / 8,
        }
    }

    fn first_bit(&self, plane: usize, y: usize) -> usize {
        (plane * self.side + y) * self.row_bits()
    }

    /// One row of one plane, with its first cell in the lowest bit.
    fn plane_row(&self, square: &[u64], plane: usize, y: usize) -> u64 {
        let first = self.first_bit(plane, y);
        square[first / 64] >> (first % 64) & u64::MAX >> (64 - self.side)
    }

    /// A bit for each cell of a row that is not 0. The side must be at most 64.
    pub fn row(&self, square: &[u64], y: usize) -> u64 {
        match self.encoding {
            Encoding::Planes(code) => (0..code.planes()).fold(0, |row, plane| row | self.plane_row(square, plane, y)),
            Encoding::Bytes => {
                self.bytes(square, y).iter().rev().fold(0, |row, &state| row << 1 | u64::from(state != 0))
            }
        }
    }

    /// The columns from a row's first cell that is not 0 to its last.
    pub fn live_columns(&self, square: &[u64], y: usize) -> Option<std::ops::Range<usize>> {
        if self.encoding == Encoding::Bytes {
            let row = self.bytes(square, y);
            let is_live = |state: &State| *state != 0;
            return Some(row.iter().position(is_live)?..row.iter().rposition(is_live)? + 1);
        }
        let row = self.row(square, y);
        Some(row.trailing_zeros() as usize..row.checked_ilog2()? as usize + 1)
    }

    fn bytes<'a>(&self, square: &'a [u64], y: usize) -> &'a [State] {
        &cast_slice(square)[y * self.side..][..self.side]
    }

    pub fn state(&self, square: &[u64], x: usize, y: usize) -> State {
        match self.encoding {
            Encoding::Planes(code) => {
                let bit = |plane: usize| (self.plane_row(square, plane, y) >> x & 1) << plane;
                code.decode((0..code.planes()).map(bit).sum::<u64>() as u16)
            }
            Encoding::Bytes => self.bytes(square, y)[x],
        }
    }

    /// Sets `length` cells of a row.
    pub fn fill(&self, square: &mut [u64], x: usize, y: usize, length: usize, state: State) {
        match self.encoding {
            Encoding::Planes(code) => {
                for plane in 0..code.planes() {
                    let first = self.first_bit(plane, y) + x;
                    let word = &mut square[first / 64];
                    let cells = u64::MAX >> (64 - length) << (first % 64);
                    *word = if code.encode(state) >> plane & 1 == 1 { *word | cells } else { *word & !cells };
                }
            }
            Encoding::Bytes => cast_slice_mut(square)[y * self.side + x..][..length].fill(state),
        }
    }

    /// Visits the runs of a row whose first cell lies at `start`.
    pub fn visit_row(
        &self,
        square: &[u64],
        y: usize,
        start: Point,
        mut visit: impl FnMut(CellRun) -> Result<()>,
    ) -> Result<()> {
        match self.encoding {
            Encoding::Planes(PlaneCode::TWO_STATES) => {
                bit_runs(self.plane_row(square, 0, y), start).try_for_each(visit)
            }
            Encoding::Planes(_) => {
                for cell in bit_runs(self.row(square, y), start).flat_map(CellRun::points) {
                    visit(CellRun::cell(cell, self.state(square, (cell.x - start.x) as usize, y)))?;
                }
                Ok(())
            }
            Encoding::Bytes => state_runs(self.bytes(square, y), start).try_for_each(visit),
        }
    }

    #[inline(always)]
    pub fn population(&self, square: &[u64]) -> u64 {
        match self.encoding {
            Encoding::Planes(PlaneCode::TWO_STATES) => square.iter().map(|word| u64::from(word.count_ones())).sum(),
            Encoding::Planes(_) => (0..self.side).map(|y| u64::from(self.row(square, y).count_ones())).sum(),
            Encoding::Bytes => cast_slice::<_, State>(square).iter().filter(|&&state| state != 0).count() as u64,
        }
    }
}
