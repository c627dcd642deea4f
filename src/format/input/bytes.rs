//! Reading the bytes of a file or a stream, and unpacking gzip, without ever holding more than the limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use crate::base::{Budget, Buffer, Cause, Error, ErrorKind, Result, text};
use crate::format::INPUT_FORMATS;
use crate::format::common::reader::{MAX_FILE_BYTES, not_a_pattern, too_large, truncated};

/// This much is read and checked first, so that a video or `/dev/zero` is refused at once.
const SAMPLE_BYTES: usize = 4096;
/// The rest is read in pieces of this size.
const PIECE_BYTES: usize = 1 << 16;

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK";

/// Files that people bring by mistake: how each begins, and what to tell them.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"7z\xbc\xaf", "a 7-Zip archive, which life does not open; unpack it and name the pattern inside"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or compress it with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or compress it with gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or compress it with gzip"),
    (b"%PDF-", "a PDF document, not a pattern; copy the pattern into a text file"),
    (b"{\\rtf", "a rich text document, not a pattern; save it as plain text"),
    (b"version https://git-lfs", "a Git LFS pointer, not the pattern; fetch that with `git lfs pull`"),
];

pub(super) fn read_file(path: &Path) -> Result<Buffer<u8>> {
    if path.is_dir() {
        return Err(Error::new(ErrorKind::Io, "this is a folder; name a pattern file in it"));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES as u64 {
        return Err(too_large("the file is"));
    }
    read_stream(file, size as usize)
}

/// Reads to the end of a stream. `expected_size` only saves growing the buffer, and is 0 if nothing is known.
pub(super) fn read_stream(mut stream: impl Read, expected_size: usize) -> Result<Buffer<u8>> {
    let mut bytes = Buffer::new(&Budget::process());
    // A short piece means that the input has ended. Reading on would make a terminal wait for a second Ctrl-D.
    let mut has_more = read_piece(&mut stream, SAMPLE_BYTES, &mut bytes)?;
    check_start(&bytes)?;
    if has_more {
        bytes.room_for(expected_size + PIECE_BYTES)?;
    }
    while has_more {
        has_more = read_piece(&mut stream, PIECE_BYTES, &mut bytes)?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large("the input is"));
        }
    }
    Ok(bytes)
}

/// Appends up to `length` bytes, and returns whether the stream had that many.
fn read_piece(stream: &mut impl Read, length: usize, bytes: &mut Buffer<u8>) -> Result<bool> {
    Ok(stream.take(length as u64).read_to_end(bytes.room_for(length)?)? == length)
}

/// The content of a gzipped file, or `None` if the file is not gzipped. What cannot be a pattern is refused either way.
pub(in crate::format) fn unpack(file: &[u8]) -> Result<Option<Buffer<u8>>> {
    if file.len() > MAX_FILE_BYTES {
        return Err(too_large("the input is"));
    }
    if !file.starts_with(GZIP) {
        check_start(file)?;
        return Ok(None);
    }
    let content = gunzip(file)?;
    if content.starts_with(GZIP) {
        return Err(not_a_pattern("this is compressed with gzip twice; unpack it once"));
    }
    check_start(&content)?;
    Ok(Some(content))
}

fn gunzip(packed: &[u8]) -> Result<Buffer<u8>> {
    // A small file can unpack to any size. So it is unpacked twice: first only to measure it, which takes no memory.
    let size = inflate(packed, &mut io::sink()).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => truncated("the gzip data is truncated; fetch the file again"),
        _ => Error::input(format!("the gzip data is damaged ({error}); fetch the file again")),
    })?;
    if size > MAX_FILE_BYTES as u64 {
        return Err(too_large("after gzip decompression the file is"));
    }
    let mut content = Buffer::new(&Budget::process());
    inflate(packed, content.room_for(size as usize)?)?;
    Ok(content)
}

/// Unpacks one gzip member after another, stopping a byte past the limit, and returns how many bytes that gave.
/// Other bytes after the last member are ignored, as gzip ignores them.
fn inflate(mut packed: &[u8], out: &mut impl io::Write) -> io::Result<u64> {
    let most = MAX_FILE_BYTES as u64 + 1;
    let mut size = 0;
    while packed.starts_with(GZIP) && size < most {
        size += io::copy(&mut GzDecoder::new(&mut packed).take(most - size), out)?;
    }
    Ok(size)
}

/// Refuses a file whose first bytes show that it cannot be a pattern.
fn check_start(bytes: &[u8]) -> Result<()> {
    if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(not_a_pattern(format!("this is {what}")));
    }
    let is_known_binary = bytes.starts_with(GZIP)
        || bytes.starts_with(ZIP)
        || INPUT_FORMATS.iter().any(|format| format.reader_for_bytes(bytes).is_some());
    if !is_known_binary {
        text::decode(&bytes[..bytes.len().min(SAMPLE_BYTES)]).map_err(|error| error.because(Cause::NotAPattern))?;
    }
    Ok(())
}
