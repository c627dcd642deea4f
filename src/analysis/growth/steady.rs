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
use crate::analysis::ash::track::Track;
use crate::analysis::probe::{Probe, SearchResult};
use crate::analysis::search::Search;
use crate::analysis::space::Space;
use crate::base::geometry::Rect;

/// No source is looked for before this generation, unless the limit comes first.
const FIRST_TRIAL: u64 = 1 << 10;

/// Unless the limit comes first, growth must last to this generation...
const MIN_DURATION: u64 = 1 << 14;
/// ...and this many more for each cell of the start's longer side, in which a slow spaceship can cross it and come
/// back.
const GENERATIONS_PER_CELL: u64 = 16;

/// How many runs of cells may be looked through in all the trials of one pattern.
const WORK_LIMIT: usize = 1 << 24;

/// About how many times a decomposition looks through the cells, unless it traces them.
const LOOKS_PER_DECOMPOSITION: u64 = 4;

/// A multiple of the periods that a fencepost, the fixed end of a wick, is likely to have.
const FENCEPOST_PERIODS: u64 = 120;

/// Steady growth, as it was found in one generation.
pub(crate) struct Growth {
    /// There are several only if their velocities differ.
    pub sources: Vec<GrowthSource>,
    /// A period of the sources and of every component.
    pub(super) period: u64,
    /// A probe at the generation that was decomposed.
    pub(super) probe: Probe,
    pub(super) found: Decomposition,
    /// The components that went on undisturbed. The others belong to a source.
    pub(super) lasting: Vec<Component>,
    /// If the decomposition traced the cells, a probe at the generation where the tracing began.
    pub(super) traced_from: Option<Probe>,
}

/// Looks for growth at the start of a search's rounds.
pub(super) struct GrowthSearch {
    /// The time until which growth must last.
    duration: u64,
    longest_period: u64,
    /// What remains of [`WORK_LIMIT`].
    work_left: usize,
    /// The rectangle around the active cells at the last trial.
    active: Option<Rect>,
    /// The greatest span that the active cells have had at a trial.
    widest: i64,
    /// The same for any one cluster of them.
    widest_cluster: i64,
    /// Whether decompositions trace the cells, which finds large spaceships but costs much more.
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
            widest_cluster: 0,
            traces: false,
        }
    }

    /// Tries whether the pattern grows steadily from the search's present generation on.
    pub fn trial(&mut self, search: &Search, prover: &mut Prover) -> SearchResult<Option<Growth>> {
        let time = search.probe.time();
        if time < FIRST_TRIAL.min(search.limit / 2) || self.work_left == 0 || !search.is_spreading() {
            return Ok(None);
        }
        let looks = if self.traces { TRACED / 2 } else { LOOKS_PER_DECOMPOSITION };
        // There are about two cells in a run.
        self.work_left = self.work_left.saturating_sub((search.probe.population() / 2 * looks) as usize);
        if self.work_left == 0 {
            return Ok(None);
        }
        prover.orbits.forget_if_full();
        let mut probe = search.probe.fork()?;
        let traced_from = if self.traces { Some(search.probe.fork()?) } else { None };
        let found = Decomposition::of(&mut probe, self.traces, &mut prover.orbits)?;
        let Some(sources) = self.find_sources(&probe, &found, prover)? else { return Ok(None) };

        let components = found.components.iter().map(|component| prover.orbits[component.orbit].period());
        let wick = sources[0].has_wick.then_some(FENCEPOST_PERIODS);
        let periods = sources.iter().map(|source| source.period).chain(wick).chain(components);
        let longest = 16 * search.longest_period().min(time.max(FIRST_TRIAL));
        let Some(period) = common_period(periods, longest) else { return Ok(None) };
        let mut growth = Growth { sources, period, probe, found, lasting: Vec::new(), traced_from };
        // It is checked again at four times the present time, if not later, after a whole number of periods.
        let wait = (3 * time).max(self.duration.saturating_sub(time)).max(2 * period).next_multiple_of(period);
        Ok(growth.lasts(wait, prover)?.then_some(growth))
    }

    /// What to look for follows from how the active cells have moved since the last trial. If they keep their size,
    /// they are a gun where they stay and a puffer where they go. If they get longer, they are several sources that
    /// part, or a wickstretcher.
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
        let is_longer = outgrows(active.span(), &mut self.widest);
        let clusters = prover.space().clusters(&found.active, prover.space().reach)?;
        let widest_cluster = clusters.iter().map(|cluster| cluster.rect().span()).max().unwrap_or(0);
        // One cluster that keeps getting longer is neither a puffer nor a spaceship in pieces.
        let is_stretched = outgrows(widest_cluster, &mut self.widest_cluster) && widest_cluster > active.span() / 4;
        let Some(before) = self.active.replace(active) else { return Ok(None) };
        if is_longer && self.traces {
            // Cells that keep spreading even when they are traced seldom become a source, so they get fewer trials.
            self.work_left = self.work_left.saturating_sub((found.active.population() * 4 * TRACED) as usize);
        }
        let mut search = SourceSearch {
            probe,
            found,
            orbits: &prover.orbits,
            longest: probe.time().min(self.longest_period),
            work_left: &mut self.work_left,
        };
        let source = if is_longer && is_stretched {
            search.wickstretcher(before)?
        } else if is_longer {
            if let Some(sources) = search.several()?
                && !keep_pace(&sources)
            {
                return Ok(Some(sources));
            }
            // What seems to leave the source may be a spaceship in pieces, so the next trials trace the cells.
            self.traces = true;
            search.wickstretcher(before)?
        } else if before.intersection(&active).is_some() {
            search.gun()?
        } else {
            search.puffer(&found.active)?
        };
        Ok(source.map(|source| vec![source]))
    }
}

