//! The commands under `mpirun`. Every rank parses the same command line; the first leads, and the others serve it.

use std::env;
use std::time::Duration;

use life::{Budget, Cluster};

use crate::commands::Command;
use crate::context::{Context, GlobalArgs};
use crate::terminal::messages::{misuse, report, say, say_error};

/// The environment variable with the seconds after which a rank counts as silent.
const SILENCE_LIMIT: &str = "LIFE_RANK_TIMEOUT";

/// Does this rank's part of a command, and returns the exit status.
pub(crate) fn execute(cluster: &Cluster, command: &Command, mut global: GlobalArgs) -> u8 {
    // By default, ranks that run side by side divide the cores and the memory among them.
    let nearby = cluster.ranks_nearby();
    global.threads.get_or_insert_with(|| (life::default_threads() / nearby.on_cores).max(1));
    global.memory.get_or_insert_with(|| Budget::process().limit() / nearby.on_machine as u64);
    global.quiet |= cluster.rank() > 0;
    let is_quiet = global.quiet;
    let outcome = Context::run(global, |context| {
        watch_for_silence(cluster)?;
        match cluster.rank() {
            0 => lead(cluster, command, context),
            rank => serve(cluster, command, context)
                .map_err(|error| anyhow::Error::from(error).context(format!("rank {rank}"))),
        }
    });
    let status = outcome.unwrap_or_else(|error| {
        let status = report(&error);
        life::abandon_outputs();
        cluster.abort(status)
    });
    if let Err(absence) = cluster.leave() {
        if !is_quiet {
            say(format_args!("warning: {absence}, so the job is ended by MPI_Abort; the outputs are written"));
        }
        cluster.abort(status)
    }
    status
}

fn watch_for_silence(cluster: &Cluster) -> life::Result<()> {
    if let Some(text) = env::var_os(SILENCE_LIMIT).filter(|text| !text.is_empty()) {
        let seconds = text.to_str().and_then(|text| text.parse().ok()).filter(|seconds| *seconds >= 1);
        let refusal = || misuse(format_args!("{SILENCE_LIMIT} must be a whole number of seconds from 1, not {text:?}"));
        cluster.set_silence_limit(Duration::from_secs(seconds.ok_or_else(refusal)?));
    }
    cluster.on_lost_band(|error| {
        say_error(error);
        say("add --resume to go on from the last checkpoint, if the run has written one");
    });
    Ok(())
}

fn lead(cluster: &Cluster, command: &Command, context: &Context) -> anyhow::Result<()> {
    context.detail(format_args!("ranks: {}", cluster.size()));
    match command {
        Command::Sweep(args) => args.execute_by(context, |sweep| cluster.execute(sweep))?,
        Command::Census(args) => args.execute_by(context, |job| cluster.count(job))?,
        Command::Run(args) => args.execute_by(context, |run| cluster.build(run))?,
        _ => command.execute(context)?,
    }
    cluster.dismiss();
    Ok(())
}

fn serve(cluster: &Cluster, command: &Command, context: &Context) -> life::Result<()> {
    // A signal may reach every rank, and must leave this one alive until the outputs are finished.
    context.signals.defer();
    match command {
        Command::Sweep(args) => cluster.serve_sweep(&args.builder(context)),
        Command::Census(args) => cluster.serve(&args.builder(context)),
        Command::Run(args) => cluster.serve(&args.builder(context)),
        _ => cluster.serve(&context.builder()),
    }
}
