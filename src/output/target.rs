//! What an output's name stands for: a stream, a file, or a numbered file for each frame.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};
use crate::files::{OutputFile, cannot_write, is_same_file};

/// More digits than any number of frames has.
const MAX_DIGITS: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Stream,
    File(PathBuf),
    Numbered { before: String, digits: usize, after: String },
}

impl Target {
    /// `-` is the stream, and `%d`, `%4d` or `%04d` stands for a frame's number. `%20d` is text, as in an address.
    pub fn new(path: &Path) -> Self {
        match path.to_str() {
            Some("-") => Self::Stream,
            text => text.and_then(Self::numbered).unwrap_or_else(|| Self::File(path.to_owned())),
        }
    }

    fn numbered(text: &str) -> Option<Self> {
        text.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let is_padding =
                digits.bytes().all(|digit| digit.is_ascii_digit()) && (digits.len() < 2 || digits.starts_with('0'));
            let digits = if digits.is_empty() { 0 } else { digits.parse().ok().filter(|_| is_padding)? };
            (digits <= MAX_DIGITS).then(|| Self::Numbered { before: text[..at].into(), digits, after: after.into() })
        })
    }

    pub fn is_numbered(&self) -> bool {
        matches!(self, Self::Numbered { .. })
    }

    pub fn path(&self, frame: u64) -> Option<PathBuf> {
        match self {
            Self::Stream => None,
            Self::File(path) => Some(path.clone()),
            Self::Numbered { before, digits, after } => Some(format!("{before}{frame:0digits$}{after}").into()),
        }
    }

    /// Finds out whether the first file could be written, and leaves nothing behind.
    pub fn check(&self) -> Result<()> {
        let Some(path) = self.path(0) else { return Ok(()) };
        let is_missing = |place: &&Path| !place.as_os_str().is_empty() && !place.exists();
        let first_created = path.ancestors().take_while(is_missing).last().filter(|_| self.is_numbered());
        OutputFile::check(first_created.unwrap_or(&path))
    }

    /// Starts the file for a frame, unless this is the stream. Only numbered files have their folder made for them.
    pub fn create(&self, frame: u64) -> Result<Option<OutputFile>> {
        let Some(path) = self.path(frame) else { return Ok(None) };
        if let Some(folder) = path.parent().filter(|_| self.is_numbered()) {
            fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
        }
        OutputFile::create_in_sequence(&path, &self.path(0).unwrap_or_default()).map(Some)
    }

    /// Whether one of this target's first `frames` files is the first of `other`.
    pub fn overlaps(&self, other: &Self, frames: u64) -> bool {
        let Some(theirs) = other.path(0) else { return self == other };
        let name = theirs.to_string_lossy();
        let numbers =
            name.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let mut paths = numbers.filter(|frame| *frame < frames).chain([0]).filter_map(|frame| self.path(frame));
        paths.any(|path| is_same_file(&path, &theirs))
    }

    /// Says which output an error is about. A failed write says so already.
    pub fn locate_error(&self, error: Error) -> Error {
        match self.path(0).filter(|_| !matches!(error.kind(), ErrorKind::Io | ErrorKind::ClosedPipe)) {
            Some(path) => error.in_file(path.display()),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_printf_numbers_are_replaced() {
        let cases = [
            ("f/%d.png", "f/12.png"),
            ("f%04d.png", "f0012.png"),
            ("50%/%3d/a.rle", "50%/012/a.rle"),
            ("50%-old.png", "50%-old.png"),
            ("%999999d.png", "%999999d.png"),
            ("My%20documents/%d.png", "My%20documents/12.png"),
            ("my%20demo.png", "my%20demo.png"),
            ("%+4d.png", "%+4d.png"),
        ];
        for (template, twelfth) in cases {
            assert_eq!(Target::new(Path::new(template)).path(12).unwrap(), Path::new(twelfth));
        }
    }
}
