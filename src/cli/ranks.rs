//! The commands under `mpirun`.

use std::num::NonZero;
use std::thread;

use super::context::{Context, GlobalArgs};
use super::sweep::workers;
use super::{Command, execute_with, report};
use crate::cluster::{self, Order, World};
use crate::error::{Error, Result};
use crate::{memory, output_file};

/// Does this rank's part of a command, and returns the exit status. A failure ends every rank,
/// since the others may be waiting for this one.
pub(super) fn execute(world: World, command: &Command, mut global: GlobalArgs) -> u8 {
    let (on_machine, on_cores) = world.crowding();
    global.threads.get_or_insert_with(|| (thread::available_parallelism().map_or(1, NonZero::get) / on_cores).max(1));
    global.memory.get_or_insert_with(|| memory::default_limit() / on_machine as u64);
    global.quiet |= world.rank > 0;
    global.verbose &= world.rank == 0;
    let outcome = execute_with(global, |context| match world.rank {
        0 => lead(world, command, context),
        rank => {
            follow(world, command, context).map_err(|error| anyhow::Error::from(error).context(format!("rank {rank}")))
        }
    });
    outcome.unwrap_or_else(|error| {
        let status = report(&error);
        output_file::abandon_all();
        world.abort(status)
    })
}

fn lead(world: World, command: &Command, context: &Context) -> anyhow::Result<()> {
    context.detail(format_args!("ranks: {}", world.size));
    match command {
        Command::Sweep(args) => {
            args.lead(context, |plan, desk| cluster::lead_sweep(world, plan, &workers(context), desk))?
        }
        Command::Census(args) => {
            args.lead(context, world.size, &|search, seed, soups| cluster::lead_census(world, search, seed, &soups))?;
        }
        _ => command.execute(context)?,
    }
    world.announce(&Order::Leave);
    Ok(())
}

fn follow(world: World, command: &Command, context: &Context) -> Result<()> {
    // Ctrl-C may reach every rank, and must leave this one alive until the outputs are finished.
    context.interrupt();
    loop {
        match (world.receive(0)?, command) {
            (Order::Leave, _) => return Ok(()),
            (Order::Sweep { seed, settings }, Command::Sweep(args)) => {
                cluster::follow_sweep(world, &args.plan(seed, context)?, &workers(context), &settings)?;
            }
            (Order::Census { seed }, Command::Census(args)) => {
                cluster::follow_census(world, &args.search(seed, context)?, &args.share())?;
            }
            _ => return Err(Error::usage("the first rank has another command; give every rank the same arguments")),
        }
    }
}
