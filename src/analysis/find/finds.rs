//! The places at which a part lies in a whole.

use std::fmt;

use hashbrown::HashMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::matches::Matches;
use super::replace::Replacement;
use super::variants::{Orientation, Variant, variants_of};
use crate::analysis::edges::Edges;
use crate::analysis::probe::{Probe, required};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::geometry::transform::SAME;
use crate::base::geometry::{Bounds, Coordinate, Point, Position, Rect};
use crate::base::{Buffer, Error, Reservation, Resources, Result};
use crate::board::Topology;
use crate::engine::EngineKind;
use crate::pattern::store::tree::{Operand, combine, to_quadtree};
use crate::pattern::store::{RunList, choose_center};
use crate::pattern::{Configuration, Flip, Pattern, Rotation};
use crate::simulation::Simulation;

/// No side of a part may be longer than this, so that sums of coordinates within a match fit 64 bits.
const LONGEST_SIDE: i64 = 1 << 40;

/// The memory for a find and for its configuration, with what those point to, and with a list that may be half empty.
const CONFIGURATION_BYTES: f64 = 3.0 * size_of::<(Find, Configuration)>() as f64;

/// Every place where a part lies in a whole with no other live cell touching it.
///
/// The search is made once for each distinct square of the whole, and the places are not listed until they are asked for.
/// So a pattern that repeats itself may have more of them than would fit any memory. Under History and Super rules only
/// the live cells count.
///
/// ```
/// use life::{Finds, Pattern, Resources, Run};
///
/// let ash = Run::builder().pattern_named("r-pentomino").settled()?;
/// let gliders = Finds::new(&ash, &Pattern::open("glider")?, false, &Resources::default())?;
/// assert_eq!(gliders.for_each(|find| Ok(println!("{},{}", find.x(), find.y())))?, 6);
/// assert_eq!(gliders.replaced(&Pattern::open("block")?)?.pattern().population(), 116 - 6);
/// # Ok::<(), life::Error>(())
/// ```
pub struct Finds {
    whole: Configuration,
    edges: Edges,
    /// The unbounded space in which the part was advanced. The variants' corners are measured from its origin.
    part_space: Space,
    part: Pattern,
    variants: Vec<Variant>,
    matches: Matches,
    resources: Resources,
    _memory: Reservation,
}

impl Finds {
    /// Searches `whole` for `part` in every orientation that the rule has, and if the part repeats, in every phase. If the
    /// search `is_exact`, it is for the part only as it is. A part may lie across a joined edge.
    ///
    /// # Errors
    ///
    /// If the part is empty, has more than 2^24 cells, or has a state that the rule lacks; if the search is interrupted;
    /// or if it does not fit the memory budget.
    pub fn new(whole: &Configuration, part: &Pattern, is_exact: bool, resources: &Resources) -> Result<Self> {
        let budget = resources.budget();
        let alone = alone(part, whole, resources)?;
        let part_space = Space::new(alone.simulation());
        let cells = required(part_space.list(&alone), resources.interrupt())?;
        if cells.is_empty() {
            return Err(part.source.locate_error(Error::input("the part to find has no live cells"), None));
        }
        if cells.rect().width().max(cells.rect().height()) > LONGEST_SIDE {
            return Err(part
                .source
                .locate_error(Error::limit("the part to find is more than 2^40 cells across"), None));
        }
        let mut memory = budget.reservation();
        let variants = required(variants_of(&cells, &part_space, is_exact, &mut memory), resources.interrupt())?;

        // Copies of the cells are laid around the board, so that a part across a join is matched like any other.
        let live = Simulation::of(whole, EngineKind::Auto, resources)?.unmarked()?;
        let live = live.snapshot().cells;
        let board = &whole.universe().board;
        let edges = Edges::new(board);
        let sides = variants.iter().map(|variant| variant.cells.rect()).map(|rect| rect.width().max(rect.height()));
        let longest_edge = board.width().max(board.height()).unwrap_or(0) as i64;
        let mut images = Buffer::new(budget);
        edges.add_images(live, sides.max().unwrap_or(0).min(longest_edge) + 1, &mut images)?;
        let tree = if images.is_empty() {
            to_quadtree(live, &choose_center(live), budget)?
        } else {
            let images = RunList::from_unsorted(&mut images, budget)?;
            combine(live, Operand::Cells(&images), &|own, image| own.max(image), SAME, budget)?
        };
        let matches = Matches::search(&tree, &variants, budget, resources.interrupt())?;
        Ok(Self {
            whole: whole.clone(),
            edges,
            part_space,
            part: part.clone(),
            variants,
            matches,
            resources: resources.clone(),
            _memory: memory,
        })
    }

