//! `life run`: one simulation, written to any number of outputs.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use life::front_end::Apply;
use life::{Cause, Coloring, Count, End, Format, OutputOptions, Result, Run, RunBuilder, StopCondition, View};

use crate::args::groups::{BoardArgs, ReadArgs, RuleArgs, ScheduleArgs, SoupArgs};
use crate::args::parts::PartArgs;
use crate::args::pictures::{PictureArgs, USED_BY_PLAYER};
use crate::args::values;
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
    // `parts` is declared last, so that the section with each pattern's own options comes last in the help. The display
    // order still puts the patterns themselves before these.
    #[command(flatten, next_display_order = 1)]
    reading: ReadArgs,

    #[command(flatten)]
    soup: SoupArgs,

    #[command(flatten)]
    rule: RuleArgs,

    /// Each cell's chance to take its next state in a generation, drawn from --seed; needs a finite board [default: 1]
    #[arg(long, value_name = "A", value_parser = values::density, allow_negative_numbers = true)]
    #[arg(help_heading = "The rule")]
    synchrony: Option<f64>,

    /// Each cell's chance to flip after a generation, drawn from --seed; needs a finite board [default: 0]
    #[arg(long, value_name = "P", value_parser = values::density, allow_negative_numbers = true)]
    #[arg(help_heading = "The rule")]
    noise: Option<f64>,

    #[command(flatten)]
    board: BoardArgs,

    #[command(flatten)]
    schedule: ScheduleArgs,

    /// Show exactly one period, from where the cycle starts, so that an animation has no seam
    #[arg(long = "loop", conflicts_with_all = ["until", "from"], help_heading = "The run")]
    is_loop: bool,

    #[arg(short, long, value_name = "PATH", help = output_help(), help_heading = "The outputs")]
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

    /// Seconds between checkpoints, which are written beside the first output that is a file; 0 for none [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds, help_heading = "The outputs")]
    checkpoint: Option<Duration>,

    /// Go on from the checkpoint of the same command, if there is one
    #[arg(long, requires = "output", help_heading = "The outputs")]
    resume: bool,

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
        let mut run = self.parts.add_to(context.builder()).read_options(self.reading.to_options());
        run = self.board.add_to(run);
        run = self.rule.add_to(run).apply(self.synchrony, RunBuilder::synchrony).apply(self.noise, RunBuilder::noise);
        run = self.soup.add_to(run);
        run = self.schedule.add_to(run);
        if self.plays_until_quit() {
            // There is no loop to look for then, since a cycle goes round by itself.
            run = run.generations(u64::MAX);
        } else if self.is_loop {
            run = run.until(StopCondition::Loop);
        }
        if self.play {
            run = with_player_notices(run, context);
        }
        self.add_outputs_to(run).apply(self.checkpoint, RunBuilder::checkpoint_every).resume(self.resume)
    }

    fn add_outputs_to(&self, run: RunBuilder) -> RunBuilder {
        let mut options = self
            .pictures
            .to_options()
            .with_changes(self.changes)
            .apply(self.reading.marks.clone(), OutputOptions::with_marks);
        if !self.output.is_empty() {
            return run
                .apply(&self.output, RunBuilder::output)
                .apply(self.format, RunBuilder::format)
                .output_options(options);
        }
        // With no output named, the final state goes to stdout.
        if self.play {
            // Colouring that state by its past would mean making the whole run before the player could start.
            options = options.with_coloring(Coloring::State);
        }
        let format = self.format.or(io::stdout().is_terminal().then_some(Format::TERMINAL));
        run.output("-").apply(format, RunBuilder::format).output_options(options)
    }

    /// Whether the run is played, and nothing but the user can end it.
    fn plays_until_quit(&self) -> bool {
        self.play && self.schedule.is_open() && self.output.is_empty()
    }

    /// Makes the run that `build` gives, and tells the user how it went.
    pub fn execute_by(&self, context: &Context, build: impl FnOnce(&RunBuilder) -> Result<Run>) -> Result<()> {
        let mut player = self.player(context)?;
        let has_stdout = self.output.is_empty() || self.output.iter().any(|path| path.as_os_str() == "-");
        if self.play || (has_stdout && self.format.is_some_and(Format::holds_every_frame)) {
            context.stream_to_stdout();
        } else if has_stdout {
            context.end_on_stdout();
        }
        context.explain_wait(self.parts.reads_stdin);
        if self.parts.is_empty() && self.soup.is_unseeded() && is_stdin_piped() {
            context.note("stdin is not read; add -p - to run the pattern in it");
        }

        let mut run = build(&self.builder(context))?;
        let first = run.simulation().snapshot().generation().clone();
        let began = Instant::now();
        context.signals.defer();
        let end = match &mut player {
            Some(player) => run.execute_with(&mut [player as &mut dyn View]),
            None => run.execute(),
        };
        if let Some(checkpoint) = run.checkpoint() {
            context.note(format_args!("the run's checkpoint is kept in {}", checkpoint.display()));
        }
        self.tell_end(end?, run.simulation().snapshot().generation(), context);
        tell_work(&run, &first, began.elapsed(), context);
        Ok(())
    }

    /// The player, if `--play` asks for one.
    fn player(&self, context: &Context) -> Result<Option<Player>> {
        if !self.play {
            return Ok(None);
        }
        if self.plays_until_quit() && self.pictures.shows_core() {
            return Err(misuse("--view core needs an end to look ahead to; give --gens or --until"));
        }
        Player::new(&self.pictures.to_options(), self.pictures.delay(), context.signals.interrupt.clone()).map(Some)
    }

    /// Says why the run ended at generation `last`, unless that is just the one that was asked for.
    fn tell_end(&self, end: End, last: &Count, context: &Context) {
        match end {
            // An interrupt is the usual way to leave the player.
            _ if context.was_interrupted() && self.play => {}
            _ if context.was_interrupted() => context.note(format_args!("interrupted at generation {last}")),
            End::Stable { period, .. } => {
                context.note(format_args!("stable from generation {last}, with period {period}"))
            }
            End::NotStable => context.note(format_args!("not stable by generation {last}")),
            End::Loop { period, .. } => context.note(format_args!("the loop has period {period}")),
            _ => {}
        }
    }
}

