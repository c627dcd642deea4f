//! Judging from a soup's population when to try to prove that it is ash.
//!
//! A proof costs as much as many generations, so it is tried only once the population has become periodic. That is just
//! a hint: it decides when the ash is found, and never what is found.

/// The longest period that is noticed, in samples.
const LONGEST: usize = 32;

/// A period of one sample is believed after this many samples have agreed, and each longer period needs one more.
/// Fewer would too often agree by chance.
const MARGIN: u32 = 3;

/// After this many periodic samples, a failed proof is more likely due to an unusual object than to a spaceship on its
/// way to a crash.
const LONG_STEADY: u32 = 16;

/// From this sample on, a proof is also tried now and then without any sign that it will work.
const FIRST_UNPROMPTED_TRY: u64 = 512;

/// How hard to try a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// With short periods and compact objects, as nearly all ash has.
    Quick,
    /// Also with long periods, and with objects whose pieces lie apart. Failure is costly.
    Thorough,
}

/// Samples of a population, at even intervals.
#[derive(Default)]
pub(super) struct PopulationHistory {
    taken: u64,
    /// The latest samples, the newest first.
    samples: [u32; LONGEST],
    /// For each period from 1, how many samples in a row have equalled that of a period before.
    streaks: [u32; LONGEST],
    /// The highest sample so far.
    peak: u64,
    /// What the peak was when the number of samples was last a power of two.
    last_peak: u64,
    /// What the peak was at the power of two before that. A soup that is no higher now has stopped growing.
    old_peak: u64,
    /// No hint is followed before this sample, so that proofs that keep failing are tried ever less often.
    next_try: u64,
}

impl PopulationHistory {
    /// Takes a sample, and says whether to try a proof now. Any earlier try must have failed.
    #[inline(always)]
    pub fn read(&mut self, population: u64, is_asleep: bool, is_last: bool) -> Option<Effort> {
        self.taken += 1;
        self.peak = self.peak.max(population);
        let is_power_of_two = self.taken.is_power_of_two();
        if is_power_of_two {
            self.old_peak = self.last_peak;
            self.last_peak = self.peak;
        }
        let steady = self.steady_for(population as u32);
        let is_unprompted = is_last || (is_power_of_two && self.taken >= FIRST_UNPROMPTED_TRY);
        let is_prompted = self.taken >= self.next_try && (steady > 0 || is_asleep);
        if !is_unprompted && !is_prompted {
            return None;
        }
        self.next_try = self.taken + u64::from(steady.max(2));
        let is_likely = is_asleep || steady >= LONG_STEADY || (is_unprompted && population <= self.old_peak);
        Some(if is_likely { Effort::Thorough } else { Effort::Quick })
    }

    /// Adds a sample, and returns for how many the population has been periodic, or 0. The loop has no branches, so
    /// that all periods are checked in a few vector instructions.
    #[inline(always)]
    fn steady_for(&mut self, population: u32) -> u32 {
        let mut longest = 0;
        for ((streak, &earlier), index) in self.streaks.iter_mut().zip(&self.samples).zip(0..) {
            *streak = if earlier == population { streak.saturating_add(1) } else { 0 };
            longest = longest.max(if *streak >= index + MARGIN { *streak } else { 0 });
        }
        self.samples.copy_within(..LONGEST - 1, 1);
        self.samples[0] = population;
        longest
    }
}
