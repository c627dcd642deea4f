//! A part of a generation that repeats when it is left alone: an orbit at a place.

use num_integer::Integer;

use super::track::Track;
use crate::analysis::period::orbit::{Orbit, OrbitId, Orbits};
use crate::analysis::probe::SearchResult;
use crate::analysis::shape::Shape;
use crate::base::geometry::Point;
use crate::pattern::store::CellRun;

/// Cells that repeat when left alone: one object, or several that are too close to be run apart.
///
/// A component has a clock of its own. Its time 0 is when it was found, in the first phase of its orbit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    pub orbit: OrbitId,
    /// What must be added to the orbit's cells to give the component's.
    pub place: Point,
    pub track: Track,
}

impl Component {
    pub fn new(id: OrbitId, orbit: &Orbit, place: Point) -> Self {
        let track = Track { bounding_box: orbit.bounding_box.moved(place), velocity: orbit.velocity };
        Self { orbit: id, place, track }
    }

    /// The component that these cells are, if they come back alone within `longest` generations.
    pub fn of(mut cells: Shape, orbits: &mut Orbits, longest: u64) -> SearchResult<Option<Self>> {
        let place = orbits.space.normalize(&mut cells);
        Ok(orbits.find(&cells, longest)?.map(|id| Self::new(id, &orbits[id], place)))
    }

    /// Moves the component to where it is this many generations later, and makes that its time 0. Its cells are
    /// right only if the generations are whole periods.
    pub fn travel(&mut self, generations: i64) {
        let distance = self.track.velocity.distance_in(generations);
        self.place = self.place + distance;
        self.track.bounding_box = self.track.bounding_box.moved(distance);
    }

    /// As [`Component::cells_at`], for any orbit. A phase that is not listed is reached by running the first.
    pub fn shape_at(&self, orbits: &Orbits, time: i64) -> SearchResult<Shape> {
        let orbit = &orbits[self.orbit];
        if orbit.is_listed() {
            return Ok(Shape::from_unsorted(self.cells_at(orbits, time).collect()));
        }
        let mut probe = orbits.space.isolate(&orbit.phases[0])?;
        probe.advance_to(time.rem_euclid(orbit.period() as i64) as u64)?;
        let mut cells = orbits.space.list(&probe)?;
        cells.shift(self.place);
        Ok(cells)
    }

    /// The cells at any time, earlier ones included, if nothing disturbs them. Unless the orbit
    /// [is listed](Orbit::is_listed), the time must be whole periods.
    pub fn cells_at<'a>(&self, orbits: &'a Orbits, time: i64) -> impl Iterator<Item = CellRun> + use<'a> {
        let orbit = &orbits[self.orbit];
        let (periods, phase) = time.div_mod_floor(&(orbit.period() as i64));
        orbit.phases[phase as usize].shifted(self.place + orbit.displacement.times(periods))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::ash::prover::Prover;
    use crate::analysis::probe::Probe;
    use crate::analysis::space::Space;
    use crate::{Life, Pattern, Simulation, Topology};

    /// Every verdict on a collision rests on this.
    #[test]
    fn a_track_holds_the_cells_that_a_simulation_has_at_all_times() {
        for name in ["glider", "lwss", "loafer", "copperhead", "pentadecathlon"] {
            let simulation = Simulation::new(Topology::unbounded(), Life, Pattern::builtin(name).unwrap()).unwrap();
            let space = Space::new(&simulation);
            let mut probe = Probe::new(&simulation).unwrap();
            let mut prover = Prover::new(space.clone());
            assert!(prover.prove_whole(space.list(&probe).unwrap(), 16).unwrap(), "{name}");
            let component = prover.components[0];
            let Track { bounding_box, velocity } = component.track;
            for time in 0..40 {
                probe.advance_to(time as u64).unwrap();
                let cells = space.list(&probe).unwrap();
                assert_eq!(Shape::from_unsorted(component.cells_at(&prover.orbits, time).collect()), cells, "{name}");

                // How far each edge has moved, against how far the track has, in fractions of a cell.
                let rect = cells.rect();
                let lead = |moved: i64, speed: i64| moved * velocity.generations - speed * time;
                assert!(lead(rect.left - bounding_box.left, velocity.right) >= 0, "{name} at {time}");
                assert!(lead(rect.top - bounding_box.top, velocity.down) >= 0, "{name} at {time}");
                assert!(lead(rect.right - bounding_box.right, velocity.right) <= 0, "{name} at {time}");
                assert!(lead(rect.bottom - bounding_box.bottom, velocity.down) <= 0, "{name} at {time}");
            }
        }
    }
}
