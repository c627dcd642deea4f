//! `life merge`: shards joined into one table.

use std::path::PathBuf;

use clap::Args;

use super::census::report_census;
use super::context::Context;
use super::groups::TableArgs;
use crate::sweep::{Shards, Work};

const EXAMPLES: &str = "\
Examples:
  life sweep --seed 1..1000 --shard 1/2 -o part1.jsonl
  life sweep --seed 1..1000 --shard 2/2 -o part2.jsonl
  life merge part1.jsonl part2.jsonl -o runs.csv";

/// Join the shards of a sweep or a census into what one run would have written
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct MergeArgs {
    /// Every shard of the job, in any order
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,

    #[command(flatten)]
    table: TableArgs,
}

impl MergeArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let target = self.table.target(false)?;
        let shards = Shards::open(&self.parts)?;
        if shards.header.command == Work::Census {
            return Ok(report_census(&shards.merge_census()?, &self.table, &target)?);
        }
        let (interrupt, progress) =
            (context.interrupt(), context.progress_beside(&target, shards.header.total, "rows"));
        let tally = shards.merge_sweep(&target, &interrupt, |rows| progress.set(rows as f64))?;
        Ok(tally.into_result()?)
    }
}
