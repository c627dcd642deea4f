//! Which runs a sweep consists of, and how one of them is made.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::axes::{Axis, ChanceAxis, RuleAxis, SweepRange, SweptPattern};
use super::layout::{Layout, MEASURE, Measure, NOISE, SERIES, SYNCHRONY};
use super::measure::{Recorder, ash, check_series, measure_start};
use super::render::{AXES, Render};
use super::row::SweepRow;
use super::seed_group::SeedGroup;
use crate::analysis::{DEFAULT_LIMIT, Lifespans, Settled};
use crate::base::digest::Digest;
use crate::base::files::{InputFile, JobFiles, leading_numbers};
use crate::base::geometry::Point;
use crate::base::{Budget, Cause, Count, Error, ErrorKind, Keyword, Notice, Resources, Result};
use crate::batch::journal::Journal;
use crate::board::TopologyKind;
use crate::engine::EngineKind;
use crate::output::{Output, TableOutput, describe_pictures};
use crate::pattern::{Pattern, Universe};
use crate::rule::{Rule, with_elementary_name};
use crate::run::{
    BoardOptions, CHANGES, Goal, OpenStart, PICTURES, Request, Run, Settings, StartOptions, StopCondition, Variation,
    rule_inputs,
};
use crate::simulation::{End, Simulation};

/// Indices stay below this, so that they survive JSON readers and spreadsheets.
const MAX_RUNS: u64 = 1 << 53;

/// The most runs whose files' names are compared with each other at a time, before the sweep starts.
const MAX_NAMES_CHECKED: usize = 1 << 12;

/// The values that a sweep was asked to go through, what it is to measure, and the names of each run's files.
#[derive(Clone, Debug)]
pub(super) struct SweptValues {
    pub patterns: Vec<String>,
    pub rules: Vec<String>,
    pub widths: Vec<SweepRange>,
    pub topologies: Vec<TopologyKind>,
    /// The three kinds of chances are in the units of a [`DensityRange`](super::DensityRange).
    pub densities: Vec<SweepRange>,
    pub synchronies: Vec<SweepRange>,
    pub noises: Vec<SweepRange>,
    pub seeds: Vec<SweepRange>,
    pub measures: Vec<Measure>,
    pub is_series: bool,
    pub templates: Vec<String>,
}

/// A run for each combination of pattern, rule, width, topology, density, synchrony, noise and seed.
///
/// A run's index is a number with a digit for each of those axes, of which the seed is the last, and so changes
/// fastest. An axis without values leaves its setting as it is in `start`.
pub(crate) struct Combinations {
    start: StartOptions,
    goal: Goal,
    engine: EngineKind,
    resources: Resources,
    patterns: Vec<SweptPattern>,
    rules: RuleAxis,
    widths: Axis,
    topologies: Vec<TopologyKind>,
    densities: ChanceAxis,
    synchronies: ChanceAxis,
    noises: ChanceAxis,
    seeds: Axis,
    layout: Layout,
    render: Render,
    /// The files that the patterns were read from.
    inputs: Vec<InputFile>,
}

