//! A rule's table that comes with the pattern: pasted into its file, or beside it in an archive.
//!
//! The table is kept among the pattern's comments, from its `@RULE` line on. Every format saves comments, so a saved
//! file still has the table, and [`find_in_comments`] takes it up again when that file is read.

use std::iter::repeat_n;
use std::sync::Arc;

use super::common::lines::Lines;
use super::common::metadata::Metadata;
use super::rle;
use crate::base::text::excerpt;
use crate::base::{Budget, Reservation, Result};
use crate::rule::RuleFile;
use crate::rule::file::FileRule;

/// A text taken apart into its rules and the rest.
pub(super) struct PastedRules<'a> {
    /// The text with empty lines in place of the rules, so that the other lines keep their numbers.
    pub rest: String,
    /// There is at least one.
    rules: Vec<PastedRule<'a>>,
    _memory: Reservation,
}

struct PastedRule<'a> {
    name: &'a str,
    /// The number of the `@RULE` line.
    line: usize,
    /// The whole rule, from that line on.
    text: &'a str,
}

impl<'a> PastedRules<'a> {
    /// `None` unless the text has both a rule with transitions and something that may be a pattern.
    pub fn split(text: &'a str) -> Result<Option<Self>> {
        if !text.contains("@RULE") {
            return Ok(None);
        }
        let _memory = Budget::process().reserve(text.len() as f64)?;
        let mut lines = Lines::new(text);
        let mut rest = String::new();
        let mut rules = Vec::new();
        loop {
            let here = lines.clone();
            let Some(line) = lines.next() else { break };
            if let Some(name) = rule_name(line.text)
                && let Some(length) = rule_length(here.rest)
            {
                let (text, after) = here.rest.split_at(length);
                rules.push(PastedRule { name, line: line.number, text });
                rest.extend(text.matches('\n'));
                lines = here;
                lines.skip_to(after);
            } else {
                rest.extend([line.whole, "\n"]);
            }
        }
        let has_pattern = Lines::new(&rest).non_empty().any(|line| !line.text.starts_with('#'));
        Ok((has_pattern && !rules.is_empty()).then_some(Self { rest, rules, _memory }))
    }

    /// Gives the pattern the rule that it names, or the first rule if it names none.
    pub fn attach(&self, metadata: &mut Metadata) -> Result<()> {
        // Only one rule is kept with the pattern, and that without its description and its icons.
        metadata.source.has_more = true;
        let first = &self.rules[0];
        let Some(named) = metadata.rule_name() else {
            metadata.set_rule(first.name, first.line)?;
            return first.keep_as(first.name, metadata);
        };
        if let Some(rule) = self.rules.iter().find(|rule| rule.name.eq_ignore_ascii_case(&named)) {
            return rule.keep_as(&named, metadata);
        }
        metadata.warn(first.line, format!("this rule is not used, since the pattern names {}", excerpt(&named)));
        Ok(())
    }
}

impl PastedRule<'_> {
    fn keep_as(&self, name: &str, metadata: &mut Metadata) -> Result<()> {
        // With empty lines in place of all that comes before, an error in the rule names its line in the whole file.
        let padding = repeat_n("\n", self.line - 1);
        let unquoted = Lines::new(self.text).flat_map(|line| [line.text.trim_end_matches("[/code]"), "\n"]);
        keep(name, &padding.chain(unquoted).collect::<String>(), metadata)?;
        Ok(())
    }
}

/// Whether a line of the text begins a rule.
pub(super) fn has_pasted_rule(text: &str) -> bool {
    text.contains("@RULE") && Lines::new(text).any(|line| rule_name(line.text).is_some())
}

