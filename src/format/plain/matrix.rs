//! A matrix of states: CSV and its relatives, a digit for each cell, or JSON.

use super::coordinates;
use super::table::{Delimiter, TextTable, mark, number};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Budget, Error, Result};
use crate::format::common::lines::{Fit, Line, Lines};
use crate::format::common::marks::is_usually_dead;
use crate::format::common::metadata::Metadata;
use crate::pattern::store::{Body, CellRun, RunList};
use crate::rule::State;

pub(in crate::format) fn fit(lines: Lines<'_>) -> Fit {
    let table = match TextTable::find(lines) {
        Ok(Some(table)) => table,
        Ok(None) => return Fit::No,
        Err(_) => return Fit::Damaged,
    };
    let is_numbers = table.rows().next().is_some_and(|row| table.fields(row).any(|field| number(field).is_some()));
    match MatrixShape::of(&table) {
        // Marks between spaces make a grid.
        _ if !is_numbers && !matches!(table.delimiter, Delimiter::Mark(_)) => Fit::No,
        Ok(layout) if layout.has_marks && !matches!(table.delimiter, Delimiter::Mark(_)) => Fit::No,
        Ok(layout) if layout.is_binary && !coordinates::is_announced(&table) => Fit::Whole,
        _ if coordinates::has_pairs(&table) => Fit::No,
        Ok(_) => Fit::Whole,
        Err(_) if table.delimiter == Delimiter::None && !table.rows().take(1).all(is_mostly_digits) => Fit::No,
        Err(_) => Fit::Damaged,
    }
}

fn is_mostly_digits(row: Line<'_>) -> bool {
    2 * row.text.bytes().filter(u8::is_ascii_digit).count() > row.text.len()
}

pub(in crate::format) fn read(lines: Lines<'_>, metadata: &mut Metadata) -> Result<Body> {
    let table =
        TextTable::find(lines)?.ok_or_else(|| Error::input("there are no rows of numbers, so this is no matrix"))?;
    let (layout, mut runs, mut height) = (MatrixShape::of(&table)?, RunList::new(&Budget::process()), 0);
    table.note_the_rest(metadata);
    if let Some(first) = table.rows().next().filter(|_| layout.is_guessed) {
        metadata.warn(first.number, "the row or column that counts upwards is taken for labels");
    }
    for row in table.rows().skip(layout.has_header.into()) {
        for (field, x) in table.fields(row).skip(layout.has_index.into()).zip(0..) {
            let value = value(field, row)?;
            if !(0.0..=255.0).contains(&value) || value.fract() != 0.0 {
                return Err(
                    Error::input(format!("{} is not a state from 0 to 255", excerpt(field))).at_line(row.number)
                );
            }
            if value != 0.0 {
                metadata.source.note_state(value as State, row.number);
                runs.push(CellRun::cell(Point::new(x, height), value as State))?;
            }
        }
        height += 1;
    }
    metadata.set_board(layout.width as i64, height);
    Ok(Body::Runs(runs))
}

/// Which fields are cells.
struct MatrixShape {
    width: usize,
    /// Whether the first row numbers the columns, and whether the first column numbers the rows.
    has_header: bool,
    has_index: bool,
    /// Whether those might be states too.
    is_guessed: bool,
    is_binary: bool,
    has_marks: bool,
}

/// What one pass over all the fields finds.
struct Fields {
    width: usize,
    height: usize,
    /// Whether all are 0 or 1, and whether all are but those in the first row and the first column.
    is_binary: bool,
    is_inside_binary: bool,
    has_marks: bool,
    /// Whether the last of each row is empty and no other, as where a delimiter follows every cell.
    is_terminated: bool,
}

impl Fields {
    /// Refuses a field that is no cell, two marks for live cells, and rows of unequal length.
    fn of(table: &TextTable<'_>, width: usize) -> Result<Self> {
        let mut fields = Self {
            width,
            height: 0,
            is_binary: true,
            is_inside_binary: true,
            has_marks: false,
            is_terminated: width > 1,
        };
        let mut live_mark = None;
        for row in table.rows() {
            let mut length = 0;
            for field in table.fields(row) {
                let (value, mark) = (value(field, row)?, mark(field).filter(|mark| *mark != '0'));
                if let Some(alive) = mark.filter(|mark| !is_usually_dead(*mark))
                    && let first = *live_mark.get_or_insert(alive)
                    && first != alive
                {
                    let message = format!("both {alive:?} and {first:?} could mark a live cell; write 0 and 1");
                    return Err(Error::input(message).at_line(row.number));
                }
                let is_bit = value == 0.0 || value == 1.0;
                fields.is_binary &= is_bit;
                fields.is_inside_binary &= is_bit || fields.height == 0 || length == 0;
                fields.has_marks |= mark.is_some();
                length += 1;
                fields.is_terminated &= field.is_empty() == (length == width);
            }
            if length != width {
                let message =
                    format!("this row has {length} cells, but the first has {width}; give each row the same number");
                return Err(Error::input(message).at_line(row.number));
            }
            fields.height += 1;
        }
        Ok(fields)
    }
}

impl MatrixShape {
    fn of(table: &TextTable<'_>) -> Result<Self> {
        let first = table.rows().next().ok_or_else(|| Error::input("the matrix has no rows"))?;
        let Fields { width, height, is_binary, is_inside_binary, has_marks, is_terminated } =
            Fields::of(table, table.fields(first).count())?;
        let column = |skipped| table.rows().skip(skipped).flat_map(|row| table.fields(row).next());
        let is_unnamed = |row: &Line<'_>| table.fields(*row).next() == Some("") && table.fields(*row).count() == width;
        // pandas and R leave the corner above an index empty.
        let has_both =
            is_unnamed(&first) && counts(table.fields(first).skip(1), 1) && counts(column(1), 1) && !is_binary;
        let has_named_header = table.titles.last().is_some_and(is_unnamed) && counts(column(0), 1);
        let may_guess = is_inside_binary && !is_binary && !has_both && !has_named_header;
        let has_header = may_guess && height > 1 && counts(table.fields(first), 3);
        let has_index = may_guess && width > 2 && counts(column(has_header.into()), 3);

        let (is_guessed, has_index) = (has_header || has_index, has_index || has_both || has_named_header);
        let width = width - usize::from(has_index) - usize::from(is_terminated);
        Ok(Self { width, has_header: has_header || has_both, has_index, is_guessed, is_binary, has_marks })
    }
}

/// Whether at least this many fields count upwards from 0 or 1.
fn counts<'a>(mut fields: impl Iterator<Item = &'a str>, fewest: u64) -> bool {
    let Some(first) = fields.next().and_then(|field| field.parse::<u64>().ok()).filter(|first| *first <= 1) else {
        return false;
    };
    fields
        .try_fold(first, |last, field| field.parse().ok().filter(|next| *next == last + 1))
        .is_some_and(|last| last - first + 1 >= fewest)
}

fn value(field: &str, row: Line<'_>) -> Result<f64> {
    let marked = || mark(field).map(|mark| if is_usually_dead(mark) { 0.0 } else { 1.0 });
    number(field).or_else(marked).or(field.is_empty().then_some(0.0)).ok_or_else(|| {
        Error::input(format!("found {} in a matrix, where a state such as 0 or 1 should be", excerpt(field)))
            .at_line(row.number)
    })
}
