//! Options that several commands share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::Args;
use life::front_end::Apply;
use life::{
    Count, EngineKind, Marks, Pace, ReadAs, ReadOptions, RunBuilder, StopCondition, Symmetry, TableFormat, TableOutput,
    TopologyKind,
};

use super::values;

/// One rule.
#[derive(Args, Debug)]
#[command(next_help_heading = "The rule")]
pub(crate) struct RuleArgs {
    /// A rule such as B36/S23 or HighLife, or a .rule file [default: the pattern's, else B3/S23]
    #[arg(short, long, value_name = "R")]
    rule: Option<String>,

    #[command(flatten)]
    folders: RuleFolderArgs,
}

impl RuleArgs {
    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        self.folders.add_to(run).apply(&self.rule, RunBuilder::rule)
    }
}

/// Where rule files are.
#[derive(Args, Debug)]
pub(crate) struct RuleFolderArgs {
    /// Where rule files are looked up, after the pattern's folder and before $LIFE_RULE_DIR; repeatable
    #[arg(long, value_name = "DIR", value_parser = values::folder())]
    rule_dir: Vec<PathBuf>,
}

impl RuleFolderArgs {
    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        run.apply(&self.rule_dir, RunBuilder::rule_folder).rule_folders_from_environment()
    }
}

/// How patterns are found and read.
#[derive(Args, Debug)]
pub(crate) struct ReadArgs {
    /// A character for each state, the dead one first, such as .# or 01, in a grid that is read and in txt
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    pub marks: Option<Marks>,

    /// Where patterns are found by name, after the built-in ones and before $LIFE_PATTERN_DIR; repeatable
    #[arg(long, value_name = "DIR", value_parser = values::folder())]
    pattern_dir: Vec<PathBuf>,
}

impl ReadArgs {
    pub fn to_options(&self) -> ReadOptions {
        ReadOptions::default()
            .apply(self.marks.clone(), ReadOptions::with_marks)
            .apply(&self.pattern_dir, ReadOptions::with_folder)
            .with_folders_from_environment()
    }
}

/// As [`ReadArgs`], with one `--read-as` for all patterns. It is for a command whose patterns have no options of their
/// own.
#[derive(Args, Debug)]
pub(crate) struct ReadAllArgs {
    /// What rows of numbers are
    #[arg(long, value_name = "F", value_parser = values::keyword::<ReadAs>())]
    read_as: Option<ReadAs>,

    #[command(flatten)]
    pub common: ReadArgs,
}

impl ReadAllArgs {
    pub fn to_options(&self) -> ReadOptions {
        self.common.to_options().apply(self.read_as, ReadOptions::with_format)
    }
}

/// One random start. The command that takes these must have a `pattern` argument, which excludes them.
#[derive(Args, Debug)]
#[command(next_help_heading = "The random start, when there is no pattern")]
pub(crate) struct SoupArgs {
    /// Seeds the random cells [default: a fresh seed, reported on stderr]
    #[arg(long, value_name = "N", value_parser = values::number)]
    seed: Option<u64>,

    /// Catagolue's soup for this text, in place of a seed; a census adds 0, 1 and so on to it
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["pattern", "density", "soup"])]
    hashsoup: Option<String>,

    /// Each cell's chance to live, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "D")]
    #[arg(value_parser = values::density, allow_negative_numbers = true, conflicts_with = "pattern")]
    density: Option<f64>,

    #[command(flatten)]
    area: SoupAreaArgs,
}

impl SoupArgs {
    /// Whether a random start would be drawn from a fresh seed.
    pub fn is_unseeded(&self) -> bool {
        self.seed.is_none() && self.hashsoup.is_none()
    }

    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        self.area
            .add_to(run)
            .apply(self.seed, RunBuilder::seed)
            .apply(&self.hashsoup, RunBuilder::hashsoup)
            .apply(self.density, RunBuilder::density)
    }
}

/// The form of a random start.
#[derive(Args, Debug)]
pub(crate) struct SoupAreaArgs {
    /// Randomise only this centred area [default: the whole board; if unbounded, 16x16 and its symmetric images]
    #[arg(long, value_name = "WxH", value_parser = values::size, conflicts_with = "pattern")]
    soup: Option<(u64, u64)>,

