//! The table of a rule that was made from a function, which a pattern under that rule carries.
//!
//! No name could find such a rule again. So its table is kept as the pattern's last comments, as one that was pasted into
//! a pattern's file is. Every format that has comments then saves it, and reads it back.

use std::sync::Arc;

use super::Pattern;
use crate::rule::{FROM_FUNCTION, Rule, table_from_function};

/// Gives the pattern the table of `rule`, if that needs carrying, and takes away that of an earlier such rule.
pub(super) fn carry_rule(pattern: &mut Pattern, rule: &dyn Rule) {
    let file = table_from_function(rule);
    let table = file.as_ref().map(|file| String::from_utf8_lossy(file.content())).unwrap_or_default();
    let comments = &pattern.notes.comments;
    let begins_table = |lines: &[String]| lines[0].starts_with("@RULE ") && lines[1] == FROM_FUNCTION;
    let start = comments.windows(2).position(begins_table).unwrap_or(comments.len());
    if comments[start..].iter().eq(table.lines()) {
        return;
    }
    let comments = &mut Arc::make_mut(&mut pattern.notes).comments;
    comments.truncate(start);
    comments.extend(table.lines().map(str::to_owned));
}
