//! Proving that cells only repeat from now on.
//!
//! Ash with an escaping glider never comes back as a whole, so comparing generations cannot show that
//! it has settled. Instead the cells are cut into clusters, and each cluster is run alone until it
//! comes back. That makes it a component, with a period, a velocity, and a box that holds it at all times.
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
//! Two cells affect each other only if they have a neighbour in common, which is to say that they are within the
//! space's *reach*. There are two ways for components to come that near:
//!
//! - Components with the same velocity keep their distance, so they are compared once. If they come within reach in
//!   some phase, they are joined into one cluster, which is then run alone in its turn.
//! - Components with different velocities are boxes that move in straight lines, and `track` works out whether they
//!   ever come within reach. If they do, the proof fails, and the search tries again after the collision.
//!
//! If no two components ever come within reach, each does among the others what it does alone, for ever.

use num_bigint::BigUint;
use num_integer::Integer;

use super::component::Component;
use super::track::Track;
use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::{Orbit, Orbits};
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::shape::{Shape, runs_in};
use crate::analysis::space::Space;
use crate::base::geometry::Point;
use crate::base::{Count, Reservation};
use crate::pattern::store::CellRun;

/// The most memory that a proof takes for each run of cells, which is when every run is a component of its own.
const PROOF_BYTES: f64 = (size_of::<(Component, Shape, [CellRun; 4])>() + 16) as f64;

/// The widest gap that is bridged grows by a cell in this many generations. That is more slowly than the gap behind a
/// spaceship that leaves, so the ship is not joined to the ash for ever.
const GENERATIONS_PER_CELL_OF_GAP: u64 = 64;

const WIDEST_GAP: u64 = 1 << 12;

/// Cuts generations into components. It keeps its buffers, and the orbits that it has learnt, from one to the next.
pub(crate) struct Prover {
    pub orbits: Orbits,
    /// The components of the last proof. Those with the same velocity lie together, and the still ones come first.
    pub components: Vec<Component>,
    /// The runs of the generation that is being proved, in their clusters.
    clusters: Partition,
    /// The number of each run's cluster.
    labels: Vec<usize>,
    /// The cells of each cluster.
    shapes: Vec<Shape>,
    memory: Reservation,
}

impl Prover {
    pub fn new(space: Space) -> Self {
        Self {
            memory: space.job().budget().reservation(),
            orbits: Orbits::new(space),
            components: Vec::new(),
            clusters: Partition::default(),
            labels: Vec::new(),
            shapes: Vec::new(),
        }
    }

    pub fn space(&self) -> &Space {
        &self.orbits.space
    }

    /// Tries to prove that `cells`, the generation at `time`, are ash whose components have periods of at most
    /// `longest`.
    ///
    /// The pieces of one oscillator or spaceship may lie far apart, and then none of them repeats alone. So if the
    /// proof fails, it is tried again with clusters that bridge wider gaps.
    pub fn prove(&mut self, cells: &Shape, time: u64, longest: u64) -> SearchResult<bool> {
        let narrow = self.space().reach;
        let wide = 6 * narrow;
        let widest = (time / GENERATIONS_PER_CELL_OF_GAP).min(WIDEST_GAP) as i64;
        Ok(self.prove_across(cells, narrow, longest)?
            || self.prove_across(cells, wide, longest)?
            || (widest > 2 * wide && self.prove_across(cells, widest, longest)?))
    }

    /// As [`Prover::prove`], with clusters that bridge only gaps of up to `gap`.
    pub fn prove_across(&mut self, cells: &Shape, gap: i64, longest: u64) -> SearchResult<bool> {
        self.memory.grow_to(cells.runs().len() as f64 * PROOF_BYTES)?;
        self.orbits.space.join_clusters(cells, gap, &mut self.clusters)?;
        self.prove_clusters(cells, longest)
    }

    /// As [`Prover::prove`], with the clusters that these components make. They must be of the prover's own orbits.
    pub fn prove_parts(&mut self, cells: &Shape, parts: &[Component], longest: u64) -> SearchResult<bool> {
        let population = |part: &Component| self.orbits[part.orbit].phases[0].population();
        if parts.iter().map(population).sum::<u64>() != cells.population() {
            return Ok(false);
        }
        self.memory.grow_to(cells.runs().len() as f64 * PROOF_BYTES)?;
        self.clusters.reset(cells.runs().len());
        for part in parts {
            let mut first = None;
            for run in part.cells_at(&self.orbits, 0) {
                runs_in(cells.runs(), run.rect(), &mut |run| self.clusters.join(*first.get_or_insert(run), run));
            }
        }
        self.prove_clusters(cells, longest)
    }