    /// Visits the places, and returns how many there are. They come square by square, with those across a join last.
    ///
    /// # Errors
    ///
    /// The first error of `visit`, or an interrupt.
    pub fn for_each(&self, mut visit: impl FnMut(Find) -> Result<()>) -> Result<u64> {
        self.visit_all(&mut visit)
    }

    fn visit_all(&self, visit: &mut dyn FnMut(Find) -> Result<()>) -> Result<u64> {
        let mut count = 0;
        let mut report = |corner: Position, variant: usize| {
            let Variant { phase, orientation, .. } = self.variants[variant];
            count += 1;
            visit(Find { corner, phase, orientation, variant })
        };
        let is_unbounded = self.whole.universe().board.is_unbounded();
        // A part across a join is matched on each side of it. The best match is kept for each set of the board's cells.
        let mut across = HashMap::<Shape, (Point, usize)>::new();
        self.matches.for_each(&mut |corner, variant| {
            if self.resources.is_interrupted() {
                return Err(Error::interrupted());
            }
            let Variant { cells, is_odd, .. } = &self.variants[variant];
            if is_odd.is_some_and(|is_odd| is_odd != (&corner.x + &corner.y).bit(0)) {
                return Ok(());
            }
            let place = if is_unbounded { None } else { corner.offset_from(&Position::default()) };
            let Some(place) = place.filter(|&place| !self.edges.enclose(cells.rect().moved(place))) else {
                return report(corner, variant);
            };
            let placed = Shape::from_unsorted(cells.shifted(place).collect());
            let is_on_board = |cell: Point| self.edges.enclose(Rect::new(cell, 1, 1));
            if placed.points().any(is_on_board)
                && let Some(folded) = self.edges.fold(placed)
            {
                let best = across.entry(folded).or_insert((place, variant));
                if is_on_board(place) && !is_on_board(best.0) {
                    *best = (place, variant);
                }
            }
            Ok(())
        })?;
        let mut across: Vec<_> = across.into_values().collect();
        across.sort_unstable_by_key(|&(place, variant)| (place.y, place.x, variant));
        across.into_iter().try_for_each(|(place, variant)| report(place.into(), variant))?;
        Ok(count)
    }

    /// The part alone as it lies at each place, in reading order. Across a joined edge it is in pieces.
    ///
    /// # Errors
    ///
    /// If they do not fit the memory budget, or after an interrupt.
    pub fn configurations(&self) -> Result<Vec<Configuration>> {
        let mut finds = Vec::new();
        let mut memory = self.resources.budget().reservation();
        self.for_each(|find| {
            finds.push(find);
            memory.resize(finds.len() as f64 * CONFIGURATION_BYTES)
        })?;
        finds.sort_by(|a, b| (&a.corner.y, &a.corner.x).cmp(&(&b.corner.y, &b.corner.x)));
        finds.iter().map(|find| self.configuration(find)).collect()
    }

    fn configuration(&self, find: &Find) -> Result<Configuration> {
        let variant = &self.variants[find.variant];
        let origin = self.origin_near(&find.corner);
        let runs = variant.cells.shifted(offset(&find.corner, &origin)?).flat_map(|run| self.edges.fold_run(run));
        let mut cells = Shape::from_unsorted(runs.collect()).to_pattern(&origin, self.resources.budget())?;
        cells.generation = self.whole.pattern().generation().clone();
        Ok(self.whole.with_cells(cells))
    }

