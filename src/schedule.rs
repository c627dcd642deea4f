//! Which generations of a run are frames.

use num_integer::Integer;

use crate::count::Count;

/// How far a run goes, and which generations on the way are frames. All are counted from where the
/// run starts, and the last generation is always a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) generations: Count,
    pub(crate) from: Count,
    pub(crate) every: Count,
}

impl Schedule {
    /// A run of so many generations, with the start and each of them as a frame.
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

    /// Splits the run into the generations before its last `count` frames, and those frames.
    pub(crate) fn last_frames(&self, count: &Count) -> (Count, Self) {
        let skipped = self.frames().saturating_sub(count);
        let before = Count(&self.from.0 + skipped.0 * &self.every.0).min(self.generations.clone());
        let rest = Self::new(self.generations.saturating_sub(&before)).every(&self.every);
        (before, rest)
    }

    /// The generations to advance before each frame.
    pub(crate) fn strides(&self) -> impl Iterator<Item = Count> + '_ {
        let mut left = Some(self.generations.clone());
        let mut wanted = &self.from;
        std::iter::from_fn(move || {
            let before = left.take()?;
            let stride = wanted.min(&before).clone();
            left = Some(before.saturating_sub(&stride)).filter(|left| !left.is_zero());
            wanted = &self.every;
            Some(stride)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_generation_is_a_frame_exactly_once() {
        let cases: [(u64, u64, u64, &[u64]); 5] =
            [(50, 5, 20, &[5, 20, 20, 5]), (4, 0, 2, &[0, 2, 2]), (0, 0, 1, &[0]), (3, 9, 1, &[3]), (3, 3, 1, &[3])];
        for (generations, from, every, strides) in cases {
            let schedule = Schedule::new(generations).starting_at(from).every(every);
            assert_eq!(schedule.strides().collect::<Vec<_>>(), strides);
            assert_eq!(schedule.frames(), strides.len() as u64);
        }
    }
}
