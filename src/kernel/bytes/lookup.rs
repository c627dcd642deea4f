//! The method of last resort, which runs any rule by asking it.
//!
//! At range 1 the answers are kept in a cache, so that a common neighbourhood is asked about only once. At a larger
//! range, the rule is asked about every cell.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::rows::Rows;
use crate::rule::{MOORE, Rule, State};

/// The cache has 2^17 entries. An entry's other fields take 17 bits too, which leaves just enough for the rest of a
/// hash.
const INDEX_BITS: u32 = 17;

pub(super) struct Lookup {
    rule: Arc<dyn Rule>,
    range: usize,
    last_state: State,
    /// At range 1, a *key* is the states of the eight cells around, a byte each. This mask keeps those that are
    /// neighbours under the rule.
    relevant: u64,
    /// From its highest bit down, an entry has the 47 bits of the hashed key that are not its index, a bit that marks
    /// it as filled, the cell's state, and its next state. Entries are whole words, so threads can share them without
    /// locks.
    answers: Vec<AtomicU64>,
}

impl Lookup {
    pub fn new(rule: Arc<dyn Rule>) -> Self {
        let range = rule.range() as usize;
        let entries = if range == 1 { 1 << INDEX_BITS } else { 0 };
        let byte = |n: usize| if rule.neighborhood().contains(&MOORE[n]) { u8::MAX } else { 0 };
        Self {
            range,
            last_state: (rule.states() - 1) as State,
            relevant: u64::from_le_bytes(std::array::from_fn(byte)),
            answers: std::iter::repeat_with(AtomicU64::default).take(entries).collect(),
            rule,
        }
    }

    pub fn step(&self, window: &[State], Rows { states, width, stride: next_stride, .. }: Rows<'_>) {
        let stride = width + 2 * self.range;
        for (y, next) in states.chunks_mut(next_stride).map(|row| &mut row[..width]).enumerate() {
            let rows = &window[y * stride..][..(2 * self.range + 1) * stride];
            if self.range == 1 { self.step_row_cached(rows, next) } else { self.step_row_direct(rows, next) }
        }
    }

    fn step_row_cached(&self, rows: &[State], next: &mut [State]) {
        let stride = next.len() + 2;
        let (north, middle, south) = (&rows[..stride], &rows[stride..][..stride], &rows[2 * stride..][..stride]);
        // Three cells of each row slide through the low bytes of a word.
        let start = |row: &[State]| u64::from(row[0]) << 8 | u64::from(row[1]) << 16;
        let mut triples = [start(north), start(middle), start(south)];
        for (x, next) in next.iter_mut().enumerate() {
            let slide = |triple: u64, row: &[State]| triple >> 8 | u64::from(row[x + 2]) << 16;
            triples = [slide(triples[0], north), slide(triples[1], middle), slide(triples[2], south)];
            let [above, beside, below] = triples;
            let key = above | (beside & 0xff) << 24 | (beside >> 16) << 32 | below << 40;
            *next = self.cached_next((beside >> 8) as State, key & self.relevant);
        }
    }

    /// `key` has the eight cells around, in reading order.
    #[inline]
    fn cached_next(&self, cell: State, key: u64) -> State {
        // For a given cell, no two keys have the same hash, since an `xor` and a multiplication by an odd number can be
        // undone. So if the index and the entry agree with the hash, the key is the same.
        let hash = (key ^ u64::from(cell).wrapping_mul(0x2545_f491_4f6c_dd1d)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &self.answers[(hash >> (64 - INDEX_BITS)) as usize];
        let question = hash << INDEX_BITS | 1 << 16 | u64::from(cell) << 8;
        // If the entry is for this question, only the answer is left.
        let known = entry.load(Ordering::Relaxed) ^ question;
        if known <= 0xff {
            return known as State;
        }
        let state = self.ask(cell, key);
        entry.store(question | u64::from(state), Ordering::Relaxed);
        state
    }

    #[cold]
    fn ask(&self, cell: State, key: u64) -> State {
        let state_at = |offset| MOORE.iter().position(|at| at == offset).map_or(cell, |n| key.to_le_bytes()[n]);
        let neighbors: Vec<State> = self.rule.neighborhood().iter().map(state_at).collect();
        self.rule.next(cell, &neighbors).min(self.last_state)
    }

    fn step_row_direct(&self, rows: &[State], next: &mut [State]) {
        let stride = next.len() + 2 * self.range;
        let mut neighbors = Vec::new();
        for (x, next) in next.iter_mut().enumerate() {
            let center = (self.range * stride + self.range + x) as i64;
            neighbors.clear();
            neighbors.extend(
                self.rule.neighborhood().iter().map(|at| rows[(center + at.y * stride as i64 + at.x) as usize]),
            );
            *next = self.rule.next(rows[center as usize], &neighbors).min(self.last_state);
        }
    }
}
