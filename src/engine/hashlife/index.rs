//! Finding a square by the hash of its contents.

use crate::error::Result;
use crate::kernel::{Arena, prefetch};
use crate::pattern::tree::NodeId;

const FEWEST_SLOTS: usize = 1 << 10;

/// An open-addressed table. A slot is 0, or has a square's number in as many low bits as it takes
/// to choose a slot. The bits above are those of the hash, so that a search seldom reads a wrong square.
pub(super) struct Index {
    slots: Arena<u32>,
    low_bits: u32,
}

impl Index {
    pub fn new() -> Result<Self> {
        Ok(Self { slots: Arena::new(FEWEST_SLOTS)?, low_bits: FEWEST_SLOTS as u32 - 1 })
    }

    /// Empties the index, and makes room for more than `entries`. Its memory is used again, since
    /// fresh memory is much slower to come by.
    pub fn reset(&mut self, entries: usize) -> Result<()> {
        let old = self.slots.len();
        self.slots.grow((entries + entries * 7 / 8).next_power_of_two())?;
        self.slots[..old].fill(0);
        self.low_bits = (self.slots.len() - 1) as u32;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// How many entries it takes before searches grow long.
    pub fn room(&self) -> usize {
        self.slots.len() / 16 * 9
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots[(hash & self.low_bits) as usize]);
    }

    /// The square that most likely has this hash, or 0.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> NodeId {
        let slot = |offset: u32| self.slots[(hash.wrapping_add(offset) & self.low_bits) as usize];
        let found =
            |slot: u32, otherwise| std::hint::select_unpredictable(slot ^ hash <= self.low_bits, slot, otherwise);
        found(slot(0), found(slot(1), found(slot(2), found(slot(3), 0)))) & self.low_bits
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let mut at = hash & self.low_bits;
        loop {
            let slot = self.slots[at as usize];
            if slot == 0 {
                return None;
            }
            if slot ^ hash <= self.low_bits && is_wanted(slot & self.low_bits) {
                return Some(slot & self.low_bits);
            }
            at = (at + 1) & self.low_bits;
        }
    }

    /// Adds a number, which is not 0. There must be room.
    #[inline(always)]
    pub fn insert(&mut self, hash: u32, number: NodeId) {
        let mut at = hash & self.low_bits;
        while self.slots[at as usize] != 0 {
            at = (at + 1) & self.low_bits;
        }
        self.slots[at as usize] = hash & !self.low_bits | number;
    }
}
