//! Every square that HashLife knows, each stored once.
//!
//! A *leaf* is a small square of cells. A *branch* is the ids of four squares of half its side, and the last answer
//! that was worked out about it. Each kind has a table of its own. Between steps the [`Store`] can grow and drop nodes,
//! and during a step each thread reaches it through [`Nodes`].

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use super::table::{Full, Inserter, NodeTable, SharedTable};
use crate::base::{Budget, Error, Reservation, Result};
use crate::kernel::{Packing, prefetch};
use crate::pattern::store::CellRun;
use crate::pattern::store::tree::{EMPTY, NodeId, NodeStore};

/// This bit is set in the id of every leaf, except the empty one.
const LEAF: NodeId = 1 << 31;

/// An id that no square has. A branch with this as a child is not a square, but a pair of layers; see `streams`.
pub(super) const PAIR: NodeId = LEAF;

/// The words that hold a branch's children. Its [`Answer`] follows them.
const CHILD_WORDS: usize = 2;

/// The last thing that was worked out about a branch.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Answer {
    /// The number of what was asked, or 0 if nothing has been.
    pub question: u32,
    pub result: NodeId,
}

impl Answer {
    /// A thread is working the result out.
    const CLAIMED: Self = Self { question: u32::MAX, result: EMPTY };
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Branch {
    children: [NodeId; 4],
    answer: Answer,
}

/// What a collection keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// Only the squares that the root is made of.
    Squares,
    /// Their results too, which spares working those out again.
    SquaresAndResults,
}

pub(super) struct Store {
    branches: NodeTable<1>,
    leaves: NodeTable<0>,
    packing: Packing,
    memory: Reservation,
    /// One for each thread.
    locals: Vec<Local>,
}

#[derive(Default)]
struct Local {
    branches: Inserter,
    leaves: Inserter,
    ids: Vec<NodeId>,
}

impl Store {
    pub fn new(packing: Packing, budget: &Budget) -> Result<Self> {
        let branches = NodeTable::new(CHILD_WORDS)?;
        let leaves = NodeTable::new(packing.words())?;
        Ok(Self { branches, leaves, packing, memory: budget.reservation(), locals: Vec::new() })
    }

    /// The most memory that the store could take now.
    pub fn room(&self) -> usize {
        (self.memory.bytes() as usize).saturating_add(self.memory.budget().available() as usize)
    }

    /// The error for a pattern that does not fit.
    pub fn full(&self) -> Error {
        self.memory.budget().refusal(0, "the pattern")
    }

    pub fn bytes_needed(&self) -> usize {
        self.branches.bytes_needed() + self.leaves.bytes_needed()
    }

    #[inline]
    fn branch(&self, id: NodeId) -> &Branch {
        &cast_slice(self.branches.get(id))[0]
    }

    #[inline]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.branch(id).children
    }

    #[inline]
    pub fn leaf(&self, id: NodeId) -> &[u64] {
        self.leaves.get(id & !LEAF)
    }

    /// Gives each of this many threads its access to the nodes.
    pub fn share(&mut self, threads: usize) -> impl Iterator<Item = Nodes<'_>> {
        self.locals.resize_with(self.locals.len().max(threads), Local::default);
        let branches = self.branches.share(threads == 1);
        let leaves = self.leaves.share(threads == 1);
        let leaf_words = self.packing.words();
        self.locals[..threads].iter_mut().map(move |local| Nodes { branches, leaves, leaf_words, local })
    }

    /// Makes room after a thread found a table full. Fails if there is no memory for that, or if neither table is full,
    /// which means that something else ran out of memory.
    pub fn grow(&mut self, threads: usize) -> Result<(), Full> {
        if !self.branches.is_full() && !self.leaves.is_full() {
            return Err(Full);
        }
        self.branches.grow(&mut self.memory, threads)?;
        self.leaves.grow(&mut self.memory, threads)
    }

    /// Does some work on this thread. Whenever it finds a table full, the table grows and the work starts again.
    pub fn with_room<R>(&mut self, mut work: impl FnMut(&mut Nodes<'_>) -> Result<R, Full>) -> Result<R, Full> {
        loop {
            if let Some(done) = self.share(1).find_map(|mut nodes| work(&mut nodes).ok()) {
                return Ok(done);
            }
            self.grow(1)?;
        }
    }

    /// Drops all the nodes that `root` does not need, and returns its new id.
    pub fn collect(&mut self, root: NodeId, keep: Keep) -> Result<NodeId> {
        // The indexes must be made anew anyway, and dropping them first frees memory for the new numbers.
        self.branches.drop_index()?;
        self.leaves.drop_index()?;
        self.locals.clear();
        // For the branches and for the leaves, each node's new number. It is 0 for a node that is dropped, and at first
        // 1 for all the others.
        let mut numbers = [vec![0; self.branches.len()], vec![0; self.leaves.len()]];
        let place = |id: NodeId| (usize::from(id & LEAF != 0), (id & !LEAF) as usize);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let (table, number) = place(id);
            if number == 0 || numbers[table][number] != 0 {
                continue;
            }
            numbers[table][number] = 1;
            if id & LEAF == 0 {
                pending.extend(self.children(id));
                if keep == Keep::SquaresAndResults {
                    pending.push(self.branch(id).answer.result);
                }
            }
        }
        for table in &mut numbers {
            for (kept, number) in table.iter_mut().filter(|kept| **kept != 0).zip(1..) {
                *kept = number;
            }
        }
        let renumber = |id: NodeId| numbers[place(id).0][place(id).1] | id & LEAF;
        self.leaves.compact(&numbers[1], |_| {})?;
        self.branches.compact(&numbers[0], |words| {
            let Branch { children, answer } = &mut cast_slice_mut(words)[0];
            let is_kept = answer.result == EMPTY || renumber(answer.result) & !LEAF != 0;
            *children = children.map(renumber);
            *answer = if is_kept { Answer { result: renumber(answer.result), ..*answer } } else { Answer::default() };
        })?;
        // The reservation never grows here, so this cannot fail. The tables could exceed it only by their smallest
        // indexes, which the budget does not count.
        _ = self.memory.resize(((self.branches.bytes() + self.leaves.bytes()) as f64).min(self.memory.bytes()));
        Ok(renumber(root))
    }
}

