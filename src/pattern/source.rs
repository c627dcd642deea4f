//! What a pattern remembers of its file.

use crate::error::Error;
use crate::rule::State;

/// Where a pattern was read from. Whether its rule exists and has its states shows only later, and
/// the error should still point into the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub file: Option<String>,
    /// The rule as the file spells it, and its line.
    pub rule: Option<(String, usize)>,
    /// Each state that is higher than all before it, and its line.
    pub states: Vec<(State, usize)>,
    pub warnings: Vec<String>,
}

impl Source {
    /// Adds the file's name and a line to an error.
    pub fn blame(&self, mut error: Error, line: Option<usize>) -> Error {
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
