//! Golly's `.rule` files.

mod colors;
mod matcher;
mod symmetry;
mod table;
mod tree;

use self::matcher::Matcher;
use self::tree::Tree;
use super::shape::Shape;
use super::{Rule, State};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::text::decode;

/// A line without its comment and outer spaces, and its number in the file.
type Line<'a> = (usize, &'a str);

/// A rule from a `@TABLE` or `@TREE` section.
pub(crate) struct FileRule {
    name: String,
    transitions: Transitions,
    /// One for each state, or none at all if the file has no `@COLORS`.
    colors: Vec<Option<[u8; 3]>>,
}

enum Transitions {
    Table(Matcher),
    Tree(Tree),
}

impl FileRule {
    /// Reads the content of a `.rule` file as the rule `name`. Errors name the line.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let transitions = match section(&text, &["@TABLE", "@TREE"]) {
            Some(((start, "@TABLE"), lines)) => {
                table::parse(lines).map(Transitions::Table).map_err(|e| e.at_line(start))
            }
            Some(((start, _), lines)) => Tree::parse(lines).map(Transitions::Tree).map_err(|e| e.at_line(start)),
            None => Err(Error::input("a rule file needs a @TABLE or @TREE section, and this has neither")),
        }?;
        let mut rule = Self { name: name.to_owned(), transitions, colors: Vec::new() };
        rule.read_colors(&text);
        Ok(rule)
    }

    pub(super) fn has_colors(&self) -> bool {
        !self.colors.is_empty()
    }

    /// Takes the `@COLORS` of another file, which related rules share.
    pub(super) fn share_colors(&mut self, bytes: &[u8]) -> Result<()> {
        self.read_colors(&decode(bytes)?);
        Ok(())
    }

    fn read_colors(&mut self, text: &str) {
        if let Some((_, lines)) = section(text, &["@COLORS"]) {
            self.colors = colors::parse(lines, self.states());
        }
    }

    fn states_and_shape(&self) -> (usize, Shape) {
        match &self.transitions {
            Transitions::Table(table) => (table.states, table.shape),
            Transitions::Tree(tree) => (tree.states, tree.shape),
        }
    }
}

impl Rule for FileRule {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        match &self.transitions {
            Transitions::Table(table) => table.next(cell, neighbors),
            Transitions::Tree(tree) => tree.next(cell, neighbors),
        }
    }

    fn states(&self) -> usize {
        self.states_and_shape().0
    }

    fn neighborhood(&self) -> &[Point] {
        self.states_and_shape().1.offsets()
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        *self.colors.get(usize::from(state))?
    }
}

/// The heading of the first section with one of the `titles`, and its lines that are not empty.
fn section<'a>(text: &'a str, titles: &[&str]) -> Option<(Line<'a>, impl Iterator<Item = Line<'a>> + use<'a>)> {
    let mut lines = (1..).zip(text.lines().map(content));
    let heading = lines.find(|(_, line)| titles.contains(line))?;
    let ends_section = |line: &str| line.starts_with('@') || line.starts_with("```");
    Some((heading, lines.take_while(move |(_, line)| !ends_section(line)).filter(|(_, line)| !line.is_empty())))
}

/// A line without its comment, or the tags that come with it from a forum.
fn content(line: &str) -> &str {
    let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
    line.trim_start_matches("[code]").trim_end_matches("[/code]").trim()
}

/// The value of a line `key:value` or `key=value`, if it has this key.
fn setting<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = line.split_once([':', '='])?;
    found.trim_end().eq_ignore_ascii_case(key).then(|| value.trim_start())
}
