//! Which objects each orbit consists of, worked out once for each.

use hashbrown::HashMap;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::apgcode::{Coder, symmetries};
use super::separate::Separator;
use crate::analysis::ash::component::Component;
use crate::analysis::period::orbit::{OrbitId, Orbits};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Point, Transform};
use crate::base::{Cause, Error, Result};
use crate::pattern::names::common_name;

/// A kind of object's number among the [`Objects`].
pub(crate) type ObjectId = usize;

/// The objects seen so far, and how the orbits of one [`Orbits`] come apart into them.
pub(crate) struct Objects {
    separator: Separator,
    transforms: Vec<Transform>,
    /// The orbits' epoch when they were last asked about. Objects keep their numbers from one to the next.
    epoch: u64,
    /// Empty where an orbit has not been asked about.
    by_orbit: Vec<Vec<ObjectId>>,
    by_shape: HashMap<Shape, ObjectId>,
    by_code: HashMap<String, ObjectId>,
    codes: Vec<String>,
}

impl Objects {
    pub fn new(space: &Space) -> Result<Self> {
        if !space.is_unbounded() {
            return Err(needs_unbounded_board());
        }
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

    /// The objects that the components consist of, each as often as it occurs.
    pub fn in_components<'a>(
        &mut self,
        components: impl IntoIterator<Item = &'a Component>,
        orbits: &Orbits,
    ) -> Result<Vec<ObjectId>> {
        if std::mem::replace(&mut self.epoch, orbits.epoch) != orbits.epoch {
            self.by_orbit.clear();
            self.by_shape.clear();
        }
        let mut objects = Vec::with_capacity(64);
        for component in components {
            objects.extend_from_slice(self.in_orbit(component.orbit, orbits)?);
        }
        Ok(objects)
    }

    fn in_orbit(&mut self, id: OrbitId, orbits: &Orbits) -> Result<&[ObjectId]> {
        if self.by_orbit.get(id).is_none_or(Vec::is_empty) {
            let _memory = orbits.space.job().budget().reserve(self.separator.bytes_for(&orbits[id]))?;
            let separated = self.separator.separate(&orbits[id]);
            let objects = separated.into_iter().map(|phases| self.recognize(&orbits.space, phases)).collect();
            self.by_orbit.resize(self.by_orbit.len().max(id + 1), Vec::new());
            self.by_orbit[id] = objects;
        }
        Ok(&self.by_orbit[id])
    }

    pub fn apgcode(&self, object: ObjectId) -> &str {
        &self.codes[object]
    }

    pub fn with_code(&mut self, code: String) -> ObjectId {
        *self.by_code.entry(code).or_insert_with_key(|code| {
            self.codes.push(code.clone());
            self.codes.len() - 1
        })
    }

    /// How often each of these objects occurs: commonest first, and then in the order of their apgcodes.
    pub(in crate::analysis) fn count(&self, mut objects: Vec<ObjectId>) -> Vec<ObjectCount> {
        objects.sort_unstable_by_key(|&object| self.apgcode(object));
        let count = |same: &[ObjectId]| ObjectCount {
            apgcode: self.apgcode(same[0]).to_owned(),
            count: same.len() as u64,
            own_name: None,
        };
        let mut counts: Vec<_> = objects.chunk_by(|a, b| a == b).map(count).collect();
        counts.sort_by_key(|counted| std::cmp::Reverse(counted.count));
        counts
    }

    /// The object with these phases, of which the last, and perhaps others, repeat the first.
    fn recognize(&mut self, space: &Space, mut phases: Vec<Shape>) -> ObjectId {
        let places: Vec<Point> = phases.iter_mut().map(|phase| space.normalize(phase)).collect();
        if let Some(&known) = self.by_shape.get(&phases[0]) {
            return known;
        }
        let (background_period, last) = (space.background_period as usize, phases.len() - 1);
        let period = (background_period..last)
            .step_by(background_period)
            .find(|&time| phases[time] == phases[0])
            .unwrap_or(last);
        let mut coder = Coder::new(&self.transforms, space.rule());
        (0..period).filter(|&time| space.is_named_at(time as u64)).for_each(|time| coder.show(&phases[time]));
        let object = self.with_code(coder.finish(period as u64, places[period] != places[0]));
        self.by_shape.insert(phases.swap_remove(0), object);
        object
    }
}

/// One kind of object, and how many of it a pattern emits or leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectCount {
    apgcode: String,
    count: u64,
    /// From a user's folder.
    pub(crate) own_name: Option<String>,
}

impl ObjectCount {
    /// Catagolue's code for the object.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// What people call the object, if it is a common one.
    pub fn name(&self) -> Option<&str> {
        common_name(&self.apgcode).or(self.own_name.as_deref())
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

pub(crate) fn needs_unbounded_board() -> Error {
    Error::usage("a census counts objects in unbounded space").because(Cause::NeedsUnboundedBoard)
}
