//! Which rule a run is under.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::board::{Board, Topology};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::{DEFAULT_RULE, Rule, Rules, is_rule_file, split_suffix};

/// The most rules that are kept once found. A sweep may go through a million.
const MAX_KEPT: usize = 256;

/// A rule as it was asked for.
#[derive(Clone)]
pub(crate) enum AskedRule {
    /// A notation, a name or the path of a file, perhaps with a board's suffix.
    Text(String),
    Own(Arc<dyn Rule>),
}

/// A rule, and the boards that came with it as suffixes.
#[derive(Clone)]
pub(crate) struct RuleChoice {
    pub rule: Arc<dyn Rule>,
    /// The board in the rule that was asked for.
    pub asked_board: Option<Topology>,
    /// The board in the pattern's file.
    pub file_board: Option<Topology>,
}

/// A rule's spelling, and the pattern's folder, in which its file may lie.
type Query = (String, Option<PathBuf>);
type Found = Result<Arc<dyn Rule>>;

/// Looks rules up. Clones share what was found, so that many runs read a rule's file once.
#[derive(Clone, Default)]
pub(crate) struct RuleFinder {
    folders: Vec<PathBuf>,
    found: Arc<Mutex<HashMap<Query, Found>>>,
}

impl RuleFinder {
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
        self.found = Arc::default();
    }

    pub fn first_folder(&self) -> Option<&Path> {
        self.folders.first().map(PathBuf::as_path)
    }

    /// The rule asked for, else the pattern's, else Life.
    pub fn choose(&self, asked: Option<&AskedRule>, pattern: Option<&Pattern>) -> Result<RuleChoice> {
        let in_file = |error: Error| match pattern {
            Some(pattern) => pattern.locate_rule_error(error),
            None => error,
        };
        let board = |text: Option<&str>| text.and_then(|text| split_suffix(text).1).map(str::parse).transpose();
        let (filed, source) = (pattern.and_then(Pattern::rule), pattern.map(|pattern| &pattern.source));
        let folder = source.and_then(|source| source.folder.clone());
        let (rule, asked_board) = match (asked, source.and_then(|source| source.own_rule.as_ref())) {
            (Some(AskedRule::Text(text)), Some(own)) if split_suffix(text).0 == own.0.name() => {
                (Arc::clone(&own.0), board(Some(text))?)
            }
            (Some(AskedRule::Text(text)), _) => (self.find_asked(split_suffix(text).0, folder)?, board(Some(text))?),
            (Some(AskedRule::Own(rule)), _) => (rule.clone(), None),
            (None, Some(own)) => (Arc::clone(&own.0), None),
            (None, None) => (self.find(split_suffix(filed.unwrap_or(DEFAULT_RULE)).0, folder).map_err(in_file)?, None),
        };
        let file_board = board(filed.filter(|_| asked_board.is_none())).map_err(in_file)?;
        Ok(RuleChoice { rule, asked_board, file_board })
    }

    /// Whether a pattern was saved while infinite space was alive, so that it lists the dead cells.
    pub fn is_inverted(&self, pattern: &Pattern) -> bool {
        let generation = pattern.generation();
        !generation.is_zero()
            && self.choose(None, Some(pattern)).is_ok_and(|RuleChoice { rule, file_board, .. }| {
                file_board.and_then(|board| board.width().and(board.height())).is_none()
                    && rule.backgrounds().is_ok_and(|states| states[usize::from(generation.is_odd())] != 0)
            })
    }

    /// Unlike a pattern's rule, one that is asked for may be the path of a file.
    fn find_asked(&self, text: &str, folder: Option<PathBuf>) -> Result<Arc<dyn Rule>> {
        let path = Path::new(text);
        match path.file_name().filter(|_| is_rule_file(text) && path.is_file()) {
            Some(name) => self.find(&name.to_string_lossy(), path.parent().map(Path::to_owned)),
            None => self.find(text, folder),
        }
    }

    /// A rule without a board. `folder` is searched before the others.
    fn find(&self, text: &str, folder: Option<PathBuf>) -> Result<Arc<dyn Rule>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if found.len() == MAX_KEPT {
            found.clear();
        }
        let look_up = |(text, folder): &Query| {
            folder.iter().chain(&self.folders).fold(Rules::default(), Rules::with_folder).find(text)
        };
        found.entry((text.to_owned(), folder)).or_insert_with_key(look_up).clone()
    }
}
