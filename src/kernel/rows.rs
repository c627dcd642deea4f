//! Where a byte kernel writes.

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
    /// Fills the rows from a window that is one cell larger on every side. The window is taken as one long row, so
    /// that small squares fill the vectors too, and what that makes of the columns at its sides is dropped.
    ///
    /// `step` is given where some cells' 3x3 squares start in the window, and writes their next states from the start
    /// of the batch.
    #[inline(always)]
    pub(super) fn fill_in_batches(self, mut step: impl FnMut(Range<usize>, &mut [State; BATCH])) {
        let Self { states, width, stride, .. } = self;
        let (mut batch, window_width) = ([0; BATCH], width + 2);
        let cells = (states.len().div_ceil(stride) - 1) * window_width + width;
        let (mut x, mut y) = (0, 0);
        for first in (0..cells).step_by(BATCH) {
            let count = BATCH.min(cells - first);
            step(first..first + count, &mut batch);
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
