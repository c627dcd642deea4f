//! The forms in which a part may occur: each of its phases, in each orientation that the rule has.

use hashbrown::HashSet;

use crate::analysis::objects::apgcode::symmetries;
use crate::analysis::period::orbit::Orbits;
use crate::analysis::probe::{SearchResult, check_interrupt};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::Reservation;
use crate::base::geometry::transform::{FLIP_X, FLIP_Y, SAME};
use crate::base::geometry::{Point, Rect, Transform};
use crate::pattern::Rotation;
use crate::pattern::store::CellRun;
use crate::rule::{Lattice, Rule};

/// A part that has not come back within this many generations is looked for only in its present phase.
const LONGEST_PERIOD: u64 = 1 << 14;

/// The memory for each cell of a variant: itself twice, and the dead cells around it.
const CELL_BYTES: f64 = 8.0 * size_of::<CellRun>() as f64;

/// A flip that swaps left and right, or none, and then a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Orientation {
    pub is_flipped: bool,
    pub rotation: Option<Rotation>,
}

impl Orientation {
    /// The orientations in which the rule is the same, with the plainest first.
    fn all_of(rule: &dyn Rule) -> Vec<Self> {
        let mut turns = symmetries(rule);
        if rule.lattice() == Lattice::Triangular {
            // A triangle that is upside down has its neighbourhood upside down, so every such rule has this flip.
            turns.retain(|turn| !turn.transposes());
            turns.extend(turns.clone().into_iter().map(|turn| turn.then(FLIP_Y)));
        }
        let rotations = [None, Some(Rotation::Quarter), Some(Rotation::Half), Some(Rotation::ThreeQuarters)];
        let all =
            [false, true].into_iter().flat_map(|is_flipped| rotations.map(|rotation| Self { is_flipped, rotation }));
        let has_lattice = |turn| rule.lattice() != Lattice::Hexagonal || Transform::HEXAGONAL.contains(&turn);
        all.filter(|orientation| turns.contains(&orientation.turn()) && has_lattice(orientation.turn())).collect()
    }

    pub fn turn(self) -> Transform {
        let flip = if self.is_flipped { FLIP_X } else { SAME };
        flip.then(self.rotation.map_or(SAME, Rotation::transform))
    }
}

/// One phase of the part, in one orientation.
pub(super) struct Variant {
    pub phase: u64,
    pub orientation: Orientation,
    /// The top left corner of these is (0, 0).
    pub cells: Shape,
    /// The places that touch the cells, which must all be dead.
    pub halo: Shape,
    /// Where the corner of the cells lies when the part is advanced where it is, and turned about (0, 0).
    pub corner: Point,
    /// On a triangular lattice, whether x + y must be odd at the corner, so that the triangles point the right way.
    pub is_odd: Option<bool>,
}

/// The distinct variants of a part, which lies in `space`. If it `is_exact`, that is only the part itself.
pub(super) fn variants_of(
    part: &Shape,
    space: &Space,
    is_exact: bool,
    memory: &mut Reservation,
) -> SearchResult<Vec<Variant>> {
    let lattice = space.rule().lattice();
    let mut first = part.clone();
    let place = space.normalize(&mut first);
    let mut orbits = Orbits::new(space.clone());
    let orbit = if is_exact { None } else { orbits.find(&first, LONGEST_PERIOD)? };
    let phases = orbit.map_or(std::slice::from_ref(&first), |orbit| &orbits[orbit].phases);
    let orientations = if is_exact { vec![Orientation::default()] } else { Orientation::all_of(space.rule()) };

    let mut seen = HashSet::new();
    let mut variants = Vec::new();
    for (phase, shape) in (0..).zip(phases).step_by(space.background_period as usize) {
        for &orientation in &orientations {
            check_interrupt(space.interrupt())?;
            let turn = orientation.turn();
            let mut cells = shape.turned(turn);
            let corner = cells.rect().corner() + turn.apply(place);
            cells.shift(Point::default() - cells.rect().corner());
            let is_upside_down = turn.apply(Point::new(0, 1)).y < 0;
            let is_odd = (lattice == Lattice::Triangular).then(|| corner.is_odd() != is_upside_down);
            if seen.insert((cells.clone(), is_odd)) {
                memory.resize(memory.bytes() + CELL_BYTES * cells.population() as f64)?;
                variants.push(Variant { phase, orientation, halo: halo(&cells, lattice), cells, corner, is_odd });
            }
        }
    }
    Ok(variants)
}

/// The dead places that touch a shape, at a side or a corner.
pub(super) fn halo(cells: &Shape, lattice: Lattice) -> Shape {
    let live = cells.footprint_with(&Shape::default());
    let is_adjacent = |step: &Point| lattice != Lattice::Hexagonal || step.x != -step.y;
    let steps: Vec<_> = Rect::new(Point::default(), 1, 1).ring(1).filter(is_adjacent).collect();
    let around = live.points().flat_map(|cell| steps.iter().map(move |&step| CellRun::cell(cell + step, 1)));
    Shape::from_unsorted(around.filter(|&place| !live.holds(place)).collect())
}
