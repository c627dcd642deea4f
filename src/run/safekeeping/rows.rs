//! The outputs that have a row for each frame, which are written in whichever pass of a run comes to the frame first.

use std::fs::{File, OpenOptions};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::files::sync;
use crate::base::{Count, Error, Result};
use crate::output::Output;
use crate::simulation::{Outline, Snapshot, View};

/// A CSV or JSON-lines output that several passes share. It writes the row of each frame once, however often it is begun
/// and shown that frame. Clones are the same output.
#[derive(Clone)]
pub(in crate::run) struct Rows(Arc<Mutex<State>>);

struct State {
    output: Output,
    is_begun: bool,
    /// The generation up to which all rows are written, if any is.
    written_up_to: Option<Count>,
    /// The rows from before the checkpoint that the run was resumed from.
    earlier: Option<EarlierRows>,
    /// Why the output failed. It is reported to every pass, since only the last one tells the user.
    failure: Option<Error>,
    wants_every_frame: bool,
}

/// The start of a file that holds the rows up to a generation.
#[derive(Clone)]
pub(in crate::run) struct EarlierRows {
    pub path: PathBuf,
    pub bytes: u64,
    pub up_to: Count,
}

impl Rows {
    pub fn new(output: Output, earlier: Option<EarlierRows>) -> Self {
        let written_up_to = earlier.as_ref().map(|earlier| earlier.up_to.clone());
        Self(Arc::new(Mutex::new(State {
            output,
            is_begun: false,
            written_up_to,
            earlier,
            failure: None,
            wants_every_frame: true,
        })))
    }

    /// The generation up to which all rows are written, if any is.
    pub fn written_up_to(&self) -> Option<Count> {
        self.state().written_up_to.clone()
    }

    pub fn has_failed(&self) -> bool {
        self.state().failure.is_some()
    }

    /// Notes that all rows are written but that of the last frame.
    pub fn want_only_the_last(&self) {
        self.state().wants_every_frame = false;
    }

    /// Starts again from the first row, as it must when a search has gone past the end of the run.
    pub fn discard(&self) {
        let mut state = self.state();
        state.failure = None;
        state.wants_every_frame = true;
        state.is_begun = false;
        state.written_up_to = None;
        state.earlier = None;
    }

    /// Brings the copy at `path`, of which `copied` bytes are there already, up to date and on to the disk. It returns the
    /// length of the rows, or `None` if they went to a stream or the output has failed.
    pub fn copy_to(&self, path: &Path, copied: u64) -> Result<Option<u64>> {
        let mut state = self.state();
        if state.failure.is_some() || state.output.first_plain_file().is_none() {
            return Ok(None);
        }
        if !state.is_begun {
            return Ok(Some(state.earlier.as_ref().map_or(0, |earlier| earlier.bytes)));
        }
        // A row never changes, so whatever an earlier pass has copied is still right.
        let mut copy = OpenOptions::new().write(true).create(true).truncate(false).open(path)?;
        copy.seek(SeekFrom::Start(copied))?;
        let length = state.output.copy_from(copied, &mut copy)?;
        sync(&copy)?;
        Ok(Some(length))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn attempt(&self, action: impl FnOnce(&mut State) -> Result<()>) -> Result<()> {
        let mut state = self.state();
        if state.failure.is_none() {
            state.failure = action(&mut state).err();
        }
        state.failure.clone().map_or(Ok(()), Err)
    }

    /// The same output as a view for a pass that looks ahead. What it writes to a stream is held back, since the run may
    /// turn out to end earlier.
    pub fn tentatively(&self) -> impl View + use<> {
        Tentative(self.clone())
    }
}

impl State {
    fn begin(&mut self, start: &Snapshot<'_>, outline: &Outline, is_tentative: bool) -> Result<()> {
        if !std::mem::replace(&mut self.is_begun, true) {
            self.output.begin(start, outline)?;
            if let Some(EarlierRows { path, bytes, .. }) = &self.earlier {
                let file = File::open(path).map_err(|error| Error::from(error).in_file(path.display()));
                if *bytes > 0 {
                    self.output.continue_from(&mut file?.take(*bytes))?;
                }
            }
        }
        self.output.hold_back(is_tentative)
    }
}

impl View for Rows {
    fn begin(&mut self, start: &Snapshot<'_>, outline: &Outline) -> Result<()> {
        // An output that failed while the run looked ahead must not take the others with it. Its next call fails.
        if self.has_failed() { Ok(()) } else { self.attempt(|state| state.begin(start, outline, false)) }
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.attempt(|state| {
            if state.written_up_to.as_ref().is_some_and(|written| written >= frame.generation()) {
                return Ok(());
            }
            state.written_up_to = Some(frame.generation().clone());
            state.output.show(frame)
        })
    }

    fn finish(&mut self) -> Result<()> {
        self.attempt(|state| state.output.finish())
    }

    fn wants_every_frame(&self) -> bool {
        self.state().wants_every_frame
    }

    fn wants_changes(&self) -> bool {
        self.state().output.wants_changes()
    }
}

struct Tentative(Rows);

impl View for Tentative {
    fn begin(&mut self, start: &Snapshot<'_>, outline: &Outline) -> Result<()> {
        self.0.attempt(|state| state.begin(start, outline, true))
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.0.show(frame)
    }

    fn wants_changes(&self) -> bool {
        self.0.wants_changes()
    }
}
