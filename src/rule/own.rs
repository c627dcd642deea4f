//! Rules that are written as a function.
//!
//! The function is asked about every neighbourhood, and its answers are written down as a rule file with a `@TREE`. From
//! there on the rule is like any other that comes from a file, so it needs the function no more, and can be stored.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use super::file::{FileRule, TreeShape};
use super::parts::Neighborhood;
use super::{Lattice, MOORE, Rule, RuleFile, State};
use crate::base::digest::Digest;
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{Error, Result};

/// A function is asked at most 2 to this power of questions.
const MAX_QUESTION_BITS: u32 = 22;

const LONGEST_NAME: usize = 100;

/// The line after the `@RULE` line, by which such a rule's file is known. Saved patterns have it, so it must stay.
pub(crate) const FROM_FUNCTION: &str = "This rule was made from a function.";

/// Makes a rule from a function. Unlike a type that implements [`Rule`], such a rule is saved in the pattern files that
/// are written under it.
///
/// ```
/// use life::{Pattern, RuleBuilder, Run};
///
/// let majority = RuleBuilder::new().build(|cell, neighbors| u8::from(cell + neighbors.iter().sum::<u8>() > 4))?;
/// let start = Run::builder().pattern("3o$3o$3o!".parse()?).own_rule(majority).configuration()?;
///
/// let saved: Pattern = start.pattern().to_rle()?.parse()?;
/// let mut simulation = Run::builder().pattern(saved).simulation()?;
/// simulation.advance(1)?;
/// assert_eq!(simulation.snapshot().population(), 5);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RuleBuilder {
    name: Option<String>,
    states: usize,
    neighborhood: Vec<Point>,
    lattice: Lattice,
}

/// The neighbourhoods of adjacent cells that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum NeighborhoodKind {
    /// The eight cells around.
    Moore,
    /// North, west, east and south.
    VonNeumann,
    /// The six cells around a hexagon, which are all but north-east and south-west.
    Hexagonal,
}

impl Default for RuleBuilder {
    fn default() -> Self {
        Self { name: None, states: 2, neighborhood: MOORE.to_vec(), lattice: Lattice::Square }
    }
}

impl RuleBuilder {
    /// A builder for a rule of two states on the eight cells around.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the name that files give the rule. It may have letters, digits and `-_+`, and spaces, which become `_`. The
    /// default is `Own-` and a digest of the answers.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.replace(' ', "_")), ..self }
    }

    /// Sets the number of states, from 2 to 256.
    pub fn states(self, states: usize) -> Self {
        Self { states, ..self }
    }

    /// Sets the neighbours to those of a named neighbourhood.
    pub fn neighborhood(self, kind: NeighborhoodKind) -> Self {
        let named = match kind {
            NeighborhoodKind::Moore => Neighborhood::Moore,
            NeighborhoodKind::VonNeumann => Neighborhood::VonNeumann,
            NeighborhoodKind::Hexagonal => Neighborhood::Hexagonal,
        };
        Self { neighborhood: named.offsets().to_vec(), lattice: named.lattice(), ..self }
    }

    /// Sets the neighbours by their offsets from the cell, which is not among them. The function gets them in reading
    /// order, whatever their order here.
    pub fn offsets(self, offsets: impl IntoIterator<Item = Point>) -> Self {
        let mut neighborhood = Vec::from_iter(offsets);
        neighborhood.sort_by_key(|offset| (offset.y, offset.x));
        Self { neighborhood, lattice: Lattice::Square, ..self }
    }

    /// Asks `next` once about each state of a cell and its neighbours, and makes the rule that gives those answers.
    ///
    /// # Errors
    ///
    /// If a setting is wrong, there are more than 2^22 neighbourhoods, or an answer is not one of the states.
    pub fn build(&self, mut next: impl FnMut(State, &[State]) -> State) -> Result<Arc<dyn Rule>> {
        self.try_build(&mut |cell, neighbors| Ok(next(cell, neighbors)))
    }

    /// As [`RuleBuilder::build`], for a function that may fail.
    ///
    /// # Errors
    ///
    /// As [`RuleBuilder::build`], or with the function's first error.
    pub fn try_build(&self, next: &mut dyn FnMut(State, &[State]) -> Result<State>) -> Result<Arc<dyn Rule>> {
        self.check()?;
        let shape = TreeShape::new(self.neighborhood.clone(), self.lattice)?;
        let mut writer = TreeWriter {
            next,
            states: self.states,
            order: shape.order(),
            neighbors: vec![0; self.neighborhood.len()],
            numbers: HashMap::new(),
            lines: String::new(),
        };
        writer.add_node(self.neighborhood.len() + 1)?;
        let TreeWriter { states, numbers, lines, .. } = writer;
        let tree = format!("@TREE\nnum_states={states}\n{shape}\nnum_nodes={}\n{lines}", numbers.len());

        // Patterns can be joined if their rules have the same name, so other answers must give another name.
        let name = self.name.clone().unwrap_or_else(|| {
            let mut digest = Digest::default();
            digest.add(tree.as_bytes());
            format!("Own-{:016x}", digest.value())
        });
        let file = RuleFile::new(format!("{name}.rule"), format!("@RULE {name}\n{FROM_FUNCTION}\n{tree}"));
        Ok(Arc::new(FileRule::parse(&name, &file)?))
    }

    fn check(&self) -> Result<()> {
        let Self { name, states, neighborhood, .. } = self;
        if let Some(name) = name.as_deref().filter(|name| !is_name(name)) {
            let allowed = format!("from 1 to {LONGEST_NAME} letters, digits, spaces and the marks - _ +");
            return Err(Error::usage(format!("a rule's name must be {allowed}, not {}", excerpt(name))));
        }
        if !(2..=256).contains(states) {
            return Err(Error::usage(format!("the number of states must be from 2 to 256, not {states}")));
        }
        let cells = neighborhood.len() + 1;
        if (*states as f64).powf(cells as f64) > f64::from(1 << MAX_QUESTION_BITS) {
            return Err(Error::limit(format!(
                "{states} states on a cell and {} neighbours make {states}^{cells} neighbourhoods, and the limit is \
                 2^{MAX_QUESTION_BITS}; use fewer of either",
                neighborhood.len()
            )));
        }
        Ok(())
    }
}

