//! The distance from frame to frame, which may grow in the course of a run.

use std::fmt::{self, Display};
use std::str::FromStr;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::base::{Count, Error, Result};

/// A step grows by at most 2 to this power in all.
const MAX_DOUBLINGS: u8 = 64;

/// A long step stays the same until it would grow by a part in 2 to this power, which keeps the stretches few.
const PRECISION: u8 = 12;

/// The generations from one frame to the next. As text, `K` is a steady step, and `A..B` one that grows by a steady factor
/// from A at the first frame to B at the last.
///
/// ```
/// let schedule = life::Schedule::new(1000).every("1..100".parse::<life::Pace>()?);
/// assert_eq!(schedule.frames(), 47);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pace {
    first: Count,
    last: Count,
}

/// Frames at one distance from each other. The last stretch of a run has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    /// The generations and the frames from the first frame of the run to the first of these.
    pub(super) offset: BigUint,
    pub(super) frames_before: BigUint,
    pub(super) step: BigUint,
}

impl Pace {
    /// A step that grows from the `first` to the `last`.
    ///
    /// # Errors
    ///
    /// If the first is 0, or the last is less than the first or over 2^64 times as much.
    pub fn growing(first: impl Into<Count>, last: impl Into<Count>) -> Result<Self> {
        let (first, last) = (first.into(), last.into());
        if first.is_zero() {
            return Err(Error::usage("the step between frames must be at least 1"));
        }
        if last < first || last.0 > &first.0 << MAX_DOUBLINGS {
            return Err(Error::usage("a step can only grow, as in 1..1000, and by a factor of at most 2^64"));
        }
        Ok(Self { first, last })
    }

    /// The step, unless it grows.
    pub fn steady(&self) -> Option<&Count> {
        Some(&self.first).filter(|first| **first == self.last)
    }

    /// The stretches of a run of this `length`.
    ///
    /// Steps that grow by a steady factor are a linear function of how far the run has come. That is worked out exactly,
    /// so the frames are the same on every machine, and no step is ever shorter than the one before it.
    pub(super) fn stretches(&self, length: &Count) -> Vec<Stretch> {
        let (first, last) = (&self.first.0, &self.last.0);
        let growth = last - first;
        // The longest step starts this far in, so that it ends with the run.
        let ramp = length.saturating_sub(&self.last).0.max(first.clone());
        let mut stretches = vec![Stretch { offset: BigUint::ZERO, frames_before: BigUint::ZERO, step: first.clone() }];
        while let Some(Stretch { offset, frames_before, step }) =
            stretches.last().filter(|stretch| stretch.step < *last)
        {
            let longer = (step + (step >> PRECISION).max(1_u8.into())).min(last.clone());
            let due = (((longer - first) * 2_u8 - 1_u8) * &ramp).div_ceil(&(&growth * 2_u8));
            let frames = (due.max(offset + 1_u8) - offset).div_ceil(step);
            let offset = offset + &frames * step;
            let step = (first + (&growth * &offset * 2_u8 + &ramp) / (&ramp * 2_u8)).min(last.clone());
            stretches.push(Stretch { offset, frames_before: frames_before + frames, step });
        }
        stretches
    }
}

/// A steady step, which is at least 1.
impl<T: Into<Count>> From<T> for Pace {
    fn from(step: T) -> Self {
        let step = step.into().max(1.into());
        Self { first: step.clone(), last: step }
    }
}

impl Default for Pace {
    fn default() -> Self {
        1.into()
    }
}

impl FromStr for Pace {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        Self::growing(first.parse::<Count>()?, last.parse::<Count>()?)
    }
}

/// Checkpoints and journals hold this text.
impl Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.steady() {
            Some(step) => step.fmt(f),
            None => write!(f, "{}..{}", self.first, self.last),
        }
    }
}
