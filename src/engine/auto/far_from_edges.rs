//! Running a huge board as unbounded space, for as long as no life can reach an edge.
//!
//! That lets HashLife run there too. Near an edge the cells are handed to an engine that knows the board.

use super::cycle::{STRIDE, SkipCycles};
use super::race::Race;
use crate::base::geometry::{Position, Rect};
use crate::base::{Count, Result};
use crate::board::Topology;
use crate::engine::{Deadline, Engine, Job};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, Cells};

/// Nearer to an edge than this, the steps between two checks are too short for HashLife to pay.
const EDGE_MARGIN: u64 = 1 << 10;

pub(super) struct FarFromEdges {
    job: Job,
    engine: Box<dyn Engine>,
    /// Whether `engine` runs in unbounded space, and not on the job's board.
    is_far: bool,
    /// The generations until the distance to the edges is checked again.
    until_check: u64,
    /// The generations since life came near an edge.
    generations_near_edge: u64,
}

impl FarFromEdges {
    pub fn boxed(job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
        let is_far = clearance(job, pattern) >= EDGE_MARGIN;
        let engine = start(job, pattern, is_far)?;
        Ok(Box::new(Self { job: job.clone(), engine, is_far, until_check: 0, generations_near_edge: 0 }))
    }

    fn check_edges(&mut self) -> Result<()> {
        let cells = self.engine.cells();
        let clearance = clearance(&self.job, cells);
        // It takes twice the margin to count as far again, so that the engine does not change at every check.
        let is_far = clearance >= if self.is_far { EDGE_MARGIN } else { 2 * EDGE_MARGIN };
        if is_far != self.is_far {
            let pattern = Pattern::new(Body::copy(cells, self.job.rule.states(), self.job.budget())?);
            self.engine = start(&self.job, &pattern, is_far)?;
            self.is_far = is_far;
            self.generations_near_edge = 0;
        }
        // Far from the edges, the next check comes before life could reach one. Near an edge the checks grow rarer,
        // since life that has stayed there long is likely to stay longer.
        self.until_check =
            if is_far { 1 << clearance.ilog2() } else { self.generations_near_edge.max(8 * EDGE_MARGIN) };
        self.generations_near_edge = self.generations_near_edge.saturating_add(self.until_check);
        Ok(())
    }
}

fn start(job: &Job, pattern: &Pattern, is_far: bool) -> Result<Box<dyn Engine>> {
    let job = &if is_far { job.on(Topology::unbounded()) } else { job.clone() };
    Ok(SkipCycles::if_bounded(Race::boxed(job, pattern)?, Race::boxed, job, STRIDE))
}

/// How many generations the cells are sure not to reach an edge.
fn clearance(job: &Job, cells: &dyn Cells) -> u64 {
    let Some(bounds) = cells.bounds() else { return u64::MAX };
    let Some(live) = bounds.to_window().and_then(|window| window.seen_from(&Position::default())) else { return 0 };
    let Rect { left, top, right, bottom } = job.board.area();
    (live.left - left).min(live.top - top).min(right - live.right).min(bottom - live.bottom).max(0) as u64
}

impl Engine for FarFromEdges {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        if self.until_check == 0 {
            self.check_edges()?;
        }
        let taken = self.engine.advance(&limit.at_most(self.until_check).into(), deadline)?;
        self.until_check -= taken.at_most(self.until_check);
        Ok(taken)
    }

    fn cells(&self) -> &dyn Cells {
        self.engine.cells()
    }

    fn describe(&self) -> String {
        self.engine.describe()
    }
}
