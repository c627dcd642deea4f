//! `life sweep`: a run for each combination of settings, and a row for each run.

use clap::Args;
use life::{
    Cause, DensityRange, Error, ErrorKind, Measure, OutputOptions, Point, Result, RunBuilder, Shard, Sweep,
    SweepBuilder, SweepRange, SweepSummary, TopologyKind,
};

use crate::args::groups::{ReadAllArgs, RuleFolderArgs, ScheduleArgs, SoupAreaArgs, TableArgs};
use crate::args::pictures::PictureArgs;
use crate::args::{Apply, values};
use crate::context::Context;

const EXAMPLES: &str = "\
Ranges are A..B or A..B:STEP, and include B.

Examples:
  life sweep -r Life -r HighLife --density 0.1..0.9 --seed 1..100
  life sweep -r B3/S23..B36/S238 --width 32..128:32 --until stable
  life sweep -r 'Rule 0..Rule 255' --height 1 --width 99 --measure activity
  life sweep --noise 0..0.1:0.02 --gens 500 --every 10 --series
  life sweep -p patterns/ --gens 300 --render 'gifs/{stem}.gif'
  life sweep --seed 1..1e6 --shard 2/8 --resume -o part2.jsonl";

/// Make a run for each combination of settings, in parallel, and write a row for each
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The starts")]
pub(crate) struct SweepArgs {
    /// A file, a folder of files, a built-in name or an apgcode; repeatable [default: random starts]
    #[arg(short, long, value_name = "X", num_args = 1..)]
    pattern: Vec<String>,

    /// Where each pattern's top left goes
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true, requires = "pattern")]
    at: Option<Point>,

    /// Columns of the board, or a range; repeatable [default: unbounded for a pattern, 100 for a random start]
    #[arg(long, value_name = "W")]
    width: Vec<SweepRange>,

    /// Rows of the board [default: the width]
    #[arg(long, value_name = "H", value_parser = values::side)]
    height: Option<u64>,

    /// What lies beyond the edges; repeatable [default: plane, with dead edges]
    #[arg(long, value_name = "T")]
    #[arg(value_parser = values::keyword::<TopologyKind>(), ignore_case = true)]
    topology: Vec<TopologyKind>,

    /// Make each pattern's own rows and columns its board
    #[arg(long, requires = "pattern", conflicts_with_all = ["width", "height"])]
    framed: bool,

    #[command(flatten)]
    reading: ReadAllArgs,

    /// A rule, or every rule between two, as in B3/S23..B36/S238 or 'Rule 0..Rule 255'; repeatable
    /// [default: the pattern's, else B3/S23]
    #[arg(short, long, value_name = "R")]
    rule: Vec<String>,

    #[command(flatten)]
    folders: RuleFolderArgs,

    /// The seed of a random start and of the chances, or a range; repeatable [default: one fresh seed, reported on
    /// stderr]
    #[arg(long, value_name = "N")]
    seed: Vec<SweepRange>,

    /// Each cell's chance to live, or a range; repeatable [default: 0.5]
    #[arg(long, value_name = "D", conflicts_with = "pattern")]
    density: Vec<DensityRange>,

    #[command(flatten)]
    area: SoupAreaArgs,

    #[command(flatten)]
    schedule: ScheduleArgs,

    /// Each cell's chance to take its next state in a generation, or a range; repeatable [default: 1]
    #[arg(long, value_name = "A", help_heading = "The run")]
    synchrony: Vec<DensityRange>,

    /// Each cell's chance to flip after a generation, or a range; repeatable [default: 0]
    #[arg(long, value_name = "P", help_heading = "The run")]
    noise: Vec<DensityRange>,

    #[command(flatten)]
    table: TableArgs,

    /// Add the births and deaths of each run's last generation
    #[arg(long, help_heading = "The outputs")]
    changes: bool,

    /// Add these columns: what the start is, the objects of the last state, the share of cells that changed last, and
    /// the entropy of 2x2 blocks
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = "The outputs")]
    #[arg(value_parser = values::keyword::<Measure>(), ignore_case = true)]
    measure: Vec<Measure>,

    /// Write a row for each frame of each run, as --from and --every choose them
    #[arg(long, help_heading = "The outputs")]
    series: bool,

    /// Go on from the journal beside the output, if there is one
    #[arg(long, requires = "output", help_heading = "The outputs")]
    resume: bool,

    /// Make only share I of N, for life merge to join
    #[arg(long, value_name = "I/N", help_heading = "The outputs")]
    shard: Option<Shard>,

    /// Also write each run in any format of life run; repeatable. {index}, {pattern}, {rule}, {width}, {height},
    /// {topology}, {density}, {synchrony}, {noise} and {seed} stand for the run's own, and {stem} for its pattern's
    /// file name without folders and extension
    #[arg(long, value_name = "PATH", help_heading = "The outputs")]
    render: Vec<String>,

    #[command(flatten)]
    pictures: PictureArgs,
}

