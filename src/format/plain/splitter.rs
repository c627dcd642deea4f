//! Cutting a line of a table into its fields.

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::margins::without_remark;
use super::sheet::Field;
use crate::base::Result;
use crate::format::common::lines::Line;
use crate::format::common::marks::Marks;

/// No more of a header's names are looked at than this.
const MOST_NAMES: usize = 1 << 16;
/// A longer field is words, and only its start is kept.
const LONGEST_FIELD: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimiter {
    Byte(u8),
    Spaces,
    /// Each digit is a field.
    None,
}

impl Delimiter {
    /// Without a delimiter of their own between them, marks make a grid and no table.
    pub fn parse(self, text: &str, marks: Option<&Marks>) -> Option<Field> {
        let field = Field::parse(text, marks)?;
        match self {
            Self::Byte(_) => Some(field),
            Self::Spaces if text.contains(',') => None,
            Self::Spaces | Self::None => field.number().map(Field::Number),
        }
    }
}

/// Cuts a line into its fields.
///
/// It uses the parser of the `csv` crate without that crate's reader, which would copy each row into memory that no
/// budget counts, and would let a stray quote in a title swallow the lines after it.
pub(super) struct Splitter {
    pub delimiter: Delimiter,
    parser: csv_core::Reader,
}

impl Splitter {
    pub fn new(delimiter: Delimiter) -> Self {
        let byte = if let Delimiter::Byte(byte) = delimiter { byte } else { b',' };
        Self { delimiter, parser: ReaderBuilder::new().delimiter(byte).terminator(Terminator::Any(b'\n')).build() }
    }

    /// A fresh splitter for the same delimiter.
    pub fn another(&self) -> Self {
        Self::new(self.delimiter)
    }

    /// Visits each field without its quotes and spaces, for as long as `visit` returns true.
    pub fn split(&mut self, line: Line<'_>, mut visit: impl FnMut(&str) -> Result<bool>) -> Result<bool> {
        let text = match self.delimiter {
            Delimiter::Byte(b'\t') => line.whole.trim_start_matches([' ', '>']),
            Delimiter::Byte(b';') => line.text,
            _ => line.text.trim_end_matches(';'),
        };
        // A spreadsheet that held each row in a single cell saves it as `"0,1,0"`.
        let text = without_remark(text);
        let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = unquoted.filter(|inside| !inside.contains('"')).unwrap_or(text);

        let mut visit = |field: &str| visit(field.trim_matches([' ', '\t', '"', '\'']));
        let mut visit_all = |fields: &mut dyn Iterator<Item = &str>| {
            for field in fields {
                if !visit(field)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        match self.delimiter {
            Delimiter::Spaces => return visit_all(&mut text.split_ascii_whitespace()),
            Delimiter::None => return visit_all(&mut text.split_inclusive(|_| true)),
            Delimiter::Byte(_) => {}
        }
        self.parser.reset();
        let mut rest = text.as_bytes();
        let mut field = [0; LONGEST_FIELD];
        let mut length = 0;
        loop {
            let (outcome, consumed, written) = self.parser.read_field(rest, &mut field[length..]);
            rest = &rest[consumed..];
            length += written;
            let is_last = match outcome {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::End => return Ok(true),
                ReadFieldResult::OutputFull => true,
                ReadFieldResult::Field { record_end } => record_end,
            };
            let is_wanted = visit(&String::from_utf8_lossy(&field[..std::mem::take(&mut length)]))?;
            if is_last || !is_wanted {
                return Ok(is_wanted && outcome != ReadFieldResult::OutputFull);
            }
        }
    }

    /// The first fields of a line, without the empty ones at its end.
    pub fn fields(&mut self, line: Line<'_>) -> Vec<String> {
        let mut fields = Vec::new();
        _ = self.split(line, |field| {
            fields.push(field.to_owned());
            Ok(fields.len() < MOST_NAMES)
        });
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        fields
    }
}
