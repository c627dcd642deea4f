//! The commands, a file for each. `manual` has the two that are made from the definitions of the others.
//!
//! A command is a struct of its options, with `execute`. The three that MPI ranks can share also have `builder`, which
//! gives every rank the same job, and `execute_by`, which takes the function that does the work.

mod census;
mod diff;
mod find;
mod gallery;
mod identify;
mod list;
mod manual;
mod merge;
mod objects;
mod run;
mod sweep;

use clap::{Arg, ArgAction, CommandFactory, Parser, Subcommand};

use crate::context::{Context, GlobalArgs};

const EXAMPLES: &str = "\
Counts may be written 1000000, 1_000_000, 1e6 or 2^20.

Exit status: 0 done, 1 failed, 2 wrong usage, 130 interrupted.

Examples:
  life run --width 100 --height 100 --gens 500 -o out.gif
  life run -p gosper-glider-gun --gens 2^40 -o far.png -o far.json
  life identify pulsar
  life census --soups 1e4 --seed 1
  life sweep --density 0.1..0.9:0.1 --seed 1..100 -o runs.csv";

/// A fast, headless simulator for Conway's Game of Life and its relatives
#[derive(Parser)]
#[command(name = "life", bin_name = "life", version, max_term_width = 110, after_help = EXAMPLES)]
// `--help` is compact, with a line or two for each option, in place of clap's long form.
#[command(disable_help_flag = true, arg = Arg::new("help").short('h').long("help").action(ArgAction::HelpShort)
    .help("Print help: the main options with -h, and all with --help").help_heading("Everywhere").display_order(999).global(true))]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(Box<run::RunArgs>),
    Gallery(Box<gallery::GalleryArgs>),
    Identify(identify::IdentifyArgs),
    Objects(Box<objects::ObjectsArgs>),
    Find(find::FindArgs),
    Diff(diff::DiffArgs),
    Census(Box<census::CensusArgs>),
    Sweep(Box<sweep::SweepArgs>),
    Merge(merge::MergeArgs),
    List(list::ListArgs),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Run(args) => args.execute(context),
            Self::Gallery(args) => args.execute(context),
            Self::Identify(args) => args.execute(context),
            Self::Objects(args) => args.execute(context),
            Self::Find(args) => args.execute(context),
            Self::Diff(args) => args.execute(context),
            Self::Census(args) => args.execute(context),
            Self::Sweep(args) => args.execute(context),
            Self::Merge(args) => args.execute(context),
            Self::List(args) => args.execute(),
            Self::Completions(args) => args.execute(Cli::command()),
            Self::Man(args) => args.execute(Cli::command()),
        }
    }
}
