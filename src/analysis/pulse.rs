//! Noticing that a population has become periodic, which is a hint and no proof.

/// The longest period that is noticed, in readings.
const LONGEST: usize = 32;

/// How many readings beyond one period must agree before it is unlikely to be chance.
const MARGIN: u32 = 3;

/// The latest readings of a population.
#[derive(Default)]
pub(super) struct Pulse {
    /// The newest first.
    readings: [u32; LONGEST],
    /// For each period from 1, how many readings in a row have equalled that of a period before.
    streaks: [u32; LONGEST],
}

impl Pulse {
    /// Takes a reading, and returns for how many the population has been periodic, or 0.
    pub fn steady_for(&mut self, population: u64) -> u64 {
        let (population, mut longest) = (population as u32, 0);
        for (index, (streak, &earlier)) in self.streaks.iter_mut().zip(&self.readings).enumerate() {
            *streak = if earlier == population { streak.saturating_add(1) } else { 0 };
            longest = longest.max(if *streak >= index as u32 + MARGIN { *streak } else { 0 });
        }
        self.readings.copy_within(..LONGEST - 1, 1);
        self.readings[0] = population;
        longest.into()
    }
}
