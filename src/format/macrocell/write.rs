//! Writing macrocell, in however little memory is left.
//!
//! The squares come to the [`Writer`] in tree order, each after its quarters. While memory lasts, it remembers them all
//! so that none is written twice, and it writes the leaves but holds the branches back, to write them level by level at
//! the end. The bytes then depend on the cells alone. Once memory runs short, it writes what it holds, and from then on
//! each square as it comes. It also forgets the squares whenever its tables are full, and so may write one again.
//!
//! In either order the root comes last and is alone at its level. A file that is cut short lacks such a last square, by
//! which the reader can tell. In tree order, as in Golly's own files, that fails for one cut at each level: the one
//! just after the level's first square.

use std::hash::Hash;
use std::io::Write;
use std::sync::LazyLock;

use super::read::{CENTER, SIGNATURE};
use crate::base::budget::Memo;
use crate::base::geometry::Position;
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::notes;
use crate::format::common::number::MAX_FILE_BITS;
use crate::format::common::writer::{Document, TextBuffer, put_number};
use crate::pattern::store::CellRun;
use crate::pattern::store::tree::{
    EMPTY, LEAF_LEVEL, Leaf, LeafStore, NodeId, NodeStore, build_in_order, node_id, root_level,
};

/// Writers work in this memory when a run has used up its budget. It is a part of the 24 MiB that the process may take
/// beyond the budget, and all writers share it.
static SPARE_MEMORY: LazyLock<Budget> = LazyLock::new(|| Budget::new(8 << 20));

/// The part of the memory that is left which a writer may take. Other threads of the job may need the rest.
const SHARE_OF_AVAILABLE: f64 = 0.75;

/// The part of a writer's memory in which it keeps its squares. The rest is for reading the cells.
const SHARE_FOR_SQUARES: f64 = 0.6;

/// The text of each row of a leaf, and its length. Dead cells at the end of a row are left out.
static ROWS: LazyLock<[([u8; 9], usize); 256]> = LazyLock::new(|| {
    std::array::from_fn(|row| {
        let cells = (usize::BITS - row.leading_zeros()) as usize;
        let mut text = std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
        text[cells] = b'$';
        (text, cells + 1)
    })
});

/// Writes a file whether or not the budget has any room left.
pub(in crate::format) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let budget = document.resources.budget();
    let room = budget.available() as f64 * SHARE_OF_AVAILABLE;
    let memory = if room > SPARE_MEMORY.limit() as f64 {
        budget.share(room / budget.limit() as f64)
    } else {
        SPARE_MEMORY.clone()
    };
    write_within(document, &memory, Repeats::Allowed, out)
}

/// Writes the bytes that depend on the cells alone, as a digest needs them, or fails for lack of memory.
pub(crate) fn write_canonical(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    write_within(document, document.resources.budget(), Repeats::Refused, out)
}

/// Whether a square may be written twice to save memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Repeats {
    Allowed,
    Refused,
}

fn write_within(document: &Document<'_>, memory: &Budget, repeats: Repeats, out: &mut dyn Write) -> Result<()> {
    let center = Position::from(CENTER);
    let bounds = document.cells.bounds();
    if bounds.as_ref().is_some_and(|bounds| u64::from(root_level(bounds, &center)) > MAX_FILE_BITS) {
        return Err(Error::limit(format!(
            "the cells lie too far out for a file, where the limit is 2^{MAX_FILE_BITS}"
        )));
    }
    writeln!(out, "{SIGNATURE} (life)\n#R {}", document.rule)?;
    if !document.generation.is_zero() {
        writeln!(out, "#G {}", document.generation)?;
    }
    notes::write(document.notes, &notes::HASH_PREFIXES, out)?;
    let Some(bounds) = bounds else {
        // An empty square shows that the file is whole.
        return Ok(writeln!(out, "{} 0 0 0 0", LEAF_LEVEL + 1)?);
    };
    let budget = if repeats == Repeats::Allowed { memory.share(SHARE_FOR_SQUARES) } else { memory.clone() };
    let mut writer = Writer {
        buffer: TextBuffer::new(document, out),
        is_multistate: document.traits.is_multistate,
        repeats,
        squares: 0,
        lines_written: 0,
        lines: Buffer::filled(&budget, 1.0, 0)?,
        held: Some(Vec::new()),
        known_leaves: Memo::new(&budget),
        known_branches: Memo::new(&budget),
        budget,
    };
    build_in_order(document.cells, &bounds, &center, &mut writer, memory)?;
    writer.write_held()?;
    writer.buffer.finish()
}

/// A branch that is not written yet.
#[derive(Clone, Copy)]
struct Branch {
    id: NodeId,
    quarters: [NodeId; 4],
}

/// A store that turns squares into lines. Their ids count the squares from 1, in the order in which they came.
struct Writer<'a> {
    buffer: TextBuffer<'a>,
    is_multistate: bool,
    repeats: Repeats,
    /// How many squares have been given an id.
    squares: usize,
    lines_written: u32,
    /// The number of each square's line, by its id, for the squares that came while branches were held back. Every later
    /// square is written at once, so its line's number is its id.
    lines: Buffer<u32>,
    /// The branches of each level, as long as they are held back.
    held: Option<Vec<Buffer<Branch>>>,
    /// The leaves of two states, in halves so that an entry needs no padding.
    known_leaves: Memo<[u32; 2], NodeId>,
    /// The squares that are written as five numbers.
    known_branches: Memo<(u32, [NodeId; 4]), NodeId>,
    budget: Budget,
}

