//! Proving that cells only repeat from now on.
//!
//! Ash with an escaping glider never comes back as a whole, so comparing generations cannot show that
//! it has settled. Instead the cells are cut into clusters, and each cluster is run alone until it
//! comes back. That gives its period, its velocity, and a box that holds it at all times.
//!
//! ```text
//!    +----+     +-----+
//!    | oo |     | ooo |         +-----+
//!    | oo |     +-----+         |  o  |
//!    +----+     blinker         |   o |
//!    block                      | ooo |
//!                               +-----+ \  glider, (1, 1) in 4 generations
//!                                        v
//! ```
//!
//! Two cells affect each other only if they have a neighbour in common. Components with the same velocity
//! are compared once, and joined into one if they come that near. Components with different velocities
//! are boxes that move in straight lines, and a linear inequality says whether they ever do. If no two
//! components ever come that near, each does among the others what it does alone, for ever.

use num_bigint::BigUint;
use num_integer::Integer;

use super::component::{Component, Track};
use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::{Orbit, Orbits};
use crate::analysis::probe::SearchResult;
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Rect};
use crate::base::{Count, Reservation};
use crate::pattern::store::CellRun;

/// The most memory that a proof takes for each run, which is when all runs are components of their own.
const PROOF_BYTES: f64 = (size_of::<(Component, Shape, [CellRun; 4])>() + 16) as f64;

/// Cuts generations into components. It keeps its buffers and what it has learnt from one to the next.
pub(crate) struct Prover {
    pub orbits: Orbits,
    /// The components of the last proof, those with the same velocity together.
    pub components: Vec<Component>,
    clusters: Partition,
    labels: Vec<usize>,
    shapes: Vec<Shape>,
    memory: Reservation,
}

impl Prover {
    pub fn new(space: Space) -> Self {
        let (memory, orbits) = (space.job().budget().reservation(), Orbits::new(space));
        Self {
            orbits,
            memory,
            components: Vec::new(),
            clusters: Partition::default(),
            labels: Vec::new(),
            shapes: Vec::new(),
        }
    }

