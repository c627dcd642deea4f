//! Bit planes of a board that is only a few cells wide or high.
//!
//! In panels, such a board's rows would leave most of a word empty, or its lanes would be mostly halo. So it is cut
//! along its length into 512 *patches*, one for each bit of a [`Word`], and a word has the same cell of every patch.
//! All the patches then advance together, as one small board whose cells are whole words.
//!
//! That small board has a *ring* of words around it, which is filled for each generation. What lies before a patch is
//! the end of the patch one bit lower, so the ring is mostly the opposite edge, shifted by a bit.

use std::ops::Range;
use std::sync::Arc;

use super::bits::BitPlanes;
use super::joins::{EdgeJoins, Join};
use crate::base::geometry::{Point, Rect};
use crate::base::{Reservation, Result};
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

pub(super) struct Narrow {
    kernel: Arc<Kernel>,
    patches: Patches,
    /// Whether the long edges are joined.
    is_joined: bool,
    /// The points beyond the short edges, which are few enough to fill one by one.
    ends: Vec<Join>,
    now: Arena<Word>,
    next: Arena<Word>,
    sides: Vec<Word>,
    _memory: Reservation,
}

impl Narrow {
    /// Whether a board is narrow and long enough, and its long edges are dead or joined straight. Chance rules this
    /// layout out, since random numbers come for 64 neighbouring cells at a time, and those lie in 64 words here.
    pub fn suits(job: &Job, joins: &EdgeJoins) -> bool {
        let patches = Patches::new(job.board.area());
        let is_at_end = |point: &Point| !(0..patches.length as i64).contains(&patches.orient(point.x, point.y).1);
        let is_narrow = patches.breadth as i64 <= WIDEST && patches.length as i64 >= SHORTEST;
        is_narrow && job.chance.is_none() && joins.exceptions.iter().all(|join| is_at_end(&join.point))
    }

    pub fn bytes(area: Rect, planes: usize) -> f64 {
        let PanelShape { columns, height, .. } = Patches::new(area).shape;
        (2 * planes * size_of::<Word>()) as f64 * columns as f64 * height as f64
    }

    pub fn new(job: &Job, kernel: Arc<Kernel>, joins: &EdgeJoins) -> Result<Self> {
        let (area, planes) = (job.board.area(), kernel.bits().planes());
        let patches = Patches::new(area);
        let ends = (-1..=patches.breadth as i64).flat_map(|across| [(across, -1), (across, patches.length as i64)]);
        let ends = ends.map(|(across, along)| patches.orient(across, along)).map(|(x, y)| Point::new(x, y));
        Ok(Self {
            _memory: job.budget().reserve(Self::bytes(area, planes))?,
            is_joined: patches.orient(joins.across, joins.down).0,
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
        for across in 1..=breadth {
            let Word(first) = words[patches.index(across, 1)];
            let Word(last) = words[patches.index(across, patch_length)];
            let earlier = |lane: usize| last[lane] << 1 | last[lane.saturating_sub(1)] >> 63;
            let later = |lane: usize| first[lane] >> 1 | first[(lane + 1) % LANES] << 63;
            words[patches.index(across, 0)] = Word(std::array::from_fn(earlier));
            words[patches.index(across, patch_length + 1)] = Word(std::array::from_fn(later));
        }
        if self.is_joined {
            for along in 0..patch_length + 2 {
                words[patches.index(0, along)] = words[patches.index(breadth, along)];
                words[patches.index(breadth + 1, along)] = words[patches.index(1, along)];
            }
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
