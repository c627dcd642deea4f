//! Finding a part in a larger pattern, and replacing it.
//!
//! `variants` lists the part in every phase and orientation. `matches` finds those in the quadtree of the whole, where
//! it searches each distinct square once. `finds` turns the matches into places on the board, and `replace` puts another
//! pattern in each.

mod finds;
mod matches;
mod replace;
mod variants;

pub use finds::{Find, Finds};
