//! The boards that Golly knows, and how their edges are joined.

use std::str::FromStr;

use crate::base::geometry::{MAX_SIDE, Point};
use crate::base::suggest::find_keyword;
use crate::base::{Error, Result};

/// One of the built-in boards.
///
/// A side of 0 never ends, and no other side is longer than 2^60 cells: the constructors cut a
/// longer one to that. Shifted edges are written as in Golly's rule suffixes, without the colon.
///
/// ```
/// use life::{Board, Point, Topology};
///
/// let board: Topology = "T30+5,20".parse()?;
/// assert_eq!(board.wrap(Point::new(0, 10)), Some(Point::new(5, -10)));
/// assert_eq!("K30*,20".parse::<Topology>()?, Topology::klein(30, 20));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Topology {
    pub(super) joins: Joins,
    pub(super) width: i64,
    pub(super) height: i64,
}

/// How the edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joins {
    Plane,
    /// Leaving by the bottom moves a cell `shift.x` to the right, and leaving by the right moves it
    /// `shift.y` down. At most one of them is not 0.
    Torus {
        shift: Point,
    },
    Klein {
        twisted: EdgePair,
        shifted: bool,
    },
    Cross,
    Sphere,
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgePair {
    TopAndBottom,
    LeftAndRight,
}

impl Topology {
    /// Space without edges.
    pub fn unbounded() -> Self {
        Self::plane(0, 0)
    }

    /// A rectangle with nothing but dead cells around it.
    pub fn plane(width: u64, height: u64) -> Self {
        Self::new(Joins::Plane, width, height)
    }

    /// A rectangle whose opposite edges are joined.
    pub fn torus(width: u64, height: u64) -> Self {
        Self::new(Joins::Torus { shift: Point::default() }, width, height)
    }

    /// A Klein bottle: a torus whose top and bottom edges are joined with a twist.
    pub fn klein(width: u64, height: u64) -> Self {
        Self::new(Joins::Klein { twisted: EdgePair::TopAndBottom, shifted: false }, width, height)
    }

    /// A cross-surface: both pairs of opposite edges are joined with a twist.
    pub fn cross(width: u64, height: u64) -> Self {
        Self::new(Joins::Cross, width, height)
    }

    /// A square whose top edge is joined to its left, and its bottom edge to its right.
    pub fn sphere(side: u64) -> Self {
        Self::new(Joins::Sphere, side, side)
    }

    pub(super) fn new(joins: Joins, width: u64, height: u64) -> Self {
        let [width, height] = [width, height].map(|side| side.min(MAX_SIDE as u64) as i64);
        Self { joins: if (width, height) == (0, 0) { Joins::Plane } else { joins }, width, height }
    }

    /// The kind of board, apart from its size and any shift.
    pub fn kind(&self) -> TopologyKind {
        match self.joins {
            Joins::Plane if (self.width, self.height) == (0, 0) => TopologyKind::Unbounded,
            Joins::Plane => TopologyKind::Plane,
            Joins::Torus { .. } => TopologyKind::Torus,
            Joins::Klein { .. } => TopologyKind::Klein,
            Joins::Cross => TopologyKind::Cross,
            Joins::Sphere => TopologyKind::Sphere,
        }
    }

    /// The cell that a point stands for, however far outside it lies.
    ///
    /// Think of all space as tiled with copies of the board, each shifted, mirrored or turned to meet its neighbours.
    /// Each coordinate is split into a copy and a place in that copy. On a Klein bottle, for example, every other row
    /// of copies is mirrored, so x is mirrored once for each copy that y has crossed.
    pub(super) fn cell_for(&self, outside: Point) -> Option<Point> {
        let (x, y) = (Folded::new(outside.x, self.width), Folded::new(outside.y, self.height));
        let (x, y) = match self.joins {
            Joins::Plane if x.copy != 0 || y.copy != 0 => return None,
            Joins::Plane => (x, y),
            Joins::Torus { shift } => (x.shifted(shift.x, y.copy), y.shifted(shift.y, x.copy)),
            // Golly shifts this way, although the diagrams in its manual show the other.
            Joins::Klein { twisted: EdgePair::TopAndBottom, shifted } => {
                (x.mirrored(y.copy).shifted(-i64::from(shifted), y.copy & 1), y)
            }
            Joins::Klein { twisted: EdgePair::LeftAndRight, shifted } => {
                (x, y.mirrored(x.copy).shifted(-i64::from(shifted), x.copy & 1))
            }
            Joins::Cross => (x.mirrored(y.copy), y.mirrored(x.copy)),
            Joins::Sphere if (x.copy ^ y.copy) & 1 == 0 => (x.mirrored(x.copy), y.mirrored(y.copy)),
            Joins::Sphere => (y.mirrored(y.copy), x.mirrored(x.copy)),
        };
        Some(Point::new(x.coordinate(), y.coordinate()))
    }
}

