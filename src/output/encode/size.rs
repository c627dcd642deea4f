//! The size of a picture, checked against its format and the memory allowed.

use super::encoder::Encoder;
use super::pipeline::JOBS_PER_WORKER;
use crate::base::{Cause, Count, Error, Reservation, Result};
use crate::output::options::OutputOptions;
use crate::output::render::{Layout, Scale};

/// No program opens a picture of more pixels than this.
const MAX_PIXELS: f64 = u32::MAX as f64;

/// Small frames go to the workers in batches of about this much memory, to spare them waking up.
const BATCH_BYTES: f64 = (1 << 19) as f64;
const MAX_BATCHED: usize = 32;

/// One thread paints and writes, and cannot keep more workers than this busy.
const MAX_WORKERS: usize = 16;

pub(super) struct PictureSize {
    pub scale: Scale,
    pub layout: Layout,
    /// Frames in each job.
    pub batch: usize,
    pub workers: usize,
}

impl PictureSize {
    /// Plans this many frames of a window of `width` by `height` cells, and sets `memory` to what they take.
    pub fn new<E: Encoder>(
        options: &OutputOptions,
        threads: usize,
        (width, height): (&Count, &Count),
        frames: u64,
        memory: &mut Reservation,
    ) -> Result<Self> {
        let scale = E::scale(options.scale.as_ref(), width, height);
        let (columns, rows) = (scale.tiles(width), scale.tiles(height));
        let [width, height] = [&columns, &rows].map(|tiles| Count(&tiles.0 * scale.pixels));
        let refusal = |reason: String| {
            let cause = Cause::PictureTooLarge { is_scaled: E::IS_SCALED };
            Error::limit(format!("a {width}x{height} frame is too large: {reason}")).because(cause)
        };
        if *(&width).max(&height) > E::LONGEST_SIDE.into() {
            return Err(refusal(format!("the limit for {} is {} on a side", E::NAME, E::LONGEST_SIDE)));
        }
        let (tiles, pixels) = (columns.to_f64() * rows.to_f64(), width.to_f64() * height.to_f64());
        if pixels > MAX_PIXELS {
            return Err(refusal("the limit is 2^32 in all".to_owned()));
        }

        // Painting holds the frame before, and when zoomed out a count and a share for each tile.
        let painting = tiles * if scale.is_zoomed_out() { 13.0 } else { 2.0 };
        let frame = tiles + E::working_bytes(tiles, pixels);
        memory.resize(0.0)?;
        memory.budget().check(painting + frame, format_args!("a {width}x{height} frame"))?;
        // Most of what is spare stays free for the engine and the other outputs.
        let spare = (memory.budget().available() as f64 - painting - frame) / 4.0;
        let batch = ((BATCH_BYTES.min(spare) / frame) as usize).clamp(1, MAX_BATCHED);
        let affordable = (spare / (frame * (batch * JOBS_PER_WORKER) as f64)) as usize;
        let workers = threads.min(MAX_WORKERS).min(affordable).min(frames.div_ceil(batch as u64) as usize);

        let workers = if workers > 1 { workers } else { 0 };
        memory.resize(painting + frame * (batch * (1 + workers * JOBS_PER_WORKER)) as f64)?;
        let tile = scale.pixels as usize;
        let [columns, rows] = [columns, rows].map(|tiles| tiles.at_most(E::LONGEST_SIDE) as usize);
        let layout = Layout { columns, rows, tile, grid: options.grid && tile > 1 };
        Ok(Self { scale, layout, batch, workers })
    }
}
