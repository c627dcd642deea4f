//! Golly's macrocell format, which stores a quadtree and so holds patterns of any size.
//!
//! Each line is a square, and the lines are numbered from 1. A line such as `4 1 0 0 2` is a square of level 4, which
//! is 2^4 cells on a side. Its quarters, in reading order, are the squares of the lines 1, 0, 0 and 2, where 0 stands
//! for an empty one. A square comes after its quarters, so the last line is the whole pattern.
//!
//! For two states, the smallest squares are leaves of 8x8 cells, drawn as in `.*$..*$***$`. For more states, the lines
//! go down to level 1, whose four "quarters" are the states of its cells.
//!
//! A file may have the same square on several lines. So it can be written and read in one pass, without an index of all
//! its squares, which is what lets a run that fills its memory be saved and resumed.

mod read;
mod write;

pub(super) use read::{FORMAT, Reader, SIGNATURE};
pub(super) use write::write;
pub(crate) use write::write_canonical;
