//! Objects: the smallest parts of ash that evolve on their own.
//!
//! `separate` takes one orbit apart into objects, and `apgcode` gives each its canonical code. The `catalog` remembers
//! both, and so can say cheaply which objects lie where in some ash. `phases` measures an object for its identity.
//!
//! A `survey` finds the objects of any generation on any board, settled or not, and `listing` makes rows of them.

pub(super) mod apgcode;
pub(super) mod catalog;
pub(super) mod listing;
pub(super) mod phases;
pub(super) mod separate;
pub(super) mod survey;
