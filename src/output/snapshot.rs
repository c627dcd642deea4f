//! One generation's cells as views and analysis see them, without a copy.

use super::scene::Scene;
use crate::budget::Budget;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point, Window};
use crate::pattern::body::Body;
use crate::pattern::cells::Cells;
use crate::pattern::source::OwnRule;
use crate::pattern::{Pattern, list_cells};
use crate::rule::{Rule, State};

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
    pub(crate) changes: Option<&'a Changes>,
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
    /// run has none, nor has one at which a run is cut short.
    pub fn changes(&self) -> Option<&Changes> {
        self.changes
    }

    /// The whole board, or `None` if a side of it is infinite.
    pub fn board(&self) -> Option<Bounds> {
        self.scene.board.finite_area().map(|board| Window::from(board).into())
    }

    /// The state of one cell.
    pub fn state(&self, cell: Point) -> State {
        let mut state = [0];
        self.cells.paint(&Window { corner: cell.into(), width: 1, height: 1 }, &mut state);
        state[0]
    }

    /// The states of all cells in `area`, row by row.
    ///
    /// # Errors
    ///
    /// If the area has more than 2^32 cells.
    pub fn states(&self, area: &Bounds) -> Result<Vec<State>> {
        let cells = |window: &Window| window.width.checked_mul(window.height).filter(|cells| *cells <= 1 << 32);
        let Some((cells, window)) = area.to_window().and_then(|window| Some((cells(&window)?, window))) else {
            return Err(Error::limit(format!("{}x{} cells are too many to list", area.width, area.height)));
        };
        let mut states = vec![0; cells as usize];
        self.cells.paint(&window, &mut states);
        Ok(states)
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
    /// generation, the rule and the board's suffix.
    ///
    /// ```
    /// let simulation = life::Run::builder().seed(1).rule("HighLife").size(30, 20).simulation()?;
    /// assert_eq!(simulation.snapshot().to_pattern().rule(), Some("B36/S23:P30,20"));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn to_pattern(&self) -> Pattern {
        let mut pattern = self.copy(&Budget::unlimited()).expect("the system has memory for the cells");
        pattern.source.rule = Some((self.scene.rule_and_board(), 0));
        pattern.source.own_rule = Some(OwnRule(std::panic::AssertUnwindSafe(self.scene.rule.clone())));
        pattern
    }

    /// The cells, the generation and the notes.
    pub(crate) fn copy(&self, budget: &Budget) -> Result<Pattern> {
        let mut pattern = Pattern::new(Body::copy(self.cells, self.scene.rule.states(), budget)?);
        (pattern.generation, pattern.notes) = (self.generation.clone(), self.scene.notes.clone());
        Ok(pattern)
    }
}
