//! `life merge`: shards joined into one table.

use std::path::PathBuf;

use clap::Args;
use life::Shards;

use crate::args::groups::TableArgs;
use crate::context::Context;
use crate::terminal::tables::print_census;

const EXAMPLES: &str = "\
Examples:
  life sweep --seed 1..1000 --shard 1/2 -o part1.jsonl
  life sweep --seed 1..1000 --shard 2/2 -o part2.jsonl
  life merge part1.jsonl part2.jsonl -o runs.csv";

/// Join the shards of a sweep or a census into what one run would have written
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeArgs {
    /// Every shard of the job, in any order
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,

    #[command(flatten)]
    table: TableArgs,
}

impl MergeArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let output = self.table.open()?;
        let shards = Shards::open(&self.parts)?;
        if shards.is_census() {
            shards.check_table(&output)?;
            let census = shards.merge_census()?;
            if self.table.is_for_reader() {
                print_census(&census)?;
            } else {
                output.write_census(&census)?;
            }
            return Ok(());
        }
        if self.table.is_stdout() {
            context.stream_to_stdout();
        }
        context.signals.defer();
        let summary =
            shards.merge_sweep(&output, &context.signals.interrupt, |progress| context.show_progress(progress))?;
        Ok(summary.into_result()?)
    }
}
