//! Golly's `.rule` files, and the older `.table` and `.tree` files.
//!
//! `sections` finds the lines of a section. `table` reads a `@TABLE`, expands it under its `symmetry`, and leaves a
//! `matcher` that finds the transition for a neighbourhood. `tree` reads and walks a `@TREE`, whose neighbours
//! are its `tree_shape`, and `colors` reads `@COLORS`.

mod colors;
mod matcher;
mod sections;
mod symmetry;
mod table;
mod tree;
mod tree_shape;

use std::sync::{Arc, Mutex, PoisonError, Weak};

pub(super) use colors::ColorFile;
pub(super) use tree_shape::TreeShape;

use self::matcher::Matcher;
use self::sections::{Line, all_lines, section, setting};
use self::tree::RuleTree;
use super::{Lattice, Rule, RuleFile, State};
use crate::base::digest::Digest;
use crate::base::geometry::Point;
use crate::base::text::decode;
use crate::base::{Error, Result};

/// A rule from a `@TABLE` or `@TREE` section.
pub(crate) struct FileRule {
    name: String,
    file: RuleFile,
    transitions: Transitions,
    /// A hash of the lines that give the transitions, without their comments. It tells apart two files of one name.
    digest: Digest,
    /// One for each state, or none at all if the file has no `@COLORS`.
    colors: Vec<Option<[u8; 3]>>,
}

enum Transitions {
    Table(Matcher),
    RuleTree(RuleTree),
}

impl FileRule {
    /// Reads a `.rule`, `.table` or `.tree` file as the rule `name`. Errors name the line.
    pub fn parse(name: &str, file: &RuleFile) -> Result<Self> {
        let text = decode(file.content())?;
        let missing = || Error::input("a rule file needs a @TABLE or @TREE section, or to start as one does");
        let ((start, title), lines) = transition_lines(&text).ok_or_else(missing)?;
        let mut digest = Digest::default();
        let lines = lines.inspect(|(_, line)| {
            digest.add(line.as_bytes());
            digest.add(b"\n");
        });
        let transitions = match title {
            "@TABLE" => table::parse(lines).map(Transitions::Table),
            _ => RuleTree::parse(lines).map(Transitions::RuleTree),
        };
        let transitions = transitions.map_err(|error| error.at_line(start))?;
        let mut rule = Self { name: name.to_owned(), file: file.clone(), transitions, digest, colors: Vec::new() };
        rule.colors = colors::parse(&text, rule.states());
        Ok(rule)
    }

    /// As [`FileRule::parse`], but gives the rule that is in use already if it came from just this file and content. So
    /// a program that looks a rule up again and again, to see whether it has changed, does not expand its table each
    /// time.
    pub(super) fn shared(name: &str, file: &RuleFile) -> Result<Arc<Self>> {
        static IN_USE: Mutex<Vec<Weak<FileRule>>> = Mutex::new(Vec::new());
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let namesakes: Vec<_> = in_use().iter().filter_map(Weak::upgrade).filter(|rule| rule.name == name).collect();
        if let Some(same) = namesakes.into_iter().find(|rule| rule.file == *file) {
            return Ok(same);
        }
        let rule = Arc::new(Self::parse(name, file)?);
        let mut in_use = in_use();
        in_use.retain(|rule| rule.strong_count() > 0);
        in_use.push(Arc::downgrade(&rule));
        Ok(rule)
    }

    pub(super) fn has_colors(&self) -> bool {
        !self.colors.is_empty()
    }
}

/// The heading of the section with the transitions, and its lines. A `.table` or `.tree` file is such a section
/// without the heading, and is known by its first setting.
fn transition_lines(text: &str) -> Option<(Line<'_>, Box<dyn Iterator<Item = Line<'_>> + '_>)> {
    if let Some((heading, lines)) = section(text, &["@TABLE", "@TREE"]) {
        return Some((heading, Box::new(lines)));
    }
    let (start, first) = all_lines(text).next()?;
    let settings = [
        ("@TABLE", ["n_states", "neighborhood", "symmetries"]),
        ("@TREE", ["num_states", "num_neighbors", "num_nodes"]),
    ];
    let (title, _) = settings.into_iter().find(|(_, keys)| keys.iter().any(|key| setting(first, key).is_some()))?;
    Some(((start, title), Box::new(all_lines(text))))
}

impl Rule for FileRule {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn next(&self, cell: State, neighbors: &[State]) -> State {
        match &self.transitions {
            Transitions::Table(table) => table.next(cell, neighbors),
            Transitions::RuleTree(tree) => tree.next(cell, neighbors),
        }
    }

    fn states(&self) -> usize {
        match &self.transitions {
            Transitions::Table(table) => table.states,
            Transitions::RuleTree(tree) => tree.states,
        }
    }

    fn neighborhood(&self) -> &[Point] {
        match &self.transitions {
            Transitions::Table(table) => table.neighborhood.offsets(),
            Transitions::RuleTree(tree) => tree.shape.offsets(),
        }
    }

    fn color(&self, state: State) -> Option<[u8; 3]> {
        *self.colors.get(usize::from(state))?
    }

    fn lattice(&self) -> Lattice {
        match &self.transitions {
            Transitions::Table(table) => table.neighborhood.lattice(),
            Transitions::RuleTree(tree) => tree.shape.lattice(),
        }
    }

    fn fingerprint(&self) -> Option<String> {
        Some(format!("{} ({})", self.name, self.digest))
    }

    fn is_multistate(&self) -> bool {
        true
    }

    fn files(&self) -> Vec<RuleFile> {
        vec![self.file.clone()]
    }
}
