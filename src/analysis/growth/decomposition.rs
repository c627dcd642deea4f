//! Telling the cells that repeat on their own from the active ones.

use crate::analysis::ash::component::Component;
use crate::analysis::ash::prover::distribute;
use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::{Orbits, SHORT_PERIOD};
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::Point;

/// A cluster of more runs is taken to be active, since trying it alone costs too much.
const LARGEST_TRIED: usize = 1 << 12;

/// The generations over which cells are traced: two periods of a Cordership.
pub(in crate::analysis) const TRACED: u64 = 192;

/// One generation, as components and the rest.
pub(in crate::analysis) struct Decomposition {
    pub components: Vec<Component>,
    /// The cells that belong to no component.
    pub active: Shape,
}

impl Decomposition {
    /// Tries each cluster alone, and then the connected pieces of those that do not repeat.
    ///
    /// The pieces of a large spaceship lie apart. To find those too, `traces` first advances the probe by
    /// [`TRACED`] generations, and tries together the cells that were near each other in that time.
    pub fn of(probe: &mut Probe, traces: bool, orbits: &mut Orbits) -> SearchResult<Self> {
        let (mut found, mut groups) =
            (Self { components: Vec::new(), active: orbits.space.list(probe)? }, Partition::default());
        if traces {
            found.active = trace(probe, found.active, &mut groups, &orbits.space)?;
            found.take_components(&groups, TRACED / 2, orbits)?;
        }
        for gap in [orbits.space.reach, orbits.space.reach / 2] {
            orbits.space.cluster(&found.active, gap, &mut groups);
            found.take_components(&groups, SHORT_PERIOD, orbits)?;
        }
        Ok(found)
    }

    /// Makes components of the groups of active runs that repeat within `longest` generations.
    fn take_components(&mut self, groups: &Partition, longest: u64, orbits: &mut Orbits) -> SearchResult<()> {
        let ((shapes, labels), mut is_active) = (split(&self.active, groups), Vec::new());
        for mut shape in shapes {
            let place = orbits.space.normalize(&mut shape);
            let orbit = if shape.runs().len() > LARGEST_TRIED { None } else { orbits.find(&shape, longest)? };
            self.components.extend(orbit.map(|id| Component::new(id, &orbits[id], place)));
            is_active.push(orbit.is_none());
        }
        let rest = self.active.runs().iter().zip(labels).filter(|(_, label)| is_active[*label]);
        self.active = Shape::from_unsorted(rest.map(|(run, _)| *run).collect());
        Ok(())
    }
}

/// Cuts cells into clusters, within which no gap is wider than `gap`.
pub(in crate::analysis) fn clusters(cells: &Shape, gap: i64, space: &Space) -> Vec<Shape> {
    let mut clusters = Partition::default();
    space.cluster(cells, gap, &mut clusters);
    split(cells, &clusters).0
}

/// The cells of each set of runs, and the number of each run's set.
fn split(cells: &Shape, sets: &Partition) -> (Vec<Shape>, Vec<usize>) {
    let (mut labels, mut shapes) = (Vec::new(), Vec::new());
    let count = sets.label(&mut labels);
    distribute(cells, &labels, count, &mut shapes);
    (shapes, labels)
}

/// Advances a probe that has these cells. Returns its new cells, in `groups` whose ancestors came near each other.
fn trace(probe: &mut Probe, mut cells: Shape, groups: &mut Partition, space: &Space) -> SearchResult<Shape> {
    let mut near = Partition::default();
    groups.reset(cells.runs().len());
    // In two generations a cell's effect travels as far as the reach.
    for _ in 0..TRACED / 2 {
        probe.advance_to(probe.time() + 2)?;
        let next = space.list(probe)?;
        let both = cells.footprint_with(&next);
        space.cluster(&both, space.reach, &mut near);
        let before: Vec<_> = places_in(&both, &cells).collect();
        before.iter().enumerate().for_each(|(run, &place)| _ = near.join(place, before[groups.find(run)]));

        let mut first_runs = vec![None; both.runs().len()];
        groups.reset(next.runs().len());
        for (run, place) in places_in(&both, &next).enumerate() {
            groups.join(run, *first_runs[near.find(place)].get_or_insert(run));
        }
        cells = next;
    }
    Ok(cells)
}

/// For each run of `some`, the number of the run of `all` that holds it.
fn places_in<'a>(all: &'a Shape, some: &'a Shape) -> impl Iterator<Item = usize> + 'a {
    some.runs().iter().scan(0, |place, run| {
        *place += all.runs()[*place..].iter().position(|own| own.contains(Point::new(run.x, run.y)))?;
        Some(*place)
    })
}
