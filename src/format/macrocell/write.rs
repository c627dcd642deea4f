//! Writing macrocell files.
//!
//! Squares are written level by level, so that a file that is cut short anywhere lacks a single
//! largest square. Within a level they come in the order of their first place in the tree, so that
//! the bytes depend on the cells alone.

use std::io::Write;

use super::CENTER;
use crate::base::budget::Memo;
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::notes;
use crate::format::common::number::MAX_FILE_BITS;
use crate::format::common::writer::{Document, TextBuffer, put_number};
use crate::pattern::store::tree::{EMPTY, LEAF_LEVEL, Leaf, NodeId, Quadtree, Tree, to_quadtree};

pub(in crate::format) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let budget = document.budget;
    let tree = to_quadtree(document.cells, &CENTER.into(), budget)?;
    if u64::from(tree.root().1) > MAX_FILE_BITS {
        return Err(Error::limit(format!(
            "the cells lie too far out for a file, where the limit is 2^{MAX_FILE_BITS}"
        )));
    }
    // The line of each leaf and of each branch.
    let [leaves, branches] = tree.node_counts().map(|count| Buffer::filled(budget, count as f64, 0));
    let mut lines = [leaves?, branches?];
    let levels = squares_by_level(&tree, &mut lines, budget)?;

    writeln!(out, "[M2] (life)\n#R {}", document.rule)?;
    if !document.generation.is_zero() {
        writeln!(out, "#G {}", document.generation)?;
    }
    notes::write(document.notes, &notes::HASH_PREFIXES, out)?;
    let mut writer = Writer { buffer: TextBuffer::new(out), lines: 0, small_squares: Memo::new(budget) };
    for (level, squares) in (LEAF_LEVEL..).zip(levels.iter().rev()) {
        for &id in squares.iter() {
            lines[kind(level)][id as usize] = match level {
                LEAF_LEVEL if document.traits.is_multistate => writer.small_square(&tree.leaf(id), LEAF_LEVEL, 0),
                LEAF_LEVEL => writer.drawn_leaf(std::array::from_fn(|y| tree.leaf_row(id, y))),
                _ => writer.branch(level, tree.children(id).map(|child| lines[kind(level - 1)][child as usize])),
            }?;
        }
    }
    writer.buffer.finish()
}

/// 0 for a leaf and 1 for a branch.
fn kind(level: u32) -> usize {
    usize::from(level > LEAF_LEVEL)
}

/// The distinct squares with life of each level, from the root down. Each is marked in `seen`.
fn squares_by_level(tree: &Quadtree, seen: &mut [Buffer<u32>; 2], budget: &Budget) -> Result<Vec<Buffer<NodeId>>> {
    let (root, root_level) = tree.root();
    let mut levels = vec![Buffer::filled(budget, 1.0, root)?];
    for level in (LEAF_LEVEL..root_level).rev() {
        let mut below = Buffer::new(budget);
        for child in levels[levels.len() - 1].iter().flat_map(|&branch| tree.children(branch)) {
            if child != EMPTY && std::mem::replace(&mut seen[kind(level)][child as usize], 1) == 0 {
                below.push(child)?;
            }
        }
        levels.push(below);
    }
    Ok(levels)
}

/// Each method writes a square and returns the number of its line.
struct Writer<'a> {
    buffer: TextBuffer<'a>,
    lines: u32,
    small_squares: Memo<(u32, [u32; 4]), u32>,
}

impl Writer<'_> {
    fn branch(&mut self, level: u32, children: [u32; 4]) -> Result<u32> {
        put_number(level.into(), &mut self.buffer.text);
        for child in children {
            self.buffer.text.push(b' ');
            put_number(child.into(), &mut self.buffer.text);
        }
        self.end_line()
    }

    fn drawn_leaf(&mut self, rows: [u64; 8]) -> Result<u32> {
        for row in &rows[..rows.iter().rposition(|row| *row != 0).map_or(0, |last| last + 1)] {
            let cells = (0..u64::BITS - row.leading_zeros()).map(|x| if row >> x & 1 == 0 { b'.' } else { b'*' });
            self.buffer.text.extend(cells.chain([b'$']));
        }
        self.end_line()
    }

    /// The part of a leaf that begins at index `corner`. A single cell's number is its state.
    fn small_square(&mut self, leaf: &Leaf, level: u32, corner: usize) -> Result<u32> {
        if level == 0 {
            return Ok(leaf[corner].into());
        }
        let (half, mut children) = (1 << (level - 1), [0; 4]);
        for (child, offset) in children.iter_mut().zip([0, half, 8 * half, 9 * half]) {
            *child = self.small_square(leaf, level - 1, corner + offset)?;
        }
        if let Some(line) = if children == [0; 4] { Some(0) } else { self.small_squares.get((level, children)) } {
            return Ok(line);
        }
        let line = self.branch(level, children)?;
        // Whole leaves are distinct already.
        if level == LEAF_LEVEL { Ok(line) } else { self.small_squares.insert((level, children), line) }
    }

    fn end_line(&mut self) -> Result<u32> {
        self.buffer.text.push(b'\n');
        self.lines += 1;
        self.buffer.flush_if_full().map(|()| self.lines)
    }
}
