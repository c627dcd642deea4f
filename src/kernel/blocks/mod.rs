//! Applying a kernel to the shapes in which the engines keep their cells.
//!
//! | file | shape | used by |
//! | --- | --- | --- |
//! | `panel` | long columns of words, a generation at a time | the dense engine, and boards in arrays |
//! | `mixed_panel` | the same, with another rule for each board in it | boards in arrays |
//! | `tiles` | a square among its eight neighbours | the sparse engine |
//! | `leaves` | the middle of four squares | HashLife |
//! | `windows` | squares at any place in one bitmap | the census |
//!
//! Under a kernel of bits, the last three all work alike. They gather their cells into a `block` of 64x64, advance
//! that by several generations, and take out its middle, which is still valid. `packing` says how the cells of a
//! tile or a leaf lie in memory.

pub(super) mod block;
pub(super) mod leaves;
pub(super) mod mixed_panel;
pub(super) mod packing;
pub(super) mod panel;
pub(super) mod tiles;
pub(super) mod windows;
