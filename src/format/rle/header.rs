//! The header of RLE, such as `x = 3, y = 3, rule = B3/S23`.
//!
//! Real headers vary: the commas may be missing, programs add keys of their own, and the cells may follow on the same
//! line. A rule may itself have commas and spaces. So the header is read one key at a time, and each kind of value has
//! its own way to find its end. The functions called `split_` return a value and the text after it.

use crate::base::geometry::MAX_SIDE;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::Lines;
use crate::format::common::metadata::{Extent, Metadata};
use crate::format::common::number::is_digits;

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: [char; 2] = ['"', '\''];

/// A longer word is no key. The limit keeps a long line of cells from being searched for an `=`.
const LONGEST_KEY: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Width,
    Height,
    Rule,
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        let keys = [("x", Self::Width), ("y", Self::Height), ("rule", Self::Rule)];
        keys.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, key)| key)
    }
}

pub(in crate::format) fn is_header(line: &str) -> bool {
    split_key(line).is_some_and(|(name, _)| Key::named(name).is_some())
}

/// Reads the header if there is one, and returns the size that it states, which may be wrong or 0.
///
/// The header may be wrapped over several lines, and share its last line with the cells.
pub(super) fn read(lines: &mut Lines<'_>, metadata: &mut Metadata) -> Result<Option<Extent>> {
    let mut extent = Extent::UNKNOWN;
    let mut seen = Vec::new();
    while let Some((name, text)) = split_key(lines.rest.trim_start_matches([' ', '\t', '\n', ',', ';', '>'])) {
        lines.skip_to(text);
        let line = lines.number;
        let key = Key::named(name);
        if key.is_some_and(|key| seen.contains(&key)) {
            return Err(Error::input(format!("the header gives {name} twice; keep one header")).at_line(line));
        }
        seen.extend(key);
        let rest = match key {
            Some(Key::Width) => read_side(name, text, &mut extent.width),
            Some(Key::Height) => read_side(name, text, &mut extent.height),
            Some(Key::Rule) => read_rule(text, line, metadata),
            None => skip_unknown(name, text),
        };
        lines.skip_to(rest.map_err(|error| error.at_line(line))?);
    }
    Ok((!seen.is_empty()).then_some(extent))
}

/// Reads the width or height that `text` begins with, and returns the text after it.
fn read_side<'a>(name: &str, text: &'a str, side: &mut i64) -> Result<&'a str> {
    // In `x = y = 3`, the next key follows at once.
    let (value, rest) = if split_key(text).is_some() { ("", text) } else { split_word(text) };
    *side = parse_side(name, value)?;
    Ok(rest)
}

/// Reads the rule that `text` begins with, and returns the text after it.
fn read_rule<'a>(text: &'a str, line: usize, metadata: &mut Metadata) -> Result<&'a str> {
    let (rule, rest) = split_rule(text);
    if rule.contains(['$', '!']) {
        let message = format!("the rule runs into the cells in {}; begin a new line after the rule", excerpt(rule));
        return Err(Error::input(message));
    }
    metadata.set_rule(rule.trim_matches(QUOTES), line)?;
    Ok(rest)
}

/// Returns the text after the value of a key that some other program added, such as `fps = 10`.
fn skip_unknown<'a>(name: &str, text: &'a str) -> Result<&'a str> {
    // A mistyped `rule` must not leave the pattern to run as Life.
    if strsim::damerau_levenshtein(&name.to_ascii_lowercase(), "rule") == 1 {
        return Err(Error::input(format!("the header has the key {}; did you mean rule?", excerpt(name))));
    }
    Ok(split_list(text).1)
}

/// A rule as a header can hold it. Where a part of its name would be read as cells, as another key or as a forum's
/// tag, underscores take the place of the separators, as in `Variant_2`. Rule files are found under either spelling.
pub(super) fn spell_rule(rule: &str) -> String {
    let has_tag = ["[code", "[/code"].iter().any(|tag| rule.to_ascii_lowercase().contains(tag));
    if split_rule(rule).0.trim_matches(QUOTES) == rule && !rule.contains(['$', '!', '\n']) && !has_tag {
        return rule.to_owned();
    }
    // The commas of `R5,C0` are lost, but not that of the board in `:T30,20`.
    let is_kept = |at: usize, letter: char| match letter {
        ',' => rule[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
        _ => letter.is_alphanumeric() || "/:+-*.".contains(letter),
    };
    rule.char_indices().map(|(at, letter)| if is_kept(at, letter) { letter } else { '_' }).collect()
}

/// The name before an `=`, and the text after it.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take(LONGEST_KEY).take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'_').count();
    let (key, rest) = text.split_at(length);
    let value = rest.trim_start_matches(BLANKS).strip_prefix('=')?;
    (length > 0).then(|| (key, value.trim_start_matches(BLANKS)))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', '\t', '\n', ',', ';']).unwrap_or(text.len()))
}

/// Splits off a value that may have commas, as in `(0, 255, 0)` or `0,255,0`.
fn split_list(text: &str) -> (&str, &str) {
    let line = text.split('\n').next().unwrap_or(text);
    let mut brackets = [('(', ')'), ('[', ']'), ('{', '}'), ('"', '"')].into_iter();
    if let Some(inside) = brackets.find_map(|(open, close)| line.strip_prefix(open)?.find(close)) {
        return text.split_at("()".len() + inside);
    }
    let mut rest = split_word(text).1;
    while let Some((_, after)) = rest.strip_prefix(',').map(split_word).filter(|(word, _)| word.parse::<f64>().is_ok())
    {
        rest = after;
    }
    text.split_at(text.len() - rest.len())
}

/// Splits off a rule, which may have commas (`R5,C0,M1`) and spaces (`Day & Night`).
///
/// It takes one word after another, up to the end of the line, a comment, the next key or a word that looks like cells.
fn split_rule(text: &str) -> (&str, &str) {
    let mut rest = split_word(text).1;
    loop {
        let rule = &text[..text.len() - rest.len()];
        let ahead = rest.trim_start_matches([' ', '\t', ',', ';']);
        let (word, after) = split_word(ahead);
        let gap = &rest[..rest.len() - ahead.len()];
        // After a comma, a colon or a slash the rule must go on, even with a word such as `M1` that could be cells.
        let is_joined = gap.ends_with(',') || rule.ends_with([':', '/']);
        let is_runs = |letters: &str| word.chars().all(|letter| letter.is_ascii_digit() || letters.contains(letter));
        let is_body = word.contains(['$', '!'])
            || word.contains(['b', 'o']) && is_runs("bo") && !is_joined
            || is_runs(".ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy") && !is_joined && !gap.contains(',');
        if word.is_empty() || word.starts_with('#') || is_body || split_key(ahead).is_some() {
            return (rule, ahead);
        }
        rest = after;
    }
}

fn parse_side(key: &str, value: &str) -> Result<i64> {
    // Programs write nothing, or a negative number, for a size that they do not know.
    if value.is_empty() || value.strip_prefix('-').is_some_and(is_digits) {
        return Ok(0);
    }
    if !is_digits(value) {
        return Err(Error::input(format!("the header's {key} is {}, where a whole number should be", excerpt(value))));
    }
    value.parse().ok().filter(|side| *side <= MAX_SIDE).ok_or_else(|| {
        let value = excerpt(value);
        let bits = MAX_SIDE.ilog2();
        Error::limit(format!("the header's {key} is {value}, which is too large: the limit is 2^{bits}"))
    })
}
