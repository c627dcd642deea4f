//! Collecting a user's options, and the things that can be made from them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::execute::Run;
use super::frames::Frames;
use super::goal::{GoalOptions, StopCondition};
use super::part::Part;
use super::resolve::{AskedRule, StartOptions};
use super::safekeeping::checkpoint::CheckpointOptions;
use super::soup::SoupOptions;
use crate::analysis::{Census, Identity, SoupSearch};
use crate::base::geometry::Point;
use crate::base::machine::folders_in;
use crate::base::{Budget, Count, Error, Interrupt, Notice, Resources, Result};
use crate::board::TopologyKind;
use crate::engine::{ArrayStepper, EngineKind, Job};
use crate::format::ReadOptions;
use crate::kernel::RuleKey;
use crate::output::{Format, OutputOptions, OutputRequest};
use crate::pattern::{Configuration, Pattern, Symmetry};
use crate::rule::Rule;
use crate::simulation::{Pace, Simulation};

/// More sample seeds than this for each object would fill the memory, and no table.
const MAX_SAMPLES: usize = 10_000;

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
pub struct RunBuilder(Request);

/// All that a [`RunBuilder`] has been told. Other modules read it, and only the builder changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    pub start: StartOptions,
    /// What `start` resolves to, if it was given as a configuration and has not been changed since.
    resolved: Option<Configuration>,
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

/// The options.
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
    /// Like [noise](RunBuilder::noise), this needs a finite board. A cell's luck depends only on the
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

    /// The options of the start, for a change after which it must be resolved.
    fn start_options(&mut self) -> &mut StartOptions {
        self.0.resolved = None;
        &mut self.0.start
    }
}

/// What can be made from the options. Each of these resolves the start once, and hands it to the layers below.
impl RunBuilder {
    /// The start, with its rule and its board.
    ///
    /// # Errors
    ///
    /// If the pattern or the rule cannot be found or read, the settings contradict each other, the start does not suit
    /// the board or the rule, or it does not fit the memory budget.
    pub fn configuration(&self) -> Result<Configuration> {
        self.resolve()?.with_soup_drawn(self.0.resources.budget())
    }

    /// The simulation at the start, apart from any schedule and outputs.
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::configuration`].
    pub fn simulation(&self) -> Result<Simulation> {
        self.simulate(&self.resolve()?)
    }

    /// Checks all that can be known before the run. No file is written yet.
    ///
    /// # Errors
    ///
    /// If an output could not be written, or is also an input or another output; if the engine cannot run the job; or
    /// as [`RunBuilder::simulation`]. The only pattern of a start may be replaced by a file in its own format.
    pub fn build(&self) -> Result<Run> {
        self.build_on(|start| self.simulate(start))
    }

    /// As [`RunBuilder::build`], on the simulation that `simulate` makes of the cells to start from.
    pub(crate) fn build_on(&self, simulate: impl FnOnce(&Configuration) -> Result<Simulation>) -> Result<Run> {
        let Request { start, goal, outputs, checkpoints, engine, .. } = &self.0;
        let resolve = |earlier_seed: Option<u64>, checkpoint_files: &[PathBuf]| {
            let is_drawn = start.uses_seed() && start.soup.seed.is_none();
            let start = match earlier_seed.filter(|_| is_drawn) {
                Some(seed) => self.clone().seed(seed).resolve()?,
                None => self.resolve()?,
            };
            self.check_files(&start, checkpoint_files).map(|()| start)
        };
        Run::with_checkpoints(goal.resolve()?, outputs.clone(), *checkpoints, *engine, resolve, simulate)
    }

    /// The frames from the first to the last of the generations. The outputs and the stop condition play no part.
    ///
    /// # Errors
    ///
    /// If the engine cannot run the job, or as [`RunBuilder::configuration`].
    pub fn frames(&self) -> Result<Frames> {
        let schedule = self.0.goal.resolve()?.schedule;
        let start = self.resolve()?;
        let simulation = self.simulate(&start)?;
        Frames::new(start, simulation, schedule)
    }

    /// Says what the start is, as [`identify`](crate::identify) does.
    ///
    /// ```
    /// assert_eq!(life::Run::builder().pattern_named("lwss").identify()?.speed().as_deref(), Some("c/2 orthogonal"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`identify`](crate::identify).
    pub fn identify(&self) -> Result<Identity> {
        let simulation = self.simulate(&self.resolve()?)?;
        self.0.start.own_patterns(&self.0.resources).identify(&simulation, &self.0.goal.search_limit())
    }

    /// Counts what the start leaves on its board, as [`Census::of`] does.
    ///
    /// ```
    /// let census = life::Run::builder().pattern_named("r-pentomino").census()?;
    /// assert_eq!(census.rows()[0].name(), Some("block"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`RunBuilder::simulation`] and [`Census::of`].
    pub fn census(&self) -> Result<Census> {
        let (census, rule) = self.count(&self.0.start)?;
        census.named_after(&self.0.start.own_patterns(&self.0.resources), &rule)
    }

