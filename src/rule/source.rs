//! The files that a rule was read from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Error;

/// A file that gave a rule its transitions or its colours; see [`Rule::files`](crate::Rule::files).
///
/// A rule's name and its files are enough to make the rule again, in another process or on another machine.
///
/// ```
/// use life::{RuleFile, Rules};
///
/// let table = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
/// let rule = Rules::default().with_files([RuleFile::new("Fade.rule", table)]).find("Fade")?;
/// let again = Rules::default().with_files(rule.files()).find(&rule.name())?;
/// assert_eq!(again.fingerprint(), rule.fingerprint());
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct RuleFile {
    name: String,
    content: Arc<Vec<u8>>,
    path: Option<PathBuf>,
}

impl RuleFile {
    /// A file in memory. Its `name` has an extension and no folder, as `Coral.rule` does.
    pub fn new(name: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), content: Arc::new(content.into()), path: None }
    }

    pub(super) fn read_from(self, path: PathBuf) -> Self {
        Self { path: Some(path), ..self }
    }

    pub(super) fn renamed(self, name: String) -> Self {
        Self { name, ..self }
    }

    /// The name under which the rule finds this file. Colours that were found under a rule's other name go by the
    /// rule's own, so those of `HighLife.rule` are `B36_S23.rule` here.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bytes as they were when the rule was read.
    pub fn content(&self) -> &[u8] {
        &self.content
    }

    /// The path by which the file was opened. It is `None` for a file in memory, and for a table that came inside a
    /// pattern's file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Adds the file's path, or else its name, to an error.
    pub(super) fn locate_error(&self, error: Error) -> Error {
        error.in_file(self.path().unwrap_or(Path::new(&self.name)).display())
    }
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleFile").field("name", &self.name).field("path", &self.path).finish_non_exhaustive()
    }
}
