//! The settings of a run.

use std::path::PathBuf;
use std::sync::Arc;

use super::board::BoardOptions;
use super::part::Part;
use super::rule::{AskedRule, RuleFinder};
use super::soup::SoupOptions;
use super::stop::StopCondition;
use crate::board::TopologyKind;
use crate::budget::Budget;
use crate::count::Count;
use crate::engine::EngineKind;
use crate::format::ReadOptions;
use crate::geometry::Point;
use crate::interrupt::Interrupt;
use crate::notice::{Listeners, Notice, Progress};
use crate::output::OutputOptions;
use crate::pattern::{Pattern, Symmetry};
use crate::rule::Rule;

/// Goes from a user's settings to a [`Run`](crate::Run), a [`Simulation`](crate::Simulation), an
/// [`Identity`](crate::Identity) or a [`Census`](crate::Census). What is not set follows from the rest.
///
/// | setting | default |
/// | --- | --- |
/// | the start | A random one from a fresh seed, in which half the cells live. |
/// | the rule | The pattern's, else Life. |
/// | the board | That of the rule's suffix, else the pattern's, else unbounded; 100x100 for a random start. |
/// | the generations | 100, or 100,000 as the limit of a search. |
///
/// ```
/// use life::{End, Run, StopCondition, TopologyKind};
///
/// let torus = Run::builder().size(32, 32).topology(TopologyKind::Torus);
/// let mut run = torus.seed(7).until(StopCondition::Stable).build()?;
/// assert!(matches!(run.execute()?, End::Stable { .. }));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct RunBuilder {
    /// With none, the start is random.
    pub(crate) parts: Vec<Part>,
    pub(crate) reading: ReadOptions,
    pub(crate) is_framed: bool,
    pub(crate) at: Option<Point>,
    pub(crate) seed: Option<u64>,
    pub(crate) hashsoup: Option<String>,
    pub(crate) soup: SoupOptions,
    pub(crate) samples: usize,
    pub(crate) rule: Option<AskedRule>,
    pub(crate) finder: RuleFinder,
    pub(crate) board: BoardOptions,
    pub(crate) generations: Option<Count>,
    pub(crate) from: Count,
    pub(crate) every: Count,
    pub(crate) stop: StopCondition,
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<usize>,
    pub(crate) budget: Option<Budget>,
    pub(crate) interrupt: Interrupt,
    pub(crate) outputs: Vec<PathBuf>,
    pub(crate) options: OutputOptions,
    pub(crate) listeners: Listeners,
}

impl RunBuilder {
    /// Starts from a pattern.
    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { parts: vec![Part::new(pattern)], ..self }
    }

    /// Starts from the pattern that [`Pattern::open`] finds. It is read after the outputs are checked.
    pub fn pattern_named(self, name: impl Into<String>) -> Self {
        Self { parts: vec![Part::named(name)], ..self }
    }

    /// Adds a pattern to the start. The rule, the board and the generation are the first one's.
    pub fn part(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// Says how patterns are found and read, where a [`Part`] does not.
    /// Objects are named after the patterns in its folders.
    pub fn read_options(self, reading: ReadOptions) -> Self {
        Self { reading, ..self }
    }

    /// Makes the first pattern's [frame](Pattern::frame) the board: a plane, unless a topology is set.
    pub fn framed(self, is_framed: bool) -> Self {
        Self { is_framed, ..self }
    }

    /// Puts the top left corner of the pattern's cells there.
    pub fn at(self, corner: Point) -> Self {
        Self { at: Some(corner), ..self }
    }

    /// Sets the seed of a random start.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Starts from [Catagolue's soup](crate::Soup::hashed) for this text, in place of a seed, and by default
    /// in unbounded space. A soup search adds 0, 1 and so on to the text.
    pub fn hashsoup(self, text: impl Into<String>) -> Self {
        Self { hashsoup: Some(text.into()), ..self }
    }

    /// Has a soup search keep this many [sample seeds](crate::CensusRow::sample_seeds) for each object.
    pub fn samples(self, samples: usize) -> Self {
        Self { samples, ..self }
    }

    /// Sets each cell's chance to live in a random start, from 0 to 1.
    pub fn density(self, density: f64) -> Self {
        Self { soup: SoupOptions { density, ..self.soup }, ..self }
    }

    /// Sets the size of a random start. The default is the whole board, or [`Symmetry::soup_size`].
    pub fn soup_size(self, width: u64, height: u64) -> Self {
        Self { soup: SoupOptions { size: Some((width, height)), ..self.soup }, ..self }
    }

    /// Makes a random start symmetric.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { soup: SoupOptions { symmetry: Some(symmetry), ..self.soup }, ..self }
    }

    /// Sets the rule by its notation, its name or the path of its file. A suffix such as `:T30,20` sets the board.
    pub fn rule(self, rule: impl Into<String>) -> Self {
        Self { rule: Some(AskedRule::Text(rule.into())), ..self }
    }

    /// Sets a rule of your own.
    pub fn own_rule(self, rule: impl Rule + 'static) -> Self {
        Self { rule: Some(AskedRule::Own(Arc::new(rule))), ..self }
    }

    /// Also looks for `.rule` files there, after the pattern's folder and those added before.
    pub fn rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.finder.add_folder(folder.into());
        self
    }

    /// Sets the board's columns, and its rows unless those are set.
    pub fn width(self, width: u64) -> Self {
        Self { board: BoardOptions { width: Some(width), ..self.board }, ..self }
    }

    /// Sets the board's rows, and its columns unless those are set.
    pub fn height(self, height: u64) -> Self {
        Self { board: BoardOptions { height: Some(height), ..self.board }, ..self }
    }

    /// Sets the board's columns and rows.
    pub fn size(self, width: u64, height: u64) -> Self {
        self.width(width).height(height)
    }

    /// Sets what lies beyond the edges. A board that is given a size is a plane by default.
    pub fn topology(self, kind: TopologyKind) -> Self {
        Self { board: BoardOptions { kind: Some(kind), ..self.board }, ..self }
    }

    /// Sets the generations to advance, or the limit of a search.
    pub fn generations(self, generations: impl Into<Count>) -> Self {
        Self { generations: Some(generations.into()), ..self }
    }

    /// Sets the first frame, in generations after the start.
    pub fn starting_at(self, from: impl Into<Count>) -> Self {
        Self { from: from.into(), ..self }
    }

    /// Sets the generations from frame to frame. The last generation is always a frame.
    pub fn every(self, every: impl Into<Count>) -> Self {
        Self { every: every.into(), ..self }
    }

    /// Sets what ends the run.
    pub fn until(self, stop: StopCondition) -> Self {
        Self { stop, ..self }
    }

    /// Chooses the engine.
    pub fn engine(self, engine: EngineKind) -> Self {
        Self { engine, ..self }
    }

    /// Limits the threads of the engine and of each output.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Sets the budget that the engine, searches and outputs draw on. Reading a pattern draws on [`Budget::process`].
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Ends the work soon after `interrupt` is raised, with what it has come to.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Adds an output, as [`Output::new`](crate::Output::new) takes it.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.push(path.into());
        self
    }

    /// Sets how the outputs are written.
    pub fn output_options(self, options: OutputOptions) -> Self {
        Self { options, ..self }
    }

    /// Calls `listener` with each warning and note. Without one they are dropped.
    pub fn on_notice(mut self, listener: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        self.listeners.notice = Some(Arc::new(listener));
        self
    }

    /// Calls `listener` as the work goes on, which may be very often.
    pub fn on_progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.listeners.progress = Some(Arc::new(listener));
        self
    }
}
