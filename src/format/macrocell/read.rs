//! Reading macrocell files.

use super::CENTER;
use crate::base::geometry::Position;
use crate::base::text::excerpt;
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::lines::{Line, Located};
use crate::format::common::metadata::Metadata;
use crate::format::common::number::{self, MAX_FILE_BITS};
use crate::pattern::store::Body;
use crate::pattern::store::tree::{EMPTY, LEAF_LEVEL, Leaf, NodeId, NodeStore, Quadtree, QuadtreeBuilder};
use crate::rule::State;

const MAX_NODES: usize = 1 << 24;

pub(in crate::format) fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    preamble.non_empty().for_each(|line| metadata.add_note(line.text));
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

/// A line of the file.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    /// In the tree; or, for a square smaller than its leaves, in `Reader::small_squares`.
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
            return Err(Error::input("the last square does not hold all the others, so the file seems cut short"));
        }
        let mut id = root.id;
        if root.level < LEAF_LEVEL {
            let (side, cells) = (1 << root.level, self.small_squares[root.id as usize]);
            let cell = |x, y| if x < side && y < side { cells[y * side + x] } else { 0 };
            id = self.tree.add_states(&std::array::from_fn(|n| cell(n % 8, n / 8)))?;
        }
        Ok(self.tree.finish(id, root.level.max(LEAF_LEVEL), Position::from(CENTER).back_by(root.level - 1)))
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
