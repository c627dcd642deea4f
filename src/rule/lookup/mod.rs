//! From the text that names a rule to the rule.
//!
//! This file has the order in which the sources are tried, and remembers what was found. `names` lists the built-in
//! names, `folders` finds rule files, and `refusal` explains why a text gave no rule.

mod folders;
pub(super) mod names;
mod refusal;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub(crate) use folders::is_rule_file;
pub use names::NamedRule;

use self::folders::{Folders, golly_rules, split_extension};
use super::families::postfix::Postfix;
use super::families::{from_name, from_notation, life_like};
use super::{Rule, RuleFile};
use crate::base::Result;

/// Finds rules by their notation or their name, and in folders of Golly's `.rule`, `.table` and `.tree` files.
///
/// A notation comes first, then a file of exactly that name, a well-known name, a file whose name differs only
/// in case or punctuation, any other built-in name, and last a file that comes with an installed Golly.
///
/// A `Rules` and its clones remember their answers, so that many runs read a rule's file once. Make a new one to see a
/// file that has appeared or changed.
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
    answers: Arc<Mutex<Answers>>,
}

/// Each answer has a cell of its own, which is filled outside the map's lock. So the threads of a sweep wait for each
/// other only when they ask for the same rule.
type Answers = HashMap<Query, Arc<OnceLock<Result<Arc<dyn Rule>>>>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Query {
    text: String,
    /// A folder to search before the others.
    beside: Option<PathBuf>,
}

/// When this many answers are remembered, all are forgotten. A sweep may go through a million rules.
const MAX_ANSWERS: usize = 256;

/// A rule with more neighbours than this is not remembered. It comes from a notation, so it needs no file to be read,
/// and at range 500 it takes 20 MB that no budget accounts for.
const MAX_REMEMBERED_NEIGHBORS: usize = 1024;

impl Rules {
    /// Also looks for rule files in `folder`, after the folders added before.
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folders: self.folders.with(folder), answers: Arc::default() }
    }

    /// Also looks among these `files`, which come before every folder and even before a notation. With what
    /// [`Rule::files`] gave, the rule's name therefore finds that same rule, whatever lies on the disk.
    pub fn with_files(mut self, files: impl IntoIterator<Item = RuleFile>) -> Self {
        self.folders.in_memory.extend(files);
        Self { folders: self.folders, answers: Arc::default() }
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
        let query = Query { text: text.to_owned(), beside: folder.map(Path::to_owned) };
        let cell = {
            let mut answers = self.answers();
            if answers.len() >= MAX_ANSWERS && !answers.contains_key(&query) {
                answers.clear();
            }
            answers.entry(query.clone()).or_default().clone()
        };
        let answer = cell.get_or_init(|| {
            let in_order = query.beside.iter().chain(&self.folders.paths);
            let in_memory = Folders { in_memory: self.folders.in_memory.clone(), paths: Vec::new() };
            look_up(text, &in_order.fold(in_memory, Folders::with))
        });
        if answer.as_ref().is_ok_and(|rule| rule.neighborhood().len() > MAX_REMEMBERED_NEIGHBORS) {
            self.answers().remove(&query);
        }
        answer.clone()
    }

    /// Whether `text` spells a rule in a notation. No file in any folder can then change what that rule does, whereas
    /// one may take the place of a name. A board's suffix may follow.
    ///
    /// ```
    /// assert!(life::Rules::is_notation("B36/S23:T30,20") && !life::Rules::is_notation("HighLife"));
    /// ```
    pub fn is_notation(text: &str) -> bool {
        matches!(from_notation(split_suffix(text).0), Some(Ok(_)))
    }

    /// The board at the end of a rule's text, without its colon.
    ///
    /// ```
    /// assert_eq!(life::Rules::board_in("B36/S23:T30,20"), Some("T30,20"));
    /// assert_eq!(life::Rules::board_in(r"C:\rules\My.rule"), None);
    /// ```
    pub fn board_in(text: &str) -> Option<&str> {
        split_suffix(text).1
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn look_up(text: &str, folders: &Folders) -> Result<Arc<dyn Rule>> {
    let text = text.trim();
    // A rule that was read as `Life.rule` is called `Life`, and its History form `LifeHistory`. Neither may turn into the
    // built-in rule when it is made again from its files.
    let is_in_memory = |name| folders.has_transitions_in_memory(name);
    if is_in_memory(text) {
        return folders.load(text)?.ok_or_else(|| refusal::explain(text, folders, None));
    }
    if !Postfix::split(text).is_some_and(|(base, _)| is_in_memory(base)) {
        // A faulty notation is not refused yet, since a file may have such a name: `W3x`, for example.
        if let Some(Ok(rule)) = from_notation(text) {
            return Ok(folders.recolor(rule, text));
        }
        if let Some(rule) = find_named(text, folders)? {
            return Ok(rule);
        }
    }
    if let Some((base, postfix)) = Postfix::split(text)
        && let Some(base) = find_named(base, folders)?
    {
        return Ok(folders.recolor(postfix.apply(base)?, text));
    }
    match split_extension(text) {
        // A file `WireWorld.rule` that has only colours stands for the built-in rule in those colours.
        Some((name, "rule")) if folders.color_file(name).is_some() => look_up(name, folders),
        _ => Err(refusal::explain(text, folders, golly_rules().as_deref())),
    }
}

/// Tries each source of names, in the order that [`Rules`] promises.
fn find_named(name: &str, folders: &Folders) -> Result<Option<Arc<dyn Rule>>> {
    let built_in = |spelling: Option<&str>| {
        let rule = spelling.and_then(|spelling| from_name(name, spelling)).transpose()?;
        Ok(rule.map(|rule| folders.recolor(rule, name)))
    };
    let from_golly = || {
        let Some(golly) = golly_rules() else { return Ok(None) };
        // The user's folders come first again, since one may hold colours for Golly's rule.
        let folders = folders.clone().with(golly);
        match folders.load(name)? {
            Some(rule) => Ok(Some(rule)),
            None => folders.load_alike(name),
        }
    };
    let sources: [&dyn Fn() -> Result<_>; 6] = [
        &|| folders.load(name),
        &|| built_in(names::well_known(name)),
        &|| folders.load_alike(name),
        &|| built_in(names::meaning(name)),
        &|| built_in(life_like::elementary_notation(name).as_deref()),
        &from_golly,
    ];
    for source in sources {
        if let Some(rule) = source()? {
            return Ok(Some(rule));
        }
    }
    Ok(None)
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
    look_up(text, &Folders::default())
}

/// A rule's text with `Rule 30` in place of that rule's notation, which nobody would recognise. A board may follow.
pub(crate) fn with_elementary_name(text: String) -> String {
    let end = text.find(':').unwrap_or(text.len());
    match life_like::elementary_name(&text[..end]) {
        Some(name) => name + &text[end..],
        None => text,
    }
}

/// Splits `B3/S23:T30,20` into the rule and the board's suffix.
///
/// The path of a rule file may have colons of its own, as `C:\rules\My.rule` does. Its suffix starts after its extension.
pub(crate) fn split_suffix(text: &str) -> (&str, Option<&str>) {
    let colons = || text.match_indices(':').map(|(at, _)| at);
    let end_of_file = colons().chain([text.len()]).find(|&end| is_rule_file(text[..end].trim_end()));
    let (rule, rest) = text.split_at(end_of_file.or_else(|| colons().next()).unwrap_or(text.len()));
    (rule.trim(), rest.strip_prefix(':').map(str::trim).filter(|suffix| !suffix.is_empty()))
}
