//! The rule and board that an analysis works in.
//!
//! Along an infinite side a pattern can move, so cells are compared wherever they lie. Along a finite side the edges
//! matter, so cells are compared only in their own place. A [`Space`] knows which sides are which, and does all that
//! depends on it: listing cells, sliding them to a common place, finding clusters, and running some cells alone.

use std::sync::{Arc, Mutex, PoisonError};

use super::edges::Edges;
use super::partition::Partition;
use super::probe::{Probe, SearchError, SearchResult};
use super::shape::Shape;
use crate::base::geometry::{Bounds, MAX_SIDE, Point, Position, Rect, Window};
use crate::base::{Error, Interrupt, Reservation, Result};
use crate::board::Topology;
use crate::engine::Job;
use crate::pattern::Pattern;
use crate::pattern::store::{CellRun, for_each_run, runs_from};
use crate::rule::{Lattice, Rule};
use crate::simulation::Simulation;

/// The most cells that are listed to compare one generation with another.
pub(crate) const MAX_CELLS: u64 = 1 << 24;

/// The memory for each run of a listed generation, of which up to three are held at once.
const LISTING_BYTES: f64 = 3.0 * size_of::<CellRun>() as f64;

/// While a generation is listed, memory is reserved once for this many runs.
const RUNS_PER_RESERVATION: usize = 4096;

/// A rule on a board, as far as analysis cares.
#[derive(Clone)]
pub(crate) struct Space {
    job: Job,
    /// The memory for the largest generation that has been listed. Clones of a space share it.
    listing_memory: Arc<Mutex<Reservation>>,
    /// What places are measured from, so that they fit 64 bits. Along an infinite side it is near the pattern, and
    /// along a finite one it is the board's own 0.
    origin: Position,
    /// 1 along an infinite side and 0 along a finite one.
    infinite: Point,
    /// Whether the analysis starts in an odd generation.
    starts_odd: bool,
    /// Whether the cells are triangles. Those point up and down in turn, so a move by an odd number of cells changes a
    /// shape.
    is_triangular: bool,
    /// 2 where empty space flashes, so that even and odd generations follow different rules; else 1.
    pub background_period: u64,
    /// Cells farther apart than this have no neighbour in common.
    pub reach: i64,
}

impl Space {
    pub fn new(simulation: &Simulation) -> Self {
        let Job { board, rule, .. } = simulation.job();
        let infinite = Point::new(board.width().is_none().into(), board.height().is_none().into());
        let snapshot = simulation.snapshot();
        let bounds = if infinite == Point::default() { None } else { snapshot.bounds() };
        let corner = bounds.map(|bounds| bounds.corner).unwrap_or_default();
        let flashes = infinite != Point::default() && rule.flashes();
        Self {
            job: Job {
                resources: simulation.resources().for_worker(simulation.job().budget().clone()),
                // Objects are what they are under the rule itself.
                chance: None,
                ..simulation.job().clone()
            },
            listing_memory: Arc::new(Mutex::new(simulation.job().budget().reservation())),
            origin: Position { x: corner.x * infinite.x, y: corner.y * infinite.y }.even(),
            is_triangular: rule.lattice() == Lattice::Triangular,
            infinite,
            starts_odd: snapshot.generation.is_odd(),
            background_period: if flashes { 2 } else { 1 },
            reach: 2 * rule.range(),
        }
    }

    /// The same rule in unbounded space.
    pub fn without_edges(&self) -> Self {
        if self.is_unbounded() {
            return self.clone();
        }
        let mut nothing = Pattern::from_cells([]);
        nothing.generation = u64::from(self.starts_odd).into();
        Self::new(&Simulation::for_job(Job { board: Arc::new(Topology::unbounded()), ..self.job.clone() }, nothing))
    }

    pub fn edges(&self) -> Edges {
        Edges::new(&self.job.board)
    }

    /// What listed cells are measured from.
    pub fn origin(&self) -> &Position {
        &self.origin
    }

    /// Whether cells are born from nothing on a finite board. With an infinite side, the cells that are kept are those that
    /// differ from the background, so there some space always stays empty.
    pub fn has_no_empty_space(&self) -> bool {
        self.is_finite() && self.rule().fills_empty_space()
    }

    /// The job for the small simulations that an analysis starts, each on one thread.
    pub fn job(&self) -> &Job {
        &self.job
    }

    pub fn interrupt(&self) -> &Interrupt {
        self.job.resources.interrupt()
    }

    pub fn rule(&self) -> &dyn Rule {
        &*self.job.rule
    }

    /// How far a cell's effect travels in one generation, which is half the reach.
    pub fn range(&self) -> i64 {
        self.reach / 2
    }

    /// The whole board, if both sides end.
    pub fn board(&self) -> Option<Rect> {
        self.job.board.finite_area()
    }

    pub fn is_finite(&self) -> bool {
        self.infinite == Point::default()
    }

    pub fn is_unbounded(&self) -> bool {
        self.infinite == Point::new(1, 1)
    }

    /// Whether the generation at `time` is an odd one.
    pub fn is_odd(&self, time: u64) -> bool {
        self.starts_odd != (time % 2 == 1)
    }

