//! The `life` command: arguments, messages and progress. All the work is the library's.
//!
//! Each of the `commands` declares its options, many of them from the groups in `args`, and passes them on to the
//! library. It works within a `context`, which has the threads, the memory and the `terminal`. Under `mpirun`, `ranks`
//! gives each process its part of the command.

mod args;
mod commands;
mod context;
#[cfg(feature = "mpi")]
mod ranks;
mod terminal;

use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::args::brief::brief;
use crate::args::hints::with_hint;
use crate::commands::Cli;
use crate::context::Context;
use crate::terminal::messages::report;
use crate::terminal::player::restore_terminal;

fn main() -> ExitCode {
    // A release build aborts at a panic, and so drops no guard that would give the terminal back.
    let print_panic = panic::take_hook();
    panic::set_hook(Box::new(move |cause| {
        restore_terminal();
        print_panic(cause);
    }));
    // No shell on Windows expands `*.rle`, so the program does it there.
    execute(&wild::args_os().collect::<Vec<_>>()).into()
}

/// Carries out a command line whose first word is the program, and returns the exit status.
fn execute(words: &[OsString]) -> u8 {
    let Cli { command, global } = Cli::try_parse_from(words).unwrap_or_else(|error| {
        let arguments: Vec<_> = words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        if error.kind() == ErrorKind::DisplayHelp && arguments.iter().any(|word| word == "-h") {
            brief(Cli::command()).get_matches_from(words);
        }
        with_hint(error, &Cli::command(), &arguments).exit()
    });
    #[cfg(feature = "mpi")]
    let cluster = life::Cluster::join();
    #[cfg(feature = "mpi")]
    if let Some(cluster) = cluster.as_ref().filter(|cluster| cluster.size() > 1) {
        return ranks::execute(cluster, &command, global);
    }
    let outcome = Context::run(global, |context| {
        if std::env::var("OMPI_COMM_WORLD_SIZE").is_ok_and(|ranks| ranks != "1") {
            context.warn("this life was built without --features mpi, so the ranks do not share the work");
        }
        command.execute(context)
    });
    outcome.unwrap_or_else(|error| report(&error))
}
