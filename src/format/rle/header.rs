//! The line `x = 3, y = 3, rule = B3/S23`.

use crate::base::geometry::MAX_SIDE;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::format::common::lines::Lines;
use crate::format::common::metadata::Metadata;

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: [char; 2] = ['"', '\''];

/// The size that a file claims, which may be wrong or 0.
pub(super) struct Header {
    pub width: i64,
    pub height: i64,
}

pub(in crate::format) fn is_header(line: &str) -> bool {
    split_key(line).is_some_and(|(key, _)| ["x", "y", "rule"].iter().any(|known| known.eq_ignore_ascii_case(key)))
}

/// Reads the header if there is one. It may be wrapped over lines, and share its last with the body.
pub(super) fn read(lines: &mut Lines<'_>, metadata: &mut Metadata) -> Result<Option<Header>> {
    let (mut header, mut seen) = (Header { width: 0, height: 0 }, [false; 3]);
    loop {
        let ahead = lines.rest.trim_start_matches([' ', '\t', '\n', ',', ';', '>']);
        let Some((key, rest)) = split_key(ahead) else { return Ok(seen.contains(&true).then_some(header)) };
        lines.skip_to(rest);
        let known = ["x", "y", "rule"].iter().position(|known| known.eq_ignore_ascii_case(key));
        let (value, rest) = match known {
            Some(2) => split_rule(rest),
            Some(_) if split_key(rest).is_some() => ("", rest),
            Some(_) => split_word(rest),
            None => split_list(rest),
        };
        match known {
            Some(index) if std::mem::replace(&mut seen[index], true) => {
                Err(Error::input(format!("the header gives {key} twice; keep one header")))
            }
            Some(0) => side(key, value).map(|width| header.width = width),
            Some(1) => side(key, value).map(|height| header.height = height),
            Some(_) if value.contains(['$', '!']) => Err(Error::input(format!(
                "the rule runs into the cells in {}; begin a new line after the rule",
                excerpt(value)
            ))),
            Some(_) => metadata.set_rule(value.trim_matches(QUOTES), lines.number),
            // A mistyped `rule` must not leave the pattern to run as Life.
            None if strsim::damerau_levenshtein(&key.to_ascii_lowercase(), "rule") == 1 => {
                Err(Error::input(format!("the header has the key {}; did you mean rule?", excerpt(key))))
            }
            None => Ok(()),
        }
        .map_err(|error| error.at_line(lines.number))?;
        lines.skip_to(rest);
    }
}

/// A rule as a header can hold it. Where a part of its name would be read as cells, as another key or as a forum's
/// tag, underscores take the place of the separators, as in `Variant_2`. Rule files are found under either spelling.
pub(super) fn spell_rule(rule: &str) -> String {
    let has_tag = ["[code", "[/code"].iter().any(|tag| rule.to_ascii_lowercase().contains(tag));
    if split_rule(rule).0.trim_matches(QUOTES) == rule && !rule.contains(['$', '!', '\n']) && !has_tag {
        return rule.to_owned();
    }
    let is_kept = |at: usize, letter: char| match letter {
        ',' => rule[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
        _ => letter.is_alphanumeric() || "/:+-*.".contains(letter),
    };
    rule.char_indices().map(|(at, letter)| if is_kept(at, letter) { letter } else { '_' }).collect()
}

/// The name before an `=`, and the text after it.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take(40).take_while(|byte| byte.is_ascii_alphabetic() || *byte == b'_').count();
    let (key, rest) = text.split_at(length);
    let value = rest.trim_start_matches(BLANKS).strip_prefix('=')?;
    (length > 0).then(|| (key, value.trim_start_matches(BLANKS)))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find([' ', '\t', '\n', ',', ';']).unwrap_or(text.len()))
}

/// A value that may have commas, as in `(0, 255, 0)` or `0,255,0`.
fn split_list(text: &str) -> (&str, &str) {
    let line = text.split('\n').next().unwrap_or(text);
    let mut brackets = [('(', ')'), ('[', ']'), ('{', '}'), ('"', '"')].into_iter();
    if let Some(end) = brackets.find_map(|(open, close)| line.strip_prefix(open)?.find(close)) {
        return text.split_at(end + 2);
    }
    let mut rest = split_word(text).1;
    while let Some((_, after)) = rest.strip_prefix(',').map(split_word).filter(|(word, _)| word.parse::<f64>().is_ok())
    {
        rest = after;
    }
    text.split_at(text.len() - rest.len())
}

/// A rule may have commas (`R5,C0,M1`) and spaces (`Day & Night`); it ends at a key or at the body.
fn split_rule(text: &str) -> (&str, &str) {
    let mut rest = split_word(text).1;
    loop {
        let rule = &text[..text.len() - rest.len()];
        let ahead = rest.trim_start_matches([' ', '\t', ',', ';']);
        let (word, after) = split_word(ahead);
        let gap = &rest[..rest.len() - ahead.len()];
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

fn side(key: &str, value: &str) -> Result<i64> {
    // Programs write these for a size that they do not know.
    if value.is_empty() || value.strip_prefix('-').is_some_and(crate::format::common::number::is_digits) {
        return Ok(0);
    }
    if !crate::format::common::number::is_digits(value) {
        return Err(Error::input(format!("the header's {key} is {}, where a whole number should be", excerpt(value))));
    }
    value.parse().ok().filter(|side| *side <= MAX_SIDE).ok_or_else(|| {
        let (value, bits) = (excerpt(value), MAX_SIDE.ilog2());
        Error::limit(format!("the header's {key} is {value}, which is too large: the limit is 2^{bits}"))
    })
}
