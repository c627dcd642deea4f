//! One generation's cells as views and analysis see them, without a copy.

use std::sync::Arc;

use crate::base::geometry::{Bounds, Point, Window};
use crate::base::text::quoted_if_needed;
use crate::base::{Budget, Count, Resources, Result};
use crate::pattern::source::Notes;
use crate::pattern::store::{Body, Cells};
use crate::pattern::{Pattern, Universe, list_cells};
use crate::rule::State;

/// What stays the same through a run.
#[derive(Clone)]
pub(crate) struct Scene {
    pub universe: Universe,
    pub notes: Arc<Notes>,
}

impl Scene {
    /// The pattern's name, or failing that the rule's.
    pub fn title(&self) -> String {
        self.notes.name.clone().unwrap_or_else(|| self.universe.rule.title())
    }

    /// The rule, the board, the seed or hashsoup and any chances, with which the run can be made again:
    /// `B3/S23:T30,20, seed 7`.
    pub fn description(&self) -> String {
        self.description_under(self.universe.rule.name())
    }

    /// As [`Scene::description`], with another name for the rule.
    pub fn description_under(&self, rule: String) -> String {
        let Self { universe, notes } = self;
        let board = universe.board.suffix().map(|suffix| format!(":{suffix}"));
        let seed = notes.seed.map(|seed| format!(", seed {seed}"));
        let hashsoup = notes.hashsoup.as_deref().map(|text| format!(", hashsoup {}", quoted_if_needed(text)));
        let chances = universe.chance.map(|chance| format!(", {chance}"));
        [Some(rule), board, seed, hashsoup, chances].into_iter().flatten().collect()
    }
}

/// How a generation differs from the one just before it. Any state but 0 counts as alive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The cells that were dead and are alive.
    pub births: Count,
    /// The cells that were alive and are dead.
    pub deaths: Count,
}

/// The cells of one generation, borrowed from the engine that holds them.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) generation: &'a Count,
    pub(crate) cells: &'a dyn Cells,
    pub(crate) scene: &'a Scene,
    pub(crate) resources: &'a Resources,
    pub(crate) changes: Option<&'a Changes>,
    /// The cells of the generation before, if there are `changes`.
    pub(crate) previous: Option<&'a dyn Cells>,
    /// The same frame of the other runs of a gallery.
    pub(crate) others: &'a [Snapshot<'a>],
}

impl Snapshot<'_> {
    /// The generation shown.
    pub fn generation(&self) -> &Count {
        self.generation
    }

    /// The number of cells in any state but 0.
    pub fn population(&self) -> Count {
        self.cells.population()
    }

    /// The smallest rectangle around those cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.cells.bounds()
    }

    /// The births and deaths, if a view [wants them](crate::View::wants_changes). The first generation of a
    /// run has none, nor has one between two frames at which a run is cut short.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes
    }

    /// The whole board, or `None` if a side of it is infinite.
    pub fn board(&self) -> Option<Bounds> {
        self.scene.universe.bounds()
    }

    /// The state of one cell.
    pub fn state(&self, cell: Point) -> State {
        let mut state = [0];
        self.cells.paint(&Window { corner: cell.into(), width: 1, height: 1 }, &mut state);
        state[0]
    }

    /// The cells in any state but 0, in reading order.
    ///
    /// ```
    /// use life::{Point, Run};
    ///
    /// let mut simulation = Run::builder().pattern("3o!".parse()?).simulation()?;
    /// simulation.advance(1)?;
    /// assert_eq!(simulation.snapshot().cells()?.next(), Some((Point::new(1, -1), 1)));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Pattern::cells`].
    pub fn cells(&self) -> Result<impl Iterator<Item = (Point, State)> + use<>> {
        list_cells(self.cells)
    }

    /// A copy of the cells that outlives the simulation, and can start another. It keeps the
    /// generation, the rule and the board.
    ///
    /// ```
    /// let simulation = life::Run::builder().seed(1).rule("HighLife").size(30, 20).simulation()?;
    /// assert_eq!(simulation.snapshot().to_pattern().rule(), Some("B36/S23:P30,20"));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn to_pattern(&self) -> Pattern {
        let mut pattern = self.copy_within(&Budget::unlimited()).expect("the system has memory for the cells");
        pattern.universe = Some(self.scene.universe.clone());
        pattern
    }

    /// This snapshot, and then those of the other runs that share its picture.
    pub(crate) fn and_others(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.others)
    }

    /// A copy of the cells, the generation and the notes, which draws on the run's budget.
    pub(crate) fn copy(&self) -> Result<Pattern> {
        self.copy_within(self.resources.budget())
    }

    fn copy_within(&self, budget: &Budget) -> Result<Pattern> {
        let mut pattern = Pattern::new(Body::copy(self.cells, self.scene.universe.rule.states(), budget)?);
        pattern.generation = self.generation.clone();
        pattern.notes = self.scene.notes.clone();
        Ok(pattern)
    }
}
