//! Options that several commands share.

use std::path::PathBuf;

use clap::Args;
use rand::TryRng;
use rand::rngs::SysRng;

use super::context::Context;
use super::values;
use crate::count::Count;
use crate::engine::EngineKind;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Loaded;
use crate::pattern::Symmetry;
use crate::schedule::Schedule;
use crate::setup::{Course, Goal, RuleChoice, RuleFinder, Shape, SoupOptions};
use crate::sweep::{TableFormat, Target};

pub(super) const USUAL_DENSITY: f64 = 0.5;
const USUAL_GENERATIONS: u64 = 100;
const USUAL_SEARCH: u64 = 100_000;

const ENGINES: [(&str, EngineKind); 5] = [
    ("auto", EngineKind::Auto),
    ("dense", EngineKind::Dense),
    ("sparse", EngineKind::Sparse),
    ("hashlife", EngineKind::HashLife),
    ("reference", EngineKind::Reference),
];

/// One rule.
#[derive(Args, Debug)]
#[command(next_help_heading = "The rule")]
pub(super) struct RuleArgs {
    /// A rule such as B36/S23 or HighLife, or a .rule file [default: the pattern's, else B3/S23]
    #[arg(short, long, value_name = "R")]
    pub rule: Option<String>,

    #[command(flatten)]
    pub folders: RuleFolderArgs,
}

impl RuleArgs {
    /// The rule asked for, else the pattern's, else Life.
    pub fn choose(&self, source: Option<&Loaded>) -> Result<RuleChoice> {
        self.folders.finder().choose(self.rule.as_deref(), source)
    }
}

/// Where rule files are.
#[derive(Args, Debug)]
pub(super) struct RuleFolderArgs {
    /// Where .rule files are looked up, after the pattern's folder and before $LIFE_RULE_DIR; repeatable
    #[arg(long, value_name = "DIR", value_parser = values::folder())]
    rule_dir: Vec<PathBuf>,
}

impl RuleFolderArgs {
    pub fn finder(&self) -> RuleFinder {
        let listed = std::env::var_os("LIFE_RULE_DIR").unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
        RuleFinder::new(self.rule_dir.iter().cloned().chain(listed).collect())
    }
}

/// One random start. The command that takes these must have a `pattern` argument, which excludes them.
#[derive(Args, Debug)]
#[command(next_help_heading = "The random start, when there is no pattern")]
pub(super) struct SoupArgs {
    /// Seeds the random cells [default: a fresh seed, reported on stderr]
    #[arg(long, value_name = "N", value_parser = values::number)]
    pub seed: Option<u64>,

    /// Each cell's chance to live, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "D", value_parser = values::density, allow_negative_numbers = true, conflicts_with = "pattern")]
    density: Option<f64>,

    #[command(flatten)]
    area: SoupAreaArgs,
}

impl SoupArgs {
    pub fn options(&self) -> SoupOptions {
        self.area.options(self.density.unwrap_or(USUAL_DENSITY))
    }

    /// The seed given, or a fresh one, of which the user is told.
    pub fn seed(&self, context: &Context) -> Result<u64> {
        self.seed.map_or_else(|| fresh_seed(context), Ok)
    }
}

/// The form of a random start.
#[derive(Args, Debug)]
pub(super) struct SoupAreaArgs {
    /// Randomise only this centred area [default: the whole board; if unbounded, 16x16 and its symmetric images]
    #[arg(long, value_name = "WxH", value_parser = values::size, conflicts_with = "pattern")]
    soup: Option<(u64, u64)>,

    /// One of Catagolue's symmetries: C1, C2_1, C4_4, D2_+1, D8_1 and so on
    #[arg(long, value_name = "S", conflicts_with = "pattern")]
    symmetry: Option<Symmetry>,
}

impl SoupAreaArgs {
    pub fn options(&self, density: f64) -> SoupOptions {
        SoupOptions { density, size: self.soup, symmetry: self.symmetry }
    }
}

/// Draws a seed and reports it. It is below 2^53, so that it survives JSON readers and spreadsheets.
pub(super) fn fresh_seed(context: &Context) -> Result<u64> {
    let failed = |error| Error::new(ErrorKind::Io, format!("cannot draw a seed ({error}); give one with --seed"));
    let seed = SysRng.try_next_u64().map_err(failed)? >> 11;
    context.note(format_args!("random start with --seed {seed}"));
    Ok(seed)
}

/// The board, but for its width, of which a sweep takes many.
#[derive(Args, Debug)]
pub(super) struct ShapeArgs {
    /// Rows of the board [default: the width]
    #[arg(long, value_name = "H", value_parser = values::side)]
    pub height: Option<u64>,

    /// What lies beyond the edges [default: plane, with dead edges]
    #[arg(long, value_name = "T", value_parser = values::one_of(&Shape::NAMES), ignore_case = true)]
    pub topology: Option<Shape>,
}

/// How far a run goes, and on which engine.
#[derive(Args, Debug)]
#[command(next_help_heading = "The run")]
pub(super) struct CourseArgs {
    /// Generations to advance, or the limit of a search [default: 100, or 1e5 for a search]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    gens: Option<Count>,

    /// The first frame, in generations after the start [default: 0]
    #[arg(long, value_name = "N")]
    from: Option<Count>,

    /// Generations from frame to frame; the last generation is always a frame [default: 1]
    #[arg(long, value_name = "K", value_parser = values::positive)]
    every: Option<Count>,

    /// End at the first generation from which the pattern only repeats
    #[arg(long, value_name = "END", value_parser = ["stable"])]
    until: Option<String>,

    /// The engine, on which the result never depends
    #[arg(long, value_name = "E", value_parser = values::one_of(&ENGINES), ignore_case = true, default_value = "auto")]
    pub engine: EngineKind,
}

impl CourseArgs {
    /// `one_cycle` is `--loop`, which only `run` has.
    pub fn course(&self, one_cycle: bool) -> Result<Course> {
        let (goal, usual) = match self.until {
            Some(_) => (Goal::Stability, USUAL_SEARCH),
            None if one_cycle => (Goal::Cycle, USUAL_SEARCH),
            None => (Goal::Generation, USUAL_GENERATIONS),
        };
        let generations = self.gens.clone().unwrap_or(usual.into());
        let from = self.from.clone().unwrap_or_default();
        if from > generations {
            return Err(Error::usage(format!(
                "--from {from} lies beyond the {generations} generations of the run; raise --gens"
            )));
        }
        let schedule = Schedule::new(generations).starting_at(from).every(self.every.clone().unwrap_or_default());
        Ok(Course { schedule, goal })
    }
}

/// Where a table of results goes.
#[derive(Args, Debug)]
#[command(next_help_heading = "The outputs")]
pub(super) struct TableArgs {
    /// A .csv or .jsonl file, or - for stdout [default: stdout]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// The format of stdout, and of a name that does not tell one [default: csv]
    #[arg(long, value_name = "F", value_parser = values::one_of(&TableFormat::NAMES), ignore_case = true)]
    format: Option<TableFormat>,
}

impl TableArgs {
    /// Whether the user has said neither where nor how to write.
    pub fn is_open(&self) -> bool {
        self.output.is_none() && self.format.is_none()
    }

    pub fn target(&self, is_shard: bool) -> Result<Target> {
        Target::new(self.output.as_deref(), self.format, is_shard)
    }
}
