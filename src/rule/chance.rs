//! Chance in a rule: cells that miss their update, and cells that flip.
//!
//! This file defines the random numbers, and `kernel::chance` computes the same ones for whole vectors of cells. They are
//! part of the promise that a seed keeps its cells, so nothing here may ever change.
//!
//! Each word of 64 cells in a row has an SFC64 generator of its own, and each output of that has one more binary digit of
//! the random number of each of the 64 cells. SFC64 only adds and shifts, which every instruction set does quickly.
//!
//! Its state comes from a tree of SplitMix64 generators, in which each output seeds a generator on the next level. A path
//! through the tree names the seed, the event, the board, the generation, the row and the word. So no cell's number depends
//! on another's having been drawn, and any thread or rank can work out those of its own cells.

use std::fmt::{self, Display};

use super::Rule;
use crate::base::{Count, Error, Result};

/// What SplitMix64 adds to its state for each output.
pub(crate) const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
/// The rounds in which SplitMix64 scrambles its state. Each is an `xor` with the state shifted right, and then a
/// multiplication.
pub(crate) const ROUNDS: [(u32, u64); 2] = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)];
/// The shift of the `xor` that follows the rounds.
pub(crate) const LAST_SHIFT: u32 = 31;

/// The shifts with which SFC64 makes its three words of state: to the right, to the left, and a rotation to the left.
pub(crate) const SFC_SHIFTS: [u32; 3] = [11, 3, 24];

/// The threshold of an event that always happens.
const CERTAIN: u128 = 1 << 64;

/// Output number `index`, counted from 0, of the SplitMix64 generator that has this seed.
#[inline]
fn split_mix(seed: u64, index: u64) -> u64 {
    let mut state = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(GAMMA));
    for (shift, factor) in ROUNDS {
        state = (state ^ state >> shift).wrapping_mul(factor);
    }
    state ^ state >> LAST_SHIFT
}

/// The outputs of the SFC64 generator that starts with these words of state, and with its counter at 1.
fn sfc(state: [u64; 3]) -> impl Iterator<Item = u64> {
    let [right, left, rotation] = SFC_SHIFTS;
    (1..).scan(state, move |state, counter| {
        let [a, b, c] = *state;
        let output = a.wrapping_add(b).wrapping_add(counter);
        *state = [b ^ b >> right, c.wrapping_add(c << left), c.rotate_left(rotation).wrapping_add(output)];
        Some(output)
    })
}

/// The chances that a run was given, and the seed that they are drawn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chance {
    /// The chance that a cell takes its next state. Otherwise it keeps the one that it has.
    pub synchrony: Option<f64>,
    /// The chance that a cell flips after a generation.
    pub noise: Option<f64>,
    pub seed: u64,
}

impl Chance {
    /// The name and the value of each chance that was given.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, f64)> + use<> {
        let both = [("synchrony", self.synchrony), ("noise", self.noise)];
        both.into_iter().filter_map(|(name, chance)| Some((name, chance?)))
    }

    /// Refuses a number that is no chance, and noise under a rule whose cells have no single other state to flip to.
    pub fn check(&self, rule: &dyn Rule) -> Result<()> {
        if let Some((name, chance)) = self.given().find(|(_, chance)| !(0.0..=1.0).contains(chance)) {
            return Err(Error::usage(format!("{name} is a chance from 0 to 1, not {chance}")));
        }
        if self.noise.is_some() && rule.states() != 2 {
            let name = rule.name();
            return Err(Error::usage(format!(
                "noise flips cells between two states, but {name} has {}",
                rule.states()
            )));
        }
        Ok(())
    }

    /// Whether the chances can change any cell. A synchrony of 1 and a noise of 0 leave the rule as it is.
    pub fn has_effect(&self) -> bool {
        self.draws(0, 0).next().is_some()
    }

    /// The events that can change cells in the step that starts at `generation`, in the order in which they act.
    /// `board` is the board's place in a batch, and 0 for a board on its own.
    pub fn draws(&self, board: u64, generation: u64) -> impl Iterator<Item = Draw> + use<> {
        let seed = self.seed;
        let update = self.synchrony.filter(|chance| *chance < 1.0).map(|chance| (Event::Update, chance));
        let flip = self.noise.filter(|chance| *chance > 0.0).map(|chance| (Event::Flip, chance));
        update.into_iter().chain(flip).map(move |(event, chance)| Draw {
            event,
            threshold: (chance * CERTAIN as f64).ceil() as u128,
            key: [seed, event as u64, board, generation].into_iter().fold(0, split_mix),
        })
    }

    /// The number that a generation has in the tree of random numbers: its lowest 64 bits.
    pub fn generation_number(generation: &Count) -> u64 {
        generation.0.iter_u64_digits().next().unwrap_or(0)
    }
}

/// The chances as outputs record them beside the seed: `synchrony 0.9, noise 1e-7`.
impl Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chances: Vec<_> = self.given().map(|(name, chance)| format!("{name} {chance:?}")).collect();
        f.write_str(&chances.join(", "))
    }
}

/// What can happen to a cell by chance. The numbers are steps of a path through the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// The cell takes the state that the rule gives it.
    Update = 0,
    /// The cell changes from dead to alive, or back.
    Flip = 1,
}

/// The random numbers for one event, in one generation of one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    pub event: Event,
    /// The event happens to a cell whose random number, of 64 bits, is below this.
    pub threshold: u128,
    key: u64,
}

impl Draw {
    /// The seed of the SplitMix64 generator for a row, counted from the top of the board.
    #[inline]
    pub fn row_key(&self, row: u64) -> u64 {
        split_mix(self.key, row)
    }

    /// Whether the event happens to the cell in this column and row, counted from the board's top left.
    pub fn happens_at(&self, column: u64, row: u64) -> bool {
        let state = [0, 1, 2].map(|n| split_mix(self.row_key(row), 3 * (column / 64) + n));
        let number = sfc(state).take(64).fold(0, |number, digits| number << 1 | digits >> (column % 64) & 1);
        u128::from(number) < self.threshold
    }
}
