//! `life run`: one simulation, written to any number of outputs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::Args;

use super::context::Context;
use super::groups::{CourseArgs, RuleArgs, ShapeArgs, SoupArgs};
use super::outputs::Outputs;
use super::pictures::PictureArgs;
use super::progress::amount;
use super::values;
use crate::board::Board;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::setup::{BoardOptions, Course, Goal, Route, place};
use crate::simulation::Simulation;
use crate::view::{Format, Framing, OutputOptions};

const EXAMPLES: &str = "\
Examples:
  life run --width 100 --height 100 --gens 500 -o out.gif
  life run --pattern glider.rle
  life run -p acorn --gens 1000 | life run -p - --gens 2^40 -o far.png -o far.json
  life run -p lwss --loop --view follow --grid -o lwss.gif
  life run -p r-pentomino --until stable --format json";

/// Run a pattern or a random start, and write pictures, data or the final state
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The start")]
pub(super) struct RunArgs {
    /// A file, - for stdin, a built-in name or an apgcode [default: a random start]
    #[arg(short, long, value_name = "X")]
    pub pattern: Option<String>,

    /// Where the pattern's top left goes
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true, requires = "pattern")]
    at: Option<Point>,

    /// Columns of the board [default: unbounded for a pattern, 100 for a random start]
    #[arg(long, value_name = "W", value_parser = values::side)]
    width: Option<u64>,

    #[command(flatten)]
    shape: ShapeArgs,

    #[command(flatten)]
    pub rule: RuleArgs,

    #[command(flatten)]
    pub soup: SoupArgs,

    #[command(flatten)]
    course: CourseArgs,

    /// Show exactly one period, from where the cycle starts, so that an animation has no seam
    #[arg(long = "loop", conflicts_with_all = ["until", "from"], help_heading = "The run")]
    one_cycle: bool,

    /// A file to write, or - for stdout; repeatable. The extension picks the format: gif, apng, png, svg, html,
    /// y4m, mp4, webm, npy, csv, jsonl, json, txt, rle, cells, lif or mc, the last four also with .gz. %d or %04d
    /// in the name writes a file for each frame [default: the final state on stdout]
    #[arg(short, long, value_name = "PATH", help_heading = "The outputs")]
    output: Vec<PathBuf>,

    /// The format of stdout, and of a name that does not tell one [default: rle, or a picture on a terminal]
    #[arg(long, value_name = "F", help_heading = "The outputs")]
    format: Option<Format>,

    #[command(flatten)]
    pub pictures: PictureArgs,

    /// Taken only to say that it needs -p
    #[arg(hide = true)]
    stray: Option<String>,
}