impl Combinations {
    /// Reads the patterns. `spare_seed` is for runs that need a seed and were given none.
    pub(super) fn new(run: &Request, swept: &SweptValues, spare_seed: Option<u64>) -> Result<Self> {
        let Request { start, goal, outputs, engine, resources, .. } = run;
        let mut patterns = SweptPattern::open_all(&swept.patterns, &start.reading)?;
        let mut inputs: Vec<_> = patterns.iter().filter_map(SweptPattern::input).collect();
        // The run's own start is the first pattern. If it is only a name, the builder has listed it already.
        if start.plain_pattern_name().is_none()
            && let Some(mut pattern) = start.joined_parts(resources, &mut inputs)?
        {
            // Joining the parts has given their warnings.
            pattern.source.warnings.clear();
            let name = pattern.name().unwrap_or("pattern").to_owned();
            patterns.insert(0, SweptPattern { name, pattern: Ok(pattern) });
        }
        for entry in &patterns {
            match &entry.pattern {
                Ok(pattern) => pattern.warnings().iter().for_each(|warning| resources.notify(warning.clone())),
                Err(error) => resources.notify(Notice::warning(error)),
            }
        }
        for widths in &swept.widths {
            BoardOptions::check_side(widths.first())?;
            BoardOptions::check_side(widths.last())?;
        }
        let seeds = match spare_seed {
            Some(seed) if swept.seeds.is_empty() => Axis::new(&[seed.into()]),
            _ => Axis::new(&swept.seeds),
        };
        let density = (!start.soup.has_default_density()).then_some(start.soup.density);
        let synchronies = ChanceAxis::new(&swept.synchronies, start.synchrony);
        let noises = ChanceAxis::new(&swept.noises, start.noise);
        let layout = Layout {
            has_synchrony: synchronies.get(0).is_some(),
            has_noise: noises.get(0).is_some(),
            has_changes: outputs.options.counts_changes,
            measures: swept.measures.clone(),
            is_series: swept.is_series,
        };
        Ok(Self {
            start: start.clone(),
            goal: goal.resolve()?,
            engine: *engine,
            resources: resources.clone(),
            patterns,
            rules: RuleAxis::new(&swept.rules)?,
            widths: Axis::new(&swept.widths),
            topologies: swept.topologies.clone(),
            densities: ChanceAxis::new(&swept.densities, density),
            synchronies,
            noises,
            seeds,
            layout,
            render: Render {
                templates: swept.templates.clone(),
                format: outputs.format,
                options: outputs.options.clone(),
                carrier: None,
            },
            inputs,
        })
    }

    /// Has the runs hand their files to `carrier`, and write none here.
    #[cfg(feature = "mpi")]
    pub fn with_carrier(mut self, carrier: Arc<dyn crate::base::files::Carrier>) -> Self {
        self.render.carrier = Some(carrier);
        self
    }

    /// The resources of the whole sweep. Each run gets a worker's share of them.
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    /// The number of runs.
    pub fn total(&self) -> u64 {
        self.lengths().into_iter().fold(1, u64::saturating_mul)
    }

    /// The seed of the first run, if the runs need one.
    #[cfg(feature = "mpi")]
    pub fn first_seed(&self) -> Option<u64> {
        self.seeds.get(0)
    }

    /// What the sweep's table has.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether each run writes files of its own.
    pub fn renders(&self) -> bool {
        !self.render.templates.is_empty()
    }

    /// How many values each of the [`AXES`] has. One without any counts as having one.
    fn lengths(&self) -> [u64; AXES.len()] {
        [
            self.patterns.len() as u64,
            self.rules.len(),
            self.widths.len(),
            self.topologies.len() as u64,
            self.densities.len(),
            self.synchronies.len(),
            self.noises.len(),
            self.seeds.len(),
        ]
        .map(|length| length.max(1))
    }

    fn readable_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter_map(|entry| entry.pattern.as_ref().ok())
    }

    /// The options of the starts under one of the swept rules.
    fn under(&self, rule: Option<String>) -> StartOptions {
        self.start.varied(Variation { rule, ..Variation::default() })
    }
}

