//! The one writer of rows, as CSV or JSON lines.
//!
//! A row is anything that serializes to a JSON object. Its CSV form has the same values, by the names of the columns.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// A spreadsheet keeps this many digits of a number, and rounds the rest away.
const SPREADSHEET_DIGITS: usize = 15;

/// Most rows fit this many bytes.
const USUAL_LINE: usize = 256;

/// The columns that hold a seed, and the one that lists several.
const SEED_COLUMNS: [&str; 2] = ["seed", "sample_seed"];
const SEED_LIST_COLUMN: &str = "sample_seeds";

/// How rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum TableFormat {
    /// Comma-separated values, under a header.
    Csv,
    /// A JSON object on each line.
    Jsonl,
}

/// Writes the rows of one table, in its format and with its columns, which it may own.
#[derive(Clone, Copy)]
pub(crate) struct RowWriter<Columns = &'static [&'static str]> {
    pub format: TableFormat,
    pub columns: Columns,
    /// Whether JSON goes without spaces.
    pub is_compact: bool,
}

impl<Columns: AsRef<[&'static str]>> RowWriter<Columns> {
    pub fn write_header(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == TableFormat::Csv {
            write_csv(self.columns.as_ref().iter().map(|name| Cow::from(*name)), out)
        } else {
            Ok(())
        }
    }

    pub fn write(&self, row: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            TableFormat::Csv => {
                let fields = Fields::of(row)?;
                let mut cells = fields.in_columns(self.columns.as_ref())?;
                group_seeds(&mut cells, self.columns.as_ref());
                write_csv(cells.into_iter().map(as_text), out)
            }
            TableFormat::Jsonl => write_json(row, self.is_compact, out),
        }
    }
}

/// Writes a value as one line, in a single write.
pub(crate) fn write_json(value: &impl Serialize, is_compact: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::with_capacity(USUAL_LINE);
    match is_compact {
        true => serde_json::to_writer(&mut line, value)?,
        false => value.serialize(&mut serde_json::Serializer::with_formatter(&mut line, Spaced))?,
    }
    line.push(b'\n');
    out.write_all(&line)
}

/// The fields of a row, each with its value as JSON.
pub(crate) struct Fields(String);

impl Fields {
    pub fn of(row: &impl Serialize) -> io::Result<Self> {
        let mut text = Vec::with_capacity(USUAL_LINE);
        row.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Tabbed { depth: 0 }))?;
        String::from_utf8(text).map(Self).map_err(io::Error::other)
    }

    /// The cell in each column. Text loses its quotes, a null or a missing field is empty, and any other value is spelled as
    /// in JSON.
    pub fn in_columns(&self, columns: &[&str]) -> io::Result<Vec<Field<'_>>> {
        let mut cells = Vec::from_iter(columns.iter().map(|_| Field::Value("".into())));
        let mut parts = self.0.split(['\t']).skip(1);
        let mut next = 0;
        while let Some((name, value)) = parts.next().zip(parts.next()) {
            // The fields mostly come in the order of the columns, so the search starts after the last one found.
            let mut places = (next..columns.len()).chain(0..next);
            let Some(place) = places.find(|place| Some(columns[*place]) == unquoted(name)) else { continue };
            next = place + 1;
            cells[place] = match unquoted(value) {
                Some(text) if text.contains('\\') => Field::Text(serde_json::from_str::<String>(value)?.into()),
                Some(text) => Field::Text(text.into()),
                None => Field::Value(if value == "null" { "" } else { value }.into()),
            };
        }
        Ok(cells)
    }
}

fn unquoted(json: &str) -> Option<&str> {
    json.strip_prefix('"')?.strip_suffix('"')
}

/// JSON in which the outermost object has no braces, and a tab before each name and each value. Since JSON escapes the tabs
/// in text, that can be taken apart without parsing it, which would cost more than a small run of a sweep does.
struct Tabbed {
    /// The objects that are open.
    depth: usize,
}

impl Tabbed {
    fn write<W: Write + ?Sized>(&self, out: &mut W, outermost: &[u8], nested: &[u8]) -> io::Result<()> {
        out.write_all(if self.depth == 1 { outermost } else { nested })
    }
}

impl Formatter for Tabbed {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        self.write(out, b"", b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, b"", b"}")?;
        self.depth -= 1;
        Ok(())
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.write(out, b"\t", if is_first { b"" } else { b"," })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, b"\t", b":")
    }
}

/// One cell of a row.
pub(crate) enum Field<'a> {
    /// Text, which may come from a user's file and so must be made safe to show.
    Text(Cow<'a, str>),
    /// A number or any other value that the program itself has spelled.
    Value(Cow<'a, str>),
}

/// Spells the long seeds of a row so that a spreadsheet takes them for text. Rounded, they would be other soups' seeds.
fn group_seeds(cells: &mut [Field<'_>], columns: &[&str]) {
    // A row of Catagolue's soups has texts for its seeds, which must stay as they are even if they consist of digits.
    let mut are_numbers = false;
    for (cell, column) in cells.iter_mut().zip(columns) {
        match cell {
            Field::Value(seed) if SEED_COLUMNS.contains(column) => {
                if seed.len() > SPREADSHEET_DIGITS {
                    *seed = in_groups(seed).into();
                }
                are_numbers = true;
            }
            Field::Text(seeds) if are_numbers && *column == SEED_LIST_COLUMN => {
                *seeds = seeds.split(' ').map(in_groups).collect::<Vec<_>>().join(" ").into();
            }
            _ => {}
        }
    }
}

/// A whole number as `1_234_567_890_123_456`, if it has more digits than a spreadsheet keeps.
fn in_groups(number: &str) -> String {
    if number.len() <= SPREADSHEET_DIGITS || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return number.to_owned();
    }
    number.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join("_")
}

/// A cell as it is written in CSV. A spreadsheet takes text that starts with `=`, `+`, `-` or `@` for a formula, so an
/// apostrophe is put before it. A terminal obeys control characters, so those are spelled out as escapes.
fn as_text(field: Field<'_>) -> Cow<'_, str> {
    match field {
        Field::Value(value) => value,
        Field::Text(text) => {
            let spelled = |sign: char| if sign.is_control() { sign.escape_default().to_string() } else { sign.into() };
            let text = if text.contains(char::is_control) { text.chars().map(spelled).collect() } else { text };
            if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
        }
    }
}

fn write_csv<'a>(cells: impl Iterator<Item = Cow<'a, str>>, out: &mut dyn Write) -> io::Result<()> {
    let mut line = csv::WriterBuilder::new().buffer_capacity(USUAL_LINE).from_writer(Vec::with_capacity(USUAL_LINE));
    for cell in cells {
        line.write_field(&*cell)?;
    }
    line.write_record(None::<&[u8]>)?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// JSON on one line, with a space after each colon and comma.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_takes_each_field_by_its_name_whatever_it_holds() {
        let row = serde_json::json!({"a": {"x": [1, {"y": "\t"}], "z": 2}, "b": "say \"\t\"", "c": null, "d": 7, "e": "null"});
        let columns: &[&str] = &["d", "missing", "b", "e", "a", "c"];
        let mut line = Vec::new();
        RowWriter { format: TableFormat::Csv, columns, is_compact: false }.write(&row, &mut line).unwrap();
        let cells =
            csv::ReaderBuilder::new().has_headers(false).from_reader(&line[..]).records().next().unwrap().unwrap();
        assert_eq!(cells, vec!["7", "", r#"say "\t""#, "null", r#"{"x":[1,{"y":"\t"}],"z":2}"#, ""]);
    }
}