    /// Tries the proof with the clusters that the runs of `cells` are in.
    fn prove_clusters(&mut self, cells: &Shape, longest: u64) -> SearchResult<bool> {
        loop {
            let count = self.clusters.label(&mut self.labels);
            cells.distribute(&self.labels, count, &mut self.shapes);
            self.components.clear();
            for shape in &mut self.shapes[..count] {
                let place = self.orbits.space.normalize(shape);
                let Some(id) = self.orbits.find(shape, longest)? else { return Ok(false) };
                self.components.push(Component::new(id, &self.orbits[id], place));
            }
            if !self.join_neighbors()? {
                return Ok(!self.any_collision()?);
            }
        }
    }

    /// As [`Prover::prove`], with all the cells as one component.
    pub fn prove_whole(&mut self, cells: Shape, longest: u64) -> SearchResult<bool> {
        self.components = Vec::from_iter(Component::of(cells, &mut self.orbits, longest)?);
        Ok(!self.components.is_empty())
    }

    /// Joins the clusters of the components that have the same velocity and come within reach in some phase, and says
    /// whether there were any.
    fn join_neighbors(&mut self) -> SearchResult<bool> {
        let reach = self.space().reach_along_axes();
        // Components come in the order of their first rows, and a box starts above its first row by less than the
        // height of the tallest. So once one box is this much too low, so are all later ones.
        let tallest = self.components.iter().map(|component| component.track.bounding_box.height()).max().unwrap_or(0);
        let mut pairs = Vec::new();
        for (first, a) in self.components.iter().enumerate() {
            check_interrupt(self.space().interrupt())?;
            for (second, b) in self.components.iter().enumerate().skip(first + 1) {
                if b.track.bounding_box.top - tallest - a.track.bounding_box.bottom >= reach.y {
                    break;
                }
                if self.are_neighbors(a, b, reach) {
                    pairs.push((first, second));
                }
            }
        }
        if pairs.is_empty() {
            return Ok(false);
        }
        // The partition is one of runs, so any run of a component stands for it.
        let mut run_of = vec![0; self.components.len()];
        for (run, &component) in self.labels.iter().enumerate() {
            run_of[component] = run;
        }
        for (first, second) in pairs {
            self.clusters.join(run_of[first], run_of[second]);
        }
        Ok(true)
    }

    /// Whether two components keep pace, and may be within reach in some phase.
    fn are_neighbors(&self, a: &Component, b: &Component, reach: Point) -> bool {
        let (own, other) = (&a.track.bounding_box, &b.track.bounding_box);
        let columns_between = (own.left - other.right).max(other.left - own.right);
        let rows_between = (own.top - other.bottom).max(other.top - own.bottom);
        if columns_between >= reach.x || rows_between >= reach.y || a.track.velocity != b.track.velocity {
            return false;
        }
        // The boxes of still components often overlap although their cells are apart. Spaceships are judged by their
        // boxes alone.
        match (&self.orbits[a.orbit].envelope, &self.orbits[b.orbit].envelope) {
            (Some(own), Some(other)) => own.is_near(other, b.place - a.place, reach),
            _ => true,
        }
    }

    /// Whether any two components with different velocities come within reach, now or later.
    pub fn any_collision(&mut self) -> SearchResult<bool> {
        self.group_by_velocity();
        let reach = self.space().reach_along_axes();
        let collides = self.crossings(|a, b| a.meets(b, reach)).next().is_some();
        check_interrupt(self.space().interrupt()).map(|()| collides)
    }

    /// Moves the still components to the front, and sorts only the spaceships, since those are few.
    fn group_by_velocity(&mut self) {
        let mut still = 0;
        for index in 0..self.components.len() {
            if !self.components[index].track.moves() {
                self.components.swap(still, index);
                still += 1;
            }
        }
        self.components[still..].sort_unstable_by_key(|component| component.track.velocity);
    }

