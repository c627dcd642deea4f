//! Collecting a user's options. `jobs` has all that can be made from them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::execute::Run;
use super::goal::{GoalOptions, StopCondition};
use super::part::Part;
use super::resolve::{AskedRule, StartOptions};
use super::safekeeping::checkpoint::CheckpointOptions;
use super::soup::SoupOptions;
use crate::base::geometry::Point;
use crate::base::machine::folders_in;
use crate::base::{Budget, Count, Interrupt, Notice, Resources, Result};
use crate::board::TopologyKind;
use crate::engine::EngineKind;
use crate::format::ReadOptions;
use crate::output::{Format, OutputOptions, OutputRequest};
use crate::pattern::{Configuration, Pattern, Symmetry};
use crate::rule::Rule;
use crate::simulation::{Pace, Simulation};

/// Goes from a user's settings to a [`Run`](crate::Run), a [`Simulation`](crate::Simulation), an
/// [`Identity`](crate::Identity) or a [`Census`](crate::Census). What is not set follows from the rest.
///
/// | setting | default |
/// | --- | --- |
/// | the start | A random one from a fresh seed, in which half the cells live. |
/// | the rule | The pattern's, else Life. |
/// | the board | That of the rule's suffix, else the pattern's, else unbounded; 100x100 for a random start. |
/// | the generations | 100, or 100,000 as the limit of a search. |
///
/// ```
/// use life::{End, Run, StopCondition, TopologyKind};
///
/// let torus = Run::builder().size(32, 32).topology(TopologyKind::Torus);
/// let mut run = torus.seed(7).until(StopCondition::Stable).build()?;
/// assert!(matches!(run.execute()?, End::Stable { .. }));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RunBuilder(pub(super) Request);

/// All that a [`RunBuilder`] has been told. Other modules read it, and only the builder changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub start: StartOptions,
    /// What `start` resolves to, if it was given as a configuration and has not been changed since.
    pub(super) resolved: Option<Configuration>,
    pub goal: GoalOptions,
    pub outputs: OutputRequest,
    pub checkpoints: CheckpointOptions,
    pub engine: EngineKind,
    /// How many sample seeds a soup search keeps for each object.
    pub samples: usize,
    pub resources: Resources,
}

impl Run {
    /// A builder with nothing set.
    pub fn builder() -> RunBuilder {
        RunBuilder::default()
    }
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
        Run::builder().pattern_named(name).simulation()
    }
}

impl RunBuilder {
    /// Starts from a configuration, in place of any cells, rule, board and chances set so far. Nothing is looked up
    /// again.
    ///
    /// ```
    /// let glider = life::Run::builder().pattern_named("glider").rule("HighLife:T40,30").configuration()?;
    /// let later = life::Run::builder().start(&glider).generations(8).frames()?.last().expect("there are frames")?;
    /// assert_eq!(later.rule(), "B36/S23:T40,30");
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn start(mut self, start: &Configuration) -> Self {
        let chance = start.universe().chance;
        self.0.start = StartOptions {
            synchrony: chance.and_then(|chance| chance.synchrony),
            noise: chance.and_then(|chance| chance.noise),
            soup: SoupOptions { seed: chance.map(|chance| chance.seed), ..SoupOptions::default() },
            parts: vec![Part::new(start.pattern().clone())],
            rule: Some(AskedRule::Own(start.universe().rule.clone())),
            reading: self.0.start.reading,
            rules: self.0.start.rules,
            ..StartOptions::default()
        };
        // The files that a configuration once came from are no inputs of this run.
        self.0.resolved = Some(start.clone().with_inputs(Vec::new()));
        self
    }

    /// Starts from a pattern.
    pub fn pattern(mut self, pattern: Pattern) -> Self {
        self.start_options().parts = vec![Part::new(pattern)];
        self
    }

    /// Starts from the pattern that [`Pattern::open`] finds. It is read after the outputs are checked.
    pub fn pattern_named(mut self, name: impl Into<String>) -> Self {
        self.start_options().parts = vec![Part::named(name)];
        self
    }

