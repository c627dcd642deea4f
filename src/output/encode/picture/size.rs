//! The size of a picture, checked against its format and against the memory allowed.
//!
//! The size also decides how the encoding is shared out: each frame on its way through the workers takes memory, so a
//! large picture or a small budget gets fewer workers.

use super::format::PictureFormat;
use crate::base::{Cause, Count, Error, Reservation, Result};
use crate::output::options::OutputOptions;
use crate::output::render::{Raster, Scale, painting_bytes};

/// No program opens a picture of more pixels than this.
const MAX_PIXELS: f64 = u32::MAX as f64;

/// Small frames go to the workers in batches of about this much memory, so that a worker is not woken for each one.
const BATCH_BYTES: f64 = (1 << 19) as f64;
const MAX_BATCHED: usize = 32;

/// One thread paints and writes, and cannot keep more workers than this busy.
const MAX_WORKERS: usize = 16;

/// The batches that a worker may hold: one that it works on, and one to go on with.
pub(super) const JOBS_PER_WORKER: usize = 2;

/// Frames in flight take at most this share of the spare memory. The rest stays free for the engine and other outputs.
const SHARE_OF_SPARE: f64 = 0.25;

pub(super) struct PictureSize {
    pub scale: Scale,
    pub raster: Raster,
    /// The frames in each job that a worker is given.
    pub batch: usize,
    /// The threads that encode. With none, the thread that paints does it.
    pub workers: usize,
}

impl PictureSize {
    /// Plans this many frames of a window of `width` by `height` cells, and sets `memory` to what they take. A
    /// vector format has no pixels in memory, but `shape_bytes` for each frame.
    pub fn new(
        format: &PictureFormat,
        options: &OutputOptions,
        threads: usize,
        (width, height): (&Count, &Count),
        frames: u64,
        shape_bytes: f64,
        memory: &mut Reservation,
    ) -> Result<Self> {
        let scale = (format.scale)(options.scale.as_ref(), width, height);
        let (columns, rows) = (scale.tiles(width), scale.tiles(height));
        let [width, height] = [&columns, &rows].map(|tiles| Count(&tiles.0 * scale.pixels));
        let refusal = |reason: String| {
            let cause = Cause::PictureTooLarge { is_scaled: format.is_scaled };
            Error::limit(format!("a {width}x{height} frame is too large: {reason}")).because(cause)
        };
        if *(&width).max(&height) > format.longest_side.into() {
            return Err(refusal(format!("the limit for {} is {} on a side", format.name, format.longest_side)));
        }
        let pixels = width.to_f64() * height.to_f64();
        if pixels > MAX_PIXELS {
            return Err(refusal("the limit is 2^32 in all".to_owned()));
        }

        let tiles = columns.to_f64() * rows.to_f64();
        let painting = if format.is_vector { 0.0 } else { painting_bytes(tiles, scale.is_zoomed_out()) };
        let frame_bytes = if format.is_vector { shape_bytes } else { tiles + (format.working_bytes)(tiles, pixels) };
        memory.resize(0.0)?;
        memory.budget().check(painting + frame_bytes, format_args!("a {width}x{height} frame"))?;
        let spare = (memory.budget().available() as f64 - painting - frame_bytes) * SHARE_OF_SPARE;
        let batch = ((BATCH_BYTES.min(spare) / frame_bytes) as usize).clamp(1, MAX_BATCHED);
        let affordable = (spare / (frame_bytes * (batch * JOBS_PER_WORKER) as f64)) as usize;
        let batches = frames.div_ceil(batch as u64) as usize;
        let workers = threads.min(MAX_WORKERS).min(affordable).min(batches);
        let workers = if workers > 1 { workers } else { 0 };
        // One more batch is being filled while the workers hold theirs.
        memory.resize(painting + frame_bytes * (batch * (1 + workers * JOBS_PER_WORKER)) as f64)?;

        let tile = scale.pixels as usize;
        let [columns, rows] = [columns, rows].map(|tiles| tiles.at_most(format.longest_side) as usize);
        let raster = Raster { columns, rows, tile, grid: options.grid && tile > 1 };
        Ok(Self { scale, raster, batch, workers })
    }
}
