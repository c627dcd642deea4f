//! Reading the bytes of a file or a stream, and unpacking gzip, without ever holding more than the limit.
//!
//! Most inputs are read whole. A macrocell file is read a piece at a time instead, and has no limit on its size, since
//! the file of a soup is eight times the size of its board.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use crate::base::{Budget, Buffer, Cause, Error, ErrorKind, Result, text};
use crate::format::common::reader::{MAX_FILE_BYTES, not_a_pattern, too_large, truncated};
use crate::format::{INPUT_FORMATS, macrocell};

/// This much is read and checked first, so that a video or `/dev/zero` is refused at once.
const SAMPLE_BYTES: usize = 4096;
/// The rest is read in pieces of this size.
const PIECE_BYTES: usize = 1 << 16;

pub(in crate::format) const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK";

const TIFF: &str = "a TIFF picture, which life does not open; save it as PNG";

/// Files that people bring by mistake: how each begins, and what to tell them.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"7z\xbc\xaf", "a 7-Zip archive, which life does not open; unpack it and name the pattern inside"),
    (b"\xfd7zXZ", "compressed with xz; unpack it, or compress it with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or compress it with gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or compress it with gzip"),
    (b"II*\0", TIFF),
    (b"MM\0*", TIFF),
    (b"%PDF-", "a PDF document, not a pattern; copy the pattern into a text file"),
    (b"{\\rtf", "a rich text document, not a pattern; save it as plain text"),
    (b"version https://git-lfs", "a Git LFS pointer, not the pattern; fetch that with `git lfs pull`"),
];

/// A file or a stream, of which only the first bytes have been read.
pub(in crate::format) struct Input<'a> {
    sample: Buffer<u8>,
    /// `None` if the input ends within the sample. Reading on would make a terminal wait for a second Ctrl-D.
    rest: Option<Box<dyn Read + 'a>>,
    /// The size of the whole, or 0 if that is not known.
    size: u64,
}

impl<'a> Input<'a> {
    pub fn open(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Err(Error::new(ErrorKind::Io, "this is a folder; name a pattern file in it"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Self::new(file, size)
    }

    pub fn new(mut stream: impl Read + 'a, size: u64) -> Result<Self> {
        let mut sample = Buffer::new(&Budget::process());
        let has_more = read_piece(&mut stream, SAMPLE_BYTES, &mut sample)?;
        Ok(Self { sample, rest: has_more.then(|| Box::new(stream) as Box<dyn Read>), size })
    }

    /// Whether this is more than the sample, and begins with macrocell's signature, gzipped or not.
    pub fn is_long_macrocell(&self) -> bool {
        let signature = macrocell::SIGNATURE.as_bytes();
        let mut start = vec![0; signature.len()];
        let is_packed_macrocell = self.sample.starts_with(GZIP)
            && GzDecoder::new(&self.sample[..]).read_exact(&mut start).is_ok()
            && start == signature;
        self.rest.is_some() && (is_packed_macrocell || self.sample.starts_with(signature))
    }

    pub fn read_whole(self) -> Result<Buffer<u8>> {
        if self.size > MAX_FILE_BYTES as u64 {
            return Err(too_large("the file is"));
        }
        check_start(&self.sample)?;
        let mut bytes = self.sample;
        let Some(mut rest) = self.rest else { return Ok(bytes) };
        bytes.room_for(self.size as usize + PIECE_BYTES)?;
        loop {
            let has_more = read_piece(&mut rest, PIECE_BYTES, &mut bytes)?;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(too_large("the input is"));
            }
            if !has_more {
                return Ok(bytes);
            }
        }
    }

    /// Visits the content, unpacked if it is gzipped, in pieces of whole lines.
    pub fn for_each_piece(self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let is_packed = self.sample.starts_with(GZIP);
        let rest = self.rest.unwrap_or_else(|| Box::new(io::empty()));
        let mut stream = BufReader::with_capacity(PIECE_BYTES, Read::chain(&self.sample[..], rest));
        let mut pending = Buffer::new(&Budget::process());
        let mut pass_on = |content: &mut dyn Read, explain: fn(io::Error) -> Error| loop {
            let kept = pending.len();
            let length =
                content.take(PIECE_BYTES as u64).read_to_end(pending.room_for(PIECE_BYTES)?).map_err(explain)?;
            if let Some(last) = pending[kept..].iter().rposition(|&byte| byte == b'\n') {
                visit(&pending[..=kept + last])?;
                pending.remove_first(kept + last + 1);
            } else if pending.len() > MAX_FILE_BYTES {
                return Err(too_large("a line is"));
            }
            if length < PIECE_BYTES {
                return Ok(());
            }
        };
        if !is_packed {
            pass_on(&mut stream, Error::from)?;
        }
        // Only the first byte of the next member is sure to be in the buffer.
        while is_packed && stream.fill_buf()?.first() == GZIP.first() {
            pass_on(&mut GzDecoder::new(&mut stream), gzip_fault)?;
        }
        visit(&pending)
    }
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
    let size = inflate(packed, &mut io::sink()).map_err(gzip_fault)?;
    if size > MAX_FILE_BYTES as u64 {
        return Err(too_large("after gzip decompression the file is"));
    }
    let mut content = Buffer::new(&Budget::process());
    inflate(packed, content.room_for(size as usize)?)?;
    Ok(content)
}

fn gzip_fault(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => truncated("the gzip data is truncated; fetch the file again"),
        _ => Error::input(format!("the gzip data is damaged ({error}); fetch the file again")),
    }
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
    // These formats begin with the length of their first box, and then its name and their brand.
    if let [0, _, _, _, b'f', b't', b'y', b'p', brand @ ..] = bytes {
        let what = match brand {
            [b'h', b'e', ..] | [b'm', b'i' | b's', b'f', b'1', ..] => "a HEIC picture",
            [b'a', b'v', b'i', ..] => "an AVIF picture",
            _ => "a video",
        };
        return Err(not_a_pattern(format!("this is {what}, which life does not open; save a picture as PNG or JPEG")));
    }
    let is_known_binary = bytes.starts_with(GZIP)
        || bytes.starts_with(ZIP)
        || INPUT_FORMATS.iter().any(|format| format.reader_for_bytes(bytes).is_some());
    if !is_known_binary {
        text::decode(&bytes[..bytes.len().min(SAMPLE_BYTES)]).map_err(|error| error.because(Cause::NotAPattern))?;
    }
    Ok(())
}
