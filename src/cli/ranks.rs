//! The commands under `mpirun`. Every rank parses the same command line; the first leads, and the others serve it.

use life::{Budget, Cluster};

use crate::commands::Command;
use crate::context::{Context, GlobalArgs};
use crate::terminal::messages::report;

/// Does this rank's part of a command, and returns the exit status.
pub(crate) fn execute(cluster: &Cluster, command: &Command, mut global: GlobalArgs) -> u8 {
    // By default, ranks that run side by side divide the cores and the memory among them.
    let nearby = cluster.ranks_nearby();
    global.threads.get_or_insert_with(|| (life::default_threads() / nearby.on_cores).max(1));
    global.memory.get_or_insert_with(|| Budget::process().limit() / nearby.on_machine as u64);
    global.quiet |= cluster.rank() > 0;
    let outcome = Context::run(global, |context| match cluster.rank() {
        0 => lead(cluster, command, context),
        rank => {
            serve(cluster, command, context).map_err(|error| anyhow::Error::from(error).context(format!("rank {rank}")))
        }
    });
    outcome.unwrap_or_else(|error| {
        let status = report(&error);
        life::abandon_outputs();
        cluster.abort(status)
    })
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