impl Writer<'_> {
    /// The id for a new square of this level. If branches are still held back afterwards, there is room for it.
    fn new_id(&mut self, level: u32) -> Result<NodeId> {
        if let Some(held) = &mut self.held {
            while held.len() <= level as usize {
                held.push(Buffer::new(&self.budget));
            }
            if let Err(error) = held[level as usize].room_for(1).map(drop).and_then(|()| self.lines.push(0)) {
                self.run_short(error)?;
            }
        }
        self.squares += 1;
        node_id(self.squares)
    }

    fn remember<K: Copy + Eq + Hash>(
        &mut self,
        table: impl Fn(&mut Self) -> &mut Memo<K, NodeId>,
        key: K,
        id: NodeId,
    ) -> Result<NodeId> {
        if let Err(error) = table(self).insert(key, id) {
            self.run_short(error)?;
            table(self).clear();
        }
        Ok(id)
    }

    #[cold]
    fn run_short(&mut self, lack_of_memory: Error) -> Result<()> {
        if self.repeats == Repeats::Refused { Err(lack_of_memory) } else { self.write_held() }
    }

    /// Writes the branches that are held back, and holds no more.
    fn write_held(&mut self) -> Result<()> {
        for (level, branches) in (0..).zip(self.held.take().unwrap_or_default()) {
            branches.iter().try_for_each(|&branch| self.write_branch(level, branch))?;
        }
        Ok(())
    }

    fn write_branch(&mut self, level: u32, Branch { id, quarters }: Branch) -> Result<()> {
        put_number(level.into(), &mut self.buffer.text);
        for quarter in quarters {
            // At level 1, the quarters are the states of cells.
            let line = self.lines.get(quarter as usize).copied().filter(|_| level > 1);
            self.buffer.text.push(b' ');
            put_number(line.unwrap_or(quarter).into(), &mut self.buffer.text);
        }
        self.end_line(id)
    }

    fn end_line(&mut self, id: NodeId) -> Result<()> {
        self.buffer.text.push(b'\n');
        self.lines_written += 1;
        if let Some(line) = self.lines.get_mut(id as usize) {
            *line = self.lines_written;
        }
        self.buffer.flush_if_full()
    }

    /// Adds, in the form for many states, the part of a leaf whose top left cell has the index `corner`.
    fn add_part(&mut self, leaf: &Leaf, level: u32, corner: usize) -> Result<NodeId> {
        let half = 1 << (level - 1);
        let mut quarters = [EMPTY; 4];
        for (quarter, offset) in quarters.iter_mut().zip([0, half, 8 * half, 9 * half]) {
            *quarter = if level == 1 {
                leaf[corner + offset].into()
            } else {
                self.add_part(leaf, level - 1, corner + offset)?
            };
        }
        self.add_branch(level, quarters)
    }
}

impl NodeStore for Writer<'_> {
    fn leaf_level(&self) -> u32 {
        LEAF_LEVEL
    }

    fn add_leaf(&mut self, runs: &[CellRun]) -> Result<NodeId> {
        let start = |run: &CellRun| (8 * run.y + run.x) as usize;
        if self.takes_bits() {
            return self.add_bits(runs.iter().fold(0, |leaf, run| leaf | u64::MAX >> (64 - run.length) << start(run)));
        }
        let mut leaf = [0; 64];
        runs.iter().for_each(|run| leaf[start(run)..][..run.length as usize].fill(run.state));
        self.add_states(&leaf)
    }

    fn add_branch(&mut self, level: u32, quarters: [NodeId; 4]) -> Result<NodeId> {
        if quarters == [EMPTY; 4] {
            return Ok(EMPTY);
        }
        if let Some(id) = self.known_branches.get((level, quarters)) {
            return Ok(id);
        }
        let branch = Branch { id: self.new_id(level)?, quarters };
        match &mut self.held {
            Some(held) if level > LEAF_LEVEL => held[level as usize].push(branch)?,
            _ => self.write_branch(level, branch)?,
        }
        self.remember(|writer| &mut writer.known_branches, (level, quarters), branch.id)
    }
}

impl LeafStore for Writer<'_> {
    fn takes_bits(&self) -> bool {
        !self.is_multistate
    }

    fn add_bits(&mut self, leaf: u64) -> Result<NodeId> {
        if leaf == 0 {
            return Ok(EMPTY);
        }
        self.buffer.progress.add(leaf.count_ones().into())?;
        let halves = bytemuck::cast(leaf);
        if let Some(id) = self.known_leaves.get(halves) {
            return Ok(id);
        }
        let id = self.new_id(LEAF_LEVEL)?;
        let text = &mut self.buffer.text;
        // Empty rows at the end of a leaf are left out.
        for &row in &leaf.to_le_bytes()[..=leaf.ilog2() as usize / 8] {
            // Copying all nine bytes and taking some back is faster than a copy whose length varies.
            let (row_text, length) = &ROWS[usize::from(row)];
            let end = text.len() + length;
            text.extend_from_slice(row_text);
            text.truncate(end);
        }
        self.end_line(id)?;
        self.remember(|writer| &mut writer.known_leaves, halves, id)
    }

    fn add_states(&mut self, leaf: &Leaf) -> Result<NodeId> {
        let population = leaf.iter().filter(|&&state| state != 0).count();
        if population == 0 {
            return Ok(EMPTY);
        }
        self.buffer.progress.add(population as u64)?;
        self.add_part(leaf, LEAF_LEVEL, 0)
    }
}
