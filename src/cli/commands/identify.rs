//! `life identify`: what each pattern is.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use life::front_end::Apply;
use life::{Cause, Count, Error, Identity, IdentityRow, Part, RunBuilder, TableFormat, TableOutput, TopologyKind};

use crate::args::groups::{ReadAllArgs, RuleArgs};
use crate::args::values;
use crate::context::Context;
use crate::terminal::messages::{misuse, say_error};
use crate::terminal::tables::write_identities;

const EXAMPLES: &str = "\
On a terminal, prints all about one pattern, or a table of several. Otherwise prints one JSON object a line.

Examples:
  life identify pulsar
  life identify glider gosper-glider-gun r-pentomino xp2_7e
  life identify collection/ -o collection.jsonl
  life run -p acorn --gens 5206 | life identify";

/// Say what each pattern is: its kind, period, speed and apgcode, or how it ends
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(crate) struct IdentifyArgs {
    /// Files, folders, - for stdin, names, apgcodes or RLE [default: stdin]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,

    /// A pattern, as `life run` takes it; repeatable
    #[arg(short, long, value_name = "X")]
    pattern: Vec<String>,

    /// Generations to look ahead before a pattern is called unknown
    #[arg(short, long, value_name = "N", default_value = "1e5")]
    gens: Count,

    /// Make each pattern's own rows and columns its board
    #[arg(long)]
    framed: bool,

    /// What lies beyond the edges of the frame [default: plane, with dead edges]
    #[arg(long, value_name = "T", requires = "framed")]
    #[arg(value_parser = values::keyword::<TopologyKind>(), ignore_case = true)]
    topology: Option<TopologyKind>,

    /// Write JSON lines to this file, or with - to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadAllArgs,

    #[command(flatten)]
    rule: RuleArgs,
}

impl IdentifyArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        let mut names = [&self.pattern[..], &self.patterns].concat();
        if names.is_empty() {
            if io::stdin().is_terminal() {
                return Err(misuse("name a pattern, or pipe one in; try `life identify glider`").into());
            }
            names.push("-".to_owned());
        }
        let is_for_reader = self.output.is_none() && io::stdout().is_terminal();
        let output = TableOutput::new(self.output.as_deref().unwrap_or(Path::new("-")), Some(TableFormat::Jsonl))?;
        let run = self.rule.add_to(context.builder()).read_options(self.reading.to_options()).generations(&self.gens);
        let run = run.framed(self.framed).apply(self.topology, RunBuilder::topology);
        context.explain_wait(names.iter().any(|name| name == "-"));
        let parts = run.clone().parts(names.iter().map(Part::named).collect()).separate_parts(&output)?;
        let total = parts.len();

        let mut table = output.create(IdentityRow::COLUMNS)?;
        // A program is given each row at once. A person's table waits for the end, when its columns can be lined up.
        let mut shown = Vec::new();
        let mut failures = 0;
        for part in parts {
            let name = part.label().unwrap_or_default();
            let start = run.clone().part(part).read_patterns();
            if let Ok(start) = &start {
                // A pattern that comes from a stream has not named its rule until now.
                start.check_table(&output)?;
            }
            let outcome = start.and_then(|start| identify(&name, &start, context));
            context.bar.clear();
            if context.was_interrupted() {
                break;
            }
            if let Err(error) = &outcome {
                say_error(error);
                failures += 1;
            }
            if is_for_reader {
                shown.push((name, outcome.ok()));
            } else {
                table.push(&IdentityRow::new(&name, &outcome))?;
                table.flush()?;
            }
        }
        let shown: Vec<_> = shown.iter_mut().map(|(name, found)| (name.as_str(), found.take())).collect();
        write_identities(&mut io::stdout().lock(), &shown)?;
        context.finish_table(table)?;
        ensure!(failures == 0, "{failures} of {total} could not be identified");
        Ok(())
    }
}

fn identify(name: &str, start: &RunBuilder, context: &Context) -> life::Result<Identity> {
    context.signals.defer();
    let file = if name == "-" { "stdin" } else { name };
    start.identify().map_err(|error| with_own_advice(error).in_file(file))
}

/// The usual advice for a rule that needs a board is `--width`, which this command lacks.
fn with_own_advice(error: Error) -> Error {
    if error.cause() != Some(&Cause::NeedsFiniteBoard) {
        return error;
    }
    Error::new(error.kind(), format_args!("{error}; add --framed, or end --rule with a board such as :T100,100"))
}
