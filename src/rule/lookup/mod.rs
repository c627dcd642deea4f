//! From the text that names a rule to the rule.

pub(crate) mod folders;
pub(crate) mod names;
pub(crate) mod refusal;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use self::folders::{Folders, split_extension};
use super::Rule;
use super::families::postfix::Postfix;
use super::families::{from_name, from_notation, life_like};
use crate::base::Result;

/// Finds rules by their notation or their name, and in folders of Golly's `.rule`, `.table` and `.tree` files.
///
/// A notation comes first, then a file of exactly that name, a well-known name, a file whose name differs only
/// in case or punctuation, any other built-in name, and last a file that comes with an installed Golly.
///
/// A `Rules` and its clones remember what they have found, so that many runs read a rule's file once. Make a new one
/// to see a file that has changed.
///
/// ```
/// use life::Rules;
///
/// let rules = Rules::default().with_folder("my-rules");
/// assert_eq!(rules.find("day & night")?.name(), "B3678/S34678");
/// assert_eq!(rules.find("B2/S345/C4")?.states(), 4);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rules {
    folders: Folders,
    found: Arc<Mutex<HashMap<Query, Found>>>,
}

/// A rule's spelling, and a folder to search before the others.
type Query = (String, Option<PathBuf>);
type Found = Result<Arc<dyn Rule>>;

/// The most rules that are remembered. A sweep may go through a million.
const MAX_REMEMBERED: usize = 256;

impl Rules {
    /// Also looks for rule files in `folder`, after the folders added before.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        // The folder of a bare file name is empty, which cannot be listed.
        let folder = Some(folder.into()).filter(|folder| folder != Path::new(""));
        self.folders.0.push(folder.unwrap_or_else(|| ".".into()));
        Self { folders: self.folders, found: Arc::default() }
    }

    /// The rule that `text` spells or names. A board's suffix, such as `:T30,20`, is no part of it.
    ///
    /// # Errors
    ///
    /// If there is no such rule, or its file cannot be read or is beyond the limits.
    pub fn find(&self, text: &str) -> Result<Arc<dyn Rule>> {
        self.find_beside(text, None)
    }

    /// As [`Rules::find`], but searches `folder` first. A pattern's rule often lies beside the pattern.
    pub(crate) fn find_beside(&self, text: &str, folder: Option<&Path>) -> Result<Arc<dyn Rule>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if found.len() == MAX_REMEMBERED {
            found.clear();
        }
        let look_up = || {
            let folders = folder.into_iter().chain(self.folders.0.iter().map(PathBuf::as_path));
            folders.fold(Self::default(), Self::with_folder).look_up(text)
        };
        found.entry((text.to_owned(), folder.map(Path::to_owned))).or_insert_with(look_up).clone()
    }

    pub(crate) fn first_folder(&self) -> Option<&Path> {
        self.folders.0.first().map(PathBuf::as_path)
    }

    fn look_up(&self, text: &str) -> Result<Arc<dyn Rule>> {
        let text = text.trim();
        if let Some(Ok(rule)) = from_notation(text) {
            return Ok(self.folders.recolor(rule, text));
        }
        if let Some(rule) = self.find_named(text)? {
            return Ok(rule);
        }
        if let Some((base, postfix)) = Postfix::split(text)
            && let Some(base) = self.find_named(base)?
        {
            return Ok(self.folders.recolor(postfix.apply(base)?, text));
        }
        match split_extension(text) {
            Some((name, "rule")) if self.folders.color_file(name).is_some() => self.look_up(name),
            _ => Err(refusal::explain(text, &self.folders, folders::golly_rules().as_deref())),
        }
    }

    fn find_named(&self, name: &str) -> Result<Option<Arc<dyn Rule>>> {
        let built_in = |spelling: Option<&str>| {
            let rule = spelling.and_then(|spelling| from_name(name, spelling)).transpose()?;
            Ok(rule.map(|rule| self.folders.recolor(rule, name)))
        };
        let from_golly = || {
            // The folders come first again, since one may hold colours for Golly's rule.
            let Some(golly) = folders::golly_rules() else { return Ok(None) };
            let folders = self.clone().with_folder(golly).folders;
            folders.load(name)?.map_or_else(|| load_alike(&folders, name), |rule| Ok(Some(rule)))
        };
        let sources: [&dyn Fn() -> Result<_>; 6] = [
            &|| self.folders.load(name),
            &|| built_in(names::well_known(name)),
            &|| load_alike(&self.folders, name),
            &|| built_in(names::meaning(name)),
            &|| built_in(life_like::elementary_notation(name).as_deref()),
            &from_golly,
        ];
        sources.into_iter().find_map(|source| source().transpose()).transpose()
    }
}

/// The rule in the first file whose name differs from `name` only in case or punctuation.
fn load_alike(folders: &Folders, name: &str) -> Result<Option<Arc<dyn Rule>>> {
    let (name, extension) = name.split_at(split_extension(name).map_or(name, |(name, _)| name).len());
    let mut alike = folders.names().into_iter().filter(|known| names::alike(known, name));
    alike.find_map(|known| folders.load(&(known + extension)).transpose()).transpose()
}

/// The rule that `text` spells or names. The only rule files that it finds are an installed Golly's.
///
/// ```
/// assert_eq!(life::parse_rule("23/36")?.name(), "B36/S23");
/// assert!(life::parse_rule("B9/S").is_err());
/// # Ok::<(), life::Error>(())
/// ```
///
/// # Errors
///
/// If there is no such rule.
pub fn parse_rule(text: &str) -> Result<Arc<dyn Rule>> {
    Rules::default().look_up(text)
}

/// Parts `B3/S23:T30,20` into the rule and the board's suffix.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    match text.split_once(':') {
        Some((rule, suffix)) => (rule.trim(), Some(suffix.trim()).filter(|suffix| !suffix.is_empty())),
        None => (text.trim(), None),
    }
}
