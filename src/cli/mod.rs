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
#[cfg(feature = "mpi")]
mod ranks;
mod run;
mod sweep;
#[cfg(target_os = "linux")]
mod termination;
mod values;

use std::process::ExitCode;
use std::{env, io};

use clap::{Arg, ArgAction, Parser, Subcommand};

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
// Both spellings give the compact help, which has a line or two for each option.
#[command(disable_help_flag = true, arg = Arg::new("help").short('h').long("help").action(ArgAction::HelpShort)
    .help("Print help").help_heading("Everywhere").display_order(999).global(true))]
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
    #[cfg(feature = "mpi")]
    let job = crate::cluster::World::join();
    #[cfg(feature = "mpi")]
    if let Some((world, _)) = job.as_ref().filter(|(world, _)| world.size > 1) {
        return ranks::execute(*world, &command, global).into();
    }
    let outcome = execute_with(global, |context| {
        if env::var("OMPI_COMM_WORLD_SIZE").is_ok_and(|ranks| ranks != "1") {
            context.warn("this life was built without --features mpi, so the ranks do not share the work");
        }
        command.execute(context)
    });
    outcome.unwrap_or_else(|error| report(&error)).into()
}

/// Does some work in the context that the options ask for, and returns the exit status.
fn execute_with(global: GlobalArgs, work: impl FnOnce(&Context) -> anyhow::Result<()>) -> anyhow::Result<u8> {
    let context = Context::new(global)?;
    work(&context)?;
    Ok(if context.was_interrupted() { INTERRUPTED } else { 0 })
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