/// Makes the content of a rule file the pattern's rule, and copies what is needed of it into the comments.
///
/// It returns false, and does nothing, for a file without transitions, such as one that has only colours.
pub(super) fn keep(name: &str, text: &str, metadata: &mut Metadata) -> Result<bool> {
    if !Lines::new(text).any(|line| begins_transitions(line.text)) {
        return Ok(false);
    }
    adopt(name, text, metadata)?;
    metadata.notes.comments.push(format!("@RULE {name}"));
    // Descriptions, icons and remarks are left out.
    let mut is_in_needed_section = false;
    for line in Lines::new(text) {
        let line = line.text.split('#').next().unwrap_or_default().trim();
        if line.starts_with('@') {
            is_in_needed_section = begins_transitions(line) || line.starts_with("@COLORS");
        }
        if is_in_needed_section && !line.is_empty() {
            metadata.notes.comments.push(line.to_owned());
        }
    }
    Ok(true)
}

/// Takes up the table that a saved pattern has in its comments. A damaged one gives only a warning, since the rule may
/// still be found by its name.
pub(super) fn find_in_comments(metadata: &mut Metadata) {
    if metadata.source.table.is_some() {
        return;
    }
    let Some(name) = metadata.rule_name() else { return };
    let comments = &metadata.notes.comments;
    let Some(start) = comments.iter().rposition(|comment| rule_name(comment) == Some(&name)) else { return };
    if !comments[start..].iter().any(|comment| begins_transitions(comment)) {
        return;
    }
    let text = comments[start..].join("\n");
    if metadata.has_dropped_comments {
        metadata.warn_of_file("the rule in the comments is not used: it is too long");
    } else if let Err(error) = adopt(&name, &text, metadata) {
        metadata.warn_of_file(format_args!("the rule in the comments is not used: {error}"));
    }
}

fn adopt(name: &str, text: &str, metadata: &mut Metadata) -> Result<()> {
    let file = RuleFile::new(format!("{name}.rule"), text);
    metadata.source.table = Some(Arc::new(FileRule::parse(name, &file)?));
    Ok(())
}

/// The name in a line such as `@RULE Coral`.
fn rule_name(line: &str) -> Option<&str> {
    line.trim_start_matches("[code]").strip_prefix("@RULE ")?.split_whitespace().next()
}

fn begins_transitions(line: &str) -> bool {
    line.starts_with("@TABLE") || line.starts_with("@TREE")
}

/// How many bytes of `text` belong to the rule that it begins with, or `None` if that rule has no transitions.
///
/// Nothing marks a rule's end. It reaches to the next rule, to the end of its block of code, or to a pattern.
fn rule_length(text: &str) -> Option<usize> {
    let mut lines = Lines::new(text);
    lines.next();
    let mut has_transitions = false;
    // Comments such as `#N Glider` and sentences after the rule belong to the pattern. This is where they begin.
    let mut words_start = None;
    loop {
        let at = text.len() - lines.rest.len();
        let Some(line) = lines.next() else { return has_transitions.then_some(words_start.unwrap_or(at)) };
        // Before the transitions, a pattern is only an example in the rule's description.
        let begins_pattern = has_transitions && (rle::is_header(line.text) || line.text.starts_with("[M2]"));
        if begins_pattern || rule_name(line.text).is_some() || line.text.starts_with("```") {
            return has_transitions.then_some(words_start.unwrap_or(at));
        }
        if line.text.ends_with("[/code]") {
            return has_transitions.then_some(text.len() - lines.rest.len());
        }
        has_transitions |= begins_transitions(line.text);
        if ["#C", "#N ", "#O "].iter().any(|mark| line.text.starts_with(mark)) || is_sentence(line.text) {
            words_start.get_or_insert(at);
        } else if !line.text.is_empty() {
            words_start = None;
        }
    }
}

/// Whether a line is prose, and so no part of a table. The words of a transition have commas between them.
fn is_sentence(line: &str) -> bool {
    let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    let has_phrase = line
        .split(' ')
        .zip(line.split(' ').skip(1))
        .any(|(word, next)| is_word(word) && is_word(next.trim_end_matches([',', '.'])));
    let is_begun = line.starts_with(char::is_uppercase);
    let is_ended = line.ends_with([':', '.', '!', '?']);
    line.starts_with(char::is_alphabetic)
        && !line.contains(['=', '{', '#'])
        && (has_phrase && is_begun || is_ended && (is_begun || line.contains(' ')))
}
