//! How far a run is to go, and which of its generations are frames.

use crate::analysis::DEFAULT_LIMIT;
use crate::base::{Cause, Count, Error, Result};
use crate::simulation::{Pace, Schedule};

const DEFAULT_GENERATIONS: u64 = 100;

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
    /// The word that journals and checkpoints record for a search.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Self::Generation => None,
            Self::Stable => Some("stable"),
            Self::Loop => Some("loop"),
        }
    }
}

/// What was asked of a run's length and its frames.
#[derive(Clone, Debug, Default)]
pub(crate) struct GoalOptions {
    pub generations: Option<Count>,
    pub from: Count,
    pub every: Pace,
    pub stop: StopCondition,
}

/// Where a run is to end, and its frames up to there.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// If the end is searched for, the last generation of this is the limit of the search.
    pub schedule: Schedule,
    pub stop: StopCondition,
}

impl GoalOptions {
    pub fn resolve(&self) -> Result<Goal> {
        let generations = match self.stop {
            StopCondition::Generation => self.generations.clone().unwrap_or(DEFAULT_GENERATIONS.into()),
            StopCondition::Stable | StopCondition::Loop => self.search_limit(),
        };
        let from = &self.from;
        if *from > generations {
            let message = format!("the first frame, at {from}, lies beyond the {generations} generations of the run");
            return Err(Error::usage(message).because(Cause::FirstFrameAfterEnd));
        }
        Ok(Goal { schedule: Schedule::new(generations).starting_at(from).every(self.every.clone()), stop: self.stop })
    }

    /// How many generations a search may look ahead.
    pub fn search_limit(&self) -> Count {
        self.generations.clone().unwrap_or(DEFAULT_LIMIT.into())
    }
}

impl Goal {
    /// The same goal with its generations counted from 0, for a run that starts at this generation.
    pub fn starting_at(&self, start: &Count) -> Self {
        Self { schedule: self.schedule.delayed(start), stop: self.stop }
    }

    /// The names of the settings that were given to choose the frames, and that leave the last frame as it is. A loop
    /// has none, since it ends one frame before its period does.
    pub fn frame_settings(&self) -> Vec<&'static str> {
        let settings = [("every", self.schedule.every != Pace::default()), ("from", !self.schedule.from.is_zero())];
        let given = settings.into_iter().filter(|(_, is_given)| *is_given && self.stop != StopCondition::Loop);
        given.map(|(name, _)| name).collect()
    }
}
