//! Reading macrocell, from a whole text or from one piece of it after another.

use crate::base::geometry::{Point, Position};
use crate::base::text::excerpt;
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::lines::{Line, Lines, strip_keyword};
use crate::format::common::metadata::Metadata;
use crate::format::common::number::{self, MAX_FILE_BITS};
use crate::format::common::reader::{InputFormat, Located, Recognition, truncated};
use crate::pattern::store::tree::{EMPTY, LEAF_LEVEL, NodeId, Quadtree, Tree, node_id};
use crate::pattern::store::{Body, Cells, Raster};
use crate::rule::State;

pub(in crate::format) const SIGNATURE: &str = "[M2]";

pub(in crate::format) const FORMAT: InputFormat = InputFormat {
    name: "macrocell",
    extensions: &["mc"],
    doubtful_extensions: &[],
    recognition: Recognition::Signature { is_signature: |line| strip_keyword(line, SIGNATURE).is_some(), read },
};

/// The top left cell of the root's south-east quarter. It is not (0, 0), because Golly's trees count y upwards.
pub(super) const CENTER: Point = Point::new(0, 1);

/// A tree that takes no more memory than this is kept as a tree, however irregular it is.
const SMALL_TREE_BYTES: usize = 1 << 20;

fn read(Located { preamble, mut lines }: Located<'_>, metadata: &mut Metadata) -> Result<Body> {
    metadata.add_notes(preamble);
    let mut reader = Reader::new()?;
    reader.read_lines(&mut lines, metadata)?;
    reader.finish(metadata)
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

/// The square of one line of the file. There is one for every line, so it is packed.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Node {
    level: u16,
    /// The square's id in the tree. For a square smaller than a leaf, it is the index in `Reader::small_squares`.
    id: NodeId,
}

impl Node {
    fn new(level: u32, id: NodeId) -> Self {
        Self { level: level as u16, id }
    }

    fn level(self) -> u32 {
        self.level.into()
    }
}

/// The squares of the lines that have been read so far.
pub(in crate::format) struct Reader {
    tree: Quadtree,
    nodes: Buffer<Node>,
    /// The cells of squares of 2x2 and 4x4, row by row.
    small_squares: Buffer<[State; 16]>,
    /// The number of the last line that was no comment. It is `None` before the signature.
    last_line: Option<usize>,
}

impl Reader {
    pub fn new() -> Result<Self> {
        let budget = &Budget::process();
        let tree = Quadtree::new(budget)?;
        Ok(Self { tree, nodes: Buffer::new(budget), small_squares: Buffer::new(budget), last_line: None })
    }

    /// Reads some more lines. The very first must be the signature.
    pub fn read_lines(&mut self, lines: &mut Lines<'_>, metadata: &mut Metadata) -> Result<()> {
        for line in lines.filter(|line| !line.text.is_empty()) {
            let outcome = if line.text.starts_with('#') {
                read_comment(line, metadata)
            } else if self.last_line.replace(line.number).is_some() {
                self.read_node(line, metadata)
            } else {
                Ok(())
            };
            outcome.map_err(|error| error.at_line(line.number))?;
        }
        Ok(())
    }

    pub fn finish(self, metadata: &mut Metadata) -> Result<Body> {
        metadata.source.format = Some("mc");
        let last_line = self.last_line.unwrap_or(1);
        if self.nodes.is_empty() {
            metadata.warn(last_line, "no squares follow the header, so the pattern is empty");
        }
        let tree = self.into_tree().map_err(|error| error.at_line(last_line))?;
        Ok(smaller_raster(&tree).map_or(Body::Tree(tree), Body::Raster))
    }

    fn read_node(&mut self, line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
        if line.text.starts_with(['.', '*', '$']) {
            return self.nodes.push(Node::new(LEAF_LEVEL, self.tree.push_bits(read_leaf(line.text)?)?));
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
                LEAF_LEVEL => self.tree.push_states(&self.join(children, 4)),
                _ => self.tree.push_branch(children.map(|child| child.unwrap_or(EMPTY))),
            }
        }?;
        self.nodes.push(Node::new(level, id))
    }

    /// The square of the line with this number, as a quarter of a square of this level. `None` is an empty quarter.
    fn child(&self, number: u64, level: u32) -> Result<Option<NodeId>> {
        let Some(index) = number.checked_sub(1) else { return Ok(None) };
        match usize::try_from(index).ok().and_then(|index| self.nodes.get(index)) {
            Some(node) if node.level() == level - 1 => Ok(Some(node.id)),
            Some(node) => Err(Error::input(format!(
                "square {number} has level {}, so it cannot be a quarter of one with level {level}",
                node.level()
            ))),
            None => Err(Error::input(format!("square {number} is used, but only {} come before", self.nodes.len()))),
        }
    }

    fn add_small(&mut self, cells: [State; 16]) -> Result<NodeId> {
        self.small_squares.push(cells)?;
        node_id(self.small_squares.len() - 1)
    }

    /// The cells of a square whose quarters are small squares, `half` cells on a side.
    fn join<const CELLS: usize>(&self, quarters: [Option<NodeId>; 4], half: usize) -> [State; CELLS] {
        std::array::from_fn(|n| {
            let (x, y) = (n % (2 * half), n / (2 * half));
            let quarter = quarters[y / half * 2 + x / half];
            quarter.map_or(0, |id| self.small_squares[id as usize][y % half * half + x % half])
        })
    }

    fn into_tree(mut self) -> Result<Quadtree> {
        let Some((root, others)) = self.nodes.split_last() else {
            return Ok(self.tree.with_root(EMPTY, LEAF_LEVEL, Position::default()));
        };
        if others.iter().any(|node| node.level() >= root.level()) {
            return Err(truncated("the last square does not hold all the others, so the file seems cut short"));
        }
        let mut id = root.id;
        if root.level() < LEAF_LEVEL {
            // The tree has nothing smaller than a leaf, so the square becomes the top left corner of one.
            let side = 1 << root.level();
            let cells = self.small_squares[root.id as usize];
            let cell = |x, y| if x < side && y < side { cells[y * side + x] } else { 0 };
            id = self.tree.push_states(&std::array::from_fn(|n| cell(n % 8, n / 8)))?;
        }
        Ok(self.tree.with_root(id, root.level().max(LEAF_LEVEL), Position::from(CENTER).back_by(root.level() - 1)))
    }
}

/// The cells of a large tree as a raster, if that takes less memory and there is room to make it. A soup has no two
/// squares alike, and its tree is nearly twice the size of its board, which a resumed run would have to hold as well.
fn smaller_raster(tree: &Quadtree) -> Option<Raster> {
    if tree.bytes() <= SMALL_TREE_BYTES || !tree.has_two_states() {
        return None;
    }
    let window = tree.bounds()?.to_window()?;
    let is_smaller = Raster::row_bytes(window.width, 2) as f64 * (window.height as f64) < tree.bytes() as f64;
    is_smaller.then(|| Raster::copy(tree, &window, 2, &Budget::process()).ok())?
}

/// A byte for each row, in which the lowest bit is the leftmost cell.
fn read_leaf(text: &str) -> Result<u64> {
    let mut leaf = 0;
    let (mut x, mut y) = (0_usize, 0_usize);
    for letter in text.chars() {
        // `.` and `*` differ in one bit, and are tested together since a branch between them cannot be predicted.
        if u32::from(letter) | 4 == u32::from('.') && x < 8 && y < 8 {
            leaf |= u64::from(letter == '*') << (8 * y + x);
            x += 1;
            continue;
        }
        match letter {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '…' => x += 3,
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
