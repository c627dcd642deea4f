//! Every object of one generation, on any board, and whether or not the generation has settled.
//!
//! An object is something that repeats alone in unbounded space, and that does just the same among the other cells for
//! one period. A survey looks for objects in ever smaller pieces, each time among the cells that are still left:
//!
//! 1. the components that [`gather`] finds;
//! 2. clusters, such as the blocks of a shuttle that is about to be hit;
//! 3. on a board with edges, clusters that repeat only thanks to an edge or a join;
//! 4. cells that touch, such as a block at the rim of an explosion.
//!
//! The cells that are left after that are active.

use super::catalog::{Catalog, ObjectId};
use crate::analysis::ash::component::Component;
use crate::analysis::ash::gather::{gather, remainder, repeating_clusters};
use crate::analysis::ash::prover::Prover;
use crate::analysis::edges::Edges;
use crate::analysis::period::orbit::{Orbits, SHORT_PERIOD};
use crate::analysis::probe::{Probe, SearchResult, check_interrupt};
use crate::analysis::shape::Shape;
use crate::analysis::space::Space;
use crate::base::Result;
use crate::base::geometry::Point;

/// What a census calls a start, or a part of one, that neither settles nor grows steadily.
pub(crate) const UNSETTLED: &str = "unsettled";

/// What needs the board's edges is waited for this long. Each try runs a whole board, which may be large.
const LONGEST_AT_EDGES: u64 = 256;

/// With more objects than this to watch, listing all the cells costs less than listing those around each object.
const FEW_OBJECTS: usize = 16;

/// The memory for each run of a generation, which is most when every run is an object.
const RUN_BYTES: f64 = size_of::<(Piece, [Component; 3], [Shape; 4])>() as f64;

/// What a piece of a generation is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nature {
    /// An object, which repeats in unbounded space.
    Free {
        object: ObjectId,
        period: u64,
        displacement: Point,
    },
    /// It repeats only on this board.
    Bound {
        period: u64,
        displacement: Point,
    },
    Active,
}

/// Some cells of a generation, unfolded if they lie across a join.
pub(crate) struct Piece {
    pub cells: Shape,
    pub nature: Nature,
}

/// Surveys generations under one rule, and remembers what each shape does.
pub(crate) struct Surveyor {
    pub catalog: Catalog,
    /// This works in unbounded space, whatever the board.
    prover: Prover,
}

impl Surveyor {
    /// Fails if objects have no apgcodes under the space's rule.
    pub fn new(space: &Space) -> Result<Self> {
        Ok(Self { catalog: Catalog::new(space)?, prover: Prover::new(space.without_edges()) })
    }

    /// Divides all the cells of a probe, which lie in `space`, into pieces. Periods beyond `longest` are not looked for.
    pub fn survey(&mut self, probe: &Probe, space: &Space, longest: u64) -> SearchResult<Vec<Piece>> {
        self.prover.orbits.forget_if_full();
        let cells = space.list(probe)?;
        let _memory = space.job().budget().reserve(RUN_BYTES * cells.runs().len() as f64)?;
        let mut survey = Survey { probe, space, edges: space.edges(), rest: cells, pieces: Vec::new() };
        if space.has_no_empty_space() {
            return survey.into_one_piece(longest);
        }

        let components = gather(&survey.rest, space, &mut self.prover.orbits, longest)?;
        let is_ash = space.is_unbounded() && self.prover.prove_parts(&survey.rest, &components, longest)?;
        self.take_objects(&mut survey, &components, is_ash)?;
        self.take_clusters(&mut survey, space.reach)?;
        if !space.is_unbounded() {
            survey.take_bound_clusters(&mut self.prover.orbits, longest.min(LONGEST_AT_EDGES))?;
        }
        self.take_clusters(&mut survey, space.range())?;
        for cluster in survey.clusters(&survey.rest, space.reach)? {
            survey.pieces.push(Piece { cells: survey.edges.unfold(cluster), nature: Nature::Active });
        }
        Ok(survey.pieces)
    }

