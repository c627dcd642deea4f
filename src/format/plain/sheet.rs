//! Rows of fields, whether they came from a table, from nested lists or from an array.

use std::ops::Range;

use crate::base::{Budget, Buffer, Result};
use crate::format::common::marks::{Marks, is_usually_alive, is_usually_dead};
use crate::format::common::number;

/// One entry of a row that may stand for a cell or a coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Number(i64),
    /// A character that a grid could have, such as `x`.
    Mark(char),
    Empty,
}

impl Field {
    /// Reads a whole number in any spelling, such as `1`, `1.0`, `1,0`, `1.000e+00` or `TRUE`, or else a mark.
    pub fn parse(text: &str, marks: Option<&Marks>) -> Option<Self> {
        match text.as_bytes() {
            [] => return Some(Self::Empty),
            [digit @ b'0'..=b'9'] => return Some(Self::Number((digit - b'0').into())),
            // `0110` is a row of cells that has lost its delimiters.
            [b'0', b'0'..=b'9', b'0'..=b'9', ..] => return None,
            _ => {}
        }
        if let Ok(mark) = text.parse::<char>() {
            let is_given = marks.is_some_and(|marks| marks.state_of(mark).is_some());
            return (is_given || is_usually_alive(mark) || is_usually_dead(mark)).then_some(Self::Mark(mark));
        }
        if !text.starts_with(char::is_alphabetic) {
            return whole_number(text).map(Self::Number);
        }
        let is_one_of = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        [["false", "dead"], ["true", "alive"]].into_iter().position(is_one_of).map(|state| Self::Number(state as i64))
    }

    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

fn whole_number(text: &str) -> Option<i64> {
    /// From here on, a float no longer holds every whole number.
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    if !text.contains(['.', ',', 'e', 'E']) {
        return number::coordinate(text).ok();
    }
    // `1,000` is a thousand in one country and one in another.
    if text.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) {
        return None;
    }
    let value: f64 = text.replace(',', ".").replace('−', "-").parse().ok()?;
    (value.fract() == 0.0 && value.abs() < EXACT).then_some(value as i64)
}

/// The two codes that are not the number of their field.
const EMPTY: u16 = u16::MAX - 1;
const RARE: u16 = u16::MAX;

/// All the rows of a text. Most fields are small numbers, so each takes two bytes, which is about what its text takes.
pub(super) struct Sheet {
    codes: Buffer<u16>,
    /// The fields whose code is [`RARE`], in their order.
    rare: Buffer<Field>,
    ends: Buffer<RowEnd>,
}

#[derive(Clone, Copy, Default)]
struct RowEnd {
    line: usize,
    codes: usize,
    rare: usize,
}

impl Sheet {
    pub fn new() -> Self {
        let budget = &Budget::process();
        Self { codes: Buffer::new(budget), rare: Buffer::new(budget), ends: Buffer::new(budget) }
    }

    /// Adds a field to the row that is being built.
    pub fn push(&mut self, field: Field) -> Result<()> {
        self.codes.push(match field {
            Field::Number(number) if (0..EMPTY.into()).contains(&number) => number as u16,
            Field::Empty => EMPTY,
            _ => self.rare.push(field).map(|()| RARE)?,
        })
    }

    pub fn end_row(&mut self, line: usize) -> Result<()> {
        self.ends.push(RowEnd { line, codes: self.codes.len(), rare: self.rare.len() })
    }

    /// Forgets the row that is being built.
    pub fn drop_row(&mut self) -> Result<()> {
        let last = self.ends.last().copied().unwrap_or_default();
        self.codes.room_for(0)?.truncate(last.codes);
        self.rare.room_for(0)?.truncate(last.rare);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let start = index.checked_sub(1).map(|before| self.ends[before]).unwrap_or_default();
        let end = self.ends[index];
        Row { line: end.line, codes: &self.codes[start.codes..end.codes], rare: &self.rare[start.rare..end.rare] }
    }

