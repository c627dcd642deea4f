//! The shapes of cells, and where the cells of each shape lie in the plane.
//!
//! The unit of length is a cell's side, or a hexagon's width.

/// The height of an equilateral triangle of side 1, which is also how far apart rows of hexagons are.
const RISE: f64 = 0.866_025_403_784_438_6;

/// A rectangle's left, top, right and bottom.
pub(super) type Extent = [f64; 4];

/// A width and a height, which need not be whole.
#[derive(Clone, Copy)]
pub(in crate::output) struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    /// The greater width and the greater height.
    pub(super) fn max(self, other: Self) -> Self {
        Self { width: self.width.max(other.width), height: self.height.max(other.height) }
    }
}

/// How a cell is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CellShape {
    /// A square.
    #[default]
    Square,
    /// A disc within its square.
    Circle,
    /// A hexagon, on the true lattice of a hexagonal rule.
    Hex,
    /// A triangle, on the true lattice of a triangular rule.
    Triangle,
}

impl CellShape {
    /// Whether cells of this shape lie in a grid of squares.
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

    /// The corners of a cell, measured from its middle. A triangle has these where x + y is even, and is upside down
    /// where it is odd.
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

    /// Half the width of an upright cell at `depth` below its middle, when its sides are moved out by `growth`. It is
    /// `None` above and below the cell.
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
        // Rows of hexagons slant to the left, so the bottom left and the top right cell are the outermost.
        let (left_x, bottom_y) = self.middle(left, bottom - 1.0);
        let (right_x, top_y) = self.middle(right - 1.0, top);
        [left_x - 0.5, top_y - self.half_height(), right_x + 0.5, bottom_y + self.half_height()]
    }

    /// A rectangle of cells that covers a part of the plane.
    pub(super) fn cells_over(self, [left, top, right, bottom]: Extent) -> Extent {
        let (across, _) = self.middle(1.0, 0.0);
        let (slant, down) = self.middle(0.0, 1.0);
        let (top, bottom) = ((top / down).floor(), (bottom / down).ceil());
        [((left - slant * top) / across).floor(), top, ((right - slant * bottom) / across).ceil() + 1.0, bottom + 1.0]
    }
}

pub(super) fn size_of([left, top, right, bottom]: Extent) -> Size {
    Size { width: right - left, height: bottom - top }
}

pub(super) fn union(a: Extent, b: Extent) -> Extent {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// What two rectangles share. If that is nothing, its width or its height is 0.
pub(super) fn intersection(a: Extent, b: Extent) -> Extent {
    let [left, top] = [a[0].max(b[0]), a[1].max(b[1])];
    [left, top, a[2].min(b[2]).max(left), a[3].min(b[3]).max(top)]
}

/// A rectangle whose sides are moved out by `length`.
pub(super) fn grown([left, top, right, bottom]: Extent, length: f64) -> Extent {
    [left - length, top - length, right + length, bottom + length]
}

pub(super) fn moved([left, top, right, bottom]: Extent, (x, y): (f64, f64)) -> Extent {
    [left + x, top + y, right + x, bottom + y]
}
