//! The commands under `mpirun`.

use std::path::Path;
use std::sync::Arc;

use super::context::{Context, GlobalArgs};
use super::run::RunArgs;
use super::sweep::workers;
use super::{Command, execute_with, report};
use crate::cluster::{self, Brief, Division, Order, Split, World};
use crate::engine::{self, EngineKind};
use crate::error::{Error, Result};
use crate::memory;
use crate::output_file;
use crate::pattern::Pattern;
use crate::setup::Goal;
use crate::simulation::Simulation;
use crate::threads;
use crate::view::Framing;

/// A board with fewer cells is quicker on one rank, which can also skip its cycles.
const SMALLEST_SPLIT: i64 = 1 << 16;

/// Does this rank's part of a command, and returns the exit status. A failure ends every rank,
/// since the others may be waiting for this one.
pub(super) fn execute(world: World, command: &Command, mut global: GlobalArgs) -> u8 {
    let (on_machine, on_cores) = world.crowding();
    global.threads.get_or_insert_with(|| (threads::default_count() / on_cores).max(1));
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
        Command::Run(args) => args.lead(context, |simulation| split(world, simulation, args, context))?,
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
            (Order::Run(brief), Command::Run(args)) => {
                cluster::follow_run(world, &brief.division, band_simulation(&brief, args, context))?;
            }
            _ => return Err(Error::usage("the first rank has another command; give every rank the same arguments")),
        }
    }
}

/// Splits the board among the ranks, if that is possible and of use.
fn split(world: World, mut simulation: Simulation, args: &RunArgs, context: &Context) -> Result<Simulation> {
    let Simulation { job, kind, start, .. } = &simulation;
    let cells = job.board.finite_area().map_or(0, |area| area.width().saturating_mul(area.height()));
    let obstacle = match Division::new(job, world.size) {
        None => "only a plane or a plain torus with rows for two bands can be split",
        // Both go over the run a second time, on a copy of the board.
        _ if args.course()?.goal != Goal::Generation => "a search for the end cannot be split",
        _ if args.pictures.to_options().framing == Framing::Follow => "--view follow cannot be split",
        _ if *kind == EngineKind::Auto && cells < SMALLEST_SPLIT => {
            "so small a board is split only with --engine dense"
        }
        _ if !engine::is_dense(*kind, job, start) => "this run is split only with --engine dense",
        Some(division) => {
            simulation.engine = Some(Box::new(Split::start(world, division, job, start)?));
            return Ok(simulation);
        }
    };
    context.note(format_args!("running on the first rank alone: {obstacle}"));
    Ok(simulation)
}

/// The first rank's simulation, but empty unless it has a random start: this rank reads no pattern.
fn band_simulation(brief: &Brief, args: &RunArgs, context: &Context) -> Result<Simulation> {
    let file = args.pattern.as_deref().map(Path::new).filter(|path| path.is_file());
    let folder = file.and_then(Path::parent).map(|folder| Path::new(".").join(folder));
    let (board, finder) = (brief.division.board(), args.rule.folders.finder());
    let rule = match &args.rule.rule {
        Some(asked) => finder.find_asked(asked, folder)?,
        None => finder.find(&brief.rule, folder)?,
    };
    let start = match brief.seed {
        Some(seed) => args.soup.options().soup(&board, seed)?.into(),
        None => Pattern::from_cells([]),
    };
    Ok(context.equip(Simulation::from_shared(Arc::new(board), rule, start)?))
}
