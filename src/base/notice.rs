//! What long work tells its caller on the way: warnings, notes and progress.

use std::fmt::{self, Display};

use super::Cause;
use super::error::Place;

/// Something that the user should know, though the work goes on.
///
/// ```
/// use life::{Cause, Run};
///
/// let report = |notice: &life::Notice| assert_eq!(notice.cause(), Some(&Cause::SeedIgnored));
/// Run::builder().pattern_named("glider").seed(1).on_notice(report).build()?;
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    place: Place,
    message: String,
    cause: Option<Cause>,
    is_warning: bool,
}

impl Notice {
    pub(crate) fn note(message: impl Display) -> Self {
        Self { place: Place::default(), message: message.to_string(), cause: None, is_warning: false }
    }

    pub(crate) fn warning(message: impl Display) -> Self {
        Self { is_warning: true, ..Self::note(message) }
    }

    pub(crate) fn because(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    /// Names the line, counted from 1.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.place.line = Some(line);
        self
    }

    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        self.place.file = Some(file.to_string());
        self
    }

    /// Whether the result may not be what the user meant.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }

    /// The cause, if a change of settings bears on it.
    pub fn cause(&self) -> Option<&Cause> {
        self.cause.as_ref()
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place, self.message)
    }
}

/// How far some work has come. It starts again from 0 with each pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How much is done.
    pub done: f64,
    /// How much there is to do, at most.
    pub total: f64,
    /// What is counted, such as `generations` or `soups`.
    pub unit: &'static str,
}
