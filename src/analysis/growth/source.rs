//! Finding the period and displacement of what a pattern grows from. These are candidates, which `growth` checks.

use hashbrown::HashSet;

use super::decomposition::{Decomposition, clusters};
use crate::analysis::ash::component::Track;
use crate::analysis::period::orbit::{Orbits, velocity};
use crate::analysis::period::recurrence::{Recurrence, find_recurrence};
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::shape::Shape;
use crate::base::geometry::{Point, Rect};

/// A source's surroundings are compared with it, to at least this many cells.
const MIN_MARGIN: i64 = 64;
/// Up to the source's own size, that grows by a cell in this many generations. Even a Cordership leaves it behind.
const GENERATIONS_PER_CELL: u64 = 32;

/// More sources than this are not looked for. A soup with eightfold symmetry may have two of each.
const MAX_SOURCES: usize = 16;

/// The engine of a gun, a puffer or a wickstretcher.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct GrowthSource {
    /// Where it is in the generation that was decomposed.
    pub area: Rect,
    pub period: u64,
    pub displacement: Point,
    /// Whether its trail is active too, and reaches beyond the area.
    pub has_wick: bool,
}

impl GrowthSource {
    /// How far it goes in this many generations, which must be whole periods.
    pub fn travel(&self, generations: u64) -> Point {
        self.displacement.times((generations / self.period) as i64)
    }

    pub fn track(&self) -> Track {
        Track { bounding_box: self.area, velocity: velocity(self.displacement, self.period) }
    }
}

/// Looks for sources in one generation.
pub(in crate::analysis) struct SourceSearch<'a> {
    pub probe: &'a Probe,
    pub found: &'a Decomposition,
    pub orbits: &'a Orbits,
    pub longest: u64,
    /// The runs of cells that may yet be looked through.
    pub work_left: &'a mut usize,
}

impl SourceSearch<'_> {
    /// A source that stays. Everything else that stays counts with it, since it may be idle for now.
    pub fn gun(&mut self) -> SearchResult<Option<GrowthSource>> {
        let still = self.found.components.iter().filter(|component| !component.track.moves());
        let area = still.fold(self.found.active.rect(), |area, component| area.union(&component.track.bounding_box));
        let space = &self.orbits.space;
        let recurrence = find_recurrence(&mut self.probe.fork()?, self.longest, space.background_period, |probe| {
            let cells = space.list_within(probe, area)?;
            Ok(self.spend(&cells).then_some((Point::default(), cells)))
        })?;
        Ok(recurrence.map(|recurrence| source(area, recurrence)))
    }

    /// A source of these active cells, wherever it goes.
    pub fn puffer(&mut self, active: &Shape) -> SearchResult<Option<GrowthSource>> {
        let margin = self.margin(active);
        Ok(self.follow(active, |area| area.grown(margin))?.map(|recurrence| source(active.rect(), recurrence)))
    }

    /// A source for each group of active cells, if there are a few groups and each is one.
    pub fn several(&mut self) -> SearchResult<Option<Vec<GrowthSource>>> {
        let groups = clusters(&self.found.active, self.margin(&self.found.active), &self.orbits.space);
        if !(2..=MAX_SOURCES).contains(&groups.len()) {
            return Ok(None);
        }
        groups.iter().map(|group| self.puffer(group).transpose()).collect::<Option<_>>().transpose()
    }

    /// A source at the end of the active cells that has advanced since they lay within `before`.
    pub fn wickstretcher(&mut self, before: Rect) -> SearchResult<Option<GrowthSource>> {
        let (active, space) = (&self.found.active, &self.orbits.space);
        let advance = |side: &Side| side.edge(active.rect()) - side.edge(before);
        let Some(side) = Side::ALL.into_iter().max_by_key(advance) else { return Ok(None) };
        let length = side.edge(active.rect()) + side.opposite().edge(active.rect());
        let middle = side.opposite().end(side.end(active.rect(), length * 5 / 8), length / 4);
        if advance(&side.opposite()) > advance(&side) / 8 || active.within(&middle).is_empty() {
            return Ok(None);
        }
        let Some(recurrence) = self.follow(active, |area| side.end(area, length / 2))? else { return Ok(None) };
        // A wick repeats where it lies. A stream of spaceships that are too close to tell apart does not so soon.
        let mut later = self.probe.fork()?;
        later.advance_to(later.time() + 2 * recurrence.period)?;
        let is_wick = space.list_within(&later, middle)? == space.list_within(self.probe, middle)?;
        Ok(is_wick
            .then_some(GrowthSource { has_wick: true, ..source(side.end(active.rect(), length / 2), recurrence) }))
    }

    fn margin(&self, active: &Shape) -> i64 {
        MIN_MARGIN.max(active.rect().span().min((self.probe.time() / GENERATIONS_PER_CELL) as i64))
    }

    /// Runs active cells with the components near them, until the cells in an area come back. `choose` gets that
    /// area from the rectangle around all that is no piece of a known component.
    fn follow(&mut self, active: &Shape, choose: impl Fn(Rect) -> Rect) -> SearchResult<Option<Recurrence>> {
        let (orbits, space, margin) = (self.orbits, &self.orbits.space, 2 * self.margin(active));
        let surroundings = active.rect().grown(margin);
        let near = self
            .found
            .components
            .iter()
            .filter(|component| component.track.bounding_box.intersection(&surroundings).is_some());
        let runs = near.flat_map(|component| component.cells_at(orbits, 0)).chain(active.runs().iter().copied());
        let (mut probe, known) = (space.isolate(&Shape::from_unsorted(runs.collect()))?, self.known_pieces());
        let (mut area, mut time) = (active.rect(), 0);
        find_recurrence(&mut probe, self.longest, space.background_period, |probe| {
            // The trail is listed only as far as the source can have gone since the last look.
            let window = area.grown(margin + (probe.time() - time) as i64 * space.reach / 2);
            let (mut cells, inner) = (space.list_within(probe, window)?, window.grown(-space.reach));
            cells.shift(window.corner());
            let unknown = clusters(&cells, space.reach / 2, space).into_iter().filter_map(|mut piece| {
                let rect = piece.rect();
                space.normalize(&mut piece);
                (inner.encloses(&rect) && !known.contains(&piece)).then_some(rect)
            });
            (area, time) = (unknown.reduce(|a, b| a.union(&b)).unwrap_or(inner), probe.time());
            let mut chosen = cells.within(&choose(area));
            Ok(self.spend(&cells).then(|| (space.normalize(&mut chosen), chosen)))
        })
    }

    /// The connected pieces of all phases of all components.
    fn known_pieces(&self) -> HashSet<Shape> {
        let (space, ids) =
            (&self.orbits.space, self.found.components.iter().map(|component| component.orbit).collect::<HashSet<_>>());
        let phases = ids.into_iter().flat_map(|id| &self.orbits[id].phases);
        let pieces = phases.flat_map(|phase| clusters(phase, space.reach / 2, space));
        pieces
            .map(|mut piece| {
                space.normalize(&mut piece);
                piece
            })
            .collect()
    }

    /// Counts the work of a look, and says whether there may be more.
    fn spend(&mut self, cells: &Shape) -> bool {
        *self.work_left = self.work_left.saturating_sub(cells.runs().len());
        *self.work_left > 0
    }
}

fn source(area: Rect, Recurrence { period, displacement, .. }: Recurrence) -> GrowthSource {
    GrowthSource { area, period, displacement, has_wick: false }
}

/// In order round a rectangle.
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

    /// How far out this side of a rectangle lies.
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
