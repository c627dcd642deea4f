//! The objects of a generation where they lie, as the rows of a table.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::catalog::ObjectCount;
use super::survey::{Nature, Piece, Surveyor, UNSETTLED};
use crate::analysis::edges::Edges;
use crate::analysis::identity::Kind;
use crate::analysis::naming::OwnPatterns;
use crate::analysis::probe::{Probe, required};
use crate::analysis::search::DEFAULT_LIMIT;
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::{Bounds, Point, Position, Window};
use crate::base::{Budget, Count, Reservation, Result};
use crate::pattern::names::common_name;
use crate::pattern::store::CellRun;
use crate::pattern::{Configuration, Universe};
use crate::simulation::Simulation;

/// Lists what is there in a simulation's present generation. Every live cell is in exactly one [`Object`], and the
/// objects come in the reading order of their top left corners.
///
/// Under History and Super rules only the live cells count. The simulation itself stays as it is.
///
/// ```
/// use life::{Kind, Life, Pattern, Simulation, Topology, objects};
///
/// let scene: Pattern = "2o19b2o$2o18b2o$21bo!".parse()?;
/// let found = objects(&Simulation::new(Topology::unbounded(), Life, scene)?)?;
/// assert_eq!((found[0].name(), found[1].kind()), (Some("block"), Kind::Active));
/// assert_eq!(found[1].rle(), "b2o$2o$bo!");
/// # Ok::<(), life::Error>(())
/// ```
///
/// # Errors
///
/// If the rule is none whose objects have apgcodes, the cells are more than 2^24, the simulation is interrupted, or as
/// [`Simulation::advance`].
pub fn objects(simulation: &Simulation) -> Result<Vec<Object>> {
    objects_named_after(simulation, &OwnPatterns::default())
}

/// As [`objects`], with names from a user's folders.
pub(crate) fn objects_named_after(simulation: &Simulation, own_patterns: &OwnPatterns) -> Result<Vec<Object>> {
    let probe = Probe::owning(simulation.unmarked()?.unobserved());
    let space = Space::new(probe.simulation());
    let mut surveyor = Surveyor::new(&space)?;
    let pieces = required(surveyor.survey(&probe, &space, DEFAULT_LIMIT), space.interrupt())?;
    let apgcode = |nature: Nature| match nature {
        Nature::Free { object, .. } => Some(surveyor.catalog.apgcode(object)),
        _ => None,
    };
    let own_names =
        own_patterns.names_for(pieces.iter().filter_map(|piece| apgcode(piece.nature)), &space.job().rule)?;

    let budget = space.job().budget();
    let runs: usize = pieces.iter().map(|piece| piece.cells.runs().len()).sum();
    let scene = Arc::new(Scene {
        universe: simulation.universe().clone(),
        origin: space.origin().clone(),
        generation: simulation.generation().clone(),
        memory: budget.reserve((pieces.len() * size_of::<(Object, Form)>() + runs * size_of::<CellRun>()) as f64)?,
    });
    let edges = space.edges();
    // The copies of one object in one phase and orientation share their form.
    let mut forms = HashMap::<(Shape, Nature), Arc<Form>>::new();
    let mut objects = Vec::with_capacity(pieces.len());
    for Piece { mut cells, nature } in pieces {
        edges.anchor(&mut cells);
        let corner = cells.rect().corner();
        cells.shift(Point::default() - corner);
        let key = (cells, nature);
        if !forms.contains_key(&key) {
            let apgcode = apgcode(nature);
            let name = apgcode.and_then(|code| own_names.get(code).map(String::as_str).or_else(|| common_name(code)));
            let form = Form {
                rle: rle_body(&key.0, budget)?,
                cells: key.0.clone(),
                nature,
                apgcode: apgcode.map(str::to_owned),
                name: name.map(str::to_owned),
            };
            forms.insert(key.clone(), form.into());
        }
        objects.push(Object { scene: scene.clone(), form: forms[&key].clone(), corner });
    }
    objects.sort_by_key(|object| (object.corner.y, object.corner.x));
    Ok(objects)
}

/// How often each object occurs in the present generation, by the names of a census. All active cells together are one
/// `unsettled`. Periods beyond `limit` are not looked for.
pub(crate) fn count_objects(simulation: &Simulation, limit: &Count) -> Result<Vec<ObjectCount>> {
    let probe = Probe::owning(simulation.unmarked()?.unobserved());
    let space = Space::new(probe.simulation());
    let mut surveyor = Surveyor::new(&space)?;
    let counted = surveyor.count_inactive(&probe, limit.at_most(DEFAULT_LIMIT));
    let (mut objects, active) = required(counted, space.interrupt())?;
    objects.extend((active > 0).then(|| surveyor.catalog.id_of(UNSETTLED.to_owned())));
    Ok(surveyor.catalog.count(objects))
}

