//! Which runs a sweep consists of, and how one of them is made.

use std::path::Path;

use super::axes::{Axis, RuleAxis};
use super::builder::SweepBuilder;
use super::patterns::{Entry, load_patterns};
use super::range::DENSITY_UNITS;
use super::render::Render;
use super::row::SweepRow;
use super::settings::{CHANGES, PICTURES, Settings};
use crate::analysis::Settled;
use crate::board::{Board, Topology, TopologyKind};
use crate::budget::Budget;
use crate::census::Lifespans;
use crate::digest::Digest;
use crate::engine::EngineKind;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::notice::{Listeners, Notice};
use crate::output::{Changes, End, Snapshot, View};
use crate::pattern::Pattern;
use crate::run::{AskedRule, BoardOptions, RunBuilder, Setup, SoupOptions, StopCondition};
use crate::simulation::Simulation;

/// Indices stay below this, so that they survive JSON readers and spreadsheets.
const MAX_RUNS: u64 = 1 << 53;

/// The names of this many runs' files are compared with each other, for the first seed and again for all.
const MAX_NAMES_CHECKED: usize = 1 << 12;

/// A run for each combination of pattern, rule, width, density and seed, with the seed changing
/// fastest. An empty list leaves that setup as it is in `run`.
pub(super) struct Plan {
    /// Without listeners, since single runs have nothing to tell.
    run: RunBuilder,
    patterns: Vec<Entry>,
    rules: RuleAxis,
    widths: Axis,
    densities: Axis,
    pub seeds: Axis,
    render: Render,
}

impl Plan {
    /// Reads the patterns. `spare_seed` is for random starts that were given none.
    pub fn new(sweep: &SweepBuilder, spare_seed: Option<u64>) -> Result<Self> {
        let mut patterns = load_patterns(&sweep.patterns, &sweep.run.reading)?;
        if let Some(first) = sweep.run.open_pattern()? {
            let rule = sweep.run.choose_rule(Some(&first))?.rule;
            let mut pattern =
                sweep.run.join_parts(&sweep.run.change_first(first, &rule)?, &rule, &Topology::unbounded())?;
            pattern.source.warnings.clear();
            patterns.insert(0, Entry { name: pattern.name().unwrap_or("pattern").to_owned(), pattern: Ok(pattern) });
        }
        for entry in &patterns {
            match &entry.pattern {
                Ok(pattern) => pattern.source.notices().for_each(|notice| sweep.run.listeners.notify(notice)),
                Err(error) => sweep.run.listeners.notify(Notice::warning(error)),
            }
        }
        let seeds = spare_seed.filter(|_| sweep.seeds.is_empty()).map_or(sweep.seeds.clone(), |seed| vec![seed.into()]);
        sweep.widths.iter().flat_map(|range| [range.first, range.last()]).try_for_each(BoardOptions::check_side)?;
        Ok(Self {
            run: RunBuilder { listeners: Listeners::default(), ..sweep.run.clone().threads(1) },
            patterns,
            rules: RuleAxis::new(&sweep.rules)?,
            widths: Axis::new(&sweep.widths),
            densities: Axis::new(&sweep.densities),
            seeds: Axis::new(&seeds),
            render: Render { templates: sweep.render.clone() },
        })
    }

    fn lengths(&self) -> [u64; 5] {
        [self.patterns.len() as u64, self.rules.len(), self.widths.len(), self.densities.len(), self.seeds.len()]
            .map(|length| length.max(1))
    }

