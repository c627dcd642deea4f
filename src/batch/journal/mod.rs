//! The files in which unfinished or partial work is stored: journals and shards.
//!
//! A journal lies beside an output until the job is done, so that a job that was stopped can go on. A shard is the
//! finished result of one fixed share of a job. Both are JSON lines that start with a header (`records`), which holds
//! the job's `settings`, so that no file is mixed with another job's. `file` keeps a journal safe on the disk, and
//! `shard` says which runs or soups are in which share.
//!
//! Every release must read what the earlier ones wrote here.

mod file;
mod records;
mod shard;

pub(super) use file::Journal;
pub(super) use records::{Header, Purpose, Reader, Work};
pub use shard::Shard;
pub(super) use shard::shard_needs_seed;
