//! Tables: lines of fields between delimiters, as spreadsheets and programs write them.
//!
//! Each delimiter is tried in turn. The first few rows of numbers may be sizes, so the cells are tried from each of
//! them on, as a matrix and as coordinates.

use super::coordinates::{CellList, usual_roles};
use super::labels::{self, Names};
use super::margins::{self, begins_comment, check_comment, has_word, is_sure_comment};
use super::matrix::{self, Layout, several_boards};
use super::sheet::{Field, Rows, Sheet};
use super::sizes::Sizes;
use super::splitter::{Delimiter, Splitter};
use super::verdict::{Attempts, Reading};
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::{Line, Lines};
use crate::format::common::marks::Marks;
use crate::format::common::metadata::Metadata;
use crate::format::common::options::ReadAs;

/// At most this many rows of numbers above the cells are tried as sizes.
const MOST_SIZE_ROWS: usize = 4;
/// The search for a first row gives up after this many lines of words.
const MOST_TITLES: usize = 1000;

pub(super) fn try_reading(lines: Lines<'_>, blank: &Metadata, attempts: &mut Attempts) {
    // Commas come after semicolons and tabs, beside which they are decimal signs. They also read a single column.
    let occurs = |delimiter: &Delimiter| match delimiter {
        Delimiter::Byte(byte @ (b';' | b'\t')) => lines.rest.as_bytes().contains(byte),
        _ => true,
    };
    let delimiters = [b';', b'\t', b','].map(Delimiter::Byte).into_iter().chain([Delimiter::Spaces, Delimiter::None]);
    for delimiter in delimiters.filter(occurs) {
        match Table::parse(lines.clone(), Splitter::new(delimiter), blank.options.marks.as_ref()) {
            Ok(Some(table)) => table.try_reading(blank, attempts),
            Ok(None) => {}
            Err(error) => attempts.add(1, Err(error)),
        }
        // Tabs are spaces too, but read as such they lose their empty fields.
        if attempts.has_two_state_reading() {
            return;
        }
    }
}

/// The lines of a text that are rows under one delimiter.
struct Table<'a> {
    lines: Lines<'a>,
    splitter: Splitter,
    sheet: Sheet,
    /// The lines after the last row.
    below: Lines<'a>,
    /// The last line between two rows that is neither a row nor a comment, and how many rows lie above it.
    interruption: Option<(Error, usize)>,
}