/// Whether a span is clearly above the `widest` so far, which is brought up to date. A source changes its size somewhat
/// from phase to phase.
fn outgrows(span: i64, widest: &mut i64) -> bool {
    let before = std::mem::replace(widest, span.max(*widest));
    span > before + before / 8 + 16
}

/// The least common multiple of the periods, unless it is above `longest`.
fn common_period(mut periods: impl Iterator<Item = u64>, longest: u64) -> Option<u64> {
    periods.try_fold(1, |common: u64, period| {
        let multiple = common.checked_mul(period / common.gcd(&period))?;
        (multiple <= longest).then_some(multiple)
    })
}

/// Whether all the sources have one velocity. They may then depend on each other, so they must be found as one.
fn keep_pace(sources: &[GrowthSource]) -> bool {
    sources.iter().all(|source| source.track().velocity == sources[0].track().velocity)
}

impl Growth {
    /// Whether the growth is still the same `wait` generations later, and nothing is about to end it. On the way, this
    /// notes the components that last.
    fn lasts(&mut self, wait: u64, prover: &mut Prover) -> SearchResult<bool> {
        let space = prover.space().clone();
        let time = self.probe.time();
        let population = self.probe.population();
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
        Ok(self.changes(&mut probe, &space)? <= changes && !self.foresees_collision(wait, prover)?)
    }

    /// Whether every source has the same cells, and has come as far as it should, a whole number of periods later.
    fn sources_recur(&self, later: &Probe, space: &Space) -> SearchResult<bool> {
        for source in &self.sources {
            let moved = source.area.moved(source.travel(later.time() - self.probe.time()));
            if space.list_within(later, moved)? != space.list_within(&self.probe, source.area)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Advances a probe by the period of the source, and counts the cells that have changed as seen from the source.
    /// With several sources it does nothing, and gives 0.
    ///
    /// If the period is right, only the strays and the far end of the output change, however long that has become. If
    /// it is too short, the whole output changes, and so the count rises with time.
    fn changes(&self, probe: &mut Probe, space: &Space) -> SearchResult<u64> {
        let [source] = self.sources[..] else { return Ok(0) };
        let mut cells = space.list(probe)?;
        cells.shift(source.displacement);
        probe.advance_to(probe.time() + source.period)?;
        Ok(cells.distance(&space.list(probe)?))
    }

    /// Whether any of the lasting components, after `wait` generations, is on its way to another or to a source.
    fn foresees_collision(&self, wait: u64, prover: &mut Prover) -> SearchResult<bool> {
        prover.components.clone_from(&self.lasting);
        prover.components.iter_mut().for_each(|component| component.travel(wait as i64));
        let reach = prover.space().reach_along_axes();
        for source in &self.sources {
            let track = Track { bounding_box: source.area.moved(source.travel(wait)), ..source.track() };
            let threatens = |other: &Track| other.velocity != track.velocity && other.meets(&track, reach);
            if prover.components.iter().any(|component| threatens(&component.track)) {
                return Ok(true);
            }
        }
        prover.any_collision()
    }
}
