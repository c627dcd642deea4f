//! Bit planes cut into panels that fit the cache.
//!
//! `layout` explains how a board is cut, and is the place to start. A step has two parts: `halo_copies` fills every
//! panel's halo, and `wave` then advances each panel by itself, on any thread. This file repeats those steps, and moves
//! cells in and out.

mod halo_copies;
pub(super) mod layout;
mod wave;

use std::ops::Range;
use std::sync::Arc;

use self::halo_copies::HaloCopies;
use self::layout::{PanelLayout, RowPlace};
use self::wave::{DeadEdges, PanelBuffer, Worker};
use super::bits::{BitPlanes, ROWS_AT_ONCE};
use super::joins::EdgeJoins;
use crate::base::geometry::Rect;
use crate::base::{Reservation, Result};
use crate::engine::Job;
use crate::engine::dice::Dice;
use crate::engine::parallel::parallel_for;
use crate::kernel::{Arena, CellOrder, Kernel, LANES, LONGEST_STRIDE, Word, stride_rows, unstride_rows};

/// About how many words are computed in one batch of generations.
const WORDS_PER_BATCH: usize = 1 << 18;

pub(super) struct Panels {
    kernel: Arc<Kernel>,
    layout: PanelLayout,
    halo_copies: Arc<HaloCopies>,
    /// A buffer for each panel, and a spare one for each thread.
    words: Arena<Word>,
    /// The number of the buffer that each panel has now, band by band, and then that of each thread's spare one. A step
    /// of odd length leaves a panel's cells in the spare buffer, and the two then change owners.
    buffers: Vec<usize>,
    dead_edges: Vec<DeadEdges>,
    /// Each thread's working space for the kernel.
    sides: Vec<Vec<Word>>,
    dice: Option<Dice>,
    memory: Reservation,
}

impl Panels {
    pub fn new(job: &Job, kernel: Arc<Kernel>, joins: &EdgeJoins) -> Result<Self> {
        let layout = PanelLayout::new(job, kernel.bits().planes(), joins);
        let buffers = layout.bands * layout.strips + layout.threads;
        Ok(Self {
            memory: job.budget().reserve(layout.bytes())?,
            kernel,
            layout,
            halo_copies: Arc::new(HaloCopies::new(&layout, joins)),
            words: Arena::new(buffers * layout.panel_words())?,
            buffers: (0..buffers).collect(),
            dead_edges: DeadEdges::of_panels(&layout, joins),
            sides: vec![Vec::new(); layout.threads],
            dice: job.chance.map(Dice::new),
        })
    }

    /// Where a plane of a panel starts among all the words.
    fn start(&self, band: usize, strip: usize, plane: usize) -> usize {
        self.buffers[self.layout.panel(band, strip)] * self.layout.panel_words() + self.layout.index(plane, 0, 0)
    }

    /// The words of a panel's column, by their rows and without the halo's. Each has a bit for every cell that is not 0,
    /// and nothing in the lanes whose row lies beyond the board.
    #[inline(always)]
    fn own_words(&self, band: usize, strip: usize, column: usize) -> impl Fn(usize) -> Word {
        let layout = &self.layout;
        let words = &self.words[self.start(band, strip, 0) + layout.index(0, column, layout.halo)..];
        let rows_left: [i64; LANES] =
            std::array::from_fn(|lane| layout.height as i64 - layout.y_at(RowPlace { band, lane, row: layout.halo }));
        #[inline(always)]
        move |row| {
            let Word(mut cells) = words[row];
            for plane in 1..layout.planes {
                let Word(more) = words[layout.index(plane, 0, row)];
                (0..LANES).for_each(|lane| cells[lane] |= more[lane]);
            }
            (0..LANES).for_each(|lane| cells[lane] &= u64::from((row as i64) < rows_left[lane]) * u64::MAX);
            Word(cells)
        }
    }

    /// Counts the cells that are not 0, leaving out those that are not 0 in `other` too, which must have the same layout.
    #[inline(always)]
    fn count_without(&self, other: Option<&Self>) -> u64 {
        let layout = &self.layout;
        let mut counts = [0; LANES];
        for panel in 0..layout.bands * layout.strips {
            let (band, strip) = (panel / layout.strips, panel % layout.strips);
            for column in 0..layout.columns {
                let own = layout.own_bits(strip, column);
                let words = self.own_words(band, strip, column);
                let others = other.map(|other| other.own_words(band, strip, column));
                for row in 0..layout.lane_height {
                    let Word(cells) = words(row);
                    let Word(left_out) = if let Some(others) = &others { others(row) } else { Word::default() };
                    for lane in 0..LANES {
                        counts[lane] += u64::from((cells[lane] & !left_out[lane] & own).count_ones());
                    }
                }
            }
        }
        counts.iter().sum()
    }

