//! The settings that a journal or a shard records, so that it is used only for the same job.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::{Cause, Error};
use crate::rule::{Rule, parse_rule};
use crate::run::SoupOptions;

/// The digests of rules that come from files, which version 1 lacks.
pub(in crate::batch) const RULE_FILES: &str = "rule-files";

/// Whether a sweep's rows have births and deaths.
pub(in crate::batch) const CHANGES: &str = "changes";

/// A digest of how each run is drawn, which version 1 has at the end of `render` and in another form.
pub(in crate::batch) const PICTURES: &str = "pictures";

/// Longer settings are recorded as a digest.
const LONGEST_SETTING: usize = 200;

/// Every option that bears on the results, by its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings(BTreeMap<String, String>);

impl Settings {
    /// Records an option, unless it is absent or empty.
    pub fn with(self, option: &str, value: Option<impl Display>) -> Self {
        self.with_list(option, value)
    }

    /// Records an option's values, with spaces between them.
    pub fn with_list(mut self, option: &str, values: impl IntoIterator<Item: Display>) -> Self {
        let (mut text, mut digest) = (String::new(), Digest::default());
        for (index, value) in values.into_iter().enumerate() {
            let piece = format!("{}{value}", if index == 0 { "" } else { " " });
            digest.add(piece.as_bytes());
            if text.len() <= LONGEST_SETTING {
                text += &piece;
            }
        }
        if !text.is_empty() {
            self.0.insert(
                option.to_owned(),
                if text.len() > LONGEST_SETTING { format!("many ({digest})") } else { text },
            );
        }
        self
    }

    /// Records the size and the symmetry of random starts.
    pub fn with_soup_area(self, soup: &SoupOptions) -> Self {
        self.with("soup", soup.size.map(|(width, height)| format!("{width}x{height}"))).with("symmetry", soup.symmetry)
    }

    /// Records those of the rules that their names alone do not give.
    pub fn with_rule_files<'a>(self, rules: impl Iterator<Item = &'a dyn Rule>) -> Self {
        let built_in = |rule: &dyn Rule| parse_rule(&rule.name()).ok()?.fingerprint();
        let files = rules.filter_map(|rule| rule.fingerprint().filter(|own| built_in(rule).as_ref() != Some(own)));
        self.with_list(RULE_FILES, files.collect::<std::collections::BTreeSet<_>>())
    }

    /// What can be compared between version 1 and later ones.
    pub fn shared_with_version_1(&self) -> Self {
        let mut shared = self.0.clone();
        shared.retain(|option, _| ![RULE_FILES, PICTURES].contains(&option.as_str()));
        if let Some(render) = shared.get_mut("render") {
            render.truncate(render.rfind(" (frames and pictures: ").unwrap_or(render.len()));
        }
        Self(shared)
    }

    /// The first option that `other` has differently, in words.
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
    pub fn of(setting: &str, ours: impl Display, theirs: impl Display) -> Self {
        Self { setting: Some(setting.to_owned()), words: format!("{setting} is {ours} instead of {theirs}") }
    }

    /// A difference that lies in no one setting.
    pub fn described(words: String) -> Self {
        Self { setting: None, words }
    }

    pub fn into_error(self, opening: impl Display) -> Error {
        Error::input(format!("{opening} {}", self.words)).because(Cause::OtherJob { setting: self.setting })
    }
}
