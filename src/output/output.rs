//! The one public way to write a run in any format.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{Format, Holds};
use super::options::{OutputOptions, Uses};
use super::render::Camera;
use super::render::figure::{Label, Subject};
use super::report::{Contents, report};
use super::sink::{DynSink, Sink};
use super::writer::{FormatWriter, WriterSetup};
use crate::base::files::{Carrier, Named, is_written_in_place};
use crate::base::{Cause, Count, Error, ErrorKind, Notice, Resources, Result};
use crate::board::Board;
use crate::simulation::{End, Outline, Plan, Schedule, Snapshot, View};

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
    /// The writer exists from the beginning of a run until it finishes or fails. It is declared before the sink, and so
    /// dropped before it, because ffmpeg must be stopped before its file is removed.
    writer: Option<Box<dyn FormatWriter>>,
    sink: Sink<Named<W>>,
    format: Format,
    options: OutputOptions,
    /// Those of the run that began last, whose listener is given the output's warnings.
    resources: Option<Resources>,
    outcome: Outcome,
    /// The runs that it shows side by side, if it is a gallery.
    panels: Arc<[Panel]>,
    /// How many frames it has been shown, and the generation of the last.
    shown: (u64, Count),
}

/// One run of a gallery.
pub(crate) struct Panel {
    pub plan: Plan,
    /// The caption as it is, unless there is a `label` with fields to fill in.
    pub title: String,
    pub label: Option<String>,
}

/// How an output has fared since it was begun.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Unfinished,
    Finished,
    /// A frame was too large for the format, or for the memory that writing it takes.
    PastLimit,
}

impl Output {
    /// An output to `path`, in the format that its extension names. `-` is standard output, as RLE. With `%d` or `%04d`
    /// in the name, a format that holds one frame writes a numbered file for each.
    ///
    /// # Errors
    ///
    /// If the format is unknown or needs a program that is missing, or the file could not be written.
    pub fn new(path: impl AsRef<Path>, options: &OutputOptions) -> Result<Self> {
        Self::with_format(path.as_ref(), format_of(path.as_ref(), None)?, options)
    }

    /// As [`Output::new`], in this format whatever the name says.
    ///
    /// # Errors
    ///
    /// As [`Output::new`].
    pub fn with_format(path: impl AsRef<Path>, format: Format, options: &OutputOptions) -> Result<Self> {
        Self::open(path.as_ref(), format, options, None)
    }

    /// As [`Output::with_format`]. With a `carrier`, that gets the files in place of the disk.
    pub(super) fn open(
        path: &Path,
        format: Format,
        options: &OutputOptions,
        carrier: Option<Arc<dyn Carrier>>,
    ) -> Result<Self> {
        let sink = Sink::for_frames(path).with_carrier(carrier);
        if sink.is_numbered() && format.holds_every_frame() {
            let message = "this format holds every frame in one file; take the %d out of the name, or number PNGs";
            return Err(Error::usage(message).in_file(path.display()));
        }
        if sink.is_stream() && format.is_binary && io::stdout().is_terminal() {
            return Err(Error::usage("this format would garble the terminal; send it to a file or a pipe"));
        }
        (format.check_installed)()?;
        sink.check()?;
        Ok(Self::to_sink(sink, format, options))
    }

    /// The file, or the first of the numbered files, unless the output goes to a stream, a device or a pipe.
    pub(crate) fn first_plain_file(&self) -> Option<PathBuf> {
        self.sink.path(0).filter(|path| !is_written_in_place(path))
    }

    /// Whether it is a finished pattern file, and so holds the run's last state.
    pub(crate) fn holds_state(&self) -> bool {
        self.format.keeps_cells && self.outcome == Outcome::Finished
    }

    /// Whether it is a pattern file that the cells were too many for.
    pub(crate) fn is_past_limit(&self) -> bool {
        self.format.keeps_cells && self.outcome == Outcome::PastLimit
    }

    pub(crate) fn has_rows(&self) -> bool {
        self.format.holds == Holds::Rows
    }

    /// Copies what a plain file has so far from `offset` on, and returns the length of the whole.
    pub(crate) fn copy_from(&mut self, offset: u64, out: &mut File) -> Result<u64> {
        Ok(self.sink.draft()?.copy_from(offset, out)?)
    }

    /// Starts an output that has just been begun with what an earlier run wrote, header included.
    pub(crate) fn continue_from(&mut self, earlier: &mut dyn Read) -> Result<()> {
        self.forward(|_, sink| sink.continue_from(earlier))
    }

    /// Holds back what is meant for a stream, so that beginning again can still drop it; or sends that on.
    pub(crate) fn hold_back(&mut self, holds_back: bool) -> Result<()> {
        self.forward(|_, sink| if holds_back { sink.draft().map(drop) } else { sink.release() })
    }
}