/// One coordinate of a point, as a copy of the board and a place within that copy.
#[derive(Clone, Copy)]
struct Folded {
    /// 0 for the board itself, -1 for the copy before it, and so on.
    copy: i64,
    /// Counted from the copy's first cell, or from 0 along an infinite side.
    place: i64,
    side: i64,
}

impl Folded {
    fn new(coordinate: i64, side: i64) -> Self {
        let place = coordinate.saturating_add(side / 2);
        if side == 0 || (0..side).contains(&place) {
            return Self { copy: 0, place, side };
        }
        // Dividing before adding half of the side keeps the farthest coordinates from overflowing.
        let copy = coordinate.div_euclid(side);
        let place = coordinate.rem_euclid(side) + side / 2;
        if place < side { Self { copy, place, side } } else { Self { copy: copy + 1, place: place - side, side } }
    }

    /// The place after this many reflections.
    fn mirrored(self, times: i64) -> Self {
        if times & 1 == 0 { self } else { Self { place: self.side - 1 - self.place, ..self } }
    }

    fn shifted(self, by: i64, times: i64) -> Self {
        if by == 0 || times == 0 {
            return self;
        }
        let place = i128::from(self.place) + i128::from(by) * i128::from(times);
        Self { place: place.rem_euclid(self.side.into()) as i64, ..self }
    }

    fn coordinate(self) -> i64 {
        self.place - self.side / 2
    }
}

/// A [`Topology`](crate::Topology) without its size.
///
/// ```
/// use life::{Topology, TopologyKind};
///
/// assert_eq!("torus".parse::<TopologyKind>()?, Topology::torus(8, 8).kind());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum TopologyKind {
    /// Dead cells lie beyond the edges.
    Plane,
    /// Opposite edges are joined.
    Torus,
    /// A Klein bottle: the top and bottom edges are joined with a twist.
    Klein,
    /// A cross-surface: both pairs of edges are joined with a twist.
    Cross,
    /// Adjacent edges are joined.
    Sphere,
    /// There are no edges.
    Unbounded,
}

impl FromStr for TopologyKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_keyword("topology", text)
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Rect;
    use crate::board::Board;

    /// The board's cells, lettered in reading order, with what lies within `margin` of them.
    fn picture(suffix: &str, margin: i64) -> String {
        let board: Topology = suffix.parse().unwrap();
        let area = Rect::centered(board.width, board.height);
        let letter = |cell: Point| char::from(b'a' + area.points().position(|point| point == cell).unwrap() as u8);
        let letters: Vec<char> = area.grown(margin).points().map(|at| board.wrap(at).map_or('.', letter)).collect();
        letters.chunks((board.width + 2 * margin) as usize).map(String::from_iter).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn edges_and_corners_are_joined_as_in_golly() {
        for (suffix, expected) in [
            ("P3,2", "..... .abc. .def. ....."),
            ("T3,2", "fdefd cabca fdefd cabca"),
            ("T3+1,2", "efdef cabca fdefd abcab"),
            ("T2,3-1", "befc dabe fcda befc dabe"),
            ("K3*,2", "dfedf cabca fdefd acbac"),
            ("K3,2*", "cdefa fabcd cdefa fabcd"),
            ("K4*+1,2", "hgfehg dabcda hefghe dcbadc"),
            ("C3,2", "afedc fabcd cdefa dcbaf"),
            ("S2", "aacb aabc bcdd cbdd"),
        ] {
            assert_eq!(picture(suffix, 1), expected, "{suffix}");
        }
    }

    #[test]
    fn copies_of_the_board_go_on_forever() {
        assert_eq!(picture("K2*,1", 3), "abababab babababa abababab babababa abababab babababa abababab");
        for suffix in ["T1,1", "T7+3,2", "T2,1152921504606846976-5", "K2,6*+1", "C3,5", "S4", "S1152921504606846976"] {
            let board: Topology = suffix.parse().unwrap();
            let far = [i64::MIN, -MAX_SIDE, -501, 0, 500, MAX_SIDE, i64::MAX];
            for point in far.into_iter().flat_map(|x| far.map(|y| Point::new(x, y))) {
                let cell = board.wrap(point).unwrap();
                assert!(Rect::centered(board.width, board.height).contains(cell), "{suffix} at {point:?}");
            }
        }
    }

    #[test]
    fn an_infinite_side_has_no_edge() {
        assert_eq!(Topology::torus(0, 4).wrap(Point::new(1 << 61, 2)), Some(Point::new(1 << 61, -2)));
        assert_eq!(Topology::plane(4, 0).wrap(Point::new(2, 99)), None);
        assert_eq!(Topology::torus(0, 0), Topology::unbounded());
        assert_eq!(Topology::sphere(0).kind(), TopologyKind::Unbounded);
    }
}