/// The checks before the first run.
impl Combinations {
    /// Refuses mistakes in the settings, which should not take a night's work to show. The rows go to `table`.
    pub fn check(&self, table: &TableOutput) -> Result<()> {
        if self.total() > MAX_RUNS {
            return Err(Error::limit("a sweep can have at most 2^53 runs; narrow its ranges"));
        }
        self.check_rules()?;
        self.check_measures()?;

        // If the settings of the first run and of the last both contradict each other, it is likely that all do.
        // Otherwise such a run merely gets the error in its row.
        let usage_error = |row: &mut SweepRow| {
            let error = self.simulation(row, self.resources.budget()).err()?;
            (error.kind() == ErrorKind::Usage).then_some(error)
        };
        let mut first = SweepRow::new(0);
        if let Some(error) = usage_error(&mut first)
            && usage_error(&mut SweepRow::new(self.total() - 1)).is_some()
        {
            return Err(error);
        }

        let rules = self.sampled_rules();
        let inputs = self.inputs.iter().cloned().map(InputFile::kept).chain(rules.iter().flat_map(rule_inputs));
        let files = JobFiles::reading(inputs).writing(Journal::destinations(table))?;
        if self.renders() {
            self.render.check(self.lengths(), &self.patterns, &first)?;
            self.check_rendered(files)?;
        }
        self.check_outputs(&first)
    }

    /// Refuses a rule that no run could find.
    fn check_rules(&self) -> Result<()> {
        for rule in self.rules.samples() {
            let start = self.under(Some(rule));
            // A rule's file may lie beside only some of the patterns.
            if !self.readable_patterns().any(|pattern| start.choose_rule(Some(pattern)).is_ok()) {
                start.choose_rule(None)?;
            }
        }
        Ok(())
    }

    /// Refuses a series that is too long, and a measure that neither the first run nor the last could have.
    fn check_measures(&self) -> Result<()> {
        if self.layout.is_series && self.goal.stop == StopCondition::Generation {
            check_series(&self.goal.schedule.frames())?;
        }
        let is_infinite = |index| self.described(index).is_some_and(|row| row.width.is_none() || row.height.is_none());
        if let Some(measure) = self.layout.measures.iter().find(|measure| measure.needs_finite_board())
            && [0, self.total() - 1].into_iter().all(is_infinite)
        {
            let error = Error::usage(format!("the measure {} needs a finite board", measure.name()));
            return Err(error.because(Cause::NeedsFiniteBoard));
        }
        Ok(())
    }

    /// Refuses a run whose files would be among the sweep's other `files`, and two runs whose files would be the same.
    fn check_rendered(&self, mut files: JobFiles) -> Result<()> {
        // There may be too many runs to compare them all with each other. The first few thousand may differ only in
        // their seeds, so the runs that have the first seed are compared too.
        let strides = [self.seeds.len().max(1) as usize, 1];
        let sample = strides.into_iter().flat_map(|stride| (0..self.total()).step_by(stride).take(MAX_NAMES_CHECKED));
        self.check_files_of(BTreeSet::from_iter(sample), &files)?;

        // No run at all may write over another file of the sweep. So the search goes from those files to the runs.
        for template in &self.render.templates {
            let reached = files.within_reach_of(template);
            if reached.is_empty() {
                continue;
            }
            let mut runs = self.runs_named_by(template, &numbers_in(&reached)).peekable();
            while runs.peek().is_some() {
                self.check_files_of(runs.by_ref().take(MAX_NAMES_CHECKED), &files)?;
            }
        }
        Ok(())
    }

    fn check_files_of(&self, runs: impl IntoIterator<Item = u64>, files: &JobFiles) -> Result<()> {
        let frames = self.goal.schedule.frames().at_most(u64::MAX);
        self.render.check_files(runs.into_iter().filter_map(|index| self.described(index)), frames, files.clone())
    }

    /// The runs to which a template may give a name that has no other whole numbers than these. A template has either
    /// the index, or a field for each axis with several values.
    fn runs_named_by(&self, template: &str, numbers: &BTreeSet<u64>) -> Box<dyn Iterator<Item = u64>> {
        if template.contains("{index}") {
            return Box::new(numbers.range(..self.total()).copied().collect::<Vec<_>>().into_iter());
        }
        let mut indices: Box<dyn Iterator<Item = u64>> = Box::new(std::iter::once(0));
        // Each step adds the digit of one more axis to the index.
        for (name, length) in AXES.into_iter().zip(self.lengths()) {
            let of_whole_numbers = match name {
                "width" => Some(&self.widths),
                "seed" => Some(&self.seeds),
                _ => None,
            };
            indices = match of_whole_numbers.filter(|_| length > 1) {
                Some(axis) => {
                    let named: Vec<_> = numbers.iter().flat_map(|value| axis.indices_of(*value)).collect();
                    Box::new(
                        indices
                            .flat_map(move |index| named.clone().into_iter().map(move |digit| index * length + digit)),
                    )
                }
                None => Box::new(indices.flat_map(move |index| index * length..(index + 1) * length)),
            };
        }
        indices
    }

