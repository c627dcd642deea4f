//! What every command shares: messages, threads, memory and Ctrl-C.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use clap::Args;

use super::progress::Progress;
use super::{INTERRUPTED, values};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::{self, Loaded};
use crate::interrupt::Interrupt;
use crate::memory;
use crate::output_file;
use crate::simulation::Simulation;
use crate::sweep::Target;

/// The options that every command takes.
#[derive(Args, Debug)]
#[command(next_help_heading = "Everywhere", next_display_order = 900)]
pub(super) struct GlobalArgs {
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

/// The means that a command works with.
pub(super) struct Context {
    args: GlobalArgs,
    interrupt: OnceLock<Interrupt>,
}

impl Context {
    pub fn new(args: GlobalArgs) -> Result<Self> {
        #[cfg(target_os = "linux")]
        super::termination::tidy_up_first();
        if let Some(threads) = args.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
            pool.map_err(|error| Error::limit(format!("cannot start {threads} threads ({error}); lower --threads")))?;
        }
        Ok(Self { args, interrupt: OnceLock::new() })
    }

    pub fn threads(&self) -> usize {
        self.args.threads.unwrap_or_else(crate::threads::default_count)
    }

    pub fn memory(&self) -> u64 {
        self.args.memory.unwrap_or_else(memory::default_limit)
    }

    /// The flag that Ctrl-C raises. Until the first call Ctrl-C ends the program, as it should while
    /// input is still being read.
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.get_or_init(catch_ctrl_c).clone()
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupt.get().is_some_and(Interrupt::is_raised)
    }

    /// Gives a simulation the threads, the memory and Ctrl-C.
    pub fn equip(&self, simulation: Simulation) -> Simulation {
        simulation.with_threads(self.threads()).with_memory(self.memory()).with_interrupt(self.interrupt())
    }

    /// Reads the argument of `--pattern`, and passes on the reader's warnings.
    pub fn load(&self, pattern: &str) -> Result<Loaded> {
        if pattern == "-" && io::stdin().is_terminal() {
            self.note("reading a pattern from stdin; end it with Ctrl-D");
        }
        let source = format::load(pattern)?;
        source.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(source)
    }

    /// A bar for `total` of some `unit`, such as "soups". It shows only on a terminal.
    pub fn progress(&self, total: impl Into<Count>, unit: &'static str) -> Progress {
        if self.args.quiet || !io::stderr().is_terminal() {
            return Progress::hidden();
        }
        Progress::new(total.into().to_f64(), unit)
    }

    /// A bar for work that streams rows to `target`, unless they would run through it on the terminal.
    pub fn progress_beside(&self, target: &Target, total: u64, unit: &'static str) -> Progress {
        if target.is_stdout() && io::stdout().is_terminal() { Progress::hidden() } else { self.progress(total, unit) }
    }

    /// Tells the user something, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.args.quiet {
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
            say(message);
        }
    }
}

fn catch_ctrl_c() -> Interrupt {
    let interrupt = Interrupt::new();
    let flag = interrupt.clone();
    // Where no handler can be set, Ctrl-C simply keeps ending the program.
    _ = ctrlc::set_handler(move || {
        if flag.is_raised() {
            output_file::abandon_all();
            std::process::exit(INTERRUPTED.into());
        }
        flag.raise();
    });
    interrupt
}

/// Writes a line to stderr. Names from files cannot steer the terminal, and a closed stderr is no error.
pub(super) fn say(message: impl Display) {
    let mut line = String::new();
    for character in message.to_string().chars() {
        if character.is_control() && character != '\n' {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    _ = io::stderr().write_all(line.as_bytes());
}
