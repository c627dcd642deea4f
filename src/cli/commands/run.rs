//! `life run`: one simulation, written to any number of outputs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use life::{Coloring, End, Format, OutputOptions, Result, Run, RunBuilder, StopCondition};

use crate::args::groups::{BoardArgs, ReadArgs, RuleArgs, ScheduleArgs, SoupArgs};
use crate::args::parts::PartArgs;
use crate::args::pictures::PictureArgs;
use crate::args::{Apply, values};
use crate::context::Context;
use crate::terminal::messages::misuse;
use crate::terminal::player::Player;
use crate::terminal::progress::amount;

const EXAMPLES: &str = "\
Examples:
  life run --width 100 --height 100 --gens 500 -o out.gif
  life run --pattern glider.rle
  life run -p acorn --gens 1000 | life run -p - --gens 2^40 -o far.png
  life run -p lwss --loop --view follow --grid -o lwss.gif
  life run -p r-pentomino --until stable --format json";

/// Run a pattern or a random start, and write pictures, data or the final state
#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, next_help_heading = "The start")]
pub(crate) struct RunArgs {
    // The patterns are declared last, and listed before these.
    #[command(flatten, next_display_order = 1)]
    reading: ReadArgs,

    #[command(flatten)]
    soup: SoupArgs,

    #[command(flatten)]
    rule: RuleArgs,

    /// Columns of the board [default: unbounded for a pattern, 100 for a random start]
    #[arg(long, value_name = "W", value_parser = values::side, help_heading = "The board")]
    width: Option<u64>,

    #[command(flatten, next_help_heading = "The board")]
    board: BoardArgs,

    /// Make the pattern's own rows and columns the board
    #[arg(long, requires = "pattern", conflicts_with_all = ["width", "height"], help_heading = "The board")]
    framed: bool,

    #[command(flatten)]
    schedule: ScheduleArgs,

    /// Show exactly one period, from where the cycle starts, so that an animation has no seam
    #[arg(long = "loop", conflicts_with_all = ["until", "from"], help_heading = "The run")]
    is_loop: bool,

    /// A file to write, or - for stdout; repeatable. The extension picks the format: gif, apng, png, svg, html,
    /// y4m, mp4, webm, npy, matrix, csv, jsonl, json, txt, rle, cells, lif or mc, the last four also with .gz.
    /// %d or %04d in the name writes a file for each frame [default: the final state on stdout]
    #[arg(short, long, value_name = "PATH", help_heading = "The outputs")]
    output: Vec<PathBuf>,

    /// The format of stdout, and of a name that does not tell one [default: rle, or a picture on a terminal]
    #[arg(long, value_name = "F", help_heading = "The outputs")]
    format: Option<Format>,

    /// Play the run on the terminal; without --gens, until q is pressed
    #[arg(long, help_heading = "The outputs")]
    play: bool,

    /// Add the columns births and deaths to csv and jsonl
    #[arg(long, help_heading = "The outputs")]
    changes: bool,

    #[command(flatten)]
    pictures: PictureArgs,

    #[command(flatten)]
    parts: PartArgs,
}

impl RunArgs {
    pub fn execute(&self, context: &Context) -> anyhow::Result<()> {
        Ok(self.execute_by(context, RunBuilder::build)?)
    }

    pub fn builder(&self, context: &Context) -> RunBuilder {
        let run = self.parts.add_to(context.builder()).read_options(self.reading.to_options());
        let run = run.framed(self.framed).apply(self.width, RunBuilder::width);
        let options =
            self.pictures.to_options().with_changes(self.changes).apply(self.reading.marks, OutputOptions::with_marks);
        let run = self.schedule.add_to(self.soup.add_to(self.rule.add_to(self.board.add_to(run))));
        let run = if self.play { self.for_player(run, context) } else { run };
        // With no output named, the final state goes to stdout.
        let is_unnamed = self.output.is_empty();
        // To colour that by its past, the whole run would be made before the player could start.
        let options = options.apply((self.play && is_unnamed).then_some(Coloring::State), OutputOptions::with_coloring);
        let format = self.format.or((is_unnamed && io::stdout().is_terminal()).then_some(Format::TERMINAL));
        run.apply((self.is_loop && !self.plays_until_quit()).then_some(StopCondition::Loop), RunBuilder::until)
            .apply(&self.output, RunBuilder::output)
            .apply(is_unnamed.then_some("-"), RunBuilder::output)
            .apply(format, RunBuilder::format)
            .output_options(options)
    }

