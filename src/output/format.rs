//! The table of output formats.

use std::fmt::{self, Debug};
use std::path::Path;
use std::str::FromStr;

use super::data::{self, FrameRows, PatternFile};
use super::encode::{self, Apng, Gif, Html, Mp4, Npy, Png, Svg, Terminal, Video, Webm, Y4m};
use super::rows::TableFormat;
use super::writer::{FormatWriter, WriterSetup};
use crate::base::suggest::find_named;
use crate::base::{Cause, Error, Result};
use crate::format::PatternFormat::{Life106, Macrocell, Plaintext, Rle};

/// What an output is written as. As text, its extension.
///
/// ```
/// let gif: life::Format = "gif".parse()?;
/// assert!(gif.holds_every_frame() && life::Format::all().any(|format| format == gif));
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    pub(super) holds: Holds,
    /// The format whose extension files of this one usually have.
    pub(super) shares: Option<&'static str>,
    /// Whether the bytes would garble a terminal.
    pub(super) is_binary: bool,
    /// Refuses the format if a program that it needs is missing.
    pub(super) check_installed: fn() -> Result<()>,
    pub(super) start: Start,
}

type Start = fn(WriterSetup<'_>) -> Result<Box<dyn FormatWriter>>;

/// What one file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// Every frame, drawn.
    Animation,
    /// One frame, drawn.
    Picture,
    /// The states of every frame.
    Array,
    /// The states of one frame.
    Board,
    /// A row for each frame.
    Rows,
    /// One frame's cells, or figures about them.
    Cells,
}

const fn text(name: &'static str, holds: Holds, start: Start) -> Format {
    Format { name, holds, shares: None, is_binary: false, check_installed: || Ok(()), start }
}

const fn binary(name: &'static str, holds: Holds, start: Start) -> Format {
    Format { is_binary: true, ..text(name, holds, start) }
}

const FORMATS: [Format; 23] = {
    use Holds::{Animation, Array, Cells, Picture, Rows};
    [
        binary("gif", Animation, encode::start::<Gif>),
        binary("apng", Animation, encode::start::<Apng>),
        binary("png", Picture, encode::start::<Png>),
        text("svg", Picture, encode::start::<Svg>),
        text("html", Animation, encode::start::<Html>),
        binary("y4m", Animation, encode::start::<Y4m>),
        Format {
            check_installed: Video::<Mp4>::require_ffmpeg,
            ..binary("mp4", Animation, encode::start::<Video<Mp4>>)
        },
        Format {
            check_installed: Video::<Webm>::require_ffmpeg,
            ..binary("webm", Animation, encode::start::<Video<Webm>>)
        },
        binary("npy", Array, encode::start::<Npy>),
        Format { shares: Some("csv"), ..text("matrix", Holds::Board, encode::start::<encode::Matrix<false>>) },
        Format { shares: Some("json"), ..text("matrix-json", Holds::Board, encode::start::<encode::Matrix<true>>) },
        text("csv", Rows, |setup| FrameRows::start(TableFormat::Csv, setup)),
        text("jsonl", Rows, |setup| FrameRows::start(TableFormat::Jsonl, setup)),
        text("json", Cells, data::start_summary),
        text("txt", Cells, data::start_text),
        Format::OF_STREAMS,
        text("cells", Cells, |setup| PatternFile::start(Plaintext, false, setup)),
        text("lif", Cells, |setup| PatternFile::start(Life106, false, setup)),
        text("mc", Cells, |setup| PatternFile::start(Macrocell, false, setup)),
        binary("rle.gz", Cells, |setup| PatternFile::start(Rle, true, setup)),
        binary("cells.gz", Cells, |setup| PatternFile::start(Plaintext, true, setup)),
        binary("lif.gz", Cells, |setup| PatternFile::start(Life106, true, setup)),
        binary("mc.gz", Cells, |setup| PatternFile::start(Macrocell, true, setup)),
    ]
};

impl Format {
    /// A picture made of characters, which fits the terminal on standard output. It has no extension.
    pub const TERMINAL: Self = text("terminal", Holds::Picture, encode::start::<Terminal>);

    /// The format of a stream that was given none.
    pub(super) const OF_STREAMS: Self = text("rle", Holds::Cells, |setup| PatternFile::start(Rle, false, setup));

    /// Every format that has an extension.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.into_iter()
    }

    /// The extension, without its first dot.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether one file holds all frames. Otherwise it holds the last, and a run can be a numbered sequence of them.
    pub fn holds_every_frame(self) -> bool {
        !matches!(self.holds, Holds::Picture | Holds::Board | Holds::Cells)
    }

    /// The format that a file's extension tells.
    pub(crate) fn of_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz").unwrap_or(&name);
        let extension = match stem.rfind('.') {
            Some(dot) => name[dot + 1..].parse(),
            None => Err(Error::usage("no extension tells the format; add one such as .gif or .rle")
                .because(Cause::UnknownFormat)),
        };
        extension.map_err(|error| error.in_file(path.display()))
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
        find_named("output format", text.trim_start_matches('.'), &FORMATS, |format| format.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_extension_counts_in_any_case() {
        let of = |name: &str| Format::of_path(Path::new(name));
        assert_eq!(of("run.2/A.b.GIF").unwrap().name(), "gif");
        assert_eq!(of("a.b.mc.gz").unwrap().name(), "mc.gz");
        assert!(of("a.gfi").unwrap_err().to_string().starts_with("a.gfi: there is no output format"));
        assert!(["a", "a.gz", "a.png.gz", "x.gif/a"].into_iter().all(|name| of(name).is_err()));
    }
}
