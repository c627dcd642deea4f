//! Finding the period and displacement of what a pattern grows from.
//!
//! The whole pattern never comes back, so each kind of source has its own way of choosing the cells that should. What
//! is found here is only a candidate, which `steady` checks.

use hashbrown::HashSet;

use super::decomposition::Decomposition;
use crate::analysis::ash::track::Track;
use crate::analysis::period::orbit::{Orbits, Velocity};
use crate::analysis::period::recurrence::{Recurrence, Sighting, find_recurrence};
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::base::geometry::{Point, Rect};

/// The surroundings of a moving source must come back with it, in a margin of at least this many cells.
const MIN_MARGIN: i64 = 64;
/// The margin grows by a cell in this many generations, up to the source's own size. That is slow enough for even a
/// Cordership to leave the debris of its start behind.
const GENERATIONS_PER_CELL: u64 = 32;

/// More sources than this are not looked for. A soup with eightfold symmetry may have two of each.
const MAX_SOURCES: usize = 16;

/// The engine of a gun, a puffer or a wickstretcher.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GrowthSource {
    /// Where it is in the generation that was decomposed.
    pub area: Rect,
    pub period: u64,
    pub displacement: Point,
    /// Whether its trail is active too, and reaches beyond the area.
    pub has_wick: bool,
}

impl GrowthSource {
    fn new(area: Rect, recurrence: Recurrence) -> Self {
        Self { area, period: recurrence.period, displacement: recurrence.displacement, has_wick: false }
    }

    /// How far it goes in this many generations, which must be whole periods.
    pub fn travel(&self, generations: u64) -> Point {
        self.displacement.times((generations / self.period) as i64)
    }

    pub fn track(&self) -> Track {
        Track { bounding_box: self.area, velocity: Velocity::new(self.displacement, self.period) }
    }
}

/// Looks for sources in one generation.
pub(super) struct SourceSearch<'a> {
    pub probe: &'a Probe,
    pub found: &'a Decomposition,
    pub orbits: &'a Orbits,
    /// The longest period that is looked for.
    pub longest: u64,
    /// The runs of cells that may yet be looked through.
    pub work_left: &'a mut usize,
}

