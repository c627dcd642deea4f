//! `life sweep`: a run for each combination of settings, and a row for each run.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use clap::Args;

use super::context::Context;
use super::groups::{CourseArgs, RuleFolderArgs, ShapeArgs, SoupAreaArgs, TableArgs, USUAL_DENSITY, fresh_seed};
use super::pictures::PictureArgs;
use super::progress::Progress;
use super::values;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::sweep::{
    Axis, Desk, Digest, Header, Journal, Ledger, Plan, Purpose, Range, Render, Row, Shard, Tally, Target, Turn, Work,
    Workers, expand_rules, load_patterns,
};
use crate::view::OutputOptions;

const EXAMPLES: &str = "\
Ranges are A..B or A..B:STEP, and include B.

Examples:
  life sweep --rule B3/S23 --rule HighLife --density 0.1..0.9:0.1 --seed 1..100 -o runs.csv
  life sweep --rule B3/S23..B36/S238 --width 32..128:32 --topology torus --seed 1 --until stable
  life sweep -p patterns/ --gens 300 --render 'gifs/{index}.gif' -o gifs.csv
  life sweep --seed 1..1e6 --shard 2/8 --resume -o part2.jsonl";

/// Make a run for each combination of settings, in parallel, and write a row for each
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The starts")]
pub(super) struct SweepArgs {
    /// A file, a folder of files, a built-in name or an apgcode; repeatable [default: random starts]
    #[arg(short, long, value_name = "X", num_args = 1..)]
    pattern: Vec<String>,

    /// Where each pattern's top left goes
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true, requires = "pattern")]
    at: Option<Point>,

    /// Columns of the board, or a range; repeatable [default: unbounded for a pattern, 100 for a random start]
    #[arg(long, value_name = "W", value_parser = |text: &str| Range::parse(text, values::side))]
    width: Vec<Range>,

    #[command(flatten)]
    shape: ShapeArgs,

    /// A rule, or every rule between two, as in B3/S23..B36/S238; repeatable [default: the pattern's, else B3/S23]
    #[arg(short, long, value_name = "R")]
    rule: Vec<String>,

    #[command(flatten)]
    folders: RuleFolderArgs,

    /// The seed of a random start, or a range; repeatable [default: one fresh seed, reported on stderr]
    #[arg(long, value_name = "N", value_parser = |text: &str| Range::parse(text, values::number))]
    #[arg(conflicts_with = "pattern")]
    seed: Vec<Range>,

    /// Each cell's chance to live, or a range; repeatable [default: 0.5]
    #[arg(long, value_name = "D", value_parser = |text: &str| Range::parse_densities(text, values::density))]
    #[arg(conflicts_with = "pattern")]
    density: Vec<Range>,

    #[command(flatten)]
    area: SoupAreaArgs,

    #[command(flatten)]
    course: CourseArgs,

    #[command(flatten)]
    table: TableArgs,

    /// Go on from the journal beside the output, if there is one
    #[arg(long, requires = "output", help_heading = "The outputs")]
    resume: bool,

    /// Make only share I of N, for life merge to join
    #[arg(long, value_name = "I/N", help_heading = "The outputs")]
    shard: Option<Shard>,

    /// Also write each run in any format of life run; repeatable. {index}, {pattern}, {rule}, {width}, {height},
    /// {topology}, {density} and {seed} stand for the run's own
    #[arg(long, value_name = "PATH", help_heading = "The outputs")]
    render: Vec<String>,

    #[command(flatten)]
    pictures: PictureArgs,
}

