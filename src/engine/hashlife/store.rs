//! Every square that HashLife knows, each stored once.

use bytemuck::{Pod, Zeroable};

use super::index::Index;
use crate::error::{Error, Result};
use crate::kernel::Arena;
use crate::pattern::tree::{EMPTY, NodeId};

/// Set in the id of every leaf but the empty one.
const LEAF: NodeId = 1 << 31;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Branch {
    pub children: [NodeId; 4],
    /// The middle of the square after the step that `step` stands for; 0 is no step.
    pub future: NodeId,
    pub step: u32,
}

/// Why work on the store was broken off.
pub(super) enum Halt {
    Full,
    OutOfTime,
    /// The system would not give memory that the budget allows.
    Refused,
}

impl From<Error> for Halt {
    fn from(_: Error) -> Self {
        Self::Refused
    }
}

/// Squares of one kind, each `width` items long, numbered in the order they came. Square 0 is empty.
struct Shelf<T> {
    items: Arena<T>,
    width: usize,
    count: usize,
    /// The count at which the items or the index must grow.
    capacity: usize,
    index: Index,
}

impl<T: Pod> Shelf<T> {
    fn new(width: usize) -> Result<Self> {
        Ok(Self { items: Arena::new(width)?, width, count: 1, capacity: 1, index: Index::with_room(0)? })
    }

    #[inline]
    fn get(&self, number: usize) -> &[T] {
        &self.items[number * self.width..][..self.width]
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + self.index.bytes()
    }

    /// Makes room for more squares with at most `spare` more bytes.
    #[cold]
    fn grow(&mut self, spare: usize) -> Result<(), Halt> {
        if self.count >= self.index.room() {
            // Both tables exist for a moment.
            if 2 * self.index.bytes() > spare || self.count >= LEAF as usize / 2 {
                return Err(Halt::Full);
            }
            self.index.double()?;
        } else {
            let more = (self.count / 2 + 64).min(spare / 4 / (self.width * size_of::<T>()));
            if more < 16 {
                return Err(Halt::Full);
            }
            self.items.grow((self.count + more) * self.width)?;
        }
        self.capacity = self.index.room().min(self.items.len() / self.width);
        Ok(())
    }

    /// Keeps the squares whose new number is not 0. `adjust` may change each, and gives its hash.
    fn compact(&mut self, numbers: &[NodeId], mut adjust: impl FnMut(&mut [T]) -> u32) -> Result<()> {
        self.count = 1 + numbers.iter().filter(|&&number| number != 0).count();
        self.index = Index::with_room(self.count)?;
        for (old, &new) in numbers.iter().enumerate().filter(|(_, new)| **new != 0) {
            let start = new as usize * self.width;
            self.items.copy_within(old * self.width..(old + 1) * self.width, start);
            self.index.insert(adjust(&mut self.items[start..][..self.width]), new);
        }
        self.items.shrink(self.count * self.width)?;
        self.capacity = self.count;
        Ok(())
    }
}

pub(super) struct Store {
    branches: Shelf<Branch>,
    leaves: Shelf<u64>,
    pub budget: usize,
}

impl Store {
    pub fn new(leaf_words: usize, budget: usize) -> Result<Self> {
        Ok(Self { branches: Shelf::new(1)?, leaves: Shelf::new(leaf_words)?, budget })
    }

    /// The memory taken.
    pub fn bytes(&self) -> usize {
        self.branches.bytes() + self.leaves.bytes()
    }

    /// The memory that the squares need, with their share of the indexes.
    pub fn bytes_needed(&self) -> usize {
        self.branches.count * (size_of::<Branch>() + 16) + self.leaves.count * (8 * self.leaves.width + 16)
    }

    #[inline]
    pub fn branch(&self, id: NodeId) -> &Branch {
        &self.branches.items[id as usize]
    }

    /// The quarters of the middle half of the square that has these branches as its quarters.
    #[inline]
    pub fn inner_grandchildren(&self, quarters: [NodeId; 4]) -> [NodeId; 4] {
        std::array::from_fn(|n| self.branch(quarters[n]).children[3 - n])
    }

    #[inline]
    pub fn remember(&mut self, id: NodeId, step: u32, future: NodeId) {
        let branch = &mut self.branches.items[id as usize];
        (branch.step, branch.future) = (step, future);
    }

    #[inline]
    pub fn leaf(&self, id: NodeId) -> &[u64] {
        self.leaves.get((id & !LEAF) as usize)
    }

