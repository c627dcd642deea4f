//! What each rank does.

use std::fmt;
use std::ops::Range;

use super::band::Division;
use super::messages::{RankTask, RunStart};
use super::split::{Split, follow_run};
use super::sweep::{follow_sweep, lead_sweep};
use super::world::{NearbyRanks, World};
use crate::analysis::Census;
use crate::base::{Budget, Error, Notice, Result};
use crate::batch::journal::Shard;
use crate::batch::soup_census::SoupCensus;
use crate::batch::sweep::{Sweep, SweepBuilder, SweepSummary};
use crate::engine::{Choice, EngineKind, Job};
use crate::output::Camera;
use crate::pattern::{Configuration, Pattern};
use crate::rule::Lattice;
use crate::run::{Request, Run, RunBuilder, SoupOptions, StopCondition};
use crate::simulation::Simulation;

/// A board with fewer cells is quicker on one rank, which can also skip its cycles.
const SMALLEST_SPLIT: f64 = (1 << 16) as f64;

/// This process's place in an MPI job. Dropping it waits for the other ranks to do the same.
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
    _universe: mpi::environment::Universe,
}

impl Cluster {
    /// Joins the job, if a launcher started this process. From then on, a panic ends every rank.
    pub fn join() -> Option<Self> {
        World::join().map(|(world, _universe)| Self { world, _universe })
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
        self.world.announce(&RankTask::Leave);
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

    /// As [`Sweep::execute`], on all ranks.
    ///
    /// # Errors
    ///
    /// As [`Sweep::execute`].
    pub fn execute(&self, sweep: &Sweep) -> Result<SweepSummary> {
        sweep.execute_by(|combinations, queue| lead_sweep(self.world, combinations, queue))
    }

    /// As [`SoupCensus::count`], on all ranks.
    ///
    /// # Errors
    ///
    /// As [`SoupCensus::count`].
    pub fn count(&self, job: &SoupCensus) -> Result<Census> {
        job.count_by(self.size(), |search, soups| {
            // Catagolue's soups have no seed, and every rank has their text already.
            let seed = search.soup(0).seed().is_some().then(|| search.seed());
            self.world.announce(&RankTask::Census { seed, soups: soups.clone() });
            let own = search.run_partly(self.share(&soups))?;
            (1..self.size()).try_fold(own, |census, rank| Ok(census.joined(self.world.receive(rank)?)))
        })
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
                    follow_sweep(self.world, &sweep.combinations(seed)?, &settings)?
                }
                (RankTask::Census { seed, soups }, None) => {
                    let search = match seed {
                        Some(seed) => run.clone().seed(seed).soup_search()?,
                        None => run.soup_search()?,
                    };
                    self.world.send(0, &search.run_partly(self.share(&soups))?);
                }
                (RankTask::Run(start), None) => follow_run(self.world, &start.division, whole_board(run, &start))?,
                _ => return Err(Error::usage("the first rank has other work; give every rank the same arguments")),
            }
        }
    }

    /// This rank's part of the soups. They all cost about the same, so fixed shares keep every rank busy.
    fn share(&self, soups: &Range<u64>) -> Range<u64> {
        Shard { number: self.rank() as u64 + 1, count: self.size() as u64 }.slice(soups)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster").field("rank", &self.rank()).field("size", &self.size()).finish_non_exhaustive()
    }
}

/// The first rank's simulation, as another rank can make it. A random start is drawn from its seed as it is needed. Any
/// other start is empty here, since its rows are sent later.
fn whole_board(run: &RunBuilder, start: &RunStart) -> Result<Simulation> {
    let Request { start: options, engine, resources, .. } = run.request();
    // Another process has resolved the rule, so this one has only its name, as it would from a pattern's file.
    let mut empty = Pattern::from_cells([]);
    empty.source.rule = Some((start.rule.clone(), 0));
    empty.source.folder = start.rule_folder.clone();
    let rule = options.choose_rule(Some(&empty))?;
    let board = start.division.board();
    let cells = match start.seed {
        Some(seed) => SoupOptions { seed: Some(seed), ..options.soup.clone() }.resolve(&board, resources)?.into(),
        None => empty,
    };
    Simulation::of(&Configuration::new(board, rule, cells)?, *engine, resources)
}