    /// Refuses files that the first run could not write, and warns once of the settings that they do not use.
    fn check_outputs(&self, first: &SweepRow) -> Result<()> {
        let mut request = self.render.outputs_of(first)?;
        let outputs = request.open()?;
        // The sweep's own rows use the changes, so that setting needs no warning, whatever is rendered.
        request.options = request.options.with_changes(false);
        let kinds: Vec<_> = outputs.iter().map(Output::kind).collect();
        let of_frames = if self.layout.is_series { Vec::new() } else { self.goal.frame_settings() };
        for warning in request.warnings(&kinds, &of_frames) {
            self.resources.notify(warning);
        }
        Ok(())
    }
}

/// What journals and shards record of the sweep.
impl Combinations {
    /// All that the rows depend on.
    pub fn settings(&self) -> Result<Settings> {
        let start = &self.start;
        let patterns: Vec<_> = self.patterns.iter().map(SweptPattern::fingerprint).collect::<Result<_>>()?;
        let series = self.layout.is_series.then_some(&self.goal.schedule);
        Ok(Settings::default()
            .with_list("pattern", patterns)
            .with_list("rule", (0..self.rules.len()).filter_map(|index| self.rules.get(index)))
            .with_rule_files(self.sampled_rules().iter().flatten().map(|rule| &**rule))
            .with("width", Some(self.widths.describe(|width| width.to_string())))
            .with("height", start.board.height)
            .with_list("topology", self.topologies.iter().copied().map(TopologyKind::name))
            .with("at", start.at.map(|Point { x, y }| format!("{x},{y}")))
            .with("framed", start.is_framed.then_some("yes"))
            .with(CHANGES, self.layout.has_changes.then_some("yes"))
            .with_list(MEASURE, self.layout.measures.iter().map(|measure| measure.name()))
            .with(SERIES, series.map(|_| "yes"))
            .with("from", series.map(|schedule| &schedule.from))
            .with("every", series.map(|schedule| &schedule.every))
            .with("density", self.densities.describe())
            .with(SYNCHRONY, self.synchronies.describe())
            .with(NOISE, self.noises.describe())
            .with("seed", Some(self.seeds.describe(|seed| seed.to_string())))
            .with_soup_area(&start.soup)
            .with("gens", Some(&self.goal.schedule.generations))
            .with("until", self.goal.stop.name()))
    }

    /// Adds what the pictures depend on. The rows do not, but a sweep that is resumed should draw the same ones.
    pub fn with_pictures(&self, settings: Settings) -> Settings {
        let schedule = &self.goal.schedule;
        let pictures = format!("{} {} {}", describe_pictures(&self.render.options), schedule.from, schedule.every);
        let mut digest = Digest::default();
        digest.add(pictures.as_bytes());
        settings.with_list("render", &self.render.templates).with(PICTURES, self.renders().then_some(digest))
    }

    /// The rules that the runs find, with only the first of a range, whose others come from no file. One name may be a
    /// different file beside each pattern, so each pattern is asked.
    fn sampled_rules(&self) -> Vec<Result<Arc<dyn Rule>>> {
        let starts: Vec<_> = match self.rules.len() {
            0 => vec![self.under(None)],
            _ => self.rules.samples().map(|rule| self.under(Some(rule))).collect(),
        };
        let mut rules = Vec::new();
        for start in starts {
            if self.patterns.is_empty() {
                rules.push(start.choose_rule(None));
            }
            rules.extend(self.readable_patterns().map(|pattern| start.choose_rule(Some(pattern))));
        }
        rules
    }
}