/// The format that a name's extension tells, or else the `fallback`. A stream or a device that has neither gets RLE.
pub(super) fn format_of(path: &Path, fallback: Option<Format>) -> Result<Format> {
    Format::of_path(path).or_else(|error| {
        let is_stream = path.as_os_str() == "-" || is_written_in_place(path);
        fallback.or(is_stream.then_some(Format::RLE)).ok_or(error)
    })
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
        Ok(Self::to_sink(Sink::to_writer(format.name(), writer), format, options))
    }

    fn to_sink(sink: Sink<Named<W>>, format: Format, options: &OutputOptions) -> Self {
        Self {
            writer: None,
            sink,
            format,
            options: options.clone(),
            resources: None,
            outcome: Outcome::Unfinished,
            panels: Arc::new([]),
            shown: (0, Count::ZERO),
        }
    }

    /// The writer, which has everything once the run has finished.
    pub fn into_writer(self) -> W {
        self.sink.into_writer()
    }

    /// What it is written as.
    pub fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn kind(&self) -> OutputKind {
        OutputKind { format: self.format, is_still: self.is_still(), is_diagram: self.options.figure.is_diagram }
    }

    fn is_still(&self) -> bool {
        !self.sink.is_numbered() && !self.format.holds_every_frame()
    }

    /// Makes it a gallery of these runs, whose cells come [with each frame](Snapshot::and_others).
    pub(crate) fn set_panels(&mut self, panels: Arc<[Panel]>) -> Result<()> {
        if !self.format.uses(Uses::Pixels) {
            let error = Error::usage(format!("a gallery is a picture, and {} is none", self.format.name()));
            return Err(self.sink.locate_error(error.because(Cause::NotAPicture)));
        }
        self.panels = panels;
        Ok(())
    }

    /// Refuses a run from `start` that this output could not hold, and writes nothing. [`View::begin`] makes the same
    /// checks, but only after the search for the end of the run, which can take long.
    pub(crate) fn check(&self, start: &Snapshot<'_>) -> Result<()> {
        let outline = Outline { frames: 1.into(), end: End::Generation, core: None, schedule: Schedule::new(0) };
        self.make_writer(start, &outline).map(drop)
    }

    fn make_writer(&self, start: &Snapshot<'_>, outline: &Outline) -> Result<Box<dyn FormatWriter>> {
        let Outline { frames, end, .. } = outline;
        if *frames > MAX_FRAMES.into() && self.format.holds != Holds::Rows {
            let error = Error::limit(format!("{frames} frames are over the limit of 10^7"));
            return Err(self.sink.locate_error(error.because(Cause::TooManyFrames)));
        }
        let subjects = self.subjects(start, outline);
        let setup = WriterSetup {
            scene: start.scene,
            options: &subjects[0].options,
            resources: start.resources,
            end,
            frames: frames.at_most(MAX_FRAMES),
            is_still: self.is_still(),
            subjects: &subjects,
        };
        (self.format.start)(setup).map_err(|error| self.sink.locate_error(error))
    }

    /// The runs that the output shows, each with the options as they are for it.
    fn subjects(&self, start: &Snapshot<'_>, outline: &Outline) -> Vec<Subject> {
        let subject = |start: &Snapshot<'_>, own: &Outline| {
            let mut options = self.options.for_run(own);
            // One row is its own diagram.
            options.figure.is_diagram &= outline.frames != 1;
            Subject {
                scene: start.scene.clone(),
                options,
                end: own.end.clone(),
                schedule: own.schedule.clone(),
                title: None,
            }
        };
        if self.panels.is_empty() {
            return vec![subject(start, outline)];
        }
        let panel = |(start, panel): (&Snapshot<'_>, &Panel)| {
            let mut subject = subject(start, &panel.plan.outline_for(self));
            if panel.plan.end.moves() && matches!(subject.options.camera, Camera::Fit | Camera::Core) {
                subject.options.camera = Camera::Follow;
            }
            subject.options.figure.label = panel.label.clone();
            Subject { title: Some(panel.title.clone()), ..subject }
        };
        start.and_others().zip(&*self.panels).map(panel).collect()
    }

    /// Starts the writer of a diagram, or if that would be too large, the writer of its last row.
    fn make_diagram_writer(&mut self, start: &Snapshot<'_>, outline: &Outline) -> Result<Box<dyn FormatWriter>> {
        match self.make_writer(start, outline) {
            Err(error) if error.kind() == ErrorKind::Limit || error.is_out_of_memory() => {}
            outcome => return outcome,
        }
        self.options.figure.is_diagram = false;
        let frames = if self.wants_every_frame() {
            outline.frames.clone()
        } else {
            outline.frames.at_most(self.lead_in() + 1).into()
        };
        let writer = self.make_writer(start, &Outline { frames, ..outline.clone() })?;
        let note = format!("a diagram of {} rows would be too large, so the picture is the last row", outline.frames);
        start.resources.notify_once(Notice::note(note).because(Cause::TooManyFrames));
        Ok(writer)
    }

    /// The note on what a finished output has written.
    fn report(&mut self, size: Option<(usize, usize)>) -> Option<Notice> {
        let (frames, last_generation) = self.shown.clone();
        let OutputOptions { delay, hold, .. } = self.options;
        let length = delay.saturating_mul(frames as u32).saturating_add(hold.first).saturating_add(hold.last);
        let frames = self.format.uses(Uses::Timing).then_some((frames, length));
        report(
            self.sink.as_dyn(),
            &Contents { size: size.filter(|_| self.format.uses(Uses::Pixels)), last_generation, frames },
        )
    }

    /// Passes a call on to the writer. If the call fails, the writer's memory and its unfinished file are freed at
    /// once, since the run goes on for the other outputs.
    fn forward(&mut self, call: impl FnOnce(&mut dyn FormatWriter, &mut DynSink<'_>) -> Result<()>) -> Result<()> {
        let writer =
            self.writer.as_deref_mut().ok_or_else(|| Error::usage("an output must begin before it is used"))?;
        call(writer, self.sink.as_dyn()).map_err(|error| {
            self.writer = None;
            self.sink.reset();
            if error.kind() == ErrorKind::Limit {
                self.outcome = Outcome::PastLimit;
            }
            self.sink.locate_error(error)
        })
    }
}

