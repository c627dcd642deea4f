//! What a format provides so that it can be read, and the limit that holds for all of them.

use super::lines::Lines;
use super::metadata::Metadata;
use crate::base::budget::describe_bytes;
use crate::base::{Cause, Error, Result};
use crate::pattern::store::Body;

/// The most that a file may hold, before and after decompression.
pub(in crate::format) const MAX_FILE_BYTES: usize = 1 << 30;

/// A format that can be read.
pub(in crate::format) struct InputFormat {
    /// What the format is called in the error that lists the known ones.
    pub name: &'static str,
    /// The extensions by which a pattern is picked out of a zip archive. They never decide how it is read.
    pub extensions: &'static [&'static str],
    /// Extensions that a read-me or a screenshot may have too. They count only in an archive without any other pattern.
    pub doubtful_extensions: &'static [&'static str],
    pub recognition: Recognition,
}

/// How a format is told from the others.
pub(in crate::format) enum Recognition {
    /// The file is binary, and its first bytes tell. `is_start` may be given as little as 4,096 of them.
    FirstBytes { is_start: fn(&[u8]) -> bool, read: BinaryReader },
    /// The file is text, and a line such as `#Life 1.05` announces it. Titles and comments may come before that line.
    Signature { is_signature: fn(&str) -> bool, read: TextReader },
    /// Only the look of the cells tells, which `detect` and `plain` weigh against the other formats of this kind.
    Content,
}

pub(in crate::format) type BinaryReader = fn(&[u8], &mut Metadata) -> Result<Body>;
pub(in crate::format) type TextReader = fn(Located<'_>, &mut Metadata) -> Result<Body>;

impl InputFormat {
    /// This format's reader, if the format is binary and a file of it begins with `bytes`.
    pub fn reader_for_bytes(&self, bytes: &[u8]) -> Option<BinaryReader> {
        match self.recognition {
            Recognition::FirstBytes { is_start, read } if is_start(bytes) => Some(read),
            _ => None,
        }
    }

    /// This format's reader, if `line` is its signature.
    pub fn reader_for_line(&self, line: &str) -> Option<TextReader> {
        match self.recognition {
            Recognition::Signature { is_signature, read } if is_signature(line) => Some(read),
            _ => None,
        }
    }
}

/// Where a pattern lies in its text.
pub(in crate::format) struct Located<'a> {
    /// The comments and titles before the pattern.
    pub preamble: Lines<'a>,
    /// The lines from the signature or the header on, or else from the first cells.
    pub lines: Lines<'a>,
}

/// The error for more than [`MAX_FILE_BYTES`]. The subject begins its sentence, as in "the file is".
pub(in crate::format) fn too_large(subject: &str) -> Error {
    let limit = describe_bytes(MAX_FILE_BYTES as f64);
    Error::limit(format!(
        "{subject} larger than the limit of {limit}; a large, regular pattern fits a macrocell (mc) file"
    ))
}

/// The error for a file that ends before its pattern does.
pub(in crate::format) fn truncated(message: impl std::fmt::Display) -> Error {
    Error::input(message).because(Cause::Truncated)
}

/// The error for content that is something else than a pattern, such as a web page.
pub(in crate::format) fn not_a_pattern(message: impl std::fmt::Display) -> Error {
    Error::input(message).because(Cause::NotAPattern)
}