impl SourceSearch<'_> {
    /// A source that stays put. Every still component counts as a part of it, since a catalyst or a reflector looks
    /// like ash while it is idle.
    pub fn gun(&mut self) -> SearchResult<Option<GrowthSource>> {
        let still = self.found.components.iter().filter(|component| !component.track.moves());
        let area = still.fold(self.found.active.rect(), |area, component| area.union(&component.track.bounding_box));
        let space = &self.orbits.space;
        let recurrence = find_recurrence(&mut self.probe.fork()?, self.longest, space.background_period, |probe| {
            let cells = space.list_within(probe, area)?;
            Ok(self.spend(&cells).then_some(Sighting { cells, place: Point::default() }))
        })?;
        Ok(recurrence.map(|recurrence| GrowthSource::new(area, recurrence)))
    }

    /// A source of these active cells, wherever it goes.
    pub fn puffer(&mut self, active: &Shape) -> SearchResult<Option<GrowthSource>> {
        let margin = self.margin(active);
        let recurrence = self.follow(active, |area| area.grown(margin))?;
        Ok(recurrence.map(|recurrence| GrowthSource::new(active.rect(), recurrence)))
    }

    /// A source for each group of active cells, if there are a few groups and each is one.
    pub fn several(&mut self) -> SearchResult<Option<Vec<GrowthSource>>> {
        let groups = self.orbits.space.clusters(&self.found.active, self.margin(&self.found.active))?;
        if !(2..=MAX_SOURCES).contains(&groups.len()) {
            return Ok(None);
        }
        let mut sources = Vec::new();
        for group in &groups {
            let Some(source) = self.puffer(group)? else { return Ok(None) };
            sources.push(source);
        }
        Ok(Some(sources))
    }

    /// A source whose trail never comes loose. The active cells lay within `before` at the last trial. One end of them
    /// has advanced since, and the half at that end stands in for the source.
    pub fn wickstretcher(&mut self, before: Rect) -> SearchResult<Option<GrowthSource>> {
        let active = &self.found.active;
        let extent = active.rect();
        let advance = |side: &Side| side.edge(extent) - side.edge(before);
        let Some(front) = Side::ALL.into_iter().max_by_key(advance) else { return Ok(None) };
        let back = front.opposite();
        let length = front.edge(extent) + back.edge(extent);
        // From three to five eighths of the way along, there should be nothing but wick.
        let middle = back.end(front.end(extent, length * 5 / 8), length / 4);
        let back_has_moved = advance(&back) > advance(&front) / 8;
        if back_has_moved || active.within(&middle).is_empty() {
            return Ok(None);
        }
        let Some(recurrence) = self.follow(active, |area| front.end(area, length / 2))? else { return Ok(None) };
        // A wick repeats where it lies. A stream of spaceships that are too close to tell apart does not, so soon.
        let space = &self.orbits.space;
        let mut later = self.probe.fork()?;
        later.advance_to(later.time() + 2 * recurrence.period)?;
        let is_wick = space.list_within(&later, middle)? == space.list_within(self.probe, middle)?;
        let source = GrowthSource::new(front.end(extent, length / 2), recurrence);
        Ok(is_wick.then_some(GrowthSource { has_wick: true, ..source }))
    }

    fn margin(&self, active: &Shape) -> i64 {
        MIN_MARGIN.max(active.rect().span().min((self.probe.time() / GENERATIONS_PER_CELL) as i64))
    }

    /// Runs some active cells, with the components near them, until the cells in an area that moves with them come
    /// back.
    ///
    /// At each look the source is found anew, as the rectangle around all that is no piece of a known component.
    /// `choose` turns that rectangle into the area to compare.
    fn follow(&mut self, active: &Shape, choose: impl Fn(Rect) -> Rect) -> SearchResult<Option<Recurrence>> {
        let orbits = self.orbits;
        let space = &orbits.space;
        let margin = 2 * self.margin(active);
        let surroundings = active.rect().grown(margin);
        let mut runs = active.runs().to_vec();
        for component in &self.found.components {
            if component.track.bounding_box.intersection(&surroundings).is_some() {
                runs.extend(component.cells_at(orbits, 0));
            }
        }
        let mut probe = space.isolate(&Shape::from_unsorted(runs))?;
        let known = self.known_pieces()?;
        let mut area = active.rect();
        let mut last_look = 0;
        find_recurrence(&mut probe, self.longest, space.background_period, |probe| {
            // The trail is listed only as far as the source can have gone since the last look.
            let window = area.grown(margin + (probe.time() - last_look) as i64 * space.range());
            last_look = probe.time();
            let mut cells = space.list_within(probe, window)?;
            cells.shift(window.corner());
            // A piece at the window's edge may have been cut, and would then look unknown.
            let inner = window.grown(-space.reach);
            let unknown = space.clusters(&cells, space.range())?.into_iter().filter_map(|mut piece| {
                let rect = piece.rect();
                space.normalize(&mut piece);
                (inner.encloses(&rect) && !known.contains(&piece)).then_some(rect)
            });
            area = unknown.reduce(|a, b| a.union(&b)).unwrap_or(inner);
            let chosen = cells.within(&choose(area));
            Ok(self.spend(&cells).then(|| Sighting::of(chosen, space)))
        })
    }

    /// The connected pieces of all phases of all components, normalized.
    fn known_pieces(&self) -> SearchResult<HashSet<Shape>> {
        let space = &self.orbits.space;
        let ids: HashSet<_> = self.found.components.iter().map(|component| component.orbit).collect();
        let mut known = HashSet::new();
        for phase in ids.into_iter().flat_map(|id| &self.orbits[id].phases) {
            for mut piece in space.clusters(phase, space.range())? {
                space.normalize(&mut piece);
                known.insert(piece);
            }
        }
        Ok(known)
    }

    /// Counts the work of a look at these cells, and says whether there may be another.
    fn spend(&mut self, cells: &Shape) -> bool {
        *self.work_left = self.work_left.saturating_sub(cells.runs().len());
        *self.work_left > 0
    }
}

/// The sides of a rectangle, in clockwise order.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

impl Side {
    const ALL: [Self; 4] = [Self::Left, Self::Top, Self::Right, Self::Bottom];

    fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// How far out this side of a rectangle lies. On every side, farther out is more.
    fn edge(self, rect: Rect) -> i64 {
        [-rect.left, -rect.top, rect.right, rect.bottom][self as usize]
    }

    /// The part of a rectangle within `depth` of this side.
    fn end(self, rect: Rect, depth: i64) -> Rect {
        match self {
            Self::Left => Rect { right: rect.left + depth, ..rect },
            Self::Top => Rect { bottom: rect.top + depth, ..rect },
            Self::Right => Rect { left: rect.right - depth, ..rect },
            Self::Bottom => Rect { top: rect.bottom - depth, ..rect },
        }
    }
}