    pub fn columns(&self) -> &'static [&'static str] {
        SweepRow::columns(self.run.options.counts_changes)
    }

    /// The number of runs.
    pub fn total(&self) -> u64 {
        self.lengths().into_iter().fold(1, u64::saturating_mul)
    }

    /// Refuses mistakes in the settings, which should not take a night's work to show.
    pub fn check(&self, table: Option<&Path>, listeners: &Listeners) -> Result<()> {
        self.run.schedule()?;
        if self.total() > MAX_RUNS {
            return Err(Error::limit("a sweep can have at most 2^53 runs; narrow its ranges"));
        }
        for run in self.rules.samples().map(|rule| self.run.clone().rule(rule)) {
            // A rule's file may lie beside only some of the patterns.
            if !self.readable_patterns().any(|pattern| run.choose_rule(Some(pattern)).is_ok()) {
                run.choose_rule(None)?;
            }
        }
        let (mut first, mut last) = (SweepRow::new(0), SweepRow::new(self.total() - 1));
        let misuse =
            |row| self.prepare(row, &self.run.chosen_budget()).err().filter(|error| error.kind() == ErrorKind::Usage);
        if let (Some(error), Some(_)) = (misuse(&mut first), misuse(&mut last)) {
            return Err(error);
        }
        self.render.check(self.lengths(), &self.patterns, &first)?;
        for stride in [self.seeds.len().max(1) as usize, 1].into_iter().filter(|_| !self.render.templates.is_empty()) {
            let rows = (0..self.total()).step_by(stride).take(MAX_NAMES_CHECKED).map(SweepRow::new);
            self.render
                .check_names(rows.filter_map(|mut row| self.describe(&mut row).is_ok().then_some(row)), table)?;
        }
        // The sweep's own rows use the changes.
        let run = self.run.clone().output_options(self.run.options.clone().with_changes(false));
        run.warn_of_unused(&self.render.add_outputs(&first, run.clone())?.open_outputs()?, listeners);
        Ok(())
    }

    fn readable_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter_map(|entry| entry.pattern.as_ref().ok())
    }

    /// All that the rows depend on.
    pub fn settings(&self) -> Result<Settings> {
        let (run, whole) = (&self.run, |number: u64| number.to_string());
        let runs =
            self.rules.samples().map(|rule| run.clone().rule(rule)).chain((self.rules.len() == 0).then(|| run.clone()));
        let starts = || self.readable_patterns().map(Some).chain(self.patterns.is_empty().then_some(None));
        let rules: Vec<_> =
            runs.flat_map(|run| starts().filter_map(move |pattern| run.choose_rule(pattern).ok())).collect();
        let only_density = Some(run.soup.density).filter(|density| *density != SoupOptions::default().density);
        Ok(Settings::default()
            .with_list("pattern", self.patterns.iter().map(Entry::fingerprint).collect::<Result<Vec<_>>>()?)
            .with_list("rule", (0..self.rules.len()).filter_map(|index| self.rules.get(index)))
            .with_rule_files(rules.iter().map(|choice| &*choice.rule))
            .with("width", Some(self.widths.describe(whole)))
            .with("height", run.board.height)
            .with("topology", run.board.kind.map(TopologyKind::name))
            .with("at", run.at.map(|Point { x, y }| format!("{x},{y}")))
            .with("framed", run.is_framed.then_some("yes"))
            .with(CHANGES, run.options.counts_changes.then_some("yes"))
            .with("density", only_density)
            .with("density", Some(self.densities.describe(|units| (units as f64 / DENSITY_UNITS).to_string())))
            .with("seed", Some(self.seeds.describe(whole)))
            .with_soup_area(&run.soup)
            .with("gens", Some(run.schedule()?.generations))
            .with(
                "until",
                [(StopCondition::Stable, "stable"), (StopCondition::Loop, "loop")]
                    .into_iter()
                    .find(|(stop, _)| *stop == run.stop)
                    .map(|(_, name)| name),
            ))
    }

    /// Adds what the pictures depend on. The rows do not, but a sweep that is resumed should draw the same ones.
    pub fn with_pictures(&self, settings: Settings) -> Settings {
        let mut digest = Digest::default();
        digest.add(
            format!(
                "{} {} {}",
                self.run.options.describe_pictures(),
                self.run.from,
                self.run.every.clone().max(1.into())
            )
            .as_bytes(),
        );
        settings
            .with_list("render", &self.render.templates)
            .with(PICTURES, (!self.render.templates.is_empty()).then_some(digest))
    }

    /// Makes the run at the row's index on one thread, and fills in as much of the row as it gets to.
    pub fn run(&self, row: &mut SweepRow, budget: &Budget, lifespans: &mut Lifespans) -> Result<()> {
        let (builder, simulation) = self.prepare(row, budget)?;
        if self.wants_only_lifespans()
            && let Some(Settled { generations, period, population }) =
                lifespans.settle(&simulation, &self.run.search_limit())
        {
            (row.stable, row.period) = (Some(true), Some(period));
            (row.generation, row.population) = (Some(generations), Some(population));
            return Ok(());
        }
        let mut run = self.render.add_outputs(row, builder)?.build_from(|| Ok(simulation))?;
        let mut last = LastChanges(None);
        let end = if self.run.options.counts_changes { run.execute_with(&mut [&mut last]) } else { run.execute() }?;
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
        (self.run.stop, self.run.engine) == (StopCondition::Stable, EngineKind::Auto)
            && self.render.templates.is_empty()
            && !self.run.options.counts_changes
    }

    /// [Describes](Plan::describe) the row's run, and sets it up.
    pub fn prepare(&self, row: &mut SweepRow, budget: &Budget) -> Result<(RunBuilder, Simulation)> {
        let (run, setup) = self.describe(row)?;
        let run = run.budget(budget.clone());
        run.simulation_in(setup).map(|simulation| (run, simulation))
    }

    /// Fills in the settings of the row's run, such that a single run would take them.
    fn describe(&self, row: &mut SweepRow) -> Result<(RunBuilder, Setup)> {
        let (mut places, mut rest) = (self.lengths(), row.index);
        for place in places.iter_mut().rev() {
            (*place, rest) = (rest % *place, rest / *place);
        }
        let [pattern, rule, width, density, seed] = places;
        let (entry, mut run) = (self.patterns.get(pattern as usize), self.run.clone());
        run.soup.density = self.densities.get(density).map_or(run.soup.density, |units| units as f64 / DENSITY_UNITS);
        (run.board.width, run.seed) = (self.widths.get(width), self.seeds.get(seed));
        (row.pattern, row.rule) = (entry.map(|entry| entry.name.clone()), self.rules.get(rule));
        (row.width, row.height) = (run.board.width, run.board.height);
        (row.density, row.seed) = (Some(run.soup.density).filter(|_| entry.is_none()), run.seed);
        run.rule = row.rule.clone().map(AskedRule::Text).or(run.rule);
        if let Some(entry) = entry {
            run = run.pattern(entry.pattern.clone()?);
        }

        let setup = run.setup()?;
        let Setup { rule, board, .. } = &setup;
        row.rule = Some(match board.suffix().filter(|_| !BoardOptions::can_describe(board)) {
            Some(suffix) => format!("{}:{suffix}", rule.name()),
            None => rule.name(),
        });
        (row.width, row.height, row.topology) = (board.width(), board.height(), Some(board.kind().name().to_owned()));
        Ok((run, setup))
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