    /// The bits in which a strip's column has any cell that is not 0.
    fn live_bits(&self, strip: usize, column: usize) -> u64 {
        let mut all = [0; LANES];
        for band in 0..self.layout.bands {
            for Word(cells) in (0..self.layout.lane_height).map(self.own_words(band, strip, column)) {
                (0..LANES).for_each(|lane| all[lane] |= cells[lane]);
            }
        }
        all.iter().fold(0, |all, cells| all | cells)
    }

    /// For one row of each lane of a band, a number that is 0 only if all cells of that row are.
    fn live_lanes(&self, band: usize, row: usize) -> [u64; LANES] {
        let layout = &self.layout;
        let mut all = [0; LANES];
        for (strip, column) in (0..layout.strips).flat_map(|strip| (0..layout.columns).map(move |n| (strip, n))) {
            let own = layout.own_bits(strip, column);
            for plane in 0..layout.planes {
                let Word(cells) = self.words[self.start(band, strip, plane) + layout.index(0, column, row)];
                (0..LANES).for_each(|lane| all[lane] |= cells[lane] & own);
            }
        }
        all
    }
}

impl BitPlanes for Panels {
    fn advance(&mut self, generations: u64) {
        let layout = &self.layout;
        let kernel = self.kernel.bits();
        let mut words: Vec<_> = self.words.chunks_exact_mut(layout.panel_words()).collect();
        let mut buffers =
            self.buffers.iter().map(|&number| PanelBuffer { number, words: std::mem::take(&mut words[number]) });
        let mut panels: Vec<_> = buffers.by_ref().take(self.dead_edges.len()).collect();
        let mut workers: Vec<_> = buffers.zip(&mut self.sides).map(|(spare, sides)| Worker { spare, sides }).collect();
        let mut left = generations;
        while left > 0 {
            let step = left.min(layout.halo as u64) as usize;
            self.halo_copies.fill(layout, kernel, step, &mut panels, &mut workers);
            parallel_for(&mut workers, panels.iter_mut().enumerate(), |worker, (number, panel)| {
                worker.advance(layout, kernel, panel, &self.dead_edges[number], step);
                if let Some(dice) = &self.dice {
                    worker.apply_chance(layout, kernel.isa, dice, number, panel.words);
                }
            });
            self.dice.iter_mut().for_each(Dice::pass_generation);
            left -= step as u64;
        }
        let buffers = panels.iter().chain(workers.iter().map(|worker| &worker.spare));
        for (number, buffer) in self.buffers.iter_mut().zip(buffers) {
            *number = buffer.number;
        }
    }

    fn dice(&mut self) -> Option<&mut Dice> {
        self.dice.as_mut()
    }

    fn batch(&self) -> u64 {
        let words_per_step = self.layout.halo * self.words.len();
        (self.layout.halo * WORDS_PER_BATCH.div_ceil(words_per_step)) as u64
    }

    fn threads(&self) -> usize {
        self.layout.threads
    }

    /// The cells are put into the panels' order eight rows at a time, with one row in each lane of `words`.
    fn write(&mut self, plane: usize, top: usize, packed: &[u64]) {
        let (layout, stride) = (self.layout, self.layout.width.div_ceil(64));
        let words = &mut [Word::default(); LONGEST_STRIDE][..layout.columns];
        for (rows, first) in packed.chunks(LANES * stride).zip((top..).step_by(LANES)) {
            let places = layout.row_places(first);
            for strip in 0..layout.strips {
                words.fill(Word::default());
                for (n, row) in rows.chunks_exact(stride).enumerate() {
                    words.iter_mut().zip(&row[layout.own_words(strip)]).for_each(|(word, &cells)| word.0[n] = cells);
                }
                if layout.order == CellOrder::Strided {
                    stride_rows(self.kernel.isa(), words);
                }
                for (n, place) in places.iter().enumerate().take(rows.len() / stride) {
                    let start = self.start(place.band, strip, plane) + place.row;
                    let targets = self.words[start..].iter_mut().step_by(layout.column_height);
                    words.iter().zip(targets).for_each(|(word, target)| target.0[place.lane] = word.0[n]);
                }
            }
        }
    }

