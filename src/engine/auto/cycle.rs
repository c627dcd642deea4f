//! Noticing that a board with edges repeats, and skipping the repeats.
//!
//! The cells are hashed at regular checks. When a hash comes up again, the cells are copied, and compared cell by cell
//! after as many generations once more. Only then are whole periods skipped, so a collision of hashes costs nothing but
//! time. On a torus the cells may also come back in another place, as a spaceship does.

use std::hash::{BuildHasher, Hash, Hasher};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::geometry::{Point, Position};
use crate::base::{Count, Result};
use crate::board::Topology;
use crate::engine::{Deadline, Engine, Job};
use crate::pattern::Pattern;
use crate::pattern::store::{Body, Cells, for_each_run};
use crate::rule::Lattice;

/// The generations between two checks of the board: enough that checking costs little, and a multiple
/// of the common periods.
pub(super) const STRIDE: u64 = 1680;

/// The largest population for which a repeat in another place is looked for. Skipping such repeats moves the cells one
/// by one, which would be too slow with more.
const MAX_MOVED: u64 = 1 << 16;

/// Starts an engine on other cells.
pub(super) type Restart = fn(&Job, &Pattern) -> Result<Box<dyn Engine>>;

/// Brent's search for a cycle. One check is *marked*, and each later one is compared with it. The mark moves on after
/// 1, 2, 4, 8 and so on strides, so that any period is found without keeping more than one hash.
enum CycleSearch {
    Hashing {
        marked: Option<Mark>,
        /// The strides since the mark, and after how many it moves on.
        strides: u64,
        next_mark: u64,
    },
    /// The hashes agreed. The cells must agree too, after as many strides again.
    Confirming {
        cells: Box<Body>,
        strides: u64,
        left: u64,
    },
    Found {
        period: u128,
        shift: Position,
    },
}

/// A summary of the cells at one check. The population is cheap, and spares most of the hashing.
struct Mark {
    population: Count,
    hash: u64,
}

const FROM_SCRATCH: CycleSearch = CycleSearch::Hashing { marked: None, strides: 0, next_mark: 1 };

pub(super) struct SkipCycles {
    engine: Box<dyn Engine>,
    restart: Restart,
    job: Job,
    /// Whether all places on the board are alike, so that cells which come back elsewhere repeat too.
    is_uniform: bool,
    stride: u64,
    search: CycleSearch,
    /// The generations since the last check.
    phase: u64,
}

impl SkipCycles {
    /// Wraps the engine of a board with edges, and checks it every `stride` generations.
    pub fn if_bounded(engine: Box<dyn Engine>, restart: Restart, job: &Job, stride: u64) -> Box<dyn Engine> {
        if job.board.is_unbounded() {
            return engine;
        }
        let torus = job.board.width().zip(job.board.height()).map(|(width, height)| Topology::torus(width, height));
        let is_uniform = torus.is_some() && torus == job.board.topology() && job.rule.lattice() != Lattice::Triangular;
        Box::new(Self { engine, restart, job: job.clone(), is_uniform, stride, search: FROM_SCRATCH, phase: 0 })
    }

    /// Whether a repeat in another place counts.
    fn may_move(&self, population: &Count) -> bool {
        self.is_uniform && *population <= MAX_MOVED.into()
    }

    fn hash(&self, population: &Count) -> u64 {
        let cells = self.engine.cells();
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        if let Some(window) = cells.bounds().and_then(|bounds| bounds.to_window()) {
            if !self.may_move(population) {
                window.corner.hash(&mut hasher);
            }
            // Engines cut runs in different places, so those that touch are joined.
            let mut end = (Point::new(-1, -1), 0);
            for_each_run(cells, &window, |run| {
                let start = (Point::new(run.x, run.y), run.state);
                if start != end {
                    (end, start).hash(&mut hasher);
                }
                end = (Point::new(run.end(), run.y), run.state);
            });
        }
        hasher.finish()
    }

    fn check(&mut self) {
        let search = std::mem::replace(&mut self.search, FROM_SCRATCH);
        let cells = self.engine.cells();
        self.search = match search {
            CycleSearch::Hashing { marked, strides, next_mark } => {
                let population = cells.population();
                let strides = strides + 1;
                let is_same = |mark: &Mark| mark.population == population && mark.hash == self.hash(&population);
                if marked.as_ref().is_some_and(is_same) {
                    match Body::copy(cells, self.job.rule.states(), self.job.budget()) {
                        Ok(copy) => CycleSearch::Confirming { cells: Box::new(copy), strides, left: strides },
                        // Without memory for a copy, the run simply goes on.
                        Err(_) => FROM_SCRATCH,
                    }
                } else if strides == next_mark {
                    let hash = self.hash(&population);
                    CycleSearch::Hashing {
                        marked: Some(Mark { population, hash }),
                        strides: 0,
                        next_mark: 2 * next_mark,
                    }
                } else {
                    CycleSearch::Hashing { marked, strides, next_mark }
                }
            }
            CycleSearch::Confirming { cells, strides, left: left @ 2.. } => {
                CycleSearch::Confirming { cells, strides, left: left - 1 }
            }
            CycleSearch::Confirming { cells: before, strides, .. } => {
                let corner = |cells: &dyn Cells| cells.bounds().map(|bounds| bounds.corner).unwrap_or_default();
                let shift =
                    corner(cells).offset_from(&corner(before.cells())).filter(|_| self.may_move(&cells.population()));
                let shift = Position::from(shift.unwrap_or_default());
                if before.has_same_cells(cells, &shift) {
                    CycleSearch::Found { period: u128::from(strides) * u128::from(self.stride), shift }
                } else {
                    FROM_SCRATCH
                }
            }
            found @ CycleSearch::Found { .. } => found,
        };
    }

    /// The cells of a torus, moved this many times by `shift`.
    fn moved_cells(&self, shift: &Position, times: BigInt) -> Pattern {
        let area = self.job.board.area();
        let reduce = |shift: &BigInt, side: i64| (shift * &times).mod_floor(&side.into()).to_i64().unwrap_or(0);
        let offset = Point::new(reduce(&shift.x, area.width()), reduce(&shift.y, area.height()));
        let wrap = |cell: Point| area.corner() + Point::new(cell.x % area.width(), cell.y % area.height());
        let mut cells = Vec::new();
        for_each_run(self.engine.cells(), &area.into(), |run| {
            cells.extend(run.points().map(|cell| (wrap(cell + offset), run.state)));
        });
        Pattern::from_cells(cells)
    }
}

impl Engine for SkipCycles {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        if let CycleSearch::Found { period, shift } = &self.search {
            let periods = &limit.0 / period;
            let moves = *shift != Position::default();
            // Moving the cells starts the engine again, which is not worth it for a single period.
            let fewest_periods: u8 = if moves { 2 } else { 1 };
            if periods < fewest_periods.into() {
                return self.engine.advance(limit, deadline);
            }
            if moves {
                self.engine = (self.restart)(&self.job, &self.moved_cells(shift, periods.clone().into()))?;
            }
            return Ok(Count(periods * period));
        }
        let taken = self.engine.advance(&limit.at_most(self.stride - self.phase).into(), deadline)?;
        self.phase = (self.phase + taken.at_most(self.stride)) % self.stride;
        if self.phase == 0 && !taken.is_zero() {
            self.check();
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
