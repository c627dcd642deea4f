//! What a pattern keeps beside its cells.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cause::Cause;
use crate::error::Error;
use crate::notice::Notice;
use crate::rule::{Rule, State};

/// Where a pattern was read from. Whether its rule exists and has its states shows only later, and
/// the error should still point into the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub file: Option<String>,
    /// Where the file lies, and so perhaps its rule.
    pub folder: Option<PathBuf>,
    /// The rule itself, if the pattern came from a simulation, or its file holds the rule's table.
    pub own_rule: Option<OwnRule>,
    /// The rule as the file spells it, and its line.
    pub rule: Option<(String, usize)>,
    /// Each state that is higher than all before it, and its line.
    pub states: Vec<(State, usize)>,
    pub warnings: Vec<String>,
    /// The causes of some warnings, by their places.
    pub causes: Vec<(usize, Cause)>,
    /// Whether every cell of the frame is written out, as in a matrix, a grid or a picture.
    pub is_board: bool,
    /// Whether the states are an apgcode's layers, which take a rule to read.
    pub has_layers: bool,
}

/// A rule inside a pattern, which has always been unwind safe. A rule only answers questions.
pub(crate) struct OwnRule(pub AssertUnwindSafe<Arc<dyn Rule>>);

impl Clone for OwnRule {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.clone()))
    }
}

impl fmt::Debug for OwnRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name())
    }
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

    pub fn warn(&mut self, message: impl fmt::Display, cause: Cause) {
        self.causes.push((self.warnings.len(), cause));
        self.warnings.push(message.to_string());
    }

    /// The warnings with their causes.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.warnings.iter().enumerate().map(|(at, warning)| {
            let causes = self.causes.iter().filter(|(place, _)| *place == at);
            causes.fold(Notice::warning(warning), |notice, (_, cause)| notice.because(cause.clone()))
        })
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
