//! The settings that a checkpoint, a journal or a shard records, so that it is used only for the same job.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::SoupOptions;
use crate::base::digest::Digest;
use crate::base::{Cause, Error};
use crate::rule::chance::Chance;
use crate::rule::{Rule, parse_rule};

/// The setting that has the fingerprints of the rules that come from files. Version 1 lacks it.
const RULE_FILES: &str = "rule-files";

/// The setting that has the seed of a run's chances.
pub(super) const SEED: &str = "seed";

/// The setting that is present if a sweep's rows have births and deaths.
pub(crate) const CHANGES: &str = "changes";

/// The setting that has a digest of how each run is drawn. Version 1 has another digest in its place, at the end of the
/// setting `render`.
pub(crate) const PICTURES: &str = "pictures";

/// A setting with more bytes than this, such as a list of a thousand patterns, is recorded as a digest.
const LONGEST_SETTING: usize = 200;

/// Every option that bears on the results, by its name. Stored files are compared with these, so neither the names nor
/// the spelling of the values may change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings(BTreeMap<String, String>);

impl Settings {
    /// Records an option, unless it is absent or empty.
    pub fn with(self, option: &str, value: Option<impl Display>) -> Self {
        self.with_list(option, value)
    }

    /// Records an option's values, with spaces between them.
    pub fn with_list(mut self, option: &str, values: impl IntoIterator<Item: Display>) -> Self {
        let mut text = String::new();
        let mut digest = Digest::default();
        for (index, value) in values.into_iter().enumerate() {
            let piece = format!("{}{value}", if index == 0 { "" } else { " " });
            digest.add(piece.as_bytes());
            if text.len() <= LONGEST_SETTING {
                text += &piece;
            }
        }
        if text.len() > LONGEST_SETTING {
            text = format!("many ({digest})");
        }
        if !text.is_empty() {
            self.0.insert(option.to_owned(), text);
        }
        self
    }

    /// Records the size and the symmetry of random starts.
    pub fn with_soup_area(self, soup: &SoupOptions) -> Self {
        self.with("soup", soup.size.map(|(width, height)| format!("{width}x{height}"))).with("symmetry", soup.symmetry)
    }

    /// Records the chances of a run, and their seed.
    pub fn with_chance(self, chance: Option<Chance>) -> Self {
        let settings = self.with(SEED, chance.map(|chance| chance.seed));
        chance.iter().flat_map(Chance::given).fold(settings, |settings, (name, value)| settings.with(name, Some(value)))
    }

    /// Records the fingerprint of each rule that comes from a file, since the file may be edited while its name stays.
    ///
    /// A built-in rule has a fingerprint too, but stored files leave that out. So a rule counts only if its name gives
    /// another rule, or none, when no folders are searched.
    pub fn with_rule_files<'a>(self, rules: impl IntoIterator<Item = &'a dyn Rule>) -> Self {
        let mut fingerprints = BTreeSet::new();
        for rule in rules {
            let Some(own) = rule.fingerprint() else { continue };
            let built_in = parse_rule(&rule.name()).ok().and_then(|built_in| built_in.fingerprint());
            if built_in.as_ref() != Some(&own) {
                fingerprints.insert(own);
            }
        }
        self.with_list(RULE_FILES, fingerprints)
    }

    /// The settings that version 1 and later ones record alike, which are all that can be compared between them.
    pub fn shared_with_version_1(&self) -> Self {
        let mut shared = self.0.clone();
        shared.retain(|option, _| ![RULE_FILES, PICTURES].contains(&option.as_str()));
        if let Some(render) = shared.get_mut("render") {
            render.truncate(render.rfind(" (frames and pictures: ").unwrap_or(render.len()));
        }
        Self(shared)
    }

    /// The first option that has another value in `other`.
    pub fn difference(&self, other: &Self) -> Option<Mismatch> {
        let option = self.0.keys().chain(other.0.keys()).find(|option| self.get(option) != other.get(option))?;
        let [ours, theirs] = [self, other].map(|settings| settings.get(option).unwrap_or("none"));
        Some(Mismatch::of(option, ours, theirs))
    }

    pub fn get(&self, option: &str) -> Option<&str> {
        self.0.get(option).map(String::as_str)
    }
}

/// How two jobs differ.
pub(crate) struct Mismatch {
    setting: Option<String>,
    words: String,
}

impl Mismatch {
    /// A difference in one setting.
    pub fn of(setting: &str, ours: impl Display, theirs: impl Display) -> Self {
        Self { setting: Some(setting.to_owned()), words: format!("{setting} is {ours} instead of {theirs}") }
    }

    /// A difference that lies in no one setting.
    pub fn described(words: impl Into<String>) -> Self {
        Self { setting: None, words: words.into() }
    }

    /// The error whose message is `opening`, and then the difference.
    pub fn into_error(self, opening: impl Display) -> Error {
        Error::input(format!("{opening} {}", self.words)).because(Cause::OtherJob { setting: self.setting })
    }
}
