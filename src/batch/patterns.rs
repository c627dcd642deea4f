//! The patterns of a sweep, each read once.

use rayon::prelude::*;

use crate::base::digest::Digest;
use crate::base::{Budget, Result};
use crate::format::{Document, PatternFormat, ReadOptions, RuleTraits, expand_folders};
use crate::pattern::Pattern;
use crate::pattern::source::Notes;
use crate::rule::split_suffix;

/// A pattern under the name that [`Pattern::open`] takes. If it cannot be read, its runs fail.
pub(crate) struct Entry {
    pub name: String,
    pub pattern: Result<Pattern>,
}

impl Entry {
    /// The name, and a digest of all that bears on a run.
    pub(super) fn fingerprint(&self) -> Result<String> {
        let Ok(pattern) = &self.pattern else { return Ok(format!("{} (unreadable)", self.name)) };
        let (rule, states) =
            (pattern.rule().unwrap_or_default(), usize::from(pattern.body().highest_state()).max(1) + 1);
        // Stored digests are of a macrocell file whose form follows from the rule's spelling, so this must not change.
        let name = split_suffix(rule).0;
        let is_wolfram = name
            .strip_prefix('W')
            .is_some_and(|rest| rest.starts_with(char::is_numeric) && rest.bytes().all(|byte| byte.is_ascii_digit()));
        let is_multistate = states > 2 || !(name.contains(['/', ',']) || name.starts_with("MAP") || is_wolfram);
        let (traits, notes, budget) =
            (RuleTraits { states, is_multistate, flashes: false }, &Notes::default(), &Budget::process());
        let mut digest = Digest::default();
        PatternFormat::Macrocell.write(
            &Document { cells: pattern, generation: pattern.generation(), rule, traits, notes, budget },
            &mut digest,
        )?;
        Ok(format!("{} ({digest})", self.name))
    }
}

/// Opens patterns by name. A folder stands for the files in it and below it, by name.
pub(crate) fn load_patterns(arguments: &[String], options: &ReadOptions) -> Result<Vec<Entry>> {
    Ok(expand_folders(arguments)?
        .into_par_iter()
        .map(|name| Entry { pattern: Pattern::open_with(&name, options), name })
        .collect())
}
