//! Finding the rows in JSON: an array of arrays, alone or as the one such value in an object. A Python list of lists
//! is read the same way.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::base::text::{excerpt, json_fault};
use crate::base::{Budget, Error, Result};
use crate::format::common::lines::{Line, Lines};

/// The text of each row, or `None` if this is no JSON.
pub(in crate::format) fn rows<'a>(lines: &Lines<'a>) -> Option<Result<Vec<Line<'a>>>> {
    let text = lines.rest.trim_start();
    let is_object = text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    if !is_object && !is_nested(text) {
        return None;
    }
    let reserved = Budget::process().reserve(text.matches('[').count() as f64 * 2.0 * size_of::<Line<'_>>() as f64);
    if let Err(error) = reserved {
        return Some(Err(error));
    }
    let damaged = |error: serde_json::Error| {
        let line = lines.rest.lines().nth(error.line().saturating_sub(1));
        let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).filter(|_| !error.is_eof());
        let place = rest.map(|rest| format!(" at {}", excerpt(rest))).unwrap_or_default();
        let message = format!("the JSON is damaged or cut short: {}{place}", json_fault(&error));
        Error::input(message).at_line(lines.number + error.line().saturating_sub(1))
    };
    let array =
        if is_object { serde_json::from_str(lines.rest).map_err(damaged).and_then(only_array) } else { Ok(text) };
    match array.map(serde_json::from_str::<Vec<&RawValue>>) {
        Ok(Ok(rows)) => Some(Ok(located(rows.into_iter().map(RawValue::get), lines))),
        // What is no Python list either, such as an array that numpy printed, is read as text.
        Ok(Err(error)) if !error.is_eof() => python_rows(text).map(|rows| Ok(located(rows.into_iter(), lines))),
        Ok(Err(error)) => Some(Err(damaged(error))),
        Err(error) => Some(Err(error)),
    }
}

fn is_nested(text: &str) -> bool {
    text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('['))
}

fn only_array(object: BTreeMap<String, &RawValue>) -> Result<&str> {
    let mut arrays = object.iter().filter(|(_, value)| is_nested(value.get()));
    match (arrays.next(), arrays.next()) {
        (Some((_, value)), None) => Ok(value.get()),
        (Some((first, _)), Some((second, _))) => {
            let (first, second) = (excerpt(first), excerpt(second));
            Err(Error::input(format!("the JSON has rows under both {first} and {second}; keep one of them")))
        }
        (None, _) => Err(Error::input("the JSON holds no pattern, which is an array of rows such as [[0,1],[1,1]]")),
    }
}

/// The rows of a list that JSON refuses for its words, such as `True` or `NaN`, or for a comma before a bracket.
fn python_rows(text: &str) -> Option<Vec<&str>> {
    let inside = text.trim_end().strip_prefix('[')?.strip_suffix(']')?.trim();
    let mut rows = Vec::new();
    for (index, item) in inside.strip_suffix(',').unwrap_or(inside).split_inclusive(']').enumerate() {
        let item = if index == 0 { item } else { item.trim_start().strip_prefix(',')? };
        let row = item.trim_start().strip_prefix('[')?.strip_suffix(']')?.trim_end();
        rows.push(row.strip_suffix(',').unwrap_or(row));
    }
    Some(rows).filter(|rows| rows.first().is_some_and(|row| row.contains(',')))
}

fn located<'a>(rows: impl Iterator<Item = &'a str>, lines: &Lines<'a>) -> Vec<Line<'a>> {
    let mut lines = lines.clone();
    let locate = |text: &'a str| {
        lines.skip_to(&lines.rest[text.as_ptr().addr() - lines.rest.as_ptr().addr()..]);
        Line { number: lines.number, text, indent: "", whole: text }
    };
    rows.map(locate).collect()
}
