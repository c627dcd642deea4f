//! A rule's number of states, as notations and rule files give it.

use crate::base::text::excerpt;
use crate::base::{Error, Result};

pub(super) fn parse_states(text: &str) -> Result<usize> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::input(format!("the number of states must be from 2 to 256, not {}", excerpt(text))))
}
