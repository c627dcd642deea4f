//! The lines of words around rows of cells. Most are notes, but some name the rule or say where the rows lie.

use super::lines::{Line, strip_keyword};
use super::metadata::Metadata;
use super::notes::{POSITION, RULE};
use super::number;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::rule::{parse_rule, split_suffix};

/// A longer line is not tried as a rule, unless it says that it is one.
const LONGEST_INFORMAL_RULE: usize = 200;

pub(in crate::format) fn read(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    let outcome = if let Some(place) = line.text.strip_prefix("! ").and_then(|text| text.strip_prefix(POSITION)) {
        number::position(place).map(|corner| metadata.corner = Some(corner))
    } else if let Some(rule) = declared_rule(line.text) {
        metadata.set_rule(rule, line.number)
    } else if let Some(rule) = informal_rule(line.text).filter(|_| metadata.source.rule.is_none()) {
        metadata.set_rule(rule, line.number)
    } else {
        refuse_inclusion(line).map(|()| metadata.add_note(line.text))
    };
    outcome.map_err(|error| error.at_line(line.number))
}

fn is_built_in(rule: &str) -> bool {
    parse_rule(split_suffix(rule).0).is_ok()
}

/// The rule after plaintext's `!Rule:`, or after the `#R`, `#r` or `#U` of older formats.
fn declared_rule(text: &str) -> Option<&str> {
    if let Some(rule) = text.strip_prefix('!').and_then(|text| text.strip_prefix(RULE)).map(str::trim) {
        // In `B36/S23 (HighLife)`, the rule has a remark after it. Any other words may be the name of a rule file.
        let first_word = rule.split(' ').next().filter(|word| word.contains('/') && is_built_in(word));
        return Some(first_word.filter(|_| !is_built_in(rule)).unwrap_or(rule)).filter(|rule| !rule.is_empty());
    }
    let rule = ["#R ", "#r ", "#U "].iter().find_map(|mark| text.strip_prefix(mark))?.trim();
    (!rule.contains(' ') || is_built_in(rule)).then_some(rule)
}

/// The built-in rule in a line such as `rule: B36/S23`, or in one that is only `B36/S23`.
fn informal_rule(text: &str) -> Option<&str> {
    let labelled = |text| {
        strip_keyword(text, "rule")
            .map(|rest: &str| rest.trim_start_matches('s').trim_matches([':', '=', ',', ';', ' ', '"', '\'']))
    };
    let rule = match text.strip_prefix('!') {
        // `life` writes other notes after `!` too, and sees to it that only this spelling is never one of them.
        Some(comment) => comment.strip_prefix(' ')?.strip_prefix(RULE)?.trim(),
        None => match labelled(text.trim_start_matches(['#', '%', '/', ' '])) {
            Some(rule) => rule,
            None => Some(text.trim_end_matches([',', ';']))
                .filter(|text| text.starts_with(['B', 'b']) && text.contains('/'))?,
        },
    };
    (rule.len() <= LONGEST_INFORMAL_RULE && is_built_in(rule)).then_some(rule)
}

/// Refuses XLife's `#B name`, which hides the cells after it, and `#I name x y`, which adds others.
pub(in crate::format) fn refuse_inclusion(line: Line<'_>) -> Result<()> {
    let mut words = line.text.split_ascii_whitespace();
    if matches!(words.next(), Some("#I" | "#B"))
        && words.next().is_some()
        && words.all(|word| word.parse::<i64>().is_ok())
    {
        let message = format!(
            "XLife's #I and #B are not read, so {} would lose cells; save the pattern from XLife as RLE",
            excerpt(line.text)
        );
        return Err(Error::input(message).at_line(line.number));
    }
    Ok(())
}
