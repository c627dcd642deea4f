//! The table of output formats.
//!
//! All that the rest of the program knows about a format is in its entry: its name and description, which frames it
//! holds, which options it uses, and how its writer is started. To add a format, write the writer in a file of
//! `encode/`, declare that file in `encode/mod.rs`, and add an entry to [`FORMATS`].

use std::fmt::{self, Debug};
use std::path::Path;
use std::str::FromStr;

use super::encode::array::{CsvMatrix, JsonMatrix, Npy};
use super::encode::cells::{PatternFile, TextFile};
use super::encode::gif::Gif;
use super::encode::pdf::Pdf;
use super::encode::png::{Apng, Png};
use super::encode::statistics::{FrameRows, SummaryFile};
use super::encode::svg::Svg;
use super::encode::terminal::Terminal;
use super::encode::video::{Mp4, Video, Webm, Y4m};
use super::encode::{html, picture};
use super::options::Uses;
use super::rows::TableFormat;
use super::writer::{FormatWriter, WriterSetup};
use crate::base::suggest::find_named;
use crate::base::{Cause, Error, Result};
use crate::format::PatternFormat::{Life106, Macrocell, Plaintext, Rle};

/// What an output is written as. It is parsed from its extension.
///
/// ```
/// let gif: life::Format = "gif".parse()?;
/// assert!(gif.holds_every_frame() && life::Format::all().any(|format| format == gif));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    description: &'static str,
    pub(super) holds: Holds,
    uses: &'static [Uses],
    /// The name of another format whose extension this one's files usually have, as a matrix has `.csv`.
    pub(super) shares: Option<&'static str>,
    /// Whether a file lists the cells themselves, so that a run can go on from it.
    pub(super) keeps_cells: bool,
    /// Whether the bytes would garble a terminal.
    pub(super) is_binary: bool,
    /// Refuses the format if a program that it needs is missing.
    pub(super) check_installed: fn() -> Result<()>,
    pub(super) start: Start,
}

type Start = fn(WriterSetup<'_>) -> Result<Box<dyn FormatWriter>>;

/// Which frames one file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Only the last. With `%d` in its name, an output writes such a file for each frame.
    LastFrame,
    /// All of them, up to a limit on their number.
    EveryFrame,
    /// A row for each frame. Rows are small, so their number has no limit.
    Rows,
}

/// Every format that has an extension, in the order that a list of them is shown in.
///
/// It is a static, since every crate that used a constant would compile all the encoders again.
static FORMATS: &[Format] = {
    use Holds::{EveryFrame, Rows};
    use Uses::{Changes, Colors, Live, Pixels, Timing, Transparency, Window};
    &[
        Format::binary("gif", "An animated GIF", picture::start::<Gif>)
            .using(&[Window, Colors, Pixels, Timing, Transparency])
            .holding(EveryFrame),
        Format::binary("apng", "An animated PNG", picture::start::<Apng>)
            .using(&[Window, Colors, Pixels, Timing, Transparency])
            .holding(EveryFrame),
        Format::binary("png", "A picture of pixels", picture::start::<Png>).using(STILL_PICTURE),
        Format::text("svg", "A picture of shapes and text", picture::start::<Svg>).using(STILL_PICTURE),
        Format::binary("pdf", "A page of shapes and text, for print", picture::start::<Pdf>).using(STILL_PICTURE),
        Format::text("html", "A web page that plays the run", html::start)
            .using(&[Window, Colors, Pixels, Timing, Live])
            .holding(EveryFrame),
        Format::binary("y4m", "Uncompressed video", picture::start::<Y4m>)
            .using(&[Window, Colors, Pixels, Timing])
            .holding(EveryFrame),
        Format::binary("mp4", "H.264 video, made by ffmpeg", picture::start::<Video<Mp4>>)
            .using(&[Window, Colors, Pixels, Timing])
            .holding(EveryFrame)
            .requiring(Video::<Mp4>::require_ffmpeg),
        Format::binary("webm", "VP9 video, made by ffmpeg", picture::start::<Video<Webm>>)
            .using(&[Window, Colors, Pixels, Timing, Transparency])
            .holding(EveryFrame)
            .requiring(Video::<Webm>::require_ffmpeg),
        Format::binary("npy", "A NumPy array of states", picture::start::<Npy>).using(&[Window]).holding(EveryFrame),
        Format::text("matrix", "States separated by commas", picture::start::<CsvMatrix>)
            .using(&[Window])
            .sharing("csv"),
        Format::text("matrix-json", "States as a JSON array of rows", picture::start::<JsonMatrix>)
            .using(&[Window])
            .sharing("json"),
        Format::text("csv", "Population and bounds, as CSV", |setup| FrameRows::start(TableFormat::Csv, setup))
            .using(&[Changes])
            .holding(Rows),
        Format::text("jsonl", "Population and bounds, as JSON lines", |setup| {
            FrameRows::start(TableFormat::Jsonl, setup)
        })
        .using(&[Changes])
        .holding(Rows),
        Format::text("json", "A summary of the run", SummaryFile::start),
        Format::text("txt", "Rows of . and O", TextFile::start).keeping_cells(),
        Format::RLE,
        Format::text("cells", "A plaintext pattern", |setup| PatternFile::plain(Plaintext, setup)).keeping_cells(),
        Format::text("lif", "A Life 1.06 pattern", |setup| PatternFile::plain(Life106, setup)).keeping_cells(),
        Format::text("mc", "A macrocell pattern", |setup| PatternFile::plain(Macrocell, setup)).keeping_cells(),
        Format::binary("rle.gz", "An RLE pattern, gzipped", |setup| PatternFile::gzipped(Rle, setup)).keeping_cells(),
        Format::binary("cells.gz", "A plaintext pattern, gzipped", |setup| PatternFile::gzipped(Plaintext, setup))
            .keeping_cells(),
        Format::binary("lif.gz", "A Life 1.06 pattern, gzipped", |setup| PatternFile::gzipped(Life106, setup))
            .keeping_cells(),
        Format::binary("mc.gz", "A macrocell pattern, gzipped", |setup| PatternFile::gzipped(Macrocell, setup))
            .keeping_cells(),
    ]
};

