//! The space that cells live in.
//!
//! This file has the [`Board`] trait, and what the rest of the crate works out by asking a board. `topology` has the
//! built-in boards, and `suffix` reads and writes Golly's notation for them.

mod suffix;
mod topology;

pub use topology::{Topology, TopologyKind};

use crate::base::geometry::{MAX_SIDE, Point, Rect};

/// A board of the user's own is asked about every point around it in each step, but only if no side is longer than
/// this. A larger one is asked only about the points in line with live cells; see [`Board::wrap`].
const LONGEST_SIDE_ASKED: i64 = 1 << 20;

/// How large the space is, and what lies beyond its edges. A board holds no cells.
///
/// A board `w` wide and `h` high has its top left cell at (-⌊w/2⌋, -⌊h/2⌋), as in Golly.
///
/// ```
/// use life::{Board, Life, Pattern, Point, Simulation};
///
/// /// An infinite strip, eight cells high, whose top and bottom are joined.
/// struct Tube;
///
/// impl Board for Tube {
///     fn width(&self) -> Option<u64> {
///         None
///     }
///
///     fn height(&self) -> Option<u64> {
///         Some(8)
///     }
///
///     fn wrap(&self, outside: Point) -> Option<Point> {
///         Some(Point::new(outside.x, (outside.y + 4).rem_euclid(8) - 4))
///     }
/// }
///
/// let mut simulation = Simulation::new(Tube, Life, "bo$2bo$3o!".parse::<Pattern>()?)?;
/// simulation.advance(100)?;
/// assert_eq!(simulation.snapshot().population(), 5);
/// # Ok::<(), life::Error>(())
/// ```
pub trait Board: Send + Sync {
    /// The number of columns, or `None` if they never end.
    fn width(&self) -> Option<u64>;

    /// The number of rows, or `None` if they never end.
    fn height(&self) -> Option<u64>;

    /// The cell that a point beyond the edge stands for, or `None` if that point is always dead.
    ///
    /// An edge may be joined one way only. On a board with a side that is infinite or longer than
    /// 2^20, such a join must lead straight across to the opposite edge.
    fn wrap(&self, outside: Point) -> Option<Point>;

    /// What follows the rule and a colon in a pattern file, such as `T30,20`, if Golly has a name
    /// for this board.
    fn suffix(&self) -> Option<String> {
        None
    }

    /// A promise that this board is joined exactly as that built-in one, which spares the engines from asking about
    /// every point around it.
    fn topology(&self) -> Option<Topology> {
        None
    }
}

impl Board for Topology {
    fn width(&self) -> Option<u64> {
        (self.width != 0).then_some(self.width as u64)
    }

    fn height(&self) -> Option<u64> {
        (self.height != 0).then_some(self.height as u64)
    }

    fn wrap(&self, outside: Point) -> Option<Point> {
        self.cell_for(outside)
    }

    fn suffix(&self) -> Option<String> {
        self.to_suffix()
    }

    fn topology(&self) -> Option<Topology> {
        Some(*self)
    }
}

impl dyn Board + '_ {
    /// Every cell. An infinite side reaches farther than any listed pattern can.
    pub(crate) fn area(&self) -> Rect {
        let side = |side: Option<u64>| side.map_or(4 * MAX_SIDE, |side| side.min(MAX_SIDE as u64) as i64);
        Rect::centered(side(self.width()), side(self.height()))
    }

    /// Every cell, if both sides end.
    pub(crate) fn finite_area(&self) -> Option<Rect> {
        (self.width().is_some() && self.height().is_some()).then(|| self.area())
    }

    /// The point itself if it is on the board, and otherwise the cell that it stands for.
    pub(crate) fn cell_at(&self, point: Point) -> Option<Point> {
        let area = self.area();
        if area.contains(point) { Some(point) } else { self.wrap(point).filter(|cell| area.contains(*cell)) }
    }

    /// Whether any point around the board may stand for any cell, so that all must be asked about.
    pub(crate) fn has_unknown_joins(&self) -> bool {
        let is_small = |area: Rect| area.width().max(area.height()) <= LONGEST_SIDE_ASKED;
        self.topology().is_none() && self.finite_area().is_some_and(is_small)
    }

    /// The points beyond the edges that lie in the same rows or columns as `cells`, or within `range` of those.
    ///
    /// If an edge is joined one way only, a cell near the far edge may see `cells` through such a point, though `cells`
    /// see nothing there themselves. The built-in boards are all joined both ways, so for them the list is empty.
    pub(crate) fn points_across(&self, cells: Rect, range: i64) -> impl Iterator<Item = Point> + use<> {
        let area = self.area();
        let near = cells.grown(range);
        let is_built_in = self.topology().is_some();
        let rows = self.width().map(|_| Rect { left: area.left - range, right: area.right + range, ..near });
        let columns = self.height().map(|_| Rect { top: area.top - range, bottom: area.bottom + range, ..near });
        let strips = rows.into_iter().chain(columns).filter(move |_| !is_built_in);
        strips.flat_map(move |strip| strip.without(area)).flat_map(Rect::points)
    }

    /// The size for a message, such as `30x20` or `∞x20`.
    pub(crate) fn describe_size(&self) -> String {
        [self.width(), self.height()].map(|side| side.map_or("∞".to_owned(), |side| side.to_string())).join("x")
    }

    /// Whether there is no edge at all.
    pub(crate) fn is_unbounded(&self) -> bool {
        self.width().is_none() && self.height().is_none()
    }
}
