//! The engine that computes every cell of a finite board in every generation.

mod bits;
mod bytes;
mod layout;
mod panel;
mod seams;

use std::sync::Arc;

use self::bits::BitGrid;
use self::bytes::ByteGrid;
use self::layout::Layout;
use super::{Engine, Job, Slice};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::kernel::Kernel;
use crate::pattern::cells::Cells;

/// Every cell of a board.
pub(crate) trait Grid: Cells + Send {
    fn advance(&mut self, generations: u64);

    /// Generations that are worth taking at once: enough for full speed, and no great delay.
    fn batch(&self) -> u64;

    /// The threads that share a step.
    fn threads(&self) -> usize;

    /// Copies the rows that `area` has in `cells` over this grid's rows from `top` on, counted from
    /// its first. The area must be as wide as the grid.
    fn load(&mut self, cells: &dyn Cells, area: Rect, top: usize);
}

/// A grid for the job's board that starts with what `area`, which has the board's size, has in `cells`.
pub(crate) fn grid(job: &Job, cells: &dyn Cells, area: Rect) -> Result<Box<dyn Grid>> {
    check(job)?;
    let kernel = job.kernel()?;
    let mut grid: Box<dyn Grid> = match &*kernel {
        Kernel::Bits(_) => Box::new(BitGrid::new(job, kernel)?),
        Kernel::Bytes(_) => Box::new(ByteGrid::new(job, kernel)?),
    };
    grid.load(cells, area, 0);
    Ok(grid)
}

/// Refuses a board that is endless or too large.
pub(super) fn check(job: &Job) -> Result<()> {
    let Some(area) = job.board.finite_area() else {
        return Err(Error::usage("the dense engine needs a finite board; use --engine sparse or give --width"));
    };
    let needed = match &*job.kernel()? {
        Kernel::Bits(kernel) => Layout::new(area, kernel.planes(), job.threads, true).bytes(),
        Kernel::Bytes(kernel) => ByteGrid::bytes(area, kernel.range),
    };
    job.afford(needed, || format!("a {}x{} board", area.width(), area.height()))
}

pub(super) struct Dense {
    grid: Box<dyn Grid>,
    kernel: Arc<Kernel>,
}

impl Dense {
    pub fn new(job: &Job, cells: &dyn Cells) -> Result<Self> {
        Ok(Self { grid: grid(job, cells, job.board.area())?, kernel: job.kernel()? })
    }
}

impl Engine for Dense {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        let (limit, grid) = (limit.at_most(u64::MAX), &mut self.grid);
        Ok(super::workers::among(grid.threads(), || {
            let mut done = 0;
            loop {
                let generations = grid.batch().min(limit - done);
                grid.advance(generations);
                done += generations;
                if done == limit || slice.is_over() {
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
