//! The public face of boards in arrays: what can be asked of them, and the checks of what is asked.

use std::fmt;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::cells::{ArrayCell, Codec};
use super::pass::{Pass, Setup, WORK_PER_THREAD};
use super::rules::{BoardRules, check_one_dimension};
use super::stops::{Stops, count_frames};
use crate::base::{Cause, Count, Error, Resources, Result};
use crate::engine::Job;
use crate::rule::Rule;
use crate::rule::chance::Chance;

/// Advances boards of one size that lie in an array, row after row and board after board.
///
/// Small boards share the lanes of a vector, and the boards are shared among the threads. Under
/// [chance](crate::RunBuilder::synchrony), the first board draws the same random numbers as a run with the same seed,
/// and every other board draws its own.
///
/// ```
/// let stepper = life::Run::builder().rule("HighLife").size(3, 3).array_stepper()?;
/// let (blinkers, mut next) = ([0_u8, 1, 0].repeat(6), [0; 18]);
/// stepper.step(&blinkers, &mut next, 1)?;
/// assert_eq!(next[9..], [0, 0, 0, 1, 1, 1, 0, 0, 0]);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
pub struct ArrayStepper(Setup);

impl ArrayStepper {
    pub(crate) fn new(job: Job) -> Result<Self> {
        let no_array = || Error::usage("only a finite board fits an array").because(Cause::NeedsFiniteBoard);
        let area = job.board.finite_area().ok_or_else(no_array)?;
        let width = area.width() as usize;
        let cells = width.saturating_mul(area.height() as usize);
        let kernel = job.kernel()?;
        Ok(Self(Setup { job, kernel, rules: None, generation: 0, width, cells, halo_copies: Arc::default() }))
    }

    /// The same stepper with other resources. A step fails soon after their interrupt is raised.
    pub fn with_resources(mut self, resources: Resources) -> Self {
        self.0.job.resources = resources;
        self
    }

    /// The same stepper with a rule for each board, in place of the one for all. Boards whose rules are clones of one
    /// `Arc` share its kernel, and small boards under B/S rules need none.
    ///
    /// ```
    /// let rules = [life::parse_rule("Rule 30")?, life::parse_rule("Rule 90")?];
    /// let stepper = life::Run::builder().size(3, 1).array_stepper()?.with_rules(&rules)?;
    /// let mut next = [0; 6];
    /// stepper.step(&[0_u8, 1, 0, 0, 1, 0], &mut next, 1)?;
    /// assert_eq!(next, [1, 1, 1, 1, 0, 1]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a rule breaks the terms of its trait or does not suit the chances, or the work is interrupted.
    pub fn with_rules(mut self, rules: &[Arc<dyn Rule>]) -> Result<Self> {
        self.0.rules = Some(Arc::new(BoardRules::new(&self.0.job, rules)?));
        Ok(self)
    }

    /// The same stepper for boards that are at this generation, and not at 0. That matters only under chance, where it
    /// makes many short steps equal one long one.
    pub fn at_generation(mut self, generation: impl Into<Count>) -> Self {
        self.0.generation = Chance::generation_number(&generation.into());
        self
    }

    /// The rule for all boards, or else each distinct one of the boards' own.
    pub fn rules(&self) -> impl Iterator<Item = &dyn Rule> {
        let own = self.0.rules.iter().flat_map(|rules| &rules.distinct).map(|own| &*own.universe.rule);
        own.chain(self.0.rules.is_none().then_some(&*self.0.job.rule))
    }

    /// The rule of the board that has the cell with this index, such as that of a [`Cause::ForeignState`].
    ///
    /// # Panics
    ///
    /// If each board has its own rule, and the cell lies beyond the last of them.
    pub fn rule_at(&self, index: usize) -> &dyn Rule {
        self.0.rule_of(index / self.0.cells)
    }

    /// Whether a step of this many cells is over in about a millisecond at most, on the caller's thread alone.
    pub fn is_brief(&self, cells: usize, generations: &Count) -> bool {
        self.0.rules.is_none() && self.0.work(cells, generations) <= WORK_PER_THREAD
    }

