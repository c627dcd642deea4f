//! Objects: the smallest parts of ash that evolve on their own.
//!
//! `separate` takes one orbit apart into objects, and `apgcode` gives each its canonical code. The `catalog` remembers
//! both, and so can say cheaply which objects lie where in some ash. `phases` measures an object for its identity.

pub(super) mod apgcode;
pub(super) mod catalog;
pub(super) mod phases;
pub(super) mod separate;
