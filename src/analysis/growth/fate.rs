//! Whether a pattern comes to repeat, grows steadily, or does neither.

use super::decomposition::Decomposition;
use super::steady::{Growth, GrowthSearch};
use crate::analysis::ash::prover::Prover;
use crate::analysis::objects::catalog::{ObjectId, Objects};
use crate::analysis::probe::SearchResult;
use crate::analysis::search::{Repetition, Search};

/// An explosion has more cells than this...
const MAX_CELLS: u64 = 1 << 16;
/// ...and more than this for each generation, which the trail of a puffer has not.
const MAX_CELLS_PER_GENERATION: u64 = 32;

/// A population that a round multiplies by more than this grows faster than linearly.
const STEEP: f64 = 1.7;
const MAX_STEEP_ROUNDS: u32 = 3;

/// How a pattern goes on for ever.
pub(crate) enum Fate {
    Repeats(Repetition),
    Grows(Box<Growth>),
}

impl Fate {
    /// Runs a search to its end, or until the pattern has exploded or has more than `most_cells`.
    pub fn find(search: &mut Search, prover: &mut Prover, most_cells: u64) -> SearchResult<Option<Self>> {
        let (mut growth, mut before, mut steep_rounds) = (GrowthSearch::new(search), u64::MAX, 0);
        while !search.is_over() {
            // A round adds half to the time, so steady growth adds no more than half to the cells.
            let population = search.probe.population();
            let is_steep = population as f64 > STEEP * std::mem::replace(&mut before, population) as f64;
            steep_rounds = if is_steep { steep_rounds + 1 } else { 0 };
            if population > most_cells || has_exploded(search, prover, steep_rounds)? {
                break;
            }
            if !is_steep && let Some(growth) = growth.trial(search, prover)? {
                return Ok(Some(Self::Grows(growth.into())));
            }
            if let Some(repetition) = search.round(Some(prover))? {
                return Ok(Some(Self::Repeats(repetition)));
            }
        }
        Ok(None)
    }

    /// What a census counts, unless it cannot be made out. The search and the prover must be as they were left.
    pub fn objects(
        &self,
        search: &Search,
        prover: &mut Prover,
        objects: &mut Objects,
    ) -> SearchResult<Option<Vec<ObjectId>>> {
        match self {
            Self::Grows(growth) => return growth.census(&prover.orbits, objects),
            Self::Repeats(Repetition::Ash(_)) => {}
            Self::Repeats(Repetition::Cycle(cycle)) => {
                let cells = search.space.list(&search.probe)?;
                if !prover.prove(&cells, cycle.time, cycle.period)? && !prover.prove_whole(cells, cycle.period)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(objects.in_components(&prover.components, &prover.orbits)?))
    }
}

/// Whether a pattern has multiplied into more cells than are worth following, which are active or keep multiplying.
fn has_exploded(search: &mut Search, prover: &mut Prover, steep_rounds: u32) -> SearchResult<bool> {
    let (population, most) = (search.probe.population(), MAX_CELLS.max(search.start.population().saturating_mul(4)));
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
