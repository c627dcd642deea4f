//! How a board's edges are joined, as found by asking it about every point around it.

use crate::base::geometry::Point;
use crate::board::Board;

#[derive(Default)]
pub(super) struct EdgeJoins {
    /// Whether the left edge leads straight to the right one, and the top to the bottom. Otherwise they are dead.
    pub across: bool,
    pub down: bool,
    /// The points around the board of which that is not true, and the cells that they stand for. All are
    /// measured from the board's corner.
    pub exceptions: Vec<(Point, Option<Point>)>,
}

impl EdgeJoins {
    pub fn of(board: &dyn Board) -> Self {
        let (area, corner) = (board.area(), board.area().corner());
        let (width, height) = (area.width(), area.height());
        let cell_at = |point: Point| board.cell_at(corner + point).map(|cell| cell - corner);
        // A twist leaves the middle of an edge in its place, and the corners may be special.
        let (x, y) = (width / 4, height / 4);
        let across = cell_at(Point::new(width, y)) == Some(Point::new(0, y));
        let down = cell_at(Point::new(x, height)) == Some(Point::new(x, 0));
        let straight = |Point { x, y }: Point| {
            Some(Point::new(fold(x, width as usize, across)? as i64, fold(y, height as usize, down)? as i64))
        };
        let ring = area.ring(1).map(|point| (point - corner, cell_at(point - corner)));
        Self { across, down, exceptions: ring.filter(|&(point, cell)| cell != straight(point)).collect() }
    }
}

/// The column or row of the board that an index stands for.
pub(super) fn fold(index: i64, length: usize, joined: bool) -> Option<usize> {
    match usize::try_from(index) {
        Ok(index) if index < length => Some(index),
        _ => joined.then(|| index.rem_euclid(length as i64) as usize),
    }
}
