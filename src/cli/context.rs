//! What every command shares: messages, progress, threads, memory and signals.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use clap::Args;
use life::{Budget, Error, ErrorKind, Notice, Pattern, Progress, ReadOptions, Resources, Run, RunBuilder, Table};

use crate::args::values;
use crate::terminal::advice::with_advice;
use crate::terminal::messages::say;
use crate::terminal::progress::Bar;
use crate::terminal::signals::Signals;

/// `--threads` is held to this. More threads would only take time to start, and then wait for each other.
const MAX_THREADS_PER_CORE: usize = 4;

/// If the work has not ended this long after a signal, the user is told why.
const PATIENCE: Duration = Duration::from_millis(500);

/// The options that every command takes.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Everywhere", next_display_order = 900)]
pub(crate) struct GlobalArgs {
    /// Print nothing on stderr but errors
    #[arg(short, long, global = true, overrides_with = "verbose")]
    pub quiet: bool,

    /// Also report the engine, instruction set, threads and rate
    #[arg(short, long, global = true, overrides_with = "quiet")]
    pub verbose: bool,

    /// Threads to work on [default: the cores available]
    #[arg(long, global = true, value_name = "N", value_parser = values::threads)]
    pub threads: Option<usize>,

    /// Memory to keep within, such as 500M or 8G [default: half of what the machine allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = values::bytes)]
    pub memory: Option<u64>,
}

/// What a command works with. Clones share the bar and the signals.
#[derive(Clone)]
pub(crate) struct Context {
    args: GlobalArgs,
    pub bar: Bar,
    pub signals: Signals,
}

impl Context {
    /// Does some work in the context that the options ask for, and returns the exit status.
    pub fn run(mut args: GlobalArgs, work: impl FnOnce(&Self) -> anyhow::Result<()>) -> anyhow::Result<u8> {
        args.threads = args.threads.map(|threads| threads.min(MAX_THREADS_PER_CORE * life::default_threads()));
        if let Some(bytes) = args.memory {
            Budget::process().set_limit(bytes);
        }
        life::fit_allocator_to_budget();
        // A console on Windows shows escape codes as text until it is asked to obey them, which this does.
        #[cfg(windows)]
        crossterm::ansi_support::supports_ansi();
        let bar = Bar::new(!args.quiet && io::stderr().is_terminal());
        let context = Self { args, bar, signals: Signals::default() };
        let listener = context.clone();
        context.signals.catch(move || listener.explain_delay());
        if let Some(threads) = context.args.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
            pool.map_err(|error| {
                Error::new(ErrorKind::Limit, format!("cannot start {threads} threads ({error}); lower --threads"))
            })?;
        }
        if context.args.memory.is_some_and(|bytes| bytes > Budget::process().limit()) {
            context.warn(format_args!("ulimit leaves room for only --memory {}M", Budget::process().limit() >> 20));
        }
        let outcome = work(&context);
        context.bar.clear();
        outcome.map(|()| context.signals.status())
    }

    /// Called at the first signal. The bar of the work that was stopped goes, and whatever takes long then gets its
    /// own.
    fn explain_delay(&self) {
        self.bar.clear();
        let context = self.clone();
        _ = thread::Builder::new().spawn(move || {
            thread::sleep(PATIENCE);
            context.note("finishing the outputs; a second signal aborts");
        });
    }

    pub fn threads(&self) -> usize {
        self.args.threads.unwrap_or_else(life::default_threads)
    }

    pub fn was_interrupted(&self) -> bool {
        self.signals.interrupt.is_raised()
    }

    /// The resources that tie the library to this context: its threads, its signals, its messages and its bar.
    pub fn resources(&self) -> Resources {
        let listener = self.clone();
        let resources = Resources::default()
            .with_threads(self.threads())
            .with_interrupt(self.signals.interrupt.clone())
            .on_notice(move |notice| listener.tell(notice));
        if !self.bar.is_shown() {
            return resources;
        }
        let listener = self.clone();
        resources.on_progress(move |progress| listener.show_progress(progress))
    }

    /// A builder with this context's resources, and nothing else set.
    pub fn builder(&self) -> RunBuilder {
        Run::builder().resources(self.resources())
    }

    /// Passes a notice of the library's on, with advice.
    pub fn tell(&self, notice: &Notice) {
        let message = with_advice(notice, notice.cause());
        if notice.is_warning() { self.warn(message) } else { self.note(message) }
    }

    /// Moves the bar.
    pub fn show_progress(&self, progress: &Progress) {
        self.bar.set(progress);
    }

    /// Opens a pattern, and tells the user if that means waiting for them.
    pub fn open(&self, name: &str, options: &ReadOptions) -> life::Result<Pattern> {
        self.explain_wait(name == "-");
        Pattern::open_with(name, options)
    }

    /// Completes a table that has no journal. After an interrupt it lacks rows, and so does not replace an older file.
    pub fn finish_table(&self, table: Table) -> life::Result<()> {
        if !self.was_interrupted() {
            return table.finish();
        }
        if let Some(path) = table.finish_early()? {
            self.note(format_args!("the older output is left as it was; the rows so far are in {}", path.display()));
        }
        Ok(())
    }

    /// Tells the user if a pattern is about to be read from their terminal, where the command would seem to hang.
    pub fn explain_wait(&self, reads_stdin: bool) {
        if reads_stdin && io::stdin().is_terminal() {
            let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            self.note(format_args!("reading a pattern from stdin; end it with {keys}"));
        }
    }

    /// Prepares for work that writes to stdout as it goes. On a terminal its lines would run through the bar, so the
    /// bar is hidden.
    pub fn stream_to_stdout(&self) {
        if io::stdout().is_terminal() {
            self.bar.hide();
        }
    }

    /// To be called by a run that prints its last frame, for the same reason.
    pub fn end_on_stdout(&self) {
        if io::stdout().is_terminal() {
            self.bar.hide_writing();
        }
    }

    /// Tells the user something, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.args.quiet {
            self.bar.clear();
            say(message);
        }
    }

    /// Tells the user that something may not be as meant, unless `--quiet`.
    pub fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Tells the user something only with `--verbose`.
    pub fn detail(&self, message: impl Display) {
        if self.args.verbose {
            self.note(message);
        }
    }
}
