//! The engine that computes every cell of a finite board in every generation.
//!
//! It keeps the board in a [`Grid`], of which there are two. `bytes` has a byte for each cell. `bits` has bit planes,
//! and converts cells on their way in and out, but leaves the layout to `panels`, or to `narrow` for a board that is
//! only a few cells across. Both layouts learn from `joins` how the board's edges are joined.

mod bits;
mod bytes;
mod grid;
mod joins;
mod narrow;
mod panels;

use std::sync::Arc;

pub(crate) use grid::Grid;

use self::bits::BitGrid;
use self::bytes::ByteGrid;
use self::joins::EdgeJoins;
use self::narrow::Narrow;
use self::panels::Panels;
use self::panels::layout::PanelLayout;
use super::{Deadline, Engine, Job};
use crate::base::geometry::Rect;
use crate::base::{Count, Result};
use crate::kernel::Kernel;
use crate::pattern::store::Cells;
use crate::rule::chance::Chance;

/// A board is filled in bands of about this many cells, between which an interrupt can stop it.
const CELLS_PER_LOAD: i64 = 1 << 26;

/// A grid for the job's board, filled with the `cells` that lie in `area`. The area must have the board's size.
#[cfg(any(test, feature = "mpi"))]
pub(crate) fn grid(job: &Job, cells: &dyn Cells, area: Rect) -> Result<Box<dyn Grid>> {
    let mut grid = empty_grid(job)?;
    grid.load(cells, area, 0);
    Ok(grid)
}

/// A grid of dead cells for the job's board.
pub(super) fn empty_grid(job: &Job) -> Result<Box<dyn Grid>> {
    check_memory(job)?;
    let kernel = job.kernel()?;
    let area = job.board.area();
    if let Kernel::Bytes(_) = &*kernel {
        return Ok(Box::new(ByteGrid::new(job, kernel)?));
    }
    let joins = EdgeJoins::of(&*job.board);
    Ok(if Narrow::suits(job, &joins) {
        Box::new(BitGrid { planes: Narrow::new(job, kernel.clone())?, kernel, area })
    } else {
        Box::new(BitGrid { planes: Panels::new(job, kernel.clone(), &joins)?, kernel, area })
    })
}

/// Refuses a finite board that is too large.
pub(super) fn check_memory(job: &Job) -> Result<()> {
    let area = job.board.area();
    job.budget().check(bytes_needed(job)?, format_args!("a {}x{} board", area.width(), area.height()))
}

/// The memory for a grid. Asking a huge board about its edges would take too long, so this takes them to be dead.
fn bytes_needed(job: &Job) -> Result<f64> {
    let area = job.board.area();
    let joins = EdgeJoins::default();
    Ok(match &*job.kernel()? {
        Kernel::Bits(kernel) if Narrow::suits(job, &joins) => Narrow::bytes(area, kernel.planes()),
        Kernel::Bits(kernel) => PanelLayout::new(job, kernel.planes(), &joins).bytes(),
        Kernel::Bytes(kernel) => ByteGrid::bytes(area, kernel.range),
    })
}

pub(super) struct Dense {
    grid: Box<dyn Grid>,
    kernel: Arc<Kernel>,
}

impl Dense {
    pub fn new(job: &Job, cells: &dyn Cells) -> Result<Self> {
        let mut grid = empty_grid(job)?;
        let area = job.board.area();
        let rows = (CELLS_PER_LOAD / area.width()).max(1);
        for top in (area.top..area.bottom).step_by(rows as usize) {
            job.check_interrupt()?;
            grid.load(cells, Rect { top, bottom: area.bottom.min(top + rows), ..area }, (top - area.top) as usize);
        }
        Ok(Self { grid, kernel: job.kernel()? })
    }

    /// Says which generation the cells are, which matters only under chance.
    pub fn at_generation(mut self, generation: &Count) -> Self {
        if let Some(dice) = self.grid.dice() {
            dice.generation = Chance::generation_number(generation);
        }
        self
    }
}

impl Engine for Dense {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        let limit = limit.at_most(u64::MAX);
        let grid = &mut self.grid;
        grid.watch(deadline.interrupt);
        Ok(super::parallel::in_pool(grid.threads(), || {
            let mut done = 0;
            loop {
                let taken = grid.advance(grid.batch().min(limit - done));
                done += taken;
                if done == limit || taken == 0 || deadline.is_over() {
                    return done.into();
                }
            }
        }))
    }

    fn cells(&self) -> &dyn Cells {
        &*self.grid
    }

    fn describe(&self) -> String {
        format!("dense ({})", self.kernel.describe())
    }
}