    /// Adds a pattern to the start. The rule, the board and the generation are the first one's.
    pub fn part(mut self, part: Part) -> Self {
        self.start_options().parts.push(part);
        self
    }

    /// Starts from these parts, in place of any set so far.
    pub fn parts(mut self, parts: Vec<Part>) -> Self {
        self.start_options().parts = parts;
        self
    }

    /// Says how patterns are found and read, where a [`Part`] does not.
    /// Objects are named after the patterns in its folders.
    pub fn read_options(mut self, reading: ReadOptions) -> Self {
        self.0.start.reading = reading;
        self
    }

    /// Makes the first pattern's [frame](Pattern::frame) the board: a plane, unless a topology is set.
    pub fn framed(mut self, is_framed: bool) -> Self {
        self.start_options().is_framed = is_framed;
        self
    }

    /// Puts the top left corner of the pattern's cells there.
    pub fn at(mut self, corner: Point) -> Self {
        self.start_options().at = Some(corner);
        self
    }

    /// Sets the seed of a random start, and of the chances.
    pub fn seed(mut self, seed: u64) -> Self {
        self.start_options().soup.seed = Some(seed);
        self
    }

    /// Starts from [Catagolue's soup](crate::Soup::hashed) for this text, in place of a seed, and by default
    /// in unbounded space. A soup search adds 0, 1 and so on to the text.
    pub fn hashsoup(mut self, text: impl Into<String>) -> Self {
        self.start_options().soup.hashsoup = Some(text.into());
        self
    }

    /// Has a soup search keep this many [sample seeds](crate::CensusRow::sample_seeds) for each object.
    pub fn samples(mut self, samples: usize) -> Self {
        self.0.samples = samples;
        self
    }

    /// Sets each cell's chance to live in a random start, from 0 to 1.
    pub fn density(mut self, density: f64) -> Self {
        self.start_options().soup.density = density;
        self
    }

    /// Sets the size of a random start. The default is the whole board, or [`Symmetry::soup_size`].
    pub fn soup_size(mut self, width: u64, height: u64) -> Self {
        self.start_options().soup.size = Some((width, height));
        self
    }

    /// Makes a random start symmetric.
    pub fn symmetry(mut self, symmetry: Symmetry) -> Self {
        self.start_options().soup.symmetry = Some(symmetry);
        self
    }

    /// Sets the rule by its notation, its name or the path of its file. A suffix such as `:T30,20` sets the board.
    pub fn rule(mut self, rule: impl Into<String>) -> Self {
        self.start_options().rule = Some(AskedRule::Text(rule.into()));
        self
    }

    /// Sets a rule of your own.
    pub fn own_rule(mut self, rule: impl Rule + 'static) -> Self {
        self.start_options().rule = Some(AskedRule::Own(Arc::new(rule)));
        self
    }

    /// Has each cell take its next state with this chance in each generation, and otherwise keep its state.
    ///
    /// Like [noise](RunBuilder::noise), this needs a finite board. What happens to a cell depends only on the
    /// [seed](RunBuilder::seed), the generation and its place, and nothing is ever said to repeat.
    ///
    /// ```
    /// let mut simulation = life::Run::builder().seed(1).size(64, 64).synchrony(0.5).simulation()?;
    /// simulation.advance(1000)?;
    /// assert!(simulation.snapshot().population() > 1200.into());
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn synchrony(mut self, chance: f64) -> Self {
        self.start_options().synchrony = Some(chance);
        self
    }

    /// Has each cell flip with this chance after each generation. The rule must have two states.
    pub fn noise(mut self, chance: f64) -> Self {
        self.start_options().noise = Some(chance);
        self
    }

