//! The frames of a page, in blocks that `player/recorded/recording.js` inflates one at a time.
//!
//! A block is an element with two deflate streams in base64, and a space between them. The first holds a
//! key frame, which depends on no other, and then the differences of the later frames. The second has a line for each
//! frame, with its generation and its population.

use std::io::{self, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::difference;
use crate::base::Result;
use crate::output::encode::picture::Frame;
use crate::output::render::Canvas;

/// The largest page that is written. A browser keeps the whole page in memory, and more than once while it loads.
pub(super) const MAX_BYTES: usize = 256 << 20;

/// More than the tags of a block, the ends of its streams and the end of the page take together.
const CLOSING_BYTES: usize = 1 << 10;

/// To reach a frame the player decodes its block from the start, so a block ends when it reaches any of these limits.
const BLOCK_BYTES: usize = 1 << 20;
const BLOCK_TILES: usize = 1 << 28;
const BLOCK_FRAMES: usize = 4096;

/// A block has this many frames whatever the limits above say, or key frames would take most of a large page.
const MIN_BLOCK_FRAMES: usize = 16;

/// Deflate looks back 32 KiB. A larger difference gains nothing from the one before, so any thread can compress it.
const MIN_BYTES_ALONE: usize = 1 << 15;

/// The level of compression is low, because one thread compresses all the smaller differences and would fall behind.
const LEVEL: Compression = Compression::new(2);

/// The empty block that ends a deflate stream.
const STREAM_END: [u8; 2] = [3, 0];

/// A frame as a worker has prepared it.
pub(in crate::output) struct CodedFrame {
    difference: Vec<u8>,
    /// The difference compressed by itself, if it is large enough for that.
    compressed: Option<Vec<u8>>,
    /// The canvas is kept in case the frame starts a block, and must be coded again as a key frame.
    canvas: Arc<Canvas>,
    /// The line with the generation and the population.
    numbers: String,
}

impl CodedFrame {
    pub(super) fn new(frame: &Frame, colors: usize) -> io::Result<Self> {
        let difference = difference::encode(&frame.canvas, frame.previous.as_deref(), colors);
        Ok(Self {
            compressed: deflate_if_large(&difference)?,
            difference,
            canvas: frame.canvas.clone(),
            numbers: format!("{} {}\n", frame.generation, frame.population),
        })
    }
}

fn deflate_if_large(difference: &[u8]) -> io::Result<Option<Vec<u8>>> {
    (difference.len() >= MIN_BYTES_ALONE).then(|| deflate(difference)).transpose()
}

/// Compresses `bytes` as a piece of a deflate stream, which can follow any other such piece.
fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(bytes)?;
    encoder.flush_finish()
}

#[derive(Default)]
struct Block {
    /// The differences that have been compressed, but not written yet.
    compressed: Vec<u8>,
    /// The differences after those, which are still to be compressed together.
    plain: Vec<u8>,
    numbers: String,
    frames: usize,
    /// The size of the block once the player has inflated it.
    bytes: usize,
}

impl Block {
    fn compress(&mut self) -> io::Result<()> {
        if !self.plain.is_empty() {
            self.compressed.extend(deflate(&std::mem::take(&mut self.plain))?);
        }
        Ok(())
    }
}

pub(super) struct BlockWriter {
    colors: usize,
    block: Block,
    frames: u64,
    /// The bytes of the page so far.
    written: usize,
}

impl BlockWriter {
    /// A writer for a page of which so many bytes are `written` already.
    pub fn new(colors: usize, written: usize) -> Self {
        Self { colors, block: Block::default(), frames: 0, written }
    }

    /// How many frames have been added.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Adds a frame if the page has room for it, and says whether it had.
    pub fn add(&mut self, mut frame: CodedFrame, file: &mut dyn Write) -> Result<bool> {
        let is_key_frame = self.block.frames == 0;
        if is_key_frame {
            frame.difference = difference::encode(&frame.canvas, None, self.colors);
            frame.compressed = deflate_if_large(&frame.difference)?;
        }
        if self.most_bytes_with(&frame) > MAX_BYTES {
            return Ok(false);
        }
        if is_key_frame {
            self.write(r#"<script type="text/plain">"#, file)?;
        }
        let block = &mut self.block;
        match frame.compressed {
            Some(piece) => {
                block.compress()?;
                block.compressed.extend(piece);
            }
            None => block.plain.extend(&frame.difference),
        }
        block.numbers += &frame.numbers;
        block.bytes += frame.difference.len() + frame.numbers.len();
        block.frames += 1;
        self.frames += 1;

        let is_full =
            block.bytes >= BLOCK_BYTES || block.frames >= BLOCK_FRAMES.min(BLOCK_TILES / frame.canvas.tiles.len());
        if is_full && block.frames >= MIN_BLOCK_FRAMES {
            self.end_block(file)?;
        } else {
            // Base64 needs no padding for whole groups of three bytes, so those can go out at once.
            let ready = BASE64_STANDARD.encode(block.compressed.drain(..block.compressed.len() / 3 * 3));
            self.write(&ready, file)?;
        }
        Ok(true)
    }

    /// The most that the page would take if it ended after this frame.
    fn most_bytes_with(&self, frame: &CodedFrame) -> usize {
        let block = &self.block;
        let (compressed, plain) = match &frame.compressed {
            Some(piece) => (piece.len(), 0),
            None => (0, frame.difference.len()),
        };
        let plain = plain + block.plain.len() + block.numbers.len() + frame.numbers.len();
        // At worst, deflate spends nine bits on a byte. Base64 then makes four bytes of three.
        let unwritten = compressed + block.compressed.len() + plain + plain / 8;
        self.written + unwritten.div_ceil(3) * 4 + CLOSING_BYTES
    }

    pub fn end_block(&mut self, file: &mut dyn Write) -> Result<()> {
        let mut block = std::mem::take(&mut self.block);
        if block.frames == 0 {
            return Ok(());
        }
        block.compress()?;
        let streams = [block.compressed, deflate(block.numbers.as_bytes())?];
        let [cells, numbers] = streams.map(|stream| BASE64_STANDARD.encode([&stream[..], &STREAM_END].concat()));
        self.write(&format!("{cells} {numbers}</script>\n"), file)
    }

    fn write(&mut self, text: &str, file: &mut dyn Write) -> Result<()> {
        self.written += text.len();
        Ok(file.write_all(text.as_bytes())?)
    }
}
