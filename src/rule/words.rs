//! Small pieces of text that every notation reads or reports.

use crate::error::{Error, Result};

/// Long enough for any MAP rule.
const MAX_QUOTED_CHARACTERS: usize = 100;

/// Someone's text for a message: in quotes, without control characters, and cut short if long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

pub(super) fn parse_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::input(format!("the number of states must be from 2 to 256, not {}", quoted(text))))
}
