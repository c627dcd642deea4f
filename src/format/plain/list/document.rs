//! Finding the boards among the lists of a text.
//!
//! No tree of the lists is kept. When a list closes, it is summed up as a [`Value`]: a list of numbers becomes a row of
//! the sheet, a list of rows becomes a board, and an object with an x and a y becomes a cell.

use std::ops::Range;

use super::syntax::{Scalar, Token, Tokens, begins_list};
use crate::base::text::excerpt;
use crate::base::{Budget, Buffer, Error, Result};
use crate::format::common::lines::{Line, Lines};
use crate::format::common::marks::{Marks, is_usually_alive, is_usually_dead};
use crate::format::plain::labels::Role;
use crate::format::plain::margins::is_sure_comment;
use crate::format::plain::matrix::{Layout, several_boards};
use crate::format::plain::sheet::{Field, Sheet};
use crate::format::rle;

/// No file nests its lists deeper than this, and the limit keeps the parser within its stack.
const DEEPEST: usize = 40;
/// A list of this many numbers under a key may be a board without rows. A shorter one is a size, a colour or the like.
const SHORTEST_FLATTENED: usize = 9;
/// No more keys than this are remembered as settings.
const MOST_SETTINGS: usize = 1000;

/// What the rows of a board are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowKind {
    Lists,
    /// Lists in round brackets, as people write points.
    Tuples,
    /// Objects with an x and a y, which the sheet holds as x, y and state.
    Cells,
}

/// Something that may be the pattern.
pub(super) enum Board<'a> {
    Rows { rows: Range<usize>, kind: RowKind, layout: Layout },
    Strings(Buffer<Scalar<'a>>),
}

/// What a list has turned out to be.
enum Value<'a> {
    Scalar(Scalar<'a>),
    /// The index of a row in the sheet.
    Row(usize, RowKind),
    Board(Board<'a>),
    /// A list or an object that holds no cells. The error says why, in case it was meant to.
    Other(Option<Error>),
}

/// A key with a value that is no board.
pub(super) enum Setting<'a> {
    Scalar(Scalar<'a>),
    Row(usize),
}

/// All that the lists of a text hold.
pub(super) struct Document<'a> {
    pub sheet: Sheet,
    /// The first two boards. One is the pattern, and a second is an error.
    pub boards: Vec<Board<'a>>,
    pub settings: Vec<(&'a str, Setting<'a>)>,
    /// The lines that are not part of any list.
    pub margins: Buffer<Line<'a>>,
    /// Why the first list that holds no cells holds none.
    pub first_fault: Option<Error>,
    tokens: Tokens<'a>,
    marks: Option<&'a Marks>,
}

/// The items of a list that is being read, sorted by what they are.
struct Items<'a> {
    scalars: Buffer<Scalar<'a>>,
    /// How many scalars come before each semicolon.
    semicolons: Buffer<usize>,
    keyed: Buffer<(&'a str, Scalar<'a>)>,
    rows: Option<(Range<usize>, RowKind)>,
    board: Option<Board<'a>>,
    /// Why the first item that is a list of something else is no row.
    fault: Option<Error>,
}

impl Items<'_> {
    fn new() -> Self {
        let budget = &Budget::process();
        let (scalars, semicolons, keyed) = (Buffer::new(budget), Buffer::new(budget), Buffer::new(budget));
        Self { scalars, semicolons, keyed, rows: None, board: None, fault: None }
    }
}

/// Where a list stands.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// Whether the list is one of several in another. Only there can it be a row that is wrapped over several lines.
    is_item: bool,
}

impl<'a> Document<'a> {
    pub fn new(lines: Lines<'a>, marks: Option<&'a Marks>) -> Self {
        Self {
            sheet: Sheet::new(),
            boards: Vec::new(),
            settings: Vec::new(),
            margins: Buffer::new(&Budget::process()),
            first_fault: None,
            tokens: Tokens { lines },
            marks,
        }
    }

    /// Reads the whole text. Lists that stand side by side outside any other, as `(1, 2)` on each line, are rows too.
    pub fn parse(&mut self) -> Result<()> {
        let mut loose = Items::new();
        while let Some(line) = self.tokens.lines.clone().next() {
            if begins_list(line.text) && !is_sure_comment(line.text) {
                self.parse_statement(line, &mut loose)?;
            } else {
                self.margins.push(line)?;
            }
            self.tokens.lines.next();
        }
        if let Some(fault) = loose.fault {
            return Err(self.first_fault.take().unwrap_or(fault));
        }
        self.boards.extend(loose.board);
        if let Some((rows, kind)) = loose.rows {
            let is_flat = rows.len() == 1 && self.sheet.row(rows.start).len() > 3;
            self.boards.push(Board::Rows { rows, kind, layout: if is_flat { Layout::Flat } else { Layout::Lines } });
        }
        Ok(())
    }