impl<'a> Table<'a> {
    /// `None` if the text has no rows with this delimiter.
    fn parse(all: Lines<'a>, mut splitter: Splitter, marks: Option<&Marks>) -> Result<Option<Self>> {
        let delimiter = splitter.delimiter;
        let mut sheet = Sheet::new();
        let mut lines = all.clone();
        let mut below = all.clone();
        let mut interruption = None;
        // The first line since the last row that is no row, and its first field that is no cell.
        let mut stray: Option<(Line<'a>, String)> = None;
        let mut titles = 0;
        let mut widest = 0;
        // Whether each column is one of remarks beside coordinates, in which any words may stand.
        let mut is_remarks: Vec<bool> = Vec::new();
        let mut has_cells = false;
        while let Some(line) = lines.next() {
            if line.text.is_empty() && !(splitter.delimiter == Delimiter::Byte(b'\t') && line.whole.contains('\t')) {
                continue;
            }
            let mut width = 0;
            let mut has_number = false;
            let mut is_filled = false;
            let mut unreadable = String::new();
            let is_row = splitter.split(line, |text| {
                let is_remark = is_remarks.get(width) == Some(&true);
                let Some(field) = (if is_remark { Some(Field::Empty) } else { delimiter.parse(text, marks) }) else {
                    unreadable = text.to_owned();
                    return Ok(false);
                };
                width += 1;
                has_number |= field.number().is_some();
                is_filled |= field != Field::Empty;
                sheet.push(field).map(|()| true)
            })?;
            // A spreadsheet's empty row is a row of dead cells only if no words have come since the cells began.
            if is_row && !is_filled && has_cells && stray.is_some() {
                sheet.drop_row()?;
                continue;
            }
            if is_row && (width > 1 || has_number) {
                has_cells |= is_filled;
                if let Some((line, field)) = stray.take().filter(|_| sheet.len() > 0) {
                    interruption = Some((no_row(line, &field), sheet.len()));
                    if sheet.len() > MOST_SIZE_ROWS {
                        sheet.drop_row()?;
                        break;
                    }
                }
                sheet.end_row(line.number)?;
                widest = widest.max(width);
                below = lines.clone();
                continue;
            }
            sheet.drop_row()?;
            if !has_cells {
                sheet = Sheet::new();
                is_remarks = labels::remark_columns(&splitter.fields(line));
            }
            if sheet.len() > 0 && check_comment(line).is_err() {
                stray.get_or_insert((line, line.text.to_owned()));
            } else if !(is_sure_comment(line.text) || begins_comment(line.text) && has_word(line.text)) {
                stray.get_or_insert((line, unreadable));
                titles += 1;
                if titles > MOST_TITLES {
                    break;
                }
            }
        }
        let has_rows = widest > 1 || widest == 1 && splitter.delimiter == Delimiter::Byte(b',');
        Ok(has_rows.then_some(Self { lines: all, splitter, sheet, below, interruption }))
    }

    fn try_reading(&self, blank: &Metadata, attempts: &mut Attempts) {
        let count = self.sheet.len();
        let mut first = 0;
        if let Some((error, rows_above)) = &self.interruption {
            attempts.add(count, Err(error.clone()));
            first = *rows_above;
        }
        // A spreadsheet's empty rows above the table are no sizes, and do not count among them.
        let filled = (0..count).filter(|index| self.sheet.row(*index).trimmed().len() > 0);
        let starts = filled.take(MOST_SIZE_ROWS + 1).skip(1);
        for start in [0].into_iter().chain(starts).filter(|start| *start >= first) {
            // Below the names of the axes, no row can be a size.
            if self.try_from(start, blank, attempts) == Heading::Axes {
                break;
            }
        }
    }

    /// Tries the readings whose cells begin with the row `start`.
    fn try_from(&self, start: usize, blank: &Metadata, attempts: &mut Attempts) -> Heading {
        let all = self.sheet.rows(start..self.sheet.len());
        let Some(first_row) = all.without_padding().first() else { return Heading::Other };
        // A number alone below wider rows is no row. It may be a setting, or mark the end.
        let is_alone = |index: &usize| {
            first_row.len() > 1 && self.splitter.delimiter != Delimiter::None && self.sheet.row(*index).len() == 1
        };
        let end = (start..self.sheet.len())
            .rev()
            .take(MOST_SIZE_ROWS)
            .take_while(is_alone)
            .last()
            .unwrap_or(self.sheet.len());
        let rows = self.sheet.rows(start..end);
        let filled = rows.without_padding();
        let first_alone = (end < self.sheet.len()).then(|| self.sheet.row(end).line);
        let below = match first_alone {
            Some(number) => self.lines.clone().starting_at(number),
            None => self.below.clone(),
        };
        let above = || self.lines.clone().take_while(|line| line.number < first_row.line);
        let mut metadata = blank.clone();
        let could_be_cells = |line| margins::could_be_numbers(line, first_row.line, first_row.len());
        let sizes = match margins::explain(above().chain(below), first_row.line, could_be_cells, &mut metadata) {
            Ok(sizes) => sizes,
            Err(error) => {
                attempts.add(filled.count_of_width(first_row.len()), Err(error));
                return Heading::Other;
            }
        };

        // Only a row above the cells that has their length could have been one of them.
        let like_cells = self.sheet.rows(0..start).without_padding().iter().rfind(|row| row.len() == first_row.len());
        let heading = above().filter(|line| line.text.contains(char::is_alphanumeric)).last();
        let body = TableBody {
            rows,
            names: heading.filter(|line| line.text.contains(char::is_alphabetic)).map(|line| self.names(line)),
            is_xlife: above().any(|line| ["#R", "#A"].contains(&line.text)),
            has_coordinates: self.splitter.delimiter != Delimiter::None,
            size_row: like_cells.map(|row| row.line),
            sizes,
            metadata,
        };
        body.try_reading(attempts)
    }

    fn names(&self, line: Line<'a>) -> Names {
        let unmarked = line.text.trim_start_matches(['#', '%', '/', '!']).trim_start();
        let is_comment = unmarked.len() < line.text.len();
        let line = if is_comment { Line { text: unmarked, whole: unmarked, ..line } } else { line };
        let is_delimited = matches!(self.splitter.delimiter, Delimiter::Byte(_)) && !is_comment;
        Names { line: line.number, names: self.splitter.another().fields(line), is_delimited }
    }
}

/// The error for a line between two rows, of which `field` is no cell.
fn no_row(line: Line<'_>, field: &str) -> Error {
    if let Err(error) = check_comment(line) {
        return error;
    }
    let is_heading =
        has_word(field) && line.text.starts_with(field) || line.text.bytes().all(|byte| b"-=".contains(&byte));
    if is_heading && !line.text.contains([',', ';']) {
        return several_boards(line.number).suffixed(format_args!("found {}", excerpt(line.text)));
    }
    let found = excerpt(if field.is_empty() { line.text } else { field });
    Error::input(format!("found {found} among the rows, where a state or a coordinate should be")).at_line(line.number)
}

/// What the line above some rows has turned out to be.
#[derive(PartialEq, Eq)]
enum Heading {
    Axes,
    Other,
}

/// The rows that are taken for cells, with what the lines above them have told.
struct TableBody<'a> {
    rows: Rows<'a>,
    names: Option<Names>,
    /// Whether a line of XLife's says that coordinates follow.
    is_xlife: bool,
    /// Whether the fields are apart, as coordinates must be.
    has_coordinates: bool,
    /// The line of a row that is taken for sizes, though it could be cells.
    size_row: Option<usize>,
    sizes: Sizes,
    metadata: Metadata,
}