    pub fn rows(&self, range: Range<usize>) -> Rows<'_> {
        Rows { sheet: self, start: range.start, end: range.end, first_column: 0, drops_padding: false }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    /// The line on which the row begins.
    pub line: usize,
    codes: &'a [u16],
    rare: &'a [Field],
}

impl<'a> Row<'a> {
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn fields(&self) -> impl Iterator<Item = Field> + use<'a> {
        let mut rare = self.rare.iter();
        self.codes.iter().map(move |&code| match code {
            EMPTY => Field::Empty,
            RARE => rare.next().copied().unwrap_or(Field::Empty),
            number => Field::Number(number.into()),
        })
    }

    pub fn get(&self, column: usize) -> Option<Field> {
        self.fields().nth(column)
    }

    /// The row without its first columns.
    pub fn skip(self, columns: usize) -> Self {
        let (skipped, codes) = self.codes.split_at(columns.min(self.len()));
        Self { codes, rare: &self.rare[skipped.iter().filter(|code| **code == RARE).count()..], ..self }
    }

    /// The row without the empty fields at its end.
    pub fn trimmed(self) -> Self {
        let length = self.codes.iter().rposition(|code| *code != EMPTY).map_or(0, |last| last + 1);
        Self { codes: &self.codes[..length], ..self }
    }
}

/// A part of a sheet.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    sheet: &'a Sheet,
    start: usize,
    end: usize,
    /// How many columns are left out on the left.
    pub first_column: usize,
    drops_padding: bool,
}

impl<'a> Rows<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone {
        (self.start..self.end).filter_map(move |index| {
            let row = self.sheet.row(index).skip(self.first_column);
            if self.drops_padding { Some(row.trimmed()).filter(|row| row.len() > 0) } else { Some(row) }
        })
    }

    pub fn first(self) -> Option<Row<'a>> {
        self.iter().next()
    }

    /// The length of the first row.
    pub fn width(self) -> usize {
        self.first().map_or(0, |row| row.len())
    }

    /// How many rows have this many fields.
    pub fn count_of_width(self, width: usize) -> usize {
        self.iter().filter(|row| row.len() == width).count()
    }

    pub fn without_first_row(self) -> Self {
        Self { start: self.end.min(self.start + 1), ..self }
    }

    pub fn starting_at_first_filled(self) -> Self {
        let is_filled = |index: &usize| self.sheet.row(*index).trimmed().len() > 0;
        Self { start: (self.start..self.end).find(is_filled).unwrap_or(self.end), ..self }
    }

    pub fn without_last_row(self) -> Self {
        let is_left_out = |index: usize| Self { start: index, end: index + 1, ..self }.first().is_none();
        Self { end: (self.start..self.end).rfind(|index| !is_left_out(*index)).unwrap_or(self.start), ..self }
    }

    pub fn without_first_column(self) -> Self {
        Self { first_column: self.first_column + 1, ..self }
    }

    /// Leaves out the empty rows and the empty columns at either side, with which a spreadsheet surrounds a table.
    pub fn without_padding(self) -> Self {
        let rows = Self { drops_padding: true, ..self };
        let indent = |row: Row<'_>| row.codes.iter().take_while(|code| **code == EMPTY).count();
        Self { first_column: self.first_column + rows.iter().map(indent).min().unwrap_or(0), ..rows }
    }

    /// The heights of the blocks into which other lines divide the rows, each with its first line.
    pub fn blocks(self) -> impl Iterator<Item = Block> {
        blocks(self.iter().map(|row| row.line))
    }
}

/// Rows with no other line between them.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub line: usize,
    pub height: usize,
}

/// Divides rows, given by the numbers of their lines, wherever another line lies between two of them.
pub(super) fn blocks(lines: impl Iterator<Item = usize>) -> impl Iterator<Item = Block> {
    let mut lines = lines.peekable();
    std::iter::from_fn(move || {
        let first = lines.next()?;
        let mut last = first;
        let mut height = 1;
        while let Some(next) = lines.next_if(|next| *next <= last + 1) {
            last = next;
            height += 1;
        }
        Some(Block { line: first, height })
    })
}