    /// Counts together what each part leaves as a start of its own. A folder, or a file of several, stands for each
    /// pattern in it. `failed` is given the error of a start that cannot be counted, and the others go on.
    ///
    /// ```
    /// use life::{Part, Run};
    ///
    /// let both = Run::builder().part(Part::named("r-pentomino")).part(Part::named("acorn"));
    /// assert_eq!(both.census_of_each(|error| panic!("{error}"))?.starts(), 2);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a folder cannot be read or holds no patterns.
    pub fn census_of_each(&self, mut failed: impl FnMut(Error)) -> Result<Census> {
        let mut whole = Census::default();
        let mut rules: Vec<Arc<dyn Rule>> = Vec::new();
        for start in self.0.start.each_part()?.take_while(|_| !self.0.resources.is_interrupted()) {
            match self.count(&start) {
                Ok((census, rule)) => {
                    whole.merge(&census);
                    // Two files may name different rules alike, so only the same answers make two rules one.
                    let key = RuleKey::of(&*rule);
                    if !rules.iter().any(|known| Arc::ptr_eq(known, &rule) || RuleKey::of(&**known) == key) {
                        rules.push(rule);
                    }
                }
                Err(error) => failed(start.parts[0].locate_error(error)),
            }
        }
        let own_patterns = self.0.start.own_patterns(&self.0.resources);
        rules.iter().try_fold(whole, |census, rule| census.named_after(&own_patterns, rule))
    }

    /// The series of random starts that follows from the seed or the hashsoup, by default in unbounded space.
    ///
    /// ```
    /// let search = life::Run::builder().seed(1).rule("HighLife").soup_search()?;
    /// assert_eq!(search.run(0..10)?.starts(), 10);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such rule, or the random starts do not fit the board.
    pub fn soup_search(&self) -> Result<SoupSearch> {
        let Request { start, goal, samples, resources, .. } = &self.0;
        let universe = start.for_census().open(resources)?.universe;
        if *samples > MAX_SAMPLES {
            return Err(Error::limit(format!("a census keeps at most {MAX_SAMPLES} samples of each object")));
        }
        let model = start.soup.resolve(&*universe.board, resources)?;
        let search = match &start.soup.hashsoup {
            Some(text) if text.contains(char::is_whitespace) => {
                let message = "the hashsoup of a census can have no spaces, since those separate its seeds";
                return Err(Error::usage(message));
            }
            Some(text) => SoupSearch::hashed(universe.rule, text, start.soup.symmetry.unwrap_or_default()),
            None => SoupSearch::new(universe.rule, model),
        };
        Ok(search
            .with_limit(goal.search_limit())
            .with_board(universe.board)
            .with_samples(*samples)
            .with_own_patterns(start.own_patterns(resources))
            .with_resources(resources.clone()))
    }

    /// The rule that was set, or else Life, found as it would be for a random start.
    ///
    /// # Errors
    ///
    /// If there is no such rule, or its file cannot be read.
    pub fn resolved_rule(&self) -> Result<Arc<dyn Rule>> {
        self.0.start.choose_rule(None)
    }

    /// What steps arrays of this board under this rule and these chances. The start, the schedule and the engine play
    /// no part.
    ///
    /// # Errors
    ///
    /// If the rule cannot be found, the settings contradict each other, or the board is not finite.
    pub fn array_stepper(&self) -> Result<ArrayStepper> {
        let without_cells = StartOptions { parts: Vec::new(), is_framed: false, ..self.0.start.clone() };
        ArrayStepper::new(Job::new(&without_cells.open(&self.0.resources)?.universe, &self.0.resources)?)
    }

    pub(crate) fn request(&self) -> &Request {
        &self.0
    }

    fn resolve(&self) -> Result<Configuration> {
        match &self.0.resolved {
            Some(start) => Ok(start.clone()),
            None => self.0.start.resolve(&self.0.resources),
        }
    }

    fn simulate(&self, start: &Configuration) -> Result<Simulation> {
        Simulation::of(start, self.0.engine, &self.0.resources)
    }

    /// The census of one start, before its objects are named, and the rule that they are of.
    fn count(&self, start: &StartOptions) -> Result<(Census, Arc<dyn Rule>)> {
        let start = start.for_census().resolve(&self.0.resources)?;
        Census::and_rule_of(&self.simulate(&start)?, &self.0.goal.search_limit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Paste;

    #[test]
    fn a_configuration_is_taken_as_it_is_until_the_start_is_changed() {
        let unnamed_rule =
            Run::builder().pattern(Pattern::from_cells([(Point::new(0, 0), 1)])).configuration().unwrap();
        let run = Run::builder().rule("Seeds").width(9).start(&unnamed_rule);
        let same = run.configuration().unwrap();
        assert_eq!(same.rule(), "B3/S23");
        // Its rule is still only a default, so it can join a pattern of any other.
        let high_life = Run::builder().pattern_named("glider").rule("HighLife").configuration().unwrap();
        assert!(high_life.pasted(&same, Paste::Or).is_ok());
        assert_eq!(run.rule("HighLife").width(8).configuration().unwrap().rule(), "B36/S23:P8,8");
    }
}
