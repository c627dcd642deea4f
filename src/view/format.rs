//! The output formats, and their names.

use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result, nearest_name};
use crate::format::PatternFormat;

/// What an output is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gif,
    Apng,
    Png,
    Svg,
    Html,
    Y4m,
    Mp4,
    Webm,
    Npy,
    Csv,
    Jsonl,
    Json,
    Txt,
    Pattern(PatternFormat),
    GzippedPattern(PatternFormat),
    /// A picture made of characters, which has no name: it is chosen for a terminal.
    Terminal,
}

/// Each format under its extension.
const NAMED: [(&str, Format); 21] = [
    ("gif", Format::Gif),
    ("apng", Format::Apng),
    ("png", Format::Png),
    ("svg", Format::Svg),
    ("html", Format::Html),
    ("y4m", Format::Y4m),
    ("mp4", Format::Mp4),
    ("webm", Format::Webm),
    ("npy", Format::Npy),
    ("csv", Format::Csv),
    ("jsonl", Format::Jsonl),
    ("json", Format::Json),
    ("txt", Format::Txt),
    ("rle", Format::Pattern(PatternFormat::Rle)),
    ("cells", Format::Pattern(PatternFormat::Cells)),
    ("lif", Format::Pattern(PatternFormat::Lif)),
    ("mc", Format::Pattern(PatternFormat::Mc)),
    ("rle.gz", Format::GzippedPattern(PatternFormat::Rle)),
    ("cells.gz", Format::GzippedPattern(PatternFormat::Cells)),
    ("lif.gz", Format::GzippedPattern(PatternFormat::Lif)),
    ("mc.gz", Format::GzippedPattern(PatternFormat::Mc)),
];

impl Format {
    /// Every name that a format can be asked for by.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|(name, _)| *name)
    }

    /// The format that a file's extension tells.
    pub(super) fn of_path(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.strip_suffix(".gz").unwrap_or(&name);
        let extension = match stem.rfind('.') {
            Some(dot) => name[dot + 1..].parse(),
            None => Err(Error::usage("no extension tells the format; add one such as .gif or .rle, or give --format")),
        };
        extension.map_err(|error| error.in_file(path.display()))
    }

    /// Whether a file holds just one frame, so that a run can be a numbered sequence of them.
    pub(super) fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Svg | Self::Json | Self::Txt | Self::Pattern(_) | Self::GzippedPattern(_))
    }

    /// Whether the bytes would garble a terminal.
    pub(super) fn is_binary(self) -> bool {
        use Format::{Apng, Gif, GzippedPattern, Mp4, Npy, Png, Webm, Y4m};
        matches!(self, Gif | Apng | Png | Y4m | Mp4 | Webm | Npy | GzippedPattern(_))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim_start_matches('.')));
        found.map(|(_, format)| *format).ok_or_else(|| {
            let hint = match nearest_name(text, Self::names()) {
                Some(name) => format!("did you mean {name}?"),
                None => format!("choose from {}", Self::names().collect::<Vec<_>>().join(", ")),
            };
            Error::usage(format!("there is no output format {text:?}; {hint}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_extension_counts_in_any_case() {
        let of = |name: &str| Format::of_path(Path::new(name));
        assert_eq!(of("run.2/A.b.GIF").unwrap(), Format::Gif);
        assert_eq!(of("a.b.mc.gz").unwrap(), Format::GzippedPattern(PatternFormat::Mc));
        assert!(of("a.gfi").unwrap_err().to_string().starts_with("a.gfi: there is no output format"));
        assert!(["a", "a.gz", "a.png.gz", "x.gif/a"].into_iter().all(|name| of(name).is_err()));
    }
}