    /// Checks that the rules have one dimension, as the elementary rules do, so that a row means something on its own.
    ///
    /// # Errors
    ///
    /// If a cell's next state depends on other rows.
    pub fn check_one_dimension(&self) -> Result<()> {
        self.rules().try_for_each(check_one_dimension)
    }

    /// How many frames [`ArrayStepper::evolve`] gives of each board.
    ///
    /// # Errors
    ///
    /// If `every` is 0.
    pub fn count_frames(generations: &Count, every: &Count) -> Result<Count> {
        count_frames(generations, every)
    }

    /// Checks that a result would fit the memory budget, so that a caller can ask before allocating it. It has this many
    /// `frames`, each of `bytes` for all boards together.
    ///
    /// # Errors
    ///
    /// If it would not.
    pub fn check_room(&self, frames: &Count, bytes: usize) -> Result<()> {
        self.0.job.budget().check(frames.to_f64() * bytes.max(1) as f64, "the resulting array")
    }

    /// Fills `next` with the boards of `now`, this many generations on.
    ///
    /// # Errors
    ///
    /// If the arrays do not hold the same number of whole boards, or not one for each rule; if a cell has a state that
    /// its rule lacks ([`Cause::ForeignState`]); if a board does not fit the memory budget; or if the work is interrupted.
    /// Some boards of `next` may then be filled.
    pub fn step<T: ArrayCell>(&self, now: &[T], next: &mut [T], generations: impl Into<Count>) -> Result<()> {
        self.fill(Codec::of::<T>(), cast_slice(now), cast_slice_mut(next), Stops::only_last(generations.into()))
    }

    /// Fills `frames` with the trajectory of each board in turn: its start, the generations that are a multiple of
    /// `every`, and the last of the `generations`.
    ///
    /// ```
    /// let stepper = life::Run::builder().rule("Rule 90").size(5, 1).array_stepper()?;
    /// let mut frames = [0.0; 15];
    /// stepper.evolve(&[0.0_f32, 0.0, 1.0, 0.0, 0.0], &mut frames, 2, 1)?;
    /// assert_eq!(frames[10..], [1.0, 0.0, 0.0, 0.0, 1.0]);
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`ArrayStepper::step`], or if `every` is 0. `frames` must be [so many](ArrayStepper::count_frames) times as long
    /// as `now`.
    pub fn evolve<T: ArrayCell>(
        &self,
        now: &[T],
        frames: &mut [T],
        generations: impl Into<Count>,
        every: impl Into<Count>,
    ) -> Result<()> {
        let stops = Stops::every(&every.into(), generations.into())?;
        self.fill(Codec::of::<T>(), cast_slice(now), cast_slice_mut(frames), stops)
    }

    fn fill(&self, codec: Codec, now: &[u8], frames: &mut [u8], stops: Stops) -> Result<()> {
        let given = now.len() / codec.size;
        let room = frames.len() / codec.size;
        let cells = self.0.cells;
        if !given.is_multiple_of(cells) {
            return Err(Error::usage(format!("{given} cells are no whole number of boards of {cells}")));
        }
        if given.checked_mul(stops.frames) != Some(room) {
            let frames = stops.frames;
            return Err(Error::usage(format!("the result must have {frames} times {given} cells, not {room}")));
        }
        let boards = given / cells;
        if let Some(rules) = self.0.rules.as_ref().map(|rules| rules.indexes.len()).filter(|rules| *rules != boards) {
            return Err(Error::usage(format!("each board needs one rule, but there are {rules} for {boards}")));
        }
        Pass { setup: &self.0, codec, stops }.run(now, frames)
    }
}

impl fmt::Debug for ArrayStepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules: Vec<_> = self.rules().collect();
        let board = self.0.job.board.suffix();
        f.debug_struct("ArrayStepper").field("rules", &rules).field("board", &board).finish_non_exhaustive()
    }
}
