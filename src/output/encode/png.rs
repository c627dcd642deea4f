//! PNG and its animated form, both with a palette.
//!
//! The chunks are put together here because the png crate can neither take frames that other
//! threads have compressed, nor correct the frame count of a run that was interrupted.

use std::borrow::Cow;
use std::io::{self, Write};

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

use super::picture::{Encoder, Frame, Records, RenderSettings};
use crate::base::Result;
use crate::output::options::Transparency;
use crate::output::render::{Canvas, ColorRun};
use crate::output::sink::DynSink;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The length of the signature and the header chunk. In an APNG, the chunk with the number of frames comes next.
const HEADER_BYTES: u64 = 33;

/// Pixel data goes in chunks of this size, well within what decoders allow.
const CHUNK_BYTES: usize = 1 << 20;

const RECORD_KEYWORD: &str = "life";

pub(in crate::output) struct Png;

impl Encoder for Png {
    type Packet = Vec<u8>;

    const NAME: &'static str = "PNG";
    const TRANSPARENCY: Transparency = Transparency::Graded;
    const RECORDS: Records = Records::EachFrame;

    fn open(_: &RenderSettings, _: &mut DynSink<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        write_header(&mut file, settings)?;
        let comment = format!("{}, generation {}", settings.scene.description(), frame.generation);
        write_colors_and_text(&mut file, settings, &comment)?;
        frame.record.iter().try_for_each(|record| write_text(&mut file, RECORD_KEYWORD, record))?;
        for data in compress(settings, &frame.canvas)?.chunks(CHUNK_BYTES) {
            write_chunk(&mut file, b"IDAT", &[data])?;
        }
        write_chunk(&mut file, b"IEND", &[])?;
        Ok(file)
    }

    fn append(&mut self, file: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.next_file()?.write_all(&file)?)
    }
}

pub(in crate::output) struct Apng {
    /// The number of the next chunk. The chunks that control frames and those that hold their pixels share one
    /// sequence.
    sequence: u32,
}

/// The part of a frame that has changed.
pub(in crate::output) struct Update {
    /// Width, height, left, top and delay, as a frame control chunk has them.
    control: Vec<u8>,
    data: Vec<u8>,
    record: Option<String>,
}

impl Apng {
    fn next_in_sequence(&mut self) -> [u8; 4] {
        self.sequence += 1;
        (self.sequence - 1).to_be_bytes()
    }
}

impl Encoder for Apng {
    type Packet = Update;

    const NAME: &'static str = "APNG";
    const TRANSPARENCY: Transparency = Transparency::Graded;
    const RECORDS: Records = Records::FirstFrame;

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        let mut file = &mut sink.draft()?.file;
        write_header(&mut file, settings)?;
        write_frame_count(&mut file, settings.frames)?;
        write_colors_and_text(&mut file, settings, &settings.scene.description())?;
        Ok(Self { sequence: 0 })
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Update> {
        let (canvas, (left, top)) = match frame.previous.as_ref().and_then(|before| frame.canvas.changes_since(before))
        {
            Some(patch) => (frame.canvas.crop(patch), settings.raster.corner_of(&frame.canvas, patch)),
            None => (Cow::Borrowed(&*frame.canvas), (0, 0)),
        };
        let (width, height) = settings.raster.size_of(&canvas);
        let place = [width, height, left, top].map(|pixels| (pixels as u32).to_be_bytes());
        let delay = <[u16; 2]>::from(settings.delay_fraction(frame.hold)).map(u16::to_be_bytes);
        Ok(Update {
            control: [place.as_flattened(), delay.as_flattened()].concat(),
            data: compress(settings, &canvas)?,
            record: frame.record.clone(),
        })
    }

    fn append(&mut self, Update { control, data, record }: Update, sink: &mut DynSink<'_>) -> Result<()> {
        /// The frame stays when the next is drawn, and its pixels replace those below them without blending.
        const KEEP_AND_REPLACE: [u8; 2] = [0, 0];
        // The first frame is the ordinary picture of the file, which is all that a plain PNG reader shows.
        let is_first = self.sequence == 0;
        let mut file = sink.file()?;
        record.iter().try_for_each(|record| write_text(&mut file, RECORD_KEYWORD, record))?;
        let number = self.next_in_sequence();
        write_chunk(&mut file, b"fcTL", &[&number, &control, &KEEP_AND_REPLACE])?;
        for data in data.chunks(CHUNK_BYTES) {
            if is_first {
                write_chunk(&mut file, b"IDAT", &[data])?;
            } else {
                let number = self.next_in_sequence();
                write_chunk(&mut file, b"fdAT", &[&number, data])?;
            }
        }
        Ok(())
    }

    fn close(self, _: &RenderSettings, frames: u64, sink: &mut DynSink<'_>) -> Result<()> {
        write_chunk(&mut sink.file()?, b"IEND", &[])?;
        let mut count = Vec::new();
        write_frame_count(&mut count, frames)?;
        Ok(sink.draft()?.overwrite(HEADER_BYTES, &count)?)
    }
}

fn write_chunk(out: &mut impl Write, kind: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    out.write_all(&(length as u32).to_be_bytes())?;
    let mut check = Crc::new();
    for part in [&kind[..]].iter().chain(parts) {
        check.update(part);
        out.write_all(part)?;
    }
    out.write_all(&check.sum().to_be_bytes())
}

