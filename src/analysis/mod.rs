//! What a pattern is, when it settles, and what it leaves.
//!
//! The answers are [`settle`](settle()), [`find_cycle`], [`identify`](identify()), whose result is an `identity`, and
//! the counts of `census/`. `naming` adds names from a user's own patterns to them.
//!
//! Three more are about one generation as it is: its [`objects`](objects()), the places of a part in it (`find/`), and what
//! came before it (`rewind`). They learn from `edges` what lies across the joins of a board.
//!
//! Each of the first answers comes from a `search`, which runs the pattern in ever longer rounds and asks these folders about it.
//! Each builds on those before it:
//!
//! | folder | question |
//! | --- | --- |
//! | `period/` | Do these cells come back, and what do they do until then? |
//! | `ash/` | Is this generation made of parts that each come back, and that never meet? |
//! | `objects/` | Which objects are in such a part, and what are their codes? |
//! | `growth/` | If the pattern never settles, is it a gun or a puffer? |
//! | `census/` | How often does each object come out of many soups? |
//!
//! All of them share three types. A `Space` is the rule and the board. A `Probe` is a copy of the simulation that may
//! be advanced freely. A `Shape` is a list of cells, which is cut into clusters with the help of a `Partition`. "Time"
//! always means the number of generations since the analysis began.
//!
//! Under History and Super rules a glider leaves a trail of markings, so identities and censuses leave those out. They
//! are stripped once, where the question comes in, and all the code behind that sees the live cells and the base rule
//! alone. Settling and cycles are about the whole state, so they keep the markings.

mod ash;
mod census;
mod cycle;
mod edges;
mod find;
mod growth;
mod identify;
mod identity;
mod naming;
mod objects;
mod partition;
mod period;
mod probe;
mod rewind;
mod search;
mod settle;
mod shape;
mod space;

pub(crate) use ash::core::core_at;
pub use census::{Census, CensusRow, SoupSearch};
pub(crate) use census::{Counts, Lifespans, PartialCensus};
pub use cycle::{Cycle, find_cycle};
pub(crate) use cycle::{find_cycle_in, find_cycle_within};
pub use find::{Find, Finds};
pub use identify::identify;
pub use identity::{Identity, IdentityRow, Kind};
pub(crate) use naming::OwnPatterns;
pub use objects::catalog::ObjectCount;
pub use objects::listing::{Object, objects};
pub(crate) use objects::listing::{check_has_objects, count_objects, objects_named_after};
pub(crate) use probe::Probe;
pub(crate) use rewind::rewind;
pub(crate) use search::{DEFAULT_LIMIT, Search};
pub(crate) use settle::settle_in;
pub use settle::{Settled, settle};
