//! Bit planes of a board that is only a few cells wide or high.
//!
//! In panels, such a board's rows would leave most of a word empty, or its lanes would be mostly halo. So it is cut
//! along its length into 512 *patches*, one for each bit of a [`Word`], and a word has the same cell of every patch.
//! All the patches then advance together, as one small board whose cells are whole words.
//!
//! That small board has a *ring* of words around it, which is filled for each generation. What lies before a patch is
//! the end of the patch one bit lower, so the ring is mostly the opposite edge, shifted by a bit. Along the long edges,
//! a join that is shifted or twisted leads from each patch to the next of other patches, or to the one before. There too
//! the ring is made of whole words, which are shifted or reversed.

use std::ops::Range;
use std::sync::Arc;

use super::bits::BitPlanes;
use super::joins::{EdgeJoins, Join};
use crate::base::geometry::{Point, Rect};
use crate::base::{Reservation, Result};
use crate::board::Board;
use crate::engine::Job;
use crate::kernel::{Arena, CellOrder, Kernel, LANES, PanelShape, Word, get_bit, set_bit, step_panel};

const PATCHES: usize = 64 * LANES;
/// The greatest short side. On a wider board panels are as fast, and can be shared among threads.
const WIDEST: i64 = 32;
/// The least long side. Shorter patches would be mostly ring.
const SHORTEST: i64 = 4 * PATCHES as i64;
/// The kernel is given at most this many rows at a time, because its working space grows with them.
const ROWS_PER_CALL: usize = 256;
/// About how many words are computed in one batch of generations.
const WORDS_PER_BATCH: u64 = 1 << 17;

#[derive(Clone, Copy)]
struct Patches {
    is_tall: bool,
    /// The board's short and long side.
    breadth: usize,
    length: usize,
    /// The cells along a patch. The last patches may reach beyond the board.
    patch_length: usize,
    shape: PanelShape,
}

impl Patches {
    fn new(area: Rect) -> Self {
        let (width, height) = (area.width() as usize, area.height() as usize);
        let is_tall = height > width;
        let breadth = width.min(height);
        let length = width.max(height);
        let patch_length = length.div_ceil(PATCHES);
        let (columns, height) = if is_tall { (breadth, patch_length) } else { (patch_length, breadth) };
        let shape = PanelShape { columns: columns + 2, height: height + 2, order: CellOrder::Sliced };
        Self { is_tall, breadth, length, patch_length, shape }
    }

    fn plane_words(&self) -> usize {
        self.shape.columns * self.shape.height
    }

    /// Turns x and y into the places across and along the board, and back.
    fn orient<T>(&self, a: T, b: T) -> (T, T) {
        if self.is_tall { (a, b) } else { (b, a) }
    }

    /// Where a word lies in its plane. The ring is at 0 in both directions, so the cells start at 1.
    fn index(&self, across: usize, along: usize) -> usize {
        let (column, row) = self.orient(across, along);
        column * self.shape.height + row
    }

    /// The bit of a cell in its plane, or of a point next to the board.
    fn place(&self, point: Point) -> usize {
        let (across, along) = self.orient(point.x + 1, point.y + 1);
        let patch = (along as usize).saturating_sub(1).min(self.length - 1) / self.patch_length;
        self.index(across as usize, along as usize - patch * self.patch_length) * PATCHES + patch
    }
}

/// Some bits of a word of the ring, which stand for neighbouring bits of one word of the board.
struct SeamCopy {
    to: usize,
    from: usize,
    /// Whether the source's bits are reversed first, and by how many places they are then moved up.
    is_reversed: bool,
    shift: i64,
    /// The bits that are copied.
    patches: Range<usize>,
}

impl SeamCopy {
    /// The copies for both long edges of a board. There are at most three for each word, unless the board's joins are
    /// irregular.
    fn all(patches: &Patches, board: &dyn Board) -> Vec<Self> {
        let corner = board.area().corner();
        let mut copies: Vec<Self> = Vec::new();
        for across in [-1, patches.breadth as i64] {
            for first in 0..patches.patch_length {
                for along in (first..patches.length).step_by(patches.patch_length) {
                    let (x, y) = patches.orient(across, along as i64);
                    let Join { point, cell: Some(cell) } = Join::at(board, corner, Point::new(x, y)) else { continue };
                    let [to, from] = [point, cell].map(|point| patches.place(point));
                    let [forwards, reversed] = [false, true].map(|is_reversed| Self::of_bit(to, from, is_reversed));
                    if !copies.last_mut().is_some_and(|last| last.absorb(&forwards) || last.absorb(&reversed)) {
                        copies.push(forwards);
                    }
                }
                // What the patches beyond the board get does not matter, and a whole word is far quicker to copy.
                let on_board = (patches.length - first).div_ceil(patches.patch_length);
                if let Some(last) = copies.last_mut().filter(|last| last.patches.end == on_board) {
                    last.patches.end = PATCHES;
                }
            }
        }
        copies
    }

