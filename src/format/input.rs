//! The bytes of a file, unpacked, and no more of them than the limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::picture;
use crate::count::describe_bytes;
use crate::error::{Error, ErrorKind, Result};
use crate::text;

/// The most that a file may hold, before and after decompression, and that its cells may take.
pub(super) const MAX_BYTES: usize = 1 << 30;

/// Up to this much is unpacked in the hope that the whole is within the limit.
const UNPACKED_ON_TRUST: usize = 1 << 25;

const GZIP: &[u8] = b"\x1f\x8b";

/// Files that people bring by mistake: how each begins, and what to do.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip archive, which life does not open; unpack it and name the pattern inside"),
    (b"7z\xbc\xaf", "a 7-Zip archive, which life does not open; unpack it and name the pattern inside"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or compress it with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or compress it with gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or compress it with gzip"),
    (b"\xff\xd8\xff", "a JPEG picture, whose colours are not exact; use PNG, BMP, PBM or GIF"),
    (b"%PDF-", "a PDF document, not a pattern; copy the pattern into a text file"),
    (b"{\\rtf", "a rich text document, not a pattern; save it as plain text"),
    (b"version https://git-lfs", "a Git LFS pointer, not the pattern; fetch that with `git lfs pull`"),
];

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io, "this is a folder; name a pattern file in it"));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_BYTES as u64 {
        return Err(too_large("the file is"));
    }
    read_stream(file, size as usize)
}

pub(super) fn read_stream(mut stream: impl Read, expected_size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.by_ref().take(4096).read_to_end(&mut bytes)?;
    check_start(&bytes)?;
    if bytes.len() == 4096 {
        bytes.try_reserve_exact(expected_size).map_err(io::Error::from)?;
        stream.by_ref().take((MAX_BYTES - bytes.len()) as u64).read_to_end(&mut bytes)?;
    }
    if bytes.len() == MAX_BYTES && stream.read(&mut [0])? > 0 {
        return Err(too_large("the input is"));
    }
    Ok(bytes)
}

/// The content without its gzip wrapping. A web server may have added a second one.
pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut bytes = Cow::Borrowed(bytes);
    for _ in 0..2 {
        if bytes.starts_with(GZIP) {
            bytes = Cow::Owned(gunzip(&bytes)?);
        }
    }
    if bytes.len() > MAX_BYTES {
        return Err(too_large("the input is"));
    }
    check_start(&bytes)?;
    Ok(bytes)
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>> {
    let damaged = |error: io::Error| match error.kind() {
        io::ErrorKind::OutOfMemory => error.into(),
        io::ErrorKind::UnexpectedEof => Error::input("the gzip data is truncated; fetch the file again"),
        _ => Error::input(format!("the gzip data is damaged ({error}); fetch the file again")),
    };
    let mut decoder = MultiGzDecoder::new(packed);
    let mut bytes = Vec::new();
    decoder.by_ref().take(UNPACKED_ON_TRUST as u64).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() < UNPACKED_ON_TRUST {
        return Ok(bytes);
    }
    // The rest is measured before it is kept, so that a refusal takes little memory.
    let room = (MAX_BYTES - bytes.len()) as u64;
    let more = io::copy(&mut decoder.take(room + 1), &mut io::sink()).map_err(damaged)?;
    if more > room {
        return Err(too_large("after gzip decompression the file is"));
    }
    bytes.try_reserve_exact(more as usize).map_err(io::Error::from)?;
    bytes.clear();
    MultiGzDecoder::new(packed).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// Refuses what cannot be a pattern, before any more of it is read.
fn check_start(bytes: &[u8]) -> Result<()> {
    if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Error::input(format!("this is {what}")));
    }
    if text::is_binary(bytes) && !bytes.starts_with(GZIP) && picture::detect(bytes).is_none() {
        return Err(Error::input("this is binary data, not a pattern in any format that life reads"));
    }
    Ok(())
}

pub(super) fn too_large(subject: &str) -> Error {
    let limit = describe_bytes(MAX_BYTES as f64);
    Error::limit(format!(
        "{subject} larger than the limit of {limit}; a large, regular pattern fits a macrocell (mc) file"
    ))
}
