//! From a builder's settings to a pattern, a rule, a board and a schedule.

use std::sync::Arc;

use super::builder::RunBuilder;
use super::part::Origin;
use super::rule::RuleChoice;
use super::soup::draw_seed;
use super::stop::StopCondition;
use crate::analysis::{Identity, ObjectCount, identify};
use crate::board::{Board, Topology};
use crate::budget::Budget;
use crate::cause::Cause;
use crate::count::Count;
use crate::engine::{ArrayStepper, Job};
use crate::error::{Error, Result};
use crate::machine::default_threads;
use crate::notice::{Listeners, Notice};
use crate::pattern::{Pattern, Soup};
use crate::rule::Rule;
use crate::simulation::{ProgressReport, Schedule, Simulation};

const DEFAULT_GENERATIONS: u64 = 100;
const DEFAULT_SEARCH_LIMIT: u64 = 100_000;
/// The unit of a search's progress.
pub(crate) const SEARCHED: &str = "generations searched";

/// What a simulation is made of. The pattern is the first part, and without one the start is random.
pub(crate) struct Setup {
    pub pattern: Option<Pattern>,
    pub rule: Arc<dyn Rule>,
    pub board: Topology,
}

impl Simulation {
    /// A simulation of the pattern that [`Pattern::open`] finds, under its own rule and on its own board.
    ///
    /// ```
    /// let mut simulation = life::Simulation::open("diehard")?;
    /// simulation.advance(130)?;
    /// assert_eq!(simulation.snapshot().population(), 0);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`].
    pub fn open(name: &str) -> Result<Self> {
        RunBuilder::default().pattern_named(name).simulation()
    }
}

impl RunBuilder {
    /// The simulation at the start, apart from any schedule and outputs.
    ///
    /// # Errors
    ///
    /// If the pattern or the rule cannot be found or read, the settings contradict each other, or the
    /// start does not suit the board or the rule.
    pub fn simulation(&self) -> Result<Simulation> {
        self.simulation_in(self.setup()?)
    }

    /// Says what the start is, as [`identify`] does.
    ///
    /// ```
    /// assert_eq!(life::Run::builder().pattern_named("lwss").identify()?.speed().as_deref(), Some("c/2 orthogonal"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`identify`].
    pub fn identify(&self) -> Result<Identity> {
        let (limit, simulation) = (self.search_limit(), self.simulation()?.unmarked()?);
        let rule = simulation.job().rule.clone();
        let mut identity = identify(&self.reporting(simulation, &limit, SEARCHED), &limit)?;
        let objects = identity.objects.iter().flatten().map(ObjectCount::apgcode);
        let names = self.names_in_folders(identity.apgcode().into_iter().chain(objects), &rule)?;
        identity.own_name = identity.apgcode().and_then(|code| names.get(code).cloned());
        identity.objects.iter_mut().flatten().for_each(|object| object.own_name = names.get(object.apgcode()).cloned());
        Ok(identity)
    }

    /// The same builder with its patterns read, so that the work that follows waits for no input.
    ///
    /// # Errors
    ///
    /// If a pattern cannot be found or read.
    pub fn read_patterns(mut self) -> Result<Self> {
        for part in &mut self.parts {
            if let Origin::Named(name) = &part.origin {
                part.origin = Origin::Pattern(Pattern::open_with(name, &part.reading.or(&self.reading))?.into());
            }
        }
        Ok(self)
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        let pattern = self.open_pattern()?;
        let choice = self.choose_rule(pattern.as_ref())?;
        let pattern = pattern.map(|pattern| self.change_first(pattern, &choice.rule)).transpose()?;
        let options = if self.is_framed { self.board.framing(pattern.as_ref())? } else { self.board };
        let board = options.resolve(&choice, pattern.is_some() || self.hashsoup.is_some())?;
        let is_unsized =
            options.width.or(options.height).is_none() && choice.asked_board.or(choice.file_board).is_none();
        if is_unsized && board.width().is_some() && pattern.as_ref().is_some_and(|pattern| pattern.source.is_board) {
            self.listeners.notify(
                Notice::warning("the board is 100x100, since it was given no size").because(Cause::FrameIgnored),
            );
        }
        if let Some(filed) = choice.file_board.filter(|filed| self.board.kind.is_none() && filed.kind() != board.kind())
        {
            let topology = filed.kind().name();
            let note = Notice::note(format_args!("running on a plane, though the file's topology is {topology}"));
            self.listeners.notify(note.because(Cause::FileTopologyIgnored { topology }));
        }
        if board.width().and(board.height()).is_some()
            && pattern.as_ref().is_some_and(|pattern| self.finder.is_inverted(pattern))
        {
            self.listeners.notify(Notice::warning(
                "the pattern was saved while infinite space was alive, so it lists the dead cells, which this finite \
 board takes for live ones; use the same board for both runs",
            ));
        }
        Ok(Setup { pattern, rule: choice.rule, board })
    }

