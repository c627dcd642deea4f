//! The outputs of `life run`, and how they share the terminal and stdout.

use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};

use super::progress::Progress;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::schedule::Schedule;
use crate::setup::as_views;
use crate::simulation::Simulation;
use crate::snapshot::Snapshot;
use crate::view::{Output, OutputOptions, View};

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

    /// Runs the simulation into every output, and clears the bar.
    pub fn feed(&mut self, simulation: &mut Simulation, schedule: &Schedule, progress: &Progress) -> Result<()> {
        let count = self.all.len() - usize::from(self.has_stdout);
        let (files, stdout) = self.all.split_at_mut(count);
        let is_terminal = io::stdout().is_terminal();
        let mut stdout = stdout.first_mut().map(|output| Stdout { output, progress, is_terminal, is_closed: false });
        let mut views = as_views(files);
        views.extend(stdout.as_mut().map(|stdout| stdout as &mut dyn View));
        let outcome = simulation.run(schedule, &mut views);
        progress.clear();
        outcome
    }
}

/// The output to stdout, which may share a terminal with the bar, or lose its reader.
struct Stdout<'a> {
    output: &'a mut Output,
    progress: &'a Progress,
    is_terminal: bool,
    is_closed: bool,
}

impl View for Stdout<'_> {
    fn begin(&mut self, start: &Snapshot<'_>, frames: &Count) -> Result<()> {
        self.output.begin(start, frames)
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.output.preview(frame)
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        if self.is_terminal {
            self.progress.clear();
        }
        match self.output.show(frame) {
            // The run is over by now, and the files should not be lost for `| head`.
            Err(error) if error.kind() == ErrorKind::ClosedPipe && !self.wants_every_frame() => self.is_closed = true,
            outcome => outcome?,
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        if self.is_closed { Ok(()) } else { self.output.finish() }
    }

    fn wants_every_frame(&self) -> bool {
        self.output.wants_every_frame()
    }

    fn lead_in(&self) -> u64 {
        self.output.lead_in()
    }

    fn wants_preview(&self) -> bool {
        self.output.wants_preview()
    }
}
