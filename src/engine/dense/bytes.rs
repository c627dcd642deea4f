//! A board with a byte for each cell.

use std::sync::Arc;

use super::Grid;
use crate::board::Board;
use crate::count::Count;
use crate::engine::Job;
use crate::engine::workers::share;
use crate::error::Result;
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::kernel::{Arena, Kernel, Scratch};
use crate::pattern::cells::{Cells, Run, visit_state_runs};
use crate::rule::State;

/// With fewer cells than this each, threads would spend their time meeting.
const CELLS_PER_THREAD: usize = 1 << 15;

pub(super) struct ByteGrid {
    kernel: Arc<Kernel>,
    area: Rect,
    /// The area and, around it, as far as the rule can see.
    framed: Rect,
    /// The framed area, row by row.
    now: Arena<State>,
    /// The area alone, as a step writes it.
    next: Arena<State>,
    /// Stretches of the frame that show cells of the board.
    reflections: Vec<Reflection>,
    scratches: Vec<Scratch>,
}

struct Reflection {
    to: usize,
    from: usize,
    length: usize,
}

impl ByteGrid {
    pub fn bytes(area: Rect, range: usize) -> f64 {
        let cells = |rect: Rect| rect.width() as f64 * rect.height() as f64;
        cells(area) + cells(area.grown(range as i64))
    }

    pub fn new(job: &Job, kernel: Arc<Kernel>) -> Result<Self> {
        let area = job.board.area();
        let framed = area.grown(kernel.range() as i64);
        let cells = (area.width() * area.height()) as usize;
        let threads = job.threads.min(cells / CELLS_PER_THREAD).max(1);
        Ok(Self {
            area,
            framed,
            now: Arena::new((framed.width() * framed.height()) as usize)?,
            next: Arena::new(cells)?,
            reflections: reflections(&*job.board, framed),
            scratches: std::iter::repeat_with(Scratch::default).take(threads).collect(),
            kernel,
        })
    }

    fn row(&self, y: i64, left: i64, right: i64) -> &[State] {
        &self.now[index(self.framed, Point::new(left, y))..][..(right - left) as usize]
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

    /// Copies the first rows of `next` over the board's rows from `top` on.
    fn adopt(&mut self, top: usize, rows: usize) {
        let width = self.area.width() as usize;
        for (y, row) in (top as i64..).zip(self.next.chunks(width).take(rows)) {
            self.now[index(self.framed, self.area.corner() + Point::new(0, y))..][..width].copy_from_slice(row);
        }
    }
}

fn index(framed: Rect, point: Point) -> usize {
    ((point.y - framed.top) * framed.width() + point.x - framed.left) as usize
}

fn reflections(board: &dyn Board, framed: Rect) -> Vec<Reflection> {
    let area = board.area();
    let mut reflections: Vec<Reflection> = Vec::new();
    for point in area.ring(area.left - framed.left) {
        let Some(cell) = board.cell_at(point) else { continue };
        let (to, from) = (index(framed, point), index(framed, cell));
        match reflections.last_mut() {
            Some(last) if (last.to + last.length, last.from + last.length) == (to, from) => last.length += 1,
            _ => reflections.push(Reflection { to, from, length: 1 }),
        }
    }
    reflections
}

impl Grid for ByteGrid {
    fn advance(&mut self, generations: u64) {
        let (width, height, stride) =
            (self.area.width() as usize, self.area.height() as usize, self.framed.width() as usize);
        let band = height.div_ceil(self.scratches.len());
        for _ in 0..generations {
            for &Reflection { to, from, length } in &self.reflections {
                self.now.copy_within(from..from + length, to);
            }
            let (kernel, now) = (self.kernel.bytes(), &self.now[..]);
            share(&mut self.scratches, self.next.chunks_mut(band * width).enumerate(), |scratch, (n, next)| {
                let window = &now[n * band * stride..][..(next.len() / width + 2 * kernel.range) * stride];
                kernel.step(window, next, width, false, scratch);
            });
            self.adopt(0, height);
        }
    }

    fn batch(&self) -> u64 {
        (1_u64 << 16).div_ceil(self.now.len() as u64)
    }

    fn threads(&self) -> usize {
        self.scratches.len()
    }

    fn load(&mut self, cells: &dyn Cells, area: Rect, top: usize) {
        cells.paint(&area.into(), &mut self.next[..(area.width() * area.height()) as usize]);
        self.adopt(top, area.height() as usize);
    }
}

impl Cells for ByteGrid {
    fn population(&self) -> Count {
        self.whole_rows().map(|(_, row)| row.iter().filter(|&&state| state != 0).count() as u64).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let rows = self.whole_rows().filter_map(|(y, row)| {
            let (first, last) = (row.iter().position(|&state| state != 0)?, row.iter().rposition(|&state| state != 0)?);
            Some(Rect::new(Point::new(self.area.left + first as i64, y), (last - first + 1) as i64, 1))
        });
        Some(Window::from(rows.reduce(|a, b| a.union(&b))?).into())
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        self.shown_rows(window).for_each(|(at, row)| visit_state_runs(row, at, visit));
    }

    fn paint(&self, window: &Window, states: &mut [State]) {
        states.fill(0);
        for (at, row) in self.shown_rows(window) {
            states[(at.y * window.width + at.x) as usize..][..row.len()].copy_from_slice(row);
        }
    }
}
