//! What a shape does when it is alone, worked out once for each shape.
//!
//! Ash consists of the same few shapes again and again. So the first time that a shape is asked about, it is run in a
//! simulation of its own, and [`Orbits`] remembers the outcome: all its phases if it came back, or else how long it was
//! waited for.

use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use num_integer::Integer;

use super::recurrence::{Recurrence, Sighting, find_recurrence};
use crate::analysis::probe::{Probe, SearchResult, check_interrupt};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect};
use crate::base::{Reservation, Result};
use crate::pattern::store::CellRun;

/// Periods up to this are looked for one generation at a time.
pub(crate) const SHORT_PERIOD: u64 = 16;

/// A shape of no more runs than this most likely has a short period, if any.
const FEW_RUNS: usize = 64;

/// A shape is taken not to come back once it has spread to twice its size, and this many times the rule's range more.
const MAX_SPREAD: i64 = 512;

/// The most runs that all the phases of an orbit may have.
const MAX_RUNS: usize = 1 << 23;

/// An oscillator that is one of many keeps only its first phase if all of them would have more runs than this...
const MAX_LISTED_RUNS: u64 = 1 << 20;
/// ...and its period is longer than this.
const ALWAYS_LISTED: u64 = 256;

/// What has been learnt is forgotten when it takes more memory than this, or more than an eighth of the budget.
const MAX_BYTES_KEPT: f64 = (32 << 20) as f64;

/// The memory for a run of a phase, and for the same in the envelope.
const RUN_BYTES: f64 = 2.0 * size_of::<CellRun>() as f64;

/// This many cells `right` and `down` in this many `generations`. It is in lowest terms, so equal velocities compare
/// equal: a glider's and that of a ship that goes (24, 24) in 96 generations are both (1, 1) in 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Velocity {
    pub right: i64,
    pub down: i64,
    pub generations: i64,
}

impl Velocity {
    pub const STILL: Self = Self { right: 0, down: 0, generations: 1 };

    pub fn new(displacement: Point, period: u64) -> Self {
        let period = period as i64;
        let common = displacement.x.gcd(&displacement.y).gcd(&period);
        Self { right: displacement.x / common, down: displacement.y / common, generations: period / common }
    }

    pub fn moves(&self) -> bool {
        (self.right, self.down) != (0, 0)
    }

    /// How far it goes in this many generations, rounded towards 0.
    pub fn distance_in(&self, generations: i64) -> Point {
        Point::new(self.right * generations / self.generations, self.down * generations / self.generations)
    }
}

/// Every phase of a still life, an oscillator or a spaceship, or of several that move together.
#[derive(Debug)]
pub(crate) struct Orbit {
    /// The first phase is [normalized](Space::normalize), and the others lie where they then come to be. There is only
    /// the first unless the orbit [is listed](Orbit::is_listed).
    pub phases: Vec<Shape>,
    period: u64,
    /// How far the cells move in a period.
    pub displacement: Point,
    pub velocity: Velocity,
    /// A rectangle that holds the cells at all times, if it glides along at their velocity.
    pub bounding_box: Rect,
    /// The cells that ever live, if they stay put.
    pub envelope: Option<Shape>,
}

impl Orbit {
    fn new(phases: Vec<Shape>, displacement: Point) -> Self {
        let period = phases.len() as i64;
        // By the time of each phase the box has glided some way, perhaps by a fraction of a cell. Moving the phase back
        // by as much, and rounding outwards, gives what the box must cover at time 0.
        let extents = phases.iter().zip(0..).map(|(phase, time)| {
            let rect = phase.rect();
            let glided = displacement.times(time);
            Rect {
                left: rect.left - Integer::div_ceil(&glided.x, &period),
                top: rect.top - Integer::div_ceil(&glided.y, &period),
                right: rect.right - Integer::div_floor(&glided.x, &period),
                bottom: rect.bottom - Integer::div_floor(&glided.y, &period),
            }
        });
        let bounding_box = extents.reduce(|a, b| a.union(&b)).unwrap_or_default();
        let envelope = (displacement == Point::default()).then(|| {
            let runs = phases.iter().flat_map(Shape::runs).map(|run| CellRun { state: 1, ..*run });
            Shape::from_unsorted(runs.collect())
        });
        let period = period as u64;
        Self { phases, period, displacement, velocity: Velocity::new(displacement, period), bounding_box, envelope }
    }

    pub fn period(&self) -> u64 {
        self.period
    }

    /// Whether every phase is kept. Only [`Orbits::find_with_period`] makes orbits that are not, and those stay put.
    pub fn is_listed(&self) -> bool {
        self.phases.len() as u64 == self.period
    }

    pub fn moves(&self) -> bool {
        self.envelope.is_none()
    }
}

/// An orbit's number among the [`Orbits`].
pub(crate) type OrbitId = usize;

/// What a shape comes to when it is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Destiny {
    /// It falls into a cycle. Had it been on that cycle all along, it would have had the cells of `start`.
    Cycle { start: Shape, period: u64 },
    /// It dies, or spreads too far to come back.
    Lost,
    /// It has done neither in the time allowed.
    Unknown,
}

#[derive(Clone, Copy)]
enum Behavior {
    Repeats(OrbitId),
    /// It has not come back within this many generations.
    NoRepeat(u64),
}

/// The shapes seen so far and what they do. What is remembered changes no answer, only its cost.
pub(crate) struct Orbits {
    pub space: Space,
    /// No other orbits have this number, and it changes when everything is forgotten. An [`OrbitId`] is valid only with it.
    pub epoch: u64,
    orbits: Vec<Orbit>,
    behaviors: HashMap<Shape, Behavior>,
    memory: Reservation,
}

