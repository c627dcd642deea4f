//! Many runs: the plan, the journal, shards and merging.

#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod journal;
mod ledger;
mod merge;
mod order;
mod patterns;
mod plan;
mod range;
mod records;
mod render;
mod row;
mod shard;
mod table;
mod workers;

pub(crate) use journal::Journal;
pub(crate) use ledger::{Ledger, Tally, Turn};
pub(crate) use merge::{Shards, write_census_shard};
pub(crate) use patterns::{Entry, load_patterns};
pub(crate) use plan::{Plan, expand_rules};
pub(crate) use range::{Axis, Range};
pub(crate) use records::{Digest, Header, Purpose, Settings, Work};
pub(crate) use render::Render;
pub(crate) use row::Row;
pub(crate) use shard::Shard;
pub(crate) use table::{TableFormat, Target};
pub(crate) use workers::{Desk, Workers};
