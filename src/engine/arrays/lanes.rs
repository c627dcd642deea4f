//! Small boards that share the lanes of a vector.
//!
//! Each board has a ring of halo cells around it, and lies in one lane of a panel. Narrow boards also lie side
//! by side in their lane. Here are 16 boards of 30 columns:
//!
//! ```text
//!           bit 0                 32                    63
//! lane 0     | h | board 0 | h |   | h | board 8  | h |
//! lane 1     | h | board 1 | h |   | h | board 9  | h |
//! ...
//! lane 7     | h | board 7 | h |   | h | board 15 | h |
//! ```
//!
//! All boards have their halo cells in the same places, so one [`BitCopy`] between two words fills them for all.

use std::sync::Arc;

use super::store::BoardStore;
use crate::base::geometry::{Point, Rect};
use crate::base::{Count, Interrupt, Reservation, Result};
use crate::board::Board;
use crate::engine::Job;
use crate::kernel::{BitCopy, CellOrder, Kernel, LANES, PanelShape, Planes, Word, step_panel};
use crate::rule::State;

/// The shape of a panel of boards.
#[derive(Clone, Copy)]
pub(super) struct LaneLayout {
    width: usize,
    height: usize,
    planes: usize,
    /// The words across a board and its halo.
    columns: usize,
    /// The boards that lie side by side in a lane.
    abreast: usize,
}

impl LaneLayout {
    pub fn new(area: Rect, planes: usize) -> Self {
        let (width, height) = (area.width() as usize, area.height() as usize);
        Self { width, height, planes, columns: (width + 2).div_ceil(64), abreast: (64 / (width + 2)).max(1) }
    }

    /// The words of one generation.
    pub fn words(&self) -> usize {
        (self.planes * self.columns).saturating_mul(self.height + 2)
    }

    /// Where a word lies. Row 0 is the upper halo.
    #[inline(always)]
    fn index(&self, plane: usize, column: usize, row: usize) -> usize {
        (plane * self.columns + column) * (self.height + 2) + row
    }

    /// Visits the places of `cells` cells in one plane, in reading order. They are whole rows from `top` on, where rows
    /// are numbered through all the boards.
    #[inline(always)]
    fn for_each_segment(&self, plane: usize, top: usize, cells: usize, mut visit: impl FnMut(Segment)) {
        let Self { width, height, columns, .. } = *self;
        let mut board = top / height;
        let mut y = top % height;
        let mut rows_left = cells / width;
        while rows_left > 0 {
            let lane = board % LANES;
            let rows = rows_left.min(height - y);
            let words = self.index(plane, 0, 1 + y)..self.index(plane, 0, 1 + y + rows);
            if columns == 1 {
                let bit = 1 + board / LANES * (width + 2);
                for word in words {
                    visit(Segment { word, lane, bit, count: width });
                }
            } else {
                for first in words {
                    visit(Segment { word: first, lane, bit: 1, count: width.min(63) });
                    for column in 1..(width + 1).div_ceil(64) {
                        visit(Segment {
                            word: first + column * (height + 2),
                            lane,
                            bit: 0,
                            count: 64.min(width + 1 - 64 * column),
                        });
                    }
                }
            }
            board += 1;
            y = 0;
            rows_left -= rows;
        }
    }
}

/// As much of a row as lies in one word.
struct Segment {
    word: usize,
    lane: usize,
    bit: usize,
    count: usize,
}

/// Halo cells that lie in one word and come from one word, or are dead.
pub(super) struct HaloCopy {
    to: usize,
    from: Option<usize>,
    bits: BitCopy,
}

/// The copies that fill the halos of all boards in one plane.
pub(super) fn halo_copies(layout: &LaneLayout, board: &dyn Board) -> Arc<[HaloCopy]> {
    let area = board.area();
    // A bit for where each of the boards that lie abreast starts.
    let first_bits: u64 = (0..layout.abreast).map(|n| 1 << (n * (layout.width + 2))).sum();
    let place = |point: Point| {
        let Point { x, y } = point - area.grown(1).corner();
        (layout.index(0, x as usize / 64, y as usize), x as usize % 64)
    };
    let mut copies: Vec<HaloCopy> = Vec::with_capacity(2 * layout.height + 6);
    for point in area.ring(1) {
        let (to, bit) = place(point);
        let (from, from_bit) = board.cell_at(point).map(place).unzip();
        let bits = BitCopy::new(from_bit, bit).repeated(first_bits);
        if !copies.last_mut().is_some_and(|last| (last.to, last.from) == (to, from) && last.bits.absorb(bits)) {
            copies.push(HaloCopy { to, from, bits });
        }
    }
    copies.into()
}

