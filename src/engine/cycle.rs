//! Noticing that a finite board repeats, and skipping the repeats.

use std::hash::{BuildHasher, Hasher};

use super::{Engine, Job, Slice};
use crate::count::Count;
use crate::error::Result;
use crate::geometry::Window;
use crate::pattern::cells::Cells;
use crate::pattern::run_list::RunList;

/// The generations between two looks at the board: enough that looking costs little, and a multiple
/// of the common periods.
pub(super) const STRIDE: u64 = 1680;

/// Brent's search, on hashes: each look is compared with one that was taken a power of two ago.
enum Search {
    Looking {
        marked: Option<u64>,
        strides: u64,
        patience: u64,
    },
    /// The hashes agreed. The cells must agree too, after as many strides again.
    Confirming {
        cells: Box<RunList>,
        strides: u64,
        left: u64,
    },
    Found {
        period: u128,
    },
}

const FROM_SCRATCH: Search = Search::Looking { marked: None, strides: 0, patience: 1 };

pub(super) struct SkipCycles<E> {
    engine: E,
    board: Window,
    memory: u64,
    stride: u64,
    search: Search,
    /// The generations since the last look.
    phase: u64,
}

impl<E: Engine + 'static> SkipCycles<E> {
    /// Wraps the engine of a finite board, and looks at it every `stride` generations.
    pub fn if_finite(engine: E, job: &Job, stride: u64) -> Box<dyn Engine> {
        let Some(board) = job.board.finite_area() else { return Box::new(engine) };
        Box::new(Self { engine, board: board.into(), memory: job.memory, stride, search: FROM_SCRATCH, phase: 0 })
    }

    fn look(&mut self) {
        let cells = self.engine.cells();
        // Confirming takes two lists of the cells, of a few bytes for each.
        if cells.population() > (self.memory / 8).into() {
            self.search = FROM_SCRATCH;
            return;
        }
        self.search = match std::mem::replace(&mut self.search, FROM_SCRATCH) {
            Search::Looking { marked, strides, patience } => {
                let mut hasher = foldhash::quality::FixedState::default().build_hasher();
                cells.runs(&self.board, &mut |run| {
                    hasher.write_u128((run.x as u128) << 64 | run.y as u128);
                    hasher.write_i64(run.length << 8 | i64::from(run.state));
                });
                let (hash, strides) = (Some(hasher.finish()), strides + 1);
                if hash == marked {
                    Search::Confirming { cells: Box::new(RunList::copy(cells, &self.board)), strides, left: strides }
                } else if strides == patience {
                    Search::Looking { marked: hash, strides: 0, patience: 2 * patience }
                } else {
                    Search::Looking { marked, strides, patience }
                }
            }
            Search::Confirming { cells, strides, left: left @ 2.. } => {
                Search::Confirming { cells, strides, left: left - 1 }
            }
            Search::Confirming { cells: before, strides, .. } if *before == RunList::copy(cells, &self.board) => {
                Search::Found { period: u128::from(strides) * u128::from(self.stride) }
            }
            _ => FROM_SCRATCH,
        };
    }
}

impl<E: Engine + 'static> Engine for SkipCycles<E> {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        if let Search::Found { period } = self.search {
            let rest = Count(&limit.0 % period);
            return if rest == *limit { self.engine.advance(limit, slice) } else { Ok(limit.saturating_sub(&rest)) };
        }
        let taken = self.engine.advance(&limit.at_most(self.stride - self.phase).into(), slice)?;
        self.phase = (self.phase + taken.at_most(self.stride)) % self.stride;
        if self.phase == 0 && !taken.is_zero() {
            self.look();
        }
        Ok(taken)
    }

    fn cells(&self) -> &dyn Cells {
        self.engine.cells()
    }

    fn describe(&self) -> String {
        self.engine.describe()
    }
}
