//! A rule's table that comes with the pattern: pasted into its file, or beside it in an archive.
//!
//! The table is kept among the pattern's comments, from its `@RULE` line on. So every format saves it,
//! and the saved file still loads.

use std::sync::Arc;

use super::common::lines::{Line, Lines};
use super::common::metadata::Metadata;
use super::rle;
use crate::base::text::excerpt;
use crate::base::{Budget, Reservation, Result};
use crate::rule::file::FileRule;
use crate::rule::split_suffix;

/// A text taken apart into its rules and the rest.
pub(super) struct PastedRules<'a> {
    /// With empty lines in place of the rules.
    pub rest: String,
    /// Each one's first line, and all its text.
    rules: Vec<(Line<'a>, &'a str)>,
    _memory: Reservation,
}

impl<'a> PastedRules<'a> {
    /// `None` unless there are both a rule with transitions and something else.
    pub fn split(text: &'a str) -> Result<Option<Self>> {
        if !text.contains("@RULE") {
            return Ok(None);
        }
        let _memory = Budget::process().reserve(text.len() as f64)?;
        let (mut lines, mut rest, mut rules) = (Lines::new(text), String::new(), Vec::new());
        loop {
            let here = lines.rest;
            let Some(line) = lines.next() else { break };
            let length = if rule_name(line.text).is_some() { rule_length(here) } else { None };
            let Some(rule) = length.map(|length| &here[..length]) else {
                rest.extend([line.whole, "\n"]);
                continue;
            };
            rules.push((line, rule));
            rest.extend(rule.matches('\n'));
            lines = Lines { rest: &here[rule.len()..], number: line.number + rule.matches('\n').count() };
        }
        let has_pattern = Lines::new(&rest).non_empty().any(|line| !line.text.starts_with('#'));
        Ok((has_pattern && !rules.is_empty()).then_some(Self { rest, rules, _memory }))
    }

    /// Gives the pattern the rule of its name, or the first if it names none.
    pub fn attach(&self, metadata: &mut Metadata) -> Result<()> {
        let named = metadata.source.rule.as_ref().map(|(rule, _)| split_suffix(rule).0.to_owned());
        let mut rules = self.rules.iter().filter_map(|(line, text)| Some((rule_name(line.text)?, line.number, *text)));
        let Some((name, line, text)) =
            rules.find(|(name, ..)| named.as_ref().is_none_or(|named| named.eq_ignore_ascii_case(name)))
        else {
            let message =
                format!("this rule is not used, since the pattern names {}", excerpt(&named.unwrap_or_default()));
            metadata.warn(self.rules[0].0.number, message);
            return Ok(());
        };
        if named.is_none() {
            metadata.set_rule(name, line)?;
        }
        // The empty lines give an error its place in the file.
        let unquoted = Lines::new(text).flat_map(|line| [line.text.trim_end_matches("[/code]"), "\n"]);
        let text: String = std::iter::repeat_n("\n", line - 1).chain(unquoted).collect();
        keep(named.as_deref().unwrap_or(name), &text, metadata).map(drop)
    }
}

/// Makes the content of a rule file the pattern's rule, and says whether it has any transitions.
pub(super) fn keep(name: &str, text: &str, metadata: &mut Metadata) -> Result<bool> {
    if !Lines::new(text).any(|line| has_transitions(line.text)) {
        return Ok(false);
    }
    adopt(name, text, metadata)?;
    metadata.notes.comments.push(format!("@RULE {name}"));
    let mut is_needed = false;
    for line in Lines::new(text)
        .map(|line| line.text.split('#').next().unwrap_or_default().trim())
        .filter(|line| !line.is_empty())
    {
        if line.starts_with('@') {
            is_needed = has_transitions(line) || line.starts_with("@COLORS");
        }
        metadata.notes.comments.extend(is_needed.then(|| line.to_owned()));
    }
    Ok(true)
}

/// Takes up the table that a saved pattern has in its comments.
pub(super) fn find_in_comments(metadata: &mut Metadata) {
    let (None, Some((rule, _))) = (&metadata.source.table, &metadata.source.rule) else { return };
    let (name, comments) = (split_suffix(rule).0.to_owned(), &metadata.notes.comments);
    let Some(start) = comments.iter().rposition(|comment| rule_name(comment) == Some(&name)) else { return };
    if !comments[start..].iter().any(|comment| has_transitions(comment)) {
        return;
    }
    let text = comments[start..].join("\n");
    let failure = match metadata.dropped_comments {
        true => Some("it is too long".to_owned()),
        false => adopt(&name, &text, metadata).err().map(|error| error.to_string()),
    };
    if let Some(cause) = failure {
        metadata.warn_of_file(format_args!("the rule in the comments is not used: {cause}"));
    }
}

fn adopt(name: &str, text: &str, metadata: &mut Metadata) -> Result<()> {
    metadata.source.table = Some(Arc::new(FileRule::parse(name, text.as_bytes())?));
    Ok(())
}

fn rule_name(line: &str) -> Option<&str> {
    line.trim_start_matches("[code]").strip_prefix("@RULE ")?.split_whitespace().next()
}

fn has_transitions(line: &str) -> bool {
    line.starts_with("@TABLE") || line.starts_with("@TREE")
}

/// How much of `text` is the rule that it begins with; `None` if that has no transitions.
fn rule_length(text: &str) -> Option<usize> {
    let (mut lines, mut is_whole, mut comments_start) = (Lines::new(text), false, None);
    lines.next();
    loop {
        let at = text.len() - lines.rest.len();
        let Some(line) = lines.next() else { return is_whole.then_some(at) };
        if rule_name(line.text).is_some() || line.text.starts_with("```") {
            return is_whole.then_some(at);
        }
        if line.text.ends_with("[/code]") {
            return is_whole.then_some(text.len() - lines.rest.len());
        }
        // Before the transitions, RLE is an example in the rule's description.
        if is_whole && (rle::is_header(line.text) || line.text.starts_with("[M2]")) {
            return Some(comments_start.unwrap_or(at));
        }
        is_whole |= has_transitions(line.text);
        let is_patterns = ["#C", "#N ", "#O "].iter().any(|mark| line.text.starts_with(mark));
        comments_start =
            if is_patterns { comments_start.or(Some(at)) } else { comments_start.filter(|_| line.text.is_empty()) };
    }
}
