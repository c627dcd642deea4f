//! What a pattern is, when it settles, and what it leaves.
//!
//! `search` runs a pattern until it comes back whole (`recurrence`) or is proved to be `ash`:
//! `part`s that each follow an `orbit` and never meet. A census takes orbits apart
//! (`separate`) into `objects`, and runs its `soups` in a `kettle`, whose `vessel` is a `dish` or a `vat`.

mod apgcode;
mod ash;
mod bitmap;
mod census;
mod dish;
mod growth;
mod identify;
mod identity;
mod kettle;
mod names;
mod objects;
mod orbit;
mod part;
mod partition;
mod pulse;
mod recurrence;
mod search;
mod separate;
mod settle;
mod shape;
mod soups;
mod space;
mod survey;
mod vat;
mod vessel;

pub use census::{Census, CensusRow};
pub use identify::identify;
pub use identity::{Identity, Kind};
pub use settle::{Cycle, Settled, find_cycle, settle};
pub(crate) use settle::{find_cycle_or_stop, settle_or_stop};
pub use soups::SoupSearch;
