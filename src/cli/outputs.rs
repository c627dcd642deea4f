//! The outputs of `life run`, and how they share the terminal and stdout.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use super::progress::Progress;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::schedule::Schedule;
use crate::simulation::Simulation;
use crate::snapshot::Snapshot;
use crate::view::{Format, Output, OutputOptions, View};

/// The files of a run, then stdout if it is among them.
pub(super) struct Outputs {
    all: Vec<Output>,
    has_stdout: bool,
}

impl Outputs {
    /// Checks that every path can be written. With none, the final state goes to stdout.
    pub fn new(paths: &[PathBuf], options: &OutputOptions) -> Result<Self> {
        if paths.is_empty() {
            return Ok(Self { all: vec![Output::unnamed(options)?], has_stdout: true });
        }
        let same =
            |a: &Path, b: &Path| a == b || path::absolute(a).is_ok_and(|a| path::absolute(b).is_ok_and(|b| a == b));
        if let Some(at) = (0..paths.len()).find(|at| paths[..*at].iter().any(|earlier| same(earlier, &paths[*at]))) {
            return Err(Error::usage(format!(
                "-o {} is given twice; each output needs a name of its own",
                paths[at].display()
            )));
        }
        let (stdout, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.as_os_str() == "-");
        let all = files.iter().chain(&stdout).map(|path| Output::new(path, options)).collect::<Result<_>>()?;
        Ok(Self { all, has_stdout: !stdout.is_empty() })
    }

    pub fn as_mut_slice(&mut self) -> &mut [Output] {
        &mut self.all
    }

    pub fn has_format(&self, format: Format) -> bool {
        self.all.iter().any(|output| output.format() == format)
    }

    /// Runs the simulation into every output, and clears the bar. Returns the generation from which
    /// an interrupt left no time for the frames, if it did.
    pub fn feed(
        &mut self,
        simulation: &mut Simulation,
        schedule: &Schedule,
        progress: &Progress,
    ) -> Result<Option<Count>> {
        let open = Cell::new(self.all.len());
        let mut outlets: Vec<_> =
            self.all.iter_mut().map(|output| Outlet { output: Some(output), open: &open, bar: None }).collect();
        if let Some(stdout) = outlets.last_mut().filter(|_| self.has_stdout && io::stdout().is_terminal()) {
            stdout.bar = Some(progress);
        }
        let mut views: Vec<_> = outlets.iter_mut().map(|outlet| outlet as &mut dyn View).collect();
        let outcome = simulation.perform(schedule, &mut views);
        progress.clear();
        outcome
    }
}

/// An output that may lose its reader, or share a terminal with the bar.
struct Outlet<'a> {
    /// `None` once its reader has gone.
    output: Option<&'a mut Output>,
    /// How many of the run's outputs are left.
    open: &'a Cell<usize>,
    bar: Option<&'a Progress>,
}

impl Outlet<'_> {
    /// A closed pipe ends the run only if it was the last output: files should not be lost for `| head`.
    fn forward(&mut self, call: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
        match self.output.as_deref_mut().map_or(Ok(()), call) {
            Err(error) if error.kind() == ErrorKind::ClosedPipe && self.open.get() > 1 => {
                self.open.set(self.open.get() - 1);
                self.output = None;
                Ok(())
            }
            outcome => outcome,
        }
    }
}

impl View for Outlet<'_> {
    fn begin(&mut self, start: &Snapshot<'_>, frames: &Count) -> Result<()> {
        self.forward(|output| output.begin(start, frames))
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|output| output.preview(frame))
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        if let Some(bar) = self.bar {
            bar.clear();
        }
        self.forward(|output| output.show(frame))
    }

    fn finish(&mut self) -> Result<()> {
        self.forward(Output::finish)
    }

    fn wants_every_frame(&self) -> bool {
        self.output.as_deref().is_some_and(Output::wants_every_frame)
    }

    fn lead_in(&self) -> u64 {
        self.output.as_deref().map_or(0, Output::lead_in)
    }

    fn wants_preview(&self) -> bool {
        self.output.as_deref().is_some_and(Output::wants_preview)
    }
}
