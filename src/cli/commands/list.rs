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

impl ListArgs {
    pub fn execute(&self) -> anyhow::Result<()> {
        let is_wanted = |entry: &BuiltinPattern| self.words.iter().all(|word| entry.mentions(word));
        let mut lines: Vec<(&str, String)> = match self.kind {
            Kind::Patterns => {
                BuiltinPattern::all().filter(is_wanted).map(|entry| (entry.name(), describe_pattern(&entry))).collect()
            }
            Kind::Rules => NamedRule::all()
                .map(|rule| (rule.name, format!("{:18}  {}", rule.notation, rule.description)))
                .collect(),
            Kind::Themes => Theme::all().map(|theme| (theme.name(), theme.description().to_owned())).collect(),
        };
        let mentions = |(name, about): &(&str, String), word: &String| {
            format!("{name} {about}").to_lowercase().contains(&word.to_lowercase())
        };
        lines.retain(|line| matches!(self.kind, Kind::Patterns) || self.words.iter().all(|word| mentions(line, word)));
        anyhow::ensure!(!lines.is_empty(), "nothing built in mentions {:?}", self.words.join(" "));
        let width = lines.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let text: String = lines.iter().map(|(name, about)| format!("{name:width$}  {about}\n")).collect();
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

fn describe_pattern(entry: &BuiltinPattern) -> String {
    match entry.discoverer() {
        Some(discoverer) => format!("{} ({discoverer})", entry.description()),
        None => entry.description().to_owned(),
    }
}
