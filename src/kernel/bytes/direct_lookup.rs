//! Rules of few states and neighbours, by a table with an entry for every neighbourhood.
//!
//! The table starts empty, and the rule is asked about a neighbourhood when it first comes up. Entries are atomic, so
//! threads share the table without locks.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::rows::{BATCH, Rows};
use crate::kernel::vector::Isa;
use crate::rule::{Rule, State};

/// The most bits in an index. They allow four states on eight neighbours, or sixteen on four.
const INDEX_BITS: u32 = 20;

pub(super) struct DirectLookup {
    rule: Arc<dyn Rule>,
    /// The bits that one state takes in an index.
    state_bits: u32,
    /// The cell and then its neighbours, as a column and a row of its 3x3 square.
    places: Vec<[usize; 2]>,
    /// An entry is one more than the next state, or 0 until the rule has been asked. Its index is the states of
    /// `places` side by side, with the first in the highest bits.
    answers: Vec<AtomicU8>,
}

impl DirectLookup {
    /// `None` if the table would be too large.
    pub fn new(rule: &Arc<dyn Rule>) -> Option<Self> {
        let state_bits = rule.states().next_power_of_two().ilog2();
        let index_bits = state_bits as usize * (1 + rule.neighborhood().len());
        (rule.range() == 1 && index_bits <= INDEX_BITS as usize && rule.states() < 256).then(|| {
            let neighbors = rule.neighborhood().iter().map(|at| [(at.x + 1) as usize, (at.y + 1) as usize]);
            let answers = std::iter::repeat_with(AtomicU8::default).take(1 << INDEX_BITS).collect();
            Self { rule: rule.clone(), state_bits, places: [[1, 1]].into_iter().chain(neighbors).collect(), answers }
        })
    }

    pub fn step(&self, isa: Isa, window: &[State], next: Rows<'_>) {
        let mut indexes = [0; BATCH];
        let stride = next.width + 2;
        isa.vectorized(
            #[inline(always)]
            || {
                next.fill_in_batches(
                    #[inline(always)]
                    |cells, batch| {
                        let indexes = &mut indexes[..cells.len()];
                        let batch = &mut batch[..cells.len()];
                        self.find_indexes(&window[cells.start..], stride, indexes, batch);
                        self.look_up(indexes, batch);
                    },
                );
            },
        );
    }

    /// Works out the index of each cell's entry. As many states as fit are first joined in a byte of `digits`, because
    /// a vector holds four times as many bytes as indexes.
    #[inline(always)]
    fn find_indexes(&self, squares: &[State], stride: usize, indexes: &mut [u32], digits: &mut [u8]) {
        indexes.fill(0);
        for places in self.places.chunks(8 / self.state_bits as usize) {
            digits.fill(0);
            for &[x, y] in places {
                for (digit, state) in digits.iter_mut().zip(&squares[y * stride + x..]) {
                    *digit = digit.wrapping_shl(self.state_bits) | state;
                }
            }
            for (index, &digit) in indexes.iter_mut().zip(&*digits) {
                *index = *index << (self.state_bits * places.len() as u32) | u32::from(digit);
            }
        }
    }

    #[inline(always)]
    fn look_up(&self, indexes: &[u32], next: &mut [State]) {
        let answers = &self.answers[..1 << INDEX_BITS];
        for (next, &index) in next.iter_mut().zip(indexes) {
            *next = answers[index as usize % (1 << INDEX_BITS)].load(Relaxed);
        }
        // Unlike a search for a missing entry, which may stop anywhere, the fold is vectorised.
        if next.iter().fold(u8::MAX, |least, &entry| least.min(entry)) == 0 {
            for (next, &index) in next.iter_mut().zip(indexes).filter(|(next, _)| **next == 0) {
                *next = self.ask(index);
            }
        }
        next.iter_mut().for_each(|next| *next -= 1);
    }

    /// Fills an entry by asking the rule, and returns it.
    #[cold]
    fn ask(&self, index: u32) -> u8 {
        let state = |n: usize| (index >> (n as u32 * self.state_bits) & ((1 << self.state_bits) - 1)) as State;
        let states: Vec<State> = (0..self.places.len()).rev().map(state).collect();
        let entry = 1 + self.rule.next(states[0], &states[1..]).min((self.rule.states() - 1) as State);
        self.answers[index as usize].store(entry, Relaxed);
        entry
    }
}
