//! Running a huge board as unbounded space, for as long as no life can reach an edge.
//!
//! That lets HashLife leap there too. Near an edge the cells are handed to an engine that knows it.

use std::sync::Arc;

use super::auto::{self, Auto};
use super::cycle::{STRIDE, SkipCycles};
use super::{Engine, Job, Slice};
use crate::board::Topology;
use crate::count::Count;
use crate::error::Result;
use crate::geometry::{Position, Rect};
use crate::pattern::cells::Cells;
use crate::pattern::run_list::RunList;
use crate::pattern::{Body, Pattern};

/// Nearer to an edge than this, the stretches between two looks are too short for leaps.
const SHORE: u64 = 1 << 10;

/// The shorter side of a finite board, if it has room for leaps and the job allows them.
pub(super) fn roomy_side(job: &Job, pattern: &Pattern) -> Option<u64> {
    let side = job.board.width()?.min(job.board.height()?);
    let is_roomy = side >= 8 * SHORE && job.rule.range() == 1 && !auto::starts_dense(job, pattern);
    is_roomy.then_some(side)
}

pub(super) struct Inland {
    job: Job,
    engine: Box<dyn Engine>,
    is_inland: bool,
    /// The generations until the next look at the edges.
    safe: u64,
    /// The generations since life came near an edge.
    ashore: u64,
}

impl Inland {
    pub fn new(job: &Job, pattern: &Pattern) -> Result<Self> {
        let is_inland = clearance(job, pattern.cells()) >= SHORE;
        let engine = start(job, pattern, is_inland)?;
        Ok(Self { job: job.clone(), engine, is_inland, safe: 0, ashore: 0 })
    }

    fn look(&mut self) -> Result<()> {
        let cells = self.engine.cells();
        let clearance = clearance(&self.job, cells);
        let is_inland = clearance >= if self.is_inland { SHORE } else { 2 * SHORE };
        if is_inland != self.is_inland {
            self.job
                .afford(64.0 * cells.population().to_f64(), || "the pattern, so near the board's edge,".to_owned())?;
            let window = cells.bounds().and_then(|bounds| bounds.to_window());
            let pattern =
                Pattern::new(Body::Runs(window.map(|window| RunList::copy(cells, &window)).unwrap_or_default()));
            (self.engine, self.is_inland, self.ashore) = (start(&self.job, &pattern, is_inland)?, is_inland, 0);
        }
        // What has stayed long at an edge is likely to stay longer.
        self.safe = if is_inland { 1 << clearance.ilog2() } else { self.ashore.max(8 * SHORE) };
        self.ashore = self.ashore.saturating_add(self.safe);
        Ok(())
    }
}

fn start(job: &Job, pattern: &Pattern, is_inland: bool) -> Result<Box<dyn Engine>> {
    if is_inland {
        Ok(Box::new(Auto::new(&Job { board: Arc::new(Topology::unbounded()), ..job.clone() }, pattern)?))
    } else {
        Ok(SkipCycles::if_finite(Auto::new(job, pattern)?, job, STRIDE))
    }
}

/// How many generations the cells are sure not to feel an edge.
fn clearance(job: &Job, cells: &dyn Cells) -> u64 {
    let Some(bounds) = cells.bounds() else { return u64::MAX };
    let Some(live) = bounds.to_window().and_then(|window| window.seen_from(&Position::default())) else { return 0 };
    let Rect { left, top, right, bottom } = job.board.area();
    (live.left - left).min(live.top - top).min(right - live.right).min(bottom - live.bottom).max(0) as u64
}

impl Engine for Inland {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        if self.safe == 0 {
            self.look()?;
        }
        let taken = self.engine.advance(&limit.at_most(self.safe).into(), slice)?;
        self.safe -= taken.at_most(self.safe);
        Ok(taken)
    }

    fn cells(&self) -> &dyn Cells {
        self.engine.cells()
    }

    fn describe(&self) -> String {
        self.engine.describe()
    }
}