    /// Reads up to the end of the line in which the lists that begin in `line` are all closed.
    fn parse_statement(&mut self, line: Line<'a>, loose: &mut Items<'a>) -> Result<()> {
        let mut key = None;
        let mut has_list = false;
        while !self.tokens.is_at_line_end() {
            let number = self.tokens.line();
            match self.tokens.next()? {
                Token::Open { closer, is_call } => {
                    let value = self.parse_list(closer, is_call, Place { depth: 1, is_item: false })?;
                    has_list = true;
                    // The brackets in `int board[3][3] =` only declare what follows.
                    let rest = self
                        .tokens
                        .lines
                        .rest
                        .trim_start_matches(|sign: char| sign.is_ascii_digit() || " []".contains(sign));
                    if rest.starts_with('=') {
                        self.tokens.lines.rest = rest;
                    } else {
                        self.add(key.take(), value, loose)?;
                    }
                }
                Token::Scalar(word) if self.tokens.skip_assign() => {
                    // In `0: [0, 1, 0]`, the key only numbers a row.
                    key = Some(word.text).filter(|key| key.contains(char::is_alphabetic));
                }
                Token::Scalar(value) if key.is_some() && value.text != "new" => {
                    self.add(key.take(), Value::Scalar(value), loose)?;
                }
                // A number may be a cell that has lost its bracket, and `.T` turns the list before it.
                Token::Scalar(word)
                    if Field::parse(word.text, None).and_then(Field::number).is_some()
                        || has_list && word.text.len() > 1 && word.text.starts_with('.') =>
                {
                    return Err(misplaced(word.text, number));
                }
                Token::Close(closer) => return Err(misplaced(&closer.to_string(), number)),
                Token::Scalar(_) | Token::Comma | Token::Semicolon | Token::Assign => {}
            }
        }
        if has_list { Ok(()) } else { self.margins.push(line) }
    }