const STILL_PICTURE: &[Uses] = &[Uses::Window, Uses::Colors, Uses::Pixels, Uses::Transparency];

impl Format {
    /// A picture made of characters, which fits the terminal on standard output. It has no extension.
    pub const TERMINAL: Self = Self::text("terminal", "A picture made of characters", picture::start::<Terminal>)
        .using(&[Uses::Window, Uses::Colors]);

    /// RLE has a name of its own, because it is the format of a stream that was given none.
    pub(super) const RLE: Self =
        Self::text("rle", "An RLE pattern", |setup| PatternFile::plain(Rle, setup)).keeping_cells();

    /// Every format that has an extension, with related ones side by side.
    ///
    /// ```
    /// for format in life::Format::all() {
    ///     println!("{:12} {}", format.name(), format.description());
    /// }
    /// ```
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().copied()
    }

    /// The extension, without its first dot.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What a file of this format is, in a few words for a help text.
    pub fn description(self) -> &'static str {
        self.description
    }

    /// Whether one file holds all frames. Otherwise it holds the last, and a run can be a numbered sequence of them.
    pub fn holds_every_frame(self) -> bool {
        self.holds != Holds::LastFrame
    }

    pub(super) fn uses(self, options: Uses) -> bool {
        self.uses.contains(&options)
    }

    /// The format that a file's extension tells. In `a.rle.gz`, the extension is `rle.gz`.
    pub(crate) fn of_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match stem.rfind('.') {
            Some(dot) => name[dot + 1..].parse(),
            None => Err(Error::usage("no extension tells the format; add one such as .gif or .rle")
                .because(Cause::UnknownFormat)),
        };
        format.map_err(|error| error.in_file(path.display()))
    }

    /// An entry of the table. Until the methods below say otherwise, it holds the last frame and uses no options.
    const fn text(name: &'static str, description: &'static str, start: Start) -> Self {
        Self {
            name,
            description,
            holds: Holds::LastFrame,
            uses: &[],
            shares: None,
            keeps_cells: false,
            is_binary: false,
            check_installed: || Ok(()),
            start,
        }
    }

    const fn binary(name: &'static str, description: &'static str, start: Start) -> Self {
        Self { is_binary: true, ..Self::text(name, description, start) }
    }

    const fn holding(self, holds: Holds) -> Self {
        Self { holds, ..self }
    }

    const fn using(self, uses: &'static [Uses]) -> Self {
        Self { uses, ..self }
    }

    const fn keeping_cells(self) -> Self {
        Self { keeps_cells: true, ..self }
    }

    const fn sharing(self, extension: &'static str) -> Self {
        Self { shares: Some(extension), ..self }
    }

    const fn requiring(self, check_installed: fn() -> Result<()>) -> Self {
        Self { check_installed, ..self }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Format {}

impl Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        find_named("output format", text.trim_start_matches('.'), FORMATS, |format| format.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::ErrorKind;

    #[test]
    fn the_last_extension_counts_in_any_case() {
        let of = |name: &str| Format::of_path(Path::new(name));
        assert_eq!(of("run.2/A.b.GIF").unwrap().name(), "gif");
        assert_eq!(of("a.b.mc.gz").unwrap().name(), "mc.gz");
        let misspelt = of("a.gfi").unwrap_err();
        assert_eq!((misspelt.kind(), misspelt.file()), (ErrorKind::Usage, Some("a.gfi")));
        assert_eq!(of("a").unwrap_err().cause(), Some(&Cause::UnknownFormat));
        assert!(["a", "a.gz", "a.png.gz", "x.gif/a"].into_iter().all(|name| of(name).is_err()));
    }

    #[test]
    fn every_entry_is_found_by_its_name() {
        for format in Format::all() {
            assert_eq!(format.name().parse::<Format>().unwrap().description(), format.description());
            assert!(format.shares.is_none_or(|extension| extension.parse::<Format>().is_ok()), "{format:?}");
        }
    }
}