impl RunArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        Ok(self.lead(context, Ok)?)
    }

    /// Makes the run, after `adopt` has had the chance to give the simulation an engine.
    pub fn lead(&self, context: &Context, adopt: impl FnOnce(Simulation) -> Result<Simulation>) -> Result<()> {
        if let Some(stray) = &self.stray {
            return Err(Error::usage(format!(
                "unexpected argument {stray:?}; give a pattern as -p {stray}, and an output after -o"
            )));
        }
        let (course, outputs) = (self.course()?, self.outputs(context)?);
        self.run(adopt(self.simulation(context)?)?, &course, outputs, context)
    }

    pub fn course(&self) -> Result<Course> {
        self.course.course(self.one_cycle)
    }

    /// Checks the outputs, which is quicker than reading a pattern and so comes first.
    fn outputs(&self, context: &Context) -> Result<Outputs> {
        let (threads, memory) = (context.threads(), context.memory());
        let options = OutputOptions { format: self.format, threads, memory, ..self.pictures.to_options() };
        let outputs = Outputs::new(&self.output, &options)?;
        if self.format.is_some_and(|format| !outputs.has_format(format)) {
            context.warn("--format does nothing, since each output's extension picks its format; add -o - for stdout");
        }
        Ok(outputs)
    }

    fn simulation(&self, context: &Context) -> Result<Simulation> {
        let source = self.pattern.as_deref().map(|pattern| context.load(pattern)).transpose()?;
        let choice = self.rule.choose(source.as_ref())?;
        let options = BoardOptions { width: self.width, height: self.shape.height, shape: self.shape.topology };
        let board = options.resolve(&choice, source.is_some())?;
        if let Some(filed) =
            choice.file_board.filter(|filed| options.shape.is_none() && filed.kind_name() != board.kind_name())
        {
            context.note(format_args!("running on a plane; add --topology {} for the file's edges", filed.kind_name()));
        }
        let is_finite = board.width().and(board.height()).is_some();
        if is_finite && source.as_ref().is_some_and(|source| self.rule.folders.finder().is_inverted(source)) {
            context.warn(
                "the pattern was saved while endless space was alive, so it lists the dead cells, which this finite \
                 board takes for live ones; use the same board for both runs",
            );
        }
        if source.is_some() && self.soup.seed.is_some() {
            context.warn("--seed does nothing when there is a pattern");
        }
        let pattern = match &source {
            Some(source) => place(&source.pattern, &board, self.at)?,
            None => self.soup.options().soup(&board, self.soup.seed(context)?)?.into(),
        };
        let simulation = Simulation::from_shared(Arc::new(board), choice.rule, pattern)?;
        Ok(context.equip(simulation).with_engine(self.course.engine))
    }

    fn run(&self, simulation: Simulation, course: &Course, mut outputs: Outputs, context: &Context) -> Result<()> {
        let (first, began) = (simulation.snapshot().generation().clone(), Instant::now());
        let search = context.progress(&course.schedule.generations, "generations searched");
        let mut simulation = search.follow(simulation);
        let route = course.survey(&mut simulation, outputs.as_mut_slice())?;
        search.clear();

        let progress = context.progress(&route.schedule.generations, "generations");
        let mut simulation = progress.follow(simulation);
        let gap = outputs.feed(&mut simulation, &route.schedule, &progress)?;

        let last = simulation.snapshot().generation().clone();
        if context.was_interrupted() {
            context.note(format_args!("interrupted at generation {last}"));
            if let Some(gap) = gap {
                context.warn(format_args!("to end soon, frames between generations {gap} and {last} were left out"));
            }
        } else if course.goal != Goal::Generation {
            self.describe_end(&route, &last, context);
        }
        describe_work(&simulation, last.saturating_sub(&first).to_f64(), began.elapsed().as_secs_f64(), context);
        Ok(())
    }

    fn describe_end(&self, route: &Route, last: &Count, context: &Context) {
        match (&route.cycle, route.ending.as_ref().and_then(|ending| ending.period.as_ref())) {
            (None, None) => context.note(format_args!("not stable by generation {last}")),
            (None, Some(period)) => context.note(format_args!("stable from generation {last}, with period {period}")),
            (Some(cycle), _) => {
                context.note(format_args!("the loop has period {}", cycle.period));
                if cycle.displacement != Point::default() && self.pictures.to_options().framing != Framing::Follow {
                    context.warn("the pattern moves, so the loop has a seam unless you add --view follow");
                }
            }
        }
    }
}

fn describe_work(simulation: &Simulation, generations: f64, seconds: f64, context: &Context) {
    let engine = simulation.describe_engine().unwrap_or_else(|| "none needed".to_owned());
    context.detail(format_args!("engine: {engine}"));
    context.detail(format_args!("threads: {}", context.threads()));
    let (board, rate) = (&simulation.job.board, generations / seconds);
    let cells = board.width().zip(board.height()).map(|(width, height)| width as f64 * height as f64);
    let updates = cells.map(|cells| format!(", {} cell updates/s", amount(cells * rate))).unwrap_or_default();
    context.detail(format_args!("rate: {} generations/s{updates}, over {seconds:.3} s", amount(rate)));
}
