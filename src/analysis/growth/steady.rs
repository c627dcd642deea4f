//! Recognising steady growth from guns and puffers.
//!
//! A generation is cut into components, which repeat on their own, and the active rest. If the pattern grows
//! steadily, the active cells are its source, and their extent stays the same.
//!
//! ```text
//!     +--------+
//!     | active |  o   o   o   o   o ->       o ->
//!     +--------+
//!       source      what it has emitted      a stray from its start
//! ```
//!
//! A period of the source is believed only if, much later, the source is the same, the population has
//! risen exactly in step, one period still changes no more cells, and no components are on their way to
//! meet. That is a judgement, but little room is left for anything to change.

use num_integer::Integer;

use super::decomposition::{Decomposition, TRACED};
use super::source::{GrowthSource, SourceSearch};
use crate::analysis::ash::component::Component;
use crate::analysis::ash::prover::Prover;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::search::Search;
use crate::analysis::space::Space;
use crate::base::geometry::Rect;

/// No source is looked for before this generation, unless the limit comes first.
const FIRST_TRIAL: u64 = 1 << 10;

/// Growth must last to this generation, unless the limit comes first...
const MIN_DURATION: u64 = 1 << 14;
/// ...and until a slow spaceship has had time to cross the start and come back.
const GENERATIONS_PER_CELL: u64 = 16;

/// The runs of cells that may be looked through in all the trials of one pattern.
const WORK_LIMIT: usize = 1 << 24;

/// A multiple of the periods that the far end of a wick may have.
const FENCEPOST_PERIODS: u64 = 120;

/// Steady growth, as it was found in one generation.
pub(crate) struct Growth {
    pub(in crate::analysis) sources: Vec<GrowthSource>,
    /// A period of the sources and of every component.
    pub(in crate::analysis) period: u64,
    /// At the generation that was decomposed.
    pub(in crate::analysis) probe: Probe,
    pub(in crate::analysis) found: Decomposition,
    /// The components that went on undisturbed. The others belong to a source.
    pub(in crate::analysis) lasting: Vec<Component>,
    /// Where the tracing began, if cells were traced.
    pub(in crate::analysis) traced_from: Option<Probe>,
}

/// Looks for growth at the start of a search's rounds.
pub(in crate::analysis) struct GrowthSearch {
    duration: u64,
    longest_period: u64,
    work_left: usize,
    /// Around the active cells at the last trial, and the greatest span that they have had.
    active: Option<Rect>,
    widest: i64,
    traces: bool,
}

impl GrowthSearch {
    pub fn new(search: &Search) -> Self {
        let size = search.start.cells().bounds().map_or(0, |bounds| bounds.width.max(bounds.height).at_most(1 << 56));
        Self {
            duration: search.limit.min(MIN_DURATION + GENERATIONS_PER_CELL * size),
            longest_period: (search.limit / 2).max(FIRST_TRIAL),
            work_left: WORK_LIMIT,
            active: None,
            widest: 0,
            traces: false,
        }
    }

    pub fn trial(&mut self, search: &Search, prover: &mut Prover) -> SearchResult<Option<Growth>> {
        let time = search.probe.time();
        if time < FIRST_TRIAL.min(search.limit / 2) || self.work_left == 0 || !search.is_spreading() {
            return Ok(None);
        }
        let looks = if self.traces { TRACED / 2 } else { 4 };
        self.work_left = self.work_left.saturating_sub((search.probe.population() / 2 * looks) as usize);
        if self.work_left == 0 {
            return Ok(None);
        }
        prover.orbits.forget_if_full();
        let (mut probe, traced_from) = (search.probe.fork()?, self.traces.then(|| search.probe.fork()).transpose()?);
        let found = Decomposition::of(&mut probe, self.traces, &mut prover.orbits)?;
        let Some(sources) = self.find_sources(&probe, &found, prover)? else { return Ok(None) };

        let components = found.components.iter().map(|component| prover.orbits[component.orbit].period());
        let wick = sources[0].has_wick.then_some(FENCEPOST_PERIODS);
        let mut periods = sources.iter().map(|source| source.period).chain(wick).chain(components);
        let longest = 16 * search.longest_period().min(time.max(FIRST_TRIAL));
        let period =
            periods.try_fold(1, |all: u64, one| all.checked_mul(one / all.gcd(&one)).filter(|all| *all <= longest));
        let Some(period) = period else { return Ok(None) };
        let mut growth = Growth { sources, period, probe, found, lasting: Vec::new(), traced_from };
        let wait = (3 * time).max(self.duration.saturating_sub(time)).max(2 * period).next_multiple_of(period);
        Ok(growth.lasts(wait, prover)?.then_some(growth))
    }