impl SweepArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        Ok(self.lead(context, |plan, desk| workers(context).work(plan, desk))?)
    }

    /// Keeps the books and writes the output, while `work` gets the runs made.
    pub fn lead(&self, context: &Context, work: impl FnOnce(&Plan, &dyn Desk) -> Result<()>) -> Result<()> {
        let target = self.table.target(self.shard.is_some())?;
        let journal = target.file().map(Journal::beside);
        let plan = self.plan(self.spare_seed(journal.as_deref(), context)?, context)?;
        plan.check()?;
        let ledger = self.ledger(&plan, target.clone(), journal.as_deref(), context)?;

        let progress = context.progress_beside(&target, ledger.wanted(), "runs");
        let desk = LocalDesk { ledger: Mutex::new(ledger), progress };
        let outcome = work(&plan, &desk);
        desk.progress.clear();
        let tally = outcome.and_then(|()| desk.ledger.into_inner().unwrap_or_else(PoisonError::into_inner).close());

        if let Some(Tally { finished, wanted, .. }) = tally.as_ref().ok().filter(|tally| tally.finished < tally.wanted)
        {
            context.note(format_args!("interrupted after {finished} of {wanted} runs"));
        }
        if let Some(journal) = journal.filter(|journal| journal.exists()) {
            context.note(format_args!("the finished runs are kept in {}; add --resume to go on", journal.display()));
        }
        tally?.into_result()
    }

    /// The seed of random starts that were given none.
    fn spare_seed(&self, journal: Option<&Path>, context: &Context) -> Result<Option<u64>> {
        if !self.seed.is_empty() || !self.pattern.is_empty() {
            return Ok(None);
        }
        if self.shard.is_some() {
            return Err(Error::usage("--shard needs --seed, or else every shard would draw a seed of its own"));
        }
        let earlier = journal.filter(|_| self.resume).and_then(Journal::peek);
        earlier
            .and_then(|header| header.settings.get("seed")?.parse().ok())
            .map_or_else(|| fresh_seed(context), Ok)
            .map(Some)
    }

    pub fn plan(&self, spare_seed: Option<u64>, context: &Context) -> Result<Plan> {
        let patterns = load_patterns(&self.pattern)?;
        for entry in &patterns {
            match &entry.source {
                Ok(source) => source.warnings.iter().for_each(|warning| context.warn(warning)),
                Err(error) => context.warn(error),
            }
        }
        let options = OutputOptions { memory: context.memory(), ..self.pictures.to_options() };
        Ok(Plan {
            patterns,
            rules: expand_rules(&self.rule)?,
            widths: Axis::new(&self.width),
            densities: Axis::new(&self.density),
            seeds: match spare_seed.filter(|_| self.seed.is_empty()) {
                Some(seed) => Axis::new(&[Range::single(seed)]),
                None => Axis::new(&self.seed),
            },
            finder: self.folders.finder(),
            height: self.shape.height,
            shape: self.shape.topology,
            at: self.at,
            soup: self.area.options(USUAL_DENSITY),
            course: self.course.course(false)?,
            engine: self.course.engine,
            render: Render { templates: self.render.clone(), options },
        })
    }

    fn ledger(&self, plan: &Plan, target: Target, journal: Option<&Path>, context: &Context) -> Result<Ledger> {
        if self.resume && journal.is_none() {
            return Err(Error::usage("--resume needs a file as the output, since the journal lies beside it"));
        }
        let settings = LazyCell::new(|| plan.settings());
        let header = |purpose, shard, settings| Header::new(purpose, Work::Sweep, shard, plan.total(), settings);
        let shard = self.shard.map(|shard| header(Purpose::Shard, shard, settings.clone()));
        let open = |path: &Path| {
            if let Some(aside) = if self.resume { None } else { Journal::set_aside(path)? } {
                let (aside, path) = (aside.display(), path.display());
                context.warn(format_args!(
                    "starting anew; to go on instead, move {aside} back to {path} and add --resume"
                ));
            }
            // A shard that is done has no journal, but its header tells whether its rows will serve.
            let done =
                target.file().zip(shard.as_ref()).filter(|_| self.resume && self.render.is_empty() && !path.exists());
            let settings = settings.clone().with("render", self.describe_render(plan));
            let journal = Journal::open(path, header(Purpose::Journal, self.shard.unwrap_or(Shard::WHOLE), settings))?;
            done.map_or(Ok(()), |(file, header)| journal.adopt_shard(file, header)).map(|()| journal)
        };
        let journal = journal.map(open).transpose()?;
        let ledger = Ledger::new(plan.total(), target, shard, journal)?;
        if self.resume {
            context.note(format_args!("{} of {} runs are finished already", ledger.finished(), ledger.wanted()));
        }
        Ok(ledger)
    }

    /// The rows do not depend on the pictures, but a sweep that is resumed should draw the same ones.
    fn describe_render(&self, plan: &Plan) -> Option<String> {
        let mut looks = Digest::default();
        looks.add(format!("{:?} {:?}", self.pictures, plan.course.schedule).as_bytes());
        (!self.render.is_empty()).then(|| format!("{} (frames and pictures: {looks})", self.render.join(" ")))
    }
}

pub(super) fn workers(context: &Context) -> Workers {
    Workers { threads: context.threads(), memory: context.memory(), interrupt: context.interrupt() }
}

/// The ledger, shared among threads, with a bar that follows it.
struct LocalDesk {
    ledger: Mutex<Ledger>,
    progress: Progress,
}

impl Desk for LocalDesk {
    fn hand_out(&self) -> Result<Turn> {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        self.progress.set(ledger.finished() as f64);
        Ok(ledger.hand_out())
    }

    fn hand_in(&self, row: Row) -> Result<()> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner).hand_in(row)
    }
}