impl TableBody<'_> {
    fn try_reading(&self, attempts: &mut Attempts) -> Heading {
        let format = self.metadata.options.format;
        let filled = self.rows.without_padding();
        let names = self.names.as_ref();
        if let Some(roles) = names.and_then(|names| names.roles(filled)).filter(|_| format != Some(ReadAs::Matrix)) {
            let read = |roles: Vec<_>| self.read_list(filled, CellList::new(filled, &roles)?);
            attempts.add(filled.iter().count(), roles.and_then(read));
            return Heading::Axes;
        }
        let has_index = names.is_some_and(|names| names.has_index(self.rows));
        let rows = match labels::without_sure_labels(self.rows) {
            Some(rows) => rows,
            None if has_index => self.rows.without_first_column(),
            None => self.rows,
        };
        if let Some(Err(error)) =
            names.filter(|_| format.is_none()).map(|names| names.check_alike(rows.without_padding()))
        {
            attempts.add(rows.iter().count(), Err(error));
            return Heading::Other;
        }
        if self.has_coordinates && format != Some(ReadAs::Matrix) {
            self.try_coordinates(rows.without_padding(), attempts);
        }
        if !self.is_xlife && format != Some(ReadAs::Coordinates) {
            self.try_matrix(rows, None, attempts);
            for inner in labels::without_possible_labels(rows) {
                self.try_matrix(inner, rows.first().map(|row| row.line), attempts);
            }
        }
        Heading::Other
    }

    /// `labels` is the line of a row or a column that counts upwards, and has been left out of `rows`.
    fn try_matrix(&self, rows: Rows<'_>, labels: Option<usize>, attempts: &mut Attempts) {
        let describe = |reading: Reading| match (labels, self.size_row) {
            (Some(line), _) => reading.setting_aside(line, "one with a row or a column of labels"),
            (None, Some(line)) => reading.setting_aside(line, "a matrix below its size"),
            (None, None) => reading,
        };
        let readings = matrix::read(rows, Layout::Lines, &self.sizes, &self.metadata);
        let fitting = rows.count_of_width(rows.width());
        attempts.add_all(fitting, readings.map(|readings| readings.into_iter().map(describe).collect()));
    }

    fn try_coordinates(&self, rows: Rows<'_>, attempts: &mut Attempts) {
        let is_chosen = self.metadata.options.format.is_some();
        let roles = usual_roles(rows.width());
        let fitting = rows.count_of_width(roles.len());
        if rows.width() == 3 && !is_chosen {
            let list = Some(rows).filter(|rows| !matrix::is_binary(*rows)).map(|rows| CellList::new(rows, roles));
            if let Some(Ok(list)) = list.filter(|list| list.as_ref().is_ok_and(CellList::is_like_states)) {
                attempts.add(fitting, self.read_list(rows, list));
            }
            return;
        }
        if rows.width() != roles.len() {
            // The user who asked for coordinates is told why these are none.
            let error = CellList::new(rows, roles).err().filter(|_| is_chosen);
            return error.into_iter().for_each(|error| attempts.add(fitting.max(1), Err(error)));
        }

        // A size with an empty line below it is set apart from the cells.
        let mut blocks = rows.blocks();
        let is_set_apart =
            blocks.next().is_some_and(|first| first.height == 1) && blocks.next().is_some_and(|next| next.height > 2);
        let whole = CellList::new(rows, roles).and_then(|list| self.read_list(rows, list));
        attempts
            .add_pairs(fitting, whole.map(|reading| if is_set_apart { reading.last_resort_if(true) } else { reading }));

        let (Some(first), Some(last)) = (rows.first(), rows.iter().next_back()) else { return };
        let (after_first, before_last) = (rows.without_first_row(), rows.without_last_row());
        let may_be_marker = last.get(0) == last.get(last.len() - 1) && !self.is_xlife;
        if may_be_marker
            && let Ok(list) = CellList::new(before_last, roles)
            && list.may_end_with(last)
        {
            let reading = self.read_list(before_last, list);
            attempts.add(
                fitting,
                reading.map(|reading| reading.setting_aside(last.line, "one whose last row marks its end")),
            );
        }
        if first.get(0) == Some(Field::Number(0))
            && self.sizes.is_empty()
            && !self.is_xlife
            && let Ok(list) = CellList::new(after_first, roles)
            && list.may_begin_with_names(first)
        {
            let reading = self.read_list(after_first, list);
            attempts.add(
                fitting,
                reading.map(|reading| reading.setting_aside(first.line, "one whose first row names the columns")),
            );
        }
    }

    fn read_list(&self, rows: Rows<'_>, list: CellList) -> Result<Reading> {
        if self.metadata.options.format.is_none() && !self.is_xlife {
            list.check_one_board(rows.blocks().filter(|block| block.height > 1).nth(1).is_some())?;
        }
        let reading = list.into_reading(&self.sizes, &self.metadata)?;
        Ok(match self.size_row {
            Some(line) => reading.setting_aside(line, "coordinates below the size of their board"),
            None => reading,
        })
    }
}