    /// The pairs of tracks with different velocities that pass a test. The first of each pair is a spaceship's.
    ///
    /// To spare testing every pair, a spaceship is first tested against one track around all the components of a
    /// velocity. A glider that has left the ash fails that test, and needs no other. So a test that holds for two
    /// tracks must also hold for larger ones.
    ///
    /// An interrupt ends the pairs early, so the caller must check for one afterwards.
    fn crossings(&self, test: impl Fn(&Track, &Track) -> bool + Copy) -> impl Iterator<Item = (&Track, &Track)> {
        let groups = self.components.chunk_by(|a, b| a.track.velocity == b.track.velocity);
        groups.flat_map(move |group| {
            let whole = track_around(group);
            let is_suspect = move |ship: &&Track| ship.moves() && ship.velocity != whole.velocity && test(ship, &whole);
            let suspects = self.components.iter().map(|component| &component.track).filter(is_suspect);
            suspects.take_while(|_| !self.space().interrupt().is_raised()).flat_map(move |ship| {
                group.iter().map(move |component| (ship, &component.track)).filter(move |(a, b)| test(a, b))
            })
        })
    }

    /// The last time at which two components, run backwards from their proof at time `proved`, are within reach. `None`
    /// if no two have been since time 0.
    pub fn last_encounter(&self, proved: u64) -> SearchResult<Option<u64>> {
        let reach = self.space().reach_along_axes();
        let pairs = self.crossings(|a, b| a.encounter(b, reach).is_some());
        // Tracks count time from the proof, which has shown that every encounter ends before it.
        let last = pairs.filter_map(|(a, b)| Some(*a.encounter(b, reach)?.end())).max();
        check_interrupt(self.space().interrupt())?;
        Ok(last.and_then(|last| proved.checked_sub(u64::try_from(-last).ok()?)))
    }

    /// The cells that the components would have had this many generations ago, had nothing else been there.
    pub fn cells_before(&self, generations: u64) -> SearchResult<Shape> {
        let time = -(generations as i64);
        let mut runs = Vec::new();
        for component in &self.components {
            if self.orbits[component.orbit].is_listed() {
                runs.extend(component.cells_at(&self.orbits, time));
            } else {
                runs.extend(component.shape_at(&self.orbits, time)?.runs());
            }
        }
        Ok(Shape::from_unsorted(runs))
    }

    /// The population of [`Prover::cells_before`], unless components overlap there. All orbits must be listed, as those of
    /// a soup are.
    pub fn population_before(&self, generations: u64) -> u64 {
        let runs = self.components.iter().flat_map(|component| component.cells_at(&self.orbits, -(generations as i64)));
        runs.map(|run| run.length as u64).sum()
    }

    /// The common period of the components that stay put, which is 1 if there are none.
    pub fn period_of_what_stays(&self) -> Count {
        common_period(self.orbits_in_use().filter(|orbit| !orbit.moves()))
    }

    /// The period and displacement of all the components together, if they have the same velocity.
    pub fn common_motion(&self) -> Option<(Count, Point)> {
        // The components are grouped by velocity, so if the first and the last agree, all do.
        let velocity = self.components.first()?.track.velocity;
        if velocity != self.components.last()?.track.velocity {
            return None;
        }
        let period = common_period(self.orbits_in_use());
        if !velocity.moves() {
            return Some((period, Point::default()));
        }
        let steps = i64::try_from(period.to_u64()?).ok()? / velocity.generations;
        Some((period, Point::new(velocity.right.checked_mul(steps)?, velocity.down.checked_mul(steps)?)))
    }

    fn orbits_in_use(&self) -> impl Iterator<Item = &Orbit> {
        self.components.iter().map(|component| &self.orbits[component.orbit])
    }
}

/// One track around some components that have the same velocity.
fn track_around(group: &[Component]) -> Track {
    let mut whole = group[0].track;
    for component in group {
        whole.bounding_box = whole.bounding_box.union(&component.track.bounding_box);
    }
    whole
}

fn common_period<'a>(orbits: impl Iterator<Item = &'a Orbit>) -> Count {
    Count(orbits.fold(BigUint::from(1_u8), |period, orbit| period.lcm(&orbit.period().into())))
}
