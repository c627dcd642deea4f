//! `life list`: what is built in.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use life::{BuiltinPattern, NamedRule, Theme};

/// List the built-in patterns, named rules or themes
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  life list patterns
  life list patterns gun
  life list rules maze")]
pub(crate) struct ListArgs {
    /// What to list
    kind: Kind,

    /// List only what mentions all these words
    #[arg(value_name = "WORD")]
    words: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    Patterns,
    Rules,
    Themes,
}

/// One line of a list.
struct Entry {
    name: &'static str,
    about: String,
}

impl ListArgs {
    pub fn execute(&self) -> anyhow::Result<()> {
        let entries = self.entries();
        anyhow::ensure!(!entries.is_empty(), "nothing built in mentions {:?}", self.words.join(" "));
        let width = entries.iter().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
        let text: String = entries.iter().map(|Entry { name, about }| format!("{name:width$}  {about}\n")).collect();
        Ok(io::stdout().write_all(text.as_bytes())?)
    }

    /// The words to look for, also those that were quoted together.
    fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().flat_map(|words| words.split_whitespace())
    }

    /// The entries that mention all the words. A pattern is asked itself, since it has more to search than its line.
    fn entries(&self) -> Vec<Entry> {
        let is_wanted = |Entry { name, about }: &Entry| {
            let line = format!("{name} {about}").to_lowercase();
            self.words().all(|word| line.contains(&word.to_lowercase()))
        };
        match self.kind {
            Kind::Patterns => BuiltinPattern::all()
                .filter(|pattern| self.words().all(|word| pattern.mentions(word)))
                .map(|pattern| Entry { name: pattern.name(), about: describe_pattern(&pattern) })
                .collect(),
            Kind::Rules => NamedRule::all()
                .map(|rule| Entry { name: rule.name, about: format!("{:18}  {}", rule.notation, rule.description) })
                .filter(is_wanted)
                .collect(),
            Kind::Themes => Theme::all()
                .map(|theme| Entry { name: theme.name(), about: theme.description().to_owned() })
                .filter(is_wanted)
                .collect(),
        }
    }
}

fn describe_pattern(entry: &BuiltinPattern) -> String {
    match entry.discoverer() {
        Some(discoverer) => format!("{} ({discoverer})", entry.description()),
        None => entry.description().to_owned(),
    }
}
