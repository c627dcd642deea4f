//! `life census`: what a pattern or many soups leave.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::Args;
use serde_json::Value;

use super::columns::write_columns;
use super::context::Context;
use super::groups::{RuleArgs, SoupArgs};
use super::progress::amount;
use super::values;
use crate::analysis::{Census, CensusRow, SoupSearch};
use crate::board::Topology;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::output_file::OutputFile;
use crate::setup::{RuleChoice, Source};
use crate::simulation::Simulation;

const EXAMPLES: &str = "\
Prints a table on a terminal, and otherwise CSV. To replay a soup that makes an object, give its sample seed to
`life run --topology unbounded --seed`, with the same rule and random-start options as here.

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

    /// A .csv or .jsonl file to write, or - for CSV on stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    soup: SoupArgs,
}

impl CensusArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let report = Report::open(self.output.as_deref())?;
        let census = match &self.pattern {
            Some(pattern) => self.count_pattern(&context.load(pattern)?, context)?,
            None => self.count_soups(context)?,
        };
        Ok(report.write(&census)?)
    }

    fn choose_rule(&self, source: Option<&Source>) -> Result<RuleChoice> {
        let choice = self.rule.choose(source)?;
        if choice.asked_board.is_some_and(|board| board != Topology::unbounded()) {
            return Err(Error::usage("a census counts objects in unbounded space; leave the board out of --rule"));
        }
        Ok(choice)
    }

    fn count_pattern(&self, source: &Source, context: &Context) -> Result<Census> {
        let (choice, board) = (self.choose_rule(Some(source))?, Topology::unbounded());
        if choice.file_board.is_some_and(|filed| filed != board) {
            context.warn(format_args!("{} has a board, but a census runs it in unbounded space", source.name));
        }
        if self.soup.seed.is_some() {
            context.warn("--seed does nothing when there is a pattern");
        }
        let simulation = Simulation::from_shared(Arc::new(board), choice.rule, source.placed(&board, None)?);
        let simulation = context.equip(simulation.map_err(|error| error.in_file(&source.name))?);
        Census::of(&context.progress(&self.gens, "generations searched").follow(simulation), &self.gens)
    }

    /// The series of soups that the options describe.
    fn search(&self, context: &Context) -> Result<SoupSearch> {
        let rule = self.choose_rule(None)?.rule;
        let model = self.soup.options().soup(&Topology::unbounded(), self.soup.seed(context)?)?;
        let search = SoupSearch::from_shared(rule, model).with_limit(&self.gens);
        Ok(search.with_threads(context.threads()).with_memory(context.memory()).with_interrupt(context.interrupt()))
    }

    fn count_soups(&self, context: &Context) -> Result<Census> {
        let (search, began) = (self.search(context)?, Instant::now());
        let progress = context.progress(self.soups, "soups");
        let census = search.with_progress(move |done| progress.set(done as f64)).run(0..self.soups)?;
        let (soups, seconds) = (census.starts(), began.elapsed().as_secs_f64());
        if context.was_interrupted() {
            context.note(format_args!("interrupted after {soups} soups"));
        }
        context.detail(format_args!("threads: {}", context.threads()));
        context.detail(format_args!("rate: {} soups/s, over {seconds:.3} s", amount(soups as f64 / seconds)));
        Ok(census)
    }
}

/// Where and how a census is written.
pub(super) struct Report {
    file: OutputFile,
    layout: Layout,
}

enum Layout {
    Table,
    Csv,
    JsonLines,
}

impl Report {
    /// Opens the argument of `--output`, whose extension picks the layout.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
            let layout = if path.is_none() && io::stdout().is_terminal() { Layout::Table } else { Layout::Csv };
            return Ok(Self { file: OutputFile::stdout(), layout });
        };
        let layout = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("csv") => Layout::Csv,
            Some("jsonl") => Layout::JsonLines,
            Some(other) => {
                let complaint = format!("a census cannot be written as .{other}; use .csv or .jsonl");
                return Err(Error::usage(complaint).in_file(path.display()));
            }
        };
        Ok(Self { file: OutputFile::create(path)?, layout })
    }

    pub fn write(mut self, census: &Census) -> Result<()> {
        let (file, rows) = (&mut self.file, census.rows());
        let name = |row: &CensusRow<'_>| row.name().unwrap_or_default().to_owned();
        let seed = |row: &CensusRow<'_>| row.sample_seed().map_or_else(String::new, |seed| seed.to_string());
        match self.layout {
            Layout::Table => {
                let total = rows.iter().map(|row| row.count() as f64).sum::<f64>();
                let share = |row: &CensusRow<'_>| format!("{:.3}%", 100.0 * row.count() as f64 / total);
                let mut table = vec![["count", "share", "name", "sample seed", "apgcode"].map(String::from)];
                let line = |row: &CensusRow<'_>| {
                    [row.count().to_string(), share(row), name(row), seed(row), row.apgcode().into()]
                };
                table.extend(rows.iter().map(line));
                write_columns(file, &table, &[0, 1, 3])?;
            }
            Layout::Csv => {
                let mut csv = csv::Writer::from_writer(Vec::new());
                let records =
                    rows.iter().map(|row| [row.apgcode().into(), row.count().to_string(), name(row), seed(row)]);
                for record in [["apgcode", "count", "name", "sample_seed"].map(String::from)].into_iter().chain(records)
                {
                    csv.write_record(record).map_err(io::Error::from)?;
                }
                file.write_all(&csv.into_inner().map_err(|error| error.into_error())?)?;
            }
            Layout::JsonLines => {
                for row in &rows {
                    let (apgcode, count) = (Value::from(row.apgcode()), row.count());
                    let (name, seed) = (Value::from(row.name()), Value::from(row.sample_seed()));
                    writeln!(
                        file,
                        r#"{{"apgcode": {apgcode}, "count": {count}, "name": {name}, "sample_seed": {seed}}}"#
                    )?;
                }
            }
        }
        self.file.commit()
    }
}
