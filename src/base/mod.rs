//! What every layer stands on: errors, exact numbers, geometry, the resources of a job, and safe files.
//!
//! Nothing here knows about cells. `error` and `cause` say what went wrong, and `suggest` what the user may have meant.
//! `count` and `geometry` have numbers and rectangles of any size. `resources` is what a job may use, of which `budget`
//! accounts for the memory that `machine` finds. `text` decodes what is read, `files` guards what is written, and
//! `digest` is the hash that may be stored.

pub(crate) mod budget;
mod cause;
pub(crate) mod count;
pub(crate) mod digest;
mod error;
pub(crate) mod files;
pub mod front_end;
pub(crate) mod geometry;
pub(crate) mod machine;
mod resources;
pub(crate) mod suggest;
pub(crate) mod text;

pub use budget::{Budget, ByteBuffer};
pub(crate) use budget::{Buffer, Reservation};
pub use cause::Cause;
pub use count::Count;
pub use error::{Error, ErrorKind, Notice, Result};
pub use resources::{Interrupt, Progress, Resources};
pub use suggest::Keyword;