impl NodeStore for Store {
    fn leaf_level(&self) -> u32 {
        self.packing.side.ilog2()
    }

    fn add_leaf(&mut self, runs: &[CellRun]) -> Result<NodeId> {
        let mut leaf = vec![0; self.packing.words()];
        let mut ids = Vec::new();
        for run in runs {
            self.packing.fill(&mut leaf, run.x as usize, run.y as usize, run.length as usize, run.state);
        }
        self.with_room(|nodes| nodes.add_leaves(&leaf, &mut ids)).map_err(|Full| self.full())?;
        Ok(ids[0])
    }

    fn add_branch(&mut self, _level: u32, children: [NodeId; 4]) -> Result<NodeId> {
        self.with_room(|nodes| nodes.join(children)).map_err(|Full| self.full())
    }
}

/// One thread's access to the nodes, which other threads may be adding to.
pub(super) struct Nodes<'a> {
    branches: SharedTable<'a, 1>,
    leaves: SharedTable<'a, 0>,
    leaf_words: usize,
    local: &'a mut Local,
}

impl Nodes<'_> {
    #[inline(always)]
    pub fn children(&self, id: NodeId) -> [NodeId; 4] {
        let words = self.branches.get(id, CHILD_WORDS);
        cast([words[0].load(Relaxed), words[1].load(Relaxed)])
    }

    /// The quarters of the middle half of the square that has these branches as its quarters.
    #[inline(always)]
    pub fn inner_grandchildren(&self, quarters: [NodeId; 4]) -> [NodeId; 4] {
        std::array::from_fn(|n| self.children(quarters[n])[3 - n])
    }

    #[inline(always)]
    fn answer_word(&self, id: NodeId) -> &AtomicU64 {
        &self.branches.get(id, CHILD_WORDS)[CHILD_WORDS]
    }

    #[inline(always)]
    pub fn answer(&self, id: NodeId) -> Answer {
        cast(self.answer_word(id).load(Acquire))
    }

    /// Lists the branches that are not empty and have no answer to the question.
    #[inline(never)]
    pub fn list_unanswered(&self, branches: &[NodeId], question: u32, unanswered: &mut Vec<NodeId>) {
        unanswered.resize(branches.len(), EMPTY);
        let list = &mut unanswered[..];
        let mut count = 0;
        for &id in branches {
            // Every branch is written, and only some are counted. An `if` here would be mispredicted too often.
            list[count] = id;
            count += usize::from((self.answer(id).question != question) & (id != EMPTY));
        }
        unanswered.truncate(count);
    }

    #[inline(always)]
    pub fn remember(&self, id: NodeId, answer: Answer) {
        self.answer_word(id).store(cast(answer), Release);
    }

    /// Tells the other threads that this one will answer the question. Returns false if it has been answered or claimed
    /// already.
    #[inline(always)]
    pub fn claim(&self, id: NodeId, question: u32) -> bool {
        let answer = self.answer(id);
        answer.question != question
            && answer != Answer::CLAIMED
            && self.answer_word(id).compare_exchange(cast(answer), cast(Answer::CLAIMED), Relaxed, Relaxed).is_ok()
    }

    #[inline(always)]
    pub fn prefetch_branch(&self, id: NodeId) {
        prefetch(&self.branches.get(id, CHILD_WORDS)[0]);
    }

    /// Replaces `words` with those of the leaves, one after another.
    #[inline]
    pub fn read_leaves(&self, ids: &[NodeId], words: &mut Vec<u64>) {
        let leaves = || ids.iter().map(|id| self.leaves.get(id & !LEAF, self.leaf_words));
        leaves().flat_map(|leaf| leaf.iter().step_by(8)).for_each(prefetch);
        words.clear();
        leaves().for_each(|leaf| words.extend(leaf.iter().map(|word| word.load(Relaxed))));
    }

    /// The square that has these four quarters.
    pub fn join(&mut self, children: [NodeId; 4]) -> Result<NodeId, Full> {
        let key = cast::<_, [u64; CHILD_WORDS]>(children);
        let mut id = [EMPTY];
        self.branches.intern_all([key].into_iter(), &mut id, &mut self.local.branches).map(|()| id[0])
    }

    /// Replaces each four quarters in a list with the square that they make.
    pub fn join_all(&mut self, list: &mut Vec<NodeId>) -> Result<(), Full> {
        let Local { branches, ids, .. } = self.local;
        let keys = list.as_chunks::<4>().0.iter().map(|&children| cast::<_, [u64; CHILD_WORDS]>(children));
        ids.resize(keys.len(), EMPTY);
        self.branches.intern_all(keys, ids, branches)?;
        std::mem::swap(list, ids);
        Ok(())
    }

    /// Adds leaves that lie one after another, and replaces `ids` with theirs.
    pub fn add_leaves(&mut self, words: &[u64], ids: &mut Vec<NodeId>) -> Result<(), Full> {
        ids.resize(words.len() / self.leaf_words, EMPTY);
        self.leaves.intern_all(words.chunks_exact(self.leaf_words), ids, &mut self.local.leaves)?;
        ids.iter_mut().for_each(|id| *id |= if *id == EMPTY { 0 } else { LEAF });
        Ok(())
    }
}
