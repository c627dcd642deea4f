//! What goes to stderr, and the exit status of a failure.

use std::fmt::Display;
use std::io::{self, Write};

use life::{Error, ErrorKind};

use super::advice::with_advice;

const FAILED: u8 = 1;
const MISUSED: u8 = 2;

/// An error in the way that the command was used.
pub(crate) fn misuse(message: impl Display) -> Error {
    Error::new(ErrorKind::Usage, message)
}

/// Tells the user what went wrong, and returns the exit status. A reader that has closed its pipe, as `head` does, is
/// no failure.
pub(crate) fn report(error: &anyhow::Error) -> u8 {
    if let Some(Status(status)) = error.downcast_ref() {
        return *status;
    }
    let Some(failure) = error.downcast_ref::<Error>() else {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return 0;
        }
        say(format_args!("error: {error:#}"));
        return FAILED;
    };
    if failure.kind() == ErrorKind::ClosedPipe {
        return 0;
    }
    say(with_advice(format_args!("error: {error:#}"), failure.cause()));
    failure.others().iter().for_each(say_error);
    if failure.kind() == ErrorKind::Usage { MISUSED } else { FAILED }
}

/// An exit status as an error, for a command that has said all there is to say.
#[derive(Debug)]
pub(crate) struct Status(pub u8);

impl Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit status {}", self.0)
    }
}

impl std::error::Error for Status {}

/// Writes an error to stderr, with its advice.
pub(crate) fn say_error(error: &Error) {
    say(with_advice(format_args!("error: {error}"), error.cause()));
}

/// Writes a line to stderr. Control characters are escaped, so that a name from a file cannot steer the terminal. A
/// closed stderr is no error.
pub(crate) fn say(message: impl Display) {
    let mut line = String::new();
    for character in message.to_string().chars() {
        if character.is_control() && character != '\n' {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    _ = io::stderr().write_all(line.as_bytes());
}
