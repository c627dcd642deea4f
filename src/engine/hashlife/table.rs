//! A set of nodes that several threads can add to at once.
//!
//! A node is a few words, and is known by its number. An open-addressed index finds it by the hash of
//! its *key*, which is all of its words but the last `EXTRA`. Nothing moves while the table is shared:
//! a thread that finds it full gives up, and the table grows before the next try.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use crate::base::{Reservation, Result};
use crate::engine::parallel::parallel_for;
use crate::kernel::{Arena, prefetch};
use crate::pattern::store::tree::{EMPTY, NodeId};

const MIN_SLOTS: usize = 1 << 10;
const MAX_NODES: usize = 1 << 30;
/// A thread takes this many numbers at a time, so that threads seldom write to the same cache line.
const RESERVED_AT_ONCE: usize = 64;

/// There is no room for another node.
pub(super) struct Full;

pub(super) struct NodeTable<const EXTRA: usize> {
    /// The nodes, one after another. Node 0 is the empty one, whose words are all 0, as are those of nodes that are
    /// reserved and not used yet. Every other node has a key that is not 0.
    words: Arena<u64>,
    /// The words in a node.
    width: usize,
    /// How many numbers have been reserved.
    count: AtomicUsize,
    /// The index. A free slot is 0. Any other has a node's number in its low bits, in as many as it takes to choose a
    /// slot. The bits above are those of the node's hash, so that a search seldom has to read a wrong node.
    slots: Arena<u32>,
}

impl<const EXTRA: usize> NodeTable<EXTRA> {
    pub fn new(key_words: usize) -> Result<Self> {
        let width = key_words + EXTRA;
        Ok(Self { words: Arena::new(width)?, width, count: 1.into(), slots: Arena::new(MIN_SLOTS)? })
    }

    #[inline]
    pub fn get(&self, number: NodeId) -> &[u64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    pub fn len(&self) -> usize {
        self.count.load(Relaxed)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.slots[..])
    }

    /// The memory that the nodes need, with their share of the index.
    pub fn bytes_needed(&self) -> usize {
        self.len() * (8 * self.width + 8)
    }

    /// How many entries the index takes before searches grow long.
    fn index_room(&self) -> usize {
        self.slots.len() / 16 * 9
    }

    fn capacity(&self) -> usize {
        self.index_room().min(self.words.len() / self.width)
    }

    pub fn is_full(&self) -> bool {
        self.len() >= self.capacity()
    }

    /// Makes room for more nodes if there is none, and adds what that takes to `memory`.
    pub fn grow(&mut self, memory: &mut Reservation, threads: usize) -> Result<(), Full> {
        let count = self.len();
        let node_bytes = 8 * self.width;
        if count >= MAX_NODES {
            return Err(Full);
        }
        if count >= self.index_room() {
            memory.resize(memory.bytes() + size_of_val(&self.slots[..]) as f64).or(Err(Full))?;
            self.reindex(threads).or(Err(Full))?;
        }
        if self.is_full() {
            let more = (count / 2 + 256).min(memory.budget().available() as usize / 4 / node_bytes);
            if more < 16 {
                return Err(Full);
            }
            memory.resize(memory.bytes() + (more * node_bytes) as f64).or(Err(Full))?;
            self.words.grow((count + more) * self.width).or(Err(Full))?;
        }
        Ok(())
    }

    /// Gives the index's memory back. [`NodeTable::compact`] makes a new one.
    pub fn drop_index(&mut self) -> Result<()> {
        self.slots = Arena::new(MIN_SLOTS)?;
        Ok(())
    }

    /// Keeps the nodes whose entry in `numbers` is not 0, in their order, and lets `adjust` change each.
    pub fn compact(&mut self, numbers: &[NodeId], adjust: impl FnMut(&mut [u64])) -> Result<()> {
        let mut count = 1;
        for old in (0..numbers.len()).filter(|&old| numbers[old] != 0) {
            self.words.copy_within(old * self.width..(old + 1) * self.width, count * self.width);
            count += 1;
        }
        self.count = count.into();
        self.words.shrink(count * self.width)?;
        self.words.chunks_exact_mut(self.width).for_each(adjust);
        self.reindex(1)
    }

