//! Where cells of each shape lie in the plane. The unit of length is a cell's side, or a hexagon's width.

use super::options::CellShape;

/// The height of an equilateral triangle of side 1, which is also how far apart rows of hexagons are.
const RISE: f64 = 0.866_025_403_784_438_6;

/// A rectangle's left, top, right and bottom.
pub(super) type Extent = [f64; 4];

impl CellShape {
    /// Whether its cells lie in a grid of squares.
    pub(in crate::output) fn has_square_lattice(self) -> bool {
        matches!(self, Self::Square | Self::Circle)
    }

    /// How far a cell's middle is from that of cell (0, 0).
    pub(in crate::output) fn middle(self, column: f64, row: f64) -> (f64, f64) {
        match self {
            Self::Square | Self::Circle => (column, row),
            // Golly's hexagons have no neighbour to the north-east, so each row lies half a cell further left.
            Self::Hex => (column - row / 2.0, row * RISE),
            Self::Triangle => (column / 2.0, row * RISE),
        }
    }

    /// The corners of a cell at which x + y is even, from its middle. Where it is odd, they are upside down.
    pub(in crate::output) fn corners(self) -> &'static [(f64, f64)] {
        const TIP: f64 = 0.5 / RISE;
        const SHOULDER: f64 = TIP / 2.0;
        match self {
            Self::Square | Self::Circle => &[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
            Self::Hex => {
                &[(0.0, -TIP), (0.5, -SHOULDER), (0.5, SHOULDER), (0.0, TIP), (-0.5, SHOULDER), (-0.5, -SHOULDER)]
            }
            Self::Triangle => &[(-0.5, -RISE / 2.0), (0.5, -RISE / 2.0), (0.0, RISE / 2.0)],
        }
    }

    pub(super) fn half_height(self) -> f64 {
        -self.corners()[0].1
    }

    /// Half the width of such a cell, `depth` below its middle, with its sides moved out by `growth`.
    pub(super) fn half_width(self, depth: f64, growth: f64) -> Option<f64> {
        let apothem = 0.5 + growth;
        let half = match self {
            Self::Square if (-apothem..apothem).contains(&depth) => apothem,
            Self::Circle => (apothem * apothem - depth * depth).sqrt(),
            Self::Hex => apothem.min(2.0 * (apothem - RISE * depth.abs())),
            Self::Triangle if depth >= -RISE / 2.0 - growth => 0.25 + (growth - depth / 2.0) / RISE,
            Self::Square | Self::Triangle => 0.0,
        };
        (half > 0.0).then_some(half)
    }

    /// The part of the plane that a rectangle of cells takes.
    pub(super) fn edges_of(self, [left, top, right, bottom]: Extent) -> Extent {
        let (bottom_left, top_right) = (self.middle(left, bottom - 1.0), self.middle(right - 1.0, top));
        [bottom_left.0 - 0.5, top_right.1 - self.half_height(), top_right.0 + 0.5, bottom_left.1 + self.half_height()]
    }

    /// A rectangle of cells that covers a part of the plane.
    pub(super) fn cells_over(self, [left, top, right, bottom]: Extent) -> Extent {
        let (across, (slant, down)) = (self.middle(1.0, 0.0).0, self.middle(0.0, 1.0));
        let (top, bottom) = ((top / down).floor(), (bottom / down).ceil());
        [((left - slant * top) / across).floor(), top, ((right - slant * bottom) / across).ceil() + 1.0, bottom + 1.0]
    }
}

pub(super) fn size_of([left, top, right, bottom]: Extent) -> (f64, f64) {
    (right - left, bottom - top)
}

pub(super) fn union(a: Extent, b: Extent) -> Extent {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}
