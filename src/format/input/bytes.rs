//! The bytes of a file, unpacked, and no more of them than the limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use crate::base::{Budget, Buffer, Error, ErrorKind, Result, text};
use crate::format::common::reader::{MAX_BYTES, too_large};
use crate::format::{npy, picture};

/// This much is read before anything else, to refuse what cannot be a pattern.
const SAMPLE_BYTES: u64 = 4096;
/// Streams are read in pieces of this size.
const PIECE_BYTES: usize = 1 << 16;

const GZIP: &[u8] = b"\x1f\x8b";

/// Files that people bring by mistake: how each begins, and what to do.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"7z\xbc\xaf", "a 7-Zip archive, which life does not open; unpack it and name the pattern inside"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or compress it with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or compress it with gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or compress it with gzip"),
    (b"%PDF-", "a PDF document, not a pattern; copy the pattern into a text file"),
    (b"{\\rtf", "a rich text document, not a pattern; save it as plain text"),
    (b"version https://git-lfs", "a Git LFS pointer, not the pattern; fetch that with `git lfs pull`"),
];

pub(in crate::format) fn read_file(path: &Path) -> Result<Buffer<u8>> {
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

pub(in crate::format) fn read_stream(mut stream: impl Read, expected_size: usize) -> Result<Buffer<u8>> {
    let mut bytes = Buffer::new(&Budget::process());
    stream.by_ref().take(SAMPLE_BYTES).read_to_end(bytes.room_for(SAMPLE_BYTES as usize)?)?;
    check_start(&bytes)?;
    // A terminal would wait for a second end of input.
    let mut has_more = bytes.len() == SAMPLE_BYTES as usize;
    if has_more {
        bytes.room_for(expected_size + PIECE_BYTES)?;
    }
    while has_more {
        has_more = stream.by_ref().take(PIECE_BYTES as u64).read_to_end(bytes.room_for(PIECE_BYTES)?)? == PIECE_BYTES;
        if bytes.len() > MAX_BYTES {
            return Err(too_large("the input is"));
        }
    }
    Ok(bytes)
}

/// The content within a gzip wrapping, if there is one. A web server may have added a second.
pub(in crate::format) fn unpack(bytes: &[u8]) -> Result<Option<Buffer<u8>>> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large("the input is"));
    }
    if !bytes.starts_with(GZIP) {
        return check_start(bytes).map(|()| None);
    }
    let once = gunzip(bytes)?;
    Ok(Some(if once.starts_with(GZIP) { gunzip(&once)? } else { once }))
}

fn gunzip(packed: &[u8]) -> Result<Buffer<u8>> {
    // The content is measured before it is kept, so that a refusal takes little memory.
    let size = inflate(packed, &mut io::sink()).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::input("the gzip data is truncated; fetch the file again"),
        _ => Error::input(format!("the gzip data is damaged ({error}); fetch the file again")),
    })?;
    if size > MAX_BYTES as u64 {
        return Err(too_large("after gzip decompression the file is"));
    }
    let mut bytes = Buffer::new(&Budget::process());
    inflate(packed, bytes.room_for(size as usize)?)?;
    check_start(&bytes).map(|()| bytes)
}

/// Unpacks gzip members until the limit is passed. Other bytes after the last are ignored, as gzip ignores them.
fn inflate(mut packed: &[u8], out: &mut impl io::Write) -> io::Result<u64> {
    let mut size = 0;
    while packed.starts_with(GZIP) && size <= MAX_BYTES as u64 {
        size += io::copy(&mut GzDecoder::new(&mut packed).take(MAX_BYTES as u64 + 1 - size), out)?;
    }
    Ok(size)
}

/// Refuses what cannot be a pattern, before any more of it is read.
fn check_start(bytes: &[u8]) -> Result<()> {
    if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Error::input(format!("this is {what}")));
    }
    if !bytes.starts_with(GZIP) && !bytes.starts_with(b"PK") && !npy::is_npy(bytes) && picture::detect(bytes).is_none()
    {
        text::decode(&bytes[..bytes.len().min(SAMPLE_BYTES as usize)])?;
    }
    Ok(())
}
