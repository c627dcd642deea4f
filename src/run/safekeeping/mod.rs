//! Seeing to it that a run's work is not lost.
//!
//! The `keeper` observes every pass of a run, keeps its `rows` up to date, and has a `checkpoint` written from time to
//! time. At the end, `rescue` saves a state that no output could hold.

pub(super) mod checkpoint;
pub(super) mod keeper;
pub(super) mod rescue;
pub(super) mod rows;
