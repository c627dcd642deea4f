//! Which runs a sweep consists of, and how one of them is made.

use std::sync::Arc;

use super::range::DENSITY_UNITS;
use super::row::Number;
use super::{Axis, Entry, Render, Row, Settings};
use crate::board::Board;
use crate::engine::EngineKind;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Point;
use crate::interrupt::Interrupt;
use crate::rule::{between, split_suffix};
use crate::setup::{BoardOptions, Course, Goal, RuleFinder, Shape, SoupOptions, as_views, place};
use crate::simulation::Simulation;

/// Indices stay below this, so that they survive JSON readers and spreadsheets.
const MOST_RUNS: u64 = 1 << 53;

/// A run for each combination of pattern, rule, width, density and seed, with the seed changing
/// fastest. An empty list leaves that setting to the usual choice.
pub(crate) struct Plan {
    pub patterns: Vec<Entry>,
    pub rules: Vec<String>,
    pub widths: Axis,
    pub densities: Axis,
    pub seeds: Axis,
    pub finder: RuleFinder,
    pub height: Option<u64>,
    pub shape: Option<Shape>,
    pub at: Option<Point>,
    /// Its density holds where `densities` is empty.
    pub soup: SoupOptions,
    pub course: Course,
    pub engine: EngineKind,
    pub render: Render,
}

impl Plan {
    fn lengths(&self) -> [u64; 5] {
        let (patterns, rules) = (self.patterns.len() as u64, self.rules.len() as u64);
        [patterns, rules, self.widths.len(), self.densities.len(), self.seeds.len()].map(|length| length.max(1))
    }

    /// The number of runs.
    pub fn total(&self) -> u64 {
        self.lengths().into_iter().fold(1, u64::saturating_mul)
    }

    /// Refuses mistakes in the options, which should not take a night's work to show.
    pub fn check(&self) -> Result<()> {
        if self.total() > MOST_RUNS {
            return Err(Error::limit("a sweep can have at most 2^53 runs; narrow its ranges"));
        }
        for rule in &self.rules {
            // A rule's file may lie beside only some of the patterns.
            let mut sources = self.patterns.iter().filter_map(|entry| entry.source.as_ref().ok());
            if !sources.any(|source| self.finder.choose(Some(rule), Some(source)).is_ok()) {
                self.finder.choose(Some(rule), None)?;
            }
        }
        let (mut first, mut last) = (Row::new(0), Row::new(self.total() - 1));
        let misuse = |row| self.prepare(row).err().filter(|error| error.kind() == ErrorKind::Usage);
        if let (Some(error), Some(_)) = (misuse(&mut first), misuse(&mut last)) {
            return Err(error);
        }
        self.render.check(self.lengths(), &self.patterns, &first)
    }

    /// All that the rows depend on.
    pub fn settings(&self) -> Settings {
        let patterns: Vec<_> = self.patterns.iter().map(Entry::fingerprint).collect();
        let whole = |number: u64| number.to_string();
        Settings::default()
            .with("pattern", Some(patterns.join(" ")))
            .with("rule", Some(self.rules.join(" ")))
            .with("width", Some(self.widths.describe(whole)))
            .with("height", self.height)
            .with("topology", self.shape.map(Shape::name))
            .with("at", self.at.map(|Point { x, y }| format!("{x},{y}")))
            .with("density", Some(self.densities.describe(|units| (units as f64 / DENSITY_UNITS).to_string())))
            .with("seed", Some(self.seeds.describe(whole)))
            .with_soup_area(&self.soup)
            .with("gens", Some(&self.course.schedule.generations))
            .with("until", (self.course.goal == Goal::Stability).then_some("stable"))
    }

    /// Makes the run at the row's index on one thread, and fills in as much of the row as it gets to.
    pub(super) fn run(&self, row: &mut Row, memory: u64, interrupt: &Interrupt) -> Result<()> {
        let simulation = self.prepare(row)?.with_engine(self.engine).with_threads(1);
        let mut simulation = simulation.with_memory(memory).with_interrupt(interrupt.clone());
        let mut outputs = self.render.outputs(row, memory)?;
        let route = self.course.survey(&mut simulation, &mut outputs)?;
        simulation.run(&route.schedule, &mut as_views(&mut outputs))?;
        let end = simulation.snapshot();
        (row.generation, row.population) = (Number::new(end.generation()), Number::new(end.population()));
        if let Some(ending) = route.ending {
            (row.stable, row.period) = (Some(ending.stable), ending.period.and_then(Number::new));
        }
        Ok(())
    }

    /// Fills in the settings of the row's run, such that `life run` would take them, and sets it up.
    fn prepare(&self, row: &mut Row) -> Result<Simulation> {
        let (mut places, mut rest) = (self.lengths(), row.index);
        for place in places.iter_mut().rev() {
            (*place, rest) = (rest % *place, rest / *place);
        }
        let [pattern, rule, width, density, seed] = places;
        let (entry, rule) = (self.patterns.get(pattern as usize), self.rules.get(rule as usize));
        let density = self.densities.get(density).map_or(self.soup.density, |units| units as f64 / DENSITY_UNITS);
        (row.pattern, row.rule) = (entry.map(|entry| entry.name.clone()), rule.cloned());
        (row.width, row.height) = (self.widths.get(width), self.height);
        (row.density, row.seed) = (Number::new(density).filter(|_| entry.is_none()), self.seeds.get(seed));

        let source = entry.map(|entry| entry.source.as_ref()).transpose().map_err(Error::clone)?;
        let choice = self.finder.choose(rule.map(String::as_str), source)?;
        let options = BoardOptions { width: row.width, height: self.height, shape: self.shape };
        let board = options.resolve(&choice, source.is_some())?;
        row.rule = Some(match board.suffix().filter(|_| !BoardOptions::can_describe(&board)) {
            Some(suffix) => format!("{}:{suffix}", choice.rule.name()),
            None => choice.rule.name(),
        });
        (row.width, row.height, row.topology) = (board.width(), board.height(), Some(board.kind_name().to_owned()));

        let start = match source {
            Some(source) => place(&source.pattern, &board, self.at)?,
            None => SoupOptions { density, ..self.soup }.soup(&board, row.seed.unwrap_or_default())?.into(),
        };
        Simulation::from_shared(Arc::new(board), choice.rule, start)
    }
}

/// The arguments of `--rule`, with each `A..B` replaced by the rules from A to B. A board after B is
/// for all of them.
pub(crate) fn expand_rules(arguments: &[String]) -> Result<Vec<String>> {
    let mut rules = Vec::new();
    for argument in arguments {
        let (rule, suffix) = split_suffix(argument);
        let suffix = suffix.map(|suffix| format!(":{suffix}")).unwrap_or_default();
        // Larger than Life has dots of its own, and always commas with them. So may the path of a file.
        match rule.split_once("..").filter(|_| !rule.contains(',') && !rule.ends_with(".rule")) {
            Some((low, high)) => rules.extend(between(low, high)?.into_iter().map(|rule| rule + &suffix)),
            None => rules.push(argument.clone()),
        }
    }
    Ok(rules)
}