    /// What a census counts in a probe. `period` is that of all the cells, or `None` if they have not settled; the census
    /// then has one `unsettled` for whatever is still going on.
    pub fn count(&mut self, probe: &Probe, period: Option<u64>, longest: u64) -> SearchResult<Vec<ObjectId>> {
        let (mut objects, active) = self.count_inactive(probe, longest)?;
        match period {
            None => objects.push(self.catalog.id_of(UNSETTLED.to_owned())),
            // These cells come back, though only together with the rest of the board.
            Some(period) if active > 0 => objects.push(self.catalog.id_of(edge_code(period, active))),
            Some(_) => {}
        }
        Ok(objects)
    }

    /// The objects of a probe, and the number of its active cells.
    pub fn count_inactive(&mut self, probe: &Probe, longest: u64) -> SearchResult<(Vec<ObjectId>, u64)> {
        let space = Space::new(probe.simulation());
        let mut objects = Vec::new();
        let mut active = 0;
        for Piece { cells, nature } in self.survey(probe, &space, longest)? {
            match nature {
                Nature::Free { object, .. } => objects.push(object),
                Nature::Bound { period, .. } => objects.push(self.catalog.id_of(edge_code(period, cells.population()))),
                Nature::Active => active += cells.population(),
            }
        }
        Ok((objects, active))
    }

    fn take_clusters(&mut self, survey: &mut Survey<'_>, gap: i64) -> SearchResult<()> {
        let clusters = repeating_clusters(&survey.rest, gap, survey.space, &mut self.prover.orbits, SHORT_PERIOD)?;
        self.take_objects(survey, &clusters, false)
    }

    /// Divides components into objects, and takes those that nothing disturbs. That needs no check in proved ash.
    fn take_objects(&mut self, survey: &mut Survey<'_>, components: &[Component], is_ash: bool) -> SearchResult<()> {
        let orbits = &mut self.prover.orbits;
        let mut kinds = Vec::new();
        let mut objects = Vec::new();
        for component in components {
            let mut members = Vec::new();
            self.catalog.locate([component], orbits, |kind, cells| members.push((kind, cells.clone())))?;
            let is_one_object = members.len() == 1;
            for (kind, mut cells) in members {
                cells.shift(component.place);
                let period = orbits[component.orbit].period();
                if let Some(object) =
                    if is_one_object { Some(*component) } else { Component::of(cells, orbits, period)? }
                {
                    kinds.push(kind);
                    objects.push(object);
                }
            }
        }
        let are_undisturbed = if is_ash { vec![true; objects.len()] } else { survey.undisturbed(&objects, orbits)? };
        let found = objects.into_iter().zip(kinds).zip(are_undisturbed).filter(|(_, is_undisturbed)| *is_undisturbed);
        let found = found.map(|((component, object), _)| {
            let orbit = &orbits[component.orbit];
            (component, Nature::Free { object, period: orbit.period(), displacement: orbit.displacement })
        });
        survey.take(found.collect(), orbits);
        Ok(())
    }
}

/// What a census calls cells that repeat only on their board. It is modelled on `ov_s2000` and `ov_p46`.
fn edge_code(period: u64, population: u64) -> String {
    if period == 1 { format!("edge_s{population}") } else { format!("edge_p{period}") }
}

/// A survey that is under way.
struct Survey<'a> {
    probe: &'a Probe,
    space: &'a Space,
    edges: Edges,
    /// The cells that are in no piece yet.
    rest: Shape,
    pieces: Vec<Piece>,
}

