//! Hundreds of small boards, each in one bit of every word.
//!
//! A word has the same cell of 512 boards, so the boards advance as one whose cells are whole words. A cell's neighbours
//! are then the words around it: nothing is shifted, no bit is spent on halos, and the ring around the boards is filled
//! by copying words. That is two to three times as fast as [`Lanes`](super::lanes::Lanes), but takes far more boards to
//! fill.
//!
//! Cells come and go 64 of one board at a time. In between they wait in *squares*, which have such a stretch of 64 boards
//! in each lane. Transposing a square turns that into the words of 64 cells.

use std::sync::Arc;

use super::store::BoardStore;
use crate::base::geometry::{Point, Rect};
use crate::base::{Count, Interrupt, Reservation, Result};
use crate::engine::Job;
use crate::kernel::{CellOrder, Kernel, LANES, PanelShape, Planes, Word, step_panel, transpose_squares};
use crate::rule::State;

/// The boards that are advanced together.
pub(super) const SLICES: usize = 64 * LANES;

pub(super) struct Slices {
    kernel: Arc<Kernel>,
    width: usize,
    /// The cells of one board.
    cells: usize,
    shape: PanelShape,
    /// Where in a plane each cell lies, in reading order.
    places: Vec<usize>,
    /// Each word of the ring that stands for a cell, with that cell's word. The rest of the ring is never written.
    joins: Vec<(usize, usize)>,
    now: Vec<Word>,
    next: Vec<Word>,
    sides: Vec<Word>,
    /// The boards' cells, plane after plane, except while they advance.
    squares: Vec<[Word; 64]>,
    planes: Planes,
    interrupt: Interrupt,
    _memory: Reservation,
}

/// Cells of one board that lie in one lane of a square's word.
struct Stretch {
    square: usize,
    board: usize,
    bit: usize,
    count: usize,
}

impl Slices {
    /// The words of one generation of such boards.
    pub fn words(area: Rect, planes: usize) -> f64 {
        planes as f64 * area.grown(1).cells()
    }

    /// The job must have no chance, since random numbers come for neighbouring cells of one board.
    pub fn new(job: &Job, kernel: Arc<Kernel>) -> Result<Self> {
        let area = job.board.area();
        let padded = area.grown(1);
        let shape =
            PanelShape { columns: padded.width() as usize, height: padded.height() as usize, order: CellOrder::Sliced };
        let place = |point: Point| (point.x - padded.left) as usize * shape.height + (point.y - padded.top) as usize;
        let cells = area.cells() as usize;
        let words = Self::words(area, kernel.bits().planes()) as usize;
        let squares = kernel.bits().planes() * cells.div_ceil(64);
        Ok(Self {
            _memory: job.budget().reserve(((2 * words + 64 * squares) * size_of::<Word>()) as f64)?,
            kernel,
            width: area.width() as usize,
            cells,
            shape,
            places: area.points().map(place).collect(),
            joins: area.ring(1).filter_map(|point| Some((place(point), place(job.board.cell_at(point)?)))).collect(),
            now: vec![Word::default(); words],
            next: vec![Word::default(); words],
            sides: Vec::new(),
            squares: vec![[Word::default(); 64]; squares],
            planes: Planes::default(),
            interrupt: job.resources.interrupt().clone(),
        })
    }

    /// Where `count` cells of a plane lie, from the row `top` on.
    fn stretches(&self, plane: usize, top: usize, mut count: usize) -> impl Iterator<Item = Stretch> + use<> {
        let cells = self.cells;
        let mut board = top * self.width / cells;
        let mut cell = top * self.width % cells;
        std::iter::from_fn(move || {
            let length = count.min(cells - cell).min(64 - cell % 64);
            let square = plane * cells.div_ceil(64) + cell / 64;
            let stretch = Stretch { square, board, bit: cell % 64, count: length };
            count -= length;
            cell += length;
            if cell == cells {
                cell = 0;
                board += 1;
            }
            (length > 0).then_some(stretch)
        })
    }

    /// Visits each cell's word in the transposed squares, with its word in the present generation.
    fn pair_words(&mut self, mut visit: impl FnMut(&mut Word, &mut Word)) {
        let planes = self.now.chunks_exact_mut(self.shape.columns * self.shape.height);
        for (squares, plane) in self.squares.chunks_exact_mut(self.cells.div_ceil(64)).zip(planes) {
            for (word, &place) in squares.as_flattened_mut().iter_mut().zip(&self.places) {
                visit(word, &mut plane[place]);
            }
        }
    }
}

impl BoardStore for Slices {
    fn capacity(&self) -> usize {
        SLICES
    }

    fn seat(&mut self, _places: &mut dyn Iterator<Item = usize>, _generation: u64) {}

    fn write_rows(&mut self, top: usize, states: &[State]) {
        self.planes.pack(self.kernel.bits(), states);
        for plane in 0..self.kernel.bits().planes() {
            let mut reader = self.planes.reader(plane);
            for Stretch { square, board, bit, count } in self.stretches(plane, top, states.len()) {
                let cells = &mut self.squares[square][board % 64].0[board / 64];
                *cells = *cells & !(u64::MAX >> (64 - count) << bit) | reader.take(count) << bit;
            }
        }
    }

    fn advance(&mut self, generations: &Count) -> Result<()> {
        let shape = self.shape;
        transpose_squares(self.kernel.isa(), &mut self.squares);
        self.pair_words(|waiting, present| *present = *waiting);
        for _ in (0..generations.at_most(u64::MAX)).take_while(|_| !self.interrupt.is_raised()) {
            for &plane in self.kernel.bits().planes_seen() {
                let words = &mut self.now[plane * shape.columns * shape.height..];
                self.joins.iter().for_each(|&(to, from)| words[to] = words[from]);
            }
            step_panel(self.kernel.bits(), &self.now, &mut self.next, shape, 1..shape.height - 1, &mut self.sides);
            std::mem::swap(&mut self.now, &mut self.next);
        }
        self.pair_words(|waiting, present| *waiting = *present);
        transpose_squares(self.kernel.isa(), &mut self.squares);
        Ok(())
    }

    fn read_rows(&mut self, top: usize, states: &mut [State]) {
        self.planes.clear(self.kernel.bits(), states.len());
        for plane in 0..self.kernel.bits().planes() {
            let stretches = self.stretches(plane, top, states.len());
            let mut writer = self.planes.writer(plane);
            for Stretch { square, board, bit, count } in stretches {
                writer.push(count, self.squares[square][board % 64].0[board / 64] >> bit);
            }
        }
        self.planes.unpack(self.kernel.bits(), states);
    }
}
