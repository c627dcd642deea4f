//! The `life` command: arguments, messages and progress. All the work is the library's.

mod args;
mod commands;
mod context;
#[cfg(feature = "mpi")]
mod ranks;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::args::hints;
use crate::commands::Cli;
use crate::context::Context;
use crate::terminal::messages;

fn main() -> ExitCode {
    execute(&Vec::from_iter(std::env::args_os())).into()
}

/// Carries out a command line whose first word is the program, and returns the exit status. The Python
/// package's `life` starts here.
pub fn execute(words: &[OsString]) -> u8 {
    let Cli { command, global } = Cli::try_parse_from(words).unwrap_or_else(|error| {
        let arguments: Vec<_> = words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        hints::with_hint(error, &<Cli as clap::CommandFactory>::command(), &arguments).exit()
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
    outcome.unwrap_or_else(|error| messages::report(&error))
}
