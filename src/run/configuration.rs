//! A pattern with its rule and its board settled.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use super::builder::RunBuilder;
use super::part::Part;
use super::rule::AskedRule;
use crate::board::{Board, Topology};
use crate::error::Result;
use crate::geometry::{Bounds, Coordinate, Window};
use crate::pattern::body::Body;
use crate::pattern::raster::Raster;
use crate::pattern::source::{OwnRule, Placement, Source};
use crate::pattern::{Paste, Pattern};
use crate::rule::{DEFAULT_RULE, is_rule_file, split_suffix};
use crate::simulation::Simulation;

/// A pattern whose rule has been found, which has only that rule's states, and which lies on its board. Every
/// change is checked as a start is, and gives another one.
///
/// ```
/// use life::{Flip, Paste, Run};
///
/// let glider = Run::builder().pattern_named("glider").rule("HighLife:T40,30").configuration()?;
/// let pair = glider.pasted(&glider.changed(|part| part.flip(Flip::X))?.at(10, 3)?, Paste::Or)?;
/// assert_eq!((pair.rule(), pair.pattern().population()), ("B36/S23:T40,30", 10.into()));
/// assert!(glider.at(100, 0).is_err());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Configuration {
    pattern: Pattern,
    board: Topology,
}

impl RunBuilder {
    /// The start, with its rule and its board.
    ///
    /// # Errors
    ///
    /// If a random start does not fit the memory budget, or as [`RunBuilder::simulation`].
    pub fn configuration(&self) -> Result<Configuration> {
        Ok(self.configure()?.0)
    }

    pub(super) fn configure(&self) -> Result<(Configuration, Simulation)> {
        let setup = self.setup()?;
        let (rule, board) = (setup.rule.clone(), setup.board);
        let simulation = self.simulation_in(setup)?;
        let mut pattern = simulation.start().expect("no step has been taken").clone();
        // A soup would be drawn again for every question about it.
        if let Some(soup) = pattern.soup() {
            let (cells, notes) = (Raster::copy(soup, &soup.area().into(), 2, &self.chosen_budget())?, pattern.notes);
            pattern = Pattern::new(Body::Raster(cells));
            pattern.notes = notes;
        }
        // A pattern that names no rule can still join one of any rule.
        let name = simulation.snapshot().scene.rule_and_board();
        let is_named = name != DEFAULT_RULE || self.rule.is_some() || pattern.rule().is_some();
        let folder = self.rule_file().and_then(Path::parent).or(pattern.source.folder.as_deref());
        let folder = folder.or(self.finder.first_folder());
        pattern.source = Source {
            rule: is_named.then_some((name, 0)),
            own_rule: Some(OwnRule(AssertUnwindSafe(Arc::clone(&rule)))),
            folder: folder.and_then(|folder| std::path::absolute(Path::new(".").join(folder)).ok()),
            ..Source::default()
        };
        pattern.placement = Placement::Stated;
        Ok((Configuration { pattern, board }, simulation))
    }

    fn rule_file(&self) -> Option<&Path> {
        let Some(AskedRule::Text(text)) = &self.rule else { return None };
        let (name, _) = split_suffix(text);
        Some(Path::new(name)).filter(|path| is_rule_file(name) && path.is_file())
    }
}

impl Configuration {
    /// The cells. As the start of a run they bring their rule and their board.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The rule and the board as a pattern file names them: `B3/S23:T30,20`.
    pub fn rule(&self) -> &str {
        self.pattern.rule().unwrap_or(DEFAULT_RULE)
    }

    /// Where the rule's file may lie, which a pattern file does not say.
    pub fn rule_folder(&self) -> Option<&Path> {
        self.pattern.source.folder.as_deref()
    }

    /// The whole board, or `None` if a side of it is infinite.
    pub fn board(&self) -> Option<Bounds> {
        (&self.board as &dyn Board).finite_area().map(|area| Window::from(area).into())
    }

    /// After what is done to a [`Part`], such as a flip or a crop.
    ///
    /// # Errors
    ///
    /// If the rule's lattice lacks a turn, or the result does not fit the board or the memory budget.
    pub fn changed(&self, change: impl FnOnce(Part) -> Part) -> Result<Self> {
        RunBuilder::default().part(change(Part::new(self.pattern.clone()))).configuration()
    }

    /// As [`Pattern::at`].
    ///
    /// # Errors
    ///
    /// If a cell would lie beyond the board's edge.
    pub fn at(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> Result<Self> {
        let pattern = self.pattern.at(x, y);
        pattern.check_lies_on(&self.board)?;
        Ok(self.with_cells(pattern))
    }

    /// Moved this many cells to the right and down.
    ///
    /// # Errors
    ///
    /// As [`Configuration::at`].
    pub fn shifted(&self, dx: impl Into<Coordinate>, dy: impl Into<Coordinate>) -> Result<Self> {
        let corner = self.pattern.bounds().map(|bounds| bounds.corner).unwrap_or_default();
        self.at(Coordinate(corner.x + dx.into().0), Coordinate(corner.y + dy.into().0))
    }

    /// As [`Pattern::pasted`]. The board is this one's.
    ///
    /// # Errors
    ///
    /// If `later` names another rule or does not lie on the board, or the result does not fit the memory budget.
    pub fn pasted(&self, later: &Self, mode: Paste) -> Result<Self> {
        let mut later = later.pattern.clone();
        later.placement = Placement::Chosen;
        RunBuilder::default().pattern(self.pattern.clone()).part(Part::new(later).paste(mode)).configuration()
    }

    /// Other cells that suit this rule and board.
    pub(super) fn with_cells(&self, mut pattern: Pattern) -> Self {
        (pattern.source, pattern.placement) = (self.pattern.source.clone(), Placement::Stated);
        Self { pattern, board: self.board }
    }
}
