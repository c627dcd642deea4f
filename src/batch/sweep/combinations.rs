//! Which runs a sweep consists of, and how one of them is made.

use std::path::Path;

use super::axes::{Axis, DENSITY_UNITS, Entry, RuleAxis, load_patterns};
use super::builder::SweepBuilder;
use super::render::Render;
use super::row::SweepRow;
use crate::analysis::{Lifespans, Settled};
use crate::base::digest::Digest;
use crate::base::geometry::Point;
use crate::base::{Budget, Error, ErrorKind, Keyword, Notice, Resources, Result};
use crate::batch::journal::settings::{CHANGES, PICTURES, Settings};
use crate::board::TopologyKind;
use crate::engine::EngineKind;
use crate::output::Output;
use crate::pattern::{Pattern, Universe};
use crate::run::{BoardOptions, Goal, OpenStart, Request, Run, StartOptions, StopCondition, Variation};
use crate::simulation::{Changes, End, Simulation, Snapshot, View};

/// Indices stay below this, so that they survive JSON readers and spreadsheets.
const MAX_RUNS: u64 = 1 << 53;

/// The names of this many runs' files are compared with each other, for the first seed and again for all.
const MAX_NAMES_CHECKED: usize = 1 << 12;

/// A run for each combination of pattern, rule, width, density and seed, with the seed changing
/// fastest. An empty list leaves that setting as it is in `start`.
pub(in crate::batch) struct Combinations {
    start: StartOptions,
    goal: Goal,
    engine: EngineKind,
    /// Those of the whole sweep. Each run gets a worker's share of them.
    pub resources: Resources,
    patterns: Vec<Entry>,
    rules: RuleAxis,
    widths: Axis,
    densities: Axis,
    pub seeds: Axis,
    render: Render,
}

impl Combinations {
    /// Reads the patterns. `spare_seed` is for random starts that were given none.
    pub fn new(sweep: &SweepBuilder, spare_seed: Option<u64>) -> Result<Self> {
        let Request { start, goal, outputs, engine, resources, .. } = sweep.run.request();
        let mut patterns = load_patterns(&sweep.patterns, &start.reading)?;
        // A start that is only a name is among the patterns already.
        if start.plain_pattern_name().is_none()
            && let Some(mut pattern) = start.joined_parts(resources)?
        {
            pattern.source.warnings.clear();
            patterns.insert(0, Entry { name: pattern.name().unwrap_or("pattern").to_owned(), pattern: Ok(pattern) });
        }
        for entry in &patterns {
            match &entry.pattern {
                Ok(pattern) => pattern.warnings().iter().for_each(|warning| resources.notify(warning.clone())),
                Err(error) => resources.notify(Notice::warning(error)),
            }
        }
        let seeds = spare_seed.filter(|_| sweep.seeds.is_empty()).map_or(sweep.seeds.clone(), |seed| vec![seed.into()]);
        sweep.widths.iter().flat_map(|range| [range.first, range.last()]).try_for_each(BoardOptions::check_side)?;
        Ok(Self {
            start: start.clone(),
            goal: goal.resolve()?,
            engine: *engine,
            resources: resources.clone(),
            patterns,
            rules: RuleAxis::new(&sweep.rules)?,
            widths: Axis::new(&sweep.widths),
            densities: Axis::new(&sweep.densities),
            seeds: Axis::new(&seeds),
            render: Render {
                templates: sweep.render.clone(),
                format: outputs.format,
                options: outputs.options.clone(),
            },
        })
    }

    fn lengths(&self) -> [u64; 5] {
        [self.patterns.len() as u64, self.rules.len(), self.widths.len(), self.densities.len(), self.seeds.len()]
            .map(|length| length.max(1))
    }

