//! Golly's macrocell format, which stores a quadtree and so holds patterns of any size.
//!
//! Each line is a square, and the lines are numbered from 1. A line such as `4 1 0 0 2` is a square of level 4, which
//! is 2^4 cells on a side. Its quarters, in reading order, are the squares of the lines 1, 0, 0 and 2, where 0 stands
//! for an empty one. A square comes after its quarters, so the last line is the whole pattern.
//!
//! For two states, the smallest squares are leaves of 8x8 cells, drawn as in `.*$..*$***$`. For more states, the lines
//! go down to level 1, whose four "quarters" are the states of its cells.

use std::io::Write;

use super::common::lines::{Line, strip_keyword};
use super::common::metadata::Metadata;
use super::common::notes;
use super::common::number::{self, MAX_FILE_BITS};
use super::common::reader::{InputFormat, Located, Recognition, truncated};
use super::common::writer::{Document, TextBuffer, put_number};
use crate::base::budget::Memo;
use crate::base::geometry::{Point, Position};
use crate::base::text::excerpt;
use crate::base::{Budget, Buffer, Error, Result};
use crate::pattern::store::Body;
use crate::pattern::store::tree::{
    EMPTY, LEAF_LEVEL, Leaf, NodeId, NodeStore, Quadtree, QuadtreeBuilder, Tree, to_quadtree,
};
use crate::rule::State;

pub(super) const FORMAT: InputFormat = InputFormat {
    name: "macrocell",
    extensions: &["mc"],
    doubtful_extensions: &[],
    recognition: Recognition::Signature { is_signature: |line| strip_keyword(line, "[M2]").is_some(), read },
};

/// The top left cell of the root's south-east quarter. It is not (0, 0), because Golly's trees count y upwards.
const CENTER: Point = Point::new(0, 1);

const MAX_NODES: usize = 1 << 24;

fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.add_notes(preamble);
    let mut last_line = lines.next().map_or(1, |signature| signature.number);
    let budget = Budget::process();
    let mut reader = Reader {
        tree: QuadtreeBuilder::new(&budget)?,
        nodes: Buffer::new(&budget),
        small_squares: Buffer::new(&budget),
    };
    for line in lines.non_empty() {
        let outcome = if line.text.starts_with('#') {
            read_comment(line, metadata)
        } else {
            last_line = line.number;
            reader.read_node(line, metadata)
        };
        outcome.map_err(|error| error.at_line(line.number))?;
    }
    if reader.nodes.is_empty() {
        metadata.warn(last_line, "no squares follow the header, so the pattern is empty");
    }
    reader.finish().map(Body::Tree).map_err(|error| error.at_line(last_line))
}

fn read_comment(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    match line.text.split_at_checked(2) {
        Some(("#R", rule)) => metadata.set_rule(rule, line.number)?,
        Some(("#G", generation)) => metadata.generation = number::generation(generation)?,
        Some(("#F", rest)) if rest.starts_with("RAMES ") => {
            return Err(Error::input("this is a timeline of many frames; delete the timeline in Golly and save again"));
        }
        _ => metadata.add_note(line.text),
    }
    Ok(())
}

/// The square of one line of the file.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// The square's id in the tree. For a square smaller than a leaf, it is the index in `Reader::small_squares`.
    id: NodeId,
}

struct Reader {
    tree: QuadtreeBuilder,
    nodes: Buffer<Node>,
    /// The cells of squares of 2x2 and 4x4, row by row.
    small_squares: Buffer<[State; 16]>,
}

impl Reader {
    fn read_node(&mut self, line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
        if self.nodes.len() == MAX_NODES {
            return Err(Error::limit(format!("the tree has more than the limit of {MAX_NODES} squares")));
        }
        if line.text.starts_with(['.', '*', '$']) {
            return self.nodes.push(Node { level: LEAF_LEVEL, id: self.tree.add_states(&read_leaf(line.text)?)? });
        }
        let [level, quarters @ ..] = five_numbers(line.text).ok_or_else(|| {
            Error::input(format!("found {} where a leaf or five whole numbers should be", excerpt(line.text)))
        })?;
        if !(1..=MAX_FILE_BITS).contains(&level) {
            return Err(Error::limit(format!("a square's level is {level}, but the limits are 1 and {MAX_FILE_BITS}")));
        }
        let level = level as u32;
        let id = if level == 1 {
            let highest = quarters.into_iter().max().unwrap_or(0);
            let highest =
                State::try_from(highest).map_err(|_| Error::input(format!("state {highest} is above 255")))?;
            metadata.source.note_state(highest, line.number);
            self.add_small(std::array::from_fn(|n| quarters[n % 4] as State))
        } else {
            let mut children = [None; 4];
            for (child, number) in children.iter_mut().zip(quarters) {
                *child = self.child(number, level)?;
            }
            match level {
                2 => self.add_small(self.join(children, 2)),
                LEAF_LEVEL => self.tree.add_states(&self.join(children, 4)),
                _ => self.tree.add_branch(level, children.map(|child| child.unwrap_or(EMPTY))),
            }
        }?;
        self.nodes.push(Node { level, id })
    }

