//! `life census`: what a pattern or many soups leave.

use std::time::Instant;

use anyhow::ensure;
use clap::Args;
use life::{Census, Count, Result, RunBuilder, Shard, SoupCensus};

use crate::args::groups::{BoardArgs, ReadArgs, RuleArgs, SoupArgs, TableArgs};
use crate::args::parts::PartArgs;
use crate::args::values;
use crate::context::Context;
use crate::terminal::messages::say_error;
use crate::terminal::progress::amount;
use crate::terminal::tables::print_census;

const EXAMPLES: &str = "\
Prints a table on a terminal, and otherwise CSV. To replay a soup, give \
`life run` its sample seed, with the same rule, board and random-start options as here.

Examples:
  life census -p acorn
  life census --soups 300 --width 40 --topology torus
  life census --soups 1e5 --seed 1 -o census.csv
  life census --soups 1e4 --rule HighLife --symmetry D8_1
  life census --hashsoup k_mine --samples 10 -o census.csv --resume
  life run --topology unbounded --seed SAMPLE --until stable -o ash.png
  life run --hashsoup k_mine17 --until stable -o ash.png";

/// Count the objects that a pattern or many random starts leave
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The census")]
#[command(mut_arg("width", |width| width.help("Columns of the board [default: the pattern's own board, else unbounded]")))]
pub(crate) struct CensusArgs {
    /// How many random starts to run
    #[arg(long, value_name = "N", value_parser = values::number, default_value = "1000", conflicts_with = "pattern")]
    soups: u64,

    /// List the first N seeds that make each object
    #[arg(long, value_name = "N", conflicts_with = "pattern", value_parser = clap::value_parser!(u16).range(1..))]
    samples: Option<u16>,

    /// Take each pattern as a start of its own, also in a file with several, as is done in a folder
    #[arg(long, requires = "pattern")]
    each: bool,

    /// Generations after which a start counts as unsettled
    #[arg(short, long, value_name = "N", default_value = "1e5")]
    gens: Count,

    #[command(flatten, next_help_heading = "The start")]
    reading: ReadArgs,

    #[command(flatten)]
    soup: SoupArgs,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    table: TableArgs,

    /// Go on from the journal beside the output, if there is one
    #[arg(long, requires = "output", conflicts_with = "pattern", help_heading = "The outputs")]
    resume: bool,

    /// Run only share I of N of the soups, for life merge to join
    #[arg(long, value_name = "I/N", conflicts_with = "pattern", help_heading = "The outputs")]
    shard: Option<Shard>,

    #[command(flatten)]
    parts: PartArgs,
}

impl CensusArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        self.execute_by(context, SoupCensus::count)
    }

    pub fn builder(&self, context: &Context) -> RunBuilder {
        self.soup
            .add_to(self.board.add_to(self.rule.add_to(context.builder())))
            .generations(&self.gens)
            .samples(self.samples.unwrap_or(0).into())
            .read_options(self.reading.to_options())
    }

    /// Makes the census and writes it. If it is one of soups, `count` counts them.
    pub fn execute_by(
        &self,
        context: &Context,
        count: impl FnOnce(&SoupCensus) -> Result<Census>,
    ) -> anyhow::Result<()> {
        if self.parts.is_empty() { Ok(self.count_soups(context, count)?) } else { self.count_patterns(context) }
    }

    fn count_patterns(&self, context: &Context) -> anyhow::Result<()> {
        let output = self.table.open()?;
        let mut run = self.parts.add_to(self.builder(context));
        context.explain_wait(self.parts.reads_stdin);
        let is_each = self.each || self.parts.names_folder;
        // Patterns are read while a signal still aborts, since a read from stdin may never end. Separate starts are
        // otherwise read one at a time, so that a bad file fails only its own.
        if is_each {
            let parts = run.separate_parts(&output)?;
            run = run.parts(parts);
        } else {
            run = run.read_patterns()?;
            run.check_table(&output)?;
        }
        context.signals.defer();

        let mut failures = 0;
        let census = if is_each {
            run.census_of_each(|error| {
                context.bar.clear();
                say_error(&error);
                failures += 1;
            })?
        } else {
            run.census()?
        };
        context.bar.clear();
        if self.table.is_for_reader() {
            print_census(&census)?;
        } else {
            let mut table = output.create(census.columns())?;
            table.push_census(&census)?;
            context.finish_table(table)?;
        }
        ensure!(failures == 0, "{failures} of {} could not be counted", failures + census.starts());
        Ok(())
    }

    fn count_soups(&self, context: &Context, count: impl FnOnce(&SoupCensus) -> Result<Census>) -> Result<()> {
        let open = if self.resume { SoupCensus::resume } else { SoupCensus::new };
        let job = open(&self.builder(context), self.soups, self.shard, self.table.path(), self.table.format)?;
        let began = Instant::now();
        context.signals.defer();
        let census = count(&job)?;
        let seconds = began.elapsed().as_secs_f64();
        context.bar.clear();

        let soups = census.starts();
        if context.was_interrupted() {
            context.note(format_args!("interrupted after {soups} soups"));
        }
        context.detail(format_args!("threads: {}", context.threads()));
        context.detail(format_args!("rate: {} soups/s, over {seconds:.3} s", amount(soups as f64 / seconds)));
        if self.table.is_for_reader() && self.shard.is_none() {
            print_census(&census)?;
        } else {
            job.write(&census)?;
        }
        if let Some(journal) = job.journal() {
            context.note(format_args!("the finished soups are kept in {}; add --resume to go on", journal.display()));
        }
        Ok(())
    }
}
