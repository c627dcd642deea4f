//! The settings of a sweep.

use std::path::PathBuf;

use super::axes::{DensityRange, SweepRange};
use crate::batch::journal::shard::Shard;
use crate::output::TableFormat;
use crate::run::{Request, RunBuilder};

/// Makes a [`Sweep`](crate::Sweep). Each method adds to what is swept; the rest is as in the run it starts from.
#[derive(Clone, Debug)]
#[must_use]
pub struct SweepBuilder {
    pub(in crate::batch) run: RunBuilder,
    pub(in crate::batch) patterns: Vec<String>,
    pub(in crate::batch) rules: Vec<String>,
    pub(in crate::batch) widths: Vec<SweepRange>,
    pub(in crate::batch) densities: Vec<SweepRange>,
    pub(in crate::batch) seeds: Vec<SweepRange>,
    pub(in crate::batch) render: Vec<String>,
    pub(in crate::batch) output: (PathBuf, Option<TableFormat>),
    pub(in crate::batch) shard: Option<Shard>,
    pub(in crate::batch) resume: bool,
}

impl SweepBuilder {
    /// The run's own pattern name, rule, width and seed become the first values of each.
    pub(in crate::batch) fn new(run: RunBuilder) -> Self {
        let Request { start, outputs, .. } = run.request();
        let patterns = Vec::from_iter(start.plain_pattern_name().map(str::to_owned));
        let rules = Vec::from_iter(start.rule_text().map(str::to_owned));
        let [widths, seeds] =
            [start.board.width, start.soup.seed].map(|value| value.into_iter().map(SweepRange::from).collect());
        let render = outputs.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        Self {
            run,
            patterns,
            rules,
            widths,
            densities: Vec::new(),
            seeds,
            render,
            output: ("-".into(), None),
            shard: None,
            resume: false,
        }
    }

    /// Adds a pattern that [`Pattern::open`](crate::Pattern::open) finds, or all in and below a folder.
    pub fn pattern(mut self, name: impl Into<String>) -> Self {
        self.patterns.push(name.into());
        self
    }

    /// Adds a rule, or with `A..B` every rule that has all conditions of A and none beyond those of B.
    pub fn rule(mut self, rule: impl Into<String>) -> Self {
        self.rules.push(rule.into());
        self
    }

    /// Adds widths of the board.
    pub fn widths(mut self, widths: impl Into<SweepRange>) -> Self {
        self.widths.push(widths.into());
        self
    }

    /// Adds densities of random starts.
    pub fn densities(mut self, densities: DensityRange) -> Self {
        self.densities.push(densities.0);
        self
    }

    /// Adds seeds of random starts. With none, one is drawn.
    pub fn seeds(mut self, seeds: impl Into<SweepRange>) -> Self {
        self.seeds.push(seeds.into());
        self
    }

    /// Adds an output for each run. `{index}` and the names of a row's settings stand for the run's own.
    pub fn render(mut self, template: impl Into<String>) -> Self {
        self.render.push(template.into());
        self
    }

    /// Sets where the rows go, as [`TableOutput::new`](crate::TableOutput::new) takes it. The default is
    /// standard output. A file has a journal beside it until the sweep is done.
    pub fn output(self, path: impl Into<PathBuf>, format: Option<TableFormat>) -> Self {
        Self { output: (path.into(), format), ..self }
    }

    /// Makes only one share of the runs, for [`Shards`](crate::Shards) to join.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Goes on from the journal, if there is one.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }
}
