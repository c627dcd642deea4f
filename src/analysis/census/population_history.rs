//! Judging from a soup's population when to try to prove that it is ash.

/// The longest period that is noticed, in samples.
const LONGEST: usize = 32;

/// How many samples beyond one period must agree before it is unlikely to be chance.
const MARGIN: u32 = 3;

/// After this many periodic samples, it is more than a spaceship on its way to a crash.
const LONG_STEADY: u32 = 16;

/// From this sample on, a proof is also tried now and then without any sign that it will work.
const FIRST_UNPROMPTED_TRY: u64 = 512;

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    /// Also with long periods, and with objects whose pieces lie apart. Failure is costly.
    Thorough,
}

/// Samples of a population, at even intervals.
#[derive(Default)]
pub(super) struct PopulationHistory {
    taken: u64,
    /// The newest first.
    samples: [u32; LONGEST],
    /// For each period from 1, how many samples in a row have equalled that of a period before.
    streaks: [u32; LONGEST],
    /// The highest sample up to the last power of two but one, up to the last, and up to now.
    peaks: [u64; 3],
    next_try: u64,
}

impl PopulationHistory {
    /// Takes a sample, and says whether to try a proof now. Any earlier try must have failed.
    #[inline(always)]
    pub fn read(&mut self, population: u64, is_asleep: bool, is_last: bool) -> Option<Effort> {
        self.taken += 1;
        self.peaks[2] = self.peaks[2].max(population);
        let is_power_of_two = self.taken.is_power_of_two();
        if is_power_of_two {
            self.peaks.copy_within(1.., 0);
        }
        let steady = self.steady_for(population as u32);
        let is_unprompted = is_last || (is_power_of_two && self.taken >= FIRST_UNPROMPTED_TRY);
        if !is_unprompted && (self.taken < self.next_try || (steady == 0 && !is_asleep)) {
            return None;
        }
        self.next_try = self.taken + u64::from(steady.max(2));
        let is_likely = is_asleep || steady >= LONG_STEADY || (is_unprompted && population <= self.peaks[0]);
        Some(if is_likely { Effort::Thorough } else { Effort::Quick })
    }

    /// For how many samples the population has been periodic, or 0.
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
