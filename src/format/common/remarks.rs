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

/// No more lines than this are tried as a rule, since each try may search Golly's folder.
const MAX_RULE_MENTIONS: usize = 256;

pub(in crate::format) fn read(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    take_in(line, metadata).map_err(|error| error.at_line(line.number))
}

fn take_in(line: Line<'_>, metadata: &mut Metadata) -> Result<()> {
    if let Some(place) = line.text.strip_prefix("! ").and_then(|text| text.strip_prefix(POSITION)) {
        return number::position(place).map(|corner| metadata.corner = Some(corner));
    }
    if let Some(mention) = RuleMention::in_line(line.text) {
        metadata.rule_mentions += 1;
        if metadata.rule_mentions > MAX_RULE_MENTIONS {
            return Err(Error::limit(format!("more than {MAX_RULE_MENTIONS} lines seem to name a rule; keep one")));
        }
        if let Some(rule) = mention.rule(metadata.source.rule.is_some()) {
            return metadata.set_rule(rule, line.number);
        }
    }
    refuse_inclusion(line).map(|()| metadata.add_note(line.text))
}

/// The words of a line that may be a rule.
enum RuleMention<'a> {
    /// They follow plaintext's `!Rule:`.
    Declared(&'a str),
    /// They follow the `#R`, `#r` or `#U` of older formats, where those letters have other meanings too.
    Lettered(&'a str),
    /// They are in a line such as `rule: B36/S23`, or in one that is only `B36/S23`.
    Informal(&'a str),
}

impl<'a> RuleMention<'a> {
    fn in_line(text: &'a str) -> Option<Self> {
        if let Some(words) = text.strip_prefix('!').and_then(|text| text.strip_prefix(RULE)) {
            return Some(Self::Declared(words.trim()));
        }
        if let Some(words) = ["#R ", "#r ", "#U "].iter().find_map(|mark| text.strip_prefix(mark)) {
            return Some(Self::Lettered(words.trim()));
        }
        let words = if let Some(comment) = text.strip_prefix('!') {
            // `life` writes other notes after `!` too, and sees to it that only this spelling is never one of them.
            comment.strip_prefix(' ')?.strip_prefix(RULE)?.trim()
        } else if let Some(rest) = strip_keyword(text.trim_start_matches(['#', '%', '/', ' ']), "rule") {
            rest.trim_start_matches('s').trim_matches([':', '=', ',', ';', ' ', '"', '\''])
        } else if text.starts_with(['B', 'b']) && text.contains('/') {
            text.trim_end_matches([',', ';'])
        } else {
            return None;
        };
        (words.len() <= LONGEST_INFORMAL_RULE).then_some(Self::Informal(words))
    }

    /// The rule, unless the line is a mere note. An informal one gives way if the file `has_rule` already.
    fn rule(&self, has_rule: bool) -> Option<&'a str> {
        let is_known = |rule: &str| parse_rule(split_suffix(rule).0).is_ok();
        match *self {
            Self::Declared(words) => {
                // In `B36/S23 (HighLife)`, the rule has a remark after it. Any other words may name a rule file.
                let first_word = words.split(' ').next().filter(|word| word.contains('/') && is_known(word));
                Some(first_word.filter(|_| !is_known(words)).unwrap_or(words)).filter(|rule| !rule.is_empty())
            }
            Self::Lettered(words) => (!words.contains(' ') || is_known(words)).then_some(words),
            Self::Informal(words) => (!has_rule && is_known(words)).then_some(words),
        }
    }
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
