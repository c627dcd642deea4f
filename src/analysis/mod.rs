//! What a pattern is, when it settles, and what it leaves.
//!
//! `search` runs a pattern until all of it comes back (`recurrence`), or until it is proved to be
//! `ash`: `component`s that each follow a periodic `orbit` and never meet. `fate` also watches for `growth`
//! from a gun or a puffer. Components are taken apart (`separate`) into `objects`, which have an `apgcode`.
//! `identify` and `settle` report what is found.

mod apgcode;
pub(crate) mod ash;
pub(crate) mod census;
pub(crate) mod component;
mod copier;
pub(crate) mod core;
mod cycle;
mod decomposition;
pub(crate) mod fate;
mod growth;
mod identify;
mod identity;
mod identity_row;
pub(crate) mod naming;
pub(crate) mod objects;
mod orbit;
mod partition;
mod phases;
pub(crate) mod probe;
mod products;
mod recurrence;
mod rotor;
pub(crate) mod search;
mod separate;
mod settle;
pub(crate) mod shape;
mod source;
pub(crate) mod space;
pub(crate) mod window_cycle;

pub(crate) use cycle::find_cycle_in;
pub use cycle::{Cycle, find_cycle};
pub use identify::identify;
pub use identity::{Identity, Kind};
pub use identity_row::IdentityRow;
pub use objects::ObjectCount;
pub(crate) use settle::settle_in;
pub use settle::{Settled, settle};
