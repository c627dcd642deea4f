//! Which rule a run is under.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::board::{Board, Topology};
use crate::error::{Error, Result};
use crate::format::Loaded;
use crate::rule::{Rule, Rules, split_suffix};

const USUAL_RULE: &str = "B3/S23";

/// A rule, and the boards that came with it as suffixes.
pub(crate) struct RuleChoice {
    pub rule: Arc<dyn Rule>,
    /// The board in `--rule`.
    pub asked_board: Option<Topology>,
    /// The board in the pattern's file.
    pub file_board: Option<Topology>,
}

/// A rule's spelling, and the pattern's folder, in which its file may lie.
type Query = (String, Option<PathBuf>);

/// Looks rules up, each only once: engines know a rule that they have compiled by its address.
pub(crate) struct RuleFinder {
    folders: Vec<PathBuf>,
    found: Mutex<HashMap<Query, Result<Arc<dyn Rule>>>>,
}

impl RuleFinder {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, found: Mutex::default() }
    }

    /// The rule asked for, else the pattern's, else Life.
    pub fn choose(&self, asked: Option<&str>, source: Option<&Loaded>) -> Result<RuleChoice> {
        let in_file = |error: Error| match source {
            Some(source) => source.pattern.blame_rule(error),
            None => error,
        };
        let board = |text: Option<&str>| text.and_then(|text| split_suffix(text).1).map(str::parse).transpose();
        let filed = source.and_then(|source| source.pattern.rule());
        let folder = source.and_then(|source| source.folder.clone());
        let rule = match asked {
            Some(asked) => self.find_asked(asked, folder)?,
            None => self.find(split_suffix(filed.unwrap_or(USUAL_RULE)).0, folder).map_err(in_file)?,
        };
        let asked_board = board(asked)?;
        let file_board = board(filed.filter(|_| asked_board.is_none())).map_err(in_file)?;
        Ok(RuleChoice { rule, asked_board, file_board })
    }

    /// Whether a pattern was saved while endless space was alive, so that it lists the dead cells.
    pub fn is_inverted(&self, source: &Loaded) -> bool {
        let generation = source.pattern.generation();
        !generation.is_zero()
            && self.choose(None, Some(source)).is_ok_and(|RuleChoice { rule, file_board, .. }| {
                file_board.and_then(|board| board.width().and(board.height())).is_none()
                    && rule.backgrounds().is_ok_and(|states| states[usize::from(generation.is_odd())] != 0)
            })
    }

    /// The rule of `--rule`, without its board. Unlike a pattern's rule, it may be the path of a file.
    pub fn find_asked(&self, asked: &str, folder: Option<PathBuf>) -> Result<Arc<dyn Rule>> {
        let text = split_suffix(asked).0;
        let path = Path::new(text);
        match path.file_name().filter(|_| text.ends_with(".rule") && path.is_file()) {
            Some(name) => self.find(&name.to_string_lossy(), path.parent().map(Path::to_owned)),
            None => self.find(text, folder),
        }
    }

    /// A rule without a board. `folder` is searched before the others.
    pub fn find(&self, text: &str, folder: Option<PathBuf>) -> Result<Arc<dyn Rule>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let look_up = |(text, folder): &Query| {
            folder
                .iter()
                .chain(&self.folders)
                .fold(Rules::default(), |rules, folder| rules.with_folder(folder))
                .find(text)
        };
        found.entry((text.to_owned(), folder)).or_insert_with_key(look_up).clone()
    }
}
