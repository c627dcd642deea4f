//! The library's errors and warnings as Python's, with advice in terms of the arguments.

use std::ffi::CString;
use std::fmt::Display;
use std::io;

use life::{Cause, Error, ErrorKind, Notice};
use pyo3::exceptions::{PyMemoryError, PyUserWarning, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(life._errors, ArgumentTypeError);
import_exception!(life._errors, PatternNotFoundError);

/// The exception that Python raises for an error of the library's.
pub fn exception(error: Error) -> PyErr {
    let message = with_advice(&error, error.cause());
    match (error.kind(), error.cause()) {
        (_, Some(Cause::Memory { .. } | Cause::MemoryRefused)) => PyMemoryError::new_err(message),
        (ErrorKind::Io | ErrorKind::ClosedPipe, _) => {
            io::Error::new(error.io_kind().unwrap_or(io::ErrorKind::Other), message).into()
        }
        _ => PyValueError::new_err(message),
    }
}

/// Passes a warning on. A mere note is dropped.
pub fn warn(py: Python<'_>, notice: &Notice) -> PyResult<()> {
    if !notice.is_warning() {
        return Ok(());
    }
    let message = CString::new(with_advice(notice, notice.cause()).replace('\0', " "))?;
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)
}

fn with_advice(message: impl Display, cause: Option<&Cause>) -> String {
    let message = message.to_string();
    match (cause, cause.and_then(advice)) {
        (Some(Cause::SettingUnused { setting }), _) => format!("{} does nothing in this format", argument_of(setting)),
        (_, Some(advice)) if message.ends_with('?') => format!("{message} Otherwise {advice}"),
        (_, Some(advice)) => format!("{message}; {advice}"),
        (_, None) => message,
    }
}

/// The words that follow the message for a cause, if an argument can mend it.
fn advice(cause: &Cause) -> Option<String> {
    let fixed = match cause {
        Cause::Memory { .. } => "ask for less, or raise the limit with life.set_memory_limit",
        Cause::CollectingGarbage => "raise the limit with life.set_memory_limit to speed it up",
        Cause::MemoryRefused => "give life.set_memory_limit what the system allows",
        Cause::UnknownPattern => "the command `life list patterns` shows the built-in ones",
        Cause::UnknownRule => "give rule the path of its .rule file, or name that file's folder in LIFE_RULE_DIR",
        Cause::RuleAsPath(path) => return Some(format!("give rule={path:?}")),
        Cause::RuleFileAsPattern => "give it as rule",
        Cause::AmbiguousFormat => "add read_as='matrix' or read_as='coordinates'",
        Cause::NumbersMayBeCells { format } => return Some(format!("read_as='{format}' takes it all for cells")),
        Cause::AmbiguousMarks => "give the mark of each state, the dead one first, such as marks='oO'",
        Cause::AmbiguousPicture => "with threshold=0.5 its dark pixels live, and with invert=True too its light ones",
        Cause::DeadColorGuessed => "invert=True swaps dead and live",
        Cause::ThresholdGuessed => "see threshold, dither, resize and invert",
        Cause::RulesDiffer => "change one with Pattern(pattern, rule=...)",
        Cause::NeedsFiniteBoard => "end rule with a board, such as ':T100,100'",
        Cause::BoardConflict { setting: "width" | "height" } => "leave the board out of rule",
        Cause::NotSettled => "raise gens",
        Cause::BoardConflict { .. } => "leave out topology, or the board in rule",
        Cause::SizedUnboundedBoard => "choose another topology, or use Pattern(cells).advance(gens)",
        Cause::FirstFrameAfterEnd => "lower from_ or raise gens",
        Cause::NoCycle => "raise gens, or give view a window if the pattern grows or gives off spaceships",
        Cause::UnevenLoop => "make every a divisor of the period",
        Cause::MovingLoop => "add view='follow'",
        Cause::UnknownFormat => "format can name one too",
        Cause::FormatIgnored => "leave out format",
        Cause::TooManyFrames => "keep fewer with every or from_",
        Cause::PictureTooLarge { is_scaled: true } => "choose a smaller scale, such as 1 or '1/4', or a view",
        Cause::PictureTooLarge { is_scaled: false } => "choose a view",
        Cause::NotOnLivePage => "leave out live for a page that plays a recording",
        Cause::UnsupportedDelay => "change delay, or use fps=50 and skip frames with every",
        _ => return None,
    };
    Some(fixed.to_owned())
}

/// The argument behind one of the library's settings.
fn argument_of(setting: &str) -> String {
    match setting {
        "coloring" => "color_by".to_owned(),
        "delay" => "delay or fps".to_owned(),
        "from" => "from_".to_owned(),
        "transparency" => "dead='transparent'".to_owned(),
        other => other.replace('-', "_"),
    }
}
