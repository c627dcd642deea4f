//! Advancing one panel by as many generations as its halo allows.

use std::ops::Range;

use super::joins::EdgeJoins;
use super::layout::PanelLayout;
use crate::kernel::{BitKernel, LANES, Word, prefetch_for_later};

/// Room for one generation of a panel.
pub(super) struct PanelBuffer<'a> {
    pub number: usize,
    pub words: &'a mut [Word],
}

/// What a thread needs to advance a panel.
pub(super) struct Worker<'a> {
    pub spare: PanelBuffer<'a>,
    pub sides: &'a mut Vec<Word>,
}

impl<'a> Worker<'a> {
    /// The generations alternate between the panel's buffer and the spare one, and the panel keeps that of the last.
    ///
    /// They pass down the panel as a wave: a few rows go through all of them, each generation one
    /// row behind the one before, while those rows are in the cache.
    pub fn advance(
        &mut self,
        layout: &PanelLayout,
        kernel: &BitKernel,
        panel: &mut PanelBuffer<'a>,
        dead: &DeadEdges,
        generations: usize,
    ) {
        share_between_lanes(layout, panel.words, generations);
        let PanelLayout { halo, lane_height, columns, column_height, .. } = *layout;
        let (first, last) = (halo + 1 - generations, halo + lane_height + generations - 1);
        let wave = if generations == 1 { lane_height } else { layout.wave };
        for start in (first..last).step_by(wave) {
            let (mut now, mut next) = (&mut *panel.words, &mut *self.spare.words);
            let coming = start + wave + 1..(start + 2 * wave + 1).min(last + 1);
            for lag in 0..generations {
                // Each generation needs one row less of the halo at either end.
                let rows =
                    start.saturating_sub(lag).max(first + lag)..(start + wave).saturating_sub(lag).min(last - lag);
                if !rows.is_empty() {
                    kernel.step_panel(now, next, layout.shape(), rows.clone(), self.sides);
                    dead.clear(layout, next, rows);
                }
                // Each generation fetches a share of the next wave.
                if !layout.is_cached && !coming.is_empty() {
                    for column in (lag..layout.planes * columns).step_by(generations) {
                        let top = column * column_height;
                        now[top..][coming.clone()].iter().for_each(prefetch_for_later);
                        next[top..][coming.clone()].iter().for_each(prefetch_for_later);
                    }
                }
                (now, next) = (next, now);
            }
        }
        if generations % 2 == 1 {
            std::mem::swap(panel, &mut self.spare);
        }
    }
}

/// Fills each lane's halos from the lanes above and below it.
fn share_between_lanes(layout: &PanelLayout, words: &mut [Word], depth: usize) {
    for column in words.chunks_exact_mut(layout.column_height) {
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

/// The dead edges that pass through a panel.
#[derive(Clone, Default)]
pub(super) struct DeadEdges {
    /// Columns just beyond an edge, each as a word and the bits of it that may live.
    columns: Vec<(usize, u64)>,
    /// Rows just beyond an edge, each with its lane.
    rows: Vec<(usize, usize)>,
}

impl DeadEdges {
    /// For each panel, band by band. A halo of one cell needs none, as it is filled again for each generation.
    pub fn of_panels(layout: &PanelLayout, joins: &EdgeJoins) -> Vec<Self> {
        let mut panels = vec![Self::default(); layout.bands * layout.strips];
        if !joins.across && layout.halo > 1 {
            for place in [-1, layout.width as i64].into_iter().flat_map(|x| layout.copies_of_column(x)) {
                let strip = panels.iter_mut().skip(place.strip).step_by(layout.strips);
                strip.for_each(|dead| dead.columns.push((place.column, !(1 << place.bit))));
            }
        }
        if !joins.down && layout.halo > 1 {
            for place in [-1, layout.height as i64].into_iter().flat_map(|y| layout.copies_of_row(y)) {
                let band = &mut panels[place.band * layout.strips..][..layout.strips];
                band.iter_mut().for_each(|dead| dead.rows.push((place.row, place.lane)));
            }
        }
        panels
    }

    /// Keeps the cells just beyond a dead edge dead. What happens farther out cannot cross them.
    fn clear(&self, layout: &PanelLayout, words: &mut [Word], rows: Range<usize>) {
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
