//! Advancing one panel by as many generations as its halo allows.

use std::ops::Range;

use super::layout::Layout;
use crate::kernel::{BitKernel, LANES, Word, prefetch_for_later};

/// The dead edges that pass through a panel.
#[derive(Clone, Default)]
pub(super) struct DeadEdges {
    /// Columns just beyond an edge, each as a word and the bits of it that may live.
    pub columns: Vec<(usize, u64)>,
    /// Rows just beyond an edge, each with its lane.
    pub rows: Vec<(usize, usize)>,
}

pub(super) struct Panel<'a> {
    pub words: &'a mut [Word],
    pub dead: &'a DeadEdges,
}

impl Panel<'_> {
    /// The generations alternate between the panel's buffer and `spare`.
    ///
    /// They pass down the panel as a wave: a few rows go through all of them, each generation one
    /// row behind the one before, while those rows are in the first-level cache.
    pub fn advance(&mut self, layout: &Layout, kernel: &BitKernel, generations: usize, spare: &mut [Word]) {
        self.share_between_lanes(layout, generations);
        let Layout { halo, lane_height, columns, column_height, wave, .. } = *layout;
        let (first, last) = (halo + 1 - generations, halo + lane_height + generations - 1);
        for start in (first..last).step_by(wave) {
            let (mut now, mut next) = (&mut *self.words, &mut *spare);
            let coming = start + wave + 1..(start + 2 * wave + 1).min(layout.rows());
            for lag in 0..generations {
                // Each generation needs one row less of the halo at either end.
                let rows =
                    start.saturating_sub(lag).max(first + lag)..(start + wave).saturating_sub(lag).min(last - lag);
                if !rows.is_empty() {
                    kernel.step_panel(now, next, columns, column_height, rows.clone());
                    self.dead.clear(layout, next, rows);
                }
                // Each generation fetches a share of the next wave.
                if !coming.is_empty() {
                    for column in (lag..columns).step_by(generations) {
                        let top = column * column_height;
                        now[top..][coming.clone()].iter().for_each(prefetch_for_later);
                        next[top..][coming.clone()].iter().for_each(prefetch_for_later);
                    }
                }
                (now, next) = (next, now);
            }
        }
        if generations % 2 == 1 {
            self.words.copy_from_slice(spare);
        }
    }

    /// Fills each lane's halos from the lanes above and below it.
    fn share_between_lanes(&mut self, layout: &Layout, depth: usize) {
        for column in self.words.chunks_exact_mut(layout.column_height) {
            let (above, rest) = column.split_at_mut(layout.halo);
            let (own, below) = rest.split_at_mut(layout.lane_height);
            for (halo, last) in above[layout.halo - depth..].iter_mut().zip(&own[layout.lane_height - depth..]) {
                halo.0[1..].copy_from_slice(&last.0[..LANES - 1]);
            }
            for (halo, first) in below.iter_mut().zip(&own[..depth]) {
                halo.0[..LANES - 1].copy_from_slice(&first.0[1..]);
            }
        }
    }
}

impl DeadEdges {
    /// Keeps the cells just beyond a dead edge dead. What happens farther out cannot cross them.
    fn clear(&self, layout: &Layout, words: &mut [Word], rows: Range<usize>) {
        for &(column, kept) in &self.columns {
            for word in &mut words[layout.index(0, column, 0)..][rows.clone()] {
                word.0 = word.0.map(|cells| cells & kept);
            }
        }
        for &(row, lane) in self.rows.iter().filter(|(row, _)| rows.contains(row)) {
            (0..layout.columns).for_each(|column| words[layout.index(0, column, row)].0[lane] = 0);
        }
    }
}