impl SweepArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        Ok(self.execute_by(context, Sweep::execute)?)
    }

    pub fn builder(&self, context: &Context) -> SweepBuilder {
        let options = self
            .pictures
            .to_options()
            .with_changes(self.changes)
            .apply(self.reading.common.marks.clone(), OutputOptions::with_marks);
        let run = context.builder().apply(self.at, RunBuilder::at).framed(self.framed);
        let run = run.read_options(self.reading.to_options()).output_options(options);
        let run = run.apply(self.height, RunBuilder::height);
        let run = self.folders.add_to(run);
        let run = self.area.add_to(run);
        let run = self.schedule.add_to(run);
        Sweep::builder(run)
            .apply(&self.pattern, SweepBuilder::pattern)
            .apply(&self.rule, SweepBuilder::rule)
            .apply(self.width.clone(), SweepBuilder::widths)
            .topologies(self.topology.iter().copied())
            .apply(self.density.clone(), SweepBuilder::densities)
            .apply(self.synchrony.clone(), SweepBuilder::synchronies)
            .apply(self.noise.clone(), SweepBuilder::noises)
            .apply(self.seed.clone(), SweepBuilder::seeds)
            .apply(self.measure.clone(), SweepBuilder::measure)
            .series(self.series)
            .apply(&self.render, SweepBuilder::render)
            .apply(self.shard, SweepBuilder::shard)
            .output(self.table.path(), self.table.format)
            .resume(self.resume)
    }

    /// Builds the sweep, has `execute` make its runs, and tells the user how it went.
    pub fn execute_by(&self, context: &Context, execute: impl FnOnce(&Sweep) -> Result<SweepSummary>) -> Result<()> {
        let has_chance = !(self.synchrony.is_empty() && self.noise.is_empty());
        if !(self.seed.is_empty() || self.pattern.is_empty() || has_chance) {
            return Err(Error::new(ErrorKind::Usage, "--seed goes with --pattern only under --synchrony or --noise"));
        }
        if self.table.is_stdout() {
            context.stream_to_stdout();
        }
        let sweep = self.builder(context).build()?;
        context.signals.defer();
        let summary = execute(&sweep);
        if let Ok(summary) = &summary
            && summary.finished() < summary.total()
        {
            context.note(format_args!("interrupted after {} of {} runs", summary.finished(), summary.total()));
        }
        // A file in the journal's place that was refused holds none of this sweep's runs.
        let cause = summary.as_ref().err().and_then(Error::cause);
        let is_foreign = matches!(cause, Some(Cause::NotAJournal | Cause::OtherJob { .. }));
        if !is_foreign && let Some(journal) = sweep.journal() {
            context.note(format_args!("the finished runs are kept in {}; add --resume to go on", journal.display()));
        }
        summary?.into_result()
    }
}
