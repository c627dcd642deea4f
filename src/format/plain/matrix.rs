//! Reading rows of fields as a matrix, in which each field is a cell's state.

use super::sheet::{Field, Rows};
use super::sizes::Sizes;
use super::verdict::Reading;
use crate::base::geometry::Point;
use crate::base::{Budget, Cause, Error, Keyword, Result};
use crate::format::common::marks::{Marks, is_usually_dead};
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::common::options::ReadAs;
use crate::pattern::store::{CellRun, RunList};
use crate::rule::State;

/// How the rows of a matrix were written, as far as that bears on what they can mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Each row is a line, so an empty line may lie between two boards.
    Lines,
    /// Brackets or a shape say where each row and the whole matrix end.
    Nested,
    /// There is one list, with no rows in it.
    Flat,
}

/// The readings of a matrix. There are two if its only numbers are 0 and 255, which is how programs that draw write a
/// live cell, but is also a state of the largest rules.
pub(super) fn read(rows: Rows<'_>, layout: Layout, sizes: &Sizes, metadata: &Metadata) -> Result<Vec<Reading>> {
    // Where dead cells are written out, empty fields can only be what a spreadsheet put around the matrix.
    let is_dead =
        |field| matches!(field, Field::Number(0)) || matches!(field, Field::Mark(mark) if is_usually_dead(mark));
    let has_written_dead = rows.iter().any(|row| row.fields().any(is_dead));
    let rows = if has_written_dead { rows.without_padding() } else { rows };
    let first_line = rows.first().map_or(1, |row| row.line);
    let is_chosen = metadata.options.format.is_some();

    let Extent { width, height } = extent(rows)?;
    if layout == Layout::Lines && !is_chosen {
        check_one_board(rows)?;
    }
    let flattened_width = sizes.width_of_flattened(width).filter(|_| height == 1);
    let drawn = flattened_width.map_or(Extent { width, height }, |side| Extent { width: side, height: width / side });

    let given = metadata.options.marks.as_ref().filter(|marks| has_only(rows, marks));
    let mut cells = FieldReader { given, has_written_dead, live_mark: None };
    let mut metadata = metadata.clone();
    let mut runs = RunList::new(&Budget::process());
    let mut population = 0;
    let mut index = 0;
    for row in rows.iter() {
        for field in row.fields() {
            let state = cells.state(field).map_err(|error| error.at_line(row.line))?;
            if state != 0 {
                metadata.source.note_state(state, row.line);
                runs.push(CellRun::cell(Point::new(index % drawn.width, index / drawn.width), state))?;
                population += 1;
            }
            index += 1;
        }
    }

    let could_be_square = width >= 9 && width.isqrt().pow(2) == width && population < width;
    let is_doubtful_row = layout == Layout::Flat || layout == Layout::Lines && could_be_square && sizes.is_empty();
    if drawn.height == 1 && is_doubtful_row && !is_chosen {
        let message =
            format!("these {width} cells could be one row, or a whole board; give each row a line or brackets");
        let cause = Cause::NumbersMayBeCells { format: ReadAs::Matrix.name() };
        return Err(Error::input(message).because(cause).at_line(first_line));
    }
    let board = sizes.board(drawn, population, Some(width as usize))?;
    metadata.set_board(board.width, board.height);

    let reading = |runs, metadata| Reading::new("a matrix", first_line, runs, metadata).chosen_by(ReadAs::Matrix);
    let mut readings = Vec::new();
    if runs.highest_state() == State::MAX && runs.iter().all(|run| run.state == State::MAX) {
        let live = RunList::from_sorted(runs.iter().map(|run| CellRun { state: 1, ..run }), &Budget::process())?;
        let mut metadata = metadata.clone();
        metadata.source.states.clear();
        readings.push(reading(live, metadata).last_resort_if(true));
    }
    readings.push(reading(runs, metadata));
    Ok(readings)
}

/// Whether every number is 0 or one and the same of 1 and 255.
pub(super) fn is_binary(rows: Rows<'_>) -> bool {
    let has_only = |alive| rows.iter().all(|row| row.fields().filter_map(Field::number).all(|n| n == 0 || n == alive));
    has_only(1) || has_only(State::MAX.into())
}

/// Refuses rows of several lengths.
fn extent(rows: Rows<'_>) -> Result<Extent> {
    let width = rows.width();
    if let Some(row) = rows.iter().find(|row| row.len() != width) {
        let message = format!("this row has {} cells, but the first has {width}; give each the same number", row.len());
        return Err(Error::input(message).at_line(row.line));
    }
    if width == 0 {
        return Err(Error::input("the matrix has no cells"));
    }
    Ok(Extent { width: width as i64, height: rows.iter().count() as i64 })
}

/// Refuses rows that other lines divide into boards of one height. Blocks of one row are only double spacing.
fn check_one_board(rows: Rows<'_>) -> Result<()> {
    let mut blocks = rows.blocks();
    match (blocks.next(), blocks.next()) {
        (Some(first), Some(second)) if first.height == second.height && first.height > 1 => {
            let cause = Cause::NumbersMayBeCells { format: ReadAs::Matrix.name() };
            Err(several_boards(second.line).because(cause))
        }
        _ => Ok(()),
    }
}

pub(super) fn several_boards(line: usize) -> Error {
    Error::input("another board or generation seems to begin here; keep one in the file").at_line(line)
}

/// The character of a field that has just one.
fn character(field: Field) -> Option<char> {
    match field {
        Field::Mark(mark) => Some(mark),
        Field::Number(number) => char::from_digit(number.try_into().ok()?, 10),
        Field::Empty => None,
    }
}

fn has_only(rows: Rows<'_>, marks: &Marks) -> bool {
    let is_marked = |field| field == Field::Empty || character(field).and_then(|mark| marks.state_of(mark)).is_some();
    rows.iter().all(|row| row.fields().all(is_marked))
}

/// Gives each field its state, and sees to it that dead and live cells are each written in one way.
struct FieldReader<'a> {
    /// The user's marks, if every field is one of them.
    given: Option<&'a Marks>,
    has_written_dead: bool,
    /// How the first cell that is not dead was written, if that was as a mark, or else `'1'`.
    live_mark: Option<char>,
}

impl FieldReader<'_> {
    fn state(&mut self, field: Field) -> Result<State> {
        if let Some(marks) = self.given {
            return Ok(character(field).and_then(|mark| marks.state_of(mark)).unwrap_or(0));
        }
        let (mark, state) = match field {
            Field::Number(0) => return Ok(0),
            Field::Mark(mark) if is_usually_dead(mark) => return Ok(0),
            Field::Empty if self.has_written_dead => {
                return Err(Error::input("a field of this row is empty, though other dead cells are written out"));
            }
            Field::Empty => return Ok(0),
            Field::Mark(mark) => (mark, 1),
            Field::Number(number) => (
                '1',
                State::try_from(number).map_err(|_| Error::input(format!("{number} is not a state from 0 to 255")))?,
            ),
        };
        match *self.live_mark.get_or_insert(mark) {
            first if first == mark => Ok(state),
            first => Err(two_live_marks(first, mark)),
        }
    }
}

pub(super) fn two_live_marks(first: char, second: char) -> Error {
    Error::input(format!("both {first:?} and {second:?} could mark a live cell")).because(Cause::AmbiguousMarks)
}
