//! `life gallery`: the runs of a sweep as the panels of one picture.

use std::path::PathBuf;

use clap::builder::Resettable;
use clap::{ArgAction, ArgGroup, Args};
use life::front_end::Apply;
use life::{End, Format, Gallery, RunBuilder, StopCondition, SweepBuilder};

use crate::args::axes::AxesArgs;
use crate::args::pictures::PictureArgs;
use crate::args::values;
use crate::context::Context;

const EXAMPLES: &str = "\
Ranges are A..B or A..B:STEP, and include B.

Examples:
  life gallery block beehive blinker glider lwss --loop --grid -o zoo.gif
  life gallery --seed 1 --width 60 -r Life -r HighLife --gens 200 -o versus.mp4
  life gallery pi-heptomino herschel --gens 20 --every 20 --sheet 2 -o later.pdf";

const LABEL_HELP: &str = "A caption, once for all panels or once for each, with the fields that it has in life run \
    [default: what differs between the panels]";
const GENS_HELP: &str = "Generations to advance, or the limit of a search [default: 0 if all outputs are stills, \
    else 100, or 1e5 for a search]";

/// Draw several runs side by side, in one picture or animation
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("any_pattern").args(["pattern", "patterns"]))]
#[command(mut_arg("at", |at| at.requires(Resettable::Reset).requires("any_pattern")))]
#[command(mut_arg("framed", |framed| framed.requires(Resettable::Reset).requires("any_pattern")))]
#[command(mut_arg("label", |label| label.action(ArgAction::Append).help(LABEL_HELP)))]
#[command(mut_arg("gens", |gens| gens.help(GENS_HELP)))]
pub(crate) struct GalleryArgs {
    /// The same as --pattern
    #[arg(value_name = "PATTERN", conflicts_with_all = ["density", "soup", "symmetry"], help_heading = "The starts")]
    patterns: Vec<String>,

    #[command(flatten)]
    axes: AxesArgs,

    /// Show one common period of all panels, and follow the spaceships
    #[arg(long = "loop", conflicts_with_all = ["until", "from"], help_heading = "The run")]
    is_loop: bool,

    /// A picture or an animation to write, or - for stdout; repeatable. %d or %04d in the name writes a file for each frame
    #[arg(short, long, value_name = "PATH", required_unless_present = "format", help_heading = "The outputs")]
    output: Vec<PathBuf>,

    /// The format of stdout, and of a name that does not tell one
    #[arg(long, value_name = "F", help_heading = "The outputs")]
    format: Option<Format>,

    /// Add births and deaths to the plots
    #[arg(long, help_heading = "The outputs")]
    changes: bool,

    #[command(flatten)]
    pictures: PictureArgs,

    /// Panels to a row [default: to suit a screen]
    #[arg(long, value_name = "N", value_parser = values::picture_width, help_heading = "Figures")]
    columns: Option<u32>,
}

impl GalleryArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        self.axes.check()?;
        let run = context
            .builder()
            .apply(&self.output, RunBuilder::output)
            .apply(self.output.is_empty().then_some("-"), RunBuilder::output)
            .apply(self.format, RunBuilder::format)
            .apply(self.is_loop.then_some(StopCondition::Loop), RunBuilder::until);
        let options = self.pictures.to_options().with_changes(self.changes);
        let sweep = self.axes.sweep(run, options).apply(&self.patterns, SweepBuilder::pattern);
        let gallery =
            Gallery::new(sweep).apply(&self.pictures.label, Gallery::label).apply(self.columns, Gallery::columns);

        context.signals.defer();
        match gallery.execute()? {
            _ if context.was_interrupted() => context.note("interrupted; the outputs end at the generation reached"),
            End::Loop { period, .. } => context.note(format_args!("the loop has period {period}")),
            _ => {}
        }
        Ok(())
    }
}
