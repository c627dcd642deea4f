//! The size of a picture, checked against its format and the memory allowed.

use super::encoder::Encoder;
use super::pipeline::JOBS_PER_WORKER;
use crate::count::{Count, describe_bytes};
use crate::error::{Error, Result};
use crate::view::options::{OutputOptions, Scale};
use crate::view::picture::Layout;

/// No program opens a picture of more pixels than this.
const MOST_PIXELS: f64 = u32::MAX as f64;

/// Small frames go to the workers in batches of about this much memory, to spare them waking up.
const BATCH_BYTES: f64 = (1 << 19) as f64;
const MOST_BATCHED: usize = 32;

/// One thread paints and writes, and cannot keep more workers than this busy.
const MOST_WORKERS: usize = 16;

pub(super) struct Plan {
    pub scale: Scale,
    pub layout: Layout,
    /// Frames in each job.
    pub batch: usize,
    pub workers: usize,
}

impl Plan {
    /// Plans so many frames of a window of `width` by `height` cells.
    pub fn new<E: Encoder>(options: &OutputOptions, (width, height): (&Count, &Count), frames: u64) -> Result<Self> {
        let scale = E::scale(options.scale.as_ref(), width, height);
        let (columns, rows) = (scale.tiles(width), scale.tiles(height));
        let [width, height] = [&columns, &rows].map(|tiles| Count(&tiles.0 * scale.pixels));
        let refusal =
            |reason: String| Error::limit(format!("a {width}x{height} frame is too large: {reason}; {}", E::WAY_OUT));
        if *(&width).max(&height) > E::LONGEST_SIDE.into() {
            return Err(refusal(format!("the limit for {} is {} on a side", E::NAME, E::LONGEST_SIDE)));
        }
        let (tiles, pixels) = (columns.to_f64() * rows.to_f64(), width.to_f64() * height.to_f64());
        if pixels > MOST_PIXELS {
            return Err(refusal("the limit is 2^32 in all".to_owned()));
        }

        // Painting holds the frame before, and when zoomed out a count and a share for each tile.
        let painting = tiles * if scale.is_zoomed_out() { 13.0 } else { 2.0 };
        let frame = tiles + E::working_bytes(tiles, pixels);
        let spare = options.memory as f64 - painting - frame;
        if spare < 0.0 {
            let [needed, allowed] = [painting + frame, options.memory as f64].map(describe_bytes);
            return Err(refusal(format!("it needs {needed} of memory, and --memory allows {allowed}")));
        }
        let batch = ((BATCH_BYTES.min(spare) / frame) as usize).clamp(1, MOST_BATCHED);
        // Half of what is spare stays free for the engine and the other outputs.
        let affordable = (spare / 2.0 / (frame * (batch * JOBS_PER_WORKER) as f64)) as usize;
        let workers = options.threads.min(MOST_WORKERS).min(affordable).min(frames.div_ceil(batch as u64) as usize);

        let tile = scale.pixels as usize;
        let [columns, rows] = [columns, rows].map(|tiles| tiles.at_most(E::LONGEST_SIDE) as usize);
        let layout = Layout { columns, rows, tile, grid: options.grid && tile > 1 };
        Ok(Self { scale, layout, batch, workers: if workers > 1 { workers } else { 0 } })
    }
}
