//! One generation's cells as views and analysis see them, without a copy.

use crate::board::Board;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::pattern::cells::Cells;
use crate::pattern::run_list::RunList;
use crate::pattern::{Body, Notes, Pattern};
use crate::rule::{Rule, State};

/// The most cells that [`Snapshot::to_pattern`] lists; beyond that a tree is smaller.
const MOST_LISTED: u64 = 1 << 22;

/// What stays the same through a run.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// The rule's name, without the board.
    pub rule: String,
    pub board_suffix: Option<String>,
    pub board_width: Option<u64>,
    pub board_height: Option<u64>,
    /// The colour that the rule wishes for each of its states.
    pub colors: Vec<Option<[u8; 3]>>,
    /// Whether the states above 1 are stages of dying.
    pub decays: bool,
    pub notes: Notes,
}

impl Scene {
    pub fn new(board: &dyn Board, rule: &dyn Rule, notes: Notes) -> Self {
        Self {
            rule: rule.name(),
            board_suffix: board.suffix(),
            board_width: board.width(),
            board_height: board.height(),
            colors: (0..=State::MAX).take(rule.states()).map(|state| rule.color(state)).collect(),
            decays: rule.decays() || rule.totals().is_some(),
            notes,
        }
    }

    pub fn states(&self) -> usize {
        self.colors.len()
    }

    /// The rule and the board as a pattern file names them: `B3/S23:T30,20`.
    pub fn rule_and_board(&self) -> String {
        match &self.board_suffix {
            Some(suffix) => format!("{}:{suffix}", self.rule),
            None => self.rule.clone(),
        }
    }

    /// The whole board, if it is finite.
    pub fn board(&self) -> Option<Rect> {
        Some(Rect::centered(self.board_width? as i64, self.board_height? as i64))
    }
}

/// The cells of one generation, borrowed from the engine that holds them.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(crate) generation: &'a Count,
    pub(crate) cells: &'a dyn Cells,
    pub(crate) scene: &'a Scene,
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

    /// The whole board, or `None` if a side of it is endless.
    pub fn board(&self) -> Option<Bounds> {
        self.scene.board().map(|board| Window::from(board).into())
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

    /// A copy of the cells that outlives the simulation, and can start another.
    pub fn to_pattern(&self) -> Pattern {
        let body = match self.bounds().map(|bounds| bounds.to_window()) {
            None => Body::Runs(RunList::default()),
            Some(Some(window)) if self.population() <= MOST_LISTED.into() => {
                Body::Runs(RunList::copy(self.cells, &window))
            }
            Some(_) => Body::Tree(self.cells.tree(&Position::default())),
        };
        let mut pattern = Pattern::new(body);
        pattern.generation = self.generation.clone();
        pattern.notes = self.scene.notes.clone();
        pattern
    }
}
