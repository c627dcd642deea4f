//! Giving up a long write after an interrupt.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::base::{Cause, Error, ErrorKind, Interrupt, Result};

/// A write goes on for at least this long after an interrupt.
const MIN_GRACE: Duration = Duration::from_millis(700);

/// Limits how long a file is written after an interrupt. A long run is worth a longer wait, so
/// that is a tenth of the time that came before the write, if that is more.
pub(super) struct WriteLimit {
    interrupt: Interrupt,
    run_began: Instant,
}

impl WriteLimit {
    pub fn new(interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), run_began: Instant::now() }
    }

    pub fn write(&self, out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let grace = MIN_GRACE.max(self.run_began.elapsed() / 10);
        let mut limited = Limited { out, interrupt: &self.interrupt, grace, noticed: None, is_given_up: false };
        let written = write(&mut limited);
        let message = "not written, since that would take too long after the interrupt; an mc file is always finished";
        written.map_err(|error| match limited.is_given_up {
            true => Error::new(ErrorKind::Limit, message).because(Cause::WriteInterrupted),
            false => error,
        })
    }
}

struct Limited<'a> {
    out: &'a mut dyn Write,
    interrupt: &'a Interrupt,
    grace: Duration,
    noticed: Option<Instant>,
    is_given_up: bool,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_given_up =
            self.interrupt.is_raised() && self.noticed.get_or_insert_with(Instant::now).elapsed() > self.grace;
        if self.is_given_up { Err(io::ErrorKind::TimedOut.into()) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
