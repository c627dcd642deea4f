//! Collections that draw on a budget, and fail where the standard ones would abort.

use std::fmt::{self, Debug};
use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, DerefMut};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::refused_by_system;
use crate::base::{Budget, Reservation, Result};

/// A vector whose capacity is reserved from a budget.
pub(crate) struct Buffer<T> {
    items: Vec<T>,
    memory: Reservation,
}

impl<T> Buffer<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), memory: budget.reservation() }
    }

    /// This many copies of an item. The length is a float for the same reason as a [`Reservation`]'s.
    pub fn filled(budget: &Budget, length: f64, item: T) -> Result<Self>
    where
        T: Clone,
    {
        let mut buffer = Self::new(budget);
        buffer.grow_to(length as usize)?;
        buffer.items.resize(length as usize, item);
        Ok(buffer)
    }

    /// Makes room for this many more items, and gives the vector to add them to.
    #[inline]
    pub fn room_for(&mut self, more: usize) -> Result<&mut Vec<T>> {
        if self.items.capacity() - self.items.len() < more {
            // Doubling could leave half of the budget idle. Growing by a quarter still keeps the copying cheap.
            self.grow_to(self.items.len().saturating_add(more.max(self.items.len() / 4 + 64)))?;
        }
        Ok(&mut self.items)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.room_for(1).map(|items| items.push(item))
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Gives back the room that was kept for more items.
    pub fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        _ = self.memory.resize(size_of_val(&self.items[..]) as f64);
    }

    /// Removes this many items from the start.
    pub fn remove_first(&mut self, count: usize) {
        self.items.drain(..count);
    }

    /// The items, which then no longer count against the budget.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    #[cold]
    fn grow_to(&mut self, capacity: usize) -> Result<()> {
        let bytes = capacity as f64 * size_of::<T>() as f64;
        self.memory.resize(bytes)?;
        self.items.try_reserve_exact(capacity - self.items.len()).map_err(|_| refused_by_system(bytes))
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: Debug> Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

/// A hash table that draws on a budget. The caller hashes and compares, so an entry can be a mere index to its key.
pub(crate) struct HashBuffer<T> {
    table: HashTable<T>,
    memory: Reservation,
}

impl<T: Copy> HashBuffer<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { table: HashTable::new(), memory: budget.reservation() }
    }

    pub fn find(&self, hash: u64, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.table.find(hash, is_wanted).copied()
    }

    /// Adds an entry that is not there yet.
    pub fn insert(&mut self, hash: u64, entry: T, hash_of: impl Fn(&T) -> u64) -> Result<()> {
        if self.table.len() == self.table.capacity() {
            // The old table lives until the new one, of twice its size, is filled.
            self.memory.resize(3.0 * self.table.allocation_size() as f64)?;
            self.table.try_reserve(1, &hash_of).map_err(|_| refused_by_system(self.memory.bytes()))?;
            self.memory.resize(self.table.allocation_size() as f64)?;
        }
        self.table.insert_unique(hash, entry, hash_of);
        Ok(())
    }
}

/// A map of results that were worked out before.
pub(crate) struct Memo<K, V> {
    entries: HashBuffer<(K, V)>,
    hasher: RandomState,
}

impl<K: Copy + Eq + Hash, V: Copy> Memo<K, V> {
    pub fn new(budget: &Budget) -> Self {
        Self { entries: HashBuffer::new(budget), hasher: RandomState::default() }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.entries.find(self.hasher.hash_one(key), |entry| entry.0 == key).map(|(_, value)| value)
    }

    /// Forgets every result, and keeps the memory for new ones.
    pub fn clear(&mut self) {
        self.entries.table.clear();
    }

    /// Adds a key that is not there yet, and returns its value.
    pub fn insert(&mut self, key: K, value: V) -> Result<V> {
        let hash = |entry: &(K, V)| self.hasher.hash_one(entry.0);
        self.entries.insert(hash(&(key, value)), (key, value), hash).map(|()| value)
    }
}
