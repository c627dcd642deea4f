//! The command line. It is part of the library only so that it can use the library's private items.

mod census;
mod columns;
mod context;
mod groups;
mod identify;
mod list;
mod manual;
mod merge;
mod outputs;
mod pictures;
mod progress;
mod run;
mod sweep;
mod values;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::context::{Context, GlobalArgs, say};
use crate::error::{Error, ErrorKind};

const FAILED: u8 = 1;
const MISUSED: u8 = 2;
const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = "\
Counts may be written 1000000, 1_000_000, 1e6 or 2^20.
Exit status: 0 done, 1 bad input or a failed read or write, 2 wrong usage, 130 interrupted.

Examples:
  life run --width 100 --height 100 --gens 500 -o out.gif
  life run -p gosper-glider-gun --gens 2^40 -o far.png -o far.json
  life identify pulsar
  life census --soups 1e4 --seed 1
  life sweep --density 0.1..0.9:0.1 --seed 1..100 -o runs.csv";

/// A fast, headless simulator for Conway's Game of Life and its relatives
#[derive(Parser)]
#[command(name = "life", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::RunArgs>),
    Identify(identify::IdentifyArgs),
    Census(Box<census::CensusArgs>),
    Sweep(Box<sweep::SweepArgs>),
    Merge(merge::MergeArgs),
    List(list::ListArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn execute(&self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Run(args) => args.execute(context),
            Self::Identify(args) => args.execute(context),
            Self::Census(args) => args.execute(context),
            Self::Sweep(args) => args.execute(context),
            Self::Merge(args) => args.execute(context),
            Self::List(args) => args.execute(),
            Self::Completions(args) => args.execute(),
            Self::Man(args) => args.execute(),
        }
    }
}

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let outcome = Context::new(global).map_err(anyhow::Error::from).and_then(|context| {
        command.execute(&context)?;
        Ok(if context.was_interrupted() { INTERRUPTED } else { 0 })
    });
    outcome.unwrap_or_else(|error| report(&error)).into()
}

/// Tells the user what went wrong, and returns the exit status.
fn report(error: &anyhow::Error) -> u8 {
    let kind = error.downcast_ref::<Error>().map(Error::kind);
    let closed_pipe = error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    if closed_pipe || kind == Some(ErrorKind::ClosedPipe) {
        return 0;
    }
    say(format_args!("error: {error:#}"));
    if kind == Some(ErrorKind::Usage) { MISUSED } else { FAILED }
}
