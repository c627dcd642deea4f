//! Rows of fields as spreadsheets and programs write them, which matrices and coordinates share.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::json;
use crate::base::Result;
use crate::format::common::lines::{Line, Lines};
use crate::format::common::marks::{is_usually_alive, is_usually_dead};
use crate::format::common::metadata::Metadata;

/// The delimiter is told from this many lines, and no more than that may be titles.
const SAMPLE_LINES: usize = 100;

pub(in crate::format) struct TextTable<'a> {
    /// The comments, titles and names of columns above the rows.
    pub titles: Vec<Line<'a>>,
    pub delimiter: Delimiter,
    splitter: Splitter,
    has_zeros: bool,
    lines: Lines<'a>,
    json_rows: Option<Vec<Line<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Delimiter {
    Mark(char),
    Spaces,
    /// Each character is a field.
    None,
}

impl<'a> TextTable<'a> {
    /// `None` if no row begins with a number or a cell's mark.
    pub fn find(mut lines: Lines<'a>) -> Result<Option<Self>> {
        let mut below_comments = lines.clone();
        lines.clone().take_while(|line| is_comment(line.text)).for_each(|_| _ = below_comments.next());
        if let Some(rows) = json::rows(&below_comments).transpose()? {
            return Ok(Some(Self {
                titles: Vec::new(),
                delimiter: Delimiter::Mark(','),
                splitter: Splitter::new(Delimiter::Mark(',')),
                has_zeros: true,
                lines,
                json_rows: Some(rows),
            }));
        }
        let sample = lines.clone().filter(|line| !is_comment(line.text)).take(SAMPLE_LINES);
        let delimiter = delimiter(sample.clone());
        let mut table = Self {
            titles: Vec::new(),
            delimiter,
            splitter: Splitter::new(delimiter),
            has_zeros: false,
            lines: lines.clone(),
            json_rows: None,
        };
        table.has_zeros = sample.clone().any(|line| table.fields(line).any(|field| number(field) == Some(0.0)));
        while let Some(line) = lines.next() {
            if table.is_row(line) && !table.is_title(line) {
                return Ok(Some(table));
            }
            table.titles.extend(Some(line).filter(|line| !line.text.is_empty()));
            table.lines = lines.clone();
            if table.titles.len() > 10 * SAMPLE_LINES {
                break;
            }
        }
        Ok(None)
    }

    pub fn rows(&self) -> Box<dyn Iterator<Item = Line<'a>> + '_> {
        match &self.json_rows {
            Some(rows) => Box::new(rows.iter().copied()),
            None => Box::new(self.lines.clone().filter(|line| self.is_row(*line))),
        }
    }

    /// The fields of a row, without quotes and spaces.
    pub fn fields(&self, line: Line<'a>) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        let (delimiter, text) = (self.delimiter, unbracketed(line.text));
        let mut rest =
            Some(if delimiter == Delimiter::Mark('\t') { line.whole.trim_start_matches([' ', '>']) } else { text });
        if matches!(delimiter, Delimiter::Mark(_)) {
            rest = rest.map(without_row_quotes);
        }
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let field;
            (field, rest) = match delimiter {
                Delimiter::Mark(_) => self.splitter.first_field(text),
                Delimiter::Spaces => {
                    text.split_once([' ', '\t']).map_or((text, None), |(field, rest)| (field, Some(rest.trim_start())))
                }
                Delimiter::None => {
                    text.split_at_checked(text.chars().next()?.len_utf8()).map(|(field, rest)| (field, Some(rest)))?
                }
            };
            Some(field.trim_matches([' ', '\t', '\n', '"', '\'']))
        })
    }

    /// Keeps what lies around the rows as comments, and warns of what may have been meant otherwise.
    pub fn note_the_rest(&self, metadata: &mut Metadata) {
        self.titles.iter().for_each(|title| metadata.pass_over(*title, "a title"));
        let numbers = || self.rows().map(|row| row.number);
        let gaps = || numbers().zip(numbers().skip(1)).filter(|(above, below)| below - above > 1);
        // With a gap after every row, the file is only double-spaced.
        if let Some((above, _)) =
            gaps().next().filter(|_| self.json_rows.is_none() && gaps().count() + 1 < numbers().count())
        {
            metadata.warn(above + 1, "this line is passed over, and the rows after it continue those before");
        }
    }

    fn is_row(&self, line: Line<'_>) -> bool {
        let has_tabs = self.delimiter == Delimiter::Mark('\t') && line.whole.contains('\t');
        let Delimiter::Mark(mark) = self.delimiter else {
            return !is_comment(line.text) && !unbracketed(line.text).is_empty();
        };
        if line.text.starts_with('#') {
            // A live mark or a spreadsheet's error, such as #N/A, may be the first cell.
            let has_cells = || {
                self.fields(line).count() > 1
                    && self.fields(line).skip(1).all(|field| field.is_empty() || is_cell(field))
            };
            return !line.text.starts_with("# ") && has_cells();
        }
        // Where dead cells are written as 0, a spreadsheet's empty row is no row.
        let is_empty = unbracketed(line.text).trim_matches([mark, '"']).is_empty();
        !is_comment(line.text) && (!is_empty || !self.has_zeros && (has_tabs || line.text.contains(mark)))
    }

    /// A title begins with a word, and at most half of it could be cells.
    fn is_title(&self, line: Line<'a>) -> bool {
        if self.delimiter == Delimiter::None {
            let has_words = line.text.contains(|letter: char| letter.is_alphabetic() && !is_usually_alive(letter));
            let digits = line.text.bytes().filter(u8::is_ascii_digit).count();
            return has_words && 2 * digits <= line.text.len() || line.text.bytes().all(|byte| b"-=".contains(&byte));
        }
        let filled = || self.fields(line).filter(|field| !field.is_empty());
        let is_cell = |field: &&str| is_cell(field);
        let names_axes = filled().any(|field| field.eq_ignore_ascii_case("y"));
        names_axes
            || filled().next().is_some_and(|first| !is_cell(&first))
                && 2 * filled().filter(is_cell).count() <= filled().count()
    }
}

