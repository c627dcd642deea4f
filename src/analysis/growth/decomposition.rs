//! Telling the cells that repeat on their own from the active ones.
//!
//! This is looser than a proof of ash. It does not mind if some clusters never come back, or if components are about to
//! collide.

use crate::analysis::ash::component::Component;
use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::{Orbits, SHORT_PERIOD};
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::Point;

/// A cluster of more runs is taken to be active, since trying it alone costs too much.
const LARGEST_TRIED: usize = 1 << 12;

/// The generations over which cells are traced: two periods of a Cordership.
pub(super) const TRACED: u64 = 192;

/// One generation, as components and the rest.
pub(super) struct Decomposition {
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
        let mut found = Self { components: Vec::new(), active: orbits.space.list(probe)? };
        let mut groups = Partition::default();
        if traces {
            found.active = trace(probe, found.active, &mut groups, &orbits.space)?;
            found.take_components(&groups, TRACED / 2, orbits)?;
        }
        for gap in [orbits.space.reach, orbits.space.range()] {
            orbits.space.join_clusters(&found.active, gap, &mut groups)?;
            found.take_components(&groups, SHORT_PERIOD, orbits)?;
        }
        Ok(found)
    }

    /// Makes components of the groups of active runs that repeat within `longest` generations.
    fn take_components(&mut self, groups: &Partition, longest: u64, orbits: &mut Orbits) -> SearchResult<()> {
        let (shapes, labels) = self.active.split(groups);
        let mut is_active = Vec::new();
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

/// Advances a probe, which has these cells, by [`TRACED`] generations, and returns its new cells. Their runs are left
/// in `groups`, joined if their ancestors came near each other.
fn trace(probe: &mut Probe, mut cells: Shape, groups: &mut Partition, space: &Space) -> SearchResult<Shape> {
    let mut near = Partition::default();
    groups.reset(cells.runs().len());
    // In two generations a cell's effect travels as far as the reach. So with two generations laid over each other,
    // every new cell is in a cluster with its ancestors, and the groups can be handed down through those clusters.
    for _ in 0..TRACED / 2 {
        probe.advance_to(probe.time() + 2)?;
        let next = space.list(probe)?;
        let both = cells.footprint_with(&next);
        space.join_clusters(&both, space.reach, &mut near)?;
        // What was one group stays one.
        let holders: Vec<_> = holders_in(&both, &cells).collect();
        for (run, &holder) in holders.iter().enumerate() {
            near.join(holder, holders[groups.find(run)]);
        }

        // Each new run joins the first new run of its cluster.
        let mut first_runs = vec![None; both.runs().len()];
        groups.reset(next.runs().len());
        for (run, holder) in holders_in(&both, &next).enumerate() {
            groups.join(run, *first_runs[near.find(holder)].get_or_insert(run));
        }
        cells = next;
    }
    Ok(cells)
}

/// For each run of `some`, the index of the run of `all` that holds it.
fn holders_in<'a>(all: &'a Shape, some: &'a Shape) -> impl Iterator<Item = usize> + 'a {
    // Both are in reading order, so each search goes on where the last one ended.
    some.runs().iter().scan(0, |holder, run| {
        *holder += all.runs()[*holder..].iter().position(|own| own.contains(Point::new(run.x, run.y)))?;
        Some(*holder)
    })
}