impl Orbits {
    pub fn new(space: Space) -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(1);
        Self {
            memory: space.job().budget().reservation(),
            space,
            epoch: EPOCHS.fetch_add(1, Ordering::Relaxed),
            orbits: Vec::new(),
            behaviors: HashMap::new(),
        }
    }

    /// The orbit of a [normalized](Space::normalize) shape, if it comes back within `longest` generations.
    pub fn find(&mut self, shape: &Shape, longest: u64) -> SearchResult<Option<OrbitId>> {
        check_interrupt(self.space.interrupt())?;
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

    /// Runs a shape that is new, or that has not been waited for so long, and remembers what it does.
    #[cold]
    fn learn(&mut self, shape: &Shape, longest: u64) -> SearchResult<Behavior> {
        let orbit = self.follow(shape, longest)?;
        self.remember(shape, orbit, longest)
    }

    /// As [`Orbits::find`], for a shape that is known to have this period. A long orbit is not [listed](Orbit::is_listed).
    pub fn find_with_period(&mut self, shape: &Shape, period: u64) -> SearchResult<Option<OrbitId>> {
        if let Some(&Behavior::Repeats(id)) = self.behaviors.get(shape) {
            return Ok(Some(id));
        }
        let is_long = period > ALWAYS_LISTED && period.saturating_mul(shape.runs().len() as u64) > MAX_LISTED_RUNS;
        let outline = if is_long { self.outline(shape, period)? } else { None };
        let orbit = if outline.is_some() { outline } else { self.trace(shape, period)? };
        Ok(match self.remember(shape, orbit, period)? {
            Behavior::Repeats(id) => Some(id),
            Behavior::NoRepeat(_) => None,
        })
    }

    /// What a shape comes to if it is waited for about `longest` generations, and how many generations it was run.
    pub fn destiny(&self, shape: &Shape, longest: u64) -> SearchResult<(Destiny, u64)> {
        let mut probe = self.space.isolate(shape)?;
        let destiny = match self.recurrence(&mut probe, shape, longest)? {
            Some(Recurrence { period, displacement, .. }) if probe.population() > 0 => {
                let periods = probe.time().div_ceil(period);
                probe.advance_to(periods * period)?;
                let mut start = self.space.list(&probe)?;
                start.shift(displacement.times(-(periods as i64)));
                Destiny::Cycle { start, period }
            }
            None if probe.time() >= longest => Destiny::Unknown,
            _ => Destiny::Lost,
        };
        Ok((destiny, probe.time()))
    }

    /// Remembers the orbit of a shape, or that it has none within `longest` generations.
    fn remember(&mut self, shape: &Shape, orbit: Option<Orbit>, longest: u64) -> SearchResult<Behavior> {
        let behavior = match orbit {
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

    /// Reserves the memory to remember this many more runs.
    fn keep(&mut self, runs: usize) -> Result<()> {
        self.memory.resize(self.memory.bytes() + runs as f64 * RUN_BYTES)
    }

    /// Forgets everything once too much is remembered. No [`OrbitId`] may be kept across a call of this.
    pub fn forget_if_full(&mut self) {
        if self.memory.bytes() > MAX_BYTES_KEPT.min(self.memory.budget().limit() as f64 / 8.0) {
            *self = Self::new(self.space.clone());
        }
    }

    /// Runs a shape alone until it comes back. A long period is first found with few looks, and only then traced, so
    /// that the phases of a shape that never comes back are not all listed.
    fn follow(&self, shape: &Shape, longest: u64) -> SearchResult<Option<Orbit>> {
        if longest <= SHORT_PERIOD {
            return self.trace(shape, longest);
        }
        if shape.runs().len() <= FEW_RUNS
            && let Some(orbit) = self.trace(shape, SHORT_PERIOD)?
        {
            return Ok(Some(orbit));
        }
        match self.recurrence(&mut self.space.isolate(shape)?, shape, longest)? {
            // What came back may be something that the shape turned into, which the trace will show.
            Some(recurrence) => self.trace(shape, recurrence.period),
            None => Ok(None),
        }
    }

    /// Advances a probe that starts with `shape` until its cells come back, or have spread too far.
    fn recurrence(&self, probe: &mut Probe, shape: &Shape, longest: u64) -> SearchResult<Option<Recurrence>> {
        let space = &self.space;
        let widest = 2 * shape.rect().span() + MAX_SPREAD * space.range();
        find_recurrence(probe, longest, space.background_period, |probe| {
            let cells = space.list(probe)?;
            let has_spread = space.is_unbounded() && cells.rect().span() > widest;
            Ok((!has_spread).then(|| Sighting::of(cells, space)))
        })
    }

    /// Goes through a period of a shape, and keeps only its envelope. `None` unless the shape is then back in its place.
    fn outline(&self, shape: &Shape, period: u64) -> SearchResult<Option<Orbit>> {
        let mut probe = self.space.isolate(shape)?;
        let mut envelope = shape.footprint_with(&Shape::default());
        let mut phase = Shape::default();
        for time in 1..=period {
            probe.advance_to(time)?;
            phase = self.space.list(&probe)?;
            if !envelope.covers(&phase) {
                envelope = envelope.footprint_with(&phase);
            }
        }
        Ok((phase == *shape).then(|| Orbit {
            phases: vec![phase],
            period,
            displacement: Point::default(),
            velocity: Velocity::STILL,
            bounding_box: envelope.rect(),
            envelope: Some(envelope),
        }))
    }

    /// Collects phases until the shape is back, for at most `longest` generations.
    fn trace(&self, shape: &Shape, longest: u64) -> SearchResult<Option<Orbit>> {
        let mut probe = self.space.isolate(shape)?;
        let mut phases = vec![shape.clone()];
        let mut runs = 0;
        let mut memory = self.memory.budget().reservation();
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
