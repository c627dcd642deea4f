//! What a pattern is, when it settles, and what it leaves.

mod ash;
mod orbit;
mod part;
mod partition;
mod recurrence;
mod search;
mod settle;
mod shape;
mod space;

pub use settle::{Cycle, Settled, find_cycle, settle};