/// Refuses a rule whose objects cannot be listed, before any time is spent on running it.
pub(crate) fn check_has_objects(simulation: &Simulation) -> Result<()> {
    Surveyor::new(&Space::new(&simulation.unmarked()?)).map(drop)
}

/// The cells as RLE on one line, without a header.
fn rle_body(cells: &Shape, budget: &Budget) -> Result<String> {
    let file = cells.to_pattern(&Position::default(), budget)?.to_rle()?;
    Ok(file.lines().filter(|line| !line.contains('=')).collect())
}

/// What all the objects of a listing share.
struct Scene {
    universe: Universe,
    /// What the objects' corners are measured from.
    origin: Position,
    generation: Count,
    memory: Reservation,
}

/// An object apart from its place.
struct Form {
    /// The top left corner of these is (0, 0).
    cells: Shape,
    rle: String,
    nature: Nature,
    apgcode: Option<String>,
    name: Option<String>,
}

/// A still life, an oscillator, a spaceship or some active cells, where they lie; see [`objects`]. It is a row of a
/// [`Table`](crate::Table).
#[derive(Clone)]
pub struct Object {
    scene: Arc<Scene>,
    form: Arc<Form>,
    corner: Point,
}

impl Object {
    /// The fields of a row.
    pub const COLUMNS: &'static [&'static str] =
        &["apgcode", "name", "kind", "period", "x", "y", "width", "height", "population", "dx", "dy", "rle"];

    /// Catagolue's code. Active cells have none, nor has what repeats only thanks to the board's edges.
    pub fn apgcode(&self) -> Option<&str> {
        self.form.apgcode.as_deref()
    }

    /// The name of the built-in pattern with that code, or of the user's own.
    pub fn name(&self) -> Option<&str> {
        self.form.name.as_deref()
    }

    /// A still life, an oscillator, a spaceship, or [`Kind::Active`].
    pub fn kind(&self) -> Kind {
        match self.motion() {
            None => Kind::Active,
            Some((_, displacement)) if displacement != Point::default() => Kind::Spaceship,
            Some((1, _)) => Kind::StillLife,
            Some(_) => Kind::Oscillator,
        }
    }

    /// Its period, unless it is active.
    pub fn period(&self) -> Option<u64> {
        self.motion().map(|(period, _)| period)
    }

    /// How far it moves in a period, unless it is active.
    pub fn displacement(&self) -> Option<Point> {
        self.motion().map(|(_, displacement)| displacement)
    }

    /// The rectangle around its present phase. It reaches beyond the board if the object lies across a joined edge.
    pub fn bounds(&self) -> Bounds {
        Window::at(&self.scene.origin, self.form.cells.rect().moved(self.corner)).into()
    }

    /// The cells of its present phase.
    pub fn population(&self) -> u64 {
        self.form.cells.population()
    }

    /// Its cells as RLE, on one line and without a header.
    pub fn rle(&self) -> &str {
        &self.form.rle
    }

    /// The object alone, where it lies on its board, under its name. Across a joined edge it is in pieces.
    ///
    /// # Errors
    ///
    /// If the cells do not fit the memory budget.
    pub fn configuration(&self) -> Result<Configuration> {
        let Scene { universe, origin, generation, memory } = &*self.scene;
        let edges = Edges::new(&universe.board);
        let runs = self.form.cells.shifted(self.corner).flat_map(|run| edges.fold_run(run));
        let mut pattern = Shape::from_unsorted(runs.collect()).to_pattern(origin, memory.budget())?;
        pattern.generation = generation.clone();
        Arc::make_mut(&mut pattern.notes).name = self.form.name.clone();
        Configuration::in_universe(universe.clone(), pattern)
    }

    fn motion(&self) -> Option<(u64, Point)> {
        match self.form.nature {
            Nature::Free { period, displacement, .. } | Nature::Bound { period, displacement } => {
                Some((period, displacement))
            }
            Nature::Active => None,
        }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = self.bounds();
        write!(f, "{} {} at {},{}", self.kind(), self.apgcode().unwrap_or(self.rle()), bounds.x(), bounds.y())
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bounds = self.bounds();
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("apgcode", &self.apgcode())?;
        row.serialize_entry("name", &self.name())?;
        row.serialize_entry("kind", &self.kind().to_string())?;
        row.serialize_entry("period", &self.period())?;
        row.serialize_entry("x", &bounds.x())?;
        row.serialize_entry("y", &bounds.y())?;
        row.serialize_entry("width", bounds.width())?;
        row.serialize_entry("height", bounds.height())?;
        row.serialize_entry("population", &self.population())?;
        row.serialize_entry("dx", &self.displacement().map(|displacement| displacement.x))?;
        row.serialize_entry("dy", &self.displacement().map(|displacement| displacement.y))?;
        row.serialize_entry("rle", self.rle())?;
        row.end()
    }
}