impl Survey<'_> {
    fn clusters(&self, cells: &Shape, gap: i64) -> SearchResult<Vec<Shape>> {
        let (clusters, _labels) = cells.split(&self.edges.clusters(cells, gap, self.space.interrupt())?);
        Ok(clusters)
    }

    fn take(&mut self, found: Vec<(Component, Nature)>, orbits: &Orbits) {
        let components: Vec<_> = found.iter().map(|(component, _)| *component).collect();
        self.rest = remainder(&self.rest, &components, orbits, &self.edges);
        for (component, nature) in found {
            let mut cells = Shape::from_unsorted(component.cells_at(orbits, 0).collect());
            if matches!(nature, Nature::Bound { .. }) {
                cells = self.edges.unfold(cells);
            }
            self.pieces.push(Piece { cells, nature });
        }
    }

    /// Where cells are born from nothing on a finite board, no cells can be run apart from the others.
    fn into_one_piece(self, longest: u64) -> SearchResult<Vec<Piece>> {
        let mut orbits = Orbits::new(self.space.clone());
        let nature = match orbits.find(&self.rest, longest.min(LONGEST_AT_EDGES))? {
            Some(orbit) => Nature::Bound { period: orbits[orbit].period(), displacement: Point::default() },
            None => Nature::Active,
        };
        Ok(Vec::from_iter((!self.rest.is_empty()).then_some(Piece { cells: self.rest, nature })))
    }

    /// Takes the clusters near an edge that repeat alone on the board. `free` has the orbits of unbounded space.
    fn take_bound_clusters(&mut self, free: &mut Orbits, longest: u64) -> SearchResult<()> {
        let mut orbits = Orbits::new(self.space.clone());
        let mut components = Vec::new();
        for mut cluster in self.clusters(&self.rest, self.space.reach)? {
            if self.edges.enclose(cluster.rect().grown(2 * self.space.reach)) {
                continue;
            }
            let Some(mut component) = Component::of(cluster.clone(), &mut orbits, longest)? else { continue };
            // An ordinary object that merely lies close is left out, to be found later.
            for piece in self.clusters(&cluster, self.space.range())? {
                let others = cluster.without(&piece);
                if !others.is_empty()
                    && Component::of(self.edges.unfold(piece), free, SHORT_PERIOD)?.is_some()
                    && let Some(smaller) = Component::of(others.clone(), &mut orbits, longest)?
                {
                    component = smaller;
                    cluster = others;
                }
            }
            components.push(component);
        }
        let are_undisturbed = self.undisturbed(&components, &orbits)?;
        let found = components.into_iter().zip(are_undisturbed).filter(|(_, is_undisturbed)| *is_undisturbed);
        let found = found.map(|(component, _)| {
            let orbit = &orbits[component.orbit];
            (component, Nature::Bound { period: orbit.period(), displacement: orbit.displacement })
        });
        self.take(found.collect(), &orbits);
        Ok(())
    }

    /// Whether each component does in company, for one period, just what it does alone.
    fn undisturbed(&self, components: &[Component], orbits: &Orbits) -> SearchResult<Vec<bool>> {
        let mut verdicts = vec![true; components.len()];
        let mut watched: Vec<_> = (0..components.len()).collect();
        let orbit = |index: usize| &orbits[components[index].orbit];
        // An orbit that is too long to have its phases listed is checked only at its end.
        let next_check =
            |index: usize, time: u64| if orbit(index).is_listed() { time + 1 } else { orbit(index).period() };
        let mut company = None;
        let mut time = 0;
        while let Some(next) = watched.iter().map(|&index| next_check(index, time)).min() {
            let company = match &mut company {
                Some(company) => company,
                None => company.insert(self.probe.fork()?),
            };
            company.advance_to(self.probe.time() + next)?;
            let due: Vec<_> = watched.iter().copied().filter(|&index| next_check(index, time) == next).collect();
            time = next;
            let mut everything = if due.len() > FEW_OBJECTS { Some(self.space.list(company)?) } else { None };
            for index in due {
                check_interrupt(self.space.interrupt())?;
                let phase = |time: u64| components[index].shape_at(orbits, time as i64);
                let now = phase(time)?;
                let before = if orbit(index).is_listed() { phase(time - 1)? } else { now.clone() };
                let around = before.rect().union(&now.rect()).grown(self.space.range());
                if everything.is_none() && !self.edges.enclose(around) {
                    everything = Some(self.space.list(company)?);
                }
                verdicts[index] = match &everything {
                    Some(cells) => self.is_step_alone(before, now, cells),
                    None => {
                        let mut cells = self.space.list_within(company, around)?;
                        cells.shift(around.corner());
                        self.is_step_alone(before, now, &cells)
                    }
                };
            }
            watched.retain(|&index| verdicts[index] && time < orbit(index).period());
        }
        Ok(verdicts)
    }

    /// Whether the cells of `company` that are in range of `before` are just those of `now`.
    fn is_step_alone(&self, before: Shape, now: Shape, company: &Shape) -> bool {
        let (Some(before), Some(now)) = (self.edges.fold(before), self.edges.fold(now)) else { return false };
        let mut is_alone = now.runs().iter().all(|&run| company.holds(run));
        for &run in before.runs() {
            self.edges.near(company.runs(), run, self.space.range(), &mut |index| {
                is_alone &= now.holds(company.runs()[index]);
            });
        }
        is_alone
    }
}
