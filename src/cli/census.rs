//! `life census`: what a pattern or many soups leave.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use clap::Args;
use serde_json::Value;

use super::columns::write_columns;
use super::context::Context;
use super::groups::{RuleArgs, SoupArgs, TableArgs};
use super::progress::amount;
use super::values;
use crate::analysis::{Census, SoupSearch};
use crate::board::Topology;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::output_file::OutputFile;
use crate::setup::RuleChoice;
use crate::simulation::Simulation;
use crate::sweep::{Header, Purpose, Settings, Shard, TableFormat, Target, Work, write_census_shard};

const EXAMPLES: &str = "\
Prints a table on a terminal, and otherwise CSV. To replay a soup that makes an object, give its sample
seed to `life run --topology unbounded --seed`, with the same rule and random-start options as here.

Examples:
  life census -p acorn
  life census --soups 1e5 --seed 1 -o census.csv
  life census --soups 1e4 --rule HighLife --symmetry D8_1";

/// Count the objects that a pattern or many random starts leave
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The census")]
pub(super) struct CensusArgs {
    /// Count what one pattern leaves: a file, - for stdin, a built-in name or an apgcode
    #[arg(short, long, value_name = "X")]
    pattern: Option<String>,

    /// How many random starts to run
    #[arg(long, value_name = "N", value_parser = values::number, default_value = "1000", conflicts_with = "pattern")]
    soups: u64,

    /// Generations after which a start counts as unsettled
    #[arg(short, long, value_name = "N", default_value = "1e5")]
    gens: Count,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    soup: SoupArgs,

    #[command(flatten)]
    table: TableArgs,

    /// Run only share I of N of the soups, for life merge to join
    #[arg(long, value_name = "I/N", requires = "seed", conflicts_with = "pattern", help_heading = "The outputs")]
    shard: Option<Shard>,
}

/// Counts a range of the soups of a search, given also the seed that they follow from.
type Counter<'a> = &'a dyn Fn(&SoupSearch, u64, Range<u64>) -> Result<Census>;

