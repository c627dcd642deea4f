//! Nested lists: JSON, and arrays as programs print them or as source code holds them.
//!
//! `syntax` cuts the text into tokens, and `document` finds the one list that can be a board. This file reads that
//! board, with the size and the rule that keys beside it give.

mod document;
mod syntax;

use std::ops::Range;

use self::document::{Board, Document, RULE_KEYS, RowKind, Setting};
use self::syntax::{Scalar, begins_list};
use super::coordinates::{CellList, usual_roles};
use super::margins;
use super::matrix::{self, Layout, several_boards};
use super::sheet::Field;
use super::sizes::Sizes;
use super::verdict::{Attempts, Reading};
use crate::base::{Budget, Error, Result};
use crate::format::common::lines::{Line, Lines};
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::common::options::ReadAs;
use crate::pattern::store::RunList;

/// Reads lines that are each a row.
type ReadLines = fn(Lines<'_>, &mut Metadata) -> Result<RunList>;

pub(super) fn try_reading(lines: Lines<'_>, blank: &Metadata, attempts: &mut Attempts, read_strings: ReadLines) {
    let has_list = lines.rest.contains(['[', '(', '{'])
        && lines.clone().any(|line| begins_list(line.text) && !margins::begins_comment(line.text));
    if !has_list {
        return;
    }
    let mut document = Document::new(lines, blank.options.marks.as_ref());
    let outcome = document.parse().and_then(|()| try_board(&document, blank.clone(), attempts, read_strings));
    if let Err(error) = outcome {
        attempts.add(document.sheet.len().max(1), Err(error));
    }
}

fn try_board(
    document: &Document<'_>,
    mut metadata: Metadata,
    attempts: &mut Attempts,
    read_strings: ReadLines,
) -> Result<()> {
    let board = match &document.boards[..] {
        [board] => board,
        [first, second, ..] => return Err(several_boards(document.line_of(first).max(document.line_of(second)))),
        [] => {
            let none = || Error::input("these lists hold no pattern, which is a list of rows such as [[0,1],[1,1]]");
            return Err(document.first_fault.clone().unwrap_or_else(none));
        }
    };
    let first_line = document.line_of(board);
    // A row that has lost its opening bracket still has the other one.
    let could_be_cells = |line: Line<'_>| {
        let count = |signs: [char; 3]| line.text.matches(signs).count();
        let lacks_opener = !margins::begins_comment(line.text) && count([']', ')', '}']) > count(['[', '(', '{']);
        lacks_opener || margins::could_be_numbers(line, first_line, 2)
    };
    let mut sizes = margins::explain(document.margins.iter().copied(), first_line, could_be_cells, &mut metadata)?;
    sizes.named = named_size(document);
    if let Some((rule, line)) = named_rule(document) {
        metadata.set_rule(&rule, line).map_err(|error| error.at_line(line))?;
    }
    match board {
        Board::Rows { rows, kind, layout } => {
            try_rows(document, rows.clone(), *kind, *layout, &sizes, &metadata, attempts)
        }
        Board::Strings(strings) => attempts.add(strings.len(), read_as_lines(strings, &sizes, metadata, read_strings)),
    }
    Ok(())
}

fn try_rows(
    document: &Document<'_>,
    range: Range<usize>,
    kind: RowKind,
    layout: Layout,
    sizes: &Sizes,
    metadata: &Metadata,
    attempts: &mut Attempts,
) {
    let count = range.len();
    let rows = document.sheet.rows(range);
    let width = rows.width();
    let format = if kind == RowKind::Cells { Some(ReadAs::Coordinates) } else { metadata.options.format };
    let mut is_points = false;
    if format == Some(ReadAs::Coordinates) || format.is_none() && (width == 2 || width == 3 && !matrix::is_binary(rows))
    {
        let is_chosen = metadata.options.format.is_some();
        let list = CellList::new(rows, usual_roles(width));
        let is_credible = width == 2 || format.is_some() || list.as_ref().is_ok_and(CellList::is_like_states);
        is_points = kind == RowKind::Tuples && width == 2 && list.as_ref().is_ok_and(|list| !list.has_repeats());
        let has_gaps = layout == Layout::Lines && rows.blocks().filter(|block| block.height > 1).nth(1).is_some();
        let reading = list.and_then(|list| {
            if !is_chosen {
                list.check_one_board(has_gaps)?;
            }
            list.into_reading(sizes, metadata)
        });
        if is_credible {
            attempts.add_pairs(count, reading);
        }
    }
    if format != Some(ReadAs::Coordinates) && !is_points {
        attempts.add_all(count, matrix::read(rows, layout, sizes, metadata));
    }
}