    /// The square of the line with this number, as a quarter of a square of this level. `None` is an empty quarter.
    fn child(&self, number: u64, level: u32) -> Result<Option<NodeId>> {
        let Some(index) = number.checked_sub(1) else { return Ok(None) };
        match usize::try_from(index).ok().and_then(|index| self.nodes.get(index)) {
            Some(node) if node.level == level - 1 => Ok(Some(node.id)),
            Some(node) => Err(Error::input(format!(
                "square {number} has level {}, so it cannot be a quarter of one with level {level}",
                node.level
            ))),
            None => Err(Error::input(format!("square {number} is used, but only {} come before", self.nodes.len()))),
        }
    }

    fn add_small(&mut self, cells: [State; 16]) -> Result<NodeId> {
        self.small_squares.push(cells)?;
        Ok((self.small_squares.len() - 1) as NodeId)
    }

    /// The cells of a square whose quarters are small squares, `half` cells on a side.
    fn join<const CELLS: usize>(&self, quarters: [Option<NodeId>; 4], half: usize) -> [State; CELLS] {
        std::array::from_fn(|n| {
            let (x, y) = (n % (2 * half), n / (2 * half));
            let quarter = quarters[y / half * 2 + x / half];
            quarter.map_or(0, |id| self.small_squares[id as usize][y % half * half + x % half])
        })
    }

    fn finish(mut self) -> Result<Quadtree> {
        let Some((root, others)) = self.nodes.split_last() else {
            return Ok(self.tree.finish(EMPTY, LEAF_LEVEL, Position::default()));
        };
        if others.iter().any(|node| node.level >= root.level) {
            return Err(truncated("the last square does not hold all the others, so the file seems cut short"));
        }
        let mut id = root.id;
        if root.level < LEAF_LEVEL {
            // The tree has nothing smaller than a leaf, so the square becomes the top left corner of one.
            let side = 1 << root.level;
            let cells = self.small_squares[root.id as usize];
            let cell = |x, y| if x < side && y < side { cells[y * side + x] } else { 0 };
            id = self.tree.add_states(&std::array::from_fn(|n| cell(n % 8, n / 8)))?;
        }
        Ok(self.tree.finish(id, root.level.max(LEAF_LEVEL), Position::from(CENTER).back_by(root.level - 1)))
    }
}

fn read_leaf(text: &str) -> Result<Leaf> {
    let mut leaf = [0; 64];
    let (mut x, mut y) = (0, 0);
    for letter in text.chars() {
        match letter {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '…' => x += 3,
            '*' if x < 8 && y < 8 => {
                leaf[y * 8 + x] = 1;
                x += 1;
            }
            '*' => return Err(Error::input("this leaf is larger than 8x8 cells")),
            _ => return Err(Error::input(format!("found {letter:?} in a leaf, which has only ., * and $"))),
        }
    }
    Ok(leaf)
}

fn five_numbers(text: &str) -> Option<[u64; 5]> {
    let mut words = text.split_ascii_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

/// Writes the squares level by level, the smallest first.
///
/// A file that is cut short anywhere then has several squares of its highest level, by which the reader can tell.
/// Within a level, the squares come in the order of their first place in the tree, so that the bytes depend on the
/// cells alone.
pub(super) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let budget = document.budget;
    let tree = to_quadtree(document.cells, &CENTER.into(), budget)?;
    if u64::from(tree.root().1) > MAX_FILE_BITS {
        return Err(Error::limit(format!(
            "the cells lie too far out for a file, where the limit is 2^{MAX_FILE_BITS}"
        )));
    }
    // The number of the line of each leaf and of each branch, by its id. It stays 0 for an empty square.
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

/// Leaves and branches have separate ids, and so separate tables. This is 0 for a leaf's level and 1 for any other.
fn kind(level: u32) -> usize {
    usize::from(level > LEAF_LEVEL)
}

/// For each level from the root down, its distinct squares that are not empty. Each is marked with a 1 in `seen`.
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
    /// How many squares are written.
    lines: u32,
    /// The line of each square smaller than a leaf, by its level and the lines of its quarters.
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

    /// Each row has a bit for each cell, the leftmost lowest. Dead cells at the end of a row or the leaf are left out.
    fn drawn_leaf(&mut self, rows: [u64; 8]) -> Result<u32> {
        for row in &rows[..rows.iter().rposition(|row| *row != 0).map_or(0, |last| last + 1)] {
            let cells = (0..u64::BITS - row.leading_zeros()).map(|x| if row >> x & 1 == 0 { b'.' } else { b'*' });
            self.buffer.text.extend(cells.chain([b'$']));
        }
        self.end_line()
    }

    /// Writes, in the form for many states, the part of a leaf whose top left cell has the index `corner`.
    /// A single cell has no line, and its state is returned in place of one.
    fn small_square(&mut self, leaf: &Leaf, level: u32, corner: usize) -> Result<u32> {
        if level == 0 {
            return Ok(leaf[corner].into());
        }
        let half = 1 << (level - 1);
        let mut children = [0; 4];
        for (child, offset) in children.iter_mut().zip([0, half, 8 * half, 9 * half]) {
            *child = self.small_square(leaf, level - 1, corner + offset)?;
        }
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(line) = self.small_squares.get((level, children)) {
            return Ok(line);
        }
        let line = self.branch(level, children)?;
        // The tree has each whole leaf only once, so there is no need to remember those.
        if level == LEAF_LEVEL { Ok(line) } else { self.small_squares.insert((level, children), line) }
    }

    fn end_line(&mut self) -> Result<u32> {
        self.buffer.text.push(b'\n');
        self.lines += 1;
        self.buffer.flush_if_full().map(|()| self.lines)
    }
}