    /// Also looks for `.rule` files there, after the pattern's folder and those added before.
    pub fn rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.start.rules = self.0.start.rules.with_folder(folder);
        self
    }

    /// Adds each [rule folder](RunBuilder::rule_folder) that the environment variable `LIFE_RULE_DIR` lists, as `PATH`
    /// lists folders. The command and the Python package do this; the library reads the variable only when asked to.
    pub fn rule_folders_from_environment(self) -> Self {
        folders_in("LIFE_RULE_DIR").into_iter().fold(self, Self::rule_folder)
    }

    /// Sets the board's columns, and its rows unless those are set.
    pub fn width(mut self, width: u64) -> Self {
        self.start_options().board.width = Some(width);
        self
    }

    /// Sets the board's rows, and its columns unless those are set.
    pub fn height(mut self, height: u64) -> Self {
        self.start_options().board.height = Some(height);
        self
    }

    /// Sets the board's columns and rows.
    pub fn size(self, width: u64, height: u64) -> Self {
        self.width(width).height(height)
    }

    /// Sets what lies beyond the edges. A board that is given a size is a plane by default.
    pub fn topology(mut self, kind: TopologyKind) -> Self {
        self.start_options().board.kind = Some(kind);
        self
    }

    /// Sets the generations to advance, or the limit of a search.
    pub fn generations(mut self, generations: impl Into<Count>) -> Self {
        self.0.goal.generations = Some(generations.into());
        self
    }

    /// Sets the first frame, in generations after the start.
    pub fn starting_at(mut self, from: impl Into<Count>) -> Self {
        self.0.goal.from = from.into();
        self
    }

    /// Sets the generations from frame to frame, which may [grow](Pace). The last generation is always a frame.
    pub fn every(mut self, every: impl Into<Pace>) -> Self {
        self.0.goal.every = every.into();
        self
    }

    /// Sets what ends the run.
    pub fn until(mut self, stop: StopCondition) -> Self {
        self.0.goal.stop = stop;
        self
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.0.engine = engine;
        self
    }

    /// Sets the threads, the budget, the interrupt and the listeners, all at once.
    pub fn resources(mut self, resources: Resources) -> Self {
        self.0.resources = resources;
        self
    }

    /// Short for [`Resources::with_threads`] on the resources set so far.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.resources = self.0.resources.with_threads(threads);
        self
    }

    /// Short for [`Resources::with_budget`] on the resources set so far.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.0.resources = self.0.resources.with_budget(budget);
        self
    }

    /// Short for [`Resources::with_interrupt`] on the resources set so far.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.0.resources = self.0.resources.with_interrupt(interrupt);
        self
    }

    /// Adds an output, as [`Output::new`](crate::Output::new) takes it.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.outputs.paths.push(path.into());
        self
    }

    /// Sets the format of standard output, and of names whose extension tells none.
    pub fn format(mut self, format: Format) -> Self {
        self.0.outputs.format = Some(format);
        self
    }

    /// Sets how the outputs are written.
    pub fn output_options(mut self, options: OutputOptions) -> Self {
        self.0.outputs.options = options;
        self
    }

    /// Sets the time between checkpoints. The default is a minute, and zero turns them off.
    ///
    /// A run with a file among its outputs writes its state beside the first such file, with `.checkpoint` added to the
    /// name. It does so less often where that would take over 2% of its time, and removes the file when it reaches its end.
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.0.checkpoints.interval = interval;
        self
    }

    /// Goes on from the checkpoint of an earlier run with the same settings, if there is one.
    pub fn resume(mut self, resumes: bool) -> Self {
        self.0.checkpoints.resumes = resumes;
        self
    }

    /// Short for [`Resources::on_notice`] on the resources set so far.
    pub fn on_notice(mut self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        self.0.resources = self.0.resources.on_notice(listener);
        self
    }

    /// The same builder with its patterns read, so that the work that follows waits for no input.
    ///
    /// # Errors
    ///
    /// If a pattern cannot be found or read.
    pub fn read_patterns(mut self) -> Result<Self> {
        let StartOptions { parts, reading, .. } = &mut self.0.start;
        *parts = parts.iter().map(|part| part.loaded(reading)).collect::<Result<_>>()?;
        Ok(self)
    }

    pub(crate) fn request(&self) -> &Request {
        &self.0
    }

    /// The options of the start, for a change after which it must be resolved.
    fn start_options(&mut self) -> &mut StartOptions {
        self.0.resolved = None;
        &mut self.0.start
    }
}