    pub fn columns(&self) -> &'static [&'static str] {
        SweepRow::columns(self.counts_changes())
    }

    fn counts_changes(&self) -> bool {
        self.render.options.counts_changes
    }

    /// The number of runs.
    pub fn total(&self) -> u64 {
        self.lengths().into_iter().fold(1, u64::saturating_mul)
    }

    /// Refuses mistakes in the settings, which should not take a night's work to show.
    pub fn check(&self, table: Option<&Path>) -> Result<()> {
        if self.total() > MAX_RUNS {
            return Err(Error::limit("a sweep can have at most 2^53 runs; narrow its ranges"));
        }
        for start in self.rules.samples().map(|rule| self.under(Some(rule))) {
            // A rule's file may lie beside only some of the patterns.
            if !self.readable_patterns().any(|pattern| start.choose_rule(Some(pattern)).is_ok()) {
                start.choose_rule(None)?;
            }
        }
        let (mut first, mut last) = (SweepRow::new(0), SweepRow::new(self.total() - 1));
        let misuse =
            |row| self.simulation(row, self.resources.budget()).err().filter(|error| error.kind() == ErrorKind::Usage);
        if let (Some(error), Some(_)) = (misuse(&mut first), misuse(&mut last)) {
            return Err(error);
        }
        self.render.check(self.lengths(), &self.patterns, &first)?;
        for stride in [self.seeds.len().max(1) as usize, 1].into_iter().filter(|_| !self.render.templates.is_empty()) {
            let rows = (0..self.total()).step_by(stride).take(MAX_NAMES_CHECKED).map(SweepRow::new);
            self.render.check_names(
                rows.filter_map(|mut row| {
                    self.describe(&mut row, self.resources.budget(), |_| Ok(())).is_ok().then_some(row)
                }),
                table,
            )?;
        }
        let mut request = self.render.outputs_of(&first)?;
        let outputs = request.open(self.goal.schedule.frames().at_most(u64::MAX))?;
        // The sweep's own rows use the changes, whatever is rendered.
        request.options = request.options.with_changes(false);
        let kinds: Vec<_> = outputs.iter().map(Output::kind).collect();
        request
            .warnings(&kinds, &self.goal.frame_settings())
            .into_iter()
            .for_each(|warning| self.resources.notify(warning));
        Ok(())
    }

    /// The options of the starts under one of the swept rules.
    fn under(&self, rule: Option<String>) -> StartOptions {
        self.start.varied(Variation { rule, ..Variation::default() })
    }

    fn readable_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter_map(|entry| entry.pattern.as_ref().ok())
    }

    /// All that the rows depend on.
    pub fn settings(&self) -> Result<Settings> {
        let start = &self.start;
        let whole = |number: u64| number.to_string();
        let asked = self.rules.samples().map(Some).chain((self.rules.len() == 0).then_some(None));
        let patterns = || self.readable_patterns().map(Some).chain(self.patterns.is_empty().then_some(None));
        let rules: Vec<_> = asked
            .map(|rule| self.under(rule))
            .flat_map(|start| patterns().filter_map(move |pattern| start.choose_rule(pattern).ok()))
            .collect();
        let only_density = (!start.soup.has_default_density()).then_some(start.soup.density);
        Ok(Settings::default()
            .with_list("pattern", self.patterns.iter().map(Entry::fingerprint).collect::<Result<Vec<_>>>()?)
            .with_list("rule", (0..self.rules.len()).filter_map(|index| self.rules.get(index)))
            .with_rule_files(rules.iter().map(|rule| &**rule))
            .with("width", Some(self.widths.describe(whole)))
            .with("height", start.board.height)
            .with("topology", start.board.kind.map(TopologyKind::name))
            .with("at", start.at.map(|Point { x, y }| format!("{x},{y}")))
            .with("framed", start.is_framed.then_some("yes"))
            .with(CHANGES, self.counts_changes().then_some("yes"))
            .with("density", only_density)
            .with("density", Some(self.densities.describe(|units| (units as f64 / DENSITY_UNITS).to_string())))
            .with("seed", Some(self.seeds.describe(whole)))
            .with_soup_area(&start.soup)
            .with("gens", Some(&self.goal.schedule.generations))
            .with(
                "until",
                [(StopCondition::Stable, "stable"), (StopCondition::Loop, "loop")]
                    .into_iter()
                    .find(|(stop, _)| *stop == self.goal.stop)
                    .map(|(_, name)| name),
            ))
    }

    /// Adds what the pictures depend on. The rows do not, but a sweep that is resumed should draw the same ones.
    pub fn with_pictures(&self, settings: Settings) -> Settings {
        let mut digest = Digest::default();
        digest.add(
            format!(
                "{} {} {}",
                self.render.options.describe_pictures(),
                self.goal.schedule.from,
                self.goal.schedule.every
            )
            .as_bytes(),
        );
        settings
            .with_list("render", &self.render.templates)
            .with(PICTURES, (!self.render.templates.is_empty()).then_some(digest))
    }

    /// Makes the run at the row's index on one thread, and fills in as much of the row as it gets to.
    pub fn run(&self, row: &mut SweepRow, budget: &Budget, lifespans: &mut Lifespans) -> Result<()> {
        let simulation = self.simulation(row, budget)?;
        if self.wants_only_lifespans()
            && let Some(Settled { generations, period, population }) =
                lifespans.settle(&simulation, &self.goal.schedule.generations)
        {
            (row.stable, row.period) = (Some(true), Some(period));
            (row.generation, row.population) = (Some(generations), Some(population));
            return Ok(());
        }
        let mut run = Run::new(self.goal.clone(), self.render.outputs_of(row)?, || Ok(simulation))?;
        let mut last = LastChanges(None);
        let end = if self.counts_changes() { run.execute_with(&mut [&mut last]) } else { run.execute() }?;
        (row.births, row.deaths) = last.0.map(|changes| (changes.births, changes.deaths)).unzip();
        (row.stable, row.period) = match end {
            End::Generation => (None, None),
            End::Stable { period, .. } => (Some(true), Some(period)),
            End::NotStable => (Some(false), None),
            End::Loop { period, .. } => (None, Some(period)),
        };
        let end = run.simulation().snapshot();
        (row.generation, row.population) = (Some(end.generation().clone()), Some(end.population()));
        Ok(())
    }

    fn wants_only_lifespans(&self) -> bool {
        (self.goal.stop, self.engine) == (StopCondition::Stable, EngineKind::Auto)
            && self.render.templates.is_empty()
            && !self.counts_changes()
    }

    /// [Describes](Combinations::describe) the row's run, and sets it up.
    fn simulation(&self, row: &mut SweepRow, budget: &Budget) -> Result<Simulation> {
        let start = self.describe(row, budget, |start| start.into_configuration())?;
        Simulation::of(&start, self.engine, &self.resources.for_worker(budget.clone()))
    }

    /// Fills in the settings of the row's run, such that a single run would take them, and goes on with its start. The
    /// settings come first, so that the row of a run that fails still says which one it was.
    fn describe<T>(
        &self,
        row: &mut SweepRow,
        budget: &Budget,
        then: impl FnOnce(OpenStart<'_>) -> Result<T>,
    ) -> Result<T> {
        let (mut places, mut rest) = (self.lengths(), row.index);
        for place in places.iter_mut().rev() {
            (*place, rest) = (rest % *place, rest / *place);
        }
        let [pattern, rule, width, density, seed] = places;
        let entry = self.patterns.get(pattern as usize);
        let density = self.densities.get(density).map_or(self.start.soup.density, |units| units as f64 / DENSITY_UNITS);
        row.pattern = entry.map(|entry| entry.name.clone());
        row.rule = self.rules.get(rule);
        row.width = self.widths.get(width);
        row.height = self.start.board.height;
        row.density = entry.is_none().then_some(density);
        row.seed = self.seeds.get(seed);

        let options = self.start.varied(Variation {
            pattern: entry.map(|entry| entry.pattern.clone()).transpose()?,
            rule: row.rule.clone(),
            width: row.width,
            density: Some(density),
            seed: row.seed,
        });
        let resources = self.resources.for_worker(budget.clone());
        let start = options.open(&resources)?;
        let Universe { rule, board, .. } = &start.universe;
        let topology = board.topology();
        let has_plain_board = topology.is_some_and(|topology| BoardOptions::can_describe(&topology));
        row.rule = Some(if has_plain_board { rule.name() } else { start.universe.name().to_owned() });
        row.width = board.width();
        row.height = board.height();
        row.topology = topology.map(|topology| topology.kind().name().to_owned());
        then(start)
    }
}

/// Keeps the births and deaths of a run's last generation.
struct LastChanges(Option<Changes>);

impl View for LastChanges {
    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.0 = frame.changes().cloned();
        Ok(())
    }

    fn wants_every_frame(&self) -> bool {
        false
    }

    fn wants_changes(&self) -> bool {
        true
    }
}
