//! Golly's macrocell format: a tree of squares, a line each, children first.
//!
//! The two-state form draws leaves of 8x8 cells. The many-state form goes down to squares of 2x2,
//! whose four "children" are states.

use std::io::Write;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::detect::Located;
use super::draft::Draft;
use super::lines::Line;
use super::listing::{Spool, put_number};
use super::number::{self, MAX_FILE_BITS};
use super::{Document, notes};
use crate::error::{Error, Result};
use crate::geometry::{Point, Position};
use crate::pattern::Body;
use crate::pattern::quadtree::{LEAF_LEVEL, Leaf, Quadtree};
use crate::pattern::tree::{EMPTY, NodeId, Tree, distinct_squares};
use crate::rule::{State, split_suffix};
use crate::text::excerpt;

/// The top left cell of the root's south-east quarter. Golly's trees count y upwards.
const CENTER: Point = Point::new(0, 1);

const MOST_NODES: usize = 1 << 24;

pub(super) fn read(Located { preamble, mut lines, .. }: Located<'_>, draft: &mut Draft) -> Result<Body> {
    preamble.filled().for_each(|line| draft.add_note(line.text));
    let mut last_line = lines.next().map_or(1, |signature| signature.number);
    let mut reader = Reader::default();
    for line in lines.filled() {
        let outcome = if line.text.starts_with('#') {
            read_comment(line, draft)
        } else {
            last_line = line.number;
            reader.read_node(line, draft)
        };
        outcome.map_err(|error| error.at_line(line.number))?;
    }
    if reader.nodes.is_empty() {
        draft.warn(last_line, "no squares follow the header, so the pattern is empty");
    }
    reader.finish().map(Body::Tree).map_err(|error| error.at_line(last_line))
}

fn read_comment(line: Line<'_>, draft: &mut Draft) -> Result<()> {
    match line.text.split_at_checked(2) {
        Some(("#R", rule)) => draft.set_rule(rule, line.number)?,
        Some(("#G", generation)) => draft.generation = number::generation(generation)?,
        Some(("#F", rest)) if rest.starts_with("RAMES ") => {
            return Err(Error::input("this is a timeline of many frames; delete the timeline in Golly and save again"));
        }
        _ => draft.add_note(line.text),
    }
    Ok(())
}

/// A line of the file.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// In the tree; or, for a square smaller than its leaves, in `Reader::small_squares`.
    id: NodeId,
}

#[derive(Default)]
struct Reader {
    tree: Quadtree,
    nodes: Vec<Node>,
    /// The cells of squares of 2x2 and 4x4, row by row.
    small_squares: Vec<[State; 16]>,
}

impl Reader {
    fn read_node(&mut self, line: Line<'_>, draft: &mut Draft) -> Result<()> {
        if self.nodes.len() == MOST_NODES {
            return Err(Error::limit(format!("the tree has more than the limit of {MOST_NODES} squares")));
        }
        if line.text.starts_with(['.', '*', '$']) {
            self.nodes.push(Node { level: LEAF_LEVEL, id: self.tree.add_leaf(read_leaf(line.text)?) });
            return Ok(());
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
            draft.source.note_state(highest, line.number);
            self.add_small(std::array::from_fn(|n| quarters[n % 4] as State))
        } else {
            let mut children = [None; 4];
            for (child, number) in children.iter_mut().zip(quarters) {
                *child = self.child(number, level)?;
            }
            match level {
                2 => self.add_small(self.join(children, 2)),
                LEAF_LEVEL => self.tree.add_leaf(self.join(children, 4)),
                _ => self.tree.add_branch(level, children.map(|child| child.unwrap_or(EMPTY))),
            }
        };
        self.nodes.push(Node { level, id });
        Ok(())
    }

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

    fn add_small(&mut self, cells: [State; 16]) -> NodeId {
        self.small_squares.push(cells);
        (self.small_squares.len() - 1) as NodeId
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
        let Some((root, others)) = self.nodes.split_last() else { return Ok(self.tree) };
        if others.iter().any(|node| node.level >= root.level) {
            return Err(Error::input("the last square does not hold all the others, so the file seems cut short"));
        }
        let half = BigInt::from(1) << (root.level - 1);
        self.tree.corner = Position { x: -&half, y: -half }.plus(CENTER);
        self.tree.level = root.level.max(LEAF_LEVEL);
        self.tree.root = root.id;
        if root.level < LEAF_LEVEL {
            let (side, cells) = (1 << root.level, self.small_squares[root.id as usize]);
            let cell = |x, y| if x < side && y < side { cells[y * side + x] } else { 0 };
            self.tree.root = self.tree.add_leaf(std::array::from_fn(|n| cell(n % 8, n / 8)));
        }
        Ok(self.tree)
    }
}