/// The parser of the `csv` crate, which knows that a delimiter within quotes ends no field.
///
/// It is used without the crate's own reader, which would copy each row into memory that no budget counts.
struct Splitter(RefCell<csv_core::Reader>);

impl Splitter {
    fn new(delimiter: Delimiter) -> Self {
        let mut builder = ReaderBuilder::new();
        if let Delimiter::Mark(mark) = delimiter {
            builder.delimiter(mark as u8);
        }
        // The rows are cut already, and one of JSON may have line breaks within it. Decoded text has no NUL.
        Self(RefCell::new(builder.terminator(Terminator::Any(b'\0')).build()))
    }

    /// The first field with its quotes, and the text after its delimiter if it has one.
    fn first_field<'a>(&self, text: &'a str) -> (&'a str, Option<&'a str>) {
        let mut parser = self.0.borrow_mut();
        parser.reset();
        let mut at = 0;
        while at < text.len() {
            // The parser's copy of the field is not needed, only where it ends.
            let (outcome, consumed, _) = parser.read_field(&text.as_bytes()[at..], &mut [0; 32]);
            at += consumed;
            if matches!(outcome, ReadFieldResult::Field { .. }) {
                return (&text[..at - 1], Some(&text[at..]));
            }
        }
        (text, None)
    }
}

/// A spreadsheet that held each row in a single cell saves it as `"0,1,0"`.
fn without_row_quotes(row: &str) -> &str {
    let inside = row.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(row)
}

/// A field's value, as in `1`, `1.0`, `1,0`, `1.000e+00` or `TRUE`.
pub(in crate::format) fn number(field: &str) -> Option<f64> {
    match field.as_bytes() {
        [digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        _ if field.eq_ignore_ascii_case("true") => Some(1.0),
        _ if field.eq_ignore_ascii_case("false") => Some(0.0),
        _ => field
            .parse()
            .or_else(|_| field.replace(',', ".").replace('−', "-").parse())
            .ok()
            .filter(|value: &f64| value.is_finite()),
    }
}

/// The one character of a field, if it is a grid's mark.
pub(in crate::format) fn mark(field: &str) -> Option<char> {
    field.parse().ok().filter(|mark| is_usually_alive(*mark) || is_usually_dead(*mark))
}

fn is_cell(field: &str) -> bool {
    number(field).is_some() || mark(field).is_some()
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!', '%']) || text.starts_with("//")
}

/// A row of a Python list or a C array, without its brackets.
fn unbracketed(text: &str) -> &str {
    let closed = Some(text.trim_end_matches([',', ';'])).filter(|text| text.ends_with([']', ')', '}'])).unwrap_or(text);
    closed.trim_start_matches(['[', '(', '{', ' ', '\n', '\t']).trim_end_matches([']', ')', '}', ' ', '\n', '\t'])
}

fn delimiter<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Delimiter {
    // Words in a title have separators of their own.
    let is_wordy = |text: &str| {
        text.split(|letter: char| !letter.is_alphabetic())
            .any(|word| word.chars().count() > 1 && number(word).is_none())
    };
    let rows = lines.filter(move |line| !line.text.is_empty() && !is_wordy(line.text));
    let has = |mark: char| rows.clone().any(|row| unbracketed(row.text).contains(mark));
    let has_outer_tabs =
        rows.clone().any(|row| row.whole.contains('\t')) && rows.clone().all(|row| row.text.len() == 1);
    if has(';') {
        Delimiter::Mark(';')
    } else if has_outer_tabs || has('\t') && !has(' ') && !rows.clone().any(|row| row.text.contains(",\t")) {
        Delimiter::Mark('\t')
    } else if has(',') {
        Delimiter::Mark(',')
    } else if has(' ')
        || has('\t')
        || rows.clone().any(|row| row.text.contains(char::is_alphabetic) && number(row.text).is_some())
    {
        Delimiter::Spaces
    } else {
        Delimiter::None
    }
}