fn write_header(out: &mut impl Write, settings: &RenderSettings) -> io::Result<()> {
    const INDEXED: u8 = 3;
    let size = [settings.raster.width(), settings.raster.height()].map(|pixels| (pixels as u32).to_be_bytes());
    out.write_all(SIGNATURE)?;
    write_chunk(out, b"IHDR", &[size.as_flattened(), &[bit_depth(settings) as u8, INDEXED, 0, 0, 0]])
}

fn write_frame_count(out: &mut impl Write, frames: u64) -> io::Result<()> {
    const FOR_EVER: [u8; 4] = [0; 4];
    write_chunk(out, b"acTL", &[&(frames as u32).to_be_bytes(), &FOR_EVER])
}

fn write_colors_and_text(out: &mut impl Write, settings: &RenderSettings, comment: &str) -> io::Result<()> {
    write_chunk(out, b"PLTE", &[&settings.palette.bytes()])?;
    if settings.palette.is_transparent {
        write_chunk(out, b"tRNS", &[&settings.palette.opacities])?;
    }
    let mark = settings.palette.tag();
    for (keyword, text) in [("Software", &*mark), ("Title", &*settings.scene.title()), ("Comment", comment)] {
        write_text(out, keyword, text)?;
    }
    Ok(())
}

fn write_text(out: &mut impl Write, keyword: &str, text: &str) -> io::Result<()> {
    /// Ends the keyword, and says that the text is not compressed and in no particular language.
    const PLAIN_UTF8: [u8; 5] = [0; 5];
    write_chunk(out, b"iTXt", &[keyword.as_bytes(), &PLAIN_UTF8, text.replace('\0', "").as_bytes()])
}

fn bit_depth(settings: &RenderSettings) -> usize {
    [1, 2, 4].into_iter().find(|depth| settings.palette.colors.len() <= 1 << depth).unwrap_or(8)
}

/// The compressed pixels of a canvas. A row that repeats the one above, as most do when cells are large, is written as
/// zeros under the filter "up", which compress to almost nothing.
fn compress(settings: &RenderSettings, canvas: &Canvas) -> io::Result<Vec<u8>> {
    const UNFILTERED: u8 = 0;
    const SAME_AS_ABOVE: u8 = 2;
    const BYTES_PER_WRITE: usize = 1 << 16;
    let depth = bit_depth(settings);
    let mut zlib = ZlibEncoder::new(Vec::new(), level(settings, canvas));
    let mut lines = Vec::new();
    let mut written = Ok(());
    let (width, _) = settings.raster.size_of(canvas);
    let mut repeated = vec![0; 1 + (width * depth).div_ceil(8)];
    repeated[0] = SAME_AS_ABOVE;
    settings.raster.strips(canvas, settings.palette.line, |runs, rows| {
        // The compressor is given many rows at once, since each call costs it as much as a short row does.
        let start = lines.len();
        lines.resize(start + repeated.len(), 0);
        lines[start] = UNFILTERED;
        pack(runs, depth, &mut lines[start + 1..]);
        for row in 0..rows {
            if row > 0 {
                lines.extend_from_slice(&repeated);
            }
            if lines.len() >= BYTES_PER_WRITE {
                written = std::mem::replace(&mut written, Ok(())).and_then(|()| zlib.write_all(&lines));
                lines.clear();
            }
        }
    });
    written.and_then(|()| zlib.write_all(&lines)).and_then(|()| zlib.finish())
}

/// How hard to compress a canvas. A crowded one is slow to search for repeats, and if it is large, few are found. In a sparse
/// one the search is quick, and saves a quarter of the bytes.
fn level(settings: &RenderSettings, canvas: &Canvas) -> Compression {
    const TILES_PER_LIVE_TILE: usize = 25;
    const LARGE_PIXELS: usize = 1 << 20;
    let live = canvas.tiles.iter().map(|tile| usize::from(*tile != 0)).sum::<usize>();
    let is_crowded = live * TILES_PER_LIVE_TILE > canvas.tiles.len();
    let is_large = settings.raster.width() * settings.raster.height() > LARGE_PIXELS;
    Compression::new(match (is_crowded, is_large) {
        (true, true) => 4,
        (true, false) => 6,
        (false, _) => 7,
    })
}

/// Writes runs of pixels with `depth` bits each into a row of zeros. The first pixel takes the highest bits.
fn pack(runs: &[ColorRun], depth: usize, row: &mut [u8]) {
    let repeater = u8::MAX / (u8::MAX >> (8 - depth));
    let mut end = 0;
    for &ColorRun { color, length } in runs {
        let start = end;
        end += length as usize * depth;
        if color == 0 {
            continue;
        }
        let pixels = color * repeater;
        let (first, last) = (start / 8, (end - 1) / 8);
        let from_start = u8::MAX >> (start % 8);
        let to_end = u8::MAX << (7 - (end - 1) % 8);
        if first == last {
            row[first] |= pixels & from_start & to_end;
        } else {
            row[first] |= pixels & from_start;
            row[first + 1..last].fill(pixels);
            row[last] = pixels & to_end;
        }
    }
}
