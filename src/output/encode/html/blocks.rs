//! The frames of a page, in blocks that `player/recording.js` inflates one at a time.
//!
//! A block is an element with two deflate streams in base64, and a space between them. The first holds a
//! key frame and then differences. The second has a line for each frame: generation and population.

use std::io::{self, Write};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::difference;
use crate::base::{Cause, Error, Result};
use crate::output::encode::encoder::Frame;
use crate::output::render::Canvas;

/// A browser keeps the whole page in memory, more than once while it loads.
const MAX_BYTES: usize = 256 << 20;

/// To reach a frame the player decodes its block from the start, so a block ends at any of these.
const BLOCK_BYTES: usize = 1 << 20;
const BLOCK_TILES: usize = 1 << 28;
const BLOCK_FRAMES: usize = 4096;

/// With fewer frames to a block, key frames would take most of a large page.
const MIN_BLOCK_FRAMES: usize = 16;

/// Deflate looks back 32 KiB. A larger difference gains nothing from the one before, so any thread can compress it.
const MIN_BYTES_ALONE: usize = 1 << 15;

/// One thread compresses all smaller differences, and higher levels would hold it up.
const LEVEL: Compression = Compression::new(2);

/// The empty block that ends a deflate stream.
const STREAM_END: [u8; 2] = [3, 0];

pub(in crate::output) struct CodedFrame {
    difference: Vec<u8>,
    /// The same, if it is large.
    compressed: Option<Vec<u8>>,
    /// In case the frame starts a block.
    canvas: Arc<Canvas>,
    figures: String,
}

impl CodedFrame {
    pub(super) fn new(frame: &Frame, colors: usize) -> io::Result<Self> {
        let difference = difference::encode(&frame.canvas, frame.previous.as_deref(), colors);
        Ok(Self {
            compressed: (difference.len() >= MIN_BYTES_ALONE).then(|| deflate(&difference)).transpose()?,
            difference,
            canvas: frame.canvas.clone(),
            figures: format!("{} {}\n", frame.generation, frame.population),
        })
    }
}

/// A piece of a deflate stream, which can follow any other.
fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(bytes)?;
    encoder.flush_finish()
}

#[derive(Default)]
struct Block {
    /// The cells that are not compressed yet, and before them those that are but have not been written.
    plain: Vec<u8>,
    compressed: Vec<u8>,
    figures: String,
    frames: usize,
    /// What the player gets by inflating it.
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
    written: usize,
}

impl BlockWriter {
    pub fn new(colors: usize) -> Self {
        Self { colors, block: Block::default(), frames: 0, written: 0 }
    }

    pub fn add(&mut self, mut frame: CodedFrame, file: &mut dyn Write) -> Result<()> {
        if self.block.frames == 0 {
            self.write(r#"<script type="text/plain">"#, file)?;
            (frame.difference, frame.compressed) = (difference::encode(&frame.canvas, None, self.colors), None);
        }
        let block = &mut self.block;
        match frame.compressed {
            Some(piece) => block.compress().map(|()| block.compressed.extend(piece))?,
            None => block.plain.extend(&frame.difference),
        }
        block.figures += &frame.figures;
        block.bytes += frame.difference.len() + frame.figures.len();
        block.frames += 1;
        self.frames += 1;

        let is_full =
            block.bytes >= BLOCK_BYTES || block.frames >= BLOCK_FRAMES.min(BLOCK_TILES / frame.canvas.tiles.len());
        if is_full && block.frames >= MIN_BLOCK_FRAMES {
            return self.end_block(file);
        }
        // Base64 needs no padding for whole groups of three bytes, so those can go out at once.
        let ready = BASE64_STANDARD.encode(block.compressed.drain(..block.compressed.len() / 3 * 3));
        self.write(&ready, file)
    }

    pub fn end_block(&mut self, file: &mut dyn Write) -> Result<()> {
        let mut block = std::mem::take(&mut self.block);
        if block.frames == 0 {
            return Ok(());
        }
        block.compress()?;
        let streams = [block.compressed, deflate(block.figures.as_bytes())?];
        let [cells, figures] = streams.map(|stream| BASE64_STANDARD.encode([&stream[..], &STREAM_END].concat()));
        self.write(&format!("{cells} {figures}</script>\n"), file)
    }

    fn write(&mut self, text: &str, file: &mut dyn Write) -> Result<()> {
        self.written += text.len();
        if self.written > MAX_BYTES {
            let (limit, frames) = (MAX_BYTES >> 20, self.frames);
            let cause = if frames > 1 { Cause::TooManyFrames } else { Cause::PictureTooLarge { is_scaled: true } };
            let message = format!("the page is too large for a browser: it passes {limit} MiB at frame {frames}");
            return Err(Error::limit(message).because(cause));
        }
        Ok(file.write_all(text.as_bytes())?)
    }
}
