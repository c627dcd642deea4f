//! How the states of a small square of cells lie in memory.

use bytemuck::{cast_slice, cast_slice_mut};

use super::history;
use crate::base::Result;
use crate::base::geometry::Point;
use crate::pattern::store::{CellRun, bit_runs, state_runs};
use crate::rule::{BOUNDARY, State};

/// How one cell is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Planes(PlaneCode),
    Bytes,
}

/// How a state is spread over bit planes. The first plane always has the cells that count as alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaneCode {
    /// State 1, and then this many binary digits of `state - 1`.
    Decay { digits: usize },
    /// The binary digits of the state, with 8 in place of the boundary's 6.
    History,
}

impl PlaneCode {
    pub const TWO_STATES: Self = Self::Decay { digits: 0 };

    pub fn planes(self) -> usize {
        match self {
            Self::Decay { digits } => 1 + digits,
            Self::History => history::PLANES,
        }
    }

    /// A state's bit in each plane, from the lowest bit up.
    #[inline(always)]
    pub fn encode(self, state: State) -> u16 {
        match self {
            Self::Decay { .. } if state > 1 => (u16::from(state) - 1) << 1,
            Self::History if state == BOUNDARY => 1 << history::BOUNDARY_PLANE,
            _ => state.into(),
        }
    }

    #[inline(always)]
    pub fn decode(self, planes: u16) -> State {
        match self {
            Self::Decay { .. } if planes > 1 => (planes >> 1) as State + 1,
            Self::Decay { .. } => planes as State,
            Self::History => (planes as State).min(BOUNDARY),
        }
    }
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
            let (row, is_live) = (self.bytes(square, y), |state: &State| *state != 0);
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
                    let (word, cells) = (&mut square[first / 64], u64::MAX >> (64 - length) << (first % 64));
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
            Encoding::Planes(_) => bit_runs(self.row(square, y), start)
                .flat_map(CellRun::points)
                .try_for_each(|cell| visit(CellRun::cell(cell, self.state(square, (cell.x - start.x) as usize, y)))),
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
