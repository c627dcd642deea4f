//! A board with a byte for each cell.
//!
//! Around the board lies a *border* as wide as the rule's range. Before each generation, the border is filled with the
//! cells that its points stand for, so the kernel needs to know nothing of edges.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Grid;
use crate::base::geometry::{Bounds, Point, Position, Rect, Window};
use crate::base::{Count, Interrupt, Reservation, Result};
use crate::board::Board;
use crate::engine::Job;
use crate::engine::dice::Dice;
use crate::engine::parallel::parallel_for;
use crate::kernel::{ActOnBytes, Arena, Isa, Kernel, LANES, Rows, Scratch, Word, draw_hits};
use crate::pattern::store::{Cells, Visit, state_extent, state_runs};
use crate::rule::State;

/// With fewer cells than this each, threads would spend their time meeting.
const CELLS_PER_THREAD: usize = 1 << 15;
/// About how many cells are computed in one batch of generations.
const CELLS_PER_BATCH: u64 = 1 << 16;
/// Random numbers are drawn for this many rows together, each in a lane of its own.
const ROWS_PER_DRAW: usize = 2 * LANES;

pub(super) struct ByteGrid {
    kernel: Arc<Kernel>,
    area: Rect,
    /// The area with its border.
    padded: Rect,
    /// The padded area, row by row.
    now: Arena<State>,
    next: Arena<State>,
    /// The stretches of the border that stand for cells of the board. The rest of it stays dead.
    border_copies: Vec<BorderCopy>,
    scratches: Vec<Scratch>,
    dice: Option<Dice>,
    _memory: Reservation,
}

struct BorderCopy {
    to: usize,
    from: usize,
    length: usize,
}

impl ByteGrid {
    pub fn bytes(area: Rect, range: usize) -> f64 {
        let padded = area.grown(range as i64);
        2.0 * padded.width() as f64 * padded.height() as f64
    }

    pub fn new(job: &Job, kernel: Arc<Kernel>) -> Result<Self> {
        let area = job.board.area();
        let padded = area.grown(kernel.range() as i64);
        let cells = (area.width() * area.height()) as usize;
        let threads = job.threads().min(cells / CELLS_PER_THREAD).max(1);
        Ok(Self {
            _memory: job.budget().reserve(Self::bytes(area, kernel.range()))?,
            area,
            padded,
            now: Arena::new((padded.width() * padded.height()) as usize)?,
            next: Arena::new((padded.width() * padded.height()) as usize)?,
            border_copies: border_copies(&*job.board, padded),
            scratches: std::iter::repeat_with(Scratch::default).take(threads).collect(),
            dice: job.chance.map(Dice::new),
            kernel,
        })
    }

    fn row(&self, y: i64, left: i64, right: i64) -> &[State] {
        &self.now[index(self.padded, Point::new(left, y))..][..(right - left) as usize]
    }

    fn whole_rows(&self) -> impl Iterator<Item = (i64, &[State])> {
        (self.area.top..self.area.bottom).map(|y| (y, self.row(y, self.area.left, self.area.right)))
    }

    /// The rows of the board that a window shows, each with its first cell's place in the window.
    fn shown_rows(&self, window: &Window) -> impl Iterator<Item = (Point, &[State])> {
        let rect = window.seen_from(&Position::default()).unwrap_or_default();
        let shown = rect.intersection(&self.area).unwrap_or_default();
        (shown.top..shown.bottom)
            .map(move |y| (Point::new(shown.left, y) - rect.corner(), self.row(y, shown.left, shown.right)))
    }
}

fn index(padded: Rect, point: Point) -> usize {
    ((point.y - padded.top) * padded.width() + point.x - padded.left) as usize
}

fn border_copies(board: &dyn Board, padded: Rect) -> Vec<BorderCopy> {
    let area = board.area();
    let mut border_copies: Vec<BorderCopy> = Vec::new();
    for point in area.ring(area.left - padded.left) {
        let Some(cell) = board.cell_at(point) else { continue };
        let (to, from) = (index(padded, point), index(padded, cell));
        match border_copies.last_mut() {
            Some(last) if (last.to + last.length, last.from + last.length) == (to, from) => last.length += 1,
            _ => border_copies.push(BorderCopy { to, from, length: 1 }),
        }
    }
    border_copies
}

