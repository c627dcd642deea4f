//! Where a run ends. An end that depends on the cells is searched for first, and then run to, so
//! that every output knows its number of frames beforehand.

use num_integer::Integer;

use crate::analysis::search::Search;
use crate::analysis::window_cycle::window_cycle;
use crate::analysis::{find_cycle_in, settle_in};
use crate::cause::Cause;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::output::{End, Framing};
use crate::simulation::{Schedule, Simulation};

/// What ends a run. For all but `Generation`, the generations asked for are the limit of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopCondition {
    /// The last of the generations asked for.
    #[default]
    Generation,
    /// The first generation from which the pattern only repeats; see [`settle`](crate::settle).
    Stable,
    /// The end of a cycle's first period, which is all that is shown; see [`find_cycle`](crate::find_cycle).
    ///
    /// ```
    /// use life::{End, Run, StopCondition};
    ///
    /// let end = Run::builder().pattern_named("pulsar").until(StopCondition::Loop).build()?.execute()?;
    /// assert!(matches!(end, End::Loop { period, .. } if period == 3));
    /// # Ok::<(), life::Error>(())
    /// ```
    Loop,
}

impl StopCondition {
    /// The schedule that ends as this says, within `limits`.
    pub(super) fn resolve(
        self,
        limits: &Schedule,
        search: &mut Search,
        simulation: &Simulation,
        framing: &Framing,
    ) -> Result<Schedule> {
        if self == Self::Stable {
            let Some(settled) = settle_in(search)? else {
                return Ok(Schedule { end: End::NotStable, ..limits.clone() });
            };
            let end = End::Stable {
                generation: simulation.generation() + settled.generations(),
                period: settled.period().clone(),
            };
            return Ok(Schedule { generations: settled.generations().clone(), end, ..limits.clone() });
        }
        let Schedule { generations: limit, every, .. } = limits;
        let mut cycle =
            find_cycle_in(search)?.map(|cycle| (cycle.start().clone(), cycle.period().clone(), cycle.displacement()));
        if let (None, Framing::Window(window)) = (&cycle, framing) {
            let found = window_cycle(simulation, window, limit.at_most(u64::MAX))?;
            cycle = found.map(|(start, period)| (start.into(), period.into(), Point::default()));
        }
        let (start, period, displacement) = cycle.ok_or_else(|| {
            Error::input(format!("found no cycle to loop within {limit} generations")).because(Cause::NoCycle)
        })?;
        let (start, period) = (&start, &period);
        if !period.0.is_multiple_of(&every.0) {
            let message =
                format!("the period is {period}, so a frame every {every} generations would make the loop jump");
            return Err(Error::usage(message).because(Cause::UnevenLoop));
        }
        // The frame after the last would be the first again.
        let schedule = Schedule::new((start + period).saturating_sub(every)).starting_at(start).every(every);
        Ok(Schedule { end: End::Loop { period: period.clone(), displacement }, ..schedule })
    }
}