/// Whether a name can stand in a pattern's header and be the name of a file, without being taken for anything else.
fn is_name(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.chars().count())
        && name.chars().all(|character| character.is_alphanumeric() || "-_+".contains(character))
}

/// The file of a rule that was made from a function. It is on no disk, so patterns must carry it.
pub(crate) fn table_from_function(rule: &dyn Rule) -> Option<RuleFile> {
    let is_from_function = |file: &RuleFile| {
        let second_line = file.content().split(|byte| *byte == b'\n').nth(1);
        file.path().is_none() && second_line == Some(FROM_FUNCTION.as_bytes())
    };
    // A History rule has the file of its base, under whose name it could not be found again.
    rule.files().into_iter().find(is_from_function).filter(|_| rule.unmarked().is_none())
}

/// Writes the nodes of a decision tree from the leaves up. Equal nodes are written once, so the tree of a rule with any
/// regularity is small: Life has 32 nodes.
struct TreeWriter<'a> {
    next: &'a mut dyn FnMut(State, &[State]) -> Result<State>,
    states: usize,
    /// The neighbours in the order in which the tree asks for them, from its root down.
    order: &'a [usize],
    /// The states on the way from the root to the present node.
    neighbors: Vec<State>,
    /// The number of each node, by its level and its children.
    numbers: HashMap<Vec<u32>, u32>,
    lines: String,
}

impl TreeWriter<'_> {
    /// Adds a node of this level with all below it, and returns its number. Level 1 asks for the cell itself.
    fn add_node(&mut self, level: usize) -> Result<u32> {
        let mut node = Vec::with_capacity(1 + self.states);
        node.push(level as u32);
        for state in (0..=State::MAX).take(self.states) {
            node.push(if level == 1 {
                self.ask(state)?.into()
            } else {
                self.neighbors[self.order[self.order.len() + 1 - level]] = state;
                self.add_node(level - 1)?
            });
        }
        let next_number = self.numbers.len() as u32;
        Ok(*self.numbers.entry(node).or_insert_with_key(|node| {
            let words: Vec<_> = node.iter().map(u32::to_string).collect();
            _ = writeln!(self.lines, "{}", words.join(" "));
            next_number
        }))
    }

    fn ask(&mut self, cell: State) -> Result<State> {
        let answer = (self.next)(cell, &self.neighbors)?;
        if usize::from(answer) < self.states {
            return Ok(answer);
        }
        Err(Error::usage(format!(
            "the rule gives {answer} for the cell {cell} with the neighbours {:?}, but its last state is {}",
            self.neighbors,
            self.states - 1
        )))
    }
}
