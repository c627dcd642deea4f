//! What a pattern keeps beside its cells.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Error, Notice};
use crate::rule::{Rule, State};

/// What a pattern's file says, as it says it, and where. Whether its rule exists and has its states shows only when
/// the pattern is resolved, and an error should then still point into the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub file: Option<String>,
    /// Where the file lies, and so perhaps its rule.
    pub folder: Option<PathBuf>,
    /// The rule as the file spells it, with any suffix for the board, and its line.
    pub rule: Option<(String, usize)>,
    /// The rule itself, if the file holds its table.
    pub table: Option<Arc<dyn Rule>>,
    /// Each state that is higher than all before it, and its line.
    pub states: Vec<(State, usize)>,
    pub warnings: Vec<Notice>,
    /// Whether every cell of the frame is written out, as in a matrix, a grid or a picture.
    pub is_board: bool,
    /// Whether the states are an apgcode's layers, which take a rule to read.
    pub has_layers: bool,
}

impl Source {
    /// Adds the file's name and a line to an error.
    pub fn locate_error(&self, mut error: Error, line: Option<usize>) -> Error {
        if let Some(line) = line {
            error = error.at_line(line);
        }
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }

    pub fn note_state(&mut self, state: State, line: usize) {
        if self.states.last().is_none_or(|&(highest, _)| state > highest) {
            self.states.push((state, line));
        }
    }
}

/// How firmly a pattern is tied to its coordinates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Not at all: it is a shape, whose frame is centred on a board with edges.
    Loose,
    /// It stays where it is if it fits there.
    Stated,
    /// The user chose the place, so it is never moved.
    Chosen,
}

/// What a pattern says about itself, which survives a run and a conversion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// The seed of the random start that the cells came from.
    pub seed: Option<u64>,
}