fn output_help() -> String {
    let extensions: Vec<_> = Format::all().map(Format::name).collect();
    format!(
        "A file to write, or - for stdout; repeatable. The extension picks the format: {}. %d or %04d in the name \
         writes a file for each frame [default: the final state on stdout]",
        extensions.join(", ")
    )
}

/// Passes the library's notices on, except a warning that no output uses a setting which the player does use.
fn with_player_notices(run: RunBuilder, context: &Context) -> RunBuilder {
    let context = context.clone();
    run.on_notice(move |notice| match notice.cause() {
        Some(Cause::SettingUnused { setting }) if USED_BY_PLAYER.contains(setting) => {}
        _ => context.tell(notice),
    })
}

/// Gives `--verbose` the engine and the rate of a run that went from generation `first` in this time.
fn tell_work(run: &Run, first: &Count, time: Duration, context: &Context) {
    let engine = run.simulation().describe_engine().unwrap_or_else(|| "none needed".to_owned());
    context.detail(format_args!("engine: {engine}\nthreads: {}", context.threads()));

    let last = run.simulation().snapshot();
    let seconds = time.as_secs_f64();
    let rate = last.generation().saturating_sub(first).to_f64() / seconds;
    let updates = match last.board() {
        Some(board) => format!(", {} cell updates/s", amount(board.width().to_f64() * board.height().to_f64() * rate)),
        None => String::new(),
    };
    context.detail(format_args!("rate: {} generations/s{updates}, over {seconds:.3} s", amount(rate)));
}

/// Whether stdin is a pipe or a file, and so may hold a pattern. The null device does not count.
fn is_stdin_piped() -> bool {
    #[cfg(unix)]
    return std::fs::metadata("/dev/stdin")
        .is_ok_and(|stdin| stdin.is_file() || std::os::unix::fs::FileTypeExt::is_fifo(&stdin.file_type()));
    #[cfg(windows)]
    winapi_util::file::typ(winapi_util::HandleRef::stdin()).is_ok_and(|stdin| stdin.is_disk() || stdin.is_pipe())
}