/// Making one run.
impl Combinations {
    /// Makes the run at the row's index on one thread, and fills in as much of the row as it gets to.
    pub fn run(&self, row: &mut SweepRow, budget: &Budget, lifespans: &mut Lifespans) -> Result<()> {
        let simulation = self.simulation(row, budget)?;
        measure_start(&self.layout, &simulation, &self.search_limit(), row)?;
        let mut recorder = Recorder::new(&self.layout, budget);
        if recorder.is_none()
            && self.wants_only_lifespans()
            && let Some(Settled { generations, period, population }) =
                lifespans.settle(&simulation, &self.goal.schedule.generations)
        {
            row.generation = Some(generations);
            row.population = Some(population);
            row.stable = Some(true);
            row.period = Some(period);
            return Ok(());
        }

        let mut run = Run::new(self.goal.clone(), self.render.outputs_of(row)?, simulation)?;
        let end = match &mut recorder {
            Some(recorder) => run.execute_with(&mut [recorder])?,
            None => run.execute()?,
        };
        match &end {
            End::Generation => {}
            End::Stable { period, .. } => {
                row.stable = Some(true);
                row.period = Some(period.clone());
            }
            End::NotStable => row.stable = Some(false),
            End::Loop { period, .. } => row.period = Some(period.clone()),
        }
        let last = run.simulation().snapshot();
        row.generation = Some(last.generation().clone());
        row.population = Some(last.population());
        if self.layout.has(Measure::Ash) && !row.is_left_to_chance() {
            row.ash = Some(ash(run.simulation(), &self.search_limit())?);
        }
        if let Some(recorder) = recorder {
            recorder.fill(row);
        }
        Ok(())
    }

    /// The number that a run shares with those that differ from it only in their seeds, and its own seed.
    pub(super) fn group_and_seed(&self, index: u64) -> (u64, u64) {
        let seeds = self.seeds.len().max(1);
        (index / seeds, self.seeds.get(index % seeds).unwrap_or_default())
    }

    /// The group of a run, if its runs can be made together. They must need nothing but their last populations.
    pub(super) fn seed_group(&self, index: u64, budget: &Budget) -> Option<SeedGroup> {
        /// With fewer seeds, most lanes of a vector would be empty.
        const FEWEST_SEEDS: u64 = 8;
        let Layout { has_changes, measures, is_series, .. } = &self.layout;
        let needs_more = *has_changes || !measures.is_empty() || *is_series || self.renders();
        let is_plain = self.goal.stop == StopCondition::Generation && self.engine == EngineKind::Auto;
        if needs_more || !is_plain || !self.patterns.is_empty() || self.seeds.len() < FEWEST_SEEDS {
            return None;
        }
        let mut row = SweepRow::new(index);
        let start = self.describe(&mut row, budget, |start| start.into_configuration()).ok()?;
        SeedGroup::new(row, &start, &self.goal.schedule.generations, &self.resources_of_run(budget))
    }

    /// How far the measures look ahead. If the runs are searches themselves, their limit holds for the measures too.
    fn search_limit(&self) -> Count {
        match self.goal.stop {
            StopCondition::Generation => DEFAULT_LIMIT.into(),
            _ => self.goal.schedule.generations.clone(),
        }
    }

    /// Whether a row needs nothing of a run but when and how its start settles. The census's [`Lifespans`] finds that much
    /// faster than a run does, for the starts that it can take.
    fn wants_only_lifespans(&self) -> bool {
        self.goal.stop == StopCondition::Stable
            && self.engine == EngineKind::Auto
            && !self.renders()
            && !self.layout.has(Measure::Ash)
    }

    /// [Describes](Combinations::describe) the row's run, and sets it up.
    fn simulation(&self, row: &mut SweepRow, budget: &Budget) -> Result<Simulation> {
        let start = self.describe(row, budget, |start| start.into_configuration())?;
        Simulation::of(&start, self.engine, &self.resources_of_run(budget))
    }