    /// What to look for follows from how the active cells have moved since the last trial.
    fn find_sources(
        &mut self,
        probe: &Probe,
        found: &Decomposition,
        prover: &Prover,
    ) -> SearchResult<Option<Vec<GrowthSource>>> {
        if found.active.is_empty() {
            return Ok(None);
        }
        let active = found.active.rect();
        let is_longer = active.span() > self.widest + self.widest / 8 + 16;
        self.widest = self.widest.max(active.span());
        let Some(before) = self.active.replace(active) else { return Ok(None) };
        if is_longer && self.traces {
            // Such cells are seldom a source that has yet to settle, so they get fewer trials.
            self.work_left = self.work_left.saturating_sub((found.active.population() * 4 * TRACED) as usize);
        }
        let mut search = SourceSearch {
            probe,
            found,
            orbits: &prover.orbits,
            longest: probe.time().min(self.longest_period),
            work_left: &mut self.work_left,
        };
        let source = match (is_longer, before.intersection(&active).is_some()) {
            (false, true) => search.gun()?,
            (false, false) => search.puffer(&found.active)?,
            (true, _) => match search.several()?.filter(|sources| !keep_pace(sources)) {
                Some(sources) => return Ok(Some(sources)),
                None => {
                    // What seems to leave the source may be a spaceship in pieces.
                    self.traces = true;
                    search.wickstretcher(before)?
                }
            },
        };
        Ok(source.map(|source| vec![source]))
    }
}

/// Sources with one velocity may depend on each other, so they are found as one.
fn keep_pace(sources: &[GrowthSource]) -> bool {
    sources.iter().all(|source| source.track().velocity == sources[0].track().velocity)
}

impl Growth {
    /// Whether the growth is still the same `wait` generations later, and nothing is about to end it.
    fn lasts(&mut self, wait: u64, prover: &mut Prover) -> SearchResult<bool> {
        let (space, time, population) = (prover.orbits.space.clone(), self.probe.time(), self.probe.population());
        let mut probe = self.probe.fork()?;
        let changes = self.changes(&mut probe, &space)?;
        probe.advance_to(time + self.period)?;
        let gain = probe.population().saturating_sub(population);
        if gain == 0 || !self.sources_recur(&probe, &space)? {
            return Ok(false);
        }
        probe.advance_to(time + wait)?;
        if probe.population() != population + gain * (wait / self.period) || !self.sources_recur(&probe, &space)? {
            return Ok(false);
        }
        let cells = space.list(&probe)?;
        let lasts = |component: &Component| component.cells_at(&prover.orbits, wait as i64).all(|run| cells.holds(run));
        self.lasting = self.found.components.iter().copied().filter(lasts).collect();
        Ok(self.changes(&mut probe, &space)? <= changes && !self.foresees_collision(wait, prover))
    }

    fn sources_recur(&self, later: &Probe, space: &Space) -> SearchResult<bool> {
        for source in &self.sources {
            let moved = source.area.moved(source.travel(later.time() - self.probe.time()));
            if space.list_within(later, moved)? != space.list_within(&self.probe, source.area)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Advances a probe by the period of a single source, and counts the cells that change as seen from it.
    /// Those are the strays and the far end of what it has emitted, unless the period is too short.
    fn changes(&self, probe: &mut Probe, space: &Space) -> SearchResult<u64> {
        let [source] = self.sources[..] else { return Ok(0) };
        let mut cells = space.list(probe)?;
        cells.shift(source.displacement);
        probe.advance_to(probe.time() + source.period)?;
        Ok(cells.distance(&space.list(probe)?))
    }

    /// Whether any of the lasting components, after `wait` generations, is on its way to another or to a source.
    fn foresees_collision(&self, wait: u64, prover: &mut Prover) -> bool {
        prover.components.clone_from(&self.lasting);
        prover.components.iter_mut().for_each(|component| component.travel(wait as i64));
        let reach = prover.orbits.space.within(prover.orbits.space.reach);
        let is_threatened = |source: &GrowthSource| {
            let track = GrowthSource { area: source.area.moved(source.travel(wait)), ..*source }.track();
            prover
                .components
                .iter()
                .any(|component| component.track.velocity != track.velocity && component.track.meets(&track, reach))
        };
        self.sources.iter().any(is_threatened) || prover.any_collision()
    }
}