impl CensusArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        self.lead(context, 1, &|search, _, soups| search.run(soups))
    }

    /// Writes the output, while `count` gets the soups of a seed counted by so many `ranks`.
    pub fn lead(&self, context: &Context, ranks: usize, count: Counter<'_>) -> anyhow::Result<()> {
        let target = self.table.target(self.shard.is_some())?;
        let census = match &self.pattern {
            Some(pattern) => self.count_pattern(&context.load(pattern)?, context)?,
            None => self.count_soups(context, ranks, count)?,
        };
        if let Some(shard) = self.shard {
            return Ok(write_census_shard(&self.header(shard)?, &census, &target)?);
        }
        Ok(report_census(&census, &self.table, &target)?)
    }

    fn choose_rule(&self, source: Option<&Loaded>) -> Result<RuleChoice> {
        let choice = self.rule.choose(source)?;
        if choice.asked_board.is_some_and(|board| board != Topology::unbounded()) {
            return Err(Error::usage("a census counts objects in unbounded space; leave the board out of --rule"));
        }
        Ok(choice)
    }

    fn count_pattern(&self, source: &Loaded, context: &Context) -> Result<Census> {
        let (choice, board) = (self.choose_rule(Some(source))?, Topology::unbounded());
        if choice.file_board.is_some_and(|filed| filed != board) {
            context.warn("the pattern has a board, but a census runs it in unbounded space");
        }
        if self.soup.seed.is_some() {
            context.warn("--seed does nothing when there is a pattern");
        }
        let simulation = Simulation::from_shared(Arc::new(board), choice.rule, source.pattern.placed_on(&board)?);
        let simulation = context.equip(simulation?);
        Census::of(&context.progress(&self.gens, "generations searched").follow(simulation), &self.gens)
    }

    /// The series of soups that the options describe.
    pub fn search(&self, seed: u64, context: &Context) -> Result<SoupSearch> {
        let rule = self.choose_rule(None)?.rule;
        let model = self.soup.options().soup(&Topology::unbounded(), seed)?;
        let search = SoupSearch::from_shared(rule, model).with_limit(&self.gens);
        Ok(search.with_threads(context.threads()).with_memory(context.memory()).with_interrupt(context.interrupt()))
    }

    /// The indices of the soups to run.
    pub fn share(&self) -> Range<u64> {
        self.shard.unwrap_or(Shard::WHOLE).slice(&(0..self.soups))
    }

    fn header(&self, shard: Shard) -> Result<Header> {
        let options = self.soup.options();
        let settings = Settings::default()
            .with("soups", Some(self.soups))
            .with("rule", Some(self.choose_rule(None)?.rule.name()))
            .with("seed", self.soup.seed)
            .with("density", Some(options.density))
            .with_soup_area(&options)
            .with("gens", Some(&self.gens));
        Ok(Header::new(Purpose::Shard, Work::Census, shard, self.soups, settings))
    }

    fn count_soups(&self, context: &Context, ranks: usize, count: Counter<'_>) -> Result<Census> {
        let (seed, share, began) = (self.soup.seed(context)?, self.share(), Instant::now());
        let progress = context.progress(share.end - share.start, "soups");
        let search = self.search(seed, context)?.with_progress(move |done| progress.set(done as f64 * ranks as f64));
        let census = count(&search, seed, share)?;
        drop(search);
        let (soups, seconds) = (census.starts(), began.elapsed().as_secs_f64());
        if context.was_interrupted() {
            context.note(format_args!("interrupted after {soups} soups"));
        }
        context.detail(format_args!("threads: {}", context.threads()));
        context.detail(format_args!("rate: {} soups/s, over {seconds:.3} s", amount(soups as f64 / seconds)));
        Ok(census)
    }
}

/// Prints a table if that is for a person to read, and otherwise writes the format asked for.
pub(super) fn report_census(census: &Census, table: &TableArgs, target: &Target) -> Result<()> {
    if table.is_open() && io::stdout().is_terminal() { print_table(census) } else { write_census(census, target) }
}

fn write_census(census: &Census, target: &Target) -> Result<()> {
    let mut file = target.open()?;
    match target.format {
        TableFormat::Csv => {
            let mut csv = csv::Writer::from_writer(Vec::new());
            csv.write_record(["apgcode", "count", "name", "sample_seed"]).map_err(io::Error::from)?;
            for row in census.rows() {
                csv.serialize((row.apgcode(), row.count(), row.name(), row.sample_seed())).map_err(io::Error::from)?;
            }
            file.write_all(&csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?;
        }
        TableFormat::Jsonl => {
            for row in census.rows() {
                let (apgcode, count) = (Value::from(row.apgcode()), row.count());
                let (name, seed) = (Value::from(row.name()), Value::from(row.sample_seed()));
                writeln!(file, r#"{{"apgcode": {apgcode}, "count": {count}, "name": {name}, "sample_seed": {seed}}}"#)?;
            }
        }
    }
    file.commit()
}

fn print_table(census: &Census) -> Result<()> {
    let rows = census.rows();
    let total: f64 = rows.iter().map(|row| row.count() as f64).sum();
    let mut table = vec![["count", "share", "name", "sample seed", "apgcode"].map(String::from)];
    table.extend(rows.iter().map(|row| {
        [
            row.count().to_string(),
            format!("{:.3}%", 100.0 * row.count() as f64 / total),
            row.name().unwrap_or_default().to_owned(),
            row.sample_seed().map(|seed| seed.to_string()).unwrap_or_default(),
            row.apgcode().to_owned(),
        ]
    }));
    let mut stdout = OutputFile::stdout();
    write_columns(&mut stdout, &table, &[0, 1, 3])?;
    stdout.commit()
}