pub(super) struct Lanes {
    kernel: Arc<Kernel>,
    layout: LaneLayout,
    halo_copies: Arc<[HaloCopy]>,
    now: Vec<Word>,
    next: Vec<Word>,
    sides: Vec<Word>,
    /// The cells on their way in or out.
    planes: Planes,
    interrupt: Interrupt,
    _memory: Reservation,
}

impl Lanes {
    pub fn new(job: &Job, kernel: Arc<Kernel>, layout: LaneLayout, halo_copies: Arc<[HaloCopy]>) -> Result<Self> {
        // There are two generations, and the kernel's two columns of working space.
        let words = 2 * layout.words() + 2 * (layout.height + 2);
        Ok(Self {
            _memory: job.budget().reserve((words * size_of::<Word>()) as f64)?,
            kernel,
            layout,
            halo_copies,
            now: vec![Word::default(); layout.words()],
            next: vec![Word::default(); layout.words()],
            sides: Vec::new(),
            planes: Planes::default(),
            interrupt: job.resources.interrupt().clone(),
        })
    }

    fn fill_halos(&mut self) {
        for &plane in self.kernel.bits().planes_seen() {
            let copies = &self.halo_copies[..];
            let words = &mut self.now[self.layout.index(plane, 0, 0)..];
            self.kernel.isa().vectorized(
                #[inline(always)]
                || {
                    for &HaloCopy { to, from, bits } in copies {
                        let source = from.map_or(Word::default(), |from| words[from]);
                        bits.apply(source, &mut words[to]);
                    }
                },
            );
        }
    }
}

impl BoardStore for Lanes {
    fn capacity(&self) -> usize {
        LANES * self.layout.abreast
    }

    fn write_rows(&mut self, top: usize, states: &[State]) {
        self.planes.pack(self.kernel.bits(), states);
        let layout = self.layout;
        let planes = &self.planes;
        let words = &mut self.now[..];
        self.kernel.isa().vectorized(
            #[inline(always)]
            || {
                for plane in 0..layout.planes {
                    let mut reader = planes.reader(plane);
                    layout.for_each_segment(
                        plane,
                        top,
                        states.len(),
                        #[inline(always)]
                        |Segment { word, lane, bit, count }| {
                            let cells = &mut words[word].0[lane];
                            *cells = *cells & !(u64::MAX >> (64 - count) << bit) | reader.take(count) << bit;
                        },
                    );
                }
            },
        );
    }

    fn advance(&mut self, generations: &Count) -> Result<()> {
        let LaneLayout { columns, height, .. } = self.layout;
        let shape = PanelShape { columns, height: height + 2, order: CellOrder::Packed };
        for _ in 0..generations.at_most(u64::MAX) {
            if self.interrupt.is_raised() {
                break;
            }
            self.fill_halos();
            step_panel(self.kernel.bits(), &self.now, &mut self.next, shape, 1..height + 1, &mut self.sides);
            std::mem::swap(&mut self.now, &mut self.next);
        }
        Ok(())
    }

    fn read_rows(&mut self, top: usize, states: &mut [State]) {
        self.planes.clear(self.kernel.bits(), states.len());
        let layout = self.layout;
        let planes = &mut self.planes;
        let words = &self.now[..];
        self.kernel.isa().vectorized(
            #[inline(always)]
            || {
                for plane in 0..layout.planes {
                    let mut writer = planes.writer(plane);
                    layout.for_each_segment(
                        plane,
                        top,
                        states.len(),
                        #[inline(always)]
                        |Segment { word, lane, bit, count }| {
                            writer.push(count, words[word].0[lane] >> bit);
                        },
                    );
                }
            },
        );
        self.planes.unpack(self.kernel.bits(), states);
    }
}
