//! Points and rectangles in 64 bits.

/// No side of a [`Window`](super::Window) or a board is longer than this, so sums of coordinates fit 64 bits.
pub(crate) const MAX_SIDE: i64 = 1 << 60;

/// A cell's place on a board, or its offset from another cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Cells to the right.
    pub x: i64,
    /// Cells down.
    pub y: i64,
}

impl Point {
    /// The point `x` cells right and `y` cells down.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// Whether x + y is odd.
    pub(crate) fn is_odd(self) -> bool {
        (self.x ^ self.y) & 1 == 1
    }

    pub(crate) fn times(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// The points from `left` and `top` up to, but without, `right` and `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub fn new(corner: Point, width: i64, height: i64) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + width, bottom: corner.y + height }
    }

    /// Centred on (0, 0) the way Golly centres a board.
    pub fn centered(width: i64, height: i64) -> Self {
        Self::new(Point::new(-(width / 2), -(height / 2)), width, height)
    }

    /// The smallest rectangle around the cells of a 64x64 block whose top left cell is `corner`, given a bit for each
    /// column and for each row that has a cell. Neither word may be 0.
    #[inline(always)]
    pub fn around_bits(corner: Point, columns: u64, rows: u64) -> Self {
        let first = corner + Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into());
        let last = corner + Point::new(columns.ilog2().into(), rows.ilog2().into());
        Self { left: first.x, top: first.y, right: last.x + 1, bottom: last.y + 1 }
    }

    pub fn corner(&self) -> Point {
        Point::new(self.left, self.top)
    }

    pub fn width(&self) -> i64 {
        self.right - self.left
    }

    pub fn height(&self) -> i64 {
        self.bottom - self.top
    }

    /// The number of points. It is a float, because it may be too large for 64 bits.
    pub fn cells(&self) -> f64 {
        self.width() as f64 * self.height() as f64
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.left..self.right).contains(&point.x) && (self.top..self.bottom).contains(&point.y)
    }

    pub fn encloses(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub fn union(&self, other: &Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (shared.left < shared.right && shared.top < shared.bottom).then_some(shared)
    }

    /// The width and the height together.
    pub fn span(&self) -> i64 {
        self.width() + self.height()
    }

    pub fn moved(&self, by: Point) -> Self {
        Self::new(self.corner() + by, self.width(), self.height())
    }

    /// Larger by `margin` on every side.
    pub fn grown(&self, margin: i64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    /// The parts that lie above, left of, right of and below `hole`.
    pub fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let top = hole.top.clamp(self.top, self.bottom);
        let bottom = hole.bottom.clamp(self.top, self.bottom);
        let left = hole.left.min(self.right);
        let right = hole.right.max(self.left);
        let beside = Self { top, bottom, ..self };
        let parts = [
            Self { bottom: top, ..self },
            Self { right: left, ..beside },
            Self { left: right, ..beside },
            Self { top: bottom, ..self },
        ];
        parts.into_iter().filter(|part| part.left < part.right && part.top < part.bottom)
    }

    /// The points outside that are at most `depth` away.
    pub fn ring(self, depth: i64) -> impl Iterator<Item = Point> {
        self.grown(depth).without(self).flat_map(Self::points)
    }

    /// Every point, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| Point::new(x, y)))
    }
}
