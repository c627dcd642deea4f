//! Ways through a tree: to the squares that hold life, along a leaf's row, and down every quarter without recursion.

use num_bigint::BigInt;

use super::{EMPTY, NodeId, Tree};
use crate::base::geometry::{Bounds, Point, Position};
use crate::pattern::store::{CellRun, bit_runs, set_bit_indices};

pub(super) fn leaf_population(tree: &impl Tree, leaf: NodeId) -> u64 {
    (0..1 << tree.leaf_level()).map(|y| u64::from(tree.leaf_row(leaf, y).count_ones())).sum()
}

/// The squares of one level that hold life and overlap `area`, with their corners.
pub(super) fn squares_over(tree: &impl Tree, area: &Bounds, level: u32) -> Vec<(NodeId, Position)> {
    let (root, root_level) = tree.root();
    let start = &area.corner;
    let end = area.end();
    let mut squares = vec![(root, tree.corner().clone())];
    for current in (level..=root_level).rev() {
        let side = BigInt::from(1) << current;
        squares.retain(|(node, at)| {
            *node != EMPTY && at.x < end.x && at.y < end.y && &at.x + &side > start.x && &at.y + &side > start.y
        });
        if current > level {
            let half: BigInt = side >> 1;
            let quarter = |at: &Position, n: usize| Position { x: &at.x + &half * (n % 2), y: &at.y + &half * (n / 2) };
            let quarters =
                |(node, at): &(NodeId, Position)| [0, 1, 2, 3].map(|n| (tree.children(*node)[n], quarter(at, n)));
            squares = squares.iter().flat_map(quarters).collect();
        }
    }
    squares
}

/// The runs in a leaf's row, whose first cell lies at `start`.
pub(super) fn leaf_runs(
    tree: &(impl Tree + ?Sized),
    leaf: NodeId,
    y: usize,
    start: Point,
) -> impl Iterator<Item = CellRun> {
    let row = tree.leaf_row(leaf, y);
    // With more states, neighbours in a row may differ, so each cell is a run of its own.
    let (runs, single_cells) = if tree.has_two_states() { (row, 0) } else { (0, row) };
    let cell = move |x| CellRun::cell(start + Point::new(x as i64, 0), tree.leaf_state(leaf, x, y));
    bit_runs(runs, start).chain(set_bit_indices(single_cells).map(cell))
}

/// A square above the one that a [`Descent`] is at. The values of its first `done` quarters are known.
struct Ancestor<Square, Value> {
    square: Square,
    quarters: [Square; 4],
    values: [Value; 4],
    done: usize,
}

/// Works out a value for a square from the values of its quarters, as a recursive function would, but with its stack on
/// the heap.
pub(crate) trait Descent {
    type Square: Copy;
    type Value: Copy + Default;
    type Error;

    /// The value, if it needs no quarters: the square is empty or a leaf, or was joined before.
    fn known(&mut self, square: Self::Square) -> Result<Option<Self::Value>, Self::Error>;

    fn quarters(&self, square: Self::Square) -> [Self::Square; 4];

    fn join(&mut self, square: Self::Square, quarters: [Self::Value; 4]) -> Result<Self::Value, Self::Error>;

    /// The value of `root`.
    fn value(&mut self, root: Self::Square) -> Result<Self::Value, Self::Error> {
        let mut path = Vec::new();
        let mut square = root;
        loop {
            // Go down through first quarters until a value is known.
            let Some(mut value) = self.known(square)? else {
                let quarters = self.quarters(square);
                path.push(Ancestor { square, quarters, values: [Self::Value::default(); 4], done: 0 });
                square = quarters[0];
                continue;
            };
            // Go up, joining each square that is complete, until one has a quarter left.
            loop {
                let Some(parent) = path.last_mut() else { return Ok(value) };
                parent.values[parent.done] = value;
                parent.done += 1;
                if parent.done < 4 {
                    square = parent.quarters[parent.done];
                    break;
                }
                value = self.join(parent.square, parent.values)?;
                path.pop();
            }
        }
    }
}
