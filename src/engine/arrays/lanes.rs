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
//! They need not have the same rule, if their rules only count neighbours.

use std::sync::Arc;

use super::rules::BoardRules;
use super::store::BoardStore;
use crate::base::geometry::{Point, Rect};
use crate::base::{Count, Interrupt, Reservation, Result};
use crate::board::Board;
use crate::engine::Job;
use crate::engine::dice::Dice;
use crate::kernel::{
    BitCopy, CellOrder, Kernel, LANES, MixedRules, PanelShape, Planes, Word, act_on_bits, draw_hits, step_panel,
};
use crate::rule::State;
use crate::rule::chance::{Chance, Draw};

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

    /// How many boards a panel holds.
    pub fn capacity(&self) -> usize {
        LANES * self.abreast
    }

    /// The bits of its lane's words that the board in this seat has, with its halo.
    fn bits_of(&self, seat: usize) -> u64 {
        let bits = self.width + 2;
        if self.abreast == 1 { u64::MAX } else { ((1 << bits) - 1) << (seat / LANES * bits) }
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
    /// The rules of all boards in the array, and those of the boards in the panel, if they differ from board to board.
    mixed: Option<(Arc<BoardRules>, Box<MixedRules>)>,
    chance: Option<Chance>,
    /// Under chance, the dice of each board in the panel.
    dice: Vec<Dice>,
    interrupt: Interrupt,
    _memory: Reservation,
}

impl Lanes {
    pub fn new(job: &Job, kernel: Arc<Kernel>, layout: LaneLayout, halo_copies: Arc<[HaloCopy]>) -> Result<Self> {
        // There are two generations, and working space of two columns. Chance needs one plane more.
        let words = (2 + usize::from(job.chance.is_some())) * layout.words() + 2 * (layout.height + 2);
        Ok(Self {
            _memory: job.budget().reserve((words * size_of::<Word>()) as f64)?,
            kernel,
            layout,
            halo_copies,
            now: vec![Word::default(); layout.words()],
            next: vec![Word::default(); layout.words()],
            sides: Vec::new(),
            planes: Planes::default(),
            mixed: None,
            chance: job.chance,
            dice: Vec::new(),
            interrupt: job.resources.interrupt().clone(),
        })
    }

    /// Has each board follow its own rule in place of the kernel's. The boards that are seated must have rules that only
    /// count neighbours.
    pub fn under_mixed_rules(self, rules: Arc<BoardRules>) -> Self {
        Self { mixed: Some((rules, Box::default())), ..self }
    }

    /// Lets chance act on the generation that has just been written to `next`.
    fn apply_chance(&mut self) {
        let LaneLayout { planes, columns, height, .. } = self.layout;
        let Some(first_dice) = self.dice.first() else { return };
        // The boards have the same events with the same thresholds, and differ only in their random numbers.
        for (nth, draw) in first_dice.draws().enumerate() {
            self.draw_panel(nth, draw);
            for (column, hits) in self.sides.chunks_exact(height).take(columns).enumerate() {
                for first in (0..planes).map(|plane| self.layout.index(plane, column, 1)) {
                    act_on_bits(self.kernel.isa(), draw.event, hits, &self.now[first..], &mut self.next[first..]);
                }
            }
        }
        self.dice.iter_mut().for_each(Dice::pass_generation);
    }

    /// Draws the `nth` event of every board, and leaves a bit for each cell that it happens to at the start of `sides`.
    /// Those lie as the cells do in a plane, but without the halo's rows.
    fn draw_panel(&mut self, nth: usize, Draw { threshold, .. }: Draw) {
        let LaneLayout { width, height, columns, .. } = self.layout;
        let isa = self.kernel.isa();
        self.sides.clear();
        self.sides.resize((columns + 2) * height, Word::default());
        let (panel, rest) = self.sides.split_at_mut(columns * height);
        let (row_keys, hits) = rest.split_at_mut(height);
        for (dice, first_bit) in self.dice.chunks(LANES).zip((1..).step_by(width + 2)) {
            for (lane, draw) in dice.iter().filter_map(|dice| dice.draws().nth(nth)).enumerate() {
                row_keys.iter_mut().zip(0..).for_each(|(Word(keys), row)| keys[lane] = draw.row_key(row));
            }
            for word in 0..width.div_ceil(64) {
                draw_hits(isa, threshold, row_keys, word, hits);
                let own = u64::MAX >> (64 - (width - 64 * word).min(64));
                let (column, later) = panel[word * height..].split_at_mut(height);
                isa.vectorized(
                    #[inline(always)]
                    || {
                        for (Word(cells), Word(hits)) in column.iter_mut().zip(&*hits) {
                            (0..LANES).for_each(|lane| cells[lane] |= (hits[lane] & own) << first_bit);
                        }
                        // The halo pushes the last cell of each word into the next column.
                        for (Word(cells), Word(hits)) in later.iter_mut().zip(&*hits) {
                            (0..LANES).for_each(|lane| cells[lane] |= (hits[lane] & own) >> 63);
                        }
                    },
                );
            }
        }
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
        self.layout.capacity()
    }

    fn seat(&mut self, places: &mut dyn Iterator<Item = usize>, generation: u64) {
        self.dice.clear();
        for (seat, place) in places.enumerate() {
            if let Some((all, seated)) = &mut self.mixed
                && let Some(rule) = all.of_board(place).counting
            {
                seated.set(seat % LANES, self.layout.bits_of(seat), rule);
            }
            if let Some(mut dice) = self.chance.map(Dice::new) {
                dice.board = place as u64;
                dice.generation = generation;
                self.dice.push(dice);
            }
        }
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
            match &self.mixed {
                Some((_, rules)) => rules.step(self.kernel.isa(), &self.now, &mut self.next, shape),
                None => {
                    step_panel(self.kernel.bits(), &self.now, &mut self.next, shape, 1..height + 1, &mut self.sides)
                }
            }
            self.apply_chance();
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
