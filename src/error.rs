//! The one error type of the library.

use std::fmt::{self, Display};
use std::io;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, rule or number could not be understood.
    Input,
    /// The settings contradict each other, or ask for something impossible.
    Usage,
    /// The job is larger than memory or a stated limit allows.
    Limit,
    /// A read or write failed.
    Io,
    /// Whoever was reading the output has stopped.
    ClosedPipe,
}

/// A failure, with a message that names the place and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<Box<str>>,
    line: Option<usize>,
    message: Box<str>,
}

impl Error {
    /// An error with a message for the user.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string().into();
        Self { kind, file: None, line: None, message }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Names the file, unless a more specific one is named already.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string().into());
        self
    }

    /// Names the line, counted from 1, unless the error has a place already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, error),
            _ => Self::new(ErrorKind::Io, error),
        }
    }
}

/// The known name that `typed` was most likely meant to be, if any is close.
pub(crate) fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (likeness(name), name))
        .filter(|(likeness, _)| *likeness >= 0.55)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}
