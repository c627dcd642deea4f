//! What each rank does.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::band::Division;
use super::census::lead_census;
use super::followers::Followers;
use super::messages::{RankTask, RunStart};
use super::pulse::{self, Pulse};
use super::split::{Split, follow_run};
use super::sweep::{follow_sweep, lead_sweep};
use super::world::{NearbyRanks, World};
use crate::analysis::Census;
use crate::base::{Budget, Error, Notice, Result};
use crate::batch::soup_census::SoupCensus;
use crate::batch::sweep::{Sweep, SweepBuilder, SweepSummary};
use crate::engine::{Choice, EngineKind, Job};
use crate::output::Camera;
use crate::pattern::{Configuration, Pattern, Universe};
use crate::rule::chance::Chance;
use crate::rule::{Lattice, RuleFile, Rules};
use crate::run::{AskedRule, Request, Run, RunBuilder, SoupOptions, StopCondition};
use crate::simulation::Simulation;

/// A board with fewer cells is quicker on one rank, which can also skip its cycles.
const SMALLEST_SPLIT: f64 = (1 << 16) as f64;

/// This process's place in an MPI job. Dropping it [leaves](Cluster::leave) the job, or else aborts it with status 1.
///
/// Every rank makes the same builder. The first does the work through this type, and the others serve it.
///
/// ```no_run
/// let builder = life::Run::builder().seed(1).size(50_000, 50_000).output("end.json");
/// let cluster = life::Cluster::join().expect("started by mpirun");
/// if cluster.rank() == 0 {
///     cluster.build(&builder)?.execute()?;
///     cluster.dismiss();
/// } else {
///     cluster.serve(&builder)?;
/// }
/// # Ok::<(), life::Error>(())
/// ```
pub struct Cluster {
    world: World,
    followers: Mutex<Followers>,
    /// `None` once this rank has left.
    pulse: Mutex<Option<Pulse>>,
    _universe: mpi::environment::Universe,
}

impl Cluster {
    /// Joins the job, if a launcher started this process. From then on, a panic ends every rank.
    pub fn join() -> Option<Self> {
        let (world, _universe) = World::join()?;
        Some(Self {
            world,
            followers: Followers::new(world).into(),
            pulse: Some(Pulse::start(world)).into(),
            _universe,
        })
    }

    /// Sets how long a rank may give no sign of life before it counts as silent. The default is 30 seconds, and the
    /// least is one. A rank gives such signs whatever it is doing, so the length of a run plays no part.
    pub fn set_silence_limit(&self, limit: Duration) {
        pulse::set_limit(limit);
    }

    /// A split run cannot go on when one of its ranks is silent. `listener` is then called with the error, on a thread
    /// of its own, and after that the job is aborted with status 1. Unfinished outputs are removed.
    pub fn on_lost_band(&self, listener: impl Fn(&Error) + Send + Sync + 'static) {
        pulse::on_lost_band(Arc::new(listener));
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.world.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.world.size
    }

    /// How many ranks share this one's memory and its cores. All ranks must ask together.
    pub fn ranks_nearby(&self) -> NearbyRanks {
        self.world.ranks_nearby()
    }

    /// Ends every rank, as a failure must, since the others may be waiting for this one.
    pub fn abort(&self, status: u8) -> ! {
        self.world.abort(status)
    }

    /// Lets the other ranks return from serving.
    pub fn dismiss(&self) {
        self.followers().announce(&RankTask::Leave);
    }

    /// Waits until the other ranks are ready to leave the job too. No work can be shared afterwards.
    ///
    /// # Errors
    ///
    /// If a rank is silent, or its work was finished without it. MPI would wait for that rank for ever, so the job
    /// must then be ended by [`Cluster::abort`], which takes the status 0 too.
    pub fn leave(&self) -> Result<()> {
        let mut followers = self.followers();
        followers.check_all_present()?;
        let pulse = self.pulse.lock().unwrap_or_else(PoisonError::into_inner).take();
        pulse.map_or(Ok(()), Pulse::stop).inspect_err(|_| followers.give_up(pulse::silent_ranks()))?;
        followers.close();
        Ok(())
    }

