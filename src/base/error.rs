//! What the library tells its caller when something is wrong: an [`Error`] if the work fails, or a [`Notice`] if it
//! goes on. Both have a message, and may have a place and a [`Cause`].

use std::fmt::{self, Display};
use std::io;

use super::cause::Cause;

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
// Boxed, so that the results in inner loops fit a register.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: Option<Cause>,
    io_kind: Option<io::ErrorKind>,
    place: Place,
    message: String,
    others: Vec<Error>,
}

/// The file and the line that an error or a notice is about. It is displayed as the start of the message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Place {
    file: Option<String>,
    line: Option<usize>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: "),
            (Some(file), None) => write!(f, "{file}: "),
            (None, Some(line)) => write!(f, "line {line}: "),
            (None, None) => Ok(()),
        }
    }
}

impl Error {
    /// An error with a message for the user.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            cause: None,
            io_kind: None,
            place: Place::default(),
            message: message.to_string(),
            others: Vec::new(),
        }))
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, if a change of settings can mend it.
    pub fn cause(&self) -> Option<&Cause> {
        self.0.cause.as_ref()
    }

    /// Why a read or write failed, if that is known.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.place.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.line
    }

    /// Further failures of the same work, such as those of a run's other outputs.
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// Names the file, unless a more specific one is named already.
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.0.place.file.get_or_insert_with(|| file.to_string());
        self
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

    pub(crate) fn io(kind: io::ErrorKind, message: impl Display) -> Self {
        let own_kind = if kind == io::ErrorKind::BrokenPipe { ErrorKind::ClosedPipe } else { ErrorKind::Io };
        let mut error = Self::new(own_kind, message);
        error.0.io_kind = Some(kind);
        error
    }

    pub(crate) fn interrupted() -> Self {
        Self::limit("interrupted").because(Cause::Interrupted)
    }

    pub(crate) fn because(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// Names the line, counted from 1, unless the error has a place already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.0.place.file.is_none() {
            self.0.place.line.get_or_insert(line);
        }
        self
    }

    /// Corrects the line of an error that was found in a part or a copy of a text.
    pub(crate) fn map_line(mut self, line_in_file: impl FnOnce(usize) -> Option<usize>) -> Self {
        self.0.place.line = self.0.place.line.and_then(line_in_file);
        self
    }

    /// Puts some words and a colon before the message.
    pub(crate) fn prefixed(mut self, words: impl Display) -> Self {
        self.0.message = format!("{words}: {}", self.0.message);
        self
    }

    /// Puts a semicolon and some words after the message.
    pub(crate) fn suffixed(mut self, words: impl Display) -> Self {
        self.0.message = format!("{}; {words}", self.0.message);
        self
    }

    /// Adds a failure to the [others](Error::others).
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.others.push(other);
        self
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        matches!(self.cause(), Some(Cause::Memory { .. } | Cause::MemoryRefused))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.place, self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::io(error.kind(), error)
    }
}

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

    /// The line that the notice is about, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.line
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