/// Reads strings as the lines of a file of their own.
fn read_as_lines(strings: &[Scalar<'_>], sizes: &Sizes, mut metadata: Metadata, read: ReadLines) -> Result<Reading> {
    let length: usize = strings.iter().map(|string| string.text.len() + 1).sum();
    let _memory = Budget::process().reserve(length as f64)?;
    let mut text = String::with_capacity(length);
    for string in strings {
        // JSON may spell a block as `\u2588`. Other languages have the same escapes.
        text += &serde_json::from_str(&format!("\"{}\"", string.text)).unwrap_or_else(|_| string.text.to_owned());
        text.push('\n');
    }
    let line_in_file = |line: usize| strings[line.clamp(1, strings.len()) - 1].line;
    let locate = |error: Error| error.map_line(|line| Some(line_in_file(line)));
    let runs = read(Lines::new(&text), &mut metadata).map_err(locate)?;
    metadata.source.doubt = metadata.source.doubt.take().map(|doubt| doubt.map_error(locate));
    metadata.source.states.iter_mut().for_each(|(_, line)| *line = line_in_file(*line));
    if let Some(drawn) = metadata.extent.filter(|_| metadata.source.is_board) {
        metadata.extent = Some(sizes.board(drawn, -1, None)?);
    }
    Ok(Reading::new("rows of cells", strings[0].line, runs, metadata))
}

fn scalar<'a>(document: &Document<'a>, keys: &[&str]) -> Option<Scalar<'a>> {
    document.settings.iter().find_map(|(key, setting)| match setting {
        Setting::Scalar(scalar) if keys.iter().any(|known| known.eq_ignore_ascii_case(key)) => Some(*scalar),
        _ => None,
    })
}

/// The size that keys give. A count of columns and rows comes before a width and a height, which may be in pixels.
fn named_size(document: &Document<'_>) -> Option<(Extent, usize)> {
    let sides: [(&[&str], &[&str]); 2] = [(&["columns", "cols"], &["rows"]), (&["width", "w"], &["height", "h"])];
    sides.into_iter().find_map(|(width, height)| {
        let [width, height] = [scalar(document, width)?, scalar(document, height)?];
        let side = |side: Scalar<'_>| Field::parse(side.text, None)?.number().filter(|side| *side > 0);
        Some((Extent { width: side(width)?, height: side(height)? }, width.line))
    })
}

/// The rule under a key of its own, or as two lists of counts such as `"birth": [3], "survival": [2, 3]`.
fn named_rule(document: &Document<'_>) -> Option<(String, usize)> {
    let is_named = |rule: &Scalar<'_>| !rule.text.is_empty() && (rule.is_quoted || rule.text.contains('/'));
    if let Some(rule) = scalar(document, &["rule", "rules", "rulestring"]).filter(is_named) {
        return Some((rule.text.replace("\\/", "/"), rule.line));
    }
    let [birth, survival] = RULE_KEYS.map(|keys| {
        document.settings.iter().find_map(|(key, setting)| match setting {
            Setting::Row(index) if keys.iter().any(|known| known.eq_ignore_ascii_case(key)) => {
                Some(document.sheet.row(*index))
            }
            _ => None,
        })
    });
    let [birth, survival] = [birth?, survival?];
    let [births, survivals] = [birth, survival]
        .map(|row| row.fields().filter_map(Field::number).map(|count| count.to_string()).collect::<String>());
    Some((format!("B{births}/S{survivals}"), birth.line))
}