    pub(crate) fn choose_rule(&self, pattern: Option<&Pattern>) -> Result<RuleChoice> {
        self.finder.choose(self.rule.as_ref(), pattern)
    }

    pub(crate) fn simulation_in(&self, Setup { pattern, rule, board }: Setup) -> Result<Simulation> {
        let start = match pattern {
            Some(first) => self.join_parts(&first, &rule, &board)?,
            None => self.random_start(&board)?.into(),
        };
        Ok(Simulation::for_job(self.job(board, rule)?, start)?.with_engine(self.engine))
    }

    /// What steps arrays of this board under this rule. The start, the schedule and the engine play no part.
    ///
    /// # Errors
    ///
    /// If the rule cannot be found, the settings contradict each other, or the board is not finite.
    pub fn array_stepper(&self) -> Result<ArrayStepper> {
        let choice = self.choose_rule(None)?;
        ArrayStepper::new(self.job(self.board.resolve(&choice, false)?, choice.rule)?)
    }

    pub(crate) fn job(&self, board: Topology, rule: Arc<dyn Rule>) -> Result<Job> {
        let (threads, budget, interrupt) = (self.thread_count(), self.chosen_budget(), self.interrupt.clone());
        Ok(Job { threads, budget, interrupt, ..Job::new(Arc::new(board), rule)? })
    }

    pub(crate) fn random_start(&self, board: &dyn Board) -> Result<Soup> {
        match &self.hashsoup {
            Some(_) if self.seed.is_some() => {
                Err(Error::usage("a hashsoup takes the place of a seed; give one of them"))
            }
            Some(text) => self.soup.hashed_on(board, text),
            None => self.soup.on(board, self.seed_or_draw()?),
        }
    }

    /// The seed given, or a fresh one, of which the user is told.
    pub(crate) fn seed_or_draw(&self) -> Result<u64> {
        let Some(seed) = self.seed else {
            let seed = draw_seed()?;
            self.listeners
                .notify(Notice::note(format_args!("random start with seed {seed}")).because(Cause::SeedDrawn(seed)));
            return Ok(seed);
        };
        Ok(seed)
    }

    /// The frames as they were asked for. With a search, the last generation is its limit.
    pub(crate) fn schedule(&self) -> Result<Schedule> {
        let default = if self.stop == StopCondition::Generation { DEFAULT_GENERATIONS } else { DEFAULT_SEARCH_LIMIT };
        let (generations, from) = (self.generations.clone().unwrap_or(default.into()), &self.from);
        if *from > generations {
            let message = format!("the first frame, at {from}, lies beyond the {generations} generations of the run");
            return Err(Error::usage(message).because(Cause::FirstFrameAfterEnd));
        }
        Ok(Schedule::new(generations).starting_at(from).every(&self.every))
    }

    pub(crate) fn search_limit(&self) -> Count {
        self.generations.clone().unwrap_or(DEFAULT_SEARCH_LIMIT.into())
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }

    pub(crate) fn chosen_budget(&self) -> Budget {
        self.budget.clone().unwrap_or_else(Budget::process)
    }

    pub(crate) fn reporting(&self, mut simulation: Simulation, total: &Count, unit: &'static str) -> Simulation {
        simulation.set_progress(reporter(&self.listeners, &simulation, total, unit));
        simulation
    }
}

/// What reports the generations that a simulation goes from now on, if anyone listens.
pub(super) fn reporter(
    listeners: &Listeners,
    simulation: &Simulation,
    total: &Count,
    unit: &'static str,
) -> Option<ProgressReport> {
    listeners.progress.as_ref()?;
    let (listeners, first, total) = (listeners.clone(), simulation.generation().clone(), total.to_f64());
    Some(Arc::new(move |generation| listeners.report(generation.saturating_sub(&first).to_f64(), total, unit)))
}
