//! `life list`: what is built in.

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use crate::pattern::library;
use crate::rule::NAMED;
use crate::view::THEMES;

/// List the built-in patterns, named rules or themes
#[derive(Args, Debug)]
#[command(after_help = "\
Examples:
  life list patterns
  life list rules | grep -i maze")]
pub(super) struct ListArgs {
    /// What to list
    kind: Kind,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    Patterns,
    Rules,
    Themes,
}

impl ListArgs {
    pub fn execute(&self) -> anyhow::Result<()> {
        let lines: Vec<(&str, String)> = match self.kind {
            Kind::Patterns => library::ALL.iter().map(|entry| (entry.name, describe_pattern(entry))).collect(),
            Kind::Rules => NAMED.iter().map(|(name, rule, about)| (*name, format!("{rule:18}  {about}"))).collect(),
            Kind::Themes => THEMES.iter().map(|theme| (theme.name, theme.description.to_owned())).collect(),
        };
        let width = lines.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let text: String = lines.iter().map(|(name, about)| format!("{name:width$}  {about}\n")).collect();
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

fn describe_pattern(entry: &library::Entry) -> String {
    match entry.discoverer() {
        Some(discoverer) => format!("{} ({discoverer})", entry.description()),
        None => entry.description().to_owned(),
    }
}
