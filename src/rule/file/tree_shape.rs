//! Which cells a `@TREE` asks for, and in which order.
//!
//! Golly's trees have `num_neighbors=4` or `8`. A rule that is made from a function may have other neighbours, so a tree
//! may have `neighborhood=hexagonal` in its place, or offsets such as `neighborhood=-1,0 1,0`.

use std::fmt::{self, Display};

use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::rule::parts::Neighborhood;
use crate::rule::{LONGEST_RANGE, Lattice};

/// The most neighbours that a tree may list.
const MAX_NEIGHBORS: usize = 64;

pub(in crate::rule) struct TreeShape {
    offsets: Vec<Point>,
    lattice: Lattice,
    order: Vec<usize>,
}

impl TreeShape {
    /// The offsets must be in reading order.
    pub fn new(offsets: Vec<Point>, lattice: Lattice) -> Result<Self> {
        if !(1..=MAX_NEIGHBORS).contains(&offsets.len()) {
            return Err(Error::input(format!("a neighbourhood must have from 1 to {MAX_NEIGHBORS} cells")));
        }
        for (index, offset) in offsets.iter().enumerate() {
            let Point { x, y } = *offset;
            let fault = if *offset == Point::default() {
                "is the cell itself, which is not among its neighbours".to_owned()
            } else if x.unsigned_abs().max(y.unsigned_abs()) > LONGEST_RANGE as u64 {
                format!("is more than {LONGEST_RANGE} cells away")
            } else if offsets[..index].contains(offset) {
                "is given twice".to_owned()
            } else if offsets[..index].last().is_some_and(|earlier| (earlier.y, earlier.x) > (y, x)) {
                "is out of reading order".to_owned()
            } else {
                continue;
            };
            return Err(Error::input(format!("the offset ({x}, {y}) {fault}")));
        }
        // Golly's trees ask for the corners before the edges.
        let is_moore = offsets == Neighborhood::Moore.offsets();
        let order = if is_moore { vec![0, 2, 5, 7, 1, 3, 4, 6] } else { (0..offsets.len()).collect() };
        Ok(Self { offsets, lattice, order })
    }

    fn named(neighborhood: Neighborhood) -> Result<Self> {
        Self::new(neighborhood.offsets().to_vec(), neighborhood.lattice())
    }

    /// Reads the value of `num_neighbors`.
    pub(super) fn parse_number(value: &str) -> Result<Self> {
        match value {
            "4" => Self::named(Neighborhood::VonNeumann),
            "8" => Self::named(Neighborhood::Moore),
            _ => Err(Error::input(format!("num_neighbors must be 4 or 8, not {}", excerpt(value)))),
        }
    }

    /// Reads the value of `neighborhood`.
    pub(super) fn parse_list(value: &str) -> Result<Self> {
        if value.eq_ignore_ascii_case("hexagonal") {
            return Self::named(Neighborhood::Hexagonal);
        }
        let offset = |word: &str| {
            let (x, y) = word.split_once(',')?;
            Some(Point::new(x.parse().ok()?, y.parse().ok()?))
        };
        let Some(offsets) = value.split_whitespace().take(MAX_NEIGHBORS + 1).map(offset).collect() else {
            let found = excerpt(value);
            return Err(Error::input(format!("a tree's neighborhood is hexagonal or a list of x,y, not {found}")));
        };
        Self::new(offsets, Lattice::Square)
    }

    pub fn offsets(&self) -> &[Point] {
        &self.offsets
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The neighbour that each level asks for, from the root down. The cell itself is asked for after them all.
    pub fn order(&self) -> &[usize] {
        &self.order
    }
}

/// The line of a tree's header, in Golly's form if that can say it.
impl Display for TreeShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lattice == Lattice::Hexagonal {
            f.write_str("neighborhood=hexagonal")
        } else if [Neighborhood::Moore, Neighborhood::VonNeumann].iter().any(|named| named.offsets() == self.offsets) {
            write!(f, "num_neighbors={}", self.offsets.len())
        } else {
            let words: Vec<_> = self.offsets.iter().map(|Point { x, y }| format!("{x},{y}")).collect();
            write!(f, "neighborhood={}", words.join(" "))
        }
    }
}
