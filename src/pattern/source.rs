//! What a pattern keeps beside its cells.

use std::path::PathBuf;
use std::sync::Arc;

use super::doubt::Doubt;
use crate::base::files::InputFile;
use crate::base::{Error, Notice};
use crate::rule::{Rule, State};

/// What a pattern's file says, as it says it, and where. Whether its rule exists and has its states shows only when
/// the pattern is resolved, and an error should then still point into the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    pub file: Option<String>,
    /// The file that was read, which an output must not destroy.
    pub input: Option<InputFile>,
    /// The format of the file, if that is one in which patterns are written too: `rle`, `cells`, `lif` or `mc`.
    pub format: Option<&'static str>,
    /// Whether the file holds more than writing the pattern would put back, such as a second pattern.
    pub has_more: bool,
    /// Where the file lies, and so perhaps its rule.
    pub folder: Option<PathBuf>,
    /// The rule as the file spells it, with any suffix for the board, and its line.
    pub rule: Option<(String, usize)>,
    /// The rule itself, if the file holds its table.
    pub table: Option<Arc<dyn Rule>>,
    /// Each state that is higher than all before it, and its line. Whichever rule is chosen later, the first state that
    /// it lacks is among these.
    pub states: Vec<(State, usize)>,
    pub warnings: Vec<Notice>,
    /// The rules under which the file could mean other cells, if there are any.
    pub doubt: Option<Doubt>,
    /// Whether every cell of the pattern's rectangle is written out, as in a matrix, a grid or a picture.
    pub is_board: bool,
    /// Whether the states are still an apgcode's layers. Which state a set of layers means depends on the rule.
    pub has_layers: bool,
    /// The record of the run whose checkpoint the file is.
    pub checkpoint: Option<String>,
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

    /// Records the file that was read, or standard input. A pattern in the same format may replace the file, unless
    /// more than the pattern would then be lost.
    pub fn set_input(&mut self, path: Option<PathBuf>) {
        self.input = Some(InputFile { path, replaceable_by: self.format.filter(|_| !self.has_more) });
    }

    /// Records that the cells have been changed or moved, so that another reading can no longer take their place.
    pub fn forget_other_reading(&mut self) {
        if let Some(doubt) = &mut self.doubt {
            doubt.settlement = None;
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
    /// The pattern is only a shape. On a board with edges, its rectangle is centred.
    Loose,
    /// The file gives a place. The pattern stays there if it fits, and is centred if not.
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
    /// Whether the pattern is run under another rule than its own, so that the author and the comments may not hold.
    pub is_of_another_rule: bool,
    /// The seed of the random start that the cells came from, or of the chances that they were last run with.
    pub seed: Option<u64>,
    /// The density of that random start, as a caption shows it. Files do not hold it.
    pub density: Option<String>,
    /// Those chances, as `synchrony 0.9, noise 0.01`. They are only a record, and no later run takes them over.
    pub chances: Option<String>,
    /// The text of Catagolue's soup that the cells came from. It is the user's, and may hold any character.
    pub hashsoup: Option<String>,
    /// The record of a checkpoint that is being written. One that is read goes to [`Source::checkpoint`], so that it is
    /// not passed on to the outputs of a run that starts from the file.
    pub checkpoint: Option<String>,
}

impl Notes {
    /// The last comments, if they hold the table of the pattern's rule.
    pub fn rule_table(&self) -> &[String] {
        let start = self.comments.iter().rposition(|comment| comment.starts_with("@RULE "));
        &self.comments[start.unwrap_or(self.comments.len())..]
    }
}