    /// A run that is interrupted is made again, so it writes no files, which might replace complete ones. Its notices
    /// would be those of every run, except the one that tells of its own numbered files.
    fn resources_of_run(&self, budget: &Budget) -> Resources {
        let resources = self.resources.for_worker(budget.clone());
        if !self.renders() {
            return resources;
        }
        let sweep = self.resources.clone();
        resources.with_interrupt(sweep.interrupt().all_or_nothing()).on_notice(move |notice| {
            if matches!(notice.cause(), Some(Cause::FramesLeftOver { .. })) {
                sweep.notify(notice.clone());
            }
        })
    }

    /// A row with the settings of a run, unless its pattern, its rule or its board is at fault.
    pub(super) fn described(&self, index: u64) -> Option<SweepRow> {
        let mut row = SweepRow::new(index);
        self.describe(&mut row, self.resources.budget(), |_| Ok(())).ok()?;
        Some(row)
    }

    /// Fills in the settings of the row's run, in the form that a single run would take, and hands its start to `then`.
    ///
    /// The row first gets the values as they were asked for, so that it says which run it was even if that fails. Once
    /// the rule and the board are settled, their real values replace those.
    pub(super) fn describe<T>(
        &self,
        row: &mut SweepRow,
        budget: &Budget,
        then: impl FnOnce(OpenStart<'_>) -> Result<T>,
    ) -> Result<T> {
        let [pattern, rule, width, topology, density, synchrony, noise, seed] = self.digits(row.index);
        let entry = self.patterns.get(pattern as usize);
        let density = self.densities.get(density).unwrap_or(self.start.soup.density);
        let rule = self.rules.get(rule);
        let topology = self.topologies.get(topology as usize).copied();
        row.pattern = entry.map(|entry| entry.name.clone());
        row.rule = rule.clone().map(with_elementary_name);
        row.width = self.widths.get(width);
        row.height = self.start.board.height;
        row.topology = topology.map(|topology| topology.name().to_owned());
        row.density = entry.is_none().then_some(density);
        row.synchrony = self.synchronies.get(synchrony);
        row.noise = self.noises.get(noise);
        row.seed = self.seeds.get(seed);

        let mut options = self.start.varied(Variation {
            pattern: entry.map(|entry| entry.pattern.clone()).transpose()?,
            rule,
            width: row.width,
            density: Some(density),
            seed: row.seed,
        });
        options.board.kind = topology;
        options.synchrony = row.synchrony;
        options.noise = row.noise;
        let resources = self.resources.for_worker(budget.clone());
        let start = options.open(&resources)?;
        let Universe { rule, board, .. } = &start.universe;
        let topology = board.topology();
        let has_plain_board = topology.is_some_and(|topology| BoardOptions::can_describe(&topology));
        let name = if has_plain_board { rule.name() } else { start.universe.name().to_owned() };
        row.rule = Some(with_elementary_name(name));
        row.width = board.width();
        row.height = board.height();
        row.topology = topology.map(|topology| topology.kind().name().to_owned());
        then(start)
    }

    /// The place of the run with this index on each of the [`AXES`].
    fn digits(&self, index: u64) -> [u64; AXES.len()] {
        let mut digits = [0; AXES.len()];
        let mut rest = index;
        for (digit, length) in digits.iter_mut().zip(self.lengths()).rev() {
            *digit = rest % length;
            rest /= length;
        }
        digits
    }
}

/// Every number that is a part of one of the paths.
fn numbers_in(paths: &[PathBuf]) -> BTreeSet<u64> {
    let mut numbers = BTreeSet::new();
    for path in paths.iter().map(|path| path.to_string_lossy()) {
        numbers.extend(path.char_indices().flat_map(|(at, _)| leading_numbers(&path[at..])));
    }
    numbers
}