fn read_leaf(text: &str) -> Result<Leaf> {
    let (mut leaf, mut x, mut y) = ([0; 64], 0, 0);
    for letter in text.chars() {
        match letter {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '…' => x += 3,
            '*' if x < 8 && y < 8 => (leaf[y * 8 + x], x) = (1, x + 1),
            '*' => return Err(Error::input("this leaf is larger than 8x8 cells")),
            _ => return Err(Error::input(format!("found {letter:?} in a leaf, which has only ., * and $"))),
        }
    }
    Ok(leaf)
}

fn five_numbers(text: &str) -> Option<[u64; 5]> {
    let (mut words, mut numbers) = (text.split_ascii_whitespace(), [0; 5]);
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

pub(super) fn write(document: &Document<'_>, out: &mut dyn Write) -> Result<()> {
    let tree = document.cells.tree(&CENTER.into());
    if u64::from(tree.level) > MAX_FILE_BITS {
        return Err(Error::limit(format!(
            "the cells lie too far out for a file, where the limit is 2^{MAX_FILE_BITS}"
        )));
    }
    writeln!(out, "[M2] (life)\n#R {}", document.rule)?;
    if !document.generation.is_zero() {
        writeln!(out, "#G {}", document.generation)?;
    }
    notes::write(document.notes, &notes::HASH_MARKS, out)?;
    let draws_leaves = document.states == 2 && !is_rule_file(document.rule);
    let mut writer = Writer { spool: Spool::new(out), lines: 0, small_squares: HashMap::new() };
    // Level by level, so that a file that is cut short anywhere lacks a single largest square.
    let mut below: HashMap<NodeId, u32> = HashMap::new();
    for (level, squares) in (LEAF_LEVEL..).zip(distinct_squares(&tree).into_iter().rev()) {
        let number = |id| match id {
            EMPTY if level < tree.level => 0,
            _ if level > LEAF_LEVEL => writer.branch(level, tree.children(id).map(|child| below[&child])),
            _ if draws_leaves => writer.drawn_leaf(tree.leaf(id)),
            _ => writer.small_square(tree.leaf(id), LEAF_LEVEL, 0),
        };
        below = squares.iter().copied().zip(squares.iter().copied().map(number)).collect();
    }
    Ok(writer.spool.finish()?)
}

/// Golly runs a `.rule` file in an algorithm that reads only the many-state form, even for two states.
fn is_rule_file(rule: &str) -> bool {
    let name = split_suffix(rule).0;
    !(name.contains(['/', ',']) || name.starts_with("MAP") || name.strip_prefix('W').is_some_and(number::is_digits))
}

/// Each method writes a square and returns its number.
struct Writer<'a> {
    spool: Spool<'a>,
    lines: u32,
    small_squares: HashMap<(u32, [u32; 4]), u32>,
}

impl Writer<'_> {
    fn branch(&mut self, level: u32, children: [u32; 4]) -> u32 {
        put_number(level.into(), &mut self.spool.text);
        for child in children {
            self.spool.text.push(b' ');
            put_number(child.into(), &mut self.spool.text);
        }
        self.end_line()
    }

    fn drawn_leaf(&mut self, leaf: &Leaf) -> u32 {
        let used = |cells: &[State]| cells.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
        for row in leaf.chunks(8).take(used(leaf).div_ceil(8)) {
            self.spool.text.extend(row[..used(row)].iter().map(|&state| if state == 0 { b'.' } else { b'*' }));
            self.spool.text.push(b'$');
        }
        self.end_line()
    }

    /// The part of a leaf that begins at index `corner`. A single cell's number is its state.
    fn small_square(&mut self, leaf: &Leaf, level: u32, corner: usize) -> u32 {
        if level == 0 {
            return leaf[corner].into();
        }
        let half = 1 << (level - 1);
        let children = [0, half, 8 * half, 9 * half].map(|offset| self.small_square(leaf, level - 1, corner + offset));
        if children == [0; 4] {
            return 0;
        }
        if let Some(&number) = self.small_squares.get(&(level, children)) {
            return number;
        }
        let number = self.branch(level, children);
        self.small_squares.insert((level, children), number);
        number
    }

    fn end_line(&mut self) -> u32 {
        self.spool.text.push(b'\n');
        if !self.spool.has_room() {
            self.spool.text.clear();
        }
        self.lines += 1;
        self.lines
    }
}
