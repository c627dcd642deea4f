//! Which objects lie where in some ash, worked out once for each orbit.
//!
//! [`Catalog::locate`] is the one way from components to objects. Counting is a client of it that ignores the places.

use std::cmp::Reverse;

use hashbrown::HashMap;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::apgcode::{Coder, symmetries};
use super::separate::Separator;
use crate::analysis::ash::component::Component;
use crate::analysis::period::orbit::{Orbit, OrbitId, Orbits};
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::Result;
use crate::base::geometry::{Point, Transform};
use crate::pattern::names::common_name;

/// Room for the objects of nearly any soup, so that their list need not grow.
const USUAL_OBJECTS: usize = 64;

/// The number of a kind of object in a [`Catalog`]. Each apgcode has one.
pub(crate) type ObjectId = usize;

/// One of the objects that an orbit consists of.
#[derive(Clone)]
struct Member {
    object: ObjectId,
    /// Its cells in the orbit's first phase.
    cells: Shape,
}

/// The kinds of objects seen so far, and how the orbits of one [`Orbits`] come apart into them.
pub(crate) struct Catalog {
    separator: Separator,
    /// The orientations among which an apgcode is chosen.
    transforms: Vec<Transform>,
    /// The epoch of the orbits when they were last asked about. Objects keep their numbers from one epoch to the next.
    epoch: u64,
    /// The objects of each orbit. The list is empty where an orbit has not been asked about.
    by_orbit: Vec<Vec<Member>>,
    /// The object that has this normalized shape as a phase.
    by_shape: HashMap<Shape, ObjectId>,
    by_code: HashMap<String, ObjectId>,
    codes: Vec<String>,
}

impl Catalog {
    /// Fails if objects have no apgcodes under the space's rule. The orbits that it is asked about must be those of
    /// unbounded space.
    pub fn new(space: &Space) -> Result<Self> {
        Ok(Self {
            separator: Separator::new(space)?,
            transforms: symmetries(space.rule()),
            epoch: 0,
            by_orbit: Vec::new(),
            by_shape: HashMap::new(),
            by_code: HashMap::new(),
            codes: Vec::new(),
        })
    }

    /// Takes the components apart, and visits each object with its cells at their time 0. The cells are measured from the
    /// place of their component.
    pub fn locate<'a>(
        &mut self,
        components: impl IntoIterator<Item = &'a Component>,
        orbits: &Orbits,
        mut visit: impl FnMut(ObjectId, &Shape),
    ) -> SearchResult<()> {
        if self.epoch != orbits.epoch {
            self.epoch = orbits.epoch;
            self.by_orbit.clear();
            self.by_shape.clear();
        }
        for component in components {
            for member in self.members(component.orbit, orbits)? {
                visit(member.object, &member.cells);
            }
        }
        Ok(())
    }

    /// The objects that the components consist of, each as often as it occurs.
    pub fn objects_in<'a>(
        &mut self,
        components: impl IntoIterator<Item = &'a Component>,
        orbits: &Orbits,
    ) -> SearchResult<Vec<ObjectId>> {
        let mut objects = Vec::with_capacity(USUAL_OBJECTS);
        self.locate(components, orbits, |object, _cells| objects.push(object))?;
        Ok(objects)
    }

    /// How often each of these objects occurs: commonest first, and then in the order of their apgcodes.
    pub fn count(&self, mut objects: Vec<ObjectId>) -> Vec<ObjectCount> {
        objects.sort_unstable_by_key(|&object| self.apgcode(object));
        let mut counts = Vec::new();
        for same in objects.chunk_by(|a, b| a == b) {
            let apgcode = self.apgcode(same[0]).to_owned();
            counts.push(ObjectCount { apgcode, count: same.len() as u64, own_name: None });
        }
        counts.sort_by_key(|counted| Reverse(counted.count));
        counts
    }

    pub fn apgcode(&self, object: ObjectId) -> &str {
        &self.codes[object]
    }

    /// The number of the object with this code, which is added if it is new.
    pub fn id_of(&mut self, code: String) -> ObjectId {
        *self.by_code.entry(code).or_insert_with_key(|code| {
            self.codes.push(code.clone());
            self.codes.len() - 1
        })
    }

    fn members(&mut self, id: OrbitId, orbits: &Orbits) -> SearchResult<&[Member]> {
        if self.by_orbit.get(id).is_none_or(Vec::is_empty) {
            let members = self.take_apart(&orbits[id], &orbits.space)?;
            self.by_orbit.resize(self.by_orbit.len().max(id + 1), Vec::new());
            self.by_orbit[id] = members;
        }
        Ok(&self.by_orbit[id])
    }

    /// The objects of an orbit. One whose phases are not listed is a single object, and counts as oversized.
    fn take_apart(&mut self, orbit: &Orbit, space: &Space) -> SearchResult<Vec<Member>> {
        if !orbit.is_listed() {
            let object = self.id_of(Coder::new(&[], space.rule()).finish(orbit.period(), false));
            return Ok(vec![Member { object, cells: orbit.phases[0].clone() }]);
        }
        let _memory = space.job().budget().reserve(self.separator.bytes_for(orbit))?;
        self.separator.separate(orbit)?.into_iter().map(|phases| self.recognize(space, phases)).collect()
    }

    /// The object that has these phases, of which the last repeats the first.
    fn recognize(&mut self, space: &Space, mut phases: Vec<Shape>) -> SearchResult<Member> {
        let cells = phases[0].clone();
        let corners: Vec<Point> = phases.iter_mut().map(|phase| space.normalize(phase)).collect();
        if let Some(&object) = self.by_shape.get(&phases[0]) {
            return Ok(Member { object, cells });
        }
        // The object's own period may be shorter than its orbit's, as that of a block beside a blinker is.
        let last = phases.len() - 1;
        let step = space.background_period as usize;
        let period = (step..last).step_by(step).find(|&time| phases[time] == phases[0]).unwrap_or(last);
        let mut coder = Coder::new(&self.transforms, space.rule());
        for time in (0..period).filter(|&time| space.is_named_at(time as u64)) {
            check_interrupt(space.interrupt())?;
            coder.show(&phases[time]);
        }
        let moves = corners[period] != corners[0];
        let object = self.id_of(coder.finish(period as u64, moves));
        self.by_shape.insert(phases.swap_remove(0), object);
        Ok(Member { object, cells })
    }
}

