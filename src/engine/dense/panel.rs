//! Advancing one panel by as many generations as its halo allows.

use std::ops::Range;

use super::layout::Layout;
use crate::kernel::{BitKernel, LANES, Word, prefetch};

pub(super) struct Panel {
    pub words: Vec<Word>,
    /// Columns just beyond a dead edge, each as a word and the bits of it that may live.
    pub dead_columns: Vec<(usize, u64)>,
    /// Rows just beyond a dead edge, each with its lane.
    pub dead_rows: Vec<(usize, usize)>,
}

impl Panel {
    pub fn new(layout: &Layout) -> Self {
        Self { words: vec![Word::default(); layout.panel_words()], dead_columns: Vec::new(), dead_rows: Vec::new() }
    }

    /// The generations alternate between the panel's buffer and `spare`.
    ///
    /// They pass down the panel as a wave: a few rows go through all of them, each generation one
    /// row behind the one before, while those rows are in the first-level cache.
    pub fn advance(&mut self, layout: &Layout, kernel: &BitKernel, generations: usize, spare: &mut Vec<Word>) {
        self.share_between_lanes(layout, generations);
        let Layout { halo, lane_height, columns, wave, .. } = *layout;
        let mut words = std::mem::take(&mut self.words);
        let (first, last) = (halo + 1 - generations, halo + lane_height + generations - 1);
        for start in (first..last).step_by(wave) {
            let (mut now, mut next) = (&mut words[..], &mut spare[..]);
            let coming = (start + wave + 1) * columns..(start + 2 * wave + 1).min(layout.rows()) * columns;
            for lag in 0..generations {
                // Each generation needs one row less of the halo at either end.
                let rows =
                    start.saturating_sub(lag).max(first + lag)..(start + wave).saturating_sub(lag).min(last - lag);
                if !rows.is_empty() {
                    kernel.step_panel(now, next, columns, rows.clone());
                    self.clear_beyond_edges(next, columns, rows);
                }
                if layout.strips * layout.bands > 1 {
                    let share = coming.len().div_ceil(generations);
                    for index in coming.clone().skip(lag * share).take(share) {
                        prefetch(&now[index]);
                        prefetch(&next[index]);
                    }
                }
                (now, next) = (next, now);
            }
        }
        self.words = if generations % 2 == 1 { std::mem::replace(spare, words) } else { words };
    }

    /// Fills each lane's halos from the lanes above and below it.
    fn share_between_lanes(&mut self, layout: &Layout, depth: usize) {
        let (count, lane) = (depth * layout.columns, layout.lane_height * layout.columns);
        let first = layout.halo * layout.columns;
        for plane in self.words.chunks_exact_mut(layout.plane_words()) {
            let (above, rest) = plane.split_at_mut(first);
            let (own, below) = rest.split_at_mut(lane);
            for (halo, last) in above[first - count..].iter_mut().zip(&own[lane - count..]) {
                halo.0[1..].copy_from_slice(&last.0[..LANES - 1]);
            }
            for (halo, first) in below.iter_mut().zip(&own[..count]) {
                halo.0[..LANES - 1].copy_from_slice(&first.0[1..]);
            }
        }
    }

    /// Keeps the cells just beyond a dead edge dead. What happens farther out cannot cross them.
    fn clear_beyond_edges(&self, words: &mut [Word], columns: usize, rows: Range<usize>) {
        for &(column, kept) in &self.dead_columns {
            for row in rows.clone() {
                words[row * columns + column].0.iter_mut().for_each(|cells| *cells &= kept);
            }
        }
        for &(row, lane) in self.dead_rows.iter().filter(|(row, _)| rows.contains(row)) {
            words[row * columns..][..columns].iter_mut().for_each(|word| word.0[lane] = 0);
        }
    }
}
