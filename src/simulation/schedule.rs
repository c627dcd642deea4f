//! Which generations of a run are frames.

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;

use super::pace::{Pace, Stretch};
use crate::base::Count;

/// How far a run goes, and which generations on the way are frames. All are counted from where the
/// run starts, and the last generation is always a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The generation at which the run starts. It is 0 until the schedule is [delayed](Schedule::delayed).
    pub(crate) start: Count,
    pub(crate) generations: Count,
    pub(crate) from: Count,
    pub(crate) every: Pace,
    /// The steps at that pace. A run that is cut short keeps them, so that its frames are those of the whole run.
    pub(crate) stretches: Arc<[Stretch]>,
}

impl Schedule {
    /// A run of this many generations, with the start and each of them as a frame.
    pub fn new(generations: impl Into<Count>) -> Self {
        let every = Pace::default();
        let stretches = every.stretches(&Count::ZERO).into();
        Self { start: Count::ZERO, generations: generations.into(), from: Count::ZERO, every, stretches }
    }

    /// Sets the first frame.
    pub fn starting_at(self, from: impl Into<Count>) -> Self {
        Self { from: from.into(), ..self }.paced()
    }

    /// Sets the distance between frames, which is at least 1.
    pub fn every(self, every: impl Into<Pace>) -> Self {
        Self { every: every.into(), ..self }.paced()
    }

    /// Sets the last generation, and so the one at which a growing step has grown in full.
    pub(crate) fn ending_at(self, generations: Count) -> Self {
        Self { generations, ..self }.paced()
    }

    fn paced(self) -> Self {
        Self { stretches: self.every.stretches(&self.generations.saturating_sub(&self.from)).into(), ..self }
    }

    /// The stretch that a generation lies in, and how many generations into it that is.
    fn stretch_at(&self, generation: &Count) -> (&Stretch, BigUint) {
        let offset = generation.saturating_sub(&self.from).0;
        let stretch = &self.stretches[self.stretches.partition_point(|stretch| stretch.offset <= offset) - 1];
        (stretch, offset - &stretch.offset)
    }

    /// The number of the first frame at or after a generation, if the run had no end.
    fn number_from(&self, generation: &Count) -> BigUint {
        let (stretch, within) = self.stretch_at(generation);
        &stretch.frames_before + within.div_ceil(&stretch.step)
    }

    /// The frame with this number, or the last frame if there is no such.
    fn frame(&self, number: &BigUint) -> Count {
        let stretch = &self.stretches[self.stretches.partition_point(|stretch| stretch.frames_before <= *number) - 1];
        let offset = &stretch.offset + (number - &stretch.frames_before) * &stretch.step;
        Count(&self.from.0 + offset).min(self.generations.clone())
    }

    /// The number of frames.
    pub fn frames(&self) -> Count {
        Count(self.number_from(&self.generations) + 1_u8)
    }

    /// How many frames after the first a generation lies. That may be a fraction, or less than 0.
    pub(crate) fn place_of(&self, generation: &Count) -> f64 {
        const PARTS: u32 = 1 << 20;
        let (stretch, within) = self.stretch_at(generation);
        let in_steps =
            |length: BigUint| Count(length * PARTS / &stretch.step).to_f64().min(f64::MAX) / f64::from(PARTS);
        Count(stretch.frames_before.clone()).to_f64() + in_steps(within)
            - in_steps(self.from.saturating_sub(generation).0)
    }

    /// The first of the last `count` frames, which is at least one.
    pub(super) fn first_of_last(&self, count: &Count) -> Count {
        self.frame(&self.frames().saturating_sub(count).0)
    }

    pub(crate) fn first(&self) -> Count {
        self.from.clone().min(self.generations.clone())
    }

    /// The first frame for those who want this many of the last ones, or with `None` all of them.
    pub(crate) fn first_wanted(&self, frames: Option<u64>) -> Count {
        frames.map_or_else(|| self.first(), |frames| self.first_of_last(&frames.into()))
    }

    /// The first frame at or after a generation, or the last frame if there is no such.
    pub(crate) fn first_from(&self, generation: &Count) -> Count {
        self.frame(&self.number_from(generation))
    }

    /// The frame after one, unless that is the last.
    pub(crate) fn after(&self, frame: &Count) -> Option<Count> {
        let (stretch, _) = self.stretch_at(frame);
        (*frame < self.generations).then(|| Count(&frame.0 + &stretch.step).min(self.generations.clone()))
    }

    /// The same frames, counted from this many generations earlier.
    pub(crate) fn delayed(&self, by: &Count) -> Self {
        Self { start: &self.start + by, generations: &self.generations + by, from: &self.from + by, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_generation_is_a_frame_exactly_once() {
        let cases: [(u64, u64, u64, &[u64]); 5] =
            [(50, 5, 20, &[5, 25, 45, 50]), (4, 0, 2, &[0, 2, 4]), (0, 0, 1, &[0]), (3, 9, 1, &[3]), (3, 3, 1, &[3])];
        for (generations, from, every, frames) in cases {
            let schedule = Schedule::new(generations).starting_at(from).every(every);
            let first = schedule.first();
            assert_eq!(std::iter::successors(Some(first), |frame| schedule.after(frame)).collect::<Vec<_>>(), frames);
            assert_eq!(schedule.frames(), frames.len() as u64);
        }
    }
}
