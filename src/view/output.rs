//! The one public way to write a run in any format.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::View;
use super::data::{Stills, Table};
use super::destination::Destination;
use super::film::{Apng, Film, Footage, Gif, Html, Mp4, Npy, Png, Svg, Terminal, Video, Webm, Y4m};
use super::format::Format;
use super::options::OutputOptions;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::format::PatternFormat;
use crate::output_file::is_written_in_place;
use crate::snapshot::Snapshot;

/// The most frames in an animation or a numbered sequence.
const MOST_FRAMES: u64 = 10_000_000;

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
pub struct Output {
    destination: Destination,
    format: Format,
    /// May change until the run begins.
    pub(crate) options: OutputOptions,
    writer: Option<Box<dyn View + Send>>,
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
        let path = path.as_ref();
        let destination = Destination::new(path);
        let is_stream = destination == Destination::Stdout || is_written_in_place(path);
        let fallback = options.format.or(is_stream.then_some(Format::Pattern(PatternFormat::Rle)));
        let format = Format::of_path(path).or_else(|error| fallback.ok_or(error))?;
        if destination.is_numbered() && !format.is_still() {
            let message = "this format holds every frame in one file; take the %d out of the name, or number PNGs";
            return Err(Error::usage(message).in_file(path.display()));
        }
        if destination == Destination::Stdout && format.is_binary() && io::stdout().is_terminal() {
            return Err(Error::usage("this format would garble the terminal; send it to a file or a pipe"));
        }
        match format {
            Format::Mp4 => Video::<Mp4>::require_ffmpeg()?,
            Format::Webm => Video::<Webm>::require_ffmpeg()?,
            _ => {}
        }
        destination.check()?;
        Ok(Self { destination, format, options: options.clone(), writer: None })
    }

    /// What a run gives when no output is named: a picture on a terminal, unless the options name a
    /// format, and otherwise the same as `-`.
    pub(crate) fn unnamed(options: &OutputOptions) -> Result<Self> {
        let mut output = Self::new("-", options)?;
        if options.format.is_none() && io::stdout().is_terminal() {
            output.format = Format::Terminal;
        }
        Ok(output)
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Refuses a run from `start` that this output could not hold, and writes nothing. Beginning
    /// does the same, so this is for work that comes before the run.
    pub(crate) fn check(&self, start: &Snapshot<'_>) -> Result<()> {
        self.writer_for(start, 1).map(drop).map_err(|error| self.blame(error))
    }

    fn writer_for(&self, start: &Snapshot<'_>, frames: u64) -> Result<Box<dyn View + Send>> {
        let (to, options, scene) = (self.destination.clone(), self.options.clone(), start.scene);
        let footage = Footage { frames, is_still: !self.wants_every_frame() };
        Ok(match self.format {
            Format::Gif => Box::new(Film::<Gif>::new(to, options, scene, footage)?),
            Format::Apng => Box::new(Film::<Apng>::new(to, options, scene, footage)?),
            Format::Png => Box::new(Film::<Png>::new(to, options, scene, footage)?),
            Format::Svg => Box::new(Film::<Svg>::new(to, options, scene, footage)?),
            Format::Html => Box::new(Film::<Html>::new(to, options, scene, footage)?),
            Format::Y4m => Box::new(Film::<Y4m>::new(to, options, scene, footage)?),
            Format::Mp4 => Box::new(Film::<Video<Mp4>>::new(to, options, scene, footage)?),
            Format::Webm => Box::new(Film::<Video<Webm>>::new(to, options, scene, footage)?),
            Format::Npy => Box::new(Film::<Npy>::new(to, Npy::plain(options), scene, footage)?),
            Format::Terminal => Box::new(Film::<Terminal>::new(to, options.with_grid(false), scene, footage)?),
            Format::Csv => Box::new(Table::csv(to)),
            Format::Jsonl => Box::new(Table::jsonl(to)),
            Format::Json => Box::new(Stills::summary(to, options.ending)),
            Format::Txt => Box::new(Stills::text(to, start)?),
            Format::Pattern(format) => Box::new(Stills::pattern(to, format, start)?),
            Format::GzippedPattern(format) => Box::new(Stills::pattern(to, format, start)?.gzipped()),
        })
    }

    /// Passes a call on to the writer, and names the output in an error that does not already.
    fn forward(&mut self, call: impl FnOnce(&mut dyn View) -> Result<()>) -> Result<()> {
        let writer =
            self.writer.as_deref_mut().ok_or_else(|| Error::usage("an output must begin before it is used"))?;
        call(writer).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Error) -> Error {
        if matches!(error.kind(), ErrorKind::Io | ErrorKind::ClosedPipe) {
            error
        } else {
            self.destination.blame(error)
        }
    }
}

impl View for Output {
    fn begin(&mut self, start: &Snapshot<'_>, frames: &Count) -> Result<()> {
        if *frames > MOST_FRAMES.into() && !matches!(self.format, Format::Csv | Format::Jsonl) {
            let message = format!("{frames} frames are over the limit of 10^7; keep fewer with --every or --from");
            return Err(self.blame(Error::limit(message)));
        }
        self.writer = Some(self.writer_for(start, frames.at_most(MOST_FRAMES)).map_err(|error| self.blame(error))?);
        self.forward(|writer| writer.begin(start, frames))
    }

    fn preview(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|writer| writer.preview(frame))
    }

    fn show(&mut self, frame: &Snapshot<'_>) -> Result<()> {
        self.forward(|writer| writer.show(frame))
    }

    fn finish(&mut self) -> Result<()> {
        let finished = self.forward(|writer| writer.finish());
        self.writer = None;
        finished
    }

    fn wants_every_frame(&self) -> bool {
        self.destination.is_numbered() || !(self.format.is_still() || self.format == Format::Terminal)
    }

    fn lead_in(&self) -> u64 {
        if matches!(self.format, Format::Png | Format::Svg | Format::Terminal) {
            self.options.coloring.memory()
        } else {
            0
        }
    }

    fn wants_preview(&self) -> bool {
        self.writer.as_ref().is_some_and(|writer| writer.wants_preview())
    }
}