    /// Makes an index with room to spare. The old index's memory is cleared and used again, since fresh pages from the
    /// system are much slower.
    fn reindex(&mut self, threads: usize) -> Result<()> {
        /// The nodes whose slots are prefetched together.
        const AT_ONCE: usize = 64;
        /// The nodes that a thread takes at a time.
        const PIECE: usize = 256 * AT_ONCE;
        let count = self.len();
        let old = self.slots.len();
        let width = self.width;
        self.slots.grow((count + count * 7 / 8).next_power_of_two())?;
        let mut workers = vec![Vec::new(); threads.min(count.div_ceil(PIECE))];
        parallel_for(&mut workers, self.slots[..old].chunks_mut(16 * PIECE), |_, slots| slots.fill(0));
        let is_alone = workers.len() == 1;
        let low_bits = self.slots.len() as u32 - 1;
        let slots = self.slots.as_atomics();
        let pieces = self.words[..count * width].chunks(PIECE * width).zip((0..).step_by(PIECE));
        parallel_for(&mut workers, pieces, |entries, (piece, mut number): (_, NodeId)| {
            for nodes in piece.chunks(AT_ONCE * width) {
                for key in nodes.chunks_exact(width).map(|node| &node[..width - EXTRA]) {
                    if !is_empty(key) {
                        let hash = hash(key);
                        prefetch(&slots[(hash & low_bits) as usize]);
                        entries.push((hash, hash & !low_bits | number));
                    }
                    number += 1;
                }
                for (mut at, entry) in entries.drain(..) {
                    while !fill(&slots[(at & low_bits) as usize], entry, is_alone) {
                        at = at.wrapping_add(1);
                    }
                }
            }
        });
        Ok(())
    }

    /// Lends the table to threads. `is_alone` promises that only one will add nodes, which then needs no locked
    /// instructions.
    pub fn share(&mut self, is_alone: bool) -> SharedTable<'_, EXTRA> {
        SharedTable {
            capacity: self.capacity(),
            low_bits: self.slots.len() as u32 - 1,
            words: self.words.as_atomics(),
            slots: self.slots.as_atomics(),
            count: &self.count,
            is_alone,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SharedTable<'a, const EXTRA: usize> {
    words: &'a [AtomicU64],
    slots: &'a [AtomicU32],
    /// The bits of a slot that hold a node's number.
    low_bits: u32,
    count: &'a AtomicUsize,
    capacity: usize,
    is_alone: bool,
}

/// What one thread keeps between its uses of a table. It must be dropped when the table is compacted, since that gives
/// its reserved numbers to other nodes.
#[derive(Default)]
pub(super) struct Inserter {
    reserved: Range<usize>,
    hashes: Vec<u32>,
}

impl<'a, const EXTRA: usize> SharedTable<'a, EXTRA> {
    /// A node's words. The caller gives the length of the keys, so that it can be a constant.
    #[inline(always)]
    pub fn get(&self, number: NodeId, key_words: usize) -> &'a [AtomicU64] {
        &self.words[number as usize * (key_words + EXTRA)..][..key_words + EXTRA]
    }