impl<W: Write> View for Output<W> {
    fn meet(&mut self, board: &dyn Board) {
        let OutputOptions { figure, camera, .. } = &self.options;
        let can_be_diagram = self.kind().can_be_sheet() && figure.sheet.is_none() && !camera.zooms();
        self.options.figure.is_diagram = can_be_diagram && board.height() == Some(1);
    }

    fn begin(&mut self, start: &Snapshot<'_>, outline: &Outline) -> Result<()> {
        self.writer = None;
        self.sink.reset();
        self.outcome = Outcome::Unfinished;
        self.shown = (0, Count::ZERO);
        self.writer = Some(match self.options.figure.is_diagram {
            true => self.make_diagram_writer(start, outline)?,
            false => self.make_writer(start, outline)?,
        });
        self.resources = Some(start.resources.clone());
        Ok(())
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|writer, _| writer.preview(frame))
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.shown = (self.shown.0 + 1, frame.generation.clone());
        self.forward(|writer, sink| writer.show(frame, sink))
    }

    fn finish(&mut self) -> Result<()> {
        let size = self.writer.as_ref().and_then(|writer| writer.size());
        self.forward(|writer, sink| writer.finish(sink).and_then(|()| sink.commit()))?;
        self.writer = None;
        self.outcome = Outcome::Finished;
        if let Some(resources) = self.resources.take() {
            let report = self.options.reports.then(|| self.report(size)).flatten();
            report.into_iter().chain(self.sink.warning_of_leftovers()).for_each(|notice| resources.notify(notice));
        }
        Ok(())
    }

    fn wants_every_frame(&self) -> bool {
        self.kind().wants_every_frame(&self.options)
    }

    fn lead_in(&self) -> u64 {
        self.kind().lead_in(&self.options)
    }

    fn is_content_with_preview(&self) -> bool {
        // A camera that zooms finds its way by the numbers of the frames.
        let kind = self.kind();
        kind.is_still && !kind.is_diagram && self.options.figure.sheet.is_none() && self.options.camera != Camera::Zoom
    }

    fn wants_changes(&self) -> bool {
        let has_own_label = |panel: &Panel| panel.label.as_deref().is_some_and(Label::needs_changes);
        let draws_changes = self.options.draws_changes() || self.panels.iter().any(has_own_label);
        self.options.counts_changes && self.format.uses(Uses::Changes)
            || draws_changes && self.format.uses(Uses::Colors)
    }

    fn wants_preview(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| writer.wants_preview())
    }
}

/// The facts about an output that decide which frames and which options it uses.
#[derive(Clone, Copy)]
pub(crate) struct OutputKind {
    pub format: Format,
    /// Whether the output is a single file of the last frame, and neither an animation nor a numbered sequence.
    pub is_still: bool,
    /// Whether it is a still whose rows are the frames of a board one row high.
    pub is_diagram: bool,
}

impl OutputKind {
    /// Whether the output can put all frames side by side in one picture.
    pub(super) fn can_be_sheet(self) -> bool {
        self.is_still && self.format.uses(Uses::Pixels)
    }

    /// A still needs only the last frame, unless it is a sheet or a diagram of all frames, or plots their populations.
    pub fn wants_every_frame(self, options: &OutputOptions) -> bool {
        let shows_whole_run = options.figure.sheet.is_some() || options.figure.has_plot || self.is_diagram;
        !self.is_still || self.format.uses(Uses::Pixels) && shows_whole_run
    }

    /// How many frames before the last a picture needs for its colours, such as those of a trail.
    pub fn lead_in(self, options: &OutputOptions) -> u64 {
        let is_one_picture = !self.format.holds_every_frame() && self.format.uses(Uses::Colors);
        if is_one_picture { options.coloring.frames_remembered() } else { 0 }
    }
}