    /// Whether an apgcode may describe the phase at `time`: where space flashes, only even ones.
    pub fn is_named_at(&self, time: u64) -> bool {
        self.background_period == 1 || !self.is_odd(time)
    }

    /// How near two cells must be, across and down, to affect each other. The edges of a finite side may be joined, so
    /// along such a side any distance counts as near.
    pub fn reach_along_axes(&self) -> Point {
        let along = |infinite| if infinite == 1 { self.reach } else { 2 * MAX_SIDE };
        Point::new(along(self.infinite.x), along(self.infinite.y))
    }

    /// Lists a probe's cells where they lie. It gives up if they are too many, or too far from the origin for 64 bits.
    pub fn list(&self, probe: &Probe) -> SearchResult<Shape> {
        if probe.population() > MAX_CELLS {
            return Err(SearchError::GaveUp);
        }
        let mut shape = Shape::default();
        let listed = runs_from(probe.cells(), &self.origin, |run| {
            shape.push(run);
            if shape.runs().len() % RUNS_PER_RESERVATION != 0 {
                Ok(())
            } else if self.interrupt().is_raised() {
                Err(Error::interrupted())
            } else {
                self.reserve_listing(shape.runs().len())
            }
        });
        match listed {
            Ok(()) => Ok(shape),
            Err(error) if error.is_out_of_memory() => Err(error.into()),
            Err(_) => Err(SearchError::GaveUp),
        }
    }

    /// Lists the cells in a rectangle, measured from its corner.
    pub fn list_within(&self, probe: &Probe, area: Rect) -> SearchResult<Shape> {
        let mut shape = Shape::default();
        for_each_run(probe.cells(), &Window::at(&self.origin, area), |run| shape.push(run));
        self.reserve_listing(shape.runs().len())?;
        Ok(shape)
    }

    /// Makes sure of the memory for listing a generation of this many runs.
    pub fn reserve_listing(&self, runs: usize) -> Result<()> {
        self.listing_memory.lock().unwrap_or_else(PoisonError::into_inner).grow_to(runs as f64 * LISTING_BYTES)
    }

    /// Where a rectangle of listed cells lies in the simulation's own coordinates.
    pub fn locate(&self, rect: Rect) -> Bounds {
        Window::at(&self.origin, rect).into()
    }

    /// Slides a shape to 0 along the infinite sides, so that its copies are equal wherever they lay. Returns where it
    /// came from.
    pub fn normalize(&self, shape: &mut Shape) -> Point {
        let rect = shape.rect();
        let mut place = Point::new(rect.left * self.infinite.x, rect.top * self.infinite.y);
        if self.is_triangular && place.is_odd() {
            // Stop one cell short, along an infinite side, so that the move is even.
            place = place - Point::new(self.infinite.x, 1 - self.infinite.x);
        }
        shape.shift(Point::default() - place);
        place
    }

    /// Cuts cells into clusters, within which no gap is wider than `gap`.
    pub fn clusters(&self, cells: &Shape, gap: i64) -> SearchResult<Vec<Shape>> {
        let mut clusters = Partition::default();
        self.join_clusters(cells, gap, &mut clusters)?;
        let (shapes, _labels) = cells.split(&clusters);
        Ok(shapes)
    }

    /// As [`Space::clusters`], but only makes `clusters` the partition of the shape's runs.
    pub fn join_clusters(&self, shape: &Shape, gap: i64, clusters: &mut Partition) -> SearchResult<()> {
        if self.is_unbounded() {
            return shape.join_clusters(Point::new(gap, gap), clusters, self.interrupt());
        }
        // On a tube, only the gaps along the infinite side part clusters. So the runs are swept in their order along
        // it.
        let runs = shape.runs();
        let extent = |run: &CellRun| if self.infinite.x == 1 { run.x..run.end() } else { run.y..run.y + 1 };
        let mut order: Vec<_> = (0..runs.len()).collect();
        order.sort_unstable_by_key(|&index| extent(&runs[index]).start);
        clusters.reset(runs.len());
        let mut farthest = i64::MIN;
        for pair in order.windows(2) {
            farthest = farthest.max(extent(&runs[pair[0]]).end);
            if extent(&runs[pair[1]]).start - farthest < gap {
                clusters.join(pair[0], pair[1]);
            }
        }
        Ok(())
    }

    /// A simulation of nothing but `shape`. Its generation is odd if the analysis started in an odd one, which matters
    /// where space flashes.
    pub fn isolate(&self, shape: &Shape) -> SearchResult<Probe> {
        self.isolate_at(shape, 0)
    }

    /// As [`Space::isolate`], for cells of the generation at `time`. The probe's own time still starts at 0.
    pub fn isolate_at(&self, shape: &Shape, time: u64) -> SearchResult<Probe> {
        let mut pattern = shape.to_pattern(&self.origin, self.job.budget())?;
        pattern.generation = u64::from(self.is_odd(time)).into();
        Ok(Probe::owning(Simulation::for_job(self.job.clone(), pattern)))
    }
}
