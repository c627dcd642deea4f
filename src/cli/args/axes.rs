//! The options that say which runs a sweep or a gallery consists of.

use clap::Args;
use life::front_end::Apply;
use life::{
    DensityRange, Error, ErrorKind, OutputOptions, Point, Result, RunBuilder, Sweep, SweepBuilder, SweepRange,
    TopologyKind,
};

use super::groups::{ReadAllArgs, RuleFolderArgs, ScheduleArgs, SoupAreaArgs};
use super::values;

/// The axes, and the settings that all runs share.
#[derive(Args, Debug)]
#[command(next_help_heading = "The starts")]
pub(crate) struct AxesArgs {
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
}

impl AxesArgs {
    /// The sweep whose runs are like `run` in all else, and are drawn with these options.
    pub fn sweep(&self, run: RunBuilder, options: OutputOptions) -> SweepBuilder {
        let options = options.apply(self.reading.common.marks.clone(), OutputOptions::with_marks);
        let run = run.apply(self.at, RunBuilder::at).framed(self.framed);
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
    }

    /// Refuses a seed from which nothing would be drawn.
    pub fn check(&self) -> Result<()> {
        let has_chance = !(self.synchrony.is_empty() && self.noise.is_empty());
        if self.seed.is_empty() || self.pattern.is_empty() || has_chance {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Usage, "--seed goes with --pattern only under --synchrony or --noise"))
    }
}
