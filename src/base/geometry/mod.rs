//! Places and areas, with x to the right and y down.
//!
//! Engines work in 64-bit [`Point`]s measured from an origin of their own. Only [`Position`] and
//! [`Bounds`], which say where that is in the whole of space, have unlimited size. A [`Window`] joins the two: it may
//! lie anywhere, but is small enough to measure in 64 bits from its own corner. A [`Transform`] turns or mirrors
//! points.

mod bounds;
mod rect;
pub(crate) mod transform;

pub use bounds::{Bounds, Coordinate};
pub(crate) use bounds::{Position, Window};
pub use rect::Point;
pub(crate) use rect::{MAX_SIDE, Rect};
pub(crate) use transform::Transform;