    /// As [`RunBuilder::build`], with the board split among the ranks if that is possible and of use.
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::build`], or if a rank cannot hold its rows.
    pub fn build(&self, run: &RunBuilder) -> Result<Run> {
        let request = run.request();
        run.build_on(|configuration| {
            let simulation = Simulation::of(configuration, request.engine, &request.resources)?;
            let Some(start) = simulation.start() else { return Ok(simulation) };
            match self.divide(request, simulation.job(), start) {
                Ok(division) => {
                    let engine = Split::start(self.world, division, simulation.job(), start)?;
                    Ok(simulation.with_running_engine(Box::new(engine)))
                }
                Err(obstacle) => {
                    let note = format!("running on the first rank alone: {obstacle}");
                    request.resources.notify(Notice::note(note));
                    Ok(simulation)
                }
            }
        })
    }

    /// As [`Sweep::execute`], on all ranks. This rank writes every file, and the others make a silent rank's runs
    /// again.
    ///
    /// # Errors
    ///
    /// As [`Sweep::execute`].
    pub fn execute(&self, sweep: &Sweep) -> Result<SweepSummary> {
        sweep.execute_by(|combinations, queue| lead_sweep(&mut self.followers(), combinations, queue))
    }

    /// As [`SoupCensus::count`], on all ranks. The others count a silent rank's soups again.
    ///
    /// # Errors
    ///
    /// As [`SoupCensus::count`].
    pub fn count(&self, job: &SoupCensus) -> Result<Census> {
        lead_census(&mut self.followers(), job)
    }

    /// Does this rank's part of the first rank's runs and censuses, until it is dismissed.
    ///
    /// # Errors
    ///
    /// If the work fails, or the first rank has other work.
    pub fn serve(&self, run: &RunBuilder) -> Result<()> {
        self.serve_tasks(run, None)
    }

    /// As [`Cluster::serve`], for a sweep.
    ///
    /// # Errors
    ///
    /// As [`Cluster::serve`].
    pub fn serve_sweep(&self, sweep: &SweepBuilder) -> Result<()> {
        self.serve_tasks(sweep.run(), Some(sweep))
    }

    /// How to split the board of a run, or else the reason not to.
    fn divide(&self, request: &Request, job: &Job, start: &Pattern) -> Result<Division, &'static str> {
        let Request { goal, outputs, engine, .. } = request;
        let division = Division::new(job, self.size())
            .ok_or("only a plane or a plain torus with rows for two bands can be split")?;
        self.followers().check_all_present().map_err(|_| "a rank has been lost")?;
        // These two go over the run a second time, on a copy of the board, which a split board cannot give.
        if goal.stop != StopCondition::Generation {
            return Err("a search for the end cannot be split");
        }
        if outputs.options.camera == Camera::Follow {
            return Err("a camera that follows cannot be split");
        }
        if job.rule.lattice() == Lattice::Triangular {
            return Err("a triangular rule cannot be split");
        }
        if *engine == EngineKind::Auto && job.board.area().cells() < SMALLEST_SPLIT {
            return Err("so small a board is split only on the dense engine");
        }
        // The budget plays no part in this choice, since no rank has to hold the whole board.
        if !Choice::new(*engine, &job.with_budget(Budget::unlimited()), start).is_ok_and(Choice::is_dense) {
            return Err("this run is split only on the dense engine");
        }
        Ok(division)
    }

    fn serve_tasks(&self, run: &RunBuilder, sweep: Option<&SweepBuilder>) -> Result<()> {
        loop {
            match (self.world.receive(0)?, sweep) {
                (RankTask::Leave, _) => return Ok(()),
                (RankTask::Sweep { seed, settings }, Some(sweep)) => {
                    follow_sweep(self.world, sweep.combinations(seed)?, &settings)?
                }
                (RankTask::Census { seed, soups }, None) => {
                    let search = match seed {
                        Some(seed) => run.clone().seed(seed).soup_search()?,
                        None => run.soup_search()?,
                    };
                    self.world.send(0, &search.run_partly(soups)?);
                }
                (RankTask::Run(start), None) => {
                    follow_run(self.world, &start, |files| whole_board(run, &start, files))?
                }
                _ => return Err(Error::usage("the first rank has other work; give every rank the same arguments")),
            }
        }
    }

    fn followers(&self) -> MutexGuard<'_, Followers> {
        self.followers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.leave().is_err() {
            self.abort(1);
        }
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster").field("rank", &self.rank()).field("size", &self.size()).finish_non_exhaustive()
    }
}

/// The first rank's simulation, as another rank can make it. A random start is drawn from its seed as it is needed. Any
/// other start is empty here, since its rows are sent later.
fn whole_board(run: &RunBuilder, start: &RunStart, rule_files: Vec<RuleFile>) -> Result<Simulation> {
    let Request { start: options, engine, resources, .. } = run.request();
    let rule = match &options.rule {
        // A rule that the program brings cannot be sent, but every rank runs that program.
        Some(AskedRule::Own(rule)) => rule.clone(),
        _ => Rules::default().with_files(rule_files).find(&start.rule)?,
    };
    let board = start.division.board();
    let cells = match start.seed {
        Some(seed) => SoupOptions { seed: Some(seed), ..options.soup.clone() }.resolve(&board, resources)?.into(),
        None => Pattern::from_cells([]),
    };
    let chance = start.chance_seed.map(|seed| Chance { synchrony: options.synchrony, noise: options.noise, seed });
    let universe = Universe::new(Arc::new(board), rule)?.with_chance(chance);
    Simulation::of(&Configuration::in_universe(universe, cells)?, *engine, resources)
}
