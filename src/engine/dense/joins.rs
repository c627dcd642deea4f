//! How a board's edges are joined, as found by asking it about every point around it.
//!
//! Edges that are dead or joined straight, as on a plane or a torus, can be filled a word at a time. So a board is
//! described as the nearest such board, and a list of the points at which it differs. Any board that answers as a torus
//! does then runs as fast as one, whatever its type.

use crate::base::geometry::Point;
use crate::board::Board;

#[derive(Default)]
pub(super) struct EdgeJoins {
    /// Whether the left edge leads straight to the right one, and the top to the bottom. Otherwise they are dead.
    pub across: bool,
    pub down: bool,
    /// The points around the board that do not follow from `across` and `down`, such as those of a twisted edge.
    pub exceptions: Vec<Join>,
}

/// A point just beyond an edge, and the cell that it stands for. Both are measured from the board's corner.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub point: Point,
    /// `None` if the point is dead.
    pub cell: Option<Point>,
}

impl Join {
    pub fn at(board: &dyn Board, corner: Point, point: Point) -> Self {
        Self { point, cell: board.cell_at(corner + point).map(|cell| cell - corner) }
    }
}

impl EdgeJoins {
    pub fn of(board: &dyn Board) -> Self {
        let area = board.area();
        let corner = board.area().corner();
        let (width, height) = (area.width(), area.height());
        let cell_at = |point: Point| Join::at(board, corner, point).cell;
        // Each edge is tried a quarter of the way along, because a twist leaves its middle in place, and the corners
        // may be special.
        let (x, y) = (width / 4, height / 4);
        let across = cell_at(Point::new(width, y)) == Some(Point::new(0, y));
        let down = cell_at(Point::new(x, height)) == Some(Point::new(x, 0));
        let straight = |Point { x, y }: Point| {
            Some(Point::new(fold(x, width as usize, across)? as i64, fold(y, height as usize, down)? as i64))
        };
        let ring = area.ring(1).map(|point| Join::at(board, corner, point - corner));
        Self { across, down, exceptions: ring.filter(|join| join.cell != straight(join.point)).collect() }
    }
}

/// The column or row of the board that an index stands for, on a side of this length. `None` if the index lies beyond
/// an edge that is not `joined`.
pub(super) fn fold(index: i64, length: usize, joined: bool) -> Option<usize> {
    match usize::try_from(index) {
        Ok(index) if index < length => Some(index),
        _ => joined.then(|| index.rem_euclid(length as i64) as usize),
    }
}
