//! Whether a pattern comes to repeat, grows steadily, or does neither.

use super::decomposition::Decomposition;
use super::products::sources_and_ash;
use super::steady::{Growth, GrowthSearch};
use crate::analysis::ash::prover::Prover;
use crate::analysis::objects::catalog::ObjectId;
use crate::analysis::objects::survey::Surveyor;
use crate::analysis::probe::SearchResult;
use crate::analysis::search::{Repetition, Search};

/// An explosion has more active cells than this...
const MAX_CELLS: u64 = 1 << 16;
/// ...and more than this for each generation so far, which even the restless trail of a puffer has not.
const MAX_CELLS_PER_GENERATION: u64 = 32;

/// A round adds half to the time, so steady growth multiplies the population by at most 1.5. A round that multiplies it
/// by more than this is steep.
const STEEP: f64 = 1.7;
/// A large pattern with more steep rounds in a row than this has exploded, whether its cells are active or not.
const MAX_STEEP_ROUNDS: u32 = 3;

/// How a pattern goes on for ever.
pub(crate) enum Fate {
    Repeats(Repetition),
    Grows(Box<Growth>),
}

impl Fate {
    /// Runs a search until the fate is found. `None` if the search ends first, or the pattern explodes or comes to more
    /// than `most_cells`.
    pub fn find(search: &mut Search, prover: &mut Prover, most_cells: u64) -> SearchResult<Option<Self>> {
        let mut growth_search = GrowthSearch::new(search);
        let mut last_population = u64::MAX;
        let mut steep_rounds = 0;
        while !search.is_over() {
            let population = search.probe.population();
            let is_steep = population as f64 > STEEP * last_population as f64;
            last_population = population;
            steep_rounds = if is_steep { steep_rounds + 1 } else { 0 };
            if population > most_cells || has_exploded(search, prover, steep_rounds)? {
                break;
            }
            if !is_steep && let Some(growth) = growth_search.trial(search, prover)? {
                return Ok(Some(Self::Grows(growth.into())));
            }
            if let Some(repetition) = search.round(Some(prover))? {
                return Ok(Some(Self::Repeats(repetition)));
            }
        }
        Ok(None)
    }

    /// The objects that a census counts, unless they cannot be made out. The search and the prover must be as
    /// [`Fate::find`] left them.
    pub fn objects(
        &self,
        search: &Search,
        prover: &mut Prover,
        surveyor: &mut Surveyor,
    ) -> SearchResult<Option<Vec<ObjectId>>> {
        // The prover's components are objects only in unbounded space.
        if !search.space.is_unbounded() {
            let period = match self {
                Self::Grows(_) => return Ok(None),
                Self::Repeats(Repetition::Cycle(cycle)) => cycle.period,
                Self::Repeats(Repetition::Ash(_)) => prover.period_of_what_stays().at_most(u64::MAX),
            };
            return surveyor.count(&search.probe, Some(period), search.longest_period()).map(Some);
        }
        let catalog = &mut surveyor.catalog;
        match self {
            Self::Grows(growth) => return sources_and_ash(growth, &prover.orbits, catalog),
            // The prover has the components already.
            Self::Repeats(Repetition::Ash(_)) => {}
            Self::Repeats(Repetition::Cycle(cycle)) => {
                let cells = search.space.list(&search.probe)?;
                if !prover.prove(&cells, cycle.time, cycle.period)? && !prover.prove_whole(cells, cycle.period)? {
                    return Ok(None);
                }
            }
        }
        catalog.objects_in(&prover.components, &prover.orbits).map(Some)
    }
}

/// Whether a pattern has multiplied into more cells than are worth following, which are active or keep multiplying.
fn has_exploded(search: &mut Search, prover: &mut Prover, steep_rounds: u32) -> SearchResult<bool> {
    let population = search.probe.population();
    let most = MAX_CELLS.max(search.start.population().saturating_mul(4));
    if search.space.is_finite() || !search.is_rising() || population <= most {
        return Ok(false);
    }
    if steep_rounds > MAX_STEEP_ROUNDS {
        return Ok(true);
    }
    let most_active = most.max(search.probe.time().saturating_mul(MAX_CELLS_PER_GENERATION));
    if population <= most_active {
        return Ok(false);
    }
    prover.orbits.forget_if_full();
    Ok(Decomposition::of(&mut search.probe, false, &mut prover.orbits)?.active.population() > most_active)
}
