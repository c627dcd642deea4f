//! Patterns that grow steadily: guns, puffers and wickstretchers. These are judged, not proved.
//!
//! `fate` runs a search, and between its rounds lets `steady` try whether the pattern grows steadily. A trial makes a
//! `decomposition` of one generation into components and active cells, looks for a periodic `source` among the active
//! ones, and checks that it lasts. `products` then works out what the source makes, for an identity or a census.

mod decomposition;
pub(super) mod fate;
pub(super) mod products;
mod source;
pub(super) mod steady;