    /// Finds or adds the node for each key, and writes its number.
    ///
    /// Most of the time goes on waiting for memory, so all slots and then all nodes are asked for before any is read.
    #[inline(always)]
    pub fn intern_all(
        self,
        keys: impl Iterator<Item: AsRef<[u64]>> + Clone,
        numbers: &mut [NodeId],
        Inserter { reserved, hashes }: &mut Inserter,
    ) -> Result<(), Full> {
        // With this known, the compiler leaves out the bounds check for each slot.
        assert!(!self.slots.is_empty());
        hashes.resize(hashes.len().max(numbers.len()), 0);
        let hashes = &mut hashes[..numbers.len()];
        for (key_hash, key) in hashes.iter_mut().zip(keys.clone()) {
            *key_hash = hash(key.as_ref());
            prefetch(self.slot(*key_hash));
        }
        for ((guess, &hash), key) in numbers.iter_mut().zip(&*hashes).zip(keys.clone()) {
            *guess = self.guess(hash);
            let node = self.get(*guess, key.as_ref().len());
            prefetch(&node[0]);
            prefetch(&node[node.len() - 1]);
        }
        for ((guess, &hash), key) in numbers.iter_mut().zip(&*hashes).zip(keys) {
            if !self.has_key(*guess, key.as_ref()) {
                *guess = self.intern(key.as_ref(), hash, reserved)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn slot(&self, at: u32) -> &AtomicU32 {
        &self.slots[at as usize & (self.slots.len() - 1)]
    }

    /// The node that most likely has this hash, or 0. It looks at the first four slots without a branch, and takes the
    /// first whose high bits match.
    #[inline(always)]
    fn guess(&self, hash: u32) -> NodeId {
        let found = |offset: u32, otherwise| {
            let slot = self.slot(hash.wrapping_add(offset)).load(Acquire);
            std::hint::select_unpredictable(slot ^ hash <= self.low_bits, slot, otherwise)
        };
        found(0, found(1, found(2, found(3, 0)))) & self.low_bits
    }

    #[inline(always)]
    fn has_key(&self, number: NodeId, key: &[u64]) -> bool {
        self.get(number, key.len()).iter().zip(key).fold(0, |differ, (word, key)| differ | word.load(Relaxed) ^ key)
            == 0
    }

    /// Finds or adds one node, by searching slot after slot.
    #[inline(always)]
    fn intern(&self, key: &[u64], hash: u32, reserved: &mut Range<usize>) -> Result<NodeId, Full> {
        if is_empty(key) {
            return Ok(EMPTY);
        }
        let mut at = hash;
        loop {
            let slot = self.slot(at).load(Acquire);
            if slot == 0 {
                if let Some(number) = self.insert(key, hash, self.slot(at), reserved)? {
                    return Ok(number);
                }
            } else if slot ^ hash <= self.low_bits && self.has_key(slot & self.low_bits, key) {
                return Ok(slot & self.low_bits);
            } else {
                at = at.wrapping_add(1);
            }
        }
    }

    /// Puts a new node into a free slot, unless another thread fills that first.
    #[inline(always)]
    fn insert(
        &self,
        key: &[u64],
        hash: u32,
        slot: &AtomicU32,
        reserved: &mut Range<usize>,
    ) -> Result<Option<NodeId>, Full> {
        if reserved.start == reserved.end {
            *reserved = self.reserve()?;
        }
        let number = reserved.start as NodeId;
        let node = self.get(number, key.len());
        let entry = hash & !self.low_bits | number;
        node.iter().zip(key).for_each(|(word, &key)| word.store(key, Relaxed));
        if !fill(slot, entry, self.is_alone) {
            node.iter().for_each(|word| word.store(0, Relaxed));
            return Ok(None);
        }
        reserved.start += 1;
        Ok(Some(number))
    }

    /// Takes the next few numbers for this thread.
    #[cold]
    fn reserve(&self) -> Result<Range<usize>, Full> {
        let end = |start: usize| self.capacity.min(start + RESERVED_AT_ONCE);
        let start = self.count.fetch_update(Relaxed, Relaxed, |start| (start < self.capacity).then(|| end(start)));
        start.map(|start| start..end(start)).or(Err(Full))
    }
}

/// Fills a slot if it is free.
#[inline(always)]
fn fill(slot: &AtomicU32, entry: u32, is_alone: bool) -> bool {
    let is_free = slot.load(Relaxed) == 0;
    if is_free && is_alone {
        slot.store(entry, Relaxed);
    }
    is_free && (is_alone || slot.compare_exchange(0, entry, Release, Relaxed).is_ok())
}

#[inline(always)]
fn is_empty(key: &[u64]) -> bool {
    key.iter().fold(0, |all, word| all | word) == 0
}

#[inline(always)]
fn hash(key: &[u64]) -> u32 {
    key.as_chunks().0.iter().fold(0_u64, |hash, &[a, b]| {
        // The two halves of a 128-bit product are folded together, so that every bit of both words affects every bit of
        // the hash.
        let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
        hash.rotate_left(23).wrapping_add(product as u64 ^ (product >> 64) as u64)
    }) as u32
}