    /// One of Catagolue's symmetries: C1, C2_1, C4_4, D2_+1, D8_1 and so on
    #[arg(long, value_name = "S", conflicts_with = "pattern")]
    symmetry: Option<Symmetry>,
}

impl SoupAreaArgs {
    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        run.apply(self.soup, |run, (width, height)| run.soup_size(width, height))
            .apply(self.symmetry, RunBuilder::symmetry)
    }
}

/// One board. The command that takes these must have a `pattern` argument, which `--framed` needs.
#[derive(Args, Debug)]
#[command(next_help_heading = "The board")]
pub(crate) struct BoardArgs {
    /// Columns of the board [default: unbounded for a pattern, 100 for a random start]
    #[arg(long, value_name = "W", value_parser = values::side)]
    width: Option<u64>,

    /// Rows of the board [default: the width]
    #[arg(long, value_name = "H", value_parser = values::side)]
    height: Option<u64>,

    /// What lies beyond the edges [default: plane, with dead edges]
    #[arg(long, value_name = "T")]
    #[arg(value_parser = values::keyword::<TopologyKind>(), ignore_case = true)]
    topology: Option<TopologyKind>,

    /// Make the pattern's own rows and columns the board
    #[arg(long, requires = "pattern", conflicts_with_all = ["width", "height"])]
    framed: bool,
}

impl BoardArgs {
    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        run.apply(self.width, RunBuilder::width)
            .apply(self.height, RunBuilder::height)
            .apply(self.topology, RunBuilder::topology)
            .framed(self.framed)
    }
}

/// How far a run goes, and on which engine.
#[derive(Args, Debug)]
#[command(next_help_heading = "The run")]
pub(crate) struct ScheduleArgs {
    /// Generations to advance, or the limit of a search [default: 100, or 1e5 for a search]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    gens: Option<Count>,

    /// The first frame, in generations after the start [default: 0]
    #[arg(long, value_name = "N")]
    from: Option<Count>,

    /// Generations from frame to frame, or A..B for a step that grows; the last generation is always a frame [default: 1]
    #[arg(long, value_name = "K")]
    every: Option<Pace>,

    /// End at the first generation from which the pattern only repeats
    #[arg(long, value_name = "END", value_parser = ["stable"])]
    until: Option<String>,

    /// The engine, on which the result never depends
    #[arg(long, value_name = "E")]
    #[arg(value_parser = values::keyword::<EngineKind>(), ignore_case = true, default_value = "auto")]
    engine: EngineKind,
}

impl ScheduleArgs {
    /// Whether nothing says where the run ends.
    pub fn is_open(&self) -> bool {
        self.gens.is_none() && self.until.is_none()
    }

    pub fn add_to(&self, run: RunBuilder) -> RunBuilder {
        run.apply(&self.gens, RunBuilder::generations)
            .apply(&self.from, RunBuilder::starting_at)
            .apply(self.every.clone(), RunBuilder::every)
            .apply(&self.until, |run, _| run.until(StopCondition::Stable))
            .engine(self.engine)
    }
}

/// Where a table of results goes.
#[derive(Args, Debug)]
#[command(next_help_heading = "The outputs")]
pub(crate) struct TableArgs {
    /// A .csv or .jsonl file, or - for stdout [default: stdout]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// The format of stdout, and of a name that does not tell one [default: csv]
    #[arg(long, value_name = "F")]
    #[arg(value_parser = values::keyword::<TableFormat>(), ignore_case = true)]
    pub format: Option<TableFormat>,
}

impl TableArgs {
    /// Whether a person reads the table: stdout is a terminal, and nothing says where or how to write.
    pub fn is_for_reader(&self) -> bool {
        self.output.is_none() && self.format.is_none() && io::stdout().is_terminal()
    }

    pub fn path(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| "-".into())
    }

    pub fn open(&self) -> life::Result<TableOutput> {
        TableOutput::new(self.path(), self.format)
    }

    pub fn is_stdout(&self) -> bool {
        self.path().as_os_str() == "-"
    }
}