    /// Reads a list from after its opening bracket.
    fn parse_list(&mut self, closer: char, is_call: bool, place: Place) -> Result<Value<'a>> {
        let line = self.tokens.line();
        if place.depth > DEEPEST {
            return Err(Error::limit(format!("the lists are nested more than {DEEPEST} deep")).at_line(line));
        }
        let boards_before = self.boards.len();
        let mut items = Items::new();
        let mut key = None;
        let mut is_after_value = false;
        let mut is_empty = true;
        loop {
            let token = self.tokens.next()?;
            let number = self.tokens.line();
            let value = match token {
                Token::Close(found) if found == closer && key.is_none() => break,
                Token::Close(found) => return Err(misplaced(&found.to_string(), number)),
                Token::Assign => return Err(misplaced(":", number)),
                Token::Comma if !is_after_value => return Err(misplaced(",", number)),
                Token::Comma | Token::Semicolon => {
                    if matches!(token, Token::Semicolon) {
                        items.semicolons.push(items.scalars.len())?;
                    }
                    is_after_value = false;
                    continue;
                }
                Token::Scalar(word) if key.is_none() && self.tokens.skip_assign() => {
                    key = Some(word.text);
                    is_after_value = false;
                    continue;
                }
                Token::Scalar(Scalar { text: "new", is_quoted: false, .. }) => continue,
                Token::Scalar(scalar) => Value::Scalar(scalar),
                Token::Open { closer, is_call: is_inner_call } => {
                    let is_item = key.is_none() && (place.is_item || !is_call);
                    self.parse_list(closer, is_inner_call, Place { depth: place.depth + 1, is_item })?
                }
            };
            self.add(key.take(), value, &mut items)?;
            is_after_value = true;
            is_empty = false;
        }
        let has_boards = self.boards.len() > boards_before;
        let kind = if closer == ')' { RowKind::Tuples } else { RowKind::Lists };
        if items.rows.is_some() || items.board.is_some() {
            self.sum_up_lists(items, is_call)
        } else if let Some(fault) = items.fault {
            Ok(Value::Other(Some(fault)))
        } else if !items.scalars.is_empty() {
            self.sum_up_scalars(items, kind, is_call, place)
        } else if is_empty {
            // The brackets of a type, as in `int[][] {`, are no row that is too short.
            let is_type = self
                .tokens
                .lines
                .rest
                .trim_start_matches(' ')
                .starts_with(|next: char| "[{=".contains(next) || next.is_alphabetic());
            let fault = Error::input("this list is empty, so it is no row of cells").at_line(line);
            Ok(Value::Other((!is_type).then_some(fault)))
        } else if has_boards || items.keyed.is_empty() {
            Ok(Value::Other(None))
        } else {
            self.sum_up_object(&items.keyed, line)
        }
    }

    fn add(&mut self, key: Option<&'a str>, value: Value<'a>, items: &mut Items<'a>) -> Result<()> {
        match (key, value) {
            (Some(key), Value::Scalar(text)) if is_drawing(text.text) && text.is_quoted && key != "rule" => {
                self.keep(Board::Strings(Buffer::filled(&Budget::process(), 1.0, text)?));
            }
            (Some(key), Value::Scalar(scalar)) => {
                items.keyed.push((key, scalar))?;
                self.note(key, Setting::Scalar(scalar));
            }
            (Some(key), Value::Row(index, _))
                if self.sheet.row(index).len() < SHORTEST_FLATTENED || is_rule_key(key) =>
            {
                self.note(key, Setting::Row(index));
            }
            (Some(_), Value::Row(index, kind)) => {
                self.keep(Board::Rows { rows: index..index + 1, kind, layout: Layout::Flat })
            }
            (Some(_), Value::Board(board)) => self.keep(board),
            (Some(_), Value::Other(fault)) => self.first_fault = self.first_fault.take().or(fault),

            (None, Value::Scalar(scalar)) => items.scalars.push(scalar)?,
            (None, Value::Other(fault)) => items.fault = items.fault.take().or(fault),
            (None, Value::Row(index, kind)) => match &mut items.rows {
                None => items.rows = Some((index..index + 1, kind)),
                Some((rows, first)) if rows.end == index && (*first == RowKind::Cells) == (kind == RowKind::Cells) => {
                    rows.end += 1
                }
                Some(_) => {
                    let line = self.sheet.row(index).line;
                    return Err(Error::input("this item is of another kind than those before it").at_line(line));
                }
            },
            (None, Value::Board(board)) => match (&mut items.board, board) {
                // Cells that have their own places may be listed row by row.
                (
                    Some(Board::Rows { rows, kind: RowKind::Cells, .. }),
                    Board::Rows { rows: more, kind: RowKind::Cells, .. },
                ) if rows.end == more.start => rows.end = more.end,
                (Some(_), second) => return Err(several_boards(self.line_of(&second))),
                (none, board) => *none = Some(board),
            },
        }
        Ok(())
    }

    fn keep(&mut self, board: Board<'a>) {
        if self.boards.len() < 2 {
            self.boards.push(board);
        }
    }

    fn note(&mut self, key: &'a str, setting: Setting<'a>) {
        if self.settings.len() < MOST_SETTINGS && !matches!(Role::named(key), Some(Role::X | Role::Y | Role::State)) {
            self.settings.push((key, setting));
        }
    }

    pub fn line_of(&self, board: &Board<'_>) -> usize {
        match board {
            Board::Rows { rows, .. } => self.sheet.row(rows.start).line,
            Board::Strings(strings) => strings[0].line,
        }
    }

    /// A list of rows is a board. A call, such as `array(...)`, stands for its one list.
    fn sum_up_lists(&self, items: Items<'a>, is_call: bool) -> Result<Value<'a>> {
        let is_argument = |scalar: &&Scalar<'_>| is_call && Field::parse(scalar.text, None).is_none();
        if let Some(stray) = items.scalars.iter().find(|scalar| !is_argument(scalar)) {
            return Err(misplaced(stray.text, stray.line));
        }
        match (items.fault, items.rows, items.board) {
            (Some(fault), ..) => Err(fault),
            (_, Some((rows, _)), Some(board)) => {
                Err(several_boards(self.sheet.row(rows.start).line.max(self.line_of(&board))))
            }
            (_, Some((rows, kind)), None) if is_call && rows.len() == 1 => Ok(Value::Row(rows.start, kind)),
            (_, Some((rows, kind)), None) => Ok(Value::Board(Board::Rows { rows, kind, layout: Layout::Nested })),
            (_, None, board) => Ok(board.map_or(Value::Other(None), Value::Board)),
        }
    }

    /// A list of numbers or marks is a row, or several if semicolons or its lines divide it. Longer strings are rows.
    fn sum_up_scalars(&mut self, items: Items<'a>, kind: RowKind, is_call: bool, place: Place) -> Result<Value<'a>> {
        let Items { scalars, semicolons, .. } = items;
        if let ([only], true) = (&scalars[..], is_call) {
            return Ok(Value::Scalar(*only));
        }
        let is_row_of_marks = |scalar: &Scalar<'_>| {
            scalar.text.chars().count() > 1
                && !scalar.text.contains(|sign: char| sign.is_alphabetic() && !self.is_mark(sign))
        };
        if scalars.iter().all(|scalar| scalar.is_quoted)
            && 2 * scalars.iter().filter(|scalar| is_row_of_marks(scalar)).count() >= scalars.len()
        {
            return Ok(Value::Board(Board::Strings(scalars)));
        }
        if let Some(stray) = scalars.iter().find(|scalar| Field::parse(scalar.text, self.marks).is_none()) {
            return Ok(Value::Other(Some(no_cell(*stray))));
        }

        let mut lines = scalars.chunk_by(|one, next| one.line == next.line).map(<[_]>::len);
        let first_length = lines.next().unwrap_or(0);
        let has_row_lines = !place.is_item && first_length > 1 && lines.all(|length| length == first_length);
        let start = self.sheet.len();
        let mut semicolons = semicolons.iter().copied().peekable();
        let mut row_line = scalars[0].line;
        for (index, scalar) in scalars.iter().enumerate() {
            self.sheet.push(Field::parse(scalar.text, self.marks).unwrap_or(Field::Empty))?;
            let next = scalars.get(index + 1);
            let has_semicolon = semicolons.next_if(|before| *before <= index + 1).is_some();
            if has_semicolon || next.is_none_or(|next| has_row_lines && next.line != scalar.line) {
                self.sheet.end_row(row_line)?;
                row_line = next.map_or(row_line, |next| next.line);
            }
        }
        let rows = start..self.sheet.len();
        Ok(match rows.len() {
            1 => Value::Row(start, kind),
            _ => Value::Board(Board::Rows { rows, kind: RowKind::Lists, layout: Layout::Nested }),
        })
    }

    fn is_mark(&self, sign: char) -> bool {
        is_usually_alive(sign) || self.marks.is_some_and(|marks| marks.state_of(sign).is_some())
    }

    /// An object with an x and a y is a cell, and one with only a state is a field of a matrix.
    fn sum_up_object(&mut self, keyed: &[(&'a str, Scalar<'a>)], line: usize) -> Result<Value<'a>> {
        let find = |role| keyed.iter().find(|(key, _)| Role::named(key) == Some(role)).map(|(_, value)| *value);
        if let Some((key, value)) =
            keyed.iter().find(|(key, _)| matches!(Role::named(key), None | Some(Role::Generation)))
        {
            let message = format!("the key {} may bear on the cell; keep x, y and state", excerpt(key));
            return Ok(Value::Other(Some(Error::input(message).at_line(value.line))));
        }
        let (x, y, state) = match (find(Role::X), find(Role::Y), find(Role::State)) {
            (Some(x), Some(y), state) => (x, y, state.unwrap_or(Scalar { text: "1", ..x })),
            (None, None, Some(state)) => return Ok(Value::Scalar(state)),
            _ => return Ok(Value::Other(Some(Error::input("this object lacks an x or a y").at_line(line)))),
        };
        for scalar in [x, y, state] {
            match Field::parse(scalar.text, None).and_then(Field::number) {
                Some(number) => self.sheet.push(Field::Number(number))?,
                None => return self.sheet.drop_row().map(|()| Value::Other(Some(no_cell(scalar)))),
            }
        }
        self.sheet.end_row(line)?;
        Ok(Value::Row(self.sheet.len() - 1, RowKind::Cells))
    }
}

/// Whether a single string holds a whole pattern: RLE, or rows of marks between escaped line breaks.
fn is_drawing(text: &str) -> bool {
    let is_drawn = |sign: char| sign == ' ' || sign.is_ascii_digit() || is_usually_alive(sign) || is_usually_dead(sign);
    text.contains("\\n") && text.split("\\n").all(|row| row.chars().all(is_drawn))
        || text.contains('$') && text.ends_with('!') && rle::is_bare_body(text)
}

/// The keys under which programs list the counts of neighbours for birth, and those for survival.
pub(super) const RULE_KEYS: [&[&str]; 2] = [&["birth", "born", "births"], &["survival", "survive", "survives"]];

fn is_rule_key(key: &str) -> bool {
    RULE_KEYS.concat().iter().any(|known| known.eq_ignore_ascii_case(key))
}

fn misplaced(text: &str, line: usize) -> Error {
    Error::input(format!("found {} out of place among the brackets", excerpt(text))).at_line(line)
}

fn no_cell(scalar: Scalar<'_>) -> Error {
    let message = format!("found {} in a list, where a state or a coordinate should be", excerpt(scalar.text));
    Error::input(message).at_line(scalar.line)
}
