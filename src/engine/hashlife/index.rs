//! Finding a square by the hash of its contents.

use crate::error::Result;
use crate::kernel::{Arena, prefetch};
use crate::pattern::tree::NodeId;

const FEWEST_SLOTS: usize = 1 << 10;

/// An open-addressed table. A slot has a hash above an id, or is 0. With the hash at hand, a search
/// reads no square but the right one, and growing reads none at all.
pub(super) struct Index {
    slots: Arena<u64>,
    /// How far a hash is shifted to give its first slot.
    shift: u32,
}

impl Index {
    pub fn with_room(entries: usize) -> Result<Self> {
        let slots = (2 * entries).next_power_of_two().max(FEWEST_SLOTS);
        Ok(Self { slots: Arena::new(slots)?, shift: 32 - slots.ilog2() })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// How many entries it takes before searches grow long.
    pub fn room(&self) -> usize {
        self.slots.len() / 4 * 3
    }

    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots[(hash >> self.shift) as usize]);
    }

    #[inline]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return None;
            }
            if (slot >> 32) as u32 == hash && is_wanted(slot as NodeId) {
                return Some(slot as NodeId);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Adds an id, which is not 0. There must be room.
    #[inline]
    pub fn insert(&mut self, hash: u32, id: NodeId) {
        let mut at = (hash >> self.shift) as usize;
        while self.slots[at] != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = u64::from(hash) << 32 | u64::from(id);
    }

    pub fn double(&mut self) -> Result<()> {
        let mut larger = Self::with_room(self.slots.len())?;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            larger.insert((slot >> 32) as u32, slot as NodeId);
        }
        *self = larger;
        Ok(())
    }
}