    /// Tries to prove that `cells` are ash whose components have periods of at most `longest`.
    ///
    /// The pieces of one oscillator or spaceship may lie far apart, so ever wider gaps are bridged.
    /// The widest grows with `time`, but more slowly than the gap behind a spaceship that leaves.
    pub fn prove(&mut self, cells: &Shape, time: u64, longest: u64) -> SearchResult<bool> {
        let reach = self.orbits.space.reach;
        let widest = (time / 64).min(1 << 12) as i64;
        for gap in [reach, 6 * reach].into_iter().chain((widest > 12 * reach).then_some(widest)) {
            if self.prove_across(cells, gap, longest)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// As [`Prover::prove`], bridging only gaps of up to `gap`.
    pub fn prove_across(&mut self, cells: &Shape, gap: i64, longest: u64) -> SearchResult<bool> {
        self.memory.grow_to(cells.runs().len() as f64 * PROOF_BYTES)?;
        self.orbits.space.cluster(cells, gap, &mut self.clusters);
        loop {
            let count = self.clusters.label(&mut self.labels);
            distribute(cells, &self.labels, count, &mut self.shapes);
            self.components.clear();
            for shape in &mut self.shapes[..count] {
                let place = self.orbits.space.normalize(shape);
                let Some(id) = self.orbits.find(shape, longest)? else { return Ok(false) };
                self.components.push(Component::new(id, &self.orbits[id], place));
            }
            if !self.join_neighbors() {
                return Ok(!self.any_collision());
            }
        }
    }

    /// As [`Prover::prove`], with all the cells as one component.
    pub fn prove_whole(&mut self, mut cells: Shape, longest: u64) -> SearchResult<bool> {
        let place = self.orbits.space.normalize(&mut cells);
        let orbit = self.orbits.find(&cells, longest)?;
        self.components = orbit.iter().map(|&id| Component::new(id, &self.orbits[id], place)).collect();
        Ok(orbit.is_some())
    }

    /// Joins the clusters of the components that have the same velocity and come near each other in some phase, and
    /// says whether there were any.
    fn join_neighbors(&mut self) -> bool {
        let reach = self.orbits.space.within(self.orbits.space.reach);
        // Components come in the order of their first rows, and no bounding box starts farther above that than this.
        let rise = self.components.iter().map(|component| component.track.bounding_box.height()).max().unwrap_or(0);
        let mut pairs = Vec::new();
        for (first, a) in self.components.iter().enumerate() {
            let later = self.components.iter().enumerate().skip(first + 1);
            for (second, b) in
                later.take_while(|(_, b)| b.track.bounding_box.top - rise - a.track.bounding_box.bottom < reach.y)
            {
                if self.are_near(a, b, reach) {
                    pairs.push((first, second));
                }
            }
        }
        if !pairs.is_empty() {
            let mut members = vec![0; self.components.len()];
            self.labels.iter().enumerate().for_each(|(run, &label)| members[label] = run);
            for &(a, b) in &pairs {
                self.clusters.join(members[a], members[b]);
            }
        }
        !pairs.is_empty()
    }

    /// Moves the spaceships behind the rest, which are most and need no order among themselves.
    fn sort_by_velocity(&mut self) {
        let mut still = 0;
        for index in 0..self.components.len() {
            if !self.components[index].track.moves() {
                self.components.swap(still, index);
                still += 1;
            }
        }
        self.components[still..].sort_unstable_by_key(|component| component.track.velocity);
    }

    fn are_near(&self, a: &Component, b: &Component, reach: Point) -> bool {
        let gap = |a: &Rect, b: &Rect| {
            Point::new((a.left - b.right).max(b.left - a.right), (a.top - b.bottom).max(b.top - a.bottom))
        };
        let (gap, envelope) = (gap(&a.track.bounding_box, &b.track.bounding_box), |component: &Component| {
            self.orbits[component.orbit].envelope.as_ref()
        });
        gap.x < reach.x
            && gap.y < reach.y
            && a.track.velocity == b.track.velocity
            && envelope(a).zip(envelope(b)).is_none_or(|(own, other)| own.is_near(other, b.place - a.place, reach))
    }

    /// Whether any two components with different velocities ever come near each other.
    pub fn any_collision(&mut self) -> bool {
        self.sort_by_velocity();
        let reach = self.orbits.space.within(self.orbits.space.reach);
        self.crossings(|a, b| a.meets(b, reach)).next().is_some()
    }

    /// The pairs of tracks with different velocities that pass a test, which must also hold for any
    /// larger tracks: a group is passed over if the rectangle around it fails.
    fn crossings(&self, test: impl Fn(&Track, &Track) -> bool + Copy) -> impl Iterator<Item = (&Track, &Track)> {
        let groups = self.components.chunk_by(|a, b| a.track.velocity == b.track.velocity);
        groups.flat_map(move |group| {
            let bounding_box = group.iter().fold(group[0].track.bounding_box, |bounding_box, component| {
                bounding_box.union(&component.track.bounding_box)
            });
            let whole = Track { bounding_box, ..group[0].track };
            let ships = self.components.iter().map(|component| &component.track);
            let ships = ships.filter(move |ship| ship.moves() && ship.velocity != whole.velocity && test(ship, &whole));
            ships.flat_map(move |ship| {
                group.iter().map(move |component| (ship, &component.track)).filter(move |(a, b)| test(a, b))
            })
        })
    }

    /// How many generations ago two components, run backwards, would last have been near each other.
    pub fn since_last_encounter(&self) -> Option<u64> {
        let reach = self.orbits.space.within(self.orbits.space.reach);
        let pairs = self.crossings(|a, b| a.encounter(b, reach).is_some());
        let last = pairs.filter_map(|(a, b)| Some(*a.encounter(b, reach)?.end())).max()?;
        Some(u64::try_from(-last).unwrap_or(u64::MAX))
    }

    /// The cells that the components would have had this many generations ago, had nothing else been there.
    pub fn cells_before(&self, generations: u64) -> Shape {
        let cells =
            self.components.iter().flat_map(|component| component.cells_at(&self.orbits, -(generations as i64)));
        Shape::from_unsorted(cells.collect())
    }

    /// The population of [`Prover::cells_before`], unless components overlap there.
    pub fn population_before(&self, generations: u64) -> u64 {
        let cells =
            self.components.iter().flat_map(|component| component.cells_at(&self.orbits, -(generations as i64)));
        cells.map(|run| run.length as u64).sum()
    }

    /// The common period of the components that pass a test.
    pub fn period_of(&self, test: impl Fn(&Orbit) -> bool) -> Count {
        let orbits = self.components.iter().map(|component| &self.orbits[component.orbit]).filter(|orbit| test(orbit));
        Count(orbits.fold(BigUint::from(1_u8), |period, orbit| period.lcm(&orbit.period().into())))
    }

    /// The period and displacement of all the components together, if they have the same velocity.
    pub fn common_motion(&self) -> Option<(Count, Point)> {
        let (first, last) = (self.components.first()?.track, self.components.last()?.track);
        let ((right, down, generations), period) = (first.velocity, self.period_of(|_| true));
        let steps = if first.moves() { i64::try_from(period.to_u64()?).ok()? / generations } else { 0 };
        let displacement = Point::new(right.checked_mul(steps)?, down.checked_mul(steps)?);
        (first.velocity == last.velocity).then_some((period, displacement))
    }
}

/// Distributes the runs of `cells` to the first `count` shapes by their labels.
pub(crate) fn distribute(cells: &Shape, labels: &[usize], count: usize, shapes: &mut Vec<Shape>) {
    shapes.resize_with(count.max(shapes.len()), Shape::default);
    shapes[..count].iter_mut().for_each(Shape::clear);
    cells.runs().iter().zip(labels).for_each(|(&run, &label)| shapes[label].push(run));
}