    /// Whether it plays until it is told to end. A cycle then goes round by itself.
    fn plays_until_quit(&self) -> bool {
        self.play && self.schedule.is_open() && self.output.is_empty()
    }

    /// The player uses some options whatever the outputs do.
    fn for_player(&self, run: RunBuilder, context: &Context) -> RunBuilder {
        const USED: [&str; 10] =
            ["delay", "every", "from", "theme", "alive", "dead", "coloring", "view", "margin", "label"];
        let context = context.clone();
        run.apply(self.plays_until_quit().then_some(u64::MAX), RunBuilder::generations).on_notice(move |notice| {
            if !matches!(notice.cause(), Some(life::Cause::SettingUnused { setting }) if USED.contains(setting)) {
                context.tell(notice);
            }
        })
    }

    /// Makes the run that `build` gives.
    pub fn execute_by(&self, context: &Context, build: impl FnOnce(&RunBuilder) -> Result<Run>) -> Result<()> {
        let has_stdout = self.output.is_empty() || self.output.iter().any(|path| path.as_os_str() == "-");
        if self.plays_until_quit() && self.pictures.shows_core() {
            return Err(misuse("--view core needs an end to look ahead to; give --gens or --until"));
        }
        let player =
            || Player::new(&self.pictures.to_options(), self.pictures.delay(), context.signals.interrupt.clone());
        let mut player = self.play.then(player).transpose()?;
        if self.play || has_stdout && self.format.is_some_and(Format::holds_every_frame) {
            context.stream_to_stdout();
        }
        context.explain_wait(self.parts.reads_stdin);
        if self.parts.is_empty() && self.soup.is_unseeded() && is_stdin_piped() {
            context.note("stdin is not read; add -p - to run the pattern in it");
        }
        let mut run = build(&self.builder(context))?;
        let (first, began) = (run.simulation().snapshot().generation().clone(), Instant::now());
        context.signals.defer();
        let end =
            run.execute_with(&mut Vec::from_iter(player.iter_mut().map(|player| player as &mut dyn life::View)))?;

        let frame = run.simulation().snapshot();
        let last = frame.generation();
        match end {
            _ if context.was_interrupted() && self.play => {}
            _ if context.was_interrupted() => context.note(format_args!("interrupted at generation {last}")),
            End::Stable { period, .. } => {
                context.note(format_args!("stable from generation {last}, with period {period}"))
            }
            End::NotStable => context.note(format_args!("not stable by generation {last}")),
            End::Loop { period, .. } => context.note(format_args!("the loop has period {period}")),
            _ => {}
        }
        let engine = run.simulation().describe_engine().unwrap_or_else(|| "none needed".to_owned());
        context.detail(format_args!("engine: {engine}\nthreads: {}", context.threads()));
        let seconds = began.elapsed().as_secs_f64();
        let (rate, cells) = (
            last.saturating_sub(&first).to_f64() / seconds,
            frame.board().map(|board| board.width().to_f64() * board.height().to_f64()),
        );
        let updates = cells.map(|cells| format!(", {} cell updates/s", amount(cells * rate))).unwrap_or_default();
        context.detail(format_args!("rate: {} generations/s{updates}, over {seconds:.3} s", amount(rate)));
        Ok(())
    }
}

fn is_stdin_piped() -> bool {
    #[cfg(unix)]
    return std::fs::metadata("/dev/stdin")
        .is_ok_and(|stdin| stdin.is_file() || std::os::unix::fs::FileTypeExt::is_fifo(&stdin.file_type()));
    #[cfg(not(unix))]
    !io::stdin().is_terminal()
}
