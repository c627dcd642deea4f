//! What a shape does when it is alone, worked out once for each shape.

use hashbrown::HashMap;
use num_integer::Integer;

use super::recurrence::find_recurrence;
use crate::analysis::probe::SearchResult;
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect};
use crate::base::{Reservation, Result};
use crate::pattern::store::CellRun;

/// Periods up to this are looked for one generation at a time.
pub(crate) const SHORT_PERIOD: u64 = 16;

/// A shape of no more runs than this most likely has a short period, if any.
const FEW_RUNS: usize = 64;

/// A shape that has spread to twice its size and this many cells more is taken not to come back.
const MAX_SPREAD: i64 = 512;

/// The most runs that all the phases of an orbit may have.
const MAX_RUNS: usize = 1 << 23;

/// What has been learnt is forgotten when it takes more than this, or an eighth of the budget.
const MAX_BYTES_KEPT: f64 = (32 << 20) as f64;

/// The memory for a run of a phase, and for the same in the envelope.
const RUN_BYTES: f64 = 2.0 * size_of::<CellRun>() as f64;

/// Every phase of a still life, an oscillator or a spaceship, or of several that move together.
#[derive(Debug)]
pub(crate) struct Orbit {
    /// Each where it lies when the first is at 0.
    pub phases: Vec<Shape>,
    pub displacement: Point,
    pub velocity: (i64, i64, i64),
    /// A rectangle that holds the cells at all times, if it glides along at their speed.
    pub bounding_box: Rect,
    /// The cells that ever live, if they stay put.
    pub envelope: Option<Shape>,
}

impl Orbit {
    fn new(phases: Vec<Shape>, displacement: Point) -> Self {
        let period = phases.len() as i64;
        let extents = phases.iter().zip(0..).map(|(phase, time)| {
            let (rect, x, y) = (phase.rect(), displacement.x * time, displacement.y * time);
            Rect {
                left: rect.left + (-x).div_euclid(period),
                top: rect.top + (-y).div_euclid(period),
                right: rect.right - x.div_euclid(period),
                bottom: rect.bottom - y.div_euclid(period),
            }
        });
        let bounding_box = extents.reduce(|a, b| a.union(&b)).unwrap_or_default();
        let envelope = (displacement == Point::default()).then(|| {
            let runs = phases.iter().flat_map(Shape::runs).map(|run| CellRun { state: 1, ..*run });
            Shape::from_unsorted(runs.collect())
        });
        Self { phases, displacement, velocity: velocity(displacement, period as u64), bounding_box, envelope }
    }

    pub fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    pub fn moves(&self) -> bool {
        self.envelope.is_none()
    }
}

/// This many cells right and down in this many generations, in lowest terms.
pub(in crate::analysis) fn velocity(displacement: Point, period: u64) -> (i64, i64, i64) {
    let common = displacement.x.gcd(&displacement.y).gcd(&(period as i64));
    (displacement.x / common, displacement.y / common, period as i64 / common)
}

/// An orbit's number among the [`Orbits`].
pub(crate) type OrbitId = usize;

#[derive(Clone, Copy)]
enum Behavior {
    Repeats(OrbitId),
    /// It has not come back within this many generations.
    NoRepeat(u64),
}

/// The shapes seen so far and what they do. What is remembered changes no answer, only its cost.
pub(crate) struct Orbits {
    pub space: Space,
    /// How often everything has been forgotten.
    pub epoch: u64,
    orbits: Vec<Orbit>,
    behaviors: HashMap<Shape, Behavior>,
    memory: Reservation,
}

impl Orbits {
    pub fn new(space: Space) -> Self {
        Self {
            memory: space.job().budget().reservation(),
            space,
            epoch: 0,
            orbits: Vec::new(),
            behaviors: HashMap::new(),
        }
    }

    /// The orbit of a [normalized](Space::normalize) shape, if it comes back within `longest` generations.
    pub fn find(&mut self, shape: &Shape, longest: u64) -> SearchResult<Option<OrbitId>> {
        let behavior = match self.behaviors.get(shape) {
            Some(&Behavior::NoRepeat(tried)) if tried >= longest => return Ok(None),
            Some(&Behavior::Repeats(id)) => Behavior::Repeats(id),
            _ => self.learn(shape, longest)?,
        };
        Ok(match behavior {
            Behavior::Repeats(id) if self.orbits[id].period() <= longest => Some(id),
            _ => None,
        })
    }

    #[cold]
    fn learn(&mut self, shape: &Shape, longest: u64) -> SearchResult<Behavior> {
        let behavior = match self.follow(shape, longest)? {
            Some(orbit) => {
                self.keep(orbit.phases.iter().map(|phase| phase.runs().len() + 1).sum())?;
                self.orbits.push(orbit);
                Behavior::Repeats(self.orbits.len() - 1)
            }
            None => Behavior::NoRepeat(longest),
        };
        self.keep(shape.runs().len() + 1)?;
        self.behaviors.insert(shape.clone(), behavior);
        Ok(behavior)
    }

    fn keep(&mut self, runs: usize) -> Result<()> {
        self.memory.resize(self.memory.bytes() + runs as f64 * RUN_BYTES)
    }

    /// Forgets everything once too much is remembered. Numbers of orbits mean nothing after that.
    pub fn forget_if_full(&mut self) {
        if self.memory.bytes() > MAX_BYTES_KEPT.min(self.memory.budget().limit() as f64 / 8.0) {
            *self = Self { epoch: self.epoch + 1, ..Self::new(self.space.clone()) };
        }
    }

    fn follow(&self, shape: &Shape, longest: u64) -> SearchResult<Option<Orbit>> {
        if longest <= SHORT_PERIOD {
            return self.trace(shape, longest);
        }
        if shape.runs().len() <= FEW_RUNS
            && let Some(orbit) = self.trace(shape, SHORT_PERIOD)?
        {
            return Ok(Some(orbit));
        }
        let (space, widest) = (&self.space, 2 * shape.rect().span() + MAX_SPREAD * self.space.reach / 2);
        let recurrence = find_recurrence(&mut space.isolate(shape)?, longest, space.background_period, |probe| {
            let mut cells = space.list(probe)?;
            Ok((!space.is_unbounded() || cells.rect().span() <= widest).then(|| (space.normalize(&mut cells), cells)))
        })?;
        recurrence.map_or(Ok(None), |recurrence| self.trace(shape, recurrence.period))
    }

    /// Collects phases until the shape is back, for at most `longest` generations.
    fn trace(&self, shape: &Shape, longest: u64) -> SearchResult<Option<Orbit>> {
        let mut probe = self.space.isolate(shape)?;
        let (mut phases, mut runs, mut memory) = (vec![shape.clone()], 0, self.memory.budget().reservation());
        for time in 1..=longest {
            probe.advance_to(time)?;
            let mut phase = self.space.list(&probe)?;
            let place = self.space.normalize(&mut phase);
            if phase == *shape && time % self.space.background_period == 0 {
                return Ok(Some(Orbit::new(phases, place)));
            }
            runs += phase.runs().len();
            if phase.is_empty() || runs > MAX_RUNS {
                break;
            }
            memory.resize(runs as f64 * RUN_BYTES)?;
            phase.shift(place);
            phases.push(phase);
        }
        Ok(None)
    }
}

impl std::ops::Index<OrbitId> for Orbits {
    type Output = Orbit;

    fn index(&self, id: OrbitId) -> &Orbit {
        &self.orbits[id]
    }
}
