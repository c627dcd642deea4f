//! Explaining the lines above and below the cells.
//!
//! A reading may pass over comments and lines of words. It may not pass over a line that could be cells, since that may
//! be a damaged row. Lines of numbers above the cells are gathered as [`Sizes`], which the cells must then agree with.

use super::sheet::Field;
use super::sizes::{Sizes, numbers_in};
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::Line;
use crate::format::common::marks::is_drawn;
use crate::format::common::metadata::Metadata;
use crate::format::common::{number, remarks};

/// The marks with which a comment begins in the languages and formats that boards are written for.
const COMMENT_MARKS: [&str; 4] = ["#", "!", "%", "//"];

/// What programs write for a value that they lack. A spreadsheet's errors, such as `#N/A`, end in one of these too.
const MISSING_VALUES: [&str; 11] =
    ["nan", "na", "n/a", "null", "none", "nil", "inf", "value!", "ref!", "div/0!", "num!"];
/// Words that label a number beside them, as in `width,10`.
const SETTINGS: [&str; 12] =
    ["width", "height", "size", "rows", "cols", "columns", "generation", "generations", "gen", "step", "steps", "rule"];

/// Reads the lines around the cells, whose first row is on the line `first_row`. The words are kept as notes.
pub(super) fn explain<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    first_row: usize,
    could_be_cells: impl Fn(Line<'a>) -> bool,
    metadata: &mut Metadata,
) -> Result<Sizes> {
    let mut sizes = Sizes::default();
    // A spreadsheet saves an empty row as its delimiters.
    for line in lines.filter(|line| !line.text.trim_matches([',', ';', '"', ' ', '\t']).is_empty()) {
        let error = |what: &str| Error::input(format!("found {} {what}", excerpt(line.text))).at_line(line.number);
        if let Some(numbers) = numbers_in(without_remark(line.text)) {
            if line.number > first_row { sizes.add_below(line, &numbers)? } else { sizes.add(line, numbers)? }
        } else if is_words(line.text) && !could_be_cells(line) {
            check_comment(line)?;
            remarks::read(line, metadata)?;
        } else {
            return Err(error("beside the cells, and it is neither a row nor words; mend or remove it"));
        }
    }
    Ok(sizes)
}

fn is_words(text: &str) -> bool {
    let is_underline = text.len() > 2 && text.bytes().all(|byte| b"-=_~*".contains(&byte));
    let is_date = text.len() >= 8 && text.split(['-', '/', '.']).filter(|part| number::is_digits(part)).count() == 3;
    is_underline || is_date || begins_comment(text) || text.contains(char::is_alphabetic) || text.ends_with(['.', ')'])
}

pub(super) fn begins_comment(text: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
}

/// Whether a line is a comment beyond doubt. `#1,0` is not, since it may be a row whose first character is damaged.
pub(super) fn is_sure_comment(text: &str) -> bool {
    let rest = COMMENT_MARKS.iter().find_map(|mark| text.strip_prefix(mark));
    let has_key = matches!(text.as_bytes(), [b'#', b'A'..=b'Z', b' ', ..])
        && !text.starts_with("#O ")
        && !text.starts_with("#X ");
    has_key || text.starts_with("//") || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

/// Whether a line beside rows of `width` numbers could be cells: a damaged row, a row with a note beside it, or a row of
/// a grid, above which those numbers would be sizes.
pub(super) fn could_be_numbers(line: Line<'_>, first_row: usize, width: usize) -> bool {
    let text = line.text;
    let is_decoration = |sign| "-_ ".contains(sign) || line.number < first_row && "#*".contains(sign);
    if is_drawn(text.trim_matches(['"', '\'', ',', '[', ']'])) {
        return !text.chars().all(is_decoration);
    }
    if is_sure_comment(text) {
        return false;
    }
    let is_separator = |sign: char| " \t,;\"[](){}".contains(sign);
    let is_stray = |sign: &char| !sign.is_ascii_digit() && !is_separator(*sign) && !".-".contains(*sign);
    let has_one_stray = text.chars().filter(is_stray).count() == 1;
    let leading_digits = text.bytes().take_while(|byte| b"01".contains(byte)).count();
    if has_one_stray && text.contains(|sign: char| sign.is_ascii_digit()) || leading_digits >= width.max(3) {
        return true;
    }

    if text.starts_with(|first: char| first.is_ascii_digit()) && text.contains(char::is_alphabetic) && !has_word(text) {
        return true;
    }

    let words = || text.split(is_separator).filter(|word| !word.is_empty());
    let is_number =
        |word: &&str| Field::parse(word, None).is_some() || word.parse::<f64>().is_ok() || is_missing_value(word);
    let numbers = words().filter(is_number).count();
    let others = words().count() - numbers;
    let first = words().next().unwrap_or_default();
    let is_heading = first.len() > 3 && first.starts_with(char::is_uppercase) && !text.contains([',', ';', '\t']);
    let is_labelled = first.ends_with([':', '='])
        || SETTINGS.iter().any(|setting| setting.eq_ignore_ascii_case(first))
        || is_heading && words().skip(1).all(number::is_digits) && (1..=2).contains(&numbers) && others == 1
        || words().any(|word| word.eq_ignore_ascii_case("y"));
    // `Week 3` is one field of a spreadsheet's title, and `NaN,3` is two.
    let is_one_field =
        text.contains([',', ';']) && text.trim_end_matches([',', ';']).trim_matches('"').split([',', ';']).count() == 1;
    let begins_with_row = width > 1 && words().take_while(is_number).count() >= width;
    let has_truth_values = words().filter(|word| Field::parse(word, None).is_some() && word.len() > 3).count() > 1;
    let has_one_bad_field = others == 1 && numbers > 0 && numbers < width;
    others == 0
        || !is_labelled
            && !is_one_field
            && (numbers > others || begins_with_row || has_truth_values || has_one_bad_field)
}

fn is_missing_value(field: &str) -> bool {
    MISSING_VALUES.iter().any(|value| value.eq_ignore_ascii_case(field.trim_start_matches(['#', '-'])))
}

/// Whether a text has a word of three letters or more that is neither a truth value nor a missing value.
pub(super) fn has_word(text: &str) -> bool {
    let is_long = |word: &&str| word.chars().filter(|sign| sign.is_alphabetic()).count() > 2;
    text.split([' ', '\t', ',', ';'])
        .filter(is_long)
        .any(|word| !is_missing_value(word) && Field::parse(word, None).is_none())
}

/// Refuses a line of XLife's that looks like a comment, but moves the cells after it or adds others.
pub(super) fn check_comment(line: Line<'_>) -> Result<()> {
    remarks::refuse_inclusion(line)?;
    if ["#P", "#R", "#A"].iter().any(|mark| line.text.strip_prefix(mark).is_some_and(number::is_pair)) {
        let message = format!("{} moves the cells after it, which only Life 1.05 can do", excerpt(line.text));
        return Err(Error::input(message).at_line(line.number));
    }
    Ok(())
}

/// The text before a remark at the end of a line, as in `3 4  # the first cell`.
pub(super) fn without_remark(text: &str) -> &str {
    if !text.ends_with(|last: char| !last.is_ascii_digit()) {
        return text;
    }
    let start = [" #", "\t#", " //", "\t//"].iter().filter_map(|mark| text.find(mark)).min();
    let has_words = |at: &usize| text[*at..].split(|sign: char| !sign.is_alphabetic()).any(|word| word.len() > 2);
    start.filter(has_words).map_or(text, |at| text[..at].trim_end())
}
