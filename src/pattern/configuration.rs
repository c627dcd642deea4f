//! Cells with their rule, their board and their generation, all resolved.

use std::sync::Arc;

use super::Pattern;
use super::carried_rule::carry_rule;
use super::edit::{Editor, Paste};
use super::source::{Placement, Source};
use super::store::{Body, Raster};
use super::universe::Universe;
use crate::base::files::InputFile;
use crate::base::geometry::{Bounds, Coordinate};
use crate::base::{Budget, Result};
use crate::board::Board;
use crate::rule::Rule;

/// A pattern with its rule and its board. It has only that rule's states, and lies on that board.
///
/// Runs, identities, censuses and sweeps all start from one. [`RunBuilder::configuration`](crate::RunBuilder) resolves
/// what a user types into it, and [`Configuration::new`] takes a board and a rule that are at hand. A configuration
/// never changes: each edit is checked as a start is, and gives another one.
///
/// ```
/// use life::{Flip, Paste, Run};
///
/// let glider = Run::builder().pattern_named("glider").rule("HighLife:T40,30").configuration()?;
/// let pair = glider.pasted(&glider.changed(|cells| cells.flip(Flip::X))?.at(10, 3)?, Paste::Or)?;
/// assert_eq!((pair.rule(), pair.pattern().population()), ("B36/S23:T40,30", 10.into()));
/// assert!(glider.at(100, 0).is_err());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Configuration {
    pattern: Pattern,
    universe: Universe,
    /// The files that it was resolved from, which the outputs of that same job must spare.
    inputs: Vec<InputFile>,
}

impl Configuration {
    /// These cells, where they lie, on this board and under this rule.
    ///
    /// # Errors
    ///
    /// If the pattern does not lie on the board (see [`Pattern::placed_on`]) or has a state that the rule lacks, or if
    /// the board or the rule breaks the terms of its trait.
    pub fn new(board: impl Board + 'static, rule: impl Rule + 'static, pattern: impl Into<Pattern>) -> Result<Self> {
        Self::in_universe(Universe::new(Arc::new(board), Arc::new(rule))?, pattern.into())
    }

    /// As [`Configuration::new`], for a rule and a board that are checked already.
    pub(crate) fn in_universe(universe: Universe, mut pattern: Pattern) -> Result<Self> {
        pattern.check_states(&*universe.rule)?;
        pattern.check_lies_on(&*universe.board)?;
        // What the file declared is settled now, and its warnings have been given.
        pattern.source = Source { folder: pattern.source.folder.take(), ..Source::default() };
        pattern.placement = Placement::Stated;
        pattern.universe = Some(universe.clone());
        carry_rule(&mut pattern, &*universe.rule);
        Ok(Self { pattern, universe, inputs: Vec::new() })
    }

    /// Marks the rule and the board as defaults that nobody asked for, so that the cells can still join a pattern of
    /// any rule.
    pub(crate) fn by_default(mut self) -> Self {
        self.pattern.universe = None;
        self
    }

    /// Draws a random start's cells once and keeps them. A soup is otherwise drawn anew for each question about it,
    /// which suits an engine that asks once, but not a program that keeps the configuration.
    pub(crate) fn with_soup_drawn(self, budget: &Budget) -> Result<Self> {
        let Some(soup) = self.pattern.soup() else { return Ok(self) };
        let body = Body::Raster(Raster::copy(soup, &soup.area().into(), 2, budget)?);
        Ok(Self { pattern: Pattern { body: body.into(), ..self.pattern }, ..self })
    }

    pub(crate) fn with_inputs(self, inputs: Vec<InputFile>) -> Self {
        Self { inputs, ..self }
    }

    pub(crate) fn inputs(&self) -> &[InputFile] {
        &self.inputs
    }

    /// The cells. As the start of a run, they bring their rule and their board.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The rule and the board as a pattern file names them: `B3/S23:T30,20`.
    pub fn rule(&self) -> &str {
        self.universe.name()
    }

    /// The rule itself. A program that stores the configuration needs its name and its [files](Rule::files), from which
    /// [`Rules::with_files`](crate::Rules::with_files) makes it again.
    pub fn resolved_rule(&self) -> &Arc<dyn Rule> {
        &self.universe.rule
    }

    /// The whole board, or `None` if a side of it is infinite.
    pub fn board(&self) -> Option<Bounds> {
        self.universe.bounds()
    }

    pub(crate) fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The configuration after some edits, such as a flip or a crop. Cells that end up over an edge are centred.
    ///
    /// # Errors
    ///
    /// If the result does not fit the board, or as [`Editor::finish`].
    pub fn changed(&self, change: impl FnOnce(Editor) -> Editor) -> Result<Self> {
        let editor = Editor::new(self.pattern.clone(), self.universe.rule.lattice(), Budget::process());
        let edited = change(editor).finish()?.placed_on(&*self.universe.board)?;
        edited.check_states(&*self.universe.rule)?;
        Ok(self.with_cells(edited))
    }

    /// As [`Pattern::at`].
    ///
    /// # Errors
    ///
    /// If a cell would lie beyond the board's edge.
    pub fn at(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> Result<Self> {
        Ok(self.with_cells(self.pattern.at(x, y).placed_on(&*self.universe.board)?))
    }

    /// Moved this many cells to the right and down.
    ///
    /// # Errors
    ///
    /// As [`Configuration::at`].
    pub fn shifted(&self, dx: impl Into<Coordinate>, dy: impl Into<Coordinate>) -> Result<Self> {
        let corner = self.pattern.corner();
        self.at(Coordinate(corner.x + dx.into().0), Coordinate(corner.y + dy.into().0))
    }

    /// As [`Editor::paste`]. The rule and the board are this one's.
    ///
    /// # Errors
    ///
    /// If `later` names another rule or does not lie on the board, or the result does not fit the memory budget.
    pub fn pasted(&self, later: &Self, mode: Paste) -> Result<Self> {
        if let Some(other) = &later.pattern.universe {
            later.pattern.check_same_rule(&*other.rule, &*self.universe.rule)?;
        }
        later.pattern.check_lies_on(&*self.universe.board)?;
        self.changed(|cells| cells.paste(&later.pattern, mode))
    }

    /// The configuration with other cells. The caller must know that they suit this rule and board.
    pub(crate) fn with_cells(&self, mut pattern: Pattern) -> Self {
        pattern.source = self.pattern.source.clone();
        pattern.universe = self.pattern.universe.clone();
        carry_rule(&mut pattern, &*self.universe.rule);
        pattern.placement = Placement::Stated;
        Self { pattern, universe: self.universe.clone(), inputs: Vec::new() }
    }
}
