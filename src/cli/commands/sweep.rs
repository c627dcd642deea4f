//! `life sweep`: a run for each combination of settings, and a row for each run.

use clap::Args;
use life::front_end::Apply;
use life::{Cause, Error, Measure, Result, Shard, Sweep, SweepBuilder, SweepSummary};

use crate::args::axes::AxesArgs;
use crate::args::groups::TableArgs;
use crate::args::pictures::PictureArgs;
use crate::args::values;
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
#[command(after_help = EXAMPLES)]
pub(crate) struct SweepArgs {
    #[command(flatten)]
    axes: AxesArgs,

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
        self.axes
            .sweep(context.builder(), self.pictures.to_options().with_changes(self.changes))
            .apply(self.measure.clone(), SweepBuilder::measure)
            .series(self.series)
            .apply(&self.render, SweepBuilder::render)
            .apply(self.shard, SweepBuilder::shard)
            .output(self.table.path(), self.table.format)
            .resume(self.resume)
    }

    /// Builds the sweep, has `execute` make its runs, and tells the user how it went.
    pub fn execute_by(&self, context: &Context, execute: impl FnOnce(&Sweep) -> Result<SweepSummary>) -> Result<()> {
        self.axes.check()?;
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