/// Lets chance act on the grid's rows from `top` on. `next` has what the rule has made of the cells in `now`.
fn apply_chance(isa: Isa, dice: &Dice, top: usize, now: &[State], next: Rows<'_>) {
    let Rows { states, width, stride, .. } = next;
    let mut row_keys = [Word::default(); ROWS_PER_DRAW / LANES];
    let mut hits = row_keys;
    for draw in dice.draws() {
        for (next, first) in states.chunks_mut(ROWS_PER_DRAW * stride).zip((0..).step_by(ROWS_PER_DRAW)) {
            let rows = next.len() / stride;
            for (key, row) in cast_slice_mut(&mut row_keys).iter_mut().zip(top + first..) {
                *key = draw.row_key(dice.rows.of(row));
            }
            for left in (0..width).step_by(64) {
                draw_hits(isa, draw.threshold, &row_keys[..rows.div_ceil(LANES)], left / 64, &mut hits);
                let act = ActOnBytes {
                    event: draw.event,
                    hits: &cast_slice(&hits)[..rows],
                    now: &now[first * stride + left..],
                    next: &mut next[left..],
                    width: 64.min(width - left),
                    stride,
                };
                act.run_on(isa);
            }
        }
    }
}

impl Grid for ByteGrid {
    fn dice(&mut self) -> Option<&mut Dice> {
        self.dice.as_mut()
    }

    fn watch(&mut self, interrupt: &Interrupt) {
        self.scratches.iter_mut().for_each(|scratch| scratch.watch(interrupt));
    }

    fn advance(&mut self, generations: u64) -> u64 {
        let width = self.area.width() as usize;
        let height = self.area.height() as usize;
        let stride = self.padded.width() as usize;
        let band = height.div_ceil(self.scratches.len());
        for done in 0..generations {
            for &BorderCopy { to, from, length } in &self.border_copies {
                // Most stretches are a few cells long, and for those a call to `memmove` costs more than the copy. Two
                // copies of four bytes, which may overlap, cover any length from 4 to 8.
                match length {
                    ..4 => (0..length).for_each(|n| self.now[to + n] = self.now[from + n]),
                    4..=8 => {
                        [0, length - 4].into_iter().for_each(|n| self.now.copy_within(from + n..from + n + 4, to + n))
                    }
                    _ => self.now.copy_within(from..from + length, to),
                }
            }
            let kernel = self.kernel.bytes();
            let now = &self.now[..];
            let rows = &mut self.next[index(self.padded, self.area.corner())..][..height * stride];
            parallel_for(&mut self.scratches, rows.chunks_mut(band * stride).enumerate(), |scratch, (n, states)| {
                let window = &now[n * band * stride..][..states.len() + 2 * kernel.range * stride];
                let starts_odd = (self.area.corner() + Point::new(0, (n * band) as i64)).is_odd();
                kernel.step(window, Rows { states, width, stride, starts_odd }, false, scratch);
                if let Some(dice) = &self.dice {
                    let before = &window[kernel.range * stride + kernel.range..];
                    apply_chance(self.kernel.isa(), dice, n * band, before, Rows { states, width, stride, starts_odd });
                }
            });
            if self.scratches.iter().any(Scratch::is_aborted) {
                return done;
            }
            std::mem::swap(&mut self.now, &mut self.next);
            self.dice.iter_mut().for_each(Dice::pass_generation);
        }
        generations
    }

    fn batch(&self) -> u64 {
        CELLS_PER_BATCH.div_ceil(self.now.len() as u64)
    }

    fn threads(&self) -> usize {
        self.scratches.len()
    }

    fn load(&mut self, cells: &dyn Cells, area: Rect, top: usize) {
        const ROWS_AT_ONCE: i64 = 64;
        let mut states = Vec::new();
        for first in (0..area.height()).step_by(ROWS_AT_ONCE as usize) {
            let part =
                Rect::new(area.corner() + Point::new(0, first), area.width(), ROWS_AT_ONCE.min(area.height() - first));
            states.resize((part.width() * part.height()) as usize, 0);
            cells.paint(&part.into(), &mut states);
            self.write_rows(top + first as usize, &states);
        }
    }

    fn write_rows(&mut self, top: usize, states: &[State]) {
        for (y, row) in (top as i64..).zip(states.chunks(self.area.width() as usize)) {
            self.now[index(self.padded, self.area.corner() + Point::new(0, y))..][..row.len()].copy_from_slice(row);
        }
    }

    fn read_rows(&self, top: usize, states: &mut [State]) {
        for (y, row) in (self.area.top + top as i64..).zip(states.chunks_mut(self.area.width() as usize)) {
            row.copy_from_slice(self.row(y, self.area.left, self.area.right));
        }
    }
}

impl Cells for ByteGrid {
    fn population(&self) -> Count {
        self.whole_rows().map(|(_, row)| row.iter().filter(|&&state| state != 0).count() as u64).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let rows = self.whole_rows().filter_map(|(y, row)| state_extent(row, Point::new(self.area.left, y)));
        Some(Window::from(rows.reduce(|a, b| a.union(&b))?).into())
    }

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        self.shown_rows(window).flat_map(|(at, row)| state_runs(row, at)).try_for_each(visit)
    }

    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        for (at, row) in self.shown_rows(window) {
            states[(at.y * window.width + at.x) as usize..][..row.len()].copy_from_slice(row);
        }
    }
}
