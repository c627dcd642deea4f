//! The `@TREE` section: a decision tree that asks for one cell's state at each level.

use super::sections::{Line, setting};
use super::tree_shape::TreeShape;
use crate::base::text::excerpt;
use crate::base::{Error, Result};
use crate::rule::State;
use crate::rule::parts::parse_states;

pub(super) struct RuleTree {
    pub states: usize,
    pub shape: TreeShape,
    /// Each node has a child for each state. At level 1 that is the cell's next state, and above it another node's
    /// number.
    children: Vec<u32>,
    /// The level of each node. The last node is the root.
    levels: Vec<u8>,
}

/// The settings that come before the nodes.
#[derive(Default)]
struct Header {
    states: Option<usize>,
    shape: Option<TreeShape>,
    nodes: Option<usize>,
}

impl Header {
    fn read(&mut self, line: &str) -> Result<()> {
        if let Some(value) = setting(line, "num_states") {
            self.states = Some(parse_states(value)?);
        } else if let Some(value) = setting(line, "num_neighbors") {
            self.shape = Some(TreeShape::parse_number(value)?);
        } else if let Some(value) = setting(line, "neighborhood") {
            self.shape = Some(TreeShape::parse_list(value)?);
        } else if let Some(value) = setting(line, "num_nodes") {
            self.nodes = Some(number(value)?);
        } else {
            let found = excerpt(line);
            return Err(Error::input(format!("found {found} where num_states, num_neighbors or num_nodes should be")));
        }
        Ok(())
    }
}

impl RuleTree {
    pub fn parse<'a>(mut lines: impl Iterator<Item = Line<'a>>) -> Result<Self> {
        let mut header = Header::default();
        let (states, shape, promised) = loop {
            if let Header { states: Some(states), shape: Some(shape), nodes: Some(nodes) } = header {
                break (states, shape, nodes);
            }
            let unfinished = || Error::input("the tree needs num_states, num_neighbors and num_nodes");
            let (number, line) = lines.next().ok_or_else(unfinished)?;
            header.read(line).map_err(|error| error.at_line(number))?;
        };
        let mut tree = Self { states, shape, children: Vec::new(), levels: Vec::new() };
        for (number, line) in lines {
            tree.add_node(line).map_err(|error| error.at_line(number))?;
        }
        let found = tree.levels.len();
        let top = tree.top_level();
        if found != promised {
            return Err(Error::input(format!("num_nodes is {promised}, but the tree has {found}; is the file whole?")));
        }
        if tree.levels.last() != Some(&top) {
            return Err(Error::input(format!("the tree's last node must be its root, of level {top}")));
        }
        Ok(tree)
    }

    fn top_level(&self) -> u8 {
        self.shape.offsets().len() as u8 + 1
    }

    fn add_node(&mut self, line: &str) -> Result<()> {
        let states = self.states;
        let top = self.top_level();
        let numbers = line.split_whitespace().take(states + 2).map(number).collect::<Result<Vec<_>>>()?;
        let (level, children) = match numbers.split_first() {
            Some((&level, children)) if (1..=top.into()).contains(&level) && children.len() == states => {
                (level as u8, children)
            }
            _ => return Err(Error::input(format!("a node is a level from 1 to {top} and then {states} numbers"))),
        };
        for &child in children {
            if level == 1 && child >= states {
                return Err(Error::input(format!("found state {child}, but the last is {}", states - 1)));
            }
            if level > 1 && self.levels.get(child) != Some(&(level - 1)) {
                return Err(Error::input(format!("{child} is not an earlier node of level {}", level - 1)));
            }
            self.children.push(child as u32);
        }
        self.levels.push(level);
        Ok(())
    }

    pub fn next(&self, cell: State, neighbors: &[State]) -> State {
        let answers = self.shape.order().iter().map(|&neighbor| neighbors[neighbor]).chain([cell]);
        let root = self.levels.len() - 1;
        answers.fold(root, |node, state| self.children[node * self.states + usize::from(state)] as usize) as State
    }
}

fn number(word: &str) -> Result<usize> {
    word.parse().map_err(|_| Error::input(format!("found {} where a number should be", excerpt(word))))
}
