//! The patterns of a search for a part, once they are read.

use std::path::Path;

use crate::analysis::Finds;
use crate::base::files::{Destination, InputFile, JobFiles};
use crate::base::{Resources, Result};
use crate::pattern::{Configuration, Pattern};

/// A whole, a part to find in it, and perhaps another pattern to replace that with; see [`RunBuilder::search_for`](crate::RunBuilder::search_for).
#[derive(Clone, Debug)]
pub struct PartSearch {
    pub(super) resources: Resources,
    pub(super) whole: Configuration,
    pub(super) part: Pattern,
    pub(super) other: Option<Pattern>,
    /// The files of all three, and of the rule.
    pub(super) inputs: Vec<InputFile>,
}

impl PartSearch {
    /// Refuses an output that is one of the files that were read. `-` is standard output.
    ///
    /// # Errors
    ///
    /// If it is.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<()> {
        let destination = Destination::single(Some(path.as_ref()).filter(|path| path.as_os_str() != "-"));
        JobFiles::reading(self.inputs.iter().cloned().map(InputFile::kept)).writing([destination]).map(drop)
    }

    /// Makes the search.
    ///
    /// # Errors
    ///
    /// As [`Finds::new`].
    pub fn find(&self, is_exact: bool) -> Result<Finds> {
        Finds::new(&self.whole, &self.part, is_exact, &self.resources)
    }

    /// The whole.
    pub fn whole(&self) -> &Configuration {
        &self.whole
    }

    /// The pattern to put in place of each find, for [`Finds::replaced`].
    pub fn other(&self) -> Option<&Pattern> {
        self.other.as_ref()
    }
}