    fn of_bit(to: usize, from: usize, is_reversed: bool) -> Self {
        let patch = to % PATCHES;
        let source = if is_reversed { PATCHES - 1 - from % PATCHES } else { from % PATCHES };
        let shift = patch as i64 - source as i64;
        Self { to: to / PATCHES, from: from / PATCHES, is_reversed, shift, patches: patch..patch + 1 }
    }

    /// Takes over the copy of a single bit, if that is the next one. A copy of one bit may still turn out to be reversed.
    fn absorb(&mut self, next: &Self) -> bool {
        let mut shift = self.shift;
        if self.patches.len() == 1 && next.is_reversed {
            let patch = self.patches.start as i64;
            shift = patch - (PATCHES as i64 - 1 - (patch - shift));
        } else if next.is_reversed != self.is_reversed {
            return false;
        }
        let follows =
            (self.to, self.from, shift, self.patches.end) == (next.to, next.from, next.shift, next.patches.start);
        if follows {
            *self = Self { patches: self.patches.start..next.patches.end, ..*next };
        }
        follows
    }

    #[inline(always)]
    fn apply(&self, words: &mut [Word]) {
        let Word(mut lanes) = words[self.from];
        if self.patches.len() == PATCHES && !self.is_reversed {
            words[self.to] = Word(lanes);
            return;
        }
        if self.is_reversed {
            lanes = std::array::from_fn(|lane| lanes[LANES - 1 - lane].reverse_bits());
        }
        // The bits are rotated, which is as good as a shift, since only those that stay within the word are copied.
        let shift = self.shift.rem_euclid(PATCHES as i64) as usize;
        let below = |patch: usize, lane: usize| !u64::MAX.unbounded_shl(patch.saturating_sub(64 * lane) as u32);
        for (lane, target) in words[self.to].0.iter_mut().enumerate() {
            let [high, low] = [LANES, LANES - 1].map(|turn| lanes[(lane + turn - shift / 64) % LANES]);
            let bits = high << (shift % 64) | low >> 1 >> (63 - shift % 64);
            let mask = below(self.patches.end, lane) & !below(self.patches.start, lane);
            *target = *target & !mask | bits & mask;
        }
    }
}

pub(super) struct Narrow {
    kernel: Arc<Kernel>,
    patches: Patches,
    /// What fills the ring along the long edges.
    seams: Vec<SeamCopy>,
    /// The points beyond the short edges, which are few enough to fill one by one.
    ends: Vec<Join>,
    now: Arena<Word>,
    next: Arena<Word>,
    sides: Vec<Word>,
    _memory: Reservation,
}

impl Narrow {
    /// Whether a board is narrow and long enough, and its long edges are regular, as on every built-in board. Chance rules this
    /// layout out, since random numbers come for 64 neighbouring cells at a time, and those lie in 64 words here.
    pub fn suits(job: &Job, joins: &EdgeJoins) -> bool {
        let patches = Patches::new(job.board.area());
        let is_at_end = |point: &Point| !(0..patches.length as i64).contains(&patches.orient(point.x, point.y).1);
        let is_narrow = patches.breadth as i64 <= WIDEST && patches.length as i64 >= SHORTEST;
        let is_regular = job.board.topology().is_some() || joins.exceptions.iter().all(|join| is_at_end(&join.point));
        is_narrow && job.chance.is_none() && is_regular
    }

    pub fn bytes(area: Rect, planes: usize) -> f64 {
        let PanelShape { columns, height, .. } = Patches::new(area).shape;
        (2 * planes * size_of::<Word>()) as f64 * columns as f64 * height as f64
    }

    pub fn new(job: &Job, kernel: Arc<Kernel>) -> Result<Self> {
        let (area, planes) = (job.board.area(), kernel.bits().planes());
        let patches = Patches::new(area);
        let ends = (-1..=patches.breadth as i64).flat_map(|across| [(across, -1), (across, patches.length as i64)]);
        let ends = ends.map(|(across, along)| patches.orient(across, along)).map(|(x, y)| Point::new(x, y));
        Ok(Self {
            _memory: job.budget().reserve(Self::bytes(area, planes))?,
            seams: SeamCopy::all(&patches, &*job.board),
            ends: ends.map(|point| Join::at(&*job.board, area.corner(), point)).collect(),
            now: Arena::new(planes * patches.plane_words())?,
            next: Arena::new(planes * patches.plane_words())?,
            sides: Vec::new(),
            kernel,
            patches,
        })
    }

    fn plane(&self, plane: usize) -> &[Word] {
        &self.now[plane * self.patches.plane_words()..]
    }

