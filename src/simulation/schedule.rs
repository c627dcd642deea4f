//! Which generations of a run are frames.

use num_integer::Integer;

use crate::base::Count;

/// How far a run goes, and which generations on the way are frames. All are counted from where the
/// run starts, and the last generation is always a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) generations: Count,
    pub(crate) from: Count,
    pub(crate) every: Count,
}

impl Schedule {
    /// A run of this many generations, with the start and each of them as a frame.
    pub fn new(generations: impl Into<Count>) -> Self {
        Self { generations: generations.into(), from: Count::ZERO, every: 1.into() }
    }

    /// Sets the first frame.
    pub fn starting_at(self, from: impl Into<Count>) -> Self {
        Self { from: from.into(), ..self }
    }

    /// Sets the distance between frames, which is at least 1.
    pub fn every(self, every: impl Into<Count>) -> Self {
        Self { every: every.into().max(1.into()), ..self }
    }

    /// The number of frames.
    pub fn frames(&self) -> Count {
        Count(self.generations.saturating_sub(&self.from).0.div_ceil(&self.every.0) + 1_u8)
    }

    /// The first of the last `count` frames, which is at least one.
    pub(super) fn first_of_last(&self, count: &Count) -> Count {
        Count(&self.from.0 + self.frames().saturating_sub(count).0 * &self.every.0).min(self.generations.clone())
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
        let steps = generation.saturating_sub(&self.from).0.div_ceil(&self.every.0);
        Count(&self.from.0 + steps * &self.every.0).min(self.generations.clone())
    }

    /// The frame after one, unless that is the last.
    pub(crate) fn after(&self, frame: &Count) -> Option<Count> {
        (*frame < self.generations).then(|| (frame + &self.every).min(self.generations.clone()))
    }

    /// The same frames, counted from this many generations earlier.
    pub(crate) fn delayed(&self, by: &Count) -> Self {
        Self { generations: &self.generations + by, from: &self.from + by, every: self.every.clone() }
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
