//! Whether cells come back, and what they do until then.
//!
//! `recurrence` finds a period while looking at few generations. `orbit` uses it on one shape that is run alone, and
//! remembers every phase of each shape that came back.

pub(super) mod orbit;
pub(super) mod recurrence;