    fn fill_ring(&mut self, plane: usize) {
        let patches = &self.patches;
        let words = &mut self.now[plane * self.patches.plane_words()..];
        let Patches { breadth, patch_length, .. } = *patches;
        self.kernel.isa().vectorized(
            #[inline(always)]
            || {
                for copy in &self.seams {
                    copy.apply(words);
                }
            },
        );
        for across in 0..breadth + 2 {
            let Word(first) = words[patches.index(across, 1)];
            let Word(last) = words[patches.index(across, patch_length)];
            let earlier = |lane: usize| last[lane] << 1 | last[lane.saturating_sub(1)] >> 63;
            let later = |lane: usize| first[lane] >> 1 | first[(lane + 1) % LANES] << 63;
            words[patches.index(across, 0)] = Word(std::array::from_fn(earlier));
            words[patches.index(across, patch_length + 1)] = Word(std::array::from_fn(later));
        }
        for &Join { point, cell } in &self.ends {
            set_bit(words, patches.place(point), cell.map_or(0, |cell| get_bit(words, patches.place(cell))));
        }
    }

    /// Visits each place across and along a patch, with a word that has a bit for each patch whose cell there is not 0.
    /// Cells that lie beyond the board's end are left out.
    fn own_words(&self, mut visit: impl FnMut(usize, usize, Word)) {
        let Patches { breadth, length, patch_length, .. } = self.patches;
        for along in 0..patch_length {
            let count = (length - along).div_ceil(patch_length);
            let mask = |lane: usize| !u64::MAX.unbounded_shl(count.saturating_sub(64 * lane) as u32);
            for across in 0..breadth {
                let planes =
                    self.now[self.patches.index(across + 1, along + 1)..].iter().step_by(self.patches.plane_words());
                let lane = |lane: usize| planes.clone().fold(0, |all, word| all | word.0[lane]) & mask(lane);
                visit(across, along, Word(std::array::from_fn(lane)));
            }
        }
    }
}

impl BitPlanes for Narrow {
    fn advance(&mut self, generations: u64) {
        let shape = self.patches.shape;
        for _ in 0..generations {
            for &plane in self.kernel.bits().planes_seen() {
                self.fill_ring(plane);
            }
            for top in (1..shape.height - 1).step_by(ROWS_PER_CALL) {
                let rows = top..(shape.height - 1).min(top + ROWS_PER_CALL);
                step_panel(self.kernel.bits(), &self.now, &mut self.next, shape, rows, &mut self.sides);
            }
            std::mem::swap(&mut self.now, &mut self.next);
        }
    }

    fn batch(&self) -> u64 {
        WORDS_PER_BATCH.div_ceil(self.now.len() as u64)
    }

    fn write(&mut self, plane: usize, top: usize, packed: &[u64]) {
        let patches = &self.patches;
        let words = &mut self.now[plane * self.patches.plane_words()..];
        let (width, _) = patches.orient(patches.breadth, patches.length);
        for (y, row) in (top as i64..).zip(packed.chunks_exact(width.div_ceil(64))) {
            (0..width)
                .for_each(|x| set_bit(words, patches.place(Point::new(x as i64, y)), row[x / 64] >> (x % 64) & 1));
        }
    }

    fn read(&self, plane: usize, top: usize, wanted: Range<usize>, packed: &mut [u64]) {
        let patches = &self.patches;
        let words = self.plane(plane);
        let (width, _) = patches.orient(patches.breadth, patches.length);
        for (y, row) in (top as i64..).zip(packed.chunks_exact_mut(wanted.len())) {
            for (cells, word) in row.iter_mut().zip(wanted.clone()) {
                let cell = |x: usize| get_bit(words, patches.place(Point::new(x as i64, y)));
                *cells = (64 * word..width.min(64 * word + 64)).rfold(0, |cells, x| cells << 1 | cell(x));
            }
        }
    }

    fn population(&self) -> u64 {
        let mut count = 0;
        self.own_words(|_, _, Word(lanes)| {
            count += lanes.iter().map(|cells| u64::from(cells.count_ones())).sum::<u64>()
        });
        count
    }

    fn bounds(&self) -> Option<Rect> {
        let mut live: Option<Rect> = None;
        self.own_words(|across, along, Word(lanes)| {
            let patch = |lane: usize, bit: u32| 64 * lane + bit as usize;
            let first =
                lanes.iter().position(|&cells| cells != 0).map(|lane| patch(lane, lanes[lane].trailing_zeros()));
            let last = lanes.iter().rposition(|&cells| cells != 0).map(|lane| patch(lane, lanes[lane].ilog2()));
            for patch in first.into_iter().chain(last) {
                let (x, y) = self.patches.orient(across, patch * self.patches.patch_length + along);
                let cell = Rect::new(Point::new(x as i64, y as i64), 1, 1);
                live = Some(live.map_or(cell, |live| live.union(&cell)));
            }
        });
        live
    }
}