    /// The whole with `other` in place of each find: advanced by the same phase, and then turned and moved in just the way
    /// that takes the part there.
    ///
    /// So it matters where `other` lies beside the part. If their [frames](Pattern::frame) do not overlap, their places
    /// are taken to be unrelated, and the top left corners of their cells are laid together.
    ///
    /// # Errors
    ///
    /// If two finds overlap; if a replacement would touch any other cell, or lie beyond a dead edge; if `other` has a state
    /// that the rule lacks; or if the cells of all the replacements do not fit the memory budget.
    pub fn replaced(&self, other: &Pattern) -> Result<Configuration> {
        let are_related = self.part.frame().zip(other.frame()).is_some_and(|(part, other)| overlap(&part, &other));
        let mut other = if are_related { other.clone() } else { other.moved(&other.corner(), &self.part.corner()) };
        other.generation = self.part.generation().clone();
        let phases = self.phases_of(&other)?;
        let origin = self.origin_near(&self.whole.pattern().corner());
        let mut replacement = Replacement::new(&self.whole, origin.clone(), &self.resources);
        self.for_each(|find| {
            let variant = &self.variants[find.variant];
            let place = offset(&find.corner, &origin)?;
            let mut new = phases[&variant.phase].turned(variant.orientation.turn());
            new.shift(Point::default() - variant.corner);
            replacement.add(place, &variant.cells, &new)
        })?;
        replacement.finish()
    }

    /// A pattern in each of the phases that the variants have, measured as the part is.
    fn phases_of(&self, pattern: &Pattern) -> Result<HashMap<u64, Shape>> {
        let mut probe = alone(pattern, &self.whole, &self.resources)?;
        let mut wanted = Vec::new();
        self.for_each(|find| {
            if let Err(index) = wanted.binary_search(&find.phase) {
                wanted.insert(index, find.phase);
            }
            Ok(())
        })?;
        let phase = |phase: u64| {
            let cells = probe.advance_to(phase).and_then(|()| self.part_space.list(&probe));
            Ok((phase, required(cells, self.resources.interrupt())?))
        };
        wanted.into_iter().map(phase).collect()
    }

    /// What to measure cells near this place from. On a board with edges, that must be the board's own (0, 0).
    fn origin_near(&self, place: &Position) -> Position {
        if self.whole.universe().board.is_unbounded() { place.clone() } else { Position::default() }
    }
}

impl fmt::Debug for Finds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finds").field("variants", &self.variants.len()).finish_non_exhaustive()
    }
}

/// The live cells of a pattern in unbounded space, under the rule of the whole.
fn alone(pattern: &Pattern, whole: &Configuration, resources: &Resources) -> Result<Probe> {
    let start = Configuration::new(Topology::unbounded(), whole.resolved_rule().clone(), pattern.clone())?;
    Ok(Probe::owning(Simulation::of(&start, EngineKind::Auto, resources)?.unmarked()?))
}

fn offset(place: &Position, origin: &Position) -> Result<Point> {
    place.offset_from(origin).ok_or_else(|| Error::limit("the finds are spread too widely to list"))
}

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    let starts_before_end = |a: &Bounds, b: &Bounds| a.corner.x < b.end().x && a.corner.y < b.end().y;
    starts_before_end(a, b) && starts_before_end(b, a)
}

/// One place of [`Finds`], and a row of a [`Table`](crate::Table). A [`Part`](crate::Part) with this phase, flip,
/// rotation and place has the cells that were found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Find {
    corner: Position,
    phase: u64,
    orientation: Orientation,
    variant: usize,
}

impl Find {
    /// The fields of a row.
    pub const COLUMNS: &'static [&'static str] = &["x", "y", "phase", "flip", "rotate"];

    /// The leftmost column of the cells.
    pub fn x(&self) -> Coordinate {
        Coordinate(self.corner.x.clone())
    }

    /// Their top row.
    pub fn y(&self) -> Coordinate {
        Coordinate(self.corner.y.clone())
    }

    /// The generations by which the part is advanced.
    pub fn phase(&self) -> u64 {
        self.phase
    }

    /// The flip that comes next, which is [`Flip::X`] if there is any.
    pub fn flip(&self) -> Option<Flip> {
        self.orientation.is_flipped.then_some(Flip::X)
    }

    /// The rotation that comes last.
    pub fn rotation(&self) -> Option<Rotation> {
        self.orientation.rotation
    }
}

impl Serialize for Find {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let degrees = self.rotation().map_or(0, |rotation| match rotation {
            Rotation::Quarter => 90,
            Rotation::Half => 180,
            Rotation::ThreeQuarters => 270,
        });
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("x", &self.x())?;
        row.serialize_entry("y", &self.y())?;
        row.serialize_entry("phase", &self.phase)?;
        row.serialize_entry("flip", &self.flip().map(<&str>::from))?;
        row.serialize_entry("rotate", &degrees)?;
        row.end()
    }
}
