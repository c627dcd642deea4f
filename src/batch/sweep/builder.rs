//! Collecting the settings of a sweep.

use std::path::{Path, PathBuf};

use super::axes::{DensityRange, SweepRange};
use super::combinations::{Combinations, SweptValues};
use super::execute::Sweep;
use super::layout::Measure;
use crate::base::Result;
use crate::batch::journal::{Journal, Shard, shard_needs_seed};
use crate::board::TopologyKind;
use crate::output::{TableFormat, TableOutput};
use crate::run::{Request, RunBuilder};

/// Makes a [`Sweep`]. Each method adds to what is swept; the rest is as in the run it starts from.
#[derive(Clone, Debug)]
#[must_use]
pub struct SweepBuilder {
    run: RunBuilder,
    swept: SweptValues,
    /// Where the rows go.
    path: PathBuf,
    format: Option<TableFormat>,
    shard: Option<Shard>,
    resume: bool,
}

impl Sweep {
    /// A builder whose runs are like `run` in all that is not swept. If `run` has the name of a pattern, a rule, a
    /// width, a topology or a seed, that is the first value of its kind, and its outputs are
    /// [rendered](SweepBuilder::render).
    pub fn builder(run: RunBuilder) -> SweepBuilder {
        let Request { start, outputs, .. } = run.request();
        let swept = SweptValues {
            patterns: Vec::from_iter(start.plain_pattern_name().map(str::to_owned)),
            rules: Vec::from_iter(start.rule_text().map(str::to_owned)),
            widths: Vec::from_iter(start.board.width.map(SweepRange::from)),
            topologies: Vec::from_iter(start.board.kind),
            densities: Vec::new(),
            synchronies: Vec::new(),
            noises: Vec::new(),
            seeds: Vec::from_iter(start.soup.seed.map(SweepRange::from)),
            measures: Vec::new(),
            is_series: false,
            templates: outputs.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect(),
        };
        SweepBuilder { run, swept, path: "-".into(), format: None, shard: None, resume: false }
    }
}

impl SweepBuilder {
    /// Adds a pattern that [`Pattern::open`](crate::Pattern::open) finds, or all in and below a folder.
    pub fn pattern(mut self, name: impl Into<String>) -> Self {
        self.swept.patterns.push(name.into());
        self
    }

    /// Adds a rule, or with `A..B` every rule that has all conditions of A and none beyond those of B. Between
    /// elementary rules, as in `Rule 0..Rule 255`, it goes by their numbers.
    pub fn rule(mut self, rule: impl Into<String>) -> Self {
        self.swept.rules.push(rule.into());
        self
    }

    /// Adds widths of the board.
    pub fn widths(mut self, widths: impl Into<SweepRange>) -> Self {
        self.swept.widths.push(widths.into());
        self
    }

    /// Adds topologies of the board.
    pub fn topologies(mut self, topologies: impl IntoIterator<Item = TopologyKind>) -> Self {
        self.swept.topologies.extend(topologies);
        self
    }

    /// Adds densities of random starts.
    pub fn densities(mut self, densities: DensityRange) -> Self {
        self.swept.densities.push(densities.0);
        self
    }

    /// Adds [synchronies](RunBuilder::synchrony), which are chances as densities are.
    pub fn synchronies(mut self, synchronies: DensityRange) -> Self {
        self.swept.synchronies.push(synchronies.0);
        self
    }

    /// Adds levels of [noise](RunBuilder::noise), which are chances as densities are.
    pub fn noises(mut self, noises: DensityRange) -> Self {
        self.swept.noises.push(noises.0);
        self
    }

    /// Adds seeds of random starts, and of the chances. With none, one is drawn.
    pub fn seeds(mut self, seeds: impl Into<SweepRange>) -> Self {
        self.swept.seeds.push(seeds.into());
        self
    }

    /// Adds a column, after those added before.
    ///
    /// ```
    /// use life::{Measure, Run, Sweep};
    ///
    /// let rows = Sweep::builder(Run::builder()).pattern("lwss").measure(Measure::Speed).build()?.rows()?;
    /// assert_eq!(rows[0].speed.as_deref(), Some("c/2 orthogonal"));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn measure(mut self, measure: Measure) -> Self {
        if !self.swept.measures.contains(&measure) {
            self.swept.measures.push(measure);
        }
        self
    }

    /// Gives each frame of each run a row, and not only the last. A run may then have up to 2^20 frames.
    pub fn series(mut self, is_series: bool) -> Self {
        self.swept.is_series = is_series;
        self
    }

    /// Adds an output for each run. `{index}` and the names of a row's settings stand for the run's own, and `{stem}`
    /// for the name of its pattern's file, without folders and extension.
    pub fn render(mut self, template: impl Into<String>) -> Self {
        self.swept.templates.push(template.into());
        self
    }

    /// Sets where the rows go, as [`TableOutput::new`] takes it. The default is
    /// standard output. A file has a journal beside it until the sweep is done.
    pub fn output(self, path: impl Into<PathBuf>, format: Option<TableFormat>) -> Self {
        Self { path: path.into(), format, ..self }
    }

    /// Makes only one share of the runs, for [`Shards`](crate::Shards) to join.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Goes on from the journal, if there is one.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Reads the patterns, and checks all that can be known before the runs.
    ///
    /// # Errors
    ///
    /// If an output could not be written or is also an input, or the settings are wrong for every run.
    pub fn build(&self) -> Result<Sweep> {
        let output = match self.shard {
            Some(_) => TableOutput::for_shard(&self.path, self.format)?,
            None => TableOutput::new(&self.path, self.format)?,
        };
        let journal = output.file().map(Journal::beside);
        if self.resume && journal.is_none() {
            return Err(Journal::needs_file());
        }
        let combinations = self.combinations(self.spare_seed(journal.as_deref())?)?;
        combinations.check(&output)?;
        Ok(Sweep::new(combinations, output, self.shard, self.resume))
    }

    /// Reads the patterns. `spare_seed` is for runs that need a seed and were given none.
    pub(crate) fn combinations(&self, spare_seed: Option<u64>) -> Result<Combinations> {
        Combinations::new(self.run.request(), &self.swept, spare_seed)
    }

    /// The run that the sweep's runs are like.
    pub(crate) fn run(&self) -> &RunBuilder {
        &self.run
    }

    /// Whether the starts or the steps are random, and no seeds are swept.
    pub(super) fn needs_seed(&self) -> bool {
        let start = &self.run.request().start;
        let is_random = (self.swept.patterns.is_empty() && start.parts.is_empty())
            || start.synchrony.or(start.noise).is_some()
            || !(self.swept.synchronies.is_empty() && self.swept.noises.is_empty());
        is_random && self.swept.seeds.is_empty()
    }

    /// A seed, if the sweep needs one. A sweep that resumes keeps the one that it drew before.
    pub(super) fn spare_seed(&self, journal: Option<&Path>) -> Result<Option<u64>> {
        let Request { start, resources, .. } = self.run.request();
        if !self.needs_seed() {
            return Ok(None);
        }
        if self.shard.is_some() {
            return Err(shard_needs_seed());
        }
        if self.resume
            && let Some(earlier) = journal.and_then(Journal::seed_in)
        {
            return Ok(Some(earlier));
        }
        start.soup.seed_or_draw(resources).map(Some)
    }
}
