//! What every layer stands on: errors, exact numbers, geometry, the resources of a job, and safe files.

pub(crate) mod budget;
mod cause;
pub(crate) mod count;
pub(crate) mod digest;
mod error;
pub(crate) mod files;
pub(crate) mod geometry;
pub(crate) mod machine;
mod notice;
mod resources;
pub(crate) mod suggest;
pub(crate) mod text;

pub use budget::Budget;
pub(crate) use budget::{Buffer, Reservation};
pub use cause::Cause;
pub use count::Count;
pub use error::{Error, ErrorKind, Result};
pub use notice::{Notice, Progress};
pub use resources::{Interrupt, Resources};
pub use suggest::Keyword;
