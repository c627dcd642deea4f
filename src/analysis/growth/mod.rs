//! Patterns that grow steadily: guns, puffers and wickstretchers.

pub(super) mod decomposition;
pub(super) mod fate;
pub(super) mod products;
pub(super) mod source;
pub(super) mod steady;
