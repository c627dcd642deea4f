//! Advancing one panel by as many generations as its halo allows.
//!
//! Even a panel is too large for the first-level cache. So the generations pass down it as a *wave*: a few rows go
//! through all of them before the next rows start. A row needs the row below it from the generation before, so each
//! generation lags one row behind the last.
//!
//! ```text
//!                 rows 0 1 2 3 4 5 6 7 8 9 ...
//! generation 1         a a a a b b b b c c        a, b, c: the first three waves
//! generation 2         a a a b b b b c c c
//! generation 3         a a b b b b c c c c
//! ```

use std::ops::Range;

use super::layout::{PanelLayout, RowPlace};
use crate::engine::dense::joins::EdgeJoins;
use crate::engine::dice::Dice;
use crate::kernel::{BitKernel, Isa, LANES, Word, act_on_bits, draw_hits, prefetch_for_later, step_panel};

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
    /// Advances a panel whose outer halos are filled. The generations alternate between the panel's buffer and the
    /// spare one, and the panel keeps the buffer that has the last.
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
                    step_panel(kernel, now, next, layout.shape(), rows.clone(), self.sides);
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

    /// Lets chance act on the own cells of the panel with this number. It must just have advanced by one generation, so
    /// that the spare buffer still has the one before.
    pub fn apply_chance(&mut self, layout: &PanelLayout, isa: Isa, dice: &Dice, number: usize, next: &mut [Word]) {
        let PanelLayout { halo, lane_height, strips, planes, .. } = *layout;
        self.sides.resize(self.sides.len().max(2 * lane_height), Word::default());
        let (row_keys, hits) = self.sides[..2 * lane_height].split_at_mut(lane_height);
        let top = layout.y_at(RowPlace { band: number / strips, lane: 0, row: halo }) as usize;
        for draw in dice.draws() {
            for (Word(keys), row) in row_keys.iter_mut().zip(top..) {
                for (lane, key) in keys.iter_mut().enumerate() {
                    *key = draw.row_key(dice.rows.of(row + lane * lane_height));
                }
            }
            for (column, word) in layout.own_words(number % strips).enumerate() {
                draw_hits(isa, draw.threshold, row_keys, word, hits);
                for first in (0..planes).map(|plane| layout.index(plane, column, halo)) {
                    act_on_bits(isa, draw.event, hits, &self.spare.words[first..], &mut next[first..]);
                }
            }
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
    columns: Vec<DeadColumn>,
    rows: Vec<RowPlace>,
}

/// A column of cells just beyond a dead edge.
#[derive(Clone, Copy)]
struct DeadColumn {
    /// The column of words that it lies in.
    column: usize,
    /// All the other bits of those words.
    kept: u64,
}

impl DeadEdges {
    /// The dead edges of each panel, band by band. A halo of one cell needs none, as it is filled again for each
    /// generation.
    pub fn of_panels(layout: &PanelLayout, joins: &EdgeJoins) -> Vec<Self> {
        let mut panels = vec![Self::default(); layout.bands * layout.strips];
        if !joins.across && layout.halo > 1 {
            for place in [-1, layout.width as i64].into_iter().flat_map(|x| layout.copies_of_column(x)) {
                for dead in panels.iter_mut().skip(place.strip).step_by(layout.strips) {
                    dead.columns.push(DeadColumn { column: place.column, kept: !(1 << place.bit) });
                }
            }
        }
        if !joins.down && layout.halo > 1 {
            for place in [-1, layout.height as i64].into_iter().flat_map(|y| layout.copies_of_row(y)) {
                for dead in &mut panels[place.band * layout.strips..][..layout.strips] {
                    dead.rows.push(place);
                }
            }
        }
        panels
    }

    /// Kills the cells just beyond a dead edge. That is enough, because nothing that happens farther out can cross
    /// them.
    fn clear(&self, layout: &PanelLayout, words: &mut [Word], rows: Range<usize>) {
        for &DeadColumn { column, kept } in &self.columns {
            for word in &mut words[layout.index(0, column, 0)..][rows.clone()] {
                word.0 = word.0.map(|cells| cells & kept);
            }
        }
        for &RowPlace { row, lane, .. } in self.rows.iter().filter(|place| rows.contains(&place.row)) {
            (0..layout.columns).for_each(|column| words[layout.index(0, column, row)].0[lane] = 0);
        }
    }
}