/// One kind of object, and how many of it a pattern emits or leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectCount {
    apgcode: String,
    count: u64,
    /// The name that the object has in a user's folder.
    pub(in crate::analysis) own_name: Option<String>,
}

impl ObjectCount {
    /// Catagolue's code for the object.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The object's name in a user's folder, or else what people call it, if it is a common one.
    pub fn name(&self) -> Option<&str> {
        self.own_name.as_deref().or_else(|| common_name(&self.apgcode))
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl Serialize for ObjectCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("ObjectCount", 3)?;
        object.serialize_field("apgcode", &self.apgcode)?;
        object.serialize_field("name", &self.name())?;
        object.serialize_field("count", &self.count)?;
        object.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::ash::prover::Prover;
    use crate::analysis::probe::Probe;
    use crate::{Life, Pattern, Simulation, Topology};

    #[test]
    fn objects_are_located_although_they_share_a_component() {
        // Two blocks a cell apart are one component. The second block is not at its corner.
        let scene: Pattern = "2ob2o$2ob2o5$10b3o5$21bo$22bo$20b3o!".parse().unwrap();
        let simulation = Simulation::new(Topology::unbounded(), Life, scene).unwrap();
        let space = Space::new(&simulation);
        let cells = space.list(&Probe::new(&simulation).unwrap()).unwrap();
        let mut prover = Prover::new(space.clone());
        assert!(prover.prove(&cells, 0, 4).unwrap());
        assert_eq!(prover.components.len(), 3);

        let mut catalog = Catalog::new(&space).unwrap();
        let mut found = Vec::new();
        for component in &prover.components {
            let place = component.place - cells.rect().corner();
            let visit = |object, own: &Shape| found.push((object, place + own.rect().corner()));
            catalog.locate([component], &prover.orbits, visit).unwrap();
        }
        let mut found: Vec<_> = found.into_iter().map(|(object, at)| (at.x, at.y, catalog.apgcode(object))).collect();
        found.sort_unstable();
        assert_eq!(found, [(0, 0, "xs4_33"), (3, 0, "xs4_33"), (10, 6, "xp2_7"), (20, 11, "xq4_153")]);
    }
}