    #[inline]
    pub fn join(&mut self, children: [NodeId; 4]) -> Result<NodeId, Halt> {
        self.join_hashed(children, hash_children(children))
    }

    /// Joins several squares, waiting for the memory once and not for each.
    #[inline]
    pub fn join_all<const N: usize>(&mut self, squares: [[NodeId; 4]; N]) -> Result<[NodeId; N], Halt> {
        let mut hashes_then_ids = [0; N];
        for (hash, children) in hashes_then_ids.iter_mut().zip(squares) {
            *hash = hash_children(children);
            self.branches.index.prefetch(*hash);
        }
        for (entry, children) in hashes_then_ids.iter_mut().zip(squares) {
            *entry = self.join_hashed(children, *entry)?;
        }
        Ok(hashes_then_ids)
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: [NodeId; 4], hash: u32) -> Result<NodeId, Halt> {
        if children == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        if let Some(id) = self.branches.index.find(hash, |id| self.branch(id).children == children) {
            return Ok(id);
        }
        while self.branches.count == self.branches.capacity {
            self.branches.grow(self.budget.saturating_sub(self.bytes()))?;
        }
        let id = self.branches.count as NodeId;
        self.branches.items[id as usize] = Branch { children, future: EMPTY, step: 0 };
        self.branches.index.insert(hash, id);
        self.branches.count += 1;
        Ok(id)
    }

    #[inline]
    pub fn add_leaf(&mut self, cells: &[u64]) -> Result<NodeId, Halt> {
        if cells.iter().fold(0, |all, word| all | word) == 0 {
            return Ok(EMPTY);
        }
        let hash = hash_words(cells);
        let is_same = |id| self.leaf(id).iter().zip(cells).fold(0, |differ, (a, b)| differ | a ^ b) == 0;
        if let Some(number) = self.leaves.index.find(hash, is_same) {
            return Ok(number | LEAF);
        }
        while self.leaves.count == self.leaves.capacity {
            self.leaves.grow(self.budget.saturating_sub(self.bytes()))?;
        }
        let number = self.leaves.count;
        self.leaves.items[number * cells.len()..][..cells.len()].copy_from_slice(cells);
        self.leaves.index.insert(hash, number as NodeId);
        self.leaves.count += 1;
        Ok(number as NodeId | LEAF)
    }

    /// Drops all that `root` does not need, and returns its new id. With `futures`, what is known
    /// about the future of the remaining squares stays too.
    pub fn collect(&mut self, root: NodeId, futures: bool) -> Result<NodeId> {
        // The new numbers take the place of the indexes.
        (self.branches.index, self.leaves.index) = (Index::with_room(0)?, Index::with_room(0)?);
        let mut numbers = [vec![0; self.branches.count], vec![0; self.leaves.count]];
        let place = |id: NodeId| (usize::from(id & LEAF != 0), (id & !LEAF) as usize);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let (shelf, number) = place(id);
            if id != EMPTY && std::mem::replace(&mut numbers[shelf][number], 1) == 0 && id & LEAF == 0 {
                pending.extend(self.branch(id).children);
                pending.extend(futures.then_some(self.branch(id).future));
            }
        }
        for shelf in &mut numbers {
            shelf.iter_mut().filter(|kept| **kept != 0).zip(1..).for_each(|(kept, number)| *kept = number);
        }
        let renumber = |id: NodeId| match numbers[place(id).0][place(id).1] {
            0 => EMPTY,
            number => number | id & LEAF,
        };
        self.leaves.compact(&numbers[1], |cells| hash_words(cells))?;
        self.branches.compact(&numbers[0], |branch| {
            let Branch { children, future, step } = branch[0];
            let is_known = future == EMPTY || renumber(future) != EMPTY;
            branch[0] =
                Branch { children: children.map(renumber), future: renumber(future), step: step * u32::from(is_known) };
            hash_children(branch[0].children)
        })?;
        Ok(renumber(root))
    }
}

/// The two halves of a product, folded together: every bit of both factors counts in the top bits.
#[inline]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn hash_children(children: [NodeId; 4]) -> u32 {
    let [north, south]: [u64; 2] = bytemuck::cast(children);
    (mix(north, south) >> 32) as u32
}

#[inline]
fn hash_words(words: &[u64]) -> u32 {
    let pairs = words.as_chunks::<2>().0.iter();
    let folded = pairs.fold(0_u64, |hash, &[a, b]| hash.rotate_left(23).wrapping_add(mix(a, b)));
    (mix(folded, 0) >> 32) as u32
}
