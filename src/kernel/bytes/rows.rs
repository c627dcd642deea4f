//! The rows that a kernel of bytes writes, and a way to fill them that keeps whole vectors busy.

use std::ops::Range;

use crate::rule::State;

/// The most cells that are worked out together.
pub(super) const BATCH: usize = 256;

/// Rows of `width` states that start `stride` apart.
pub(crate) struct Rows<'a> {
    pub states: &'a mut [State],
    pub width: usize,
    pub stride: usize,
    /// Whether x + y is odd at the first cell.
    pub starts_odd: bool,
}

impl Rows<'_> {
    /// Fills the rows from a window that is one cell larger on every side.
    ///
    /// A row of a leaf has only eight cells, far fewer than a vector. So the window is taken as one long row, which is
    /// worked out in batches. That also computes two meaningless cells where each row wraps round to the next, and
    /// those are dropped.
    ///
    /// `step` is given the indexes in the window at which some cells' 3x3 squares start. It writes those cells' next
    /// states from the start of the batch.
    #[inline(always)]
    pub(super) fn fill_in_batches(self, mut step: impl FnMut(Range<usize>, &mut [State; BATCH])) {
        let Self { states, width, stride, .. } = self;
        let mut batch = [0; BATCH];
        let window_width = width + 2;
        let cells = (states.len().div_ceil(stride) - 1) * window_width + width;
        let (mut x, mut y) = (0, 0);
        for first in (0..cells).step_by(BATCH) {
            let count = BATCH.min(cells - first);
            step(first..first + count, &mut batch);
            // The batch is dealt out to the rows that it covers.
            let mut done = 0;
            while done < count {
                let length = (window_width - x).min(count - done);
                let kept = length.min(width.saturating_sub(x));
                states[y * stride + x.min(width)..][..kept].copy_from_slice(&batch[done..][..kept]);
                done += length;
                (x, y) = if x + length == window_width { (0, y + 1) } else { (x + length, y) };
            }
        }
    }
}
