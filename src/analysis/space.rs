//! The rule and board that an analysis works in, and simulations that it can play with.

use std::sync::Arc;

use super::partition::Partition;
use super::shape::Shape;
use crate::engine::Job;
use crate::error::{Error, Result};
use crate::geometry::{MAX_SIDE, Point, Position, Rect, Window};
use crate::pattern::cells::{Cells, Run};
use crate::pattern::run_list::RunList;
use crate::pattern::{Body, Pattern};
use crate::rule::Rule;
use crate::simulation::Simulation;

/// The most cells that are listed to compare one generation with another.
pub(super) const MOST_CELLS: u64 = 1 << 24;

/// Why a search ended before its answer.
#[derive(Debug)]
pub(super) enum Halt {
    Failed(Error),
    /// It was interrupted, or the pattern is too large to look at.
    GaveUp,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The result of a step in a search.
pub(super) type Step<T> = std::result::Result<T, Halt>;

/// To callers, a search that gave up is one that found nothing.
pub(super) fn answer<T>(outcome: Step<Option<T>>) -> Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(found),
        Err(Halt::GaveUp) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// A simulation, and how many generations lie between the start of the analysis and it.
pub(super) struct Probe {
    simulation: Simulation,
    time: u64,
}

impl Probe {
    /// A copy of the simulation that reports its progress as the original would.
    pub fn new(simulation: &Simulation) -> Self {
        Self { simulation: simulation.fork(), time: 0 }
    }

    /// A copy that reports no progress.
    pub fn fork(&self) -> Self {
        Self { simulation: self.simulation.fork().with_progress(|_| {}), time: self.time }
    }

    pub fn into_simulation(self) -> Simulation {
        self.simulation
    }

    pub fn time(&self) -> u64 {
        self.time
    }

    pub fn advance_to(&mut self, time: u64) -> Step<()> {
        self.simulation.advance(time - self.time)?;
        self.time = time;
        if self.simulation.job.interrupt.is_raised() { Err(Halt::GaveUp) } else { Ok(()) }
    }

    pub fn cells(&self) -> &dyn Cells {
        self.simulation.snapshot().cells
    }

    pub fn population(&self) -> u64 {
        self.cells().population().at_most(u64::MAX)
    }
}

/// A rule on a board, as far as analysis cares.
#[derive(Clone)]
pub(super) struct Space {
    job: Job,
    /// What places are measured from: near the pattern along an endless side, else the board's own 0.
    origin: Position,
    /// 1 along an endless side and 0 along a finite one.
    endless: Point,
    /// Whether the analysis starts in an odd generation.
    starts_odd: bool,
    /// 2 where empty space flashes, so that even and odd generations follow different rules; else 1.
    pub beat: u64,
    /// Cells farther apart than this have no neighbour in common.
    pub reach: i64,
}

impl Space {
    pub fn new(simulation: &Simulation) -> Self {
        let Job { board, rule, .. } = &simulation.job;
        let endless = Point::new(board.width().is_none().into(), board.height().is_none().into());
        let snapshot = simulation.snapshot();
        let bounds = if endless == Point::default() { None } else { snapshot.bounds() };
        let corner = bounds.map(|bounds| bounds.corner).unwrap_or_default();
        let flashes = endless != Point::default() && rule.backgrounds().is_ok_and(|[even, odd]| even != odd);
        Self {
            job: Job { threads: 1, ..simulation.job.clone() },
            origin: Position { x: corner.x * endless.x, y: corner.y * endless.y },
            endless,
            starts_odd: snapshot.generation.is_odd(),
            beat: if flashes { 2 } else { 1 },
            reach: 2 * rule.range(),
        }
    }

    /// The job of a simulation on one thread.
    pub fn job(&self) -> &Job {
        &self.job
    }

    pub fn rule(&self) -> &dyn Rule {
        &*self.job.rule
    }

    /// Every cell, if both sides end.
    pub fn board(&self) -> Option<Rect> {
        self.job.board.finite_area()
    }

    pub fn is_finite(&self) -> bool {
        self.endless == Point::default()
    }

    pub fn is_unbounded(&self) -> bool {
        self.endless == Point::new(1, 1)
    }

    /// Whether the generation at `time` is an odd one.
    pub fn is_odd(&self, time: u64) -> bool {
        self.starts_odd != (time % 2 == 1)
    }

    /// Whether an apgcode may describe the phase at `time`: where space flashes, only even ones.
    pub fn is_named_at(&self, time: u64) -> bool {
        self.beat == 1 || !self.is_odd(time)
    }

    /// How near counts as within `gap`. Across a finite side, whose edges may be joined, all does.
    pub fn within(&self, gap: i64) -> Point {
        let along = |endless| if endless == 1 { gap } else { 2 * MAX_SIDE };
        Point::new(along(self.endless.x), along(self.endless.y))
    }

    /// Lists a probe's cells where they lie.
    pub fn list(&self, probe: &Probe) -> Step<Shape> {
        let (cells, mut shape) = (probe.cells(), Shape::default());
        let Some(bounds) = cells.bounds() else { return Ok(shape) };
        let window: Window = bounds.to_window().filter(|_| probe.population() <= MOST_CELLS).ok_or(Halt::GaveUp)?;
        let corner = window.corner.offset_from(&self.origin).ok_or(Halt::GaveUp)?;
        cells.runs(&window, &mut |run| shape.push(Run { x: run.x + corner.x, y: run.y + corner.y, ..run }));
        Ok(shape)
    }

    /// Slides a shape to 0 along the endless sides, and returns where it came from.
    pub fn lift(&self, shape: &mut Shape) -> Point {
        let rect = shape.rect();
        let place = Point::new(rect.left * self.endless.x, rect.top * self.endless.y);
        shape.shift(Point::default() - place);
        place
    }

    /// Joins the runs of each cluster, within which no gap is wider than `gap`.
    pub fn cluster(&self, shape: &Shape, gap: i64, clusters: &mut Partition) {
        if self.is_unbounded() {
            return shape.clusters(Point::new(gap, gap), clusters);
        }
        let runs = shape.runs();
        let extent = |run: &Run| if self.endless.x == 1 { (run.x, run.end()) } else { (run.y, run.y + 1) };
        let mut order: Vec<_> = (0..runs.len()).collect();
        order.sort_unstable_by_key(|&index| extent(&runs[index]));
        clusters.reset(runs.len());
        let mut farthest = i64::MIN;
        for pair in order.windows(2) {
            farthest = farthest.max(extent(&runs[pair[0]]).1);
            if extent(&runs[pair[1]]).0 - farthest < gap {
                clusters.join(pair[0], pair[1]);
            }
        }
    }

    /// A simulation of nothing but `shape`, in the beat in which the analysis started.
    pub fn isolate(&self, shape: &Shape) -> Step<Probe> {
        let mut runs = RunList::default();
        runs.origin = self.origin.clone();
        shape.runs().iter().for_each(|&run| runs.push(run));
        let mut pattern = Pattern::new(Body::Runs(runs));
        pattern.generation = u64::from(self.starts_odd).into();
        let mut simulation = Simulation::from_shared(Arc::clone(&self.job.board), Arc::clone(&self.job.rule), pattern)?;
        simulation.job = self.job.clone();
        Ok(Probe { simulation, time: 0 })
    }
}
