//! Rotations and reflections of the grid.

use super::rect::{Point, Rect};

/// A rotation or reflection about (0, 0), given by where it takes a step right and a step down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Transform {
    right: Point,
    down: Point,
}

const fn transform(right: (i64, i64), down: (i64, i64)) -> Transform {
    Transform { right: Point::new(right.0, right.1), down: Point::new(down.0, down.1) }
}

pub(crate) const SAME: Transform = transform((1, 0), (0, 1));
pub(crate) const QUARTER: Transform = transform((0, 1), (-1, 0));
pub(crate) const HALF: Transform = transform((-1, 0), (0, -1));
pub(crate) const THREE_QUARTERS: Transform = transform((0, -1), (1, 0));
pub(crate) const FLIP_X: Transform = transform((-1, 0), (0, 1));
pub(crate) const FLIP_Y: Transform = transform((1, 0), (0, -1));
pub(crate) const DIAGONAL: Transform = transform((0, 1), (1, 0));
pub(crate) const ANTIDIAGONAL: Transform = transform((0, -1), (-1, 0));

impl Transform {
    /// The symmetries of the square grid.
    pub const SQUARE: [Self; 8] = [SAME, QUARTER, HALF, THREE_QUARTERS, FLIP_X, FLIP_Y, DIAGONAL, ANTIDIAGONAL];

    /// The symmetries of the hexagonal grid, sheared as Golly shears it.
    pub const HEXAGONAL: [Self; 12] = [
        SAME,
        transform((1, 1), (-1, 0)),
        transform((0, 1), (-1, -1)),
        HALF,
        transform((-1, -1), (1, 0)),
        transform((0, -1), (1, 1)),
        DIAGONAL,
        transform((1, 1), (0, -1)),
        transform((1, 0), (-1, -1)),
        ANTIDIAGONAL,
        transform((-1, -1), (0, 1)),
        transform((-1, 0), (1, 1)),
    ];

    pub fn apply(self, Point { x, y }: Point) -> Point {
        Point::new(x * self.right.x + y * self.down.x, x * self.right.y + y * self.down.y)
    }

    /// This and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self { right: next.apply(self.right), down: next.apply(self.down) }
    }

    /// Whether rows become columns.
    pub fn transposes(self) -> bool {
        self.right.x == 0
    }

    /// Where `cell` goes when `area` turns about its own centre.
    pub fn within(self, area: &Rect, cell: Point) -> Point {
        // The coordinates are doubled, because the centre may lie between cells.
        let center = Point::new(area.left + area.right - 1, area.top + area.bottom - 1);
        let doubled = self.apply(cell + cell - center) + center;
        Point::new(doubled.x / 2, doubled.y / 2)
    }
}