    fn read(&self, plane: usize, top: usize, wanted: Range<usize>, packed: &mut [u64]) {
        let layout = &self.layout;
        let stride = wanted.len();
        let words = &mut [Word::default(); LONGEST_STRIDE][..layout.columns];
        for (rows, first) in packed.chunks_mut(LANES * stride).zip((top..).step_by(LANES)) {
            let places = layout.row_places(first);
            for strip in 64 * wanted.start / layout.strip_width..=64 * (wanted.end - 1) / layout.strip_width {
                for (n, place) in places.iter().enumerate().take(rows.len() / stride) {
                    let start = self.start(place.band, strip, plane) + place.row;
                    let sources = self.words[start..].iter().step_by(layout.column_height);
                    words.iter_mut().zip(sources).for_each(|(word, source)| word.0[n] = source.0[place.lane]);
                }
                if layout.order == CellOrder::Strided {
                    unstride_rows(self.kernel.isa(), words);
                }
                let own = layout.own_words(strip);
                let (start, end) = (own.start.max(wanted.start), own.end.min(wanted.end));
                for (n, row) in rows.chunks_exact_mut(stride).enumerate() {
                    let targets = &mut row[start - wanted.start..end - wanted.start];
                    targets.iter_mut().zip(&words[start - own.start..]).for_each(|(cells, word)| *cells = word.0[n]);
                }
            }
        }
    }

    /// The same rows of all lanes follow each other, so that their cache lines are fetched once.
    fn groups(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        let PanelLayout { lane_height, .. } = self.layout;
        let band_height = LANES * lane_height;
        let mut groups = Vec::new();
        for band in rows.start / band_height..rows.end.div_ceil(band_height) {
            for row in (0..lane_height).step_by(ROWS_AT_ONCE) {
                let firsts = (0..LANES).map(|lane| band * band_height + lane * lane_height);
                let end = lane_height.min(row + ROWS_AT_ONCE);
                let all = firsts.map(|first| rows.start.max(first + row)..rows.end.min(first + end));
                groups.extend(all.filter(|group| !group.is_empty()));
            }
        }
        groups
    }

    fn population(&self) -> u64 {
        self.kernel.isa().vectorized(
            #[inline(always)]
            || self.count_without(None),
        )
    }

    fn duplicate(&self) -> Option<Self> {
        let memory = self.memory.budget().reserve(self.layout.bytes()).ok()?;
        let mut words = Arena::new(self.words.len()).ok()?;
        words.copy_from_slice(&self.words);
        Some(Self {
            kernel: self.kernel.clone(),
            layout: self.layout,
            halo_copies: self.halo_copies.clone(),
            words,
            buffers: self.buffers.clone(),
            dead_edges: self.dead_edges.clone(),
            sides: vec![Vec::new(); self.layout.threads],
            dice: self.dice,
            memory,
        })
    }

    fn births_since(&self, before: &Self) -> Option<u64> {
        (self.layout == before.layout).then(|| {
            self.kernel.isa().vectorized(
                #[inline(always)]
                || self.count_without(Some(before)),
            )
        })
    }

    /// Looks from each edge inward, so a busy board is hardly read. A column of words answers for 64 columns of cells,
    /// and a row of words for eight rows, so those answers are kept.
    fn bounds(&self) -> Option<Rect> {
        let layout = &self.layout;
        let mut columns = vec![None; layout.strips * layout.columns];
        let mut rows = vec![None; layout.rows()];
        let mut has_column = |&x: &usize| {
            let place = layout.column_place(x);
            let bits = &mut columns[place.strip * layout.columns + place.column];
            *bits.get_or_insert_with(|| self.live_bits(place.strip, place.column)) >> place.bit & 1 == 1
        };
        let mut has_row = |&y: &usize| {
            let RowPlace { band, lane, row } = layout.row_place(y);
            rows[row].take_if(|(known_band, _)| *known_band != band);
            rows[row].get_or_insert_with(|| (band, self.live_lanes(band, row))).1[lane] != 0
        };
        Some(Rect {
            left: (0..layout.width).find(&mut has_column)? as i64,
            right: (0..layout.width).rfind(has_column)? as i64 + 1,
            top: (0..layout.height).find(&mut has_row)? as i64,
            bottom: (0..layout.height).rfind(has_row)? as i64 + 1,
        })
    }
}
