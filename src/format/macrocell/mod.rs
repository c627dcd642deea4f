//! Golly's macrocell format: a tree of squares, a line each, children first.
//!
//! The two-state form draws leaves of 8x8 cells. The multi-state form goes down to squares of 2x2,
//! whose four "children" are states.

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use crate::base::geometry::Point;

/// The top left cell of the root's south-east quarter. Golly's trees count y upwards.
pub(super) const CENTER: Point = Point::new(0, 1);
