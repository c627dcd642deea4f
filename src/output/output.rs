//! The one public way to write a run in any format.

use std::io::{self, IsTerminal, Stdout, Write};
use std::path::Path;

use super::View;
use super::destination::Destination;
use super::format::{Format, Holds};
use super::options::OutputOptions;
use super::target::Target;
use super::writer::{FormatWriter, WriterSetup};
use crate::cause::Cause;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::files::{Named, is_written_in_place};
use crate::geometry::Bounds;
use crate::output::Snapshot;
use crate::output::picture::Framing;

/// The most frames in an animation or a numbered sequence.
const MAX_FRAMES: u64 = 10_000_000;

/// A view that writes a picture, an animation, a table or a pattern file.
///
/// The file appears when the run finishes. If the run fails, an older file stays as it was.
///
/// ```
/// use life::{Life, Output, OutputOptions, Schedule, Simulation, Soup, Topology};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("soup.gif");
/// let mut simulation = Simulation::new(Topology::torus(64, 64), Life, Soup::new(1, 64, 64))?;
/// let mut gif = Output::new(&path, &OutputOptions::default())?;
/// simulation.run(&Schedule::new(50), &mut [&mut gif])?;
/// assert!(std::fs::read(path)?.starts_with(b"GIF89a"));
/// # Ok::<(), life::Error>(())
/// ```
pub struct Output<W: Write = Stdout> {
    // Declared first, so that ffmpeg is stopped before its file is removed.
    writer: Option<Box<dyn FormatWriter>>,
    destination: Destination<W>,
    format: Format,
    options: OutputOptions,
}

impl Output {
    /// An output to `path`, in the format that its extension names. `-` is standard output, and
    /// RLE unless the options say otherwise. With `%d` or `%04d` in the name, a format that holds
    /// one frame writes a numbered file for each.
    ///
    /// # Errors
    ///
    /// If the format is unknown or needs a program that is missing, or the file could not be written.
    pub fn new(path: impl AsRef<Path>, options: &OutputOptions) -> Result<Self> {
        let (path, target) = (path.as_ref(), Target::new(path.as_ref()));
        let format = Format::choose(path, target == Target::Stream || is_written_in_place(path), options)?;
        if target.is_numbered() && format.holds_every_frame() {
            let message = "this format holds every frame in one file; take the %d out of the name, or number PNGs";
            return Err(Error::usage(message).in_file(path.display()));
        }
        if target == Target::Stream && format.is_binary && io::stdout().is_terminal() {
            return Err(Error::usage("this format would garble the terminal; send it to a file or a pipe"));
        }
        (format.check_installed)()?;
        target.check()?;
        Ok(Self { writer: None, destination: Destination::new(target), format, options: options.clone() })
    }
}

impl<W: Write> Output<W> {
    /// An output to any writer.
    ///
    /// ```
    /// use life::{Output, OutputOptions, Run};
    ///
    /// let mut bytes = Vec::new();
    /// let mut gif = Output::to_writer(&mut bytes, "gif".parse()?, &OutputOptions::default())?;
    /// Run::builder().pattern_named("glider").build()?.execute_with(&mut [&mut gif])?;
    /// assert!(gif.into_writer().starts_with(b"GIF89a"));
    /// # Ok::<(), life::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the format needs a program that is missing.
    pub fn to_writer(writer: W, format: Format, options: &OutputOptions) -> Result<Self> {
        (format.check_installed)()?;
        let destination = Destination::with_stream(Target::Stream, Named::new(format.name(), writer));
        Ok(Self { writer: None, destination, format, options: options.clone() })
    }

    /// The writer, which has everything once the run has finished.
    pub fn into_writer(self) -> W {
        self.destination.into_stream()
    }

    /// What it is written as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether it is one file of one picture or frame.
    pub(crate) fn is_still(&self) -> bool {
        !self.destination.target.is_numbered() && !self.format.holds_every_frame()
    }

    /// Takes a format that shares its extension with this output's, as a matrix does with other CSV.
    pub(crate) fn adopt(&mut self, format: Format) -> bool {
        let is_shared = format.shares == Some(self.format.name());
        if is_shared {
            self.format = format;
        }
        is_shared
    }

    /// Whether both would write the same file in a run of this many frames.
    pub(crate) fn overlaps(&self, other: &Self, frames: u64) -> bool {
        let (own, other) = (&self.destination.target, &other.destination.target);
        own.overlaps(other, frames) || other.overlaps(own, frames)
    }

    /// Refuses a run from `start` that this output could not hold, and writes nothing. Beginning
    /// does the same, so this is for work that comes before the run.
    pub(crate) fn check(&self, start: &Snapshot<'_>) -> Result<()> {
        self.start_writer(start, &1.into()).map(drop)
    }

    fn start_writer(&self, start: &Snapshot<'_>, frames: &Count) -> Result<Box<dyn FormatWriter>> {
        let locate_error = |error| self.destination.target.locate_error(error);
        if *frames > MAX_FRAMES.into() && self.format.holds != Holds::Rows {
            let message = format!("{frames} frames are over the limit of 10^7");
            return Err(locate_error(Error::limit(message).because(Cause::TooManyFrames)));
        }
        let (frames, is_still) = (frames.at_most(MAX_FRAMES), self.is_still());
        (self.format.start)(WriterSetup { scene: start.scene, options: &self.options, frames, is_still })
            .map_err(locate_error)
    }

    /// Passes a call on to the writer. After a failure its memory and its unfinished file go at once.
    fn forward(&mut self, call: impl FnOnce(&mut dyn FormatWriter, &mut Destination<W>) -> Result<()>) -> Result<()> {
        let writer =
            self.writer.as_deref_mut().ok_or_else(|| Error::usage("an output must begin before it is used"))?;
        call(writer, &mut self.destination).map_err(|error| {
            self.writer = None;
            self.destination.reset();
            self.destination.target.locate_error(error)
        })
    }
}

impl<W: Write> View for Output<W> {
    fn begin(&mut self, start: &Snapshot<'_>, frames: &Count) -> Result<()> {
        self.writer = None;
        self.destination.reset();
        self.writer = Some(self.start_writer(start, frames)?);
        Ok(())
    }

    fn set_window(&mut self, window: Bounds) {
        self.options.framing = Framing::Window(window);
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|writer, _| writer.preview(frame))
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|writer, destination| writer.show(frame, destination))
    }

    fn finish(&mut self) -> Result<()> {
        self.forward(|writer, destination| writer.finish(destination).and_then(|()| destination.commit()))?;
        self.writer = None;
        Ok(())
    }

    fn wants_every_frame(&self) -> bool {
        let figure = &self.options.figure;
        let is_figure = self.format.holds == Holds::Picture && self.format != Format::TERMINAL;
        !self.is_still() || is_figure && (figure.sheet.is_some() || figure.has_plot)
    }

    fn lead_in(&self) -> u64 {
        if self.format.holds == Holds::Picture { self.options.coloring.memory() } else { 0 }
    }

    fn wants_changes(&self) -> bool {
        self.options.counts_changes && self.format.holds == Holds::Rows
    }

    fn wants_preview(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| writer.wants_preview())
    }
}
