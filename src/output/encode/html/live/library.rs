//! The built-in patterns that a live page offers.

use serde_json::{Value, json};

use crate::base::geometry::Rect;
use crate::pattern::Pattern;
use crate::pattern::library::BuiltinPattern;
use crate::rule::{DEFAULT_RULE, Rule};

/// Under another rule, Life's patterns are mere shapes to try. One whose file is longer than this is not worth its room.
const MAX_BYTES_OF_SHAPE: usize = 1000;

/// The groups of the page's menu: the patterns of the rule itself, and then those of Life. Each pattern has its name
/// and the body of its RLE. Patterns that are larger than the board's `area` are left out.
pub(super) fn groups(rule: &dyn Rule, area: Rect) -> Value {
    let notation = rule.name();
    let mut own = Vec::new();
    let mut of_life = Vec::new();
    for entry in BuiltinPattern::all() {
        let Some(pattern) = Pattern::builtin(entry.name()).filter(|pattern| fits(pattern, area)) else { continue };
        let body: String = entry.rle.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
        let item = json!([pattern.name().unwrap_or(entry.name()), body]);
        if pattern.rule() == Some(&notation) && pattern.check_states(rule).is_ok() {
            own.push(item);
        } else if pattern.rule() == Some(DEFAULT_RULE) && entry.rle.len() <= MAX_BYTES_OF_SHAPE {
            of_life.push(item);
        }
    }
    let groups = [(rule.title(), own), ("Life".to_owned(), of_life)];
    groups.into_iter().filter(|(_, patterns)| !patterns.is_empty()).map(|group| json!(group)).collect()
}

fn fits(pattern: &Pattern, area: Rect) -> bool {
    let window = pattern.bounds().and_then(|bounds| bounds.to_window());
    window.is_some_and(|window| window.width <= area.width() && window.height <= area.height())
}
