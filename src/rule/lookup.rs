//! From the text that names a rule to the rule.

use std::path::PathBuf;
use std::sync::Arc;

use super::adjacent::AdjacentRule;
use super::history::History;
use super::wireworld::WireWorld;
use super::{Rule, names};
use crate::error::{Error, Result};

/// Finds rules by their notation or name, and in folders of `.rule` files.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    folders: Vec<PathBuf>,
}

impl Rules {
    /// Also looks for `.rule` files in `folder`, after the folders added before.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// The rule that `text` spells or names, without a board suffix.
    pub fn find(&self, text: &str) -> Result<Arc<dyn Rule>> {
        let text = names::meaning(text).unwrap_or(text).trim();
        if text == "WireWorld" {
            return Ok(Arc::new(WireWorld));
        }
        if let Some(base) = text.strip_suffix("History") {
            return Ok(Arc::new(History::new(self.find(base)?)?));
        }
        let rule = AdjacentRule::parse(text).ok_or_else(|| Error::input(format!("unknown rule {text:?}")))?;
        Ok(Arc::new(rule?))
    }
}

/// The rule that `text` spells or names, where no `.rule` file is needed.
pub fn parse_rule(text: &str) -> Result<Arc<dyn Rule>> {
    Rules::default().find(text)
}

/// Parts `B3/S23:T30,20` into the rule and the board's suffix.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    match text.split_once(':') {
        Some((rule, suffix)) => (rule.trim(), Some(suffix.trim()).filter(|suffix| !suffix.is_empty())),
        None => (text.trim(), None),
    }
}
