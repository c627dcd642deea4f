//! Reading rows of fields as coordinates: a cell's x and y, and perhaps its state.

use super::labels::Role;
use super::matrix::several_boards;
use super::sheet::{Field, Row, Rows};
use super::sizes::Sizes;
use super::verdict::Reading;
use crate::base::geometry::{Point, Rect};
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::common::options::ReadAs;
use crate::pattern::store::{CellRun, RunList};
use crate::rule::State;

/// The columns of rows that nothing names.
pub(super) fn usual_roles(width: usize) -> &'static [Role] {
    if width == 3 { &[Role::X, Role::Y, Role::State] } else { &[Role::X, Role::Y] }
}

/// The cells of a list, in reading order.
pub(super) struct CellList {
    /// Each cell with its line. A state of 0 is kept, since it counts as a row of the list.
    cells: Buffer<(CellRun, usize)>,
    first_line: usize,
    /// How many rows name a cell that another row has named.
    repeats: usize,
    /// The line of the first such row.
    first_repeat: Option<usize>,
    area: Rect,
}

impl CellList {
    pub fn new(rows: Rows<'_>, roles: &[Role]) -> Result<Self> {
        let mut cells = Buffer::new(&Budget::process());
        let mut generation = None;
        for row in rows.iter() {
            cells.push((cell(row, roles, &mut generation).map_err(|error| error.at_line(row.line))?, row.line))?;
        }
        let first_line = cells.first().ok_or_else(|| Error::input("there are no rows of x and y"))?.1;
        cells.sort_unstable_by_key(|(cell, line)| (cell.y, cell.x, *line));
        let repeated = || cells.windows(2).filter(|pair| (pair[0].0.x, pair[0].0.y) == (pair[1].0.x, pair[1].0.y));
        if let Some(pair) = repeated().find(|pair| pair[0].0.state != pair[1].0.state) {
            return Err(Error::input("this cell is listed twice, in two states").at_line(pair[1].1));
        }
        let (repeats, first_repeat) = (repeated().count(), repeated().map(|pair| pair[1].1).min());
        let areas = cells.iter().map(|(cell, _)| Rect::new(Point::new(cell.x, cell.y), 1, 1));
        let area = areas.reduce(|all, one| all.union(&one)).unwrap_or_default();
        Ok(Self { cells, first_line, repeats, first_repeat, area })
    }

    pub fn has_repeats(&self) -> bool {
        self.repeats > 0
    }

    /// Refuses a list that is likelier to be something else. A slip may repeat a cell, but a list of several
    /// generations or a narrow matrix repeats many.
    pub fn check_one_board(&self, has_gaps: bool) -> Result<()> {
        match self.first_repeat {
            Some(line) if has_gaps => Err(several_boards(line)),
            Some(line) if 4 * self.repeats > self.cells.len() => {
                Err(Error::input("this cell and many others are listed twice, so this is no list of one board's cells")
                    .at_line(line))
            }
            _ => Ok(()),
        }
    }

    /// Whether three columns with no names look like x, y and a state: they list only live cells, or all the cells of
    /// a rectangle, and each of them once.
    pub fn is_like_states(&self) -> bool {
        let is_whole = self.area.cells() == self.cells.len() as f64;
        self.cells.len() > 1 && !self.has_repeats() && (is_whole || self.cells.iter().all(|(cell, _)| cell.state != 0))
    }

    /// Whether a pair that follows the list may mark its end: two equal numbers from outside the range of the others.
    pub fn may_end_with(&self, row: Row<'_>) -> bool {
        let Some(first) = row.get(0).and_then(Field::number) else { return false };
        let is_below = first <= 0 && self.area.left.min(self.area.top) > first.max(-1);
        let is_nines = [99, 999, 9999].contains(&first) && self.area.right.max(self.area.bottom) < first / 2;
        (is_below || is_nines) && row.fields().all(|field| field == Field::Number(first))
    }

    /// Whether a first pair of `0,1` may be the names that pandas gives to two columns, since no cell is near it.
    pub fn may_begin_with_names(&self, row: Row<'_>) -> bool {
        row.fields().eq([0, 1].map(Field::Number)) && self.area.left.max(self.area.top - 1) > 2
    }

    pub fn into_reading(self, sizes: &Sizes, metadata: &Metadata) -> Result<Reading> {
        let mut metadata = metadata.clone();
        if let Some(board) = sizes.board_of_list(self.area, self.cells.len() as i64)? {
            metadata.extent = Some(Extent { width: board.width(), height: board.height() });
            metadata.corner = Some(board.corner().into());
        }
        let live = || self.cells.iter().filter(|(cell, _)| cell.state != 0);
        if let Some((cell, line)) = live().min_by_key(|(cell, line)| (State::MAX - cell.state, *line)) {
            metadata.source.note_state(cell.state, *line);
        }
        let runs = RunList::from_sorted(live().map(|(cell, _)| *cell), &Budget::process())?;
        let reading = Reading::new("a list of coordinates", self.first_line, runs, metadata);
        Ok(reading.chosen_by(ReadAs::Coordinates).last_resort_if(self.has_repeats()))
    }
}

fn cell(row: Row<'_>, roles: &[Role], generation: &mut Option<Field>) -> Result<CellRun> {
    if row.len() != roles.len() {
        let message = format!("this row has {} fields, but the cells of this list have {}", row.len(), roles.len());
        return Err(Error::input(message));
    }
    let mut cell = CellRun::cell(Point::default(), 1);
    for (field, role) in row.fields().zip(roles) {
        let number =
            || field.number().ok_or_else(|| Error::input("this row lacks a whole number for x, y or the state"));
        match role {
            Role::X => cell.x = number()?,
            Role::Y => cell.y = number()?,
            Role::State => {
                let state = number()?;
                cell.state =
                    state.try_into().map_err(|_| Error::input(format!("{state} is not a state from 0 to 255")))?;
            }
            Role::Generation if *generation.get_or_insert(field) != field => return Err(several_boards(row.line)),
            Role::Generation | Role::Other => {}
        }
    }
    Ok(cell)
}
